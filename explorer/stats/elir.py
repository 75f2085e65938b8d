"""The sample size by the expected local-information ratio (Neuenschwander and others, Biometrics, 2020).

It is the prior's mean of −(log density)″ over one observation's information. For a mixture, that is the mean of the
components' own, less what they disagree about the slope.
"""

import math
from functools import lru_cache

import numpy as np

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.model import AnyModel
from explorer.stats.scales import LOG_RATIO
from explorer.stats.updating import has_closed_form

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)
_MOST_COMPONENTS = 20


@lru_cache(maxsize=64)
def elir(prior: Distribution, model: AnyModel, sigma: float) -> float | None:
    """For a mixture of conjugate priors. None where the integral diverges, or is not above 0."""
    if not (prior.is_mixture and prior.proper and has_closed_form(prior, model)) or model.has_nuisance:
        return None
    assert isinstance(prior, Mixture)
    mixture = prior.active
    own = sum(weight * model.local_size(part, sigma) for weight, part in mixture.components)
    if not math.isfinite(own) or len(mixture.weights) > _MOST_COMPONENTS:
        return None
    if model.is_ratio:  # The information is constant in the logarithm, as it is for a difference.
        mixture = Mixture(mixture.weights, LOG_RATIO.view(mixture.stack))
    (floor, ceiling), edges = mixture.support, np.unique(mixture.grid)
    half = np.diff(edges)[:, None] / 2
    x = (edges[:-1, None] + half * (1 + _NODES)).ravel()
    step = np.minimum(1e-4 * np.minimum(x - floor, ceiling - x), 1e-3 * np.min(mixture.stack.sd))
    with np.errstate(all="ignore"):
        below, logs, above = (mixture.stack.logpdf(at[:, None]) for at in (x - step, x, x + step))
        slopes, densities = (above - below) / ((x + step) - (x - step))[:, None], mixture.weights * np.exp(logs)
        mean = (densities * slopes).sum(1) / densities.sum(1)
        apart = (densities * np.square(slopes - mean[:, None])).sum(1) / model.information(x, sigma)
    size = own - float((half * _WEIGHTS).ravel() @ np.where(np.isfinite(apart), apart, 0))
    return size if size > 0 else None
