"""How belief passes from the prior to the data as a study with a fixed estimate grows."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from propcache.api import cached_property

from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array, Flags
from explorer.stats.numerics.search import first_whole, root
from explorer.stats.updating import has_closed_form, posterior

MOST_SIZE = 1e9
_SIZES: Array = np.unique(np.append(np.arange(1.0, 100), np.geomspace(100, MOST_SIZE, 100).round()))


@dataclass(frozen=True)
class Tipping:
    """The data's estimate is exactly `value` at every size, so results may be fractional."""

    model: AnyModel
    prior: Distribution
    value: float
    sigma: float = 0.0

    def posterior(self, sizes: ArrayLike) -> Distribution:
        sizes = np.asarray(sizes, float)
        supposed = Studies(self.model.result_at(self.value, sizes), sizes, known_sd=self.sigma, sample_sd=self.sigma)
        return posterior(self.prior, self.model, supposed)

    @cached_property
    def least_size(self) -> int:
        """Below this the posterior is improper, as with one measurement and an unknown SD."""
        return 0 if self.prior.proper or self.posterior([0.01]).proper else 2

    def equal_weight(self) -> float | None:
        """The size at which the posterior mean is halfway from the prior mean to the estimate, if it ever is."""
        model, prior = self.model, self.prior
        is_closed = has_closed_form(prior, model)
        if model.is_conjugate(prior) or (is_closed and np.isclose(prior.mean, self.value, rtol=1e-9, atol=0)):
            one = Data(float(model.result_at(self.value, 1.0)), 1.0, self.sigma)
            of_prior, of_one = model.weights(model.nearest_conjugate(prior), one)
            return of_prior / of_one
        if not prior.proper:
            return 0.0
        if not abs(self.value - (start := float(prior.mean))) > 1e-7 * abs(self.value) or math.isinf(start):
            return None

        def past_half(sizes: ArrayLike) -> Array:
            return (np.asarray(self.posterior(sizes).mean) - start) / (self.value - start) - 0.5

        sizes = np.geomspace(1e-15, 1e30, 200) if is_closed else np.geomspace(1e-6, MOST_SIZE, 46)
        if not (past := past_half(sizes) >= 0).any():
            return None
        low, high = np.log(sizes[max(int(past.argmax()), 1) - 1 :][:2])
        return math.exp(
            root(lambda log_size: past_half([math.exp(log_size)])[0], low, high, 1e-13 if is_closed else 1e-9)
        )

    def changes(self, conclusion: Conclusion) -> list[tuple[int, bool]]:
        """Each whole size at which the conclusion starts (True) or stops (False) holding."""

        def holds(sizes: Array) -> Flags:
            return conclusion.holds(self.posterior(np.maximum(sizes, self.least_size))) & (sizes >= self.least_size)

        at_start = self.prior.proper and bool(conclusion.holds(self.prior))
        return flips(holds, at_start, _SIZES)


def flips(holds: Callable[[Array], Flags], at_start: bool, tried: Array) -> list[tuple[int, bool]]:
    states, sizes = np.append(at_start, holds(tried)), np.append(0, tried)
    before = np.flatnonzero(states[1:] != states[:-1])
    after = states[before + 1]
    found = first_whole(lambda size: holds(size.astype(float)) == after, sizes[before] + 1, sizes[before + 1])
    return list(zip(found.tolist(), after.tolist(), strict=True))
