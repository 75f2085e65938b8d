"""The controls of the Class page, before joining a room and for its lecturer."""

import time
from collections.abc import Iterator, Sequence

from explorer.base.formatting import counted, number
from explorer.classroom import actions
from explorer.classroom.room import Question, Room
from explorer.classroom.store import Listing
from explorer.families import FAMILIES
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import Action
from explorer.scenario.actions.switching import switch_app
from explorer.scenario.judgements import extremes, has_extremes
from explorer.scenario.state import State
from explorer.views import panels
from explorer.views.controls import Controls, section
from explorer.views.widgets import Box, Button, Hint, Pick, Slider, Widget, row

_APPS = tuple(
    (switch_app.order(name), f"{family.title}: {family.words.parameter}") for name, family in FAMILIES.items()
)


def lobby(controls: Controls, rooms: Sequence[Listing], *, has_keys: bool) -> Iterator[Widget]:
    code = Box("my_code", "Room code", controls.state.memory.code, "text")
    yield section("join", "Join a room", row(code, Button("Join", actions.join.order(), "primary")))
    if rooms:
        yield section(
            "rooms", "Your rooms", *(Button(described(room), actions.join.order(room.code)) for room in rooms)
        )
    yield section("host", "Open a room", *_question_form(controls, actions.open_room, "Open the room", "Open it"))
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


def _question_form(controls: Controls, action: Action, label: str, short_label: str) -> Iterator[Widget | None]:
    scenario, data = controls.scenario, controls.scenario.family.data
    example = "What share of this class is left-handed?"
    yield Box("my_question", "Question", controls.state.memory.question, "lines", hint=example)
    yield Pick("do", "What it is about", _APPS, switch_app.order(scenario.family.name), "menu")
    yield from controls.asked_scale()
    yield row(controls.box(k.LOWEST), controls.box(k.HIGHEST))
    yield Hint("Students' sliders and Elicit start from this range, if you give one.")
    if key := data.known:
        typed, hint = actions.known_for_next(controls.state, key), "" if data.needs_known else key.write(key.default)
        yield Box(f"my_{key.name}", key.label, typed, signed=key.low < 0, hint=hint)
    yield from (controls.box(each) for each in (k.NAME, k.RESULTS, k.SIZES) if each in scenario)
    yield Button(label, action.order(), "primary")
    if actions.can_start_from(scenario):
        yield Button(f"{short_label} with everyone starting at {scenario.prior}", action.order("shared"))


def host_sections(controls: Controls, room: Room, tally: Sequence[Widget]) -> Iterator[Widget]:
    question, is_in_its_app = room.question, controls.scenario.family is room.question.scenario.family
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
            enabled=is_revealed and is_in_its_app and bool(question.entries),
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
    waiting = [each for each in room.questions if each.stage == "prepared"]
    following = next(
        (each for each in waiting if room.number_of(each) > room.number_of(question)), waiting[0] if waiting else None
    )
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
    if following:
        yield Button("Next question", actions.turn_to.order(following.id), "primary" * is_revealed)


def _data(controls: Controls, question: Question) -> Widget:
    if controls.scenario.family is not question.scenario.family:
        return section("data", "Data", Button("Enter this question's data", actions.return_to_data.order("own")))
    entered = panels.data_section(controls, plain=True)
    children = (
        each._replace(box=_unless_default(controls, each.box)) if isinstance(each, Slider) else each
        for each in entered.children
    )
    return entered._replace(children=(*children, *_publishing(controls.state, question)))


def _unless_default(controls: Controls, box: Box) -> Box:
    """A class's data need their known SD given, so its default must not look like an answer."""
    key = controls.scenario.family.data.known
    is_lacking = key and box.name == key.name and controls.scenario.lacks_known and not box.refused
    return box._replace(text="") if is_lacking else box


def _questions(controls: Controls, room: Room) -> Iterator[Widget | None]:
    rewording = room.question_numbered(controls.state.memory.rewording)
    for question in sorted(room.questions, key=room.number_of):
        place = f"{room.number_of(question)}" + f", round {question.round}" * (question.round > 1)
        title = Hint(f"{room.number_of(question)}. {question.title} {_setting(question)}", "item")
        reword = Button("✎", actions.begin_rewording.order(question.id), "quiet", spoken=f"Reword question {place}")
        reword = reword._replace(enabled=not rewording)
        if question is rewording:
            yield Box("my_wording", f"Question {place}", controls.state.memory.wording, "lines")
            yield row(
                Button("Save", actions.reword.order(question.id), "primary"),
                Button("Cancel", actions.begin_rewording.order(), "quiet"),
            )
            continue
        if question is room.question:
            yield row(title, Hint("Now"), reword)
            continue
        verb, priors = "Ask" if question.stage == "prepared" else "Show", counted(len(question.entries), "priors")
        loses = f" and its {priors}" if question.entries else ""
        yield row(
            title,
            Button(verb, actions.turn_to.order(question.id), spoken=f"{verb} question {place}"),
            reword,
            panels.remove(
                actions.drop_question.order(question.id), f"Remove question {place}", f"Remove question {place}{loses}?"
            ),
        )
    yield from _question_form(controls, actions.add_question, "Add the question", "Add it")


def _setting(question: Question) -> str:
    asked = question.scenario
    span = ", " + " to ".join(number(end, 6) for end in extremes(asked)) if has_extremes(asked) else ""
    key = asked.family.data.known
    known = f"; {key.label} {number(asked[key], 6)}" if key and key in asked else ""
    return f"({asked.family.title}{span}{known})" * (question.round == 1)


def _entries(room: Room) -> Iterator[Widget]:
    for name, entry in zip(room.names_in(room.question), room.question.entries, strict=True):
        remove = panels.remove(actions.remove_entry.order(entry.id), f"Remove {name}", f"Remove the prior from {name}?")
        yield row(Hint(name, "item"), remove)


def _publishing(state: State, question: Question) -> Iterator[Widget]:
    published = question.scenario
    differs = state.scenario.data != published.data
    seen = published.describe(published.data) if published.observed else "no data yet"
    yield Hint(
        f"These data are not published: the class sees {seen}." if differs else f"The class sees {seen}.", "status"
    )
    if state.scenario.observed and state.scenario.lacks_known:
        yield Hint("They need the known SD of one measurement.")
    can_publish = differs or bool(state.memory.refused)
    yield row(
        Button("Publish these data", actions.publish.order(question.id), "primary", enabled=can_publish),
        Button("Revert", actions.return_to_data.order(), "quiet") if differs and published.observed else None,
    )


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
