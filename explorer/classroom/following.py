"""Brings a page into line with its room. Whatever that replaces, the browser's Back brings back."""

from explorer.base.errors import InputError
from explorer.classroom.database import Unavailable
from explorer.classroom.room import Question, Room
from explorer.classroom.seat import Seat
from explorer.classroom.state import MOST_DRAFTS, ClassState
from explorer.scenario import changes, link, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.switching import switch_app
from explorer.scenario.prior_scale import in_terms_of
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.elicit import ELICIT
from explorer.views.explore import CLASS, EXPLORE
from explorer.views.view import View


def follow_room(seat: Seat, state: State) -> None:
    """Take a seat in the room that the address names, and go where the class has gone."""
    own = state.service(ClassState)
    room = _take_seat(seat, state)
    state.is_prior_wanted = room is not None
    if not room or is_up_to_date(seat, state):
        return
    if state.is_being_edited:
        state.move_waits = True  # The edits were made to the page as it stands, perhaps while it was offline.
    elif seat.is_host:
        _follow_as_lecturer(state, room)
    elif own.turn != _turn(room):
        go_with_the_class(seat, state, room)
        state.was_moved = True
    else:
        _follow_stage(seat, state, room)


def is_up_to_date(seat: Seat, state: State) -> bool:
    """Say whether following the room would leave the page where it is."""
    own, room = state.service(ClassState), seat.room
    if own.room != seat.code:
        return False
    if not room:
        return not own.room
    if seat.is_host:
        return own.turn == _turn(room) or not CLASS.is_open(state.scenario)
    return own.turn == _turn(room) and own.stage == room.question.stage


def enter(seat: Seat, state: State, code: str, *, joining: bool = False) -> None:
    """A student who joins starts from the room. The lecturer, and a page already in it, keep their work."""
    room, own, asked = seat.enter(code), state.service(ClassState), state.scenario
    is_blank = state.is_new and asked.values.keys() <= {k.VIEW.name}
    tab = None if joining else asked.values.get(k.VIEW.name)
    own.room = room.code
    if (member := room.members.get(seat.owner)) and not own.text("nickname"):
        own.fill("nickname", member.nickname)
    if not (is_blank or joining):
        if state.is_new and not seat.is_host and not room.sent and _is_set_for(asked, room.question):
            own.turn, own.answering = _turn(room), room.question.id
    elif seat.is_host:
        open_app(state, room.question.scenario)
        state.scenario = changes.with_choice(state.scenario, k.VIEW, tab or CLASS.tab)
    else:
        go_with_the_class(seat, state, room)
        if tab and not room.sent:
            state.scenario = changes.with_choice(state.scenario, k.VIEW, tab)


def leave(seat: Seat, state: State) -> None:
    seat.leave()
    own = state.service(ClassState)
    own.room = own.turn = own.stage = ""
    own.answering = 0
    state.is_prior_wanted = False


def is_answering(state: State, room: Room) -> bool:
    """Say whether what is on a student's page was begun for the current question."""
    return state.service(ClassState).answering == room.question.id


def go_with_the_class(seat: Seat, state: State, room: Room) -> None:
    """Take a student to the current question, or to whatever the lecturer has sent."""
    own, question = state.service(ClassState), room.question
    _keep_draft(own, room, state.scenario)
    if room.sent:
        _show(state, room.sent_scenario)
        state.memory.opened = room.unfolded.split()
    else:
        _show(state, _own_work(seat, own, room))
        state.memory.opened = []
        if question.stage == "revealed":
            state.scenario = CLASS.opened(state.scenario)
        elif k.VIEW not in state.scenario or CLASS.is_open(state.scenario):
            state.scenario = _where_they_answer(seat, room).opened(state.scenario)
    own.turn, own.stage = _turn(room), question.stage
    own.answering = 0 if room.sent else question.id


def open_app(state: State, scenario: Scenario) -> None:
    """Turn to the app of that scenario, which keeps the work in the one that is left."""
    if scenario.family is not state.scenario.family:
        switch_app.run(state, scenario.family.name)


def _take_seat(seat: Seat, state: State) -> Room | None:
    code = state.service(ClassState).room
    if not code:
        seat.leave()
        return None
    try:
        if code != seat.code:
            enter(seat, state, code)
        if not seat.room:
            raise InputError("The room has been deleted.")
    except Unavailable:
        seat.leave()  # The address keeps the code, for the next try.
        raise
    except InputError:
        leave(seat, state)
        raise
    return seat.room


def _follow_as_lecturer(state: State, room: Room) -> None:
    """Her other views are in the app of the question that she is asking."""
    open_app(state, room.question.scenario)
    state.service(ClassState).turn = _turn(room)
    state.was_moved = True


def _follow_stage(seat: Seat, state: State, room: Room) -> None:
    own, stage = state.service(ClassState), room.question.stage
    if not room.sent:
        if stage == "revealed":
            state.scenario = CLASS.opened(state.scenario)
        elif own.stage == "revealed":
            state.scenario = _where_they_answer(seat, room).opened(state.scenario)
    own.stage = stage


def _turn(room: Room) -> str:
    return f"{room.code} {room.turn}"


def _is_set_for(scenario: Scenario, question: Question) -> bool:
    """A link from the browser's history may be from an earlier question."""
    asked = question.scenario
    return scenario.family is asked.family and scenario.group.draft.extremes == asked.group.draft.extremes


def _keep_draft(own: ClassState, room: Room, left: Scenario) -> None:
    question = room.question_numbered(own.answering)
    if question and question.can_be_answered_by(left):
        others = [(id, draft) for id, draft in own.drafts.items() if id != question.id]
        own.drafts = dict([*others, (question.id, link.write(left))][-MOST_DRAFTS:])


def _own_work(seat: Seat, own: ClassState, room: Room) -> Scenario:
    """Return a student's work on this question or its round before: as the page left it, or as it was submitted."""
    asked = room.question.scenario
    start = in_terms_of(changes.without_data(asked), asked.subject.scale)
    for question in filter(None, (room.question, room.round_before)):
        if draft := own.drafts.get(question.id):
            return link.read(draft).scenario
        if (place := question.place_of(seat.owner)) is not None:
            said = records.read_or_blank(question.entries[place].said, start.group.draft)
            restored = changes.with_prior(start, question.prior_at(place)).showing(**said.values)
            return link.parse(link.write(restored))  # Reading it finds that the judgements are the prior's origin.
    return start


def _where_they_answer(seat: Seat, room: Room) -> View:
    entries = room.entries_of(seat.owner)
    return ELICIT if entries and entries[0].said else EXPLORE


def _show(state: State, scenario: Scenario) -> None:
    open_app(state, scenario)
    state.scenario, state.refusals = scenario, []
    state.memory.refused = {}
    state.memory.playing = state.memory.carried = ""
    state.forget_forms()
