"""A page's part in a room: following it, and what its buttons do."""

from collections.abc import Iterable
from dataclasses import astuple
from functools import lru_cache
from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from explorer.base.errors import InputError
from explorer.base.keys import Text
from explorer.charts.axis import Steady
from explorer.classroom import results
from explorer.classroom.room import Room, Stage, fingerprint
from explorer.scenario import changes as actions
from explorer.scenario import judgements, link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Mixture
from explorer.views.sheet import Sheet
from explorer.web.action import DATA, EVERYTHING, EXPERTS, KNOWN, PRIOR, Action, names
from explorer.web.controls import Controls
from explorer.web.page.templating import macro
from explorer.web.room_panels import can_start_from, host_sections, lobby, student_section
from explorer.web.room_watcher import Seat
from explorer.web.services import Services
from explorer.web.state import State
from explorer.web.switching import switch_app
from explorer.web.widgets import Fragments, Widget, emit

_QUESTION = Text("question", "Question", "", 200)
_NICKNAME = Text("nickname", "Nickname", "", 30)
_STAGES: dict[str, Stage] = {"open": "open", "locked": "locked", "revealed": "revealed"}
_NAMING = names(k.NAME, k.RESULTS, k.SIZES, k.ASK, k.LIMIT)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class RoomPage:
    def __init__(self, services: Services, client: str) -> None:
        self.seat = Seat()
        self._store, self._shared_address, self._client = services.store, services.shared_address, client
        self._stage: Stage | None = None
        self.actions = {
            "open_room": Action(self._open_room, PRIOR | KNOWN | _NAMING, names(k.ROOM, k.VIEW)),
            "join": Action(self._join, changes=EVERYTHING, replaces=True),
            "leave": Action(self._leave, changes=names(k.ROOM)),
            "submit": Action(self._submit, _submitted_keys),
            "stage": Action(self._set_stage),
            "publish": Action(self._publish, DATA),
            "room_data": Action(self._return_to_published, changes=DATA, replaces=True),
            "remove_entry": Action(self._remove_entry),
            "download_room": Action(self._download),
            "delete_room": Action(self._delete, changes=names(k.ROOM)),
            "pool_room": Action(self._take_pool, EXPERTS, EXPERTS | names(k.ROOM, k.VIEW)),
        }

    def keep_up(self, state: State) -> None:
        """Bring the page into line with its room. Only an action ever writes to the room."""
        code, seat = state.scenario[k.ROOM], self.seat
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
        room = seat.room
        if self._is_host(room):
            _follow_published(state, room)
        elif room.stage != self._stage and "revealed" in (room.stage, self._stage):
            state.scenario = actions.view(state.scenario, "class" if room.stage == "revealed" else "explore")
        self._stage = room.stage

    def page(self, controls: Controls, steady: Steady) -> tuple[list[Widget], Sheet, str]:
        """The controls, the sheet, and the board that is shown in place of a chart."""
        state, room = controls.state, self.seat.room
        address = self._address(state)
        if not room:
            return (
                list(lobby(state, self._store.rooms_of(state.belongings.secret))),
                Sheet(),
                macro("room", "welcome")(address),
            )
        host = self._is_host(room)
        sections = list(host_sections(controls, room)) if host else [student_section(state, room, self.seat.owner)]
        if room.stage == "revealed":
            if host and state.memory.previewing:
                return sections, results.preview(room, state.scenario.data, steady), ""
            if host:
                return sections, results.for_lecturer(room, steady), ""
            return sections, results.for_student(room, room.place_of(self.seat.owner)), ""
        url = f"{address or state.belongings.address}?room={room.code}"
        return sections, Sheet(), macro("room", "invitation")(room, host, address, url, _qr_code(url))

    def card(self, controls: Controls, fragments: Fragments) -> str:
        state, room = controls.state, self.seat.room
        if not room or state.scenario[k.VIEW] == "class":
            return ""
        return emit(student_section(state, room, self.seat.owner), fragments)

    @property
    def is_quiet(self) -> bool:
        """Whether the next request will not turn to the class's chart."""
        return self.seat.room is None or self.seat.room.stage == self._stage

    def _is_host(self, room: Room) -> bool:
        return room.owner == self.seat.owner

    def _address(self, state: State) -> str:
        """Where other people can reach this server; empty if they cannot."""
        own = state.belongings.address
        try:
            return self._shared_address if urlsplit(own).hostname in (*_LOOPBACK, None) else own
        except ValueError:
            return ""

    def _take_seat(self, state: State, room: Room, *, joining: bool = False) -> None:
        """A student who joins starts from the room. The lecturer, and a page already in it, keep their work."""
        seat, family = self.seat, room.scenario.family
        seat.code, seat.owner, seat.room, self._stage = room.code, fingerprint(_secret(state)), room, None
        host, place = self._is_host(room), room.place_of(seat.owner)
        if state.scenario.family is not family:
            state.scenario, joining = link.changed(state.scenario, {k.ROOM.name: None}), True
            switch_app(state, family.name)
        scenario = state.scenario
        is_blank = (joining or state.is_new) and scenario.values.keys() <= {k.ROOM.name, k.VIEW.name}
        view = scenario[k.VIEW] if k.VIEW in scenario and not joining else "class" if host else "explore"
        if is_blank or (joining and not host):
            scenario = room.scenario if host else actions.clear_data(room.scenario, "")
            if place is not None:
                scenario = actions.with_prior(scenario, family.kind.of(*room.entries[place].parameters))
        elif joining and (key := family.known_key) and key in room.scenario and key not in scenario:
            scenario = link.changed(scenario, {key.name: room.scenario[key]})
        if is_blank or joining:
            scenario = actions.view(scenario, view)
        if place is not None:
            state.memory.nickname = state.memory.nickname or room.entries[place].nickname
        state.scenario = link.changed(scenario, {k.ROOM.name: room.code})

    def _open_room(self, state: State, shared: str) -> None:
        question, scenario = " ".join(_QUESTION.read(state.memory.question).split()), state.scenario
        if not question:
            raise InputError("Type the question that the class will answer.")
        start = scenario if shared and can_start_from(scenario) else link.start(scenario.family.name)
        given = {name: value for name, value in scenario.values.items() if name in KNOWN | _NAMING}
        prior = {key.name: start[key] for key in start.form.keys if key in start}
        room_link = link.write(Scenario(start.family, start.form, given | prior))
        room = self._store.open_room(_secret(state), self._client, question, room_link)
        state.scenario = link.changed(scenario, {k.ROOM.name: room.code, k.VIEW.name: "class"})
        state.memory.question = ""

    def _join(self, state: State, code: str) -> None:
        code = code or state.memory.code
        if not code.strip():
            raise InputError("Type the room's code.")
        self._take_seat(state, self._store.enter(code[:40], _secret(state), self._client), joining=True)
        state.memory.code = ""

    def _leave(self, state: State, _: str) -> None:
        self.seat.code, self.seat.room = "", None
        state.scenario = link.changed(state.scenario, {k.ROOM.name: None})
        state.memory.published, state.memory.previewing = (), False

    def _code(self) -> str:
        if not self.seat.code:
            raise InputError("You are not in a room.")
        return self.seat.code

    def _publish(self, state: State, _: str) -> None:
        room = self._store.owned(self._code(), _secret(state))
        if state.scenario[k.VIEW] != "class" or room.stage != "revealed":
            raise InputError("Data are published from Class, once the priors are revealed.")
        totals = state.scenario.family.result_key, state.scenario.family.size_key
        if state.scenario.observed and (lacking := [key for key in totals if key not in state.scenario]):
            raise InputError(f"Nothing was published. Give the {lacking[0].label.lower()} first, even if it is 0.")
        published = link.write(actions.with_data(room.scenario, state.scenario.data))
        self.seat.room = self._store.set_link(room.code, _secret(state), published)

    def _return_to_published(self, state: State, _: str) -> None:
        published = self._store.owned(self._code(), _secret(state)).scenario.data
        state.scenario = actions.with_data(state.scenario, published)

    def _submit(self, state: State, _: str) -> None:
        code, scenario = self._code(), state.scenario
        prior = judgements.fit(scenario).prior if scenario[k.VIEW] == "elicit" else scenario.prior
        if isinstance(prior, Mixture) or not prior.proper:
            raise InputError("Submit one proper distribution: not a mixture, and with no parameter of 0.")
        nickname = " ".join(_NICKNAME.read(state.memory.nickname).split())
        first, second = prior.parameters.values()
        self.seat.room = self._store.submit(code, _secret(state), nickname, (first, second))

    def _set_stage(self, state: State, stage: str) -> None:
        self.seat.room = self._store.set_stage(self._code(), _secret(state), _STAGES.get(stage, "locked"))

    def _remove_entry(self, state: State, entry: str) -> None:
        self.seat.room = self._store.remove_entry(self._code(), _secret(state), int(k.SEED.read(entry)))

    def _download(self, state: State, _: str) -> None:
        room = self._store.owned(self._code(), _secret(state))
        state.download = (f"room-{room.code}.csv", "\ufeff" + results.as_csv(room))  # the mark tells Excel it is UTF-8

    def _delete(self, state: State, _: str) -> None:
        self._store.delete(self._code(), _secret(state))
        self._leave(state, "")

    def _take_pool(self, state: State, _: str) -> None:
        room = self._store.owned(self._code(), _secret(state))
        parts = room.pool.parts if room.entries else []
        experts = [(name, 1.0, part) for name, (_, part) in zip(room.names, parts, strict=True)]
        listed = {(name, str(belief)) for name, _, belief in state.scenario.experts}
        added = [(name, weight, part) for name, weight, part in experts if (name, str(part)) not in listed]
        state.scenario = actions.view(actions.with_experts(state.scenario, [*state.scenario.experts, *added]), "elicit")
        self._leave(state, "")
        state.memory.opened = ["experts"]


def _secret(state: State) -> str:
    if not state.belongings.secret:
        raise InputError("This browser has not identified itself yet. Reload the page.")
    return state.belongings.secret


def _submitted_keys(state: State) -> Iterable[str]:
    return judgements.keys_read(state.scenario) if state.scenario[k.VIEW] == "elicit" else PRIOR


def _follow_published(state: State, room: Room) -> None:
    """Each of the lecturer's tabs takes up newly published data, unless it holds others of her own."""
    memory, published = state.memory, room.scenario.data
    if memory.published != astuple(published)[:3]:
        own = state.scenario.data
        if astuple(own)[:3] == memory.published or (room.scenario.observed and not state.scenario.observed):
            state.scenario = actions.with_data(state.scenario, published)
        memory.published, memory.previewing = astuple(published)[:3], False
    if state.scenario[k.VIEW] != "class" or state.scenario.data == published:
        memory.previewing = False


@lru_cache(maxsize=32)
def _qr_code(url: str) -> Markup:
    return Markup(segno.make(url, error="m", micro=False).svg_inline(omitsize=True, light="#fff", svgclass=None))
