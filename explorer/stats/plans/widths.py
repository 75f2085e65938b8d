"""The width of a posterior's equal-tailed interval, averaged over the results of a study."""

import math

import numpy as np
from scipy import special

from explorer.stats.numerics.arrays import Array, Integers, clipped
from explorer.stats.numerics.averages import tolerance_near
from explorer.stats.numerics.following import followed
from explorer.stats.numerics.nearby import invert_near
from explorer.stats.plans.arm import Arm, in_parts
from explorer.stats.scales import Scale
from explorer.stats.updating import posterior

# For each panel of the average, as a share of the whole. Under a mixture an end of the interval can leap from one
# peak to another, and each leap costs at most three tolerances, so the average is good to 1e-4.
_TOLERANCE = 8e-6
_UNSEEN = 1e-5  # An interpolated width is accepted if its estimated error moves the average by less than this share.
_WIDEST = 1e150  # The square of a width must not overflow.
_MOST_LISTED = 120  # Summing so many results costs no more than sampling them.
_END_TOLERANCE = 1e-6  # posterior SDs, to which an end is sought; a grid is hardly better than that


def expected_widths(
    arm: Arm, sizes: Array, mass: float, scale: Scale | None, truth: float | None, target: float | None
) -> Array:
    """Return the expected width on the `scale` at each size, at the true value or else under the design prior.

    A width that is far from a `target` may be rough.
    """
    arm.check()
    if truth is None:
        arm.check_design()
    tails = np.array([[1 - mass], [1 + mass]]) / 2

    def log_widths(results: Array, sizes: Array) -> Array:
        ends = _interval_ends(arm, results, sizes, tails)
        low, high = scale.points(ends) if scale else ends
        return np.log(clipped(abs(high - low), 1e-300, _WIDEST))

    def widths(results: Array, studies: Integers, chances: Array) -> Array:
        logs = followed(
            lambda at, _: in_parts(log_widths, results[at], sizes[studies[at]]),
            arm.place(results),
            studies,
            lambda _, errors, at: (errors * chances[at] < _UNSEEN) & (errors < 0.1),
        )
        return np.exp(np.minimum(logs, math.log(_WIDEST)))[None]  # Interpolation can overshoot.

    def tolerances(so_far: Array) -> Array:
        return so_far * tolerance_near(so_far / (target or 1), target and 1, _TOLERANCE)

    truths = None if truth is None else np.full(len(sizes), truth)
    return arm.average(widths, sizes, truths, tolerances, _MOST_LISTED)[0]


def _interval_ends(arm: Arm, results: Array, sizes: Array, tails: Array) -> Array:
    """Return a row of each posterior's quantile for each of the `tails`."""
    if arm.model.is_conjugate(arm.analysis) or not arm.analysis.continuous:
        return posterior(arm.analysis, arm.model, arm.studies(results, sizes)).quantile(tails)
    grid = arm.posteriors(results, sizes)
    studies, wanted = np.tile(np.arange(len(results)), 2), np.repeat(tails, len(results))
    means, sds = (each[studies] for each in grid.moments)
    ends = invert_near(
        lambda points, at: grid.below(points, studies[at]),
        wanted,
        means + sds * special.ndtri(wanted),
        sds,
        (-math.inf, math.inf),
        tolerance=_END_TOLERANCE,
    )
    with np.errstate(over="ignore"):
        return arm.line.inverse(ends).reshape(2, -1)
