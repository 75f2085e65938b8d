"""A room on the page: the Class view, and a card in the others."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from urllib.parse import urlsplit

import segno
from markupsafe import Markup
from pydantic import TypeAdapter, ValidationError

from explorer.base.errors import InputError
from explorer.charts.steady import Steady
from explorer.classroom import cards, data_boxes, following, host_panels, results
from explorer.classroom.room import Progress, Room, fingerprint
from explorer.classroom.seat import Seat
from explorer.classroom.state import OWN_BOX, ClassState
from explorer.lessons.guide import Guide
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.state import State
from explorer.views.controls import Controls
from explorer.views.explore import CLASS
from explorer.views.sheet import Sheet
from explorer.views.widgets import Hint, Widget
from explorer.web.page.companion import Companion, Screen
from explorer.web.page.protocol import Identity
from explorer.web.page.sending import send_button
from explorer.web.page.templating import macro
from explorer.web.page.widget_html import Fragments, emit

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_NAME = "class"  # of its part of the page's memory, which www/room.js reads too
_STATE = TypeAdapter(ClassState)


class RoomScreen(Companion):
    """`shared` looks up where students can reach this server, if it was started for that."""

    def __init__(self, seat: Seat, shared: Callable[[], list[str]]) -> None:
        self.service = self._seat = seat
        self._shared, self._own_address = shared, ""

    def identify(self, identity: Identity) -> None:
        self._seat.known_secret, self._seat.keys, self._own_address = identity.secret, identity.keys, identity.address

    def recall(self, state: State, address: str) -> None:
        try:
            own = _STATE.validate_python(state.memory.modules.get(_NAME, {}))
        except ValidationError:
            own = ClassState()
        may_name_one = link.ROOM in address.lower()  # Most addresses need not be read, which saves time on every frame.
        own.room = link.pairs(address).get(link.ROOM, "").strip() if may_name_one else ""
        state.services = [*state.services, own]

    def record(self, state: State) -> dict[str, str]:
        own = state.service(ClassState)
        remembered = _STATE.dump_python(own, mode="json", exclude={"room"}, exclude_defaults=True)
        if remembered or _NAME in state.memory.modules:
            state.memory.modules = state.memory.modules | {_NAME: remembered}
        return {link.ROOM: own.room} if own.room else {}

    def follow(self, state: State) -> None:
        following.follow_room(self._seat, state)

    def type_in(self, state: State, typed: Mapping[str, str]) -> None:
        own = state.service(ClassState)
        for box, text in typed.items():
            if box.startswith(OWN_BOX):
                own.fill(box.removeprefix(OWN_BOX), text)
        if self._seat.is_host:
            data_boxes.type_in(own, self._seat.current_room, typed)

    def is_quick(self, state: State) -> bool:
        return following.is_up_to_date(self._seat, state)

    def screen(self, controls: Controls, steady: Steady) -> Screen | None:
        if not CLASS.is_open(controls.scenario):
            return None
        state, seat = controls.state, self._seat
        if not (room := seat.room):
            return self._lobby(controls)
        sections = (
            host_panels.host_sections(controls, room, _tally(controls, room))
            if seat.is_host
            else [cards.student_card(state, room, seat.owner)]
        )
        try:
            sheet = self._results(room, state, steady)
        except InputError as error:
            sheet = Sheet(problem=str(error))
        return Screen(sections, sheet or Sheet(), "" if sheet else self._invitation(room, state))

    def fill(self, controls: Controls, fragments: Fragments) -> None:
        state, seat = controls.state, self._seat
        if not (room := seat.room) or CLASS.is_open(state.scenario):
            return
        if state.move_waits:
            del fragments["card"]  # It stays as it is for that moment, so that a nickname can be typed on.
            return
        if seat.is_host:
            card = cards.host_card(state, room, seat.owner, send_button(state), _tally(controls, room))
        else:
            card = cards.student_card(state, room, seat.owner)
            if room.sent:
                seat.report(_progress(state, room))
        fragments["card"] += emit(card, fragments)

    def _lobby(self, controls: Controls) -> Screen:
        seat, rooms, problem = self._seat, [], ""
        try:
            rooms = seat.store.rooms_of(seat.secrets)
        except InputError as error:
            problem = str(error)
        owners = {room.owner for room in rooms}
        owns_rooms = None if problem else [fingerprint(secret) in owners for secret in seat.secrets]
        welcome = macro("room", "welcome")(self._address(controls.state)[0], owns_rooms)
        return Screen(host_panels.lobby(controls, rooms, has_keys=bool(seat.keys)), Sheet(problem=problem), welcome)

    def _invitation(self, room: Room, state: State) -> str:
        address, others = self._address(state)
        url = f"{address or self._own_address}?room={room.code}"
        return macro("room", "invitation")(room, self._seat.is_host, address, others, url, _qr_code(url))

    def _results(self, room: Room, state: State, steady: Steady) -> Sheet | None:
        """While a further round is open, those of the one before."""
        question = room.question if room.question.stage == "revealed" else room.round_before
        if not question or question.stage != "revealed":
            return None
        if not self._seat.is_host:
            return results.for_student(room, question, self._seat.owner)
        if question is not room.question:
            return results.for_lecturer(room, question)
        page = data_boxes.entered(state.service(ClassState), question)
        entered = page.scenario.group
        if entered.data == question.scenario.group.data or entered.lacking_data or entered.lacks_known_sd:
            sheet = results.for_lecturer(room, question)
        else:
            asked = room.code, room.revision, entered.data, steady.dragging
            sheet = steady.kept("preview", asked, lambda: results.preview(room, entered.data, steady))
        return replace(sheet, problem=data_boxes.problem(page))

    def _address(self, state: State) -> tuple[str, list[str]]:
        """Where students can reach this server, or nothing if they cannot; and the others that might do."""
        try:
            is_local = urlsplit(self._own_address).hostname in (*_LOOPBACK, None)
        except ValueError:
            return "", []
        known = self._shared() if is_local else [self._own_address]
        chosen = state.service(ClassState).address
        if chosen not in known:
            chosen = next(iter(known), "")
        return chosen, [address for address in known if address != chosen]


def _tally(controls: Controls, room: Room) -> list[Widget]:
    if not room.sent:
        return []
    sent, choices = room.sent_scenario, None
    said = "You sent everyone to a scenario."
    with suppress(InputError):  # the server may no longer offer the lesson
        if sent[k.LESSON]:
            where, choices = controls.state.service(Guide).described(sent)
            said = f"You sent everyone to {where}."
    return [Hint(said), *host_panels.tally(controls, room, choices)]


def _progress(state: State, room: Room) -> Progress:
    scenario, sent = state.scenario, room.sent_scenario
    with suppress(InputError):
        if sent[k.LESSON] and (scenario[k.LESSON], scenario[k.STEP]) == (sent[k.LESSON], sent[k.STEP]):
            return Progress(room.turn, *state.service(Guide).progress(scenario))
    return Progress(room.turn)


@lru_cache(maxsize=32)
def _qr_code(url: str) -> Markup:
    return Markup(segno.make(url, error="m", micro=False).svg_inline(omitsize=True, light="#fff", svgclass=None))
