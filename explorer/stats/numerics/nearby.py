"""Searches from a good guess, for functions that are dear to call: each call covers only the members still open.

The function is given values and the places of the members that they are for.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from explorer.base.pacing import checkpoint
from explorer.stats.numerics.arrays import Array, Flags, Floats, Integers, clipped

_FARTHEST_PROBIT = 8.0  # Beyond this, a probability near 1 has no digits left.
_MOST_STEPS = 400


def probit(probability: Floats) -> Array:
    """Return the normal score, on whose scale most cumulative probabilities are nearly straight lines."""
    return clipped(special.ndtri(clipped(probability, 0, 1)), -_FARTHEST_PROBIT, _FARTHEST_PROBIT)


@np.errstate(all="ignore")
def invert_near(
    probability: Callable[[Array, Integers], Array],
    p: Floats,
    guess: Array,
    spread: Floats,
    limits: tuple[Floats, Floats],
    *,
    rising: bool = True,
    tolerance: float = 1e-8,
) -> Array:
    """Return where a monotone probability equals `p`, or the nearer limit if it never does.

    The `spread` is about the distance over which the probit changes by 1. The search takes secant steps on the probit
    scale. Where they fail, it strides outwards ever faster until the answer is bracketed, and then halves the bracket.
    It ends with a step below `tolerance` spreads.
    """
    p, guess, spread, low, high = np.broadcast_arrays(p, guess, spread, *limits)
    found, places = clipped(guess, low, high).astype(float), np.arange(len(guess))
    sign, target = (1 if rising else -1), special.ndtri(p)
    below, above = np.full(len(found), -math.inf), np.full(len(found), math.inf)
    last, last_excess = np.zeros((2, len(found)))
    for step in range(_MOST_STEPS):
        checkpoint()
        x, unit = found[places], spread[places]
        # Clipping about the target keeps the sign right, however far into a tail that lies.
        scores = special.ndtri(clipped(probability(x, places), 0, 1)) - target[places]
        excess = sign * clipped(scores, -_FARTHEST_PROBIT, _FARTHEST_PROBIT)
        below, above = np.where(excess < 0, x, below), np.where(excess < 0, above, x)
        secant = x - excess * ((x - last) / (excess - last_excess) if step else unit)
        stride, is_bracketed = 3 * unit * 2.0 ** min(step * (step + 1) / 2, 600), np.isfinite(above - below)
        is_usable = (below <= secant) & (secant <= above) & (abs(secant - x) <= stride)
        if step > 1:  # A secant that gained little is followed by the safer step, so that any search ends.
            is_usable &= abs(excess) < abs(last_excess) / 2
        instead = np.where(is_bracketed, (below + above) / 2, x + np.where(excess < 0, stride, -stride))
        found[places] = clipped(np.where(is_usable, secant, instead), low[places], high[places])
        is_open = abs(found[places] - x) > tolerance * unit + 1e-15 * abs(x)
        if not is_open.any():
            break
        places, below, above, last, last_excess = (each[is_open] for each in (places, below, above, x, excess))
    return found


def whole_near(holds: Callable[[Array, Integers], Flags], guess: Array, low: Floats, high: Floats) -> Array:
    """Return the least whole number from `low` to `high` that `holds`. `high` is taken to hold, and is never tried."""
    guess, low, high = np.broadcast_arrays(np.ceil(guess), low, high)
    fails, found = low - 1.0, high + 0.0
    tried, stride = clipped(guess, low, high - 1), 1.0
    while len(places := np.flatnonzero(found - fails > 1)):
        checkpoint()
        x = tried[places]
        is_held = holds(x, places)
        found[places], fails[places] = np.where(is_held, x, found[places]), np.where(is_held, fails[places], x)
        # The strides double away from the guess, until halving the bracket is the shorter step.
        step = np.minimum(stride, np.maximum(np.floor((found - fails)[places] / 2), 1))
        tried[places], stride = np.where(is_held, x - step, x + step), 2 * stride
    return found
