"""Credible intervals, each a list of pieces."""

from functools import singledispatch
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import special

from explorer.stats.distributions.discrete import TIE
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array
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
    if belief.has_atoms:
        return _with_atoms(belief, mass)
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


def _with_atoms(belief: Distribution, mass: float) -> Interval:
    """The most probable values, with any that tie; then, if they fall short, the densest of the rest."""
    values, probabilities = belief.atoms
    smooth, share = belief.continuous, float(probabilities.sum())
    if not (smooth or belief.modes):
        return equal_tailed(belief, mass)
    if smooth and share < mass * (1 - TIE):
        pieces = highest_density(smooth, (mass - share) / (1 - share))
        alone = [x for x in values[probabilities > 0].tolist() if not any(low <= x <= high for low, high in pieces)]
        return sorted([*pieces, *((x, x) for x in alone)])
    ranked = np.sort(probabilities)[::-1]
    least = ranked[min(int(ranked.cumsum().searchsorted(mass * (1 - TIE))), len(ranked) - 1)]
    chosen = probabilities >= least * (1 - TIE)
    if smooth:
        return [(x, x) for x in values[chosen].tolist()]
    starts, stops = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2).T
    return list(zip(values[starts].tolist(), values[stops - 1].tolist(), strict=True))


def _above_level(belief: Distribution, mass: float) -> Interval:
    """Lower a level until the pieces above it hold `mass`; each slope crosses it at most once."""
    uneven_part = belief.uneven_part
    assert uneven_part is not None
    grid = np.unique([*uneven_part.grid, *uneven_part.breaks, *(turn.at for turn in belief.turns)])
    heights = np.clip(uneven_part.logpdf(grid), -1e300, 1e300)
    is_break = np.isin(grid, uneven_part.breaks)
    is_jump = (is_break[1:] | is_break[:-1]) & (np.diff(grid) <= 2e-10 * abs(grid[1:]) + 2e-200)

    def over(logs: Array, level: float) -> Array:
        """Straight in the density below the level, where its logarithm may plunge."""
        return np.where(logs < level, np.expm1(logs - level), logs - level)

    @np.errstate(all="ignore")
    def crossings(level: float, cells: np.ndarray) -> np.ndarray:
        low, high, jumps = grid[cells], grid[cells + 1], is_jump[cells]
        at_low, at_high = over(heights[cells], level), over(heights[cells + 1], level)
        before, x, at_before, at_x = low, high, at_low, at_high
        for _ in range(10):  # the secant method, which nearly always settles in a cell this narrow
            step = np.where(at_x == at_before, 0, at_x * (x - before) / (at_x - at_before))
            before, at_before, x = x, at_x, np.clip(x - step, low, high)
            at_x = over(uneven_part.logpdf(x), level)
            if ((abs(at_x) < 1e-11) | jumps | ((abs(at_x) < 1e-5) & (abs(step) < 1e-13 * abs(x)))).all():
                break
        else:
            x = first_real(lambda x: (uneven_part.logpdf(x) >= level) == (at_high >= 0), low, high)
        return np.where(jumps, np.where(is_break[cells], low, high), x)

    def pieces(level: float) -> Interval:
        above = heights >= level
        cuts = crossings(level, np.flatnonzero(above[1:] != above[:-1])).tolist()
        ends = [*([float(grid[0])] if above[0] else []), *cuts, *([float(grid[-1])] if above[-1] else [])]
        return list(pairwise(ends))[::2]

    def held(region: Interval) -> float:
        return float(np.diff(belief.cdf(np.reshape(region, (-1, 2)))).sum()) if region else 0.0

    # Whole cells above a level hold less than its pieces, and touched cells more: a tight bracket.
    cell_mass = np.diff(belief.cdf(grid))
    bracket = []
    for cell_heights in (np.minimum(heights[1:], heights[:-1]), np.maximum(heights[1:], heights[:-1])):
        order = np.argsort(-cell_heights)
        enough = int(np.searchsorted(np.cumsum(cell_mass[order]), mass))
        bracket.append(cell_heights[order[min(enough, len(order) - 1)]])
    if uneven_part.breaks:
        level_cells = heights[1:][(abs(np.diff(heights)) < 1e-13) & (cell_mass > 1e-6)]
        for level in np.unique(level_cells[(bracket[0] - 1e-9 <= level_cells) & (level_cells <= bracket[1] + 1e-9)]):
            inner, outer = pieces(level + 1e-12), pieces(level - 1e-12)
            if (least := held(inner)) <= mass <= (most := held(outer)) and least < most:
                return _part_way(inner, outer, (mass - least) / (most - least))
    top = heights.max()
    low, high = np.arcsinh(bracket)
    found = root(lambda z: held(pieces(min(np.sinh(z), top))) - mass, low - 1e-9, high + 1e-9, 1e-12)
    return pieces(min(np.sinh(found), top))


def _part_way(inner: Interval, outer: Interval, share: float) -> Interval:
    """All of a level stretch ties. This takes a `share` of each: beside what is higher, or else its middle."""
    region: Interval = []
    for low, high in outer:
        cores = [piece for piece in inner if low <= piece[0] <= high] or [((low + high) / 2,) * 2]
        reach = [low, *((before[1] + after[0]) / 2 for before, after in pairwise(cores)), high]
        for (start, end), (left, right) in zip(cores, pairwise(reach), strict=True):
            region.append((start + share * (left - start), end + share * (right - end)))
    return region
