"""A data file in the page: taking its totals, or stepping through its rows."""

import numpy as np

from explorer import actions, link
from explorer import settings as s
from explorer.errors import InputError
from explorer.scenario import Scenario
from explorer.stats.model import Data
from explorer.web.state import State


def load(state: State, query: str) -> None:
    """What a data file came to: totals, or a prior fitted to draws."""
    loaded, scenario = link.parse(query), state.scenario
    if loaded.family is not scenario.family:
        raise InputError(f"That file was read for the {loaded.family.title} app.")
    if loaded.observed:
        state.scenario = link.changed(actions.with_data(scenario, loaded.data), {s.POSTERIOR.name: True})
    else:
        state.scenario = actions.with_prior(scenario, loaded.prior)
    state.memory.row = 0


def go_to_row(state: State, step: str) -> None:
    """The rows stay in the browser and out of the link, which gets only their totals."""
    if not state.belongings.rows:
        raise InputError("There is no file to take rows from.")
    row = min(max(state.memory.row + (-1 if step == "back" else 1), 0), len(state.belongings.rows))
    scenario = actions.with_data(state.scenario, _first_rows(state, row))
    state.scenario, state.memory.row = link.changed(scenario, {s.POSTERIOR.name: True}), row
    if row == len(state.belongings.rows):
        state.memory.playing = ""


def with_file_history(state: State) -> Scenario:
    """For drawing only: the posteriors before the latest of a file's rows, to fade behind the current one."""
    if not state.memory.row or not state.belongings.rows:
        return state.scenario
    earlier = (_first_rows(state, count) for count in range(max(state.memory.row - 10, 0), state.memory.row))
    return state.scenario.showing(history=tuple((data.result, data.size) for data in earlier))


def _first_rows(state: State, count: int) -> Data:
    rows = [row for row in state.belongings.rows[:count] if len(row) == 2 and row[1] >= 0]
    known = state.scenario.data.known
    values, sizes = np.reshape(rows, (-1, 2)).T
    return state.scenario.family.data_of(values, sizes, known) if sizes.any() or values.any() else Data(0, 0, known)
