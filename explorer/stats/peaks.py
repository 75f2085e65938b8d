"""A conjugate prior by its peak and its width, which is how it is dragged on a chart."""

import math

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import NormalGamma
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.numerics.search import root


def peak_and_width(prior: Distribution) -> tuple[float, float] | None:
    """Return the mode and the SD, if they can state the prior. A flat density has its peak in the middle."""
    if not prior.proper:
        return None
    if isinstance(prior, NormalGamma):  # Its SD may be infinite.
        return float(prior.centre), float(prior.of_mean.scale)
    if not isinstance(prior, Elicitable):
        return None
    peak, *others = prior.modes or (float(prior.mean),)
    if others or prior.logpdf(peak) == math.inf:
        return None
    return peak, float(prior.sd)


def with_peak(prior: Distribution, peak: float, width: float) -> Distribution:
    """Return the distribution of the prior's kind that comes nearest to this peak and width."""
    if isinstance(prior, NormalGamma):  # The precision's prior stays as it is.
        return NormalGamma(peak, prior.rate / prior.shape / width**2, prior.shape, prior.rate)
    assert isinstance(prior, Elicitable)

    def excess_width(log_strength: float) -> float:
        return math.log(prior.from_mode(peak, math.exp(log_strength)).sd / width)

    least, most = map(math.log, prior.strengths)
    return prior.from_mode(peak, math.exp(root(excess_width, least, most)))
