"""Brings a page into line with its room. Whatever that replaces, the browser's Back brings back."""

from dataclasses import astuple

from explorer.base.errors import InputError
from explorer.classroom.database import Unavailable
from explorer.classroom.room import Question, Room
from explorer.classroom.seat import Seat
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.switching import switch_app
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.explore import CLASS, EXPLORE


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
    room, memory = seat.enter(code), state.memory
    is_blank = (joining or state.is_new) and state.scenario.values.keys() <= {k.ROOM.name, k.VIEW.name}
    tab = None if joining else state.scenario.values.get(k.VIEW.name)
    state.scenario = link.changed(state.scenario, {k.ROOM.name: room.code})
    if member := room.members.get(seat.owner):
        memory.nickname = memory.nickname or member.nickname
    if seat.is_host:
        if is_blank:
            _show(state, room.question.scenario)
        if is_blank or joining:
            state.scenario = changes.with_choice(state.scenario, k.VIEW, tab or CLASS.tab)
    elif is_blank or joining:
        go_with_the_class(seat, state, room)
        if tab and not room.sent:
            state.scenario = changes.with_choice(state.scenario, k.VIEW, tab)
    elif state.is_new and not room.sent and state.scenario.family is room.question.scenario.family:
        memory.turn = _turn(room)  # the link holds an answer of its own


def leave(seat: Seat, state: State) -> None:
    seat.leave()
    state.scenario = link.changed(state.scenario, {k.ROOM.name: None})
    state.memory.published, state.memory.previewing, state.memory.turn = (), False, ""


def go_with_the_class(seat: Seat, state: State, room: Room) -> None:
    question = room.question
    if room.sent:
        _show(state, link.parse(room.sent))
        state.memory.opened = room.unfolded.split()
    else:
        before = room.round_before
        own = question.prior_of(seat.owner) or (before and before.prior_of(seat.owner))
        start = changes.without_data(question.scenario)
        _show(state, changes.with_prior(start, own) if own else start)
        state.memory.opened = []
        state.scenario = (CLASS if question.stage == "revealed" else EXPLORE).opened(state.scenario)
    state.memory.turn = _turn(room)


def show_question(state: State, question: Question) -> None:
    """For the lecturer: its app and its data, beside the rest of her work."""
    if state.scenario.family is not question.scenario.family:
        switch_app.run(state, question.scenario.family.name)
    state.scenario = changes.with_data(state.scenario, question.scenario.data)


def _turn(room: Room) -> str:
    return f"{room.code} {room.turn} {'' if room.sent else room.question.id}"


def _show(state: State, scenario: Scenario) -> None:
    code = state.scenario[k.ROOM]
    if scenario.family is not state.scenario.family:
        switch_app.run(state, scenario.family.name)  # which keeps the work in the other app
    state.scenario = link.changed(scenario, {k.ROOM.name: code})
    state.memory.refused, state.memory.playing, state.memory.carried, state.refusals = {}, "", "", []
    for form in scenario.family.priors.offered_forms:
        state.set_aside(form.name, {})


def _follow_as_student(seat: Seat, state: State, room: Room) -> None:
    question, was = room.question, state.memory.turn
    stages = question.stage, seat.seen and seat.seen[1]
    if was != _turn(room):
        is_at_round_before = was.startswith(room.code) and was.endswith(f" {question.repeats}") and not room.sent
        if is_at_round_before and state.scenario.family is question.scenario.family:
            # Their judgements are what they will want to revise.
            state.scenario = EXPLORE.opened(state.scenario) if CLASS.is_open(state.scenario) else state.scenario
            state.memory.turn = _turn(room)
        else:
            state.left_behind = state.scenario
            go_with_the_class(seat, state, room)
    elif not room.sent and stages[0] != stages[1] and "revealed" in stages:
        state.scenario = (CLASS if question.stage == "revealed" else EXPLORE).opened(state.scenario)


def _follow_as_host(state: State, room: Room) -> None:
    """Each of her tabs takes up a new question when it is in Class, and new data unless it holds others of her own."""
    memory, question, turn = state.memory, room.question, f"{room.code} {room.question.id}"
    if CLASS.is_open(state.scenario) and memory.turn != turn:
        before, has_moved_on = state.scenario, memory.turn.startswith(room.code)
        if has_moved_on or before.family is not question.scenario.family:
            show_question(state, question)
            state.left_behind = before
        elif (key := before.family.data.known) and key in question.scenario and key not in before:
            state.scenario = link.changed(before, {key.name: question.scenario[key]})
        memory.turn, memory.published = turn, ()
    if state.scenario.family is not question.scenario.family or memory.turn != turn:
        memory.previewing = False
        return
    published = question.scenario.data
    if memory.published != astuple(published)[:3]:
        own = state.scenario.data
        if astuple(own)[:3] == memory.published or (question.scenario.observed and not state.scenario.observed):
            state.scenario = changes.with_data(state.scenario, published)
        memory.published, memory.previewing = astuple(published)[:3], False
    if not CLASS.is_open(state.scenario) or state.scenario.data == published:
        memory.previewing = False
