"""The controls of the Class page, and the card from which a student submits a prior."""

from collections.abc import Iterator

from explorer import views
from explorer.base.formatting import counted
from explorer.classroom import actions
from explorer.classroom.room import Room, as_entry
from explorer.scenario.state import State
from explorer.views import panels
from explorer.views.controls import Controls, section
from explorer.views.elicit import ELICIT
from explorer.views.explore import CLASS, EXPLORE
from explorer.views.widgets import Box, Button, Hint, Widget, row


def lobby(state: State, rooms: list[tuple[str, str]]) -> Iterator[Widget]:
    memory, scenario = state.memory, state.scenario
    yield section(
        "join",
        "Join a room",
        row(Box("my_code", "Room code", memory.code, "text"), Button("Join", actions.join.order(), "primary")),
    )
    yield section(
        "host",
        f"Open a room for {scenario.family.title}",
        Box("my_question", "Question", memory.question, "lines", hint="What share of this class is left-handed?"),
        Button("Open the room", actions.open_room.order(), "primary"),
        Button(f"Open it with everyone starting at {scenario.prior}", actions.open_room.order("shared"))
        if actions.can_start_from(scenario)
        else None,
    )
    if rooms:
        yield section(
            "rooms",
            "Your rooms",
            *(Button(f"{code}: {question}", actions.join.order(code)) for code, question in rooms),
        )


def host_sections(controls: Controls, room: Room) -> Iterator[Widget]:
    count = f"{counted(len(room.entries), 'priors')} in room {room.code}"
    yield section(
        "room",
        "Your room",
        Hint(room.question, "item"),
        Hint(count),
        row(
            Button("Lock", actions.set_stage.order("locked"))
            if room.stage == "open"
            else Button("Reopen", actions.set_stage.order("open")),
            Button("Reveal", actions.set_stage.order("revealed"), "primary", enabled=room.stage != "revealed"),
        ),
    )
    if room.stage == "revealed":
        entered = panels.data_section(controls, plain=True)
        yield entered._replace(children=(*entered.children, *_publishing(controls.state, room)))
    yield controls.folded(
        "entries",
        "Who has submitted",
        lambda: (
            row(
                Hint(name, "item"),
                panels.remove(actions.remove_entry.order(entry.id), f"Remove {name}", f"Remove the prior from {name}?"),
            )
            for name, entry in zip(room.names, room.entries, strict=True)
        ),
    )
    yield section(
        "afterwards",
        "Afterwards",
        Button(
            "Take the pool into Elicit",
            actions.pool_room.order(),
            enabled=room.stage == "revealed" and bool(room.entries),
        ),
        Button("Download the results (CSV)", actions.download_room.order()),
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


def student_section(state: State, room: Room, owner: str) -> Widget:
    place, view = room.place_of(owner), views.view_of(state.scenario).tab
    sent = None if place is None else room.prior_at(place)
    submitted = f"Submitted: {sent}." if sent else ""
    advice = (
        "You can still change it."
        if view == ELICIT.tab
        or (place is not None and room.entries[place].prior == as_entry(state.scenario.family, state.scenario.prior))
        else "Submit again to send your change."
    )
    widgets: list[Widget | None]
    if room.stage == "open" and view != CLASS.tab:
        what = "Submit this fit" if view == ELICIT.tab else "Submit my prior"
        widgets = [
            Hint(
                f"{submitted} {advice}" if submitted else "Set your prior here, or in Elicit.",
                "status",
            ),
            row(
                Box("my_nickname", "Nickname (optional)", state.memory.nickname, "text"),
                Button(what, actions.submit.order(), "primary"),
            ),
        ]
    else:
        waiting = {
            "open": "",
            "locked": "The room is locked. Wait for the reveal.",
            "revealed": "The priors are revealed.",
        }
        widgets = [Hint(f"{submitted} {waiting[room.stage]}".strip() or "You have not submitted a prior.", "status")]
    onward = Button("Set my prior", EXPLORE.order) if view == CLASS.tab and room.stage == "open" else None
    if view != CLASS.tab and (room.stage == "revealed" or room.owner == owner):
        onward = Button("See the class", CLASS.order)
    return section(
        "student", room.question, *widgets, row(onward, Button("Leave the room", actions.leave.order(), "quiet"))
    )


def _publishing(state: State, room: Room) -> Iterator[Widget]:
    published, differs = room.scenario.data, state.scenario.data != room.scenario.data
    seen = room.scenario.describe(published) if room.scenario.observed else "no data yet"
    yield Hint(
        f"These data are not published: the class sees {seen}." if differs else f"The class sees {seen}.", "status"
    )
    yield row(
        Button("Publish these data", actions.publish.order(), "primary", enabled=differs or bool(state.memory.refused)),
        Button("Revert", actions.return_to_published.order(), "quiet") if differs and room.scenario.observed else None,
    )
