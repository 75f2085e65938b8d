"""Actions on the data. Those that add to them have their own Undo."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.base.keys import Key
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EVERYTHING, action, scenario_action
from explorer.scenario.actions.groups import add_group
from explorer.scenario.family_keys import DATA, KNOWN, PRIOR, TOTALS
from explorer.scenario.file_rows import RowByRow
from explorer.scenario.given import names
from explorer.scenario.group import Group, Share
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.scenario.supposing import supposed_sd

_OBSERVED = TOTALS | names(k.POSTERIOR)


@scenario_action("observe", reads=DATA | names(k.OBSERVATION), changes=_OBSERVED)
def observe(scenario: Scenario, text: str) -> Scenario:
    """Add the observation given, or the one in its box."""
    if not text and k.OBSERVATION not in scenario:
        raise InputError(f"Type the {scenario.family.words.observation.lower()} to add.")
    return _with_observation(scenario, k.OBSERVATION.read(text) if text else scenario[k.OBSERVATION])


@scenario_action("simulate", reads=DATA | names(k.TRUTH, k.SEED, k.SUPPOSE_SD), changes=_OBSERVED)
def simulate(scenario: Scenario, _: str) -> Scenario:
    """The draw depends only on the seed and the number of observations so far, so undo and redo agree."""
    group = scenario.group
    if k.TRUTH not in scenario:
        raise InputError("Set the true value to simulate from.")
    if scenario.family.data.sample_sd and k.SUPPOSE_SD not in scenario:
        raise InputError("Set the true SD to simulate from.")
    _check_given(group, scenario.family.data.known)
    rng = np.random.default_rng([int(scenario[k.SEED]), simulated_so_far(scenario)])
    like = replace(group.entered, known_sd=supposed_sd(group)[0])
    value = scenario.family.data.tally.draw(group.natural(k.TRUTH), like, rng)
    return _with_observation(scenario, value if scenario.model.discrete else rounded(value, 9))


@scenario_action("undo", changes=TOTALS, replaces=True)
def undo(scenario: Scenario, _: str) -> Scenario:
    history = scenario.group.history
    return changes.with_data(scenario, history[-1], history[:-1]) if history else scenario


@scenario_action("clear_data", changes=TOTALS, replaces=True)
def clear_data(scenario: Scenario, _: str) -> Scenario:
    return changes.without_data(scenario)


@scenario_action("load", changes=PRIOR | KNOWN | _OBSERVED, replaces=True)
def load(scenario: Scenario, query: str) -> Scenario:
    """`query` is the link that a file's preview came to."""
    loaded = _previewed(scenario, query)
    if not loaded[k.POSTERIOR]:
        return changes.with_loaded(scenario, loaded.group.prior)
    return _with_known(changes.with_loaded(scenario, loaded.group.entered), loaded)


@action("load_groups", reads=PRIOR, changes=EVERYTHING, replaces=True)
def load_groups(state: State, query: str) -> None:
    """As `load`, for a file that fills both groups. The second is added if need be, so that one Back undoes it all."""
    loaded = _previewed(state.scenario, query)
    if not loaded.has_two_groups:
        raise InputError("That file was not read for two groups.")
    add_group.run(state, "")
    shares = [Share(group[k.GROUP_NAME], group.entered) for group in loaded.groups]
    state.scenario = changes.with_shares(state.scenario, shares).with_each_group(lambda each: _with_known(each, loaded))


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
    return int(scenario[k.SKIP] + scenario.group.entered.size)


def _previewed(scenario: Scenario, query: str) -> Scenario:
    loaded = link.parse(query)
    if loaded.family is not scenario.family:
        raise InputError(f"That file was read for the {loaded.family.title} app.")
    return loaded


def _with_known(scenario: Scenario, loaded: Scenario) -> Scenario:
    """Take the known SD or mean, if the file was read with one."""
    key = loaded.family.data.known
    return scenario.changed({key: loaded[key]} if key and key in loaded else {})


def _check_given(group: Group, *keys: Key[Any] | None) -> None:
    for key in keys:
        if key and group.lacks(key):
            raise InputError(f"Give “{key.label}” first.")


def _with_observation(scenario: Scenario, value: float) -> Scenario:
    group = scenario.group
    family, model, data = scenario.family, scenario.model, group.entered
    totals = (key for key in group.lacking_data if key in family.data.totals)
    _check_given(group, *totals, family.data.known_mean)
    one = family.data.tally.data_of(np.array([value]), np.ones(1), data)
    if not family.data.result.permits(one.result) or one.result > model.result_range(1.0)[1]:
        raise k.OBSERVATION.refusal(f"a possible {family.words.observation.lower()}", k.OBSERVATION.write(value))
    history = (*group.history, data)[-k.MOST_HISTORY :]
    return changes.with_data(scenario, family.data.tally.combine(data, one), history).changed({k.POSTERIOR: True})
