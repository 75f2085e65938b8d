"""The same data under many priors."""

from typing import Any

import numpy as np

from explorer.stats.mixture import Belief, Mixture
from explorer.stats.model import Data, Model
from explorer.stats.search import Real


def posteriors(model: Model[Any], data: Data, means: Real, sizes: Real, robust: float = 0.0) -> Belief:
    """For priors with these means and equivalent sample sizes, each with its vague component."""
    means, sizes = np.broadcast_arrays(means, sizes)
    stated = model.with_sample_size(means, sizes, data.known)
    if not robust:
        return model.update(stated, data)
    pairs = zip(stated.parameters.values(), model.vague(means, data.known).parameters.values(), strict=True)
    stack = stated.of(*(np.stack(np.broadcast_arrays(*pair, means)[:2], -1) for pair in pairs))
    return model.posterior(Mixture(np.array([1 - robust, robust]), stack), data)
