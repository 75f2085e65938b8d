"""The Bayes factor for two groups' parameters being equal, by the Savage–Dickey ratio of their contrast."""

import math

import numpy as np

from explorer.stats.contrast import Contrast
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array
from explorer.stats.numerics.quadrature import Quadrature

Pair = tuple[Distribution, Distribution]


def log_heights(contrast: Contrast, priors: Pair, posteriors: Pair) -> tuple[float, float]:
    """Return the logarithms of the contrast's prior and posterior density at no effect. All four must be proper.

    Where discrete priors give equality a probability of its own, those probabilities take the place of the densities.
    """
    if (before := _log_tie(*priors)) > -math.inf:
        return before, _log_tie(*posteriors)
    return _log_density(contrast, *priors), _log_density(contrast, *posteriors)


def _log_tie(first: Distribution, second: Distribution) -> float:
    _, in_first, in_second = np.intersect1d(first.atoms.values, second.atoms.values, return_indices=True)
    return float(np.logaddexp.reduce(first.log_atoms[in_first] + second.log_atoms[in_second], initial=-math.inf))


@np.errstate(all="ignore")
def _log_density(contrast: Contrast, first: Distribution, second: Distribution) -> float:
    """The density of a difference at 0 is the integral of the product of the two densities, on the contrast's scale."""

    def on_scale(belief: Distribution, x: Array) -> Array:
        return belief.logpdf(x) + contrast.scale.log_slope(contrast.scale.transform(x))

    terms = [-math.inf]
    for points, other in ((first, second), (second, first)):
        if points.has_atoms and other.continuous:
            terms += np.fmax(points.log_atoms + on_scale(other, points.atoms.values), -math.inf).tolist()
    if first.continuous and second.continuous:
        smooth = first.continuous, second.continuous
        low, high = max(each.support[0] for each in smooth), min(each.support[1] for each in smooth)
        marks = np.concatenate([np.append(each.landmarks, each.breaks) for each in smooth])
        if low < high:
            product = Quadrature(lambda x: first.logpdf(x) + on_scale(second, x), (low, high), marks)
            terms.append(float(product.log_area))
    return float(np.logaddexp.reduce(terms))
