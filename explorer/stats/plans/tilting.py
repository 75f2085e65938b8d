"""Newton's steps towards a boundary, all on the grid that was made for one result of each study.

In every model the log likelihood is linear in the result, or in its logarithm.
So a nearby result only tilts the grid's weights, which costs a tenth as much as a new grid, and the slope of a
posterior mean is a covariance with the tilt.
"""

import math

import numpy as np
from scipy import special

from explorer.stats.numerics.arrays import Array, Flags, clipped
from explorer.stats.numerics.nearby import probit
from explorer.stats.plans.grid import Grid

_STEPS = 6
_LONGEST_STEP = 2.5  # posterior SDs, within which a step seldom overshoots
_LONGEST_MOVE = 1e6  # Tilts that need a longer move to do anything may be only rounding noise.
_LAST_STEP = 1e-4  # of the longest; the error after a step is about its square
_LAST_MISS = 1e-3  # probits, which tells a true end from a short step on a cliff
# A grid leaves out what is below 1e-11. It still serves while no point above that has gained a factor of e^9 (1e4).
_FAINTEST, _MOST_GAIN = -27.0, 9.0


@np.errstate(all="ignore")
def moves_to(
    level: float, grid: Grid, tilts: Array, limits: tuple[Array, Array], *, rising: bool
) -> tuple[Array, Flags]:
    """Return the move that brings each study's mean of the grid's figure to the `level`, and whether it can be trusted.

    A move of 1 adds `tilts` to the points' log weights. A move that ends at one of its `limits` can be trusted too.
    """
    tilts = tilts - grid.mean(tilts)[grid.studies]
    longest = _LONGEST_STEP / np.sqrt(grid.mean(tilts**2))
    moves, gains, weights = np.zeros(len(longest)), np.zeros(len(tilts)), grid.weights
    for steps_left in range(_STEPS - 1, -1, -1):
        mean = grid.total(weights * grid.figures)
        covariance = grid.total(weights * tilts * grid.figures) - mean * grid.total(weights * tilts)
        score = probit(mean)
        slope = abs(covariance) * math.sqrt(2 * math.pi) * np.exp(score**2 / 2)  # of the score
        miss = special.ndtri(level) - score
        wanted = clipped(np.nan_to_num((miss if rising else -miss) / slope), -longest, longest)
        before, moves = moves, clipped(moves + np.nan_to_num(wanted), *limits)
        is_stopped = ((before == limits[0]) & (wanted < 0)) | ((before == limits[1]) & (wanted > 0))
        is_settled = is_stopped | ((abs(moves - before) < _LAST_STEP * longest) & (abs(miss) < _LAST_MISS))
        if is_settled.all() or not steps_left:
            break
        gains = moves[grid.studies] * tilts
        gains -= grid.greatest(grid.logs + gains)[grid.studies]
        weights = np.exp(grid.logs + gains)
        weights /= grid.total(weights)[grid.studies]
    most_gained = grid.greatest(np.where(grid.logs > _FAINTEST, gains, -math.inf)) + grid.greatest(grid.logs)
    return moves, is_settled & (most_gained < _MOST_GAIN) & (longest < _LONGEST_MOVE)
