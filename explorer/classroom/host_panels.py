"""The controls of the Class page, before joining a room and for its lecturer."""

import time
from collections.abc import Iterator, Sequence

from explorer.base.formatting import counted, listed, number
from explorer.classroom import actions, data_boxes, pooling, question_form
from explorer.classroom.room import Question, Room
from explorer.classroom.state import ClassState
from explorer.classroom.store import Listing
from explorer.scenario.state import State
from explorer.views import panels
from explorer.views.controls import Controls, section
from explorer.views.widgets import Box, Button, Hint, Widget, row


def lobby(controls: Controls, rooms: Sequence[Listing], *, has_keys: bool) -> Iterator[Widget]:
    code = Box("my_code", "Room code", controls.state.service(ClassState).text("code"), "text")
    yield section("join", "Join a room", row(code, Button("Join", actions.join.order(), "primary")))
    if rooms:
        yield section(
            "rooms", "Your rooms", *(Button(described(room), actions.join.order(room.code)) for room in rooms)
        )
    form = question_form.widgets(controls.state, actions.open_room, "Open the room", "Open it")
    yield section("host", "Open a room", *form)
    yield controls.folded(
        "key", "Your key: get your rooms back", lambda: _key(has_rooms=bool(rooms), has_keys=has_keys)
    )


def described(room: Listing) -> str:
    more = f" and {room.questions - 1} more" if room.questions > 1 else ""
    day = time.strftime("%d %b %Y", time.localtime(room.created)).lstrip("0")
    return f"{room.code}, {day}: {room.first_question}{more}"


def _key(*, has_rooms: bool, has_keys: bool) -> Iterator[Widget | None]:
    yield Hint(
        "Rooms belong to this browser at this address, and browsers forget. A key file opens them from anywhere, "
        "so keep it to yourself. If you saved none, whoever runs the app can make one with prior-explorer rooms."
    )
    yield row(Button("Save my key", "#save-key", enabled=has_rooms), Button("Open a key…", "#open-key"))
    yield Button("Forget the keys opened here", "#forget-keys", "quiet") if has_keys else None


def host_sections(controls: Controls, room: Room, tally: Sequence[Widget]) -> Iterator[Widget]:
    question = room.question
    is_revealed = question.stage == "revealed"
    yield section("room", f"Room {room.code}", *_running(room))
    if room.sent:
        yield section("sent", "The class is elsewhere", *tally)
    if is_revealed:
        yield _data(controls, question)
    yield controls.folded(
        "questions", f"Questions ({len(room.first_rounds)}): add or choose", lambda: _questions(controls, room)
    )
    yield controls.folded("entries", "Who has submitted", lambda: _entries(room))
    yield section(
        "afterwards",
        "Afterwards",
        Button(
            "Take the pool into Elicit",
            actions.pool_room.order(),
            enabled=is_revealed and bool(question.entries),
            confirm=pooling.warning(controls.state, question),
        ),
        Button("Download the results (CSV)", actions.download_room.order()),
        Button("Use these questions in a new room", actions.reuse_room.order()),
        Button("Save my key, in case this browser forgets", "#save-key"),
        row(
            Button("Leave", actions.leave.order()),
            Button(
                "Delete the room",
                actions.delete_room.order(),
                "quiet",
                confirm="Delete this room and everyone's priors?",
            ),
        ),
    )


def _running(room: Room) -> Iterator[Widget | None]:
    question = room.question
    is_revealed = question.stage == "revealed"
    place = f"Question {room.number_of(question)} of {len(room.first_rounds)}: " * (len(room.first_rounds) > 1)
    yield Hint(question.title, "item")
    yield Hint(f"{place}{counted(len(question.entries), 'priors')}")
    yield row(
        Button("Lock", actions.set_stage.order(f"locked:{question.id}"))
        if question.stage == "open"
        else Button("Reopen", actions.set_stage.order(f"open:{question.id}")),
        Button("Another round", actions.next_round.order(question.id))
        if is_revealed
        else Button("Reveal", actions.set_stage.order(f"revealed:{question.id}"), "primary"),
    )
    others = [each for each in room.questions if each is not question]
    prepared = [each for each in others if each.stage == "prepared"]
    later = [each for each in prepared if room.number_of(each) > room.number_of(question)]
    still_open = [each for each in others if each.stage == "open"]
    for each in still_open:
        yield Button(f"Return to question {_place(room, each)} (still open)", actions.turn_to.order(each.id))
    if prepared:
        look = "primary" if is_revealed and not still_open else ""
        yield Button("Next question", actions.turn_to.order((later or prepared)[0].id), look)


def _place(room: Room, question: Question) -> str:
    if question.round == 1:
        return str(room.number_of(question))
    return f"{room.number_of(question)}, round {question.round}"


def _data(controls: Controls, question: Question) -> Widget:
    page = data_boxes.entered(controls.state.service(ClassState), question)
    boxes = data_boxes.widgets(controls, question, page, f"{actions.load_data.order(question.id)}:")
    return section("data", "Data", *boxes, *_publishing(page, question))


def _questions(controls: Controls, room: Room) -> Iterator[Widget | None]:
    own = controls.state.service(ClassState)
    rewording = room.question_numbered(own.rewording)
    for question in sorted(room.questions, key=room.number_of):
        place = _place(room, question)
        title = Hint(f"{room.number_of(question)}. {question.title} {_setting(question)}", "item")
        reword = Button("✎", actions.begin_rewording.order(question.id), "quiet", spoken=f"Reword question {place}")
        reword = reword._replace(enabled=not rewording)
        if question is rewording:
            yield Box("my_wording", f"Question {place}", own.text("wording"), "lines")
            yield row(
                Button("Save", actions.reword.order(question.id), "primary"),
                Button("Cancel", actions.end_rewording.order(), "quiet"),
            )
            continue
        if question is room.question:
            yield row(title, Hint("Now"), reword)
            continue
        verb = "Ask" if question.stage == "prepared" else "Show"
        show = Button(verb, actions.turn_to.order(question.id), spoken=f"{verb} question {place}")
        order, warning = actions.drop_question.order(question.id), _before_removing(room, question)
        yield row(title, show, reword, panels.remove(order, f"Remove question {place}", warning))
    yield from question_form.widgets(controls.state, actions.add_question, "Add the question", "Add it")


def _before_removing(room: Room, question: Question) -> str:
    lost = [counted(len(question.entries), "priors")] if question.entries else []
    if question.scenario.group.observed:
        lost.append("published data")
    text = f"Remove question {_place(room, question)}"
    text += f", with its {listed(lost)}?" if lost else "?"
    if any(each.repeats == question.id for each in room.questions):
        text += " Its later rounds will stay."
    return text


def _setting(question: Question) -> str:
    """Return what a question's first round was set up with, in brackets."""
    if question.round > 1:
        return ""
    asked = question.scenario
    text = asked.family.title
    if not asked.subject.scale.is_natural:
        text += f", {asked.subject.scale.label}"
    if asked.group.draft.has_extremes:
        text += ", " + " to ".join(number(end, 6) for end in asked.group.draft.extremes)
    if (known := asked.family.data.known) and known in asked:
        text += f"; {known.label} {number(asked[known], 6)}"
    return f"({text})"


def _entries(room: Room) -> Iterator[Widget]:
    for name, entry in zip(room.names_in(room.question), room.question.entries, strict=True):
        remove = panels.remove(actions.remove_entry.order(entry.id), f"Remove {name}", f"Remove the prior from {name}?")
        yield row(Hint(name, "item"), remove)


def _publishing(page: State, question: Question) -> Iterator[Widget]:
    """The buttons come before the changing text, so that they do not move from under a click."""
    published = question.scenario.group
    differs = page.scenario.group.entered != published.entered or bool(page.memory.refused)
    yield row(
        Button("Publish these data", actions.publish.order(question.id), "primary"),
        Button("Revert", actions.revert_data.order(question.id), "quiet", enabled=differs),
    )
    seen = published.described if published.observed else "no data yet"
    if differs:
        yield Hint(f"These data are not published: the class sees {seen}.", "status")
    else:
        yield Hint(f"The class sees {seen}.", "status")
    if needed := data_boxes.lacking(page.scenario):
        yield Hint(f"They need {needed}.")


def tally(controls: Controls, room: Room, choices: Sequence[str] | None) -> Iterator[Widget]:
    """`choices` are those of the lesson step that was sent; None for a scenario."""
    arrived, finished = len(room.arrivals), sum(each.is_done for each in room.arrivals)
    said = f"{arrived} there so far" if choices is None else f"{finished} of {arrived} finished"
    yield Hint(f"{said}.", "status")
    if choices:
        counts = (sum(each.answer == place for each in room.arrivals) for place in range(1, len(choices) + 1))
        rows = (
            row(Hint(choice, "item"), Hint(str(count), "count")) for choice, count in zip(choices, counts, strict=True)
        )
        yield controls.folded("answers", "How they answered", lambda: rows)
    yield Button("Bring everyone back to the question", actions.turn_to.order(room.question.id))
