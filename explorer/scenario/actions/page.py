"""Actions that change what is shown, and nothing that was said."""

from explorer.scenario import changes
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import RANGE, action, option, scenario_action
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State


def _set_opened(state: State, sections: set[str]) -> None:
    state.memory.opened = sorted(section[:100] for section in sections)[:50]


@action("toggle", pauses=False, keeps_carried=True)
def toggle_section(state: State, section: str) -> None:
    _set_opened(state, set(state.memory.opened or ()) ^ {section})


@action("show", pauses=False, keeps_carried=True)
def show_section(state: State, section: str) -> None:
    _set_opened(state, set(state.memory.opened or ()) | {section})


@action("hide", pauses=False, keeps_carried=True)
def hide_section(state: State, section: str) -> None:
    _set_opened(state, set(state.memory.opened or ()) - {section})


@action("play")
def play(state: State, order: str) -> None:
    """The browser repeats the order until the next action."""
    state.memory.playing = order[:100]


@action("dismiss", replaces=True)
def dismiss(state: State, _: str) -> None:
    state.memory.refused, state.problems = {}, []


@scenario_action("view", changes=names(k.VIEW))
def open_view(scenario: Scenario, name: str) -> Scenario:
    return changes.with_choice(scenario, k.VIEW, name)


@scenario_action("zoom", changes=names(k.ZOOM))
def zoom(scenario: Scenario, curve: str) -> Scenario:
    return changes.with_choice(scenario, k.ZOOM, curve)


@scenario_action("scale", reads=RANGE | names(k.NULL), changes=RANGE | names(k.SCALE, k.NULL))
def change_scale(scenario: Scenario, name: str) -> Scenario:
    return changes.on_scale(scenario, name)


@scenario_action("forget", changes=names(k.NULL, k.NULL_WEIGHT, k.QUANTILE), replaces=True)
def forget_question(scenario: Scenario, name: str) -> Scenario:
    asked = option({k.NULL.name: (k.NULL, k.NULL_WEIGHT), k.QUANTILE.name: (k.QUANTILE,)}, name)
    return scenario.without(names(*asked))


@scenario_action("question", changes=names(k.QUESTION))
def open_question(scenario: Scenario, name: str) -> Scenario:
    return changes.with_choice(scenario, k.QUESTION, name)


@scenario_action("posterior", changes=names(k.POSTERIOR))
def show_posterior(scenario: Scenario, _: str) -> Scenario:
    return scenario.changed({k.POSTERIOR: True})
