"""Credible intervals, each a list of pieces."""

from functools import singledispatch
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import special

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.search import first_real, root

Interval: TypeAlias = list[tuple[float, float]]


def median_and_equal_tailed(belief: Distribution, mass: float) -> tuple[float, Interval]:
    """Together, since three quantiles cost little more than one."""
    tail = (1 - mass) / 2
    low, median, high = belief.quantile(np.array([tail, 0.5, 1 - tail])).tolist()
    if tail < 1e-5:  # 1 - tail has lost the tail's digits
        high = float(belief.quantile(tail, upper=True))
    return median, [(low, high)]


def equal_tailed(belief: Distribution, mass: float) -> Interval:
    return median_and_equal_tailed(belief, mass)[1]


@singledispatch
def highest_density(belief: Distribution, mass: float) -> Interval:
    """The shortest region that holds `mass`. Under a flat density all tie, and the central one is given."""
    return _above_level(belief, mass) if belief.modes else equal_tailed(belief, mass)


@highest_density.register
def _(belief: Mixture, mass: float) -> Interval:
    if belief.active.is_mixture:
        return highest_density.dispatch(Distribution)(belief, mass)
    return highest_density(belief.active.components[0][1], mass)


@highest_density.register
def _(belief: Parametric, mass: float) -> Interval:
    """Each of these has one peak, or a trough between two ends."""
    modes = belief.modes
    if not modes:
        return equal_tailed(belief, mass)
    low, high = belief.support
    if modes == (low,):
        return [(low, float(belief.quantile(1 - mass, upper=True)))]
    if modes == (high,):
        return [(float(belief.quantile(1 - mass)), high)]
    if len(modes) == 2:
        left, right = _level_cuts(belief, mass)
        return [(low, left), (right, high)]
    return [_level_cuts(belief, 1 - mass)]


def _level_cuts(density: Parametric, tails: float) -> tuple[float, float]:
    """Two points of equal density whose outer tails add up to `tails`."""

    def shares(logit: float) -> tuple[float, float]:
        return tails * special.expit(logit), tails * special.expit(-logit)

    def imbalance(logit: float) -> float:
        lower, upper = shares(logit)
        return density.tail_height(lower, upper=False) - density.tail_height(upper, upper=True)

    reach = 4.0 if imbalance(-4) * imbalance(4) <= 0 else 650.0
    logit = root(imbalance, -reach, reach, 1e-11)
    lower, upper = shares(logit)
    # At the end of the reach a tail is below floating point, so its cut is the end of the support.
    low, high = density.support
    return (
        low if logit == -650 else float(density.quantile(lower)),
        high if logit == 650 else float(density.quantile(upper, upper=True)),
    )


def _above_level(belief: Distribution, mass: float) -> Interval:
    """Lower a level until the pieces above it hold `mass`; each slope crosses it at most once."""
    uneven_part = belief.uneven_part
    assert uneven_part is not None
    grid = np.unique([*uneven_part.grid, *(x for x, _ in belief.turns)])
    heights = np.clip(uneven_part.logpdf(grid), -1e300, 1e300)

    def crossings(level: float, cells: np.ndarray) -> np.ndarray:
        low, high = grid[cells], grid[cells + 1]
        at_low, at_high = heights[cells] - level, heights[cells + 1] - level
        before, x, at_before, at_x = low, high, at_low, at_high
        with np.errstate(all="ignore"):
            for _ in range(10):  # the secant method, which nearly always settles in a cell this narrow
                step = np.where(at_x == at_before, 0, at_x * (x - before) / (at_x - at_before))
                before, at_before, x = x, at_x, np.clip(x - step, low, high)
                at_x = uneven_part.logpdf(x) - level
                if (abs(at_x) < 1e-11).all():
                    return x
        return first_real(lambda x: (uneven_part.logpdf(x) >= level) == (at_high >= 0), low, high)

    def pieces(level: float) -> Interval:
        level = min(level, heights.max())
        above = heights >= level
        cuts = crossings(level, np.flatnonzero(above[1:] != above[:-1])).tolist()
        ends = [*([float(grid[0])] if above[0] else []), *cuts, *([float(grid[-1])] if above[-1] else [])]
        return list(pairwise(ends))[::2]

    def excess(level: float) -> float:
        return float(np.diff(belief.cdf(np.reshape(pieces(level), (-1, 2)))).sum()) - mass

    # Whole cells above a level hold less than its pieces, and touched cells more: a tight bracket.
    cell_mass = np.diff(belief.cdf(grid))
    bracket = []
    for cell_heights in (np.minimum(heights[1:], heights[:-1]), np.maximum(heights[1:], heights[:-1])):
        order = np.argsort(-cell_heights)
        enough = int(np.searchsorted(np.cumsum(cell_mass[order]), mass))
        bracket.append(np.arcsinh(cell_heights[order[min(enough, len(order) - 1)]]))
    level = root(lambda z: excess(np.sinh(z)), bracket[0] - 1e-9, bracket[1] + 1e-9, 1e-12)
    return pieces(np.sinh(level))
