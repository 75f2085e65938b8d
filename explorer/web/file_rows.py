"""A data file in the page: taking its totals, or stepping through its rows."""

import math
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.scenario import changes as actions
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.model import Data
from explorer.web.state import State

_FADED = 10


def load(state: State, query: str) -> None:
    """What a data file came to: totals, or a prior fitted to draws."""
    loaded, scenario = link.parse(query), state.scenario
    if loaded.family is not scenario.family:
        raise InputError(f"That file was read for the {loaded.family.title} app.")
    if loaded[k.POSTERIOR]:
        known = {key.name: loaded[key] for key in [loaded.family.known_key] if key and key in loaded}
        state.scenario = link.changed(actions.with_data(scenario, loaded.data), {**known, k.POSTERIOR.name: True})
    else:
        state.scenario = actions.with_prior(scenario, loaded.prior)


@dataclass
class Steps:
    """The running totals of a file, which the browser holds. The page's own data say how far it has got."""

    state: State

    def __len__(self) -> int:
        held = self.state.belongings
        return len(held.steps) if held.steps_app == self.state.scenario.family.name else 0

    def rows(self, taken: int) -> int:
        return int(self.state.belongings.steps[taken - 1][0] or 0) if taken else 0

    def data(self, taken: int) -> Data:
        family, known = self.state.scenario.family, self.state.scenario.data.known
        if not taken:
            return Data(0, 0, known)
        _, result, size, then, *kept = (math.nan if x is None else x for x in self.state.belongings.steps[taken - 1])
        data = Data(result, size, then, tuple([*kept, math.nan, math.nan][: len(family.kept_keys)]))
        return data if then == known else family.with_known(data, known) or data

    @property
    def taken(self) -> int | None:
        """None if the page has other data."""
        now, steps = self.state.scenario.data, self.state.belongings.steps
        near = (place for place in range(len(self), 0, -1) if math.isclose(steps[place - 1][2] or 0, now.size))
        found = (place for place in near if math.isclose(self.data(place).result, now.result, abs_tol=1e-300))
        return next(found, None if self.state.scenario.observed else 0)


def go_to_row(state: State, way: str) -> None:
    steps = Steps(state)
    if not len(steps) or (taken := steps.taken) is None:
        raise InputError("The data on the page are not the first rows of a file.")
    taken = min(max({"first": 1, "back": taken - 1}.get(way, taken + 1), 0), len(steps))
    state.scenario = link.changed(actions.with_data(state.scenario, steps.data(taken)), {k.POSTERIOR.name: True})
    if taken == len(steps):
        state.memory.playing = ""


def with_file_history(state: State) -> Scenario:
    """For drawing only: the posteriors before the latest of a file's rows, to fade behind the current one."""
    steps = Steps(state)
    if not len(steps) or not (taken := steps.taken) or state.scenario.history:
        return state.scenario
    earlier = map(steps.data, range(max(taken - _FADED, 0), taken))
    return state.scenario.showing(history=tuple((data.result, data.size) for data in earlier))
