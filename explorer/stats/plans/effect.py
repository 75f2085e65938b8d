"""The smallest effect that a study of a given size can detect."""

from collections.abc import Callable

import numpy as np

from explorer.stats.numerics.arrays import Array
from explorer.stats.numerics.nearby import invert_near
from explorer.stats.plans.design import Design

_FARTHEST_LOG, _FARTHEST_MEAN = 12.0, 1e7  # from no effect: a factor of 160,000, or so many standard errors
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
    start, sizes = line.points(np.clip(null, *design.model.support)), np.array([size])
    # The likelihood's width at no effect sets the scale of the search.
    if line.is_natural:
        spread = design.arm.sigma / np.sqrt(sizes)
        limits = start - _FARTHEST_MEAN * spread, start + _FARTHEST_MEAN * spread
    else:
        start = start if np.isfinite(start) else np.sign(start) * _FARTHEST_LOG
        spread = np.asarray(design.arm.peaks(np.asarray(design.model.result_at(line.inverse(start), sizes)), sizes).sd)
        limits = start - _FARTHEST_LOG, start + _FARTHEST_LOG
    found = invert_near(
        lambda points, _: power(line.inverse(points)),
        powers,
        np.full(len(powers), start),
        spread,
        limits,
        rising=design.conclusion.above,
        tolerance=1e-6,
    )
    values = line.inverse(found)
    return np.where(abs(power(values) - powers) < _MISS, values, np.nan)
