"""The conjugate prior that is nearest to a prior of any shape."""

import math
from collections.abc import Mapping

import numpy as np

from explorer.base.errors import InputError
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.normal_gamma import Joint, NormalGamma
from explorer.stats.distributions.parametric import Elicitable, Parametric
from explorer.stats.elicit import fit_quantiles
from explorer.stats.model import AnyModel
from explorer.stats.numerics.arrays import Floats
from explorer.stats.scales import LOG_RATIO


def own_parameters(model: AnyModel, belief: Distribution | None) -> Mapping[str, Floats]:
    """Return a conjugate prior's parameters, and none for a prior of another kind."""
    return belief.parameters if belief and model.is_conjugate(belief) else {}


def nearest_conjugate(model: AnyModel, prior: Distribution) -> Parametric:
    """Return the one with the same mean and SD, or where those do not exist, the same quartiles.

    For a ratio, they are the mean and SD of the logarithm.
    """
    _, first = prior.active.components[0]
    if not prior.active.is_mixture and model.is_conjugate(first):
        return first
    kind = model.kind
    if not (prior.proper and prior.sd):
        lack = "all its weight on one value" if prior.proper else "no finite area"
        raise InputError(f"{prior} has {lack}, so no {kind.name.lower()} distribution matches it.")
    if not issubclass(kind, Elicitable):
        return _nearest_normal_gamma(prior)
    if model.is_ratio and math.isfinite((logs := LOG_RATIO.view(prior)).sd):
        return kind.of(float(logs.mean), float(logs.sd))
    if math.isfinite(prior.sd) and not model.is_ratio:
        return kind.from_moments(float(prior.mean), float(prior.sd))
    return fit_quantiles(kind, [(p, float(prior.quantile(p))) for p in (0.25, 0.75)])


def _nearest_normal_gamma(prior: Distribution) -> NormalGamma:
    """Match the precision's mean and SD, and the mean's first two moments weighted by the precision."""
    weights, parts = zip(*Joint(prior).parts, strict=True)
    centres, sizes, shapes, rates = np.array([part.arguments for part in parts]).T
    precisions = Mixture(np.array(weights), Gamma(shapes, rates))
    precision = Gamma.from_moments(float(precisions.mean), precisions.sd)
    pull = precisions.weights * precisions.means
    centre = pull @ centres / pull.sum()
    spread = pull @ (centres - centre) ** 2 + precisions.weights @ (1 / sizes)
    return NormalGamma(centre, 1 / spread, precision.shape, precision.rate)
