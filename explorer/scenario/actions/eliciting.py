"""Actions on judgements, and those that make a prior of them."""

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.base.keys import NOT_GIVEN
from explorer.scenario import changes, fitting, judgements, link, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EXPERTS, PRIOR, RANGE, action, names, option, scenario_action, without
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture

_QUANTILE_SHORTCUTS = {"quartiles": (0.25, 0.5, 0.75), "tertiles": (0.3333, 0.5, 0.6667), "tails": (0.05, 0.95)}
_JUDGED = names(k.JUDGED)
_USED = PRIOR | RANGE | names(k.VIEW, k.SCALE, k.NULL)


@action("example")
def show_example(state: State, wanted: str) -> None:
    state.memory.example = state.scenario.method.name if wanted else ""


@scenario_action("quantile_shortcut", reads=_JUDGED, changes=_JUDGED, replaces=True)
def quantile_shortcut(scenario: Scenario, name: str) -> Scenario:
    """Asks about these chances in place of the ones with no answer."""
    rows = dict.fromkeys(option(_QUANTILE_SHORTCUTS, name), NOT_GIVEN) | dict(judgements.judged_points(scenario))
    return link.changed(scenario, {k.JUDGED.name: tuple(sorted(rows.items()))})


@scenario_action("add_quantile", reads=_JUDGED, changes=_JUDGED)
def add_quantile(scenario: Scenario, _: str) -> Scenario:
    chance = rounded((1 + max(p for p, _ in scenario[k.JUDGED])) / 2, 3)
    return link.changed(scenario, {k.JUDGED.name: (*scenario[k.JUDGED], (chance, NOT_GIVEN))})


@scenario_action("drop_quantile", reads=_JUDGED, changes=_JUDGED, replaces=True)
def drop_quantile(scenario: Scenario, place: str) -> Scenario:
    return link.changed(scenario, {k.JUDGED.name: without(scenario[k.JUDGED], place)})


@scenario_action("clear_chips", changes=names(k.CHIPS, k.BINS), replaces=True)
def clear_chips(scenario: Scenario, _: str) -> Scenario:
    return link.changed(scenario, {k.CHIPS.name: None, k.BINS.name: None})


@scenario_action("use_fit", reads=lambda state: fitting.keys_read(state.scenario) | RANGE, changes=_USED, replaces=True)
def use_fit(scenario: Scenario, _: str) -> Scenario:
    return _using_fit(scenario, fitting.fitted_prior(scenario))


def _using_fit(scenario: Scenario, fitted: Distribution) -> Scenario:
    return _using(scenario, changes.tidy_fit(scenario, fitted))


@scenario_action("use_chips", reads=names(k.CHIPS, k.BINS, k.LOWEST, k.HIGHEST) | RANGE, changes=_USED, replaces=True)
def use_chips(scenario: Scenario, _: str) -> Scenario:
    return _using(scenario, judgements.chips_as_drawn(scenario))


@scenario_action("agree", reads=lambda state: fitting.keys_read(state.scenario), changes=names(k.AGREED))
def accept_feedback(scenario: Scenario, _: str) -> Scenario:
    fitting.fit(scenario)  # without one there are no statements
    return link.changed(scenario, {k.AGREED.name: records.checksum(scenario)})


@scenario_action("disagree", changes=names(k.AGREED), replaces=True)
def withdraw_acceptance(scenario: Scenario, _: str) -> Scenario:
    return link.changed(scenario, {k.AGREED.name: None})


@scenario_action("use_consensus", reads=RANGE, changes=_USED, replaces=True)
def use_consensus(scenario: Scenario, _: str) -> Scenario:
    if not (entry := records.consensus(scenario)) or not entry.belief:
        raise InputError(entry.fault if entry else "No consensus has been recorded yet.")
    return _using_fit(scenario, entry.belief)


@scenario_action("use_pool", reads=EXPERTS | RANGE, changes=_USED, replaces=True)
def use_pool(scenario: Scenario, how: str) -> Scenario:
    pool = judgements.pooled(scenario)
    return _using(scenario, scenario.model.nearest_conjugate(pool) if how == "single" else Mixture.of([(1, pool)]))


def _using(scenario: Scenario, prior: Distribution) -> Scenario:
    """Back on the first view, where a prior that was judged as an SD is shown as one."""
    used = changes.with_prior(scenario, prior)
    shown = used if used.asked_scale.is_natural else changes.on_scale(used, used[k.ASK])
    return changes.with_choice(shown, k.VIEW, k.VIEW.default)
