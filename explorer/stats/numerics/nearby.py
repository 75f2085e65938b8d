"""Searches from a good guess, for functions that are dear to call: each call covers only the members still open.

The function is given values and the places of the members that they are for.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from explorer.stats.numerics.arrays import Array, Flags, Floats, Integers
from explorer.stats.numerics.search import first_whole, invert

_PROBE = 3e-5  # of the spread; the error of the last step is about its square


def whole_near(holds: Callable[[Array, Integers], Flags], guess: Array, low: Floats, high: Floats) -> Array:
    """The least whole number from `low` to `high` that `holds`; `high` is taken to hold."""
    guess, low, high = np.broadcast_arrays(np.ceil(guess), low, high)
    stop = guess.clip(low, high)
    start, stop = _bracket(holds, stop - 1, stop, np.ones(len(stop)), low - 1, high, closed=True)
    if len(wide := np.flatnonzero(stop - start > 1)):
        stop[wide] = first_whole(lambda x: holds(x.astype(float), wide), start[wide] + 1, stop[wide])
    return stop


@np.errstate(all="ignore")
def invert_near(
    probability: Callable[[Array, Integers], Array],
    p: Floats,
    guess: Array,
    spread: Floats,
    limits: tuple[Floats, Floats],
    *,
    rising: bool = True,
    stride: float = 5,
) -> Array:
    """Where a monotone probability equals `p`; the nearer limit if it never does.

    Newton's steps on the probit scale settle nearly every member, and the rest are bracketed. A step is at
    most a `stride` of spreads, and the last is under 1e-4 of one.
    """
    p, guess, spread, low, high = np.broadcast_arrays(p, guess, spread, *limits)
    x, open_, target = guess.clip(low, high), np.arange(len(guess)), special.ndtri(p)
    for _ in range(4):
        at, reach = x[open_], spread[open_]
        ends = (at + _PROBE * reach * np.array([[-1], [1]])).clip(low[open_], high[open_])
        left, right = special.ndtri(probability(ends.ravel(), np.tile(open_, 2))).reshape(2, -1) - target[open_]
        step = ends[0] - left * (ends[1] - ends[0]) / (right - left) - at
        step = np.where((right != left) & np.isfinite(right - left) & ((right > left) == rising), step, np.nan)
        x[open_] = (at + np.nan_to_num(step).clip(-stride * reach, stride * reach)).clip(low[open_], high[open_])
        beyond = np.where((left > 0) == rising, at == low[open_], at == high[open_]) & (left * right > 0)
        # Far out in a tail the slope can be so steep that the step is small although the answer is not near.
        settled = (abs(step) < 3 * _PROBE * reach) & ((left * right <= 0) | (abs(left) < 0.01))
        if not len(open_ := open_[~(settled | beyond)]):
            return x

    def past(values: Array, places: Integers) -> Flags:
        return (probability(values, open_[places]) >= p[open_[places]]) == rising

    x_open, reach, low, high = (each[open_] for each in (x, spread, low, high))
    start, stop = _bracket(past, np.maximum(x_open - reach, low), np.minimum(x_open + reach, high), reach, low, high)
    x[open_] = invert(lambda values: probability(values, open_), p[open_], start, stop, rising=rising)
    return x


def _bracket(
    holds: Callable[[Array, Integers], Flags],
    start: Array,
    stop: Array,
    step: Array,
    low: Array,
    high: Array,
    *,
    closed: bool = False,
) -> tuple[Array, Array]:
    """Moves the two apart until only the second holds, or one is at its limit. A `closed` limit is never tried.

    None turns back, or rounding could make it swing for ever round a value that only just holds.
    """
    start, stop, step, open_ = start.copy(), stop.copy(), step.copy(), np.arange(len(start))
    growth, way = 4.0, np.zeros(len(start))
    while len(open_):
        was_start, was_stop, floor, ceiling = start[open_], stop[open_], low[open_], high[open_]
        tried = np.array((was_start, was_stop)).clip(floor + closed, np.maximum(ceiling - closed, floor + closed))
        at_start, at_stop = holds(tried.ravel(), np.tile(open_, 2)).reshape(2, -1)
        down = at_start & (was_start > floor) & (way[open_] <= 0)
        up = ~at_stop & (was_stop < ceiling) & ~down & (way[open_] >= 0)
        way[open_] = 1.0 * up - down
        start[open_] = np.select([down, up], [np.maximum(was_start - step[open_], floor), was_stop], was_start)
        stop[open_] = np.select([down, up], [was_start, np.minimum(was_stop + step[open_], ceiling)], was_stop)
        open_ = open_[down | up]
        step[open_] *= growth
        growth *= 2
    return start, stop
