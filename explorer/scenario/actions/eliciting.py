"""Actions on judgements, and those that make a prior of them."""

from explorer.base.formatting import rounded
from explorer.base.keys import NOT_GIVEN
from explorer.scenario import changes, drafts, fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EXPERTS, RANGE, action, option, scenario_action, without
from explorer.scenario.family_keys import PRIOR
from explorer.scenario.given import names
from explorer.scenario.origin import KINDS, Origin
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State

_QUANTILE_SHORTCUTS = {"quartiles": (0.25, 0.5, 0.75), "tertiles": (0.3333, 0.5, 0.6667), "tails": (0.05, 0.95)}
_JUDGED = names(k.JUDGED)
_USED = PRIOR | RANGE | names(k.VIEW, k.SCALE, k.NULL)


@action("example")
def show_example(state: State, wanted: str) -> None:
    state.memory.example = state.scenario[k.METHOD] if wanted else ""


@scenario_action("quantile_shortcut", reads=_JUDGED, changes=_JUDGED, replaces=True)
def quantile_shortcut(scenario: Scenario, name: str) -> Scenario:
    """Asks about these chances in place of the ones with no answer."""
    rows = dict.fromkeys(option(_QUANTILE_SHORTCUTS, name), NOT_GIVEN) | dict(scenario.group.draft.points)
    return scenario.changed({k.JUDGED: tuple(sorted(rows.items()))})


@scenario_action("add_quantile", reads=_JUDGED, changes=_JUDGED)
def add_quantile(scenario: Scenario, _: str) -> Scenario:
    chance = rounded((1 + max(p for p, _ in scenario[k.JUDGED])) / 2, 3)
    return scenario.changed({k.JUDGED: (*scenario[k.JUDGED], (chance, NOT_GIVEN))})


@scenario_action("drop_quantile", reads=_JUDGED, changes=_JUDGED, replaces=True)
def drop_quantile(scenario: Scenario, place: str) -> Scenario:
    return scenario.changed({k.JUDGED: without(scenario[k.JUDGED], place)})


@scenario_action("clear_chips", changes=names(k.CHIPS, k.BINS), replaces=True)
def clear_chips(scenario: Scenario, _: str) -> Scenario:
    return scenario.changed({k.CHIPS: None, k.BINS: None})


@scenario_action(
    "use_fit", reads=lambda state: fitting.keys_read(state.scenario.group.draft) | RANGE, changes=_USED, replaces=True
)
def use_fit(scenario: Scenario, _: str) -> Scenario:
    return _using(scenario, "judgements")


@scenario_action("use_chips", reads=names(k.CHIPS, k.BINS, k.LOWEST, k.HIGHEST) | RANGE, changes=_USED, replaces=True)
def use_chips(scenario: Scenario, _: str) -> Scenario:
    return _using(scenario, "chips")


@scenario_action("agree", reads=lambda state: fitting.keys_read(state.scenario.group.draft), changes=names(k.AGREED))
def accept_feedback(scenario: Scenario, _: str) -> Scenario:
    fitting.fit(scenario.group.draft)  # without one there are no statements
    return _with_acceptance(scenario, records.checksum(scenario.group.draft))


@scenario_action("disagree", changes=names(k.AGREED), replaces=True)
def withdraw_acceptance(scenario: Scenario, _: str) -> Scenario:
    return _with_acceptance(scenario, None)


def _with_acceptance(scenario: Scenario, checksum: str | None) -> Scenario:
    """Where these very judgements made the prior, its record gains or loses the acceptance too."""
    origin, after = scenario.group.origin, scenario.changed({k.AGREED: checksum})
    if origin and origin.record == scenario.group.draft:
        return drafts.with_origin(after, Origin(origin.kind, after.group.draft))
    return after


@scenario_action("use_consensus", reads=RANGE, changes=_USED, replaces=True)
def use_consensus(scenario: Scenario, _: str) -> Scenario:
    return _using(scenario, "consensus")


@scenario_action("use_pool", reads=EXPERTS | RANGE, changes=_USED, replaces=True)
def use_pool(scenario: Scenario, how: str) -> Scenario:
    return _using(scenario, {"single": "reduced_pool", "averaged": "averaged"}.get(how, "pool"))


@scenario_action("adopt", reads=drafts.KEYS | RANGE, changes=_USED | names(*k.EARLIER_KEYS), replaces=True)
def adopt(scenario: Scenario, kind: str) -> Scenario:
    """For the notice that the draft is not the prior in use. A prior from studies stays as robust as it was."""
    if kind != drafts.STUDIES:
        option(KINDS, kind)
        return _using(scenario, kind)
    robust = scenario.get(k.ROBUST) if scenario.group.rests_on_studies else None
    return changes.out_of_elicit(changes.with_studies_as_prior(scenario, {k.TRUNCATE: None, k.ROBUST: robust}))


def _using(scenario: Scenario, kind: str) -> Scenario:
    """A prior that was judged as an SD is shown as one."""
    used = drafts.adopted(scenario, kind)
    shown = used if used.subject.scale.is_natural else changes.on_scale(used, used[k.ASK])
    return changes.out_of_elicit(shown)
