"""Actions on the data. Those that add to them have their own Undo."""

from dataclasses import replace

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import DATA, KNOWN, PRIOR, TOTALS, action, names, scenario_action
from explorer.scenario.file_rows import RowByRow
from explorer.scenario.group import Share
from explorer.scenario.scenario import Scenario
from explorer.scenario.sides import other_name
from explorer.scenario.state import State

_OBSERVED = TOTALS | names(k.POSTERIOR)
_SHARE = _OBSERVED | names(k.GROUP_NAME)


@scenario_action("observe", reads=DATA | names(k.OBSERVATION), changes=_OBSERVED)
def observe(scenario: Scenario, text: str) -> Scenario:
    """Add the observation given, or the one in its box."""
    if not text and k.OBSERVATION not in scenario:
        raise InputError(f"Type the {scenario.family.words.observation.lower()} to add.")
    return _with_observation(scenario, k.OBSERVATION.read(text) if text else scenario[k.OBSERVATION])


@scenario_action("simulate", reads=DATA | names(k.TRUTH, k.SEED, k.SUPPOSE_SD), changes=_OBSERVED)
def simulate(scenario: Scenario, _: str) -> Scenario:
    """The draw depends only on the seed and the number of observations so far, so undo and redo agree."""
    if k.TRUTH not in scenario:
        raise InputError("Set the true value to simulate from.")
    if scenario.family.data.spread and k.SUPPOSE_SD not in scenario:
        raise InputError("Set the true SD to simulate from.")
    rng = np.random.default_rng([int(scenario[k.SEED]), simulated_so_far(scenario)])
    value = scenario.model.draw(scenario.natural(k.TRUTH), scenario.supposed[0], rng)
    return _with_observation(scenario, value if scenario.model.discrete else rounded(value, 9))


@scenario_action("undo", changes=TOTALS, replaces=True)
def undo(scenario: Scenario, _: str) -> Scenario:
    return changes.with_data(scenario, scenario.history[-1], scenario.history[:-1]) if scenario.history else scenario


@scenario_action("clear_data", changes=TOTALS, replaces=True)
def clear_data(scenario: Scenario, _: str) -> Scenario:
    return changes.without_data(scenario)


@scenario_action("load", changes=PRIOR | KNOWN | _OBSERVED, replaces=True)
def load(scenario: Scenario, query: str) -> Scenario:
    """`query` is the link that a file's preview came to."""
    loaded = _previewed(scenario, query)
    if not loaded[k.POSTERIOR]:
        return changes.with_loaded(scenario, loaded.prior)
    key = loaded.family.data.known
    if key and key not in loaded:  # the group keeps its own
        return changes.with_loaded(scenario, replace(loaded.data, known=scenario.data.known))
    return link.changed(changes.with_loaded(scenario, loaded.data), {key.name: loaded[key]} if key else {})


@scenario_action("load_groups", changes=_SHARE | frozenset(map(other_name, _SHARE)), replaces=True)
def load_groups(scenario: Scenario, query: str) -> Scenario:
    """As `load`, for a file that fills both groups."""
    loaded = _previewed(scenario, query)
    if scenario.groups == 1 or loaded.groups == 1:
        raise InputError("There is no second group.")
    return changes.with_shares(scenario, (Share(each[k.GROUP_NAME], each.data) for each in loaded.both))


@action("row", reads=DATA, changes=_OBSERVED)
def go_to_row(state: State, way: str) -> None:
    """`way` is first, back or next."""
    steps = RowByRow(state)
    if not len(steps) or (taken := steps.taken) is None:
        raise InputError("The data on the page are not the first rows of a file.")
    taken = min(max({"first": 1, "back": taken - 1}.get(way, taken + 1), 0), len(steps))
    state.scenario = changes.with_loaded(state.scenario, steps.data(taken))
    if taken == len(steps):
        state.memory.playing = ""


def simulated_so_far(scenario: Scenario) -> int:
    return int(scenario[k.SKIP] + scenario.data.size)


def _previewed(scenario: Scenario, query: str) -> Scenario:
    loaded = link.parse(query)
    if loaded.family is not scenario.family:
        raise InputError(f"That file was read for the {loaded.family.title} app.")
    return loaded


def _with_observation(scenario: Scenario, value: float) -> Scenario:
    family, model, data = scenario.family, scenario.model, scenario.data
    scenario.check_data_are_whole()
    one = model.data_of(np.array([value]), np.ones(1), data.known)
    if not family.data.result.permits(one.result) or one.result > model.result_range(1.0)[1]:
        raise k.OBSERVATION.refusal(f"a possible {family.words.observation.lower()}", k.OBSERVATION.write(value))
    history = (*scenario.history, data)[-k.MOST_HISTORY :]
    return link.changed(changes.with_data(scenario, model.combine(data, one), history), {k.POSTERIOR.name: True})
