"""A room on the page: the Class view, and a student's card in the others."""

from functools import lru_cache
from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from explorer.base.errors import InputError
from explorer.charts.steady import Steady
from explorer.classroom import results
from explorer.classroom.panels import host_sections, lobby, student_section
from explorer.classroom.room import Room
from explorer.classroom.seat import Seat
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.controls import Controls
from explorer.views.explore import CLASS
from explorer.views.sheet import Sheet
from explorer.web.page.companion import Companion, Screen
from explorer.web.page.protocol import Identity
from explorer.web.page.templating import macro
from explorer.web.page.widget_html import Fragments, emit

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class RoomScreen(Companion):
    def __init__(self, seat: Seat, shared_address: str) -> None:
        self.service = self._seat = seat
        self._shared_address, self._own_address = shared_address, ""

    def identify(self, identity: Identity) -> None:
        self._seat.known_secret, self._own_address = identity.secret, identity.address

    def follow(self, state: State) -> None:
        self._seat.follow_room(state)

    def after_typing(self, before: Scenario, state: State) -> None:
        if state.scenario.data != before.data:
            state.memory.previewing = CLASS.is_open(state.scenario)

    def is_quick(self, scenario: Scenario) -> bool:
        return self._seat.is_up_to_date

    def screen(self, controls: Controls, steady: Steady) -> Screen | None:
        if not CLASS.is_open(controls.scenario):
            return None
        state, seat, address = controls.state, self._seat, self._address_for_others()
        if not (room := seat.room):
            return Screen(
                lobby(state, seat.store.rooms_of(seat.known_secret)), Sheet(), macro("room", "welcome")(address)
            )
        host = seat.hosts(room)
        sections = host_sections(controls, room) if host else [student_section(state, room, seat.owner)]
        if room.stage != "revealed":
            url = f"{address or self._own_address}?room={room.code}"
            return Screen(sections, Sheet(), macro("room", "invitation")(room, host, address, url, _qr_code(url)))
        try:
            return Screen(sections, self._results(room, state, steady))
        except InputError as error:
            return Screen(sections, Sheet(problem=str(error)))

    def _results(self, room: Room, state: State, steady: Steady) -> Sheet:
        if not self._seat.hosts(room):
            return results.for_student(room, room.place_of(self._seat.owner))
        if state.memory.previewing and not state.scenario.lacking_data:
            return results.preview(room, state.scenario.data, steady)
        return results.for_lecturer(room, steady)

    def fill(self, controls: Controls, fragments: Fragments) -> None:
        if (room := self._seat.room) and not CLASS.is_open(controls.scenario) and not fragments["card"]:
            fragments["card"] = emit(student_section(controls.state, room, self._seat.owner), fragments)

    def _address_for_others(self) -> str:
        """Empty if they cannot reach this server."""
        try:
            is_local = urlsplit(self._own_address).hostname in (*_LOOPBACK, None)
        except ValueError:
            return ""
        return self._shared_address if is_local else self._own_address


@lru_cache(maxsize=32)
def _qr_code(url: str) -> Markup:
    return Markup(segno.make(url, error="m", micro=False).svg_inline(omitsize=True, light="#fff", svgclass=None))
