"""Brings a page into line with its room. Whatever that replaces, the browser's Back brings back."""

from dataclasses import astuple
from typing import Any

from explorer.base.errors import InputError
from explorer.classroom.database import Unavailable
from explorer.classroom.room import Question, Room
from explorer.classroom.seat import Seat
from explorer.classroom.store import MOST_QUESTIONS
from explorer.scenario import changes, judgements, link, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import DATA, Names
from explorer.scenario.actions.switching import switch_app
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.elicit import ELICIT
from explorer.views.explore import CLASS, EXPLORE
from explorer.views.view import View

_MOST_DRAFTS = 3  # which every request carries


def follow_room(seat: Seat, state: State) -> None:
    if not (code := state.scenario[k.ROOM]):
        seat.leave()
        return
    try:
        if code != seat.code:
            enter(seat, state, code)
        if not (room := seat.room):
            raise InputError("The room has been deleted.")
    except Unavailable:
        seat.leave()  # but the link keeps the code, for the next try
        raise
    except InputError:
        leave(seat, state)
        raise
    if seat.is_host:
        _follow_as_host(state, room)
    else:
        _follow_as_student(seat, state, room)
    seat.seen = room.turn, room.question.stage


def enter(seat: Seat, state: State, code: str, *, joining: bool = False) -> None:
    """A student who joins starts from the room. The lecturer, and a page already in it, keep their work."""
    room, memory, asked = seat.enter(code), state.memory, state.scenario
    is_blank = (joining or state.is_new) and asked.values.keys() <= {k.ROOM.name, k.VIEW.name}
    tab = None if joining else asked.values.get(k.VIEW.name)
    state.scenario = link.changed(asked, {k.ROOM.name: room.code})
    if member := room.members.get(seat.owner):
        memory.nickname = memory.nickname or member.nickname
    if seat.is_host:
        if is_blank:
            _show(state, _for_lecturer(room.question))
        if is_blank or joining:
            state.scenario = changes.with_choice(state.scenario, k.VIEW, tab or CLASS.tab)
    elif is_blank or joining:
        go_with_the_class(seat, state, room)
        if tab and not room.sent:
            state.scenario = changes.with_choice(state.scenario, k.VIEW, tab)
    elif state.is_new and not room.sent and _is_set_for(asked, room.question):
        memory.turn, memory.answering = _turn(room), _name(room, room.question)


def leave(seat: Seat, state: State) -> None:
    seat.leave()
    state.scenario = link.changed(state.scenario, {k.ROOM.name: None})
    memory = state.memory
    memory.published, memory.previewing, memory.turn, memory.answering = (), False, "", ""


def is_answering(state: State, room: Room) -> bool:
    """Whether what is on a student's page was begun for the current question."""
    return state.memory.answering == _name(room, room.question)


def go_with_the_class(seat: Seat, state: State, room: Room) -> None:
    question, memory, left = room.question, state.memory, state.scenario
    worked_on = _named(room, memory.answering)
    if worked_on and left.family is worked_on.scenario.family and not (left[k.LESSON] or left.b_form):
        others = [draft for draft in memory.drafts.items() if draft[0] != memory.answering]
        memory.drafts = dict([*others, (memory.answering, link.write(left))][-_MOST_DRAFTS:])
    if room.sent:
        _show(state, room.sent_scenario)
        memory.opened = room.unfolded.split()
    else:
        _show(state, _own_work(seat, state, room))
        memory.opened = []
        if question.stage == "revealed":
            state.scenario = CLASS.opened(state.scenario)
        elif k.VIEW not in state.scenario or CLASS.is_open(state.scenario):
            state.scenario = _where_they_answer(seat, room).opened(state.scenario)
    memory.turn, memory.answering = _turn(room), "" if room.sent else _name(room, question)


def show_question(state: State, room: Room, *, keeps_own: bool = True) -> None:
    """For the lecturer: its app and its data, or any that she has yet to publish, beside the rest of her work."""
    asked, own = room.question.scenario, keeps_own and state.memory.unpublished.get(_name(room, room.question))
    if state.scenario.family is not asked.family:
        switch_app.run(state, asked.family.name)
    state.scenario = link.changed(state.scenario, given(link.read(own).scenario if own else asked, DATA))


def keep_unpublished(state: State, room: Room) -> None:
    """What her boxes in Class hold belongs to the question that they were shown for."""
    scenario, memory = state.scenario, state.memory
    question = _named(room, memory.turn)
    if not (question and CLASS.is_open(scenario) and scenario.family is question.scenario.family) or scenario[k.LESSON]:
        return
    kept = [each for each in memory.unpublished.items() if each[0] != memory.turn]
    if scenario.data != question.scenario.data and astuple(scenario.data)[:3] != memory.published:
        own = link.changed(link.start(scenario.family.name), given(scenario, DATA - {k.HISTORY.name}))
        kept.append((memory.turn, link.write(own)))
    memory.unpublished = dict(kept[-MOST_QUESTIONS:])


def given(scenario: Scenario, names: Names) -> dict[str, Any]:
    """As changes, which take out of another scenario whichever of those keys this one lacks."""
    return {name: scenario.values.get(name) for name in names & scenario.keys.keys()}


def _turn(room: Room) -> str:
    return f"{room.code} {room.turn}"


def _name(room: Room, question: Question) -> str:
    return f"{room.code} {question.id}"


def _named(room: Room, name: str) -> Question | None:
    return next((each for each in room.questions if _name(room, each) == name), None)


def _is_set_for(scenario: Scenario, question: Question) -> bool:
    """A link from the browser's history may be from an earlier question."""
    asked = question.scenario
    return scenario.family is asked.family and judgements.extremes(scenario) == judgements.extremes(asked)


def _for_lecturer(question: Question) -> Scenario:
    """Her boxes for the range and the name are for the next question that she writes."""
    return link.changed(question.scenario, dict.fromkeys(key.name for key in (k.LOWEST, k.HIGHEST, k.NAME, k.ZOOM)))


def _own_work(seat: Seat, state: State, room: Room) -> Scenario:
    """On this question or its round before: as the page left it, or else as it was submitted."""
    start = changes.without_data(room.question.scenario)
    for question in filter(None, (room.question, room.round_before)):
        if draft := state.memory.drafts.get(_name(room, question)):
            return link.read(draft).scenario
        if (place := question.place_of(seat.owner)) is not None:
            said = records.read_or_blank(start, question.entries[place].said).values
            return link.changed(changes.with_prior(start, question.prior_at(place)), said)
    return start


def _where_they_answer(seat: Seat, room: Room) -> View:
    return ELICIT if (own := room.entries_of(seat.owner)) and own[0].said else EXPLORE


def _show(state: State, scenario: Scenario) -> None:
    code = state.scenario[k.ROOM]
    if scenario.family is not state.scenario.family:
        switch_app.run(state, scenario.family.name)  # which keeps the work in the other app
    state.scenario = link.changed(scenario, {k.ROOM.name: code})
    state.memory.refused, state.memory.playing, state.memory.carried, state.refusals = {}, "", "", []
    state.forget_forms()


def _follow_as_student(seat: Seat, state: State, room: Room) -> None:
    now, before = room.question.stage, seat.seen and seat.seen[1]
    if state.memory.turn != _turn(room):
        go_with_the_class(seat, state, room)
        state.was_moved = True
    elif not room.sent and now != before and "revealed" in (now, before):
        state.scenario = (CLASS if now == "revealed" else _where_they_answer(seat, room)).opened(state.scenario)


def _follow_as_host(state: State, room: Room) -> None:
    """Each of her tabs takes up a new question when it is in Class, and new data unless it holds others of her own."""
    memory, question, before = state.memory, room.question, state.scenario
    turn, asked = _name(room, question), question.scenario
    keep_unpublished(state, room)
    if CLASS.is_open(before) and before[k.LESSON]:  # whose data and names are not the class's
        _show(state, link.start(before.family.name))
        show_question(state, room)
        state.scenario, state.was_moved = CLASS.opened(state.scenario), True
        memory.turn, memory.published = turn, ()
    elif CLASS.is_open(before) and memory.turn != turn:
        if memory.turn.startswith(room.code) or before.family is not asked.family:
            show_question(state, room)
            state.was_moved = True
        elif (key := before.family.data.known) and key in asked and key not in before:
            state.scenario = link.changed(before, {key.name: asked[key]})
        memory.turn, memory.published = turn, ()
    if state.scenario.family is not asked.family or memory.turn != turn:
        memory.previewing = False
        return
    if memory.published != astuple(asked.data)[:3]:
        own = state.scenario.data
        if astuple(own)[:3] == memory.published or (asked.observed and not state.scenario.observed):
            state.scenario = changes.with_data(state.scenario, asked.data)
        memory.published, memory.previewing = astuple(asked.data)[:3], False
    if not CLASS.is_open(state.scenario) or state.scenario.data == asked.data:
        memory.previewing = False
