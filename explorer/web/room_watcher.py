"""Tells pages when their room has changed, in this process or another, and records how far they have got."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from itertools import count

from explorer.base.errors import InputError
from explorer.classroom.seat import Seat
from explorer.classroom.store import Store

_POLL_SECONDS = 0.25
_POLLS_FOR_THE_NETWORK = 8


class RoomWatcher:
    def __init__(self, store: Store, shared: Callable[[], list[str]]) -> None:
        self.store, self.shared = store, shared
        self._seats: dict[Seat, Callable[[], Awaitable[None]]] = {}
        self._task: asyncio.Task[None] | None = None
        self._recording: asyncio.Future[None] | None = None
        self._addresses = shared()

    def follow(self, seat: Seat, refresh: Callable[[], Awaitable[None]]) -> None:
        self._seats[seat] = refresh
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._poll())

    def forget(self, seat: Seat) -> None:
        self._seats.pop(seat, None)

    async def _poll(self) -> None:
        for poll in count():
            await asyncio.sleep(_POLL_SECONDS)
            if not self._seats:
                return
            if not any(seat.code for seat in self._seats):
                continue
            if not self._recording or self._recording.done():  # not awaited, since the file may be locked
                self._recording = asyncio.ensure_future(self._record())
            with contextlib.suppress(InputError):  # the database is unreadable for now
                await self._follow_rooms()
            if poll % _POLLS_FOR_THE_NETWORK == 0:
                await self._follow_network()

    async def _record(self) -> None:
        due = {seat: seat.progress for seat in self._seats if seat.progress and seat.progress != seat.recorded}
        with contextlib.suppress(InputError):  # they stay due
            if due:
                await asyncio.to_thread(self.store.record, [(seat.code, seat.owner, due[seat]) for seat in due])
            for seat, progress in due.items():
                seat.recorded = progress

    async def _follow_rooms(self) -> None:
        rooms = await asyncio.to_thread(self.store.current, {seat.code for seat in self._seats if seat.code})
        for seat, refresh in list(self._seats.items()):
            before, now = seat.room, rooms.get(seat.code, seat.room)
            if before and (not now or now.revision > before.revision):
                seat.room = now
                if not now or seat.sight_of(now) != seat.sight_of(before):
                    await refresh()

    async def _follow_network(self) -> None:
        """The QR code must not go stale on the projector."""
        before, self._addresses = self._addresses, await asyncio.to_thread(self.shared)
        for seat, refresh in list(self._seats.items()) if before != self._addresses else ():
            if seat.is_host:
                await refresh()
