"""Keeping, editing and ordering a panel's judgements."""

from explorer.base.errors import InputError
from explorer.base.keys import NOT_GIVEN
from explorer.scenario import changes, drafts, fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EXPERTS, action, scenario_action
from explorer.scenario.actions.switching import ASKED, turn_answers
from explorer.scenario.given import among, apart_from, names
from explorer.scenario.group import Group
from explorer.scenario.judgements import Judgements
from explorer.scenario.panel import CONSENSUS, Expert
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State

_BOXES = names(*k.OF_JUDGEMENTS)
_OWN = names(*k.ONES_OWN)
_ANSWERS = _OWN - names(k.SURE, *k.SURE_KEYS, k.SIDE)  # These are part of the questions.
_CONSENSUS = names(k.CONSENSUS)
# An expert comes with the scale that they were asked on, and the threshold and the like go along with that.
_EDITED = _BOXES | ASKED | names(k.EDITING, k.DRAFT)
_OF_DRAFT = "draft/"  # in front of a scale's shelf, while someone else's judgements are in the boxes


@action("add_expert", reads=_BOXES | EXPERTS, changes=_BOXES | EXPERTS, replaces=True)
def add_expert(state: State, _: str) -> None:
    group = state.scenario.group
    _check_not_editing(group)
    state.scenario = changes.with_experts(state.scenario, [*group.panel.experts, _as_expert(group.draft)])
    _clear(state)


@action("add_consensus", reads=_BOXES, changes=_BOXES | _CONSENSUS | names(k.EDITING), replaces=True)
def add_consensus(state: State, _: str) -> None:
    group = state.scenario.group
    _check_not_editing(group)
    if k.CONSENSUS in group:
        raise InputError("There is a consensus already. Edit it, or remove it first.")
    state.scenario = state.scenario.changed({k.CONSENSUS: _as_expert(group.draft).said, k.EDITING: None})
    _clear(state)


@scenario_action("drop_consensus", changes=_CONSENSUS, replaces=True)
def drop_consensus(scenario: Scenario, _: str) -> Scenario:
    if scenario.group.being_edited == CONSENSUS:
        _check_not_editing(scenario.group)
    return scenario.without(_CONSENSUS)


@scenario_action("drop_expert", reads=EXPERTS, changes=EXPERTS, replaces=True)
def drop_expert(scenario: Scenario, place: str) -> Scenario:
    return _in_order(scenario, [each for each in range(len(scenario[k.EXPERTS])) if str(each) != place])


@scenario_action("raise_expert", reads=EXPERTS, changes=EXPERTS, replaces=True)
def raise_expert(scenario: Scenario, place: str) -> Scenario:
    order = list(range(len(scenario[k.EXPERTS])))
    if place in map(str, order[1:]):
        order.insert(int(place) - 1, order.pop(int(place)))
    return _in_order(scenario, order)


@action("edit_expert", reads=_EDITED, changes=_EDITED, replaces=True)
def edit_expert(state: State, whose: str) -> None:
    """What the boxes held waits in the link, and is back when the edit ends."""
    group = state.scenario.group
    if not group.panel.has(whose):
        raise InputError("There is no such expert.")
    if drafts.has_unsaved_changes(group):
        _check_not_editing(group)
    if not group.being_edited:
        # The scale is always written, so that even empty boxes come back on their own.
        waiting = records.written(group.draft.showing(ask=group.draft[k.ASK]))
        state.scenario = state.scenario.changed({k.DRAFT: waiting})
        for scale in group.family.judged_scales:
            state.set_aside(state.own(_OF_DRAFT + scale.name), kept_for(state, scale.name))
    _fill(state, drafts.to_edit(group, whose))
    state.scenario = state.scenario.changed({k.EDITING: whose})


@action("save_expert", reads=_EDITED | EXPERTS, changes=_EDITED | EXPERTS | _CONSENSUS, replaces=True)
def save_expert(state: State, _: str) -> None:
    group = state.scenario.group
    if not group.being_edited:
        raise InputError("Nobody's judgements are being edited.")
    saved = _as_expert(group.draft)
    if group.being_edited == CONSENSUS:
        state.scenario = state.scenario.changed({k.CONSENSUS: saved.said})
    else:
        place, experts = int(group.being_edited) - 1, list(group.panel.experts)
        experts[place] = experts[place]._replace(belief=saved.belief, said=saved.said)
        state.scenario = changes.with_experts(state.scenario, experts)
    _end_edit(state)


@action("cancel_edit", reads=_EDITED - _BOXES, changes=_EDITED, replaces=True)
def cancel_edit(state: State, _: str) -> None:
    if state.scenario.group.being_edited:
        _end_edit(state)


def kept_for(state: State, scale: str) -> dict[str, str]:
    """Return the judgements that were left on another scale, since they do not convert."""
    return among(state.aside(state.own(scale)), _OWN)


def _check_not_editing(group: Group) -> None:
    if whose := group.being_edited:
        raise InputError(f"The judgements of {group.panel.name_of(whose)} are being edited. Save or cancel first.")


def _as_expert(said: Judgements) -> Expert:
    return Expert("", 1.0, fitting.fit(said).prior, records.written(said))


def _in_order(scenario: Scenario, places: list[int]) -> Scenario:
    """An edit that is under way follows its expert."""
    group, whose = scenario.group, scenario.group.being_edited
    if whose.isdigit():
        if int(whose) - 1 not in places:
            _check_not_editing(group)
        whose = str(places.index(int(whose) - 1) + 1)
    return changes.with_experts(scenario, [group.panel.experts[at] for at in places]).changed({k.EDITING: whose})


def _clear(state: State) -> None:
    """The questions stay, but nothing of one person's may turn up among the next one's answers, on any scale."""
    before = state.scenario
    unanswered = tuple((chance, NOT_GIVEN) for chance, _ in before[k.JUDGED])
    state.scenario = before.without(_ANSWERS).changed(
        {
            k.JUDGED: None if unanswered == k.JUDGED.default else unanswered,
            k.FIT: None if before[k.HARD] else before.get(k.FIT),  # The kind may have suited only those limits.
        }
    )
    state.memory.example = ""
    for scale in before.family.judged_scales:
        state.set_aside(state.own(scale.name), apart_from(state.aside(state.own(scale.name)), _OWN))


def _fill(state: State, said: Judgements) -> None:
    _clear(state)
    turn_answers(state, said[k.ASK])
    state.scenario = state.scenario.changed({key: said.get(key) for key in k.OF_JUDGEMENTS if key is not k.ASK})


def _end_edit(state: State) -> None:
    _fill(state, records.read_or_blank(state.scenario[k.DRAFT], state.scenario.group.draft))
    state.scenario = state.scenario.without(names(k.EDITING, k.DRAFT))
    for scale in state.scenario.family.judged_scales:
        shelf, waiting = state.own(scale.name), state.own(_OF_DRAFT + scale.name)
        state.set_aside(shelf, state.aside(shelf) | state.aside(waiting))
        state.set_aside(waiting, {})
