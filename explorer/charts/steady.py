"""What one page keeps from frame to frame, to hold its picture still and to save work."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from explorer.base.formatting import round_up
from explorer.charts.axis import Axis, ratio_axis
from explorer.stats.numerics.arrays import Floats

T = TypeVar("T")
Ends = tuple[float, float]
RATIO_LOGS = (-230.0, 230.0)  # the farthest that a log axis reaches, which is 1e100
_FARTHEST = 1e150
_LEAST_AT_REST = 1 / 2  # of an axis, which its content must fill for the axis to stay
_LEAST_IN_A_DRAG = 1 / 3  # less, since a moving axis hides the change that the drag is meant to show
_SPARE = 1 / 4  # of its length, which an axis gains at an end that moves in a drag, so that it seldom moves again


def stays(held: Ends, low: Floats, high: Floats, *, dragging: bool) -> Any:
    """Whether an axis holds still: its content has neither left it nor become too small to watch.

    For arrays of lows and highs, it gives an array of answers.
    """
    least = _LEAST_IN_A_DRAG if dragging else _LEAST_AT_REST
    is_inside = (held[0] <= low) & (high <= held[1])
    return is_inside & (high - low > least * (held[1] - held[0]))


def _moved_in_a_drag(held: Ends, low: float, high: float) -> Ends:
    """Only an end that the content has passed moves, unless that would leave the content too small to watch."""
    roomy_low, roomy_high = _with_spare(low, high, max(high, held[1]) - min(low, held[0]))
    grown = _round_ends(roomy_low if low < held[0] else held[0], roomy_high if high > held[1] else held[1])
    if stays(grown, low, high, dragging=True):
        return grown
    return _round_ends(*_with_spare(low, high, high - low))


def _with_spare(low: float, high: float, length: float) -> Ends:
    """Content that has no negative values is given no room below 0."""
    floor = 0 if low >= 0 else -math.inf
    return max(low - _SPARE * length, floor), high + _SPARE * length


def _round_ends(low: float, high: float) -> Ends:
    step = round_up((high - low) / 12)
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


@dataclass
class Steady:
    """The limits that one page has been showing. They move only when `stays` says that they must."""

    dragging: bool = False
    frozen: bool = False  # while someone draws on the chart, they do not move at all
    held: dict[str, tuple[float, float]] = field(default_factory=dict)
    last_made: dict[str, Any] = field(default_factory=dict)  # slow results, which stand in during a drag
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def limits(self, name: str, low: float, high: float) -> tuple[float, float]:
        low, high = max(min(low, _FARTHEST / 2), -_FARTHEST), min(max(high, -_FARTHEST / 2), _FARTHEST)
        high = max(high, low + 1e-12 * abs(low), low + 1 / _FARTHEST)
        held = self.held.get(name)
        if held and (self.frozen or stays(held, low, high, dragging=self.dragging)):
            return held
        if held and self.dragging:
            self.held[name] = _moved_in_a_drag(held, low, high)
        else:
            self.held[name] = _round_ends(low, high)
        return self.held[name]

    def axis(self, label: str, low: float, high: float, within: tuple[float, float] = (-math.inf, math.inf)) -> Axis:
        low, high = self.limits(label, low, high)
        if low < within[1] and within[0] < high:
            low, high = max(low, within[0]), min(high, within[1])
        return Axis(label, low, high)

    def axis_over(self, label: str, values: Iterable[float], within: Ends, margin: float = 0, *, log: bool) -> Axis:
        """Return an axis that shows these values, with that share of their range to spare at each end."""
        places = np.array([*values], float)
        if log:
            places, within = np.log(places.clip(*np.exp(RATIO_LOGS))), RATIO_LOGS
        spare = margin * float(np.ptp(places))
        if log and np.ptp(places) < 1e-9:  # The two ends would be the same ratio.
            spare = 1.0
        axis = self.axis(label, max(places.min() - spare, within[0]), min(places.max() + spare, within[1]), within)
        return ratio_axis(axis) if log else axis

    def kept(self, name: str, key: object, make: Callable[[], T]) -> T:
        """Made again only when the key changes."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        return self._kept[name][1]
