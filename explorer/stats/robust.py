"""The vague component that makes a prior robust."""

import math

from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel
from explorer.stats.numerics.arrays import Floats

_SHARE_OF_SIZE = 1 / 4  # which gives a normal or gamma component twice the prior's SD


def vague_component(model: AnyModel, prior: Distribution, mean: Floats, sigma: float) -> Distribution:
    """Return a component with this mean that is wider than the prior.

    It is worth one observation, or for a probability is uniform, unless the prior is as wide as that already. Then it
    is worth a share of what the prior is worth. A known SD that has not been given is passed as a `sigma` of 0.
    """
    usual = model.vague(model.centre(prior), sigma)
    # The uniform gives weight to every probability, so only a beta prior that piles up at an end can be wider.
    is_covered = usual == model.flat and (prior == usual or not model.is_conjugate(prior))
    sd = prior.sd if math.isfinite(prior.sd) else nearest_conjugate(model, prior).sd
    if is_covered or usual.sd > sd:
        return model.vague(mean, sigma)
    sigma = sigma or 1.0  # Any value will do, since it cancels.
    size = model.sample_size(nearest_conjugate(model, prior), sigma)
    return model.with_sample_size(mean, _SHARE_OF_SIZE * size, sigma)
