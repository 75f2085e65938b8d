"""The posterior of a prior that is not conjugate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.stats.distributions.distribution import Argument, Distribution
from explorer.stats.distributions.integrated import Integrated
from explorer.stats.model import AnyModel, Data
from explorer.stats.numerics.arrays import Array

_LIKELIHOOD_MARKS = np.array([1e-9, 1e-3, 0.1, 0.5, 0.9, 1 - 1e-3, 1 - 1e-9])


@dataclass(frozen=True, eq=False)
class Reweighted(Integrated):
    """Prior × likelihood. Its area before scaling is the marginal likelihood."""

    prior: Distribution
    model: AnyModel
    data: Data

    tag = "updated"

    @property
    def arguments(self) -> Sequence[Argument]:
        return self.prior, self.data.result, self.data.size, self.data.known

    def __str__(self) -> str:
        return f"{self.prior}, updated"

    @property
    def support(self) -> tuple[float, float]:
        return self.prior.support

    @property
    def breaks(self) -> Sequence[float]:
        return self.prior.breaks

    @property
    def landmarks(self) -> Array:
        likelihood = self.model.scaled_likelihood(self.data)
        return np.append(self.prior.grid[::4], likelihood.quantile(_LIKELIHOOD_MARKS) if likelihood.proper else [])

    def log_shape(self, x: Array) -> Array:
        return self.prior.logpdf(x) + self.model.log_likelihood(x, self.data)
