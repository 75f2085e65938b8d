"""Keeping, editing and ordering a panel's judgements."""

from explorer.base.errors import InputError
from explorer.scenario import changes, fitting, link, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EXPERTS, action, names, scenario_action
from explorer.scenario.actions.switching import switch_asked_scale
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State

_BOXES = names(*records.KEPT)
_OWN = names(*records.ONES_OWN)
_CONSENSUS = names(k.CONSENSUS)
# An expert comes with the scale that they were asked on, and the threshold and the like go along with that.
_EDITED = _BOXES | switch_asked_scale.changes | names(k.EDITING, k.DRAFT)
_OF_DRAFT = "draft/"  # in front of a scale's shelf, while someone else's judgements are in the boxes


@action("add_expert", reads=_BOXES | EXPERTS, changes=_BOXES | EXPERTS, replaces=True)
def add_expert(state: State, _: str) -> None:
    scenario = state.scenario
    _check_not_editing(scenario)
    experts = [*scenario.experts, ("", 1.0, fitting.fitted_prior(scenario))]
    state.scenario = changes.with_experts(scenario, experts, [*records.texts(scenario), records.written(scenario)])
    _clear(state)


@action("add_consensus", reads=_BOXES, changes=_BOXES | _CONSENSUS | names(k.EDITING), replaces=True)
def add_consensus(state: State, _: str) -> None:
    _check_not_editing(state.scenario)
    if k.CONSENSUS in state.scenario:
        raise InputError("There is a consensus already. Edit it, or remove it first.")
    state.scenario = link.changed(_as_consensus(state.scenario), {k.EDITING.name: None})
    _clear(state)


@scenario_action("drop_consensus", changes=_CONSENSUS, replaces=True)
def drop_consensus(scenario: Scenario, _: str) -> Scenario:
    if records.being_edited(scenario) == records.GROUP:
        _check_not_editing(scenario)
    return link.changed(scenario, {k.CONSENSUS.name: None})


@scenario_action("drop_expert", reads=EXPERTS, changes=EXPERTS, replaces=True)
def drop_expert(scenario: Scenario, place: str) -> Scenario:
    return _in_order(scenario, [each for each in range(len(scenario.experts)) if str(each) != place])


@scenario_action("raise_expert", reads=EXPERTS, changes=EXPERTS, replaces=True)
def raise_expert(scenario: Scenario, place: str) -> Scenario:
    order = list(range(len(scenario.experts)))
    if place in map(str, order[1:]):
        order.insert(int(place) - 1, order.pop(int(place)))
    return _in_order(scenario, order)


@action("edit_expert", reads=_EDITED, changes=_EDITED, replaces=True)
def edit_expert(state: State, whose: str) -> None:
    """What the boxes held waits in the link, and is back when the edit ends."""
    scenario = state.scenario
    if not records.exists(scenario, whose):
        raise InputError("There is no such expert.")
    if records.has_unsaved_changes(scenario):
        _check_not_editing(scenario)
    if not records.being_edited(scenario):
        # The scale is always written, so that even empty boxes come back on their own.
        draft = records.written(scenario.showing(ask=scenario[k.ASK]))
        state.scenario = link.changed(scenario, {k.DRAFT.name: draft})
        for scale in scenario.family.judged_scales:
            state.set_aside(_OF_DRAFT + scale.name, kept_for(state, scale.name))
    _fill(state, records.to_edit(scenario, whose))
    state.scenario = link.changed(state.scenario, {k.EDITING.name: whose})


@action("save_expert", reads=_EDITED | EXPERTS, changes=_EDITED | EXPERTS | _CONSENSUS, replaces=True)
def save_expert(state: State, _: str) -> None:
    scenario = state.scenario
    if not (whose := records.being_edited(scenario)):
        raise InputError("Nobody's judgements are being edited.")
    if whose == records.GROUP:
        state.scenario = _as_consensus(scenario)
    else:
        place, experts, said = int(whose) - 1, list(scenario.experts), records.texts(scenario)
        name, weight, _fit = experts[place]
        experts[place], said[place] = (name, weight, fitting.fitted_prior(scenario)), records.written(scenario)
        state.scenario = changes.with_experts(scenario, experts, said)
    _end_edit(state)


@action("cancel_edit", reads=_EDITED - _BOXES, changes=_EDITED, replaces=True)
def cancel_edit(state: State, _: str) -> None:
    if records.being_edited(state.scenario):
        _end_edit(state)


def kept_for(state: State, scale: str) -> dict[str, str]:
    """The judgements that were left on another scale, since they do not convert."""
    return {name: text for name, text in state.aside(scale).items() if name in _OWN}


def _check_not_editing(scenario: Scenario) -> None:
    if whose := records.being_edited(scenario):
        raise InputError(
            f"The judgements of {records.name_of(scenario, whose)} are being edited. Save or cancel first."
        )


def _as_consensus(scenario: Scenario) -> Scenario:
    fitting.fit(scenario)  # which says what is lacking
    return link.changed(scenario, {k.CONSENSUS.name: records.written(scenario)})


def _in_order(scenario: Scenario, places: list[int]) -> Scenario:
    """Judgements, and an edit that is under way, follow their expert."""
    whose, said = records.being_edited(scenario), records.texts(scenario)
    if whose.isdigit():
        if int(whose) - 1 not in places:
            _check_not_editing(scenario)
        whose = str(places.index(int(whose) - 1) + 1)
    ordered = changes.with_experts(scenario, [scenario.experts[at] for at in places], [said[at] for at in places])
    return link.changed(ordered, {k.EDITING.name: whose})


def _clear(state: State) -> None:
    """Nothing of one person's may turn up among the next one's answers, even after a change of scale."""
    state.scenario, state.memory.example = records.cleared(state.scenario), ""
    for scale in state.scenario.family.judged_scales:
        state.set_aside(scale.name, {name: text for name, text in state.aside(scale.name).items() if name not in _OWN})


def _fill(state: State, said: Scenario) -> None:
    _clear(state)
    switch_asked_scale.run(state, said[k.ASK])
    values = {name: said.values.get(name) for name in _BOXES - names(k.ASK)}
    state.scenario = link.changed(state.scenario, values)


def _end_edit(state: State) -> None:
    _fill(state, records.read_or_blank(state.scenario, state.scenario[k.DRAFT]))
    state.scenario = link.changed(state.scenario, {k.EDITING.name: None, k.DRAFT.name: None})
    for scale in state.scenario.family.judged_scales:
        state.set_aside(scale.name, state.aside(scale.name) | state.aside(_OF_DRAFT + scale.name))
        state.set_aside(_OF_DRAFT + scale.name, {})
