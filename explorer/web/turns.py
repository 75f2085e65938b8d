"""Shares one interpreter among all visitors: light work first, and heavy work one job at a time in the gaps."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from explorer.base.pacing import PACER, Pacer

T = TypeVar("T")

_LIGHT_SECONDS = 0.025  # of the processor, after which a job is heavy
_HEAVY_TURN_SECONDS = 0.1
_REQUEST_SECONDS = 0.004  # how long the loop is taken to be busy with one
_LONGEST_REST, _LEAST_RUN = 0.04, 0.005  # so that heavy work still ends on a server that is never quiet
_THREADS = ThreadPoolExecutor(600, "explorer")  # started as needed; nearly all of them would be waiting
_light_lane = asyncio.Semaphore(2)
_heavy_lane = threading.Lock()
_light_jobs: set["Turn"] = set()
_busy_until = 0.0


class Dropped(BaseException):
    """Not an `Exception`, so that nothing on the way out reports it as a fault."""


def expect_light_work() -> None:
    global _busy_until
    _busy_until = time.monotonic() + _REQUEST_SECONDS


class Turn(Pacer):
    """One job. It is `presumed_heavy` if the same page's last one was."""

    def __init__(self, *, presumed_heavy: bool = False) -> None:
        self.was_heavy, self._is_heavy, self._is_dropped = False, presumed_heavy, False
        self._loop, self._has_left_lane = asyncio.get_running_loop(), asyncio.Event()
        self._began = self._may_run_until = 0.0
        self._turn_ends: float | None = None  # while it has the heavy lane

    def drop(self) -> None:
        self._is_dropped = True

    async def run(self, job: Callable[[], T]) -> T:
        if self._is_heavy:
            return await self._loop.run_in_executor(_THREADS, self._work, job)
        async with _light_lane:
            _light_jobs.add(self)
            running = self._loop.run_in_executor(_THREADS, self._work, job)
            running.add_done_callback(lambda _: self._has_left_lane.set())
            overdue = self._loop.call_later(4 * _LIGHT_SECONDS, self._has_left_lane.set)  # it may have no checkpoint
            try:
                await self._has_left_lane.wait()
            finally:
                overdue.cancel()
                _light_jobs.discard(self)
                expect_light_work()
        return await running

    def _work(self, job: Callable[[], T]) -> T:
        self._began, token = time.thread_time(), PACER.set(self)
        try:
            self.checkpoint()
            return job()
        finally:
            self.was_heavy = time.thread_time() - self._began > _LIGHT_SECONDS
            self._give_way()
            PACER.reset(token)

    def step_aside(self) -> None:
        self._give_way()
        self._loop.call_soon_threadsafe(self._has_left_lane.set)

    def checkpoint(self) -> None:
        if not self._is_heavy and time.thread_time() - self._began > _LIGHT_SECONDS:
            self._is_heavy = True
            self.step_aside()
        if self._is_heavy and not self._is_dropped:
            self._wait_for_a_gap()
        self.end_if_dropped()

    def end_if_dropped(self) -> None:
        if self._is_dropped:
            raise Dropped

    def _wait_for_a_gap(self) -> None:
        if self._turn_ends and time.monotonic() > self._turn_ends:
            self._give_way()
            time.sleep(0.001)  # or it would take the lane straight back
        if not self._turn_ends:
            _heavy_lane.acquire()
            self._turn_ends = time.monotonic() + _HEAVY_TURN_SECONDS
        resting_since = now = time.monotonic()
        while now > self._may_run_until and (_light_jobs or now < _busy_until):
            time.sleep(0.002)
            if (now := time.monotonic()) > resting_since + _LONGEST_REST:
                self._may_run_until = now + _LEAST_RUN

    def _give_way(self) -> None:
        if self._turn_ends:
            self._turn_ends = None
            _heavy_lane.release()
