"""The explorer's own buttons, each with what it reads and changes. Lessons and rooms bring theirs."""

from collections.abc import Callable

from explorer.scenario import changes as actions
from explorer.scenario import judgements, link
from explorer.scenario import link_keys as k
from explorer.scenario.restating import ON_ASKED_SCALE
from explorer.web import file_rows, switching
from explorer.web.action import DATA, EXPERTS, KNOWN, PRIOR, TOTALS, Action, Names, names, on_scenario
from explorer.web.state import State

_RANGE = names(k.RANGE_FROM, k.RANGE_TO)
_ASKED = names(k.ASK, k.DIRECTION, *ON_ASKED_SCALE)
_JUDGED = names(k.JUDGED)
_USED = PRIOR | _RANGE | names(k.VIEW, k.SCALE)  # a prior from Elicit opens in Explore, on its own scale
_OBSERVED = TOTALS | names(k.POSTERIOR)
_EXAMPLES = TOTALS | _RANGE | names(*ON_ASKED_SCALE, k.FUTURE)


def _judgements(also: Names = frozenset()) -> Callable[[State], set[str]]:
    return lambda state: judgements.keys_read(state.scenario) | also


def _folding(change: Callable[[set[str], set[str]], set[str]]) -> Action:
    def run(state: State, section: str) -> None:
        state.memory.opened = sorted(change(set(state.memory.opened or ()), {section[:100]}))[:50]

    return Action(run, pauses=False)


def _play(state: State, action: str) -> None:
    state.memory.playing = action[:100]


def _dismiss(state: State, _: str) -> None:
    state.memory.refused, state.problems = {}, []


def _show_example(state: State, wanted: str) -> None:
    state.memory.example = state.scenario[k.METHOD] if wanted else ""


def _accept_examples(state: State, _: str) -> None:
    state.scenario, state.memory.example = link.changed(state.scenario, state.examples), ""


ACTIONS = {
    "toggle": _folding(set.symmetric_difference),
    "show": _folding(set.union),
    "hide": _folding(set.difference),
    "play": Action(_play),
    "dismiss": Action(_dismiss, replaces=True),
    "example": Action(_show_example),
    "accept": Action(_accept_examples, lambda state: state.examples, _EXAMPLES),
    "app": Action(switching.switch_app, changes=names(k.VIEW, k.LESSON, k.STEP, k.ANSWER)),
    "view": Action(on_scenario(actions.view), changes=names(k.VIEW)),
    "zoom": Action(on_scenario(actions.zoom), changes=names(k.ZOOM)),
    "scale": Action(on_scenario(actions.scale), _RANGE, _RANGE | names(k.SCALE)),
    "ask": Action(switching.switch_asked_scale, _ASKED, _ASKED, replaces=True),
    # The prior
    "form": Action(switching.switch_form, changes=PRIOR, replaces=True),
    "carry": Action(switching.carry, changes=PRIOR, replaces=True),
    "preset": Action(on_scenario(actions.preset), changes=PRIOR, replaces=True),
    "reduce": Action(on_scenario(actions.reduce), PRIOR, PRIOR, replaces=True),
    "posterior_as_prior": Action(
        on_scenario(actions.posterior_as_prior), PRIOR | DATA, PRIOR | TOTALS | names(k.SKIP), replaces=True
    ),
    "pin": Action(on_scenario(actions.pin), PRIOR | KNOWN | names(k.PINS), names(k.PINS)),
    "unpin": Action(on_scenario(actions.unpin), changes=names(k.PINS), replaces=True),
    # The data, which have their own Undo
    "observe": Action(on_scenario(actions.observe), DATA | names(k.OBSERVATION), _OBSERVED),
    "simulate": Action(on_scenario(actions.simulate), DATA | names(k.TRUTH, k.SEED), _OBSERVED),
    "undo": Action(on_scenario(actions.undo), changes=TOTALS, replaces=True),
    "clear_data": Action(on_scenario(actions.clear_data), changes=TOTALS, replaces=True),
    "load": Action(file_rows.load, changes=PRIOR | KNOWN | _OBSERVED, replaces=True),
    "row": Action(file_rows.go_to_row, DATA, _OBSERVED),
    "draw": Action(on_scenario(actions.draw), PRIOR | TOTALS | names(*k.GIBBS, k.SEED), names(k.DRAWS)),
    # Elicit and Plan
    "quantile_shortcut": Action(on_scenario(actions.quantile_shortcut), _JUDGED, _JUDGED, replaces=True),
    "add_quantile": Action(on_scenario(actions.add_quantile), _JUDGED, _JUDGED),
    "drop_quantile": Action(on_scenario(actions.drop_quantile), _JUDGED, _JUDGED, replaces=True),
    "clear_chips": Action(on_scenario(actions.clear_chips), changes=names(k.CHIPS, k.BINS), replaces=True),
    "use_fit": Action(on_scenario(actions.use_fit), _judgements(_RANGE), _USED, replaces=True),
    "add_expert": Action(on_scenario(actions.add_expert), _judgements(EXPERTS), EXPERTS),
    "drop_expert": Action(on_scenario(actions.drop_expert), EXPERTS, EXPERTS, replaces=True),
    "use_pool": Action(on_scenario(actions.use_pool), EXPERTS | _RANGE, _USED, replaces=True),
    "design_from_prior": Action(on_scenario(actions.design_from_prior), PRIOR | KNOWN, names(k.DESIGN), replaces=True),
}
