"""One prior from several experts, by averaging their quantiles. It is narrower than their linear pool."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import RootInverseGamma
from explorer.stats.distributions.normal_gamma import Joint, NormalGamma
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.distributions.student import StudentT
from explorer.stats.elicit import fit_quantiles
from explorer.stats.model import AnyModel
from explorer.stats.numerics.arrays import Array
from explorer.stats.rescaling import as_natural
from explorer.stats.scales import Scale

_CHANCES = np.arange(1, 20) / 20


class Averaged(NamedTuple):
    prior: Distribution  # the conjugate one that fits the averaged quantiles best
    miss: float  # the largest difference between its probabilities and theirs


def averaged(model: AnyModel, scale: Scale, weights: Array, beliefs: Sequence[Distribution]) -> Averaged:
    """Average the quantiles on the scale, or for a ratio their logarithms. Raises InputError if nothing fits them."""
    quantiles = np.array([scale.view(belief).quantile(_CHANCES) for belief in beliefs])
    values = np.exp(weights @ np.log(quantiles)) if model.is_ratio else weights @ quantiles
    if issubclass(scale.kind, Elicitable):
        fitted: Distribution = fit_quantiles(scale.kind, zip(_CHANCES.tolist(), values.tolist(), strict=True))
    else:
        fitted = _with_averaged_sd(values, weights, beliefs)
    return Averaged(as_natural(scale, fitted), float(abs(fitted.cdf(values) - _CHANCES).max()))


def _with_averaged_sd(of_mean: Array, weights: Array, beliefs: Sequence[Distribution]) -> NormalGamma:
    """The SD's quantiles give the shape and rate. The mean's are then a straight line in those of a standard t."""
    of_sd = weights @ np.array([Joint(belief).sd.quantile(_CHANCES) for belief in beliefs])
    sd = fit_quantiles(RootInverseGamma, zip(_CHANCES.tolist(), of_sd.tolist(), strict=True))
    scale, centre = np.polyfit(StudentT(0, 1, 2 * sd.shape).quantile(_CHANCES), of_mean, 1)
    return NormalGamma(centre, sd.rate / sd.shape / scale**2, sd.shape, sd.rate)
