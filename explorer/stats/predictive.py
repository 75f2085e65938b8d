"""What a distribution of the parameter says about the result of a study."""

from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.model import AnyModel, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.quadrature import Quadrature
from explorer.stats.numerics.search import first_whole, invert
from explorer.stats.updating import separately

MOST_RESULT = 2**53  # beyond it, doubles skip whole numbers
_FARTHEST = 1e200


@singledispatch
def predictive_tail(prior: Distribution, model: AnyModel, data: Studies, *, upper: bool) -> Array:
    """The probability of at least (`upper`) or at most each result."""
    if model.is_conjugate(prior):
        return np.clip(model.predictive_tail(prior, data, upper=upper), 0, 1)

    def averaged(one: Studies) -> float:
        def log_shape(x: Array) -> Array:
            return prior.logpdf(x) + np.log(model.sampling_tail(x, one, upper=upper))

        return Quadrature(log_shape, prior.support, np.append(prior.grid[::4], prior.breaks)).log_area

    tails = np.exp([averaged(one) for one in separately(data)])
    return np.minimum(tails, 1).reshape(np.broadcast(data.result, data.size).shape)[()]


@predictive_tail.register
def _(prior: Mixture, model: AnyModel, data: Studies, *, upper: bool) -> Array:
    tails = (weight * predictive_tail(part, model, data, upper=upper) for weight, part in prior.components if weight)
    return np.minimum(sum(tails), 1)


@dataclass(frozen=True)
class Predictive:
    """The exact distribution of the result of a study of `size`, under a proper prior."""

    model: AnyModel
    prior: Distribution
    size: float
    known: float = 0.0

    def at_least(self, result: Floats) -> Array:
        return predictive_tail(self.prior, self.model, Studies(result, self.size, self.known), upper=True)

    def at_most(self, result: Floats) -> Array:
        return predictive_tail(self.prior, self.model, Studies(result, self.size, self.known), upper=False)

    def quantile(self, p: Array) -> Array:
        """The least result with at least probability `p` at or below it."""
        ends = np.array([self._bracket(part, p) for weight, part in self.prior.components if weight])
        low, high = np.clip((ends[:, 0].min(0), ends[:, 1].max(0)), -_FARTHEST, _FARTHEST)
        if not self.model.discrete:
            return low if (low == high).all() else invert(self.at_most, p, low, high)
        high = np.minimum(high, MOST_RESULT)
        return first_whole(lambda k: self.at_most(k.astype(float)) >= p - 1e-13, low, high).astype(float)

    def chances(self, edges: Array) -> Array:
        """The probability from each edge up to, but without, the next."""
        below, above = self.at_most(edges - self.model.discrete), self.at_least(edges)
        return np.maximum(np.where(below[1:] < 0.5, np.diff(below), -np.diff(above)), 0)

    def _bracket(self, part: Distribution, p: Array) -> tuple[Array, Array]:
        """Results either side of each quantile."""
        model = self.model
        if model.discrete:
            most = 2 * model.result_at(float(part.quantile(1e-14, upper=True)), self.size) + 100
            return np.zeros(np.shape(p)), np.full(np.shape(p), np.minimum(most, model.result_range(self.size)[1]))
        if model.is_conjugate(part):
            exact = model.predictive_quantile(part, p, self.size, self.known)
            return exact, exact
        extremes = part.quantile(np.array([1e-9, 1 - 1e-9])).tolist()
        reach = 1e4 * (max(abs(float(model.result_at(value, self.size))) for value in extremes) + self.known)
        return np.full(np.shape(p), max(model.result_range(self.size)[0], -reach)), np.full(np.shape(p), reach)
