"""Slow work, away from the one lock that Shiny holds for all visitors.

Shiny's own `ExtendedTask` queues every call, where here only the newest is worth doing.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from shiny import Session, reactive

from explorer.web.turns import Dropped, Turn

T = TypeVar("T")


class Background(Generic[T]):
    """One job at a time. `finished` gets each result under the lock, so it may set reactive values."""

    def __init__(self, session: Session, finished: Callable[[T], object]) -> None:
        self._finished = finished
        self._waiting: Callable[[], T] | None = None
        self._task: asyncio.Task[None] | None = None
        self._turn: Turn | None = None
        self._has_ended = False
        session.on_ended(self._end)

    @property
    def is_idle(self) -> bool:
        return self._task is None

    def start(self, job: Callable[[], T]) -> None:
        """In place of any that is waiting or running."""
        self._drop()
        self._waiting = job
        self._task = self._task or asyncio.create_task(self._work())

    def _drop(self) -> None:
        """Whatever is running stops at its next checkpoint."""
        self._waiting = None
        if self._turn:
            self._turn.drop()

    async def _work(self) -> None:
        try:
            while job := self._waiting:
                self._waiting, self._turn = None, Turn(presumed_heavy=bool(self._turn and self._turn.was_heavy))
                with suppress(Dropped):
                    result = await self._turn.run(job)
                    async with reactive.lock():
                        if self._has_ended:
                            return
                        self._finished(result)
                        await reactive.flush()
        finally:
            self._task = None

    def _end(self) -> None:
        """Cancelling the task could cut short a flush, which runs other visitors' effects too."""
        self._has_ended = True
        self._drop()
