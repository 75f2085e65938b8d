"""Fitting any distribution that a centre and a spread can place, by least squares."""

import math
from collections.abc import Callable

import numpy as np
import scipy

from explorer.base.errors import InputError
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array

_TETHER = 1e-7  # holds to the start whatever the judgements leave open
_FAR = 1e3


@np.errstate(all="ignore")
def best_placed(
    build: Callable[[float, float], Distribution], misses: Callable[[Distribution], Array], centre: float, spread: float
) -> tuple[float, float]:
    """From a start near the answer. `build` raises InputError for a place that is not allowed."""

    def place(position: Array) -> tuple[float, float]:
        along, wider = position.clip(-_FAR, _FAR).tolist()
        return centre + spread * along, spread * math.exp(min(max(wider, -20), 20))

    count = len(misses(build(centre, spread)))

    def residuals(shifted: Array) -> Array:
        position = shifted - 1  # MINPACK sizes its steps by the position itself
        try:
            found = np.nan_to_num(misses(build(*place(position))), nan=_FAR).clip(-_FAR, _FAR)
        except (InputError, OverflowError):
            found = np.full(count, _FAR)
        return np.append(found, _TETHER * position)

    found = scipy.optimize.leastsq(
        residuals, np.ones(2), xtol=1e-10, ftol=1e-10, maxfev=120, factor=1, diag=(1, 1), full_output=True
    )
    return place(found[0] - 1)
