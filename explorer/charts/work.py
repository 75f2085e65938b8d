"""A slow result that is filled in over several frames, by whichever of the pages that want it has its turn."""

import time
from collections.abc import Callable, Hashable, Iterator
from typing import Generic, TypeVar

from explorer.base.pacing import PolitelyWaiting, checkpoint
from explorer.base.sharing import shared

T = TypeVar("T")


class Work(Generic[T]):
    """`fill` changes an `empty` result step by step, and yields its progress. That is None once it is whole."""

    def __init__(self, empty: Callable[[], T], fill: Callable[[T], Iterator[float]]) -> None:
        self._empty, self._fill = empty, fill
        self._turns, self._is_taken = PolitelyWaiting(), False
        self._begin()

    def advance(self, seconds: float) -> None:
        with self._turns:
            self._turns.wait_for(lambda: not self._is_taken)
            self._is_taken = True
        try:
            until = time.perf_counter() + seconds
            while self.progress is not None and time.perf_counter() < until:
                checkpoint()
                self._step()
        finally:
            with self._turns:
                self._is_taken = False
                self._turns.notify()

    def _begin(self) -> None:
        self.result = self._empty()
        self._steps = self._fill(self.result)
        self.progress: float | None = 0.0

    def _step(self) -> None:
        try:
            self.progress = next(self._steps, None)
        except BaseException:
            self._begin()  # A generator that has raised is finished, and its result must not pass for whole.
            raise


@shared(most=16, key=lambda key, *_: key)
def shared_work(key: Hashable, empty: Callable[[], T], fill: Callable[[T], Iterator[float]]) -> Work[T]:
    return Work(empty, fill)
