"""Searches along a monotone condition, over whole arrays at once.

SciPy's `elementwise.find_root` takes five times as long as `invert` for three quantiles, and has no whole numbers.
"""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.typing import ArrayLike

from explorer.base.pacing import checkpoint
from explorer.stats.numerics.arrays import Array, Flags, Floats, Integers

_MAGNITUDE_BITS = np.int64(2**63 - 1)


def first_whole(holds: Callable[[Integers], Flags], low: ArrayLike, high: ArrayLike) -> Integers:
    """The least whole number from `low` to `high` that `holds`; `high` is taken to hold."""
    low, high = np.broadcast_arrays(np.asarray(low, np.int64), np.asarray(high, np.int64))
    while (open_ := low < high).any():
        checkpoint()
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        found = holds(middle)
        low, high = np.where(open_ & ~found, middle + 1, low), np.where(open_ & found, middle, high)
    return low


def first_real(holds: Callable[[Array], Flags], low: Floats, high: Floats) -> Array:
    """The least double that `holds`. Bisecting the bit patterns takes 64 steps at any magnitude."""
    with np.errstate(all="ignore"):
        return _from_rank(first_whole(lambda rank: holds(_from_rank(rank)), _rank(low), _rank(high)))


def invert(
    probability: Callable[[Array], Array], p: Floats, low: Floats, high: Floats, *, rising: bool = True
) -> Array:
    """Where a monotone probability equals `p`, to about 1e-12; the nearer end if it never does.

    On the probit scale such curves are nearly straight, so secants need few steps. Where one
    leaves the bracket, or progress is slow, the bit patterns are bisected.
    """
    sign, target = (1 if rising else -1), scipy.special.ndtri(p)

    def excess(x: Array) -> Array:
        return sign * (scipy.special.ndtri(probability(x)) - target)

    with np.errstate(all="ignore"):
        low, high, _ = np.broadcast_arrays(np.asarray(low, float), np.asarray(high, float), p)
        before, at_before, x, at_x = low, excess(low), high, excess(high)
        done = (at_before >= 0) | (at_x <= 0)
        answer: Array = np.where(at_before >= 0, low, high)
        for step in range(160):
            checkpoint()
            if done.all():
                break
            guess = x - at_x * (x - before) / (at_x - at_before)
            usable = (low < guess) & (guess < high) & np.isfinite(at_before) & (step < 6 or step % 3 > 0)
            if not usable.all():
                first, last = _rank(low), _rank(high)
                guess = np.where(usable, guess, _from_rank((first >> 1) + (last >> 1) + (first & last & 1)))
            finite = np.isfinite(at_x)
            before, at_before = np.where(finite, x, before), np.where(finite, at_x, at_before)
            x, at_x = guess, excess(guess)
            answer = np.where(done, answer, x)
            done = (
                done
                | (x == low)
                | (abs(at_x) < 1e-13)
                | (usable & (abs(at_x) < 1e-7) & (abs(x - before) < 1e-12 * abs(x)))
            )
            low, high = np.where(at_x < 0, x, low), np.where(at_x < 0, high, x)
    return answer[()]


def _rank(x: Floats) -> Integers:
    """Each double's place in the order of all doubles."""
    bits = np.array(x, float).view(np.int64)
    return np.where(bits < 0, -(bits & _MAGNITUDE_BITS), bits)


def _from_rank(rank: Integers) -> Array:
    return np.copysign(np.asarray(np.abs(rank)).view(float), rank)


def root(function: Callable[[float], Floats], low: float, high: float, tolerance: float = 1e-13) -> float:
    """Where `function` changes sign, or the end nearer to zero if it does not."""

    def finite(x: float) -> float:
        checkpoint()
        return min(max(float(function(x)), -1e300), 1e300)

    at_low, at_high = finite(low), finite(high)
    if (at_low > 0) == (at_high > 0) or at_low == 0 or at_high == 0:
        return low if abs(at_low) <= abs(at_high) else high
    return scipy.optimize.brentq(finite, low, high, xtol=max(tolerance, 1e-300), maxiter=300, disp=False)


def peak(function: Callable[[float], Floats], low: float, high: float) -> float:
    """Where `function` is greatest, to about 1e-8 of the range."""
    found = scipy.optimize.minimize_scalar(
        lambda share: -function(low + share * (high - low)), bounds=(0, 1), method="bounded", options={"xatol": 1e-10}
    )
    return float(low + found.x * (high - low))
