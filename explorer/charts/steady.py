"""What one page keeps from frame to frame, to hold its picture still and to save work."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from explorer.base.formatting import round_up
from explorer.base.pacing import checkpoint
from explorer.charts.axis import Axis

T = TypeVar("T")
_FARTHEST = 1e150


@dataclass
class Work(Generic[T]):
    """A result that is filled in over several frames. `progress` is None once it is whole."""

    key: object
    result: T
    steps: Iterator[float]
    previous: T | None = None  # the last whole one, of an earlier question
    progress: float | None = 0.0


@dataclass
class Steady:
    """The limits that one page has been showing. They move only when the content leaves them or,
    once the drag is over, fills under half of them."""

    dragging: bool = False
    frozen: bool = False  # while someone draws on the chart, not even then
    patience: float = math.inf  # seconds of slow work in one frame
    held: dict[str, tuple[float, float]] = field(default_factory=dict)
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict)
    _work: dict[str, Work[Any]] = field(default_factory=dict)

    def limits(self, name: str, low: float, high: float) -> tuple[float, float]:
        low, high = max(min(low, _FARTHEST / 2), -_FARTHEST), min(max(high, -_FARTHEST / 2), _FARTHEST)
        high = max(high, low + 1e-12 * abs(low), low + 1 / _FARTHEST)
        if name in self.held:
            was_low, was_high = self.held[name]
            if self.frozen:
                return was_low, was_high
            if was_low <= low and high <= was_high and (self.dragging or high - low > (was_high - was_low) / 2):
                return was_low, was_high
            if self.dragging:
                # Room to spare, so that a drag moves the axis a few times and not on every frame.
                spare = (max(high, was_high) - min(low, was_low)) / 4
                floor = 0 if low >= 0 else -math.inf
                low = max(low - spare, floor) if low < was_low else was_low
                high = high + spare if high > was_high else was_high
        step = round_up((high - low) / 12)
        self.held[name] = (math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step)
        return self.held[name]

    def axis(self, label: str, low: float, high: float, within: tuple[float, float] = (-math.inf, math.inf)) -> Axis:
        low, high = self.limits(label, low, high)
        if low < within[1] and within[0] < high:
            low, high = max(low, within[0]), min(high, within[1])
        return Axis(label, low, high)

    def kept(self, name: str, key: object, make: Callable[[], T]) -> T:
        """Made again only when the key changes."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        return self._kept[name][1]

    def work(self, name: str, key: object, empty: Callable[[], T], fill: Callable[[T], Iterator[float]]) -> Work[T]:
        """Takes it a slice further. A new key drops what was under way, and its first frame waits for none of it."""
        work = self._work.get(name)
        is_new = not work or work.key != key
        if not work or is_new:
            previous = work and (work.result if work.progress is None else work.previous)
            work = self._work[name] = Work(key, result := empty(), fill(result), previous)
        if self.patience == math.inf or not is_new:
            until = time.perf_counter() + self.patience
            while work.progress is not None and time.perf_counter() < until:
                checkpoint()
                del self._work[name]  # work that fails must not pass for whole
                work.progress = next(work.steps, None)
                self._work[name] = work
        return work
