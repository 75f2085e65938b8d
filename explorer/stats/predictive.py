"""What a distribution of the parameter says about the result of a study."""

from dataclasses import dataclass, replace
from functools import singledispatch

import numpy as np
from scipy import special

from explorer.base.pacing import checkpoint
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.reweighted import marks_across
from explorer.stats.model import AnyModel, Studies
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.nearby import invert_near, whole_near
from explorer.stats.numerics.quadrature import Quadrature
from explorer.stats.numerics.search import first_whole, invert
from explorer.stats.updating import has_closed_form, in_batches, in_slices

MOST_RESULT = 2**53  # beyond it, doubles skip whole numbers
_FARTHEST = 1e200
_TABLED = special.ndtr(np.linspace(-3.6, 3.6, 13))
_SDS = np.array([-4, -1.8, 0, 1.8, 4])[:, None]


def sampling_tail(model: AnyModel, value: Floats, data: Studies, *, upper: bool) -> Array:
    """Return the probability of at least (`upper`) or at most each result, when the parameter is `value`."""
    pivot, fixed = model.pivot(data, upper=upper)
    tail = pivot.cdf if upper == model.rising else pivot.sf
    return np.where(np.isnan(fixed), tail(value), fixed)[()]


@singledispatch
def predictive_tail(prior: Distribution, model: AnyModel, data: Studies, *, upper: bool) -> Array:
    """The probability of at least (`upper`) or at most each result."""
    if model.is_conjugate(prior):
        return np.clip(model.predictive_tail(prior, data, upper=upper), 0, 1)
    return in_batches(lambda batch: _by_parts(prior, model, batch, upper), model, data)


@np.errstate(all="ignore")
def _by_parts(prior: Distribution, model: AnyModel, data: Studies, upper: bool) -> Array:
    """The pivot's density against the prior's tail, which is then worked out once for all the studies."""
    pivot, fixed = model.pivot(data, upper=upper)
    rises, (low, high) = upper == model.rising, prior.support
    tail, beyond = (prior.sf, pivot.cdf(low)) if rises else (prior.cdf, pivot.sf(high))
    marks = np.concatenate((prior.landmarks, prior.breaks, marks_across(pivot)))
    inside = Quadrature(lambda x: pivot.log_kernel(x) + np.log(tail(x)), prior.support, marks, many=True).log_area
    middle = np.minimum(pivot.mean, _FARTHEST)
    constant = pivot.logpdf(middle) - pivot.log_kernel(middle)
    found = np.minimum(beyond + np.exp(inside + constant), 1)
    if np.any(is_point := pivot.sd < 1e-10 * np.abs(pivot.mean)):  # too narrow to integrate, or to matter
        found = np.where(is_point, tail(pivot.mean), found)
    return np.where(np.isnan(fixed), found, fixed)


@predictive_tail.register
def _(prior: Discrete, model: AnyModel, data: Studies, *, upper: bool) -> Array:
    def tails(batch: Studies) -> Array:
        return sampling_tail(model, prior.values, batch.beside_an_axis(), upper=upper) @ prior.probabilities

    return np.minimum(in_batches(tails, model, data), 1)


@predictive_tail.register
def _(prior: Mixture, model: AnyModel, data: Studies, *, upper: bool) -> Array:
    if has_closed_form(prior, model):

        def summed(some: Studies) -> Array:
            checkpoint()
            return predictive_tail(prior.active.stack, model, some.beside_an_axis(), upper=upper) @ prior.active.weights

        return np.minimum(in_slices(summed, prior, data), 1)
    if not prior.has_atoms:
        return predictive_tail.dispatch(Distribution)(prior, model, data, upper=upper)
    tails = (weight * predictive_tail(part, model, data, upper=upper) for weight, part in prior.components if weight)
    return np.minimum(sum(tails), 1)


@dataclass(frozen=True)
class Predictive:
    """The exact distribution of the result of a study of `size`, under a proper prior."""

    model: AnyModel
    prior: Distribution
    size: float
    sigma: float = 0.0

    def at_least(self, result: Floats) -> Array:
        return predictive_tail(self.prior, self.model, Studies(result, self.size, self.sigma), upper=True)

    def at_most(self, result: Floats) -> Array:
        return predictive_tail(self.prior, self.model, Studies(result, self.size, self.sigma), upper=False)

    def quantile(self, p: Array) -> Array:
        """The least result with at least probability `p` at or below it."""
        if not has_closed_form(self.prior, self.model):
            return self._polished(p)
        ends = np.array([self._bracket(part, p) for weight, part in self.prior.components if weight])
        low, high = np.clip((ends[:, 0].min(0), ends[:, 1].max(0)), -_FARTHEST, _FARTHEST)
        if not self.model.discrete:
            return low if (low == high).all() else invert(self.at_most, p, low, high)
        high = np.minimum(high, MOST_RESULT)
        return first_whole(lambda k: self.at_most(k.astype(float)) >= p - 1e-13, low, high).astype(float)

    @np.errstate(all="ignore")
    def rough_quantile(self, p: Array) -> Array:
        """From one table of the cdf, for a prior that has to be integrated."""
        model, results = self.model, self._around(np.unique(self.prior.quantile(_TABLED)), _SDS)
        is_positive = self._range[0] >= 0 and not model.discrete
        probits = np.maximum.accumulate(special.ndtri(self.at_most(results)).clip(-9, 9))
        found = np.interp(special.ndtri(p), probits, np.log(results) if is_positive else results)
        return np.exp(found) if is_positive else np.ceil(found) if model.discrete else found

    def _around(self, values: Array, sds: Array) -> Array:
        """The possible results that lie so many of their SDs from those that these values of the parameter point to."""
        model, (low, high) = self.model, self._range
        centres, gaps = model.result_at(values, self.size), sds * model.result_sd(values, self.size, self.sigma)
        results = centres * np.exp(gaps / centres) if low >= 0 and not model.discrete else centres + gaps
        results = np.nan_to_num(results, nan=high).clip(low, high)
        return np.unique(results.round() if model.discrete else results)

    def chances(self, edges: Array) -> Array:
        """The probability from each edge up to, but without, the next."""
        below, above = self.at_most(edges - self.model.discrete), self.at_least(edges)
        return np.maximum(np.where(below[1:] < 0.5, np.diff(below), -np.diff(above)), 0)

    def between(self, low: float, high: float) -> float:
        """Ends included; either may be infinite."""
        low, high = max(low, self._range[0]), min(high, self._range[1])
        edges = (np.ceil(low), np.floor(high) + 1) if self.model.discrete else (low, high)
        return float(self.chances(np.array(edges))[0]) if edges[0] < edges[1] else 0.0

    @property
    def _range(self) -> tuple[float, float]:
        low, high = self.model.result_range(self.size)
        return (low, min(high, MOST_RESULT)) if self.model.discrete else (max(low, -1e100) or 1e-100, 1e100)

    def _polished(self, p: Array) -> Array:
        guess, left, right = self.rough_quantile(np.array([p, *np.outer((0.35, 0.65), np.ones(len(p)))]))
        if self.model.discrete:
            return whole_near(lambda k, places: self.at_most(k) >= p[places] - 1e-10, guess, *self._range)
        spread = guess / 2 if self._range[0] > 0 else np.maximum(right - left, abs(guess - left) / 4)
        return invert_near(lambda result, _: self.at_most(result), p, guess, np.maximum(spread, 1e-200), self._range)

    def _bracket(self, part: Distribution, p: Array) -> tuple[Array, Array]:
        """Results either side of each quantile."""
        model = self.model
        if model.discrete:
            most = 2 * model.result_at(float(part.quantile(1e-14, upper=model.rising)), self.size) + 100
            return np.zeros(np.shape(p)), np.full(np.shape(p), np.minimum(most, model.result_range(self.size)[1]))
        exact = model.predictive_quantile(part, p, self.size, self.sigma)
        if exact is None:
            exact = replace(self, prior=part)._polished(p)
        return exact, exact
