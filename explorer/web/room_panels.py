"""The controls of the Class page, and the card from which a student submits a prior."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.base.formatting import counted
from explorer.classroom.room import Room
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Mixture
from explorer.web import panels
from explorer.web.controls import Controls, section
from explorer.web.state import State
from explorer.web.widgets import Box, Button, Hint, Widget, row


def lobby(state: State, rooms: list[tuple[str, str]]) -> Iterator[Widget]:
    memory, scenario = state.memory, state.scenario
    yield section(
        "join",
        "Join a room",
        row(Box("my_code", "Room code", memory.code, "text"), Button("Join", "join", "primary")),
    )
    yield section(
        "host",
        f"Open a room for {scenario.family.title}",
        Box("my_question", "Question", memory.question, "lines", hint="What share of this class is left-handed?"),
        Button("Open the room", "open_room", "primary"),
        Button(f"Open it with everyone starting at {scenario.prior}", "open_room:shared")
        if can_start_from(scenario)
        else None,
    )
    if rooms:
        yield section(
            "rooms", "Your rooms", *(Button(f"{code}: {question}", f"join:{code}") for code, question in rooms)
        )


def host_sections(controls: Controls, room: Room) -> Iterator[Widget]:
    count = f"{counted(len(room.entries), 'priors')} in room {room.code}"
    yield section(
        "room",
        "Your room",
        Hint(room.question, "item"),
        Hint(count),
        row(
            Button("Lock", "stage:locked") if room.stage == "open" else Button("Reopen", "stage:open"),
            Button("Reveal", "stage:revealed", "primary", enabled=room.stage != "revealed"),
        ),
    )
    if room.stage == "revealed":
        entered = panels.data_section(controls, plain=True)
        yield replace(entered, children=(*entered.children, *_publishing(controls.state, room)))
    yield controls.folded(
        "entries",
        "Who has submitted",
        lambda: (
            row(
                Hint(name, "item"),
                panels.remove(f"remove_entry:{entry.id}", f"Remove {name}", f"Remove the prior from {name}?"),
            )
            for name, entry in zip(room.names, room.entries, strict=True)
        ),
    )
    yield section(
        "afterwards",
        "Afterwards",
        Button("Take the pool into Elicit", "pool_room", enabled=room.stage == "revealed" and bool(room.entries)),
        Button("Download the results (CSV)", "download_room"),
        row(
            Button("Leave", "leave"),
            Button("Delete the room", "delete_room", "quiet", confirm="Delete this room and everyone's priors?"),
        ),
    )


def student_section(state: State, room: Room, owner: str) -> Widget:
    place, view = room.place_of(owner), state.scenario[k.VIEW]
    sent = None if place is None else room.scenario.family.kind.of(*room.entries[place].parameters)
    submitted = f"Submitted: {sent}." if sent else ""
    advice = (
        "You can still change it."
        if view == "elicit" or sent == state.scenario.prior
        else "Submit again to send your change."
    )
    widgets: list[Widget | None]
    if room.stage == "open" and view != "class":
        what = "Submit this fit" if view == "elicit" else "Submit my prior"
        widgets = [
            Hint(
                f"{submitted} {advice}" if submitted else "Set your prior with the sliders, or in Elicit.",
                "status",
            ),
            row(
                Box("my_nickname", "Nickname (optional)", state.memory.nickname, "text"),
                Button(what, "submit", "primary"),
            ),
        ]
    else:
        waiting = {
            "open": "",
            "locked": "The room is locked. Wait for the reveal.",
            "revealed": "The priors are revealed.",
        }
        widgets = [Hint(f"{submitted} {waiting[room.stage]}".strip() or "You have not submitted a prior.", "status")]
    onward = Button("Set my prior", "view:explore") if view == "class" and room.stage == "open" else None
    if view != "class" and (room.stage == "revealed" or room.owner == owner):
        onward = Button("See the class", "view:class")
    return section("student", room.question, *widgets, row(onward, Button("Leave the room", "leave", "quiet")))


def _publishing(state: State, room: Room) -> Iterator[Widget]:
    published, differs = room.scenario.data, state.scenario.data != room.scenario.data
    seen = room.scenario.describe(published) if room.scenario.observed else "no data yet"
    yield Hint(
        f"These data are not published: the class sees {seen}." if differs else f"The class sees {seen}.", "status"
    )
    yield row(
        Button("Publish these data", "publish", "primary", enabled=differs or bool(state.memory.refused)),
        Button("Revert", "room_data", "quiet") if differs and room.scenario.observed else None,
    )


def can_start_from(scenario: Scenario) -> bool:
    """Whether the lecturer has set a prior of the kind that students submit."""
    prior = scenario.prior
    return not isinstance(prior, Mixture) and prior.proper and prior != link.start(scenario.family.name).prior
