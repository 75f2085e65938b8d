"""The same data under many priors."""

import numpy as np

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.model import AnyModel, Data
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.robust import vague_component
from explorer.stats.updating import posterior


def posteriors(
    model: AnyModel, data: Data, means: Floats, sizes: Array, robust: float, like: Distribution
) -> Distribution:
    """For priors with these means and equivalent sample sizes, each with a vague component that suits `like`."""
    means, sizes = np.broadcast_arrays(means, sizes)
    if not robust:
        return model.update(model.with_sample_size(means, sizes, data.known_sd, like=like), data)
    return mixture_posteriors(model, data, np.ones(1), means[:, None], sizes[:, None], robust, like)


def mixture_posteriors(
    model: AnyModel, data: Data, weights: Array, means: Array, sizes: Array, robust: float, like: Distribution
) -> Distribution:
    """The same for mixtures, with a row for each prior and a column for each of its components."""
    means, sizes = np.broadcast_arrays(means, sizes)
    stated = model.with_sample_size(means, sizes, data.known_sd)
    centres = means[:, 0] if len(weights) == 1 else np.full(len(means), model.centre(like))
    vague = vague_component(model, like, centres, data.known_sd)
    columns = (
        np.column_stack((np.broadcast_to(own, means.shape), np.broadcast_to(added, len(means))))
        for own, added in zip(stated.parameters.values(), vague.parameters.values(), strict=True)
    )
    return posterior(Mixture(np.append(weights * (1 - robust), robust), stated.of(*columns)), model, data)
