"""Slow work, away from the one lock that Shiny holds for all visitors.

Shiny's own `ExtendedTask` queues every call, where here only the newest of those waiting is worth doing.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from shiny import Session, reactive

T = TypeVar("T")

# Few, because they share the interpreter with the loop that serves every other visitor.
_THREADS = ThreadPoolExecutor(2, "explorer")


class Background(Generic[T]):
    """One job at a time. `finished` gets each result under the lock, so it may set reactive values."""

    def __init__(self, session: Session, finished: Callable[[T], object]) -> None:
        self._finished = finished
        self._waiting: Callable[[], T] | None = None
        self._task: asyncio.Task[None] | None = None
        self._running: asyncio.Future[T] | None = None
        self._has_ended = False
        session.on_ended(self._end)

    @property
    def is_idle(self) -> bool:
        return self._task is None

    def start(self, job: Callable[[], T]) -> None:
        self._waiting = job
        self._task = self._task or asyncio.create_task(self._work())

    async def _work(self) -> None:
        try:
            while job := self._waiting:
                self._waiting = None
                self._running = asyncio.get_running_loop().run_in_executor(_THREADS, job)
                result = await self._running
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
        if self._running:
            self._running.cancel()
