"""The smallest effect that a study of a given size can detect."""

import math
from collections.abc import Callable

import numpy as np

from explorer.stats.numerics.arrays import Array
from explorer.stats.numerics.nearby import invert_near
from explorer.stats.plans.design import Design

_FARTHEST_LOG = 30.0  # On the logit scale, a probability farther out is 1 but for rounding.
_FARTHEST_MEAN = 1e16
_MISS = 1e-4  # of the power, which tells a true crossing from the end of the range


def power_curve(design: Design, size: float, control: float | None) -> Callable[[Array], Array]:
    """Return the power as a function of the arm's true value, with any control at its own."""
    return lambda values: design.chances(size, (values,) if control is None else (values, control))


def true_values_at(design: Design, size: float, control: float | None, powers: Array) -> Array:
    """Return the arm's true value at which the study has each power, or NaN where it has that power at none.

    Power moves steadily with the true value, so this is one search on the line, to a millionth of a standard error.
    """
    line, threshold, power = design.arm.line, design.conclusion.threshold, power_curve(design, size, control)
    null = threshold if control is None or not design.contrast else design.contrast.first_at(threshold, control)
    is_mean = line.is_natural
    farthest = _FARTHEST_MEAN if is_mean else _FARTHEST_LOG + 40 * (design.model.support[1] == math.inf)
    start = np.clip(line.points(np.clip(null, *design.model.support)), -farthest, farthest)
    # The likelihood's width there sets the scale of the search. For a mean, that is its standard error.
    sizes = np.array([size])
    results = np.asarray(design.model.result_at(line.inverse(start), sizes))
    spread = design.arm.sigma / np.sqrt(size) if is_mean else design.arm.peaks(results, sizes).sd
    found = invert_near(
        lambda points, _: power(line.inverse(points)),
        powers,
        np.full(len(powers), start),
        spread,
        (-farthest, farthest),
        rising=design.conclusion.above,
        tolerance=1e-6,
    )
    values = line.inverse(found)
    return np.where(abs(power(values) - powers) < _MISS, values, np.nan)
