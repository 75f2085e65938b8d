"""The Class page, and the card from which a student submits a prior."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from explorer import actions, judgements, link
from explorer import settings as s
from explorer.charts.axis import Steady
from explorer.classroom import results
from explorer.classroom.room import Room, Stage, fingerprint
from explorer.errors import InputError
from explorer.formatting import counted
from explorer.keys import Key, Text
from explorer.scenario import Scenario
from explorer.stats.mixture import Mixture
from explorer.views.sheet import Sheet
from explorer.web import panels
from explorer.web.controls import Controls, section
from explorer.web.room_watcher import Seat
from explorer.web.services import Services
from explorer.web.state import State
from explorer.web.templating import macro
from explorer.web.widgets import Box, Button, Fragments, Hint, Widget, emit, row

_QUESTION = Text("question", "Question", "", 200)
_NICKNAME = Text("nickname", "Nickname", "", 30)
_STAGES: dict[str, Stage] = {"open": "open", "locked": "locked", "revealed": "revealed"}
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class RoomPage:
    def __init__(self, services: Services, client: str) -> None:
        self.seat = Seat()
        self._store, self._shared_address, self._client = services.store, services.shared_address, client
        self._stage: Stage | None = None
        self._published = ""
        self.actions: dict[str, Callable[[State, str], None]] = {
            "open_room": self._open_room,
            "join": self._join,
            "leave": self._leave,
            "submit": self._submit,
            "stage": self._set_stage,
            "remove_entry": self._remove_entry,
            "download_room": self._download,
            "delete_room": self._delete,
            "pool_room": self._take_pool,
        }

    def keep_up(self, state: State, *, dragging: bool) -> None:
        """Bring the scenario into line with its room, or for the lecturer's data, the room with the scenario."""
        code, seat = state.scenario[s.ROOM], self.seat
        if not code:
            seat.code, seat.room = "", None
            return
        try:
            if code != seat.code:
                self._take_seat(state, self._store.enter(code, _secret(state), self._client))
            if not seat.room:
                raise InputError("The room has been deleted.")
        except InputError:
            self._leave(state, "")
            raise
        room, scenario = seat.room, state.scenario
        if self._is_host(room):
            wanted = _room_link(scenario, room.scenario)
            if wanted != self._published and not dragging:
                seat.room, self._published = self._store.set_link(room.code, _secret(state), wanted), wanted
        elif room.stage != self._stage and "revealed" in (room.stage, self._stage):
            state.scenario = link.changed(scenario, {s.VIEW.name: "class" if room.stage == "revealed" else "explore"})
        self._stage = room.stage

    def page(self, controls: Controls, steady: Steady) -> tuple[list[Widget], Sheet, str]:
        """The controls, the sheet, and the board that is shown in place of a chart."""
        state, room = controls.state, self.seat.room
        address = self._address(state)
        if not room:
            return list(self._lobby(state)), Sheet(), macro("room", "welcome")(address)
        host = self._is_host(room)
        sections = list(self._host_sections(controls, room)) if host else [self._student_section(state, room)]
        if room.stage == "revealed":
            if host:
                return sections, results.for_lecturer(room, state.scenario.data, steady), ""
            return sections, results.for_student(room, room.place_of(self.seat.owner)), ""
        url = f"{address or state.belongings.address}?room={room.code}"
        return sections, Sheet(), macro("room", "invitation")(room, host, address, url, _qr_code(url))

    def card(self, controls: Controls, fragments: Fragments) -> str:
        state, room = controls.state, self.seat.room
        if not room or state.scenario[s.VIEW] == "class":
            return ""
        return emit(self._student_section(state, room), fragments)

    def _lobby(self, state: State) -> Iterator[Widget]:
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
            if _can_start_from(scenario)
            else None,
        )
        if rooms := self._store.rooms_of(state.belongings.secret):
            yield section(
                "rooms", "Your rooms", *(Button(f"{code}: {question}", f"join:{code}") for code, question in rooms)
            )

    def _host_sections(self, controls: Controls, room: Room) -> Iterator[Widget]:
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
            yield panels.data_section(controls, plain=True)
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

    def _student_section(self, state: State, room: Room) -> Widget:
        place, view = room.place_of(self.seat.owner), state.scenario[s.VIEW]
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
            widgets = [
                Hint(f"{submitted} {waiting[room.stage]}".strip() or "You have not submitted a prior.", "status")
            ]
        onward = Button("Set my prior", "view:explore") if view == "class" and room.stage == "open" else None
        if view != "class" and (room.stage == "revealed" or self._is_host(room)):
            onward = Button("See the class", "view:class")
        return section("student", room.question, *widgets, row(onward, Button("Leave the room", "leave", "quiet")))

    @property
    def is_quiet(self) -> bool:
        """Whether the next request will neither write to disk nor turn to the class's chart."""
        room = self.seat.room
        return room is None or (room.stage == self._stage and not self._is_host(room))

    def _is_host(self, room: Room) -> bool:
        return room.owner == self.seat.owner

    def _address(self, state: State) -> str:
        """Where other people can reach this server; empty if they cannot."""
        own = state.belongings.address
        try:
            return self._shared_address if urlsplit(own).hostname in (*_LOOPBACK, None) else own
        except ValueError:
            return ""

    def _take_seat(self, state: State, room: Room, *, fresh: bool = False) -> None:
        """A newcomer starts from the room's app. A page that was already in it keeps its own prior."""
        seat, scenario = self.seat, state.scenario
        seat.code, seat.owner, seat.room = room.code, fingerprint(_secret(state)), room
        host, place, family = self._is_host(room), room.place_of(seat.owner), room.scenario.family
        fresh = fresh or scenario.family is not family or scenario.values.keys() <= {s.ROOM.name, s.VIEW.name}
        if fresh:
            scenario = link.changed(room.scenario, {s.VIEW.name: "class" if host else "explore"})
            if not host:  # the data stay out of a student's link
                scenario = actions.clear_data(scenario, "")
            if place is not None:
                scenario = actions.with_prior(scenario, family.kind.of(*room.entries[place].parameters))
        elif host:
            scenario = actions.with_data(scenario, room.scenario.data)
        if place is not None:
            state.memory.nickname = state.memory.nickname or room.entries[place].nickname
        state.scenario = link.changed(scenario, {s.ROOM.name: room.code})
        self._stage, self._published = None, _room_link(state.scenario, room.scenario)

    def _open_room(self, state: State, shared: str) -> None:
        question = " ".join(_QUESTION.read(state.memory.question).split())
        if not question:
            raise InputError("Type the question that the class will answer.")
        scenario = actions.clear_data(state.scenario, "")
        start = scenario if shared and _can_start_from(scenario) else link.start(scenario.family.name)
        room_link = _room_link(scenario, start)
        self._take_seat(state, self._store.open_room(_secret(state), self._client, question, room_link), fresh=True)
        state.memory.question = ""

    def _join(self, state: State, code: str) -> None:
        code = code or state.memory.code
        if not code.strip():
            raise InputError("Type the room's code.")
        self._take_seat(state, self._store.enter(code[:40], _secret(state), self._client), fresh=True)
        state.memory.code = ""

    def _leave(self, state: State, _: str) -> None:
        self.seat.code, self.seat.room = "", None
        state.scenario = link.changed(state.scenario, {s.ROOM.name: None})

    def _code(self, state: State) -> str:
        self.keep_up(state, dragging=False)  # after a reconnection, an action may come before the seat is taken
        if not self.seat.code:
            raise InputError("You are not in a room.")
        return self.seat.code

    def _submit(self, state: State, _: str) -> None:
        code, scenario = self._code(state), state.scenario
        prior = judgements.fit(scenario).prior if scenario[s.VIEW] == "elicit" else scenario.prior
        if isinstance(prior, Mixture) or not prior.proper:
            raise InputError("Submit one proper distribution: not a mixture, and with no parameter of 0.")
        nickname = " ".join(_NICKNAME.read(state.memory.nickname).split())
        first, second = prior.parameters.values()
        self.seat.room = self._store.submit(code, _secret(state), nickname, (first, second))

    def _set_stage(self, state: State, stage: str) -> None:
        self.seat.room = self._store.set_stage(self._code(state), _secret(state), _STAGES.get(stage, "locked"))

    def _remove_entry(self, state: State, entry: str) -> None:
        self.seat.room = self._store.remove_entry(self._code(state), _secret(state), int(s.SEED.read(entry)))

    def _download(self, state: State, _: str) -> None:
        room = self._store.owned(self._code(state), _secret(state))
        state.download = (f"room-{room.code}.csv", "\ufeff" + results.as_csv(room))  # the mark tells Excel it is UTF-8

    def _delete(self, state: State, _: str) -> None:
        self._store.delete(self._code(state), _secret(state))
        self._leave(state, "")

    def _take_pool(self, state: State, _: str) -> None:
        room = self._store.owned(self._code(state), _secret(state))
        parts = room.pool.parts if room.entries else []
        experts = [(name, 1.0, part) for name, (_, part) in zip(room.names, parts, strict=True)]
        self._leave(state, "")
        state.scenario = actions.view(actions.with_experts(state.scenario, list(experts)), "elicit")
        state.memory.opened = ["experts"]


def _secret(state: State) -> str:
    if not state.belongings.secret:
        raise InputError("This browser has not identified itself yet. Reload the page.")
    return state.belongings.secret


def _room_link(scenario: Scenario, start: Scenario) -> str:
    """What the class shares with its lecturer: the app, the names of things, the data, and the prior of `start`."""
    shared: tuple[Key[Any], ...] = (*scenario.family.data_keys, s.NAME, s.RESULTS, s.SIZES, s.ASK, s.LIMIT)
    values = {key.name: scenario[key] for key in shared} | {key.name: start[key] for key in start.form.keys}
    return link.write(Scenario(start.family, start.form, values))


def _can_start_from(scenario: Scenario) -> bool:
    """Whether the lecturer has set a prior of the kind that students submit."""
    prior = scenario.prior
    return not isinstance(prior, Mixture) and prior.proper and prior != link.start(scenario.family.name).prior


@lru_cache(maxsize=32)
def _qr_code(url: str) -> Markup:
    return Markup(segno.make(url, error="m", micro=False).svg_inline(omitsize=True, light="#fff", svgclass=None))
