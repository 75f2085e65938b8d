"""The peaks and troughs of a curve."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from explorer.stats.numerics.arrays import Array, Floats


class Turn(NamedTuple):
    at: float
    is_peak: bool
    level: tuple[float, float] | None = None  # the stretch, where the curve is level; `at` is its middle


def find_turns(
    log_height: Callable[[Floats], Array],
    grid: Array,
    breaks: Sequence[float] = (),
    zoom: tuple[int, int] = (65, 4),
    noise: float = 1e-12,
) -> list[Turn]:
    """The ends of the grid are among them, unless the curve is flat. `breaks` are its corners and jumps.

    `zoom` is the points in each round that narrows down a turn, and the rounds. A step under `noise` is level.
    """
    heights = np.clip(log_height(grid), -1e300, 1e300)
    steps = np.diff(heights)
    moving = np.flatnonzero(abs(steps) > noise * np.maximum(1, np.minimum(abs(heights[1:]), abs(heights[:-1]))))
    if not len(moving):
        return []
    rising = steps[moving] > 0
    changes = np.flatnonzero(rising[1:] != rising[:-1])
    before, after, corners = moving[changes], moving[changes + 1], np.array(breaks, float)
    inner = _refined(log_height, grid[before], grid[after + 1], np.where(rising[changes], 1, -1), corners, zoom)

    places = [grid[0], *inner, grid[-1]]
    are_peaks = [not rising[0], *rising[changes], rising[-1]]
    firsts, lasts = grid[[0, *before + 1, moving[-1] + 1]], grid[[moving[0], *after, -1]]
    turns = []
    for at, is_peak, first, last in zip(places, are_peaks, firsts, lasts, strict=True):
        level = _level(first, last, np.append(corners, grid[[0, -1]])) if first < last and len(corners) else None
        turns.append(Turn(sum(level) / 2 if level else float(at), bool(is_peak), level))
    return turns


def _level(first: float, last: float, corners: Array) -> tuple[float, float] | None:
    """A run of equal heights is a level stretch only if it goes from one corner to another."""
    low, high = (float(corners[abs(corners - end).argmin()]) for end in (first, last))
    return (low, high) if abs(low - first) + abs(high - last) < 1e-6 * (high - low) else None


@np.errstate(all="ignore")
def _refined(
    log_height: Callable[[Floats], Array],
    lows: Array,
    highs: Array,
    signs: Array,
    corners: Array,
    zoom: tuple[int, int],
) -> Array:
    """Each round narrows every bracket; then Newton's steps on the slope gain what heights alone cannot."""
    if not len(lows):
        return lows
    each, start, end = np.arange(len(lows)), lows, highs
    for _ in range(zoom[1]):
        points = start + (end - start) * np.linspace(0, 1, zoom[0])[:, None]
        heights = signs * log_height(points)
        best = heights.argmax(0).clip(1, zoom[0] - 2)
        start, x, end = (points[best + side, each] for side in (-1, 0, 1))
    step = np.maximum(np.minimum(x - lows, highs - x) / 100, (end - start) / 4)
    for _ in range(3):
        around = log_height(x + step * np.arange(-2.0, 3.0)[:, None])
        shift = step * ((1, -8, 0, 8, -1) @ around / 12) / ((0, 1, -2, 1, 0) @ around)
        shift = np.where(abs(shift) < 4 * (end - start), shift, 0)
        x = x - shift
        if (abs(shift) < 0.03 * step).all():
            break
    if len(corners):
        nearest = corners[abs(corners[:, None] - x).argmin(0)]
        is_near = abs(nearest - x) <= 5 * (end - start) + 2e-10 * abs(x)
        if is_near.any():
            at_corner, found = signs * log_height(np.array((nearest, x)))
            x = np.where(is_near & (at_corner >= found - 1e-9), nearest, x)
    return x
