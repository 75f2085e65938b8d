"""The peaks and troughs of a curve."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.search import peak


class Turn(NamedTuple):
    at: float
    is_peak: bool


def find_turns(log_height: Callable[[Floats], Array], grid: Array) -> list[Turn]:
    """The ends of the grid are among them, unless the curve is flat."""
    heights = np.clip(log_height(grid), -1e300, 1e300)
    steps = np.diff(heights)
    moving = np.flatnonzero(abs(steps) > 1e-12 * np.maximum(1, np.minimum(abs(heights[1:]), abs(heights[:-1]))))
    if not len(moving):
        return []
    rising = steps[moving] > 0

    def refine(change: int) -> Turn:
        sign = 1 if rising[change] else -1
        ends = grid[moving[change]], grid[moving[change + 1] + 1]
        x = peak(lambda x: sign * max(float(log_height(x)), -1e300), *ends)
        return Turn(_polished(log_height, x, min(x - ends[0], ends[1] - x) / 100), sign > 0)

    inner = [refine(int(change)) for change in np.flatnonzero(rising[1:] != rising[:-1])]
    return [Turn(float(grid[0]), not rising[0]), *inner, Turn(float(grid[-1]), bool(rising[-1]))]


def _polished(log_height: Callable[[Floats], Array], x: float, step: float) -> float:
    """Heights alone place a turn to 1e-8; a Newton step on the slope gains three more digits."""
    with np.errstate(all="ignore"):
        heights = log_height(x + step * np.arange(-2.0, 3.0))
        shift = (heights @ (1, -8, 0, 8, -1) / 12) / (heights @ (0, 1, -2, 1, 0))
    return float(x - step * shift) if abs(shift) < 1 else x
