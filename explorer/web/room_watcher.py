"""Tells pages when their room has changed, in this process or another."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from explorer.base.errors import InputError
from explorer.classroom.seat import Seat
from explorer.classroom.store import Store

_POLL_SECONDS = 0.25


class RoomWatcher:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._seats: dict[Seat, Callable[[], Awaitable[None]]] = {}
        self._task: asyncio.Task[None] | None = None

    def follow(self, seat: Seat, refresh: Callable[[], Awaitable[None]]) -> None:
        self._seats[seat] = refresh
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._poll())

    def forget(self, seat: Seat) -> None:
        self._seats.pop(seat, None)

    async def _poll(self) -> None:
        while self._seats:
            await asyncio.sleep(_POLL_SECONDS)
            with contextlib.suppress(InputError):  # the database is unreadable for now
                rooms = await asyncio.to_thread(self.store.current, {seat.code for seat in self._seats})
                for seat, refresh in list(self._seats.items()):
                    before, now = seat.room, rooms.get(seat.code, seat.room)
                    if before and (not now or now.revision > before.revision):
                        seat.room = now
                        if not now or now.seen_by(seat.owner) != before.seen_by(seat.owner):
                            await refresh()
