"""The search for the smallest study that reaches a target, along a curve that may have teeth and dips."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.stats.numerics.arrays import Array, Flags
from explorer.stats.plans.design import Chances

_PARTS = 4  # Each round has a fixed cost, so it cuts a stretch into several parts.
_ROUGHLY = 0.0025  # of the size: half of the 0.5% that "about" promises
_MOST_TRIED = 20_000  # Only a curve that runs level with its target needs more, and then the size is found roughly.
_SAG = 2.0  # times the sag of a parabola, which is allowed for where a bound turns between two sizes
_DEEPER = 2.0  # times the depth of the teeth, for each doubling of the size
# Teeth that filled the gap would stay within a third of it at ten sizes only once in 60,000 times. Deep bounds come
# of few events, whose teeth are too long for a few sizes to be a fair sample.
_UNSEEN_TEETH, _ENOUGH_SEEN, _SHALLOW = 3.0, 10, 0.01
_TIE = 1e-10  # Under a uniform prior a chance can be exactly the target, which counts however a grid rounds it.
_SMALL = 2048
# Past the small sizes no prior has a feature that is narrow beside the size, so longer steps will do.
_LADDER = 2.0 ** np.array([*range(12), *range(13, 20, 2)])
_MOST_TEETH = 60  # More than these cannot be told apart on a chart.


@dataclass(frozen=True)
class Smallest:
    """`first` is the first size that reaches the target, and `steady` is that from which every size does.

    Either is None if there is none up to the limit. A size above `exact_up_to` is right only to 0.5%.
    """

    first: int | None
    steady: int | None
    exact_up_to: float = math.inf

    @property
    def has_dips(self) -> bool:
        """Whether the two sizes differ by more than the accuracy with which they were found."""
        if not (self.first and self.steady):
            return False
        return self.steady > self.first * (1 + 2 * _ROUGHLY * (self.steady > self.exact_up_to))


class Curve:
    """A figure that a study should reach, at the sizes that have been tried so far."""

    def __init__(self, work_out: Callable[[Array], Chances]) -> None:
        self._work_out = work_out
        self.sizes: Array = np.empty(0)
        self._known: Chances | None = None

    @property
    def known(self) -> Chances:
        assert self._known
        return self._known

    def at(self, sizes: Array) -> Array:
        if len(new := np.setdiff1d(sizes, self.sizes)):
            found = self._work_out(new)
            parts = zip(self._known, found, strict=True) if self._known else zip(found)
            order = np.append(self.sizes, new).argsort()
            self._known = Chances(*(np.concatenate(each, -1)[..., order] for each in parts))
            self.sizes = np.append(self.sizes, new)[order]
        return self.known.exact[self.sizes.searchsorted(sizes)]

    def corners(self, most: float) -> Array:
        """Return the sizes up to `most` at which the saw-tooth turns, if its teeth are few enough to be seen."""
        self.at(ends := np.array([1, most]))
        teeth = self.known.teeth[:, self.sizes.searchsorted(ends)]
        if not (abs(teeth[:, 1] - teeth[:, 0]) <= _MOST_TEETH).any():
            return np.empty(0)
        while True:
            is_between = ~_is_one_tooth(self.known) & (self.sizes[1:] <= most)
            lows, highs = self.sizes[:-1][is_between], self.sizes[1:][is_between]
            if not len(new := np.setdiff1d(np.linspace(lows, highs, 2 * _PARTS).round(), self.sizes)):
                return np.append(lows, highs)
            self.at(new)

    def smallest(self, target: float, limit: int, *, exact_up_to: float = math.inf, can_stay: bool = True) -> Smallest:
        """Find the first whole size that reaches the target and, if it `can_stay`, the size from which all do.

        A ladder of sizes up to the `limit` is tried first. The stretch between two tried sizes is settled if the
        smooth bounds show that it lies all on one side of the target, or if it is one tooth with both ends on one
        side. Any other stretch is cut up if it could hold the first hit or the last miss. So the answer does not
        depend on where the search starts, and no tooth is passed over.
        """
        target -= _TIE
        ladder = np.append(_LADDER[limit > _LADDER], limit)
        # Large sizes are dear, and if only the first hit is wanted, they are needed only when no small one reaches it.
        small = ladder[ladder <= _SMALL]
        tried = small if not can_stay and (self.at(small) >= target).any() else ladder
        while True:
            self.at(tried)
            known = _with_full_bounds(
                tried, Chances(*(each[..., self.sizes.searchsorted(tried)] for each in self.known))
            )
            is_hit = known.exact >= target
            first = tried[is_hit].min(initial=math.inf)
            last_miss = tried[~is_hit].max(initial=0)
            is_steady = can_stay and bool(is_hit[-1])
            if len(tried) > _MOST_TRIED:
                exact_up_to = 0
            lows, highs = tried[:-1], tried[1:]
            matters = (highs <= first) | (is_steady & (lows >= last_miss))
            has_room = highs - lows > np.where(lows < exact_up_to, 1, np.maximum(_ROUGHLY * lows, 1))
            is_open = matters & has_room & ~_is_settled(tried, known, target)
            if not is_open.any():
                return Smallest(
                    int(first) if is_hit.any() else None, int(last_miss) + 1 if is_steady else None, exact_up_to
                )
            tried = np.union1d(tried, _next_sizes(tried, known, target, is_open))


@np.errstate(all="ignore")
def _with_full_bounds(sizes: Array, known: Chances) -> Chances:
    """Return the bounds with the jitter added, but drawn in where the teeth are seen to fill little of the gap.

    That happens under a wide design prior, where the teeth at the control's many results cancel each other.
    """
    middles, halves = (known.upper + known.lower) / 2, (known.upper - known.lower) / 2
    filled = np.nan_to_num(abs(known.exact - middles) / halves, posinf=0)
    # Each size is judged by all that have been tried from a quarter of it upwards.
    firsts = sizes.searchsorted(sizes / 4)
    most_filled = np.maximum.accumulate(filled[::-1])[::-1][firsts]
    is_judged = (len(sizes) - firsts >= _ENOUGH_SEEN) & (halves < _SHALLOW) & (not len(known.teeth))
    halves = halves * np.where(is_judged, np.minimum(_UNSEEN_TEETH * most_filled, 1), 1) + known.jitter
    return known._replace(lower=middles - halves, upper=middles + halves)


def _is_one_tooth(known: Chances) -> Flags:
    return np.asarray((np.diff(known.teeth) == 0).any(0))


def _is_settled(sizes: Array, known: Chances, target: float) -> Flags:
    """Say of each stretch between two sizes whether it lies all on one side of the target."""
    is_hit = known.exact >= target
    # The first teeth are the deepest, and the bounds at the ends of a long stretch can understate one within it.
    depths = known.upper - known.lower
    margins = _DEEPER * np.maximum(depths[:-1], depths[1:]) * np.diff(np.log2(sizes))
    all_miss = _highest(sizes, known.upper) + margins < target
    all_hit = -_highest(sizes, -known.lower) - margins >= target
    return (is_hit[1:] == is_hit[:-1]) & (all_miss | all_hit | _is_one_tooth(known))


def _highest(sizes: Array, bound: Array) -> Array:
    """Return the most that a smooth curve can be in each stretch: its higher end, or more where it has a peak."""
    widths = np.diff(np.log(sizes))
    slopes = np.diff(bound) / widths
    is_peak = (slopes[:-1] > 0) & (slopes[1:] < 0)
    bends = np.pad(is_peak * 2 * (slopes[:-1] - slopes[1:]) / (widths[:-1] + widths[1:]), 1)
    return np.maximum(bound[:-1], bound[1:]) + _SAG * np.maximum(bends[:-1], bends[1:]) * widths**2 / 8


@np.errstate(all="ignore")
def _next_sizes(sizes: Array, known: Chances, target: float, is_open: Flags) -> Array:
    """Cut the open stretches evenly, and also on either side of where each bound seems to cross the target."""
    lows, highs = sizes[:-1][is_open], sizes[1:][is_open]
    bounds = np.array((known.lower, known.upper))
    shares = (target - bounds[:, :-1][:, is_open]) / np.diff(bounds)[:, is_open]
    crossings = np.floor(lows * (highs / lows) ** shares)[(shares > 0) & (shares < 1)]
    even = np.linspace(lows, highs, _PARTS + 1).round()
    return np.concatenate((even.ravel(), crossings, crossings + 1)).clip(1, sizes[-1])
