"""The room beside the other views: where a student submits a prior, or the lecturer sends everyone."""

from collections.abc import Iterator, Sequence

from explorer.classroom import actions
from explorer.classroom.answer import differs_from
from explorer.classroom.following import is_answering
from explorer.classroom.room import Member, Room
from explorer.classroom.state import ClassState
from explorer.scenario.state import State
from explorer.views.controls import section
from explorer.views.elicit import ELICIT
from explorer.views.explore import CLASS, EXPLORE
from explorer.views.widgets import Box, Button, Hint, Widget, row

_WAITING = {"locked": "The room is locked. Wait for the reveal.", "revealed": "The priors are revealed."}


def student_card(state: State, room: Room, owner: str) -> Widget:
    scenario, question = state.scenario, room.question
    leave = Button("Leave the room", actions.leave.order(), "quiet")
    if room.sent:
        return section(
            "aside", f"Room {room.code}", row(Button("Back to the class's start", actions.rejoin.order()), leave)
        )
    can_answer = question.can_be_answered_by(scenario) and is_answering(state, room)
    if not (can_answer or CLASS.is_open(scenario)):
        return section("aside", f"Room {room.code}", row(Button("Back to the question", actions.rejoin.order()), leave))
    onward = None
    if CLASS.is_open(scenario):
        order = EXPLORE.order if can_answer else actions.rejoin.order()
        onward = Button("Set my prior", order) if question.stage == "open" else None
    elif question.stage == "revealed":
        onward = Button("See the class", CLASS.order)
    elif before := room.round_before:
        onward = Button(f"See round {before.round}", CLASS.order)
    return section("student", question.title, *_answering(state, room, owner), row(onward, leave))


def host_card(state: State, room: Room, owner: str, send: Widget, tally: Sequence[Widget]) -> Widget:
    """She may give a prior of her own too."""
    may_answer = room.question.can_be_answered_by(state.scenario) and room.question.stage == "open" and not room.sent
    return section(
        "aside",
        f"Room {room.code}",
        send,
        *tally,
        *([Hint(room.question.title, "item"), *_answering(state, room, owner)] if may_answer else ()),
        Button("See the class", CLASS.order, "quiet"),
    )


def _answering(state: State, room: Room, owner: str) -> Iterator[Widget]:
    scenario, question = state.scenario, room.question
    member, place, said = room.members.get(owner, Member()), question.place_of(owner), ""
    if place is not None:
        is_renamed = room.names[owner] != member.nickname and member.nickname
        prior = question.scenario.subject.name_of(question.prior_at(place))
        said = f"Submitted{f' as {room.names[owner]}' if is_renamed else ''}: {prior}."
    elif member.removed_from == question.id:
        said = "The lecturer has removed your prior."
    if question.stage != "open" or CLASS.is_open(scenario):
        yield Hint(f"{said} {_WAITING.get(question.stage, '')}".strip() or "You have not submitted a prior.", "status")
        return
    if place is None:
        advice = (
            "You can submit another."
            if said
            else "Keep or change your prior, and submit it again."
            if question.round > 1
            else "Set your prior here, or in Elicit."
        )
    elif differs_from(question.entries[place], scenario):
        advice = "Submit again to send your change."
    else:
        advice = "You can still change it."
    late = " The data are out, so a new prior scores nothing." * question.scenario.group.observed
    yield Hint(f"{said} {advice}{late}".strip(), "status")
    what = "Submit this fit" if ELICIT.is_open(scenario) else "Submit my prior"
    nickname = Box("my_nickname", "Nickname (optional)", state.service(ClassState).text("nickname"), "text")
    yield row(nickname, Button(what, actions.submit.order(question.id), "primary"))
