"""The mathematics that every conjugate pair shares."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, Generic, TypeVar

import numpy as np

from explorer.base.errors import InputError
from explorer.stats.distributions.distribution import Elicitable, Parametric
from explorer.stats.distributions.mixture import Belief, Mixture, parts_of, pool
from explorer.stats.numerics.search import Real

P = TypeVar("P", bound=Elicitable)


@dataclass(frozen=True)
class Data:
    """Sufficient statistics: the `result` of a study of some `size`, and a `known` constant.

    `kept` is what else is known of the observations, for other questions than the update. NaN is not known.
    """

    result: Real
    size: Real
    known: float = 0.0
    kept: tuple[float, ...] = field(default=(), compare=False)


class Model(ABC, Generic[P]):
    """A sampling model with its conjugate prior `P`. The formulas broadcast over arrays."""

    kind: type[P]
    flat: P
    discrete: ClassVar[bool] = False  # results are whole numbers
    rising: ClassVar[bool] = True  # a larger result points to a larger parameter

    @abstractmethod
    def update(self, prior: P, data: Data) -> P: ...

    @abstractmethod
    def log_likelihood(self, value: Real, data: Data) -> Real: ...

    @abstractmethod
    def estimate(self, data: Data) -> float | None:
        """The maximum-likelihood estimate, if there is one."""

    @abstractmethod
    def result_at(self, value: float, size: Real) -> Real:
        """The result whose estimate is `value`; it need not be whole."""

    @abstractmethod
    def sample_size(self, prior: P, known: float) -> float:
        """How large a study the prior is worth."""

    @abstractmethod
    def with_sample_size(self, mean: Real, size: Real, known: float) -> P: ...

    @abstractmethod
    def sampling_tail(self, value: Real, data: Data, *, upper: bool) -> Real:
        """P(at least this result) if `upper`, else P(at most), when the parameter is `value`."""

    @abstractmethod
    def predictive_tail(self, prior: P, data: Data, *, upper: bool) -> Real:
        """`sampling_tail` averaged over the prior."""

    @abstractmethod
    def draw(self, value: float, known: float, rng: np.random.Generator) -> float:
        """One simulated observation."""

    def predictive_bracket(self, prior: P, p: Real, size: float, known: float) -> tuple[Real, Real]:
        """Results either side of a predictive quantile; the same one twice where it has a closed form."""
        most = 2 * self.result_at(float(prior.quantile(1e-14, upper=True)), size) + 100
        return np.zeros(np.shape(p)), np.full(np.shape(p), min(most, self.result_range(size)[1]))

    def result_range(self, size: Real) -> tuple[Real, Real]:
        return 0.0, math.inf

    def data_of(self, values: Real, sizes: Real, known: float) -> Data:
        """The sufficient statistics of rows of observations."""
        return Data(float(np.sum(values)), float(np.sum(sizes)), known)

    def combine(self, first: Data, second: Data) -> Data:
        return Data(first.result + second.result, first.size + second.size, first.known)

    def with_known(self, data: Data, known: float) -> Data | None:
        """The same observations under another known value; None where their totals do not say enough."""
        return replace(data, known=known)

    def observed(self, data: Data) -> bool:
        return bool(data.size > 0)

    def weights(self, prior: P, data: Data) -> tuple[float, float]:
        """Of the prior mean and the estimate, in the posterior mean."""
        return self.sample_size(prior, data.known), data.size

    def data_share(self, prior: Belief, data: Data) -> float | None:
        """The estimate's weight in the posterior mean; None where that is not an average of it and a prior mean."""
        estimate = self.estimate(data)
        if isinstance(prior, Mixture) or estimate is None:
            return None
        single = self.narrowed(prior)
        of_prior, of_data = self.weights(single, data)
        if not of_prior and not math.isclose(self.update(single, data).mean, estimate, rel_tol=1e-12):
            return None  # a prior with no weight can still add to the events
        return of_data / (of_prior + of_data)

    def vague(self, mean: float, known: float) -> P:
        return self.with_sample_size(mean, 1.0, known)

    def posterior(self, prior: Belief, data: Data) -> Belief:
        """Each component updates by itself, and gains weight as it predicted the data."""
        if not np.ndim(data.size) and not self.observed(data):
            return prior
        if not isinstance(prior, Mixture):
            return self.update(self.narrowed(prior), data)
        stack = self.narrowed(prior.stack)
        each = replace(data, result=np.asarray(data.result)[..., None], size=np.asarray(data.size)[..., None])
        with np.errstate(divide="ignore"):
            logs = np.log(prior.weights) + self.log_evidence(stack, each)
        weights = np.exp(logs - logs.max(-1, keepdims=True))
        return Mixture(weights / weights.sum(-1, keepdims=True), self.update(stack, each))

    def log_marginal(self, prior: Belief, data: Data) -> float | None:
        """None under an improper prior, whose constant is arbitrary."""
        if not prior.proper:
            return None
        if not self.observed(data):
            return 0.0
        if not isinstance(prior, Mixture):
            return float(self.log_evidence(self.narrowed(prior), data))
        logs = np.log(prior.active.weights) + self.log_evidence(self.narrowed(prior.active.stack), data)
        return float(np.logaddexp.reduce(logs))

    def log_evidence(self, prior: P, data: Data) -> Real:
        """Likelihood × prior / posterior, the same at every point; at the posterior mean nothing cancels."""
        posterior = self.update(prior, data)
        at = np.minimum(posterior.mean, np.nextafter(posterior.support[1], 0))
        return self.log_likelihood(at, data) + prior.logpdf(at) - posterior.logpdf(at)

    def tail(self, prior: Belief, data: Data, *, upper: bool) -> Real:
        """The predictive probability of at least (`upper`) or at most this result."""
        tails = (w * self.predictive_tail(self.narrowed(part), data, upper=upper) for w, part in parts_of(prior) if w)
        return np.clip(sum(tails), 0, 1)

    def reduced(self, belief: Belief) -> P:
        """One distribution with the same mean and SD."""
        if not isinstance(belief, Mixture):
            return self.narrowed(belief)
        if len(belief.active.parts) == 1:
            return self.narrowed(belief.active.parts[0][1])
        return self.kind.from_moments(float(belief.mean), belief.sd)

    def robust(self, prior: Belief, weight: float, known: float) -> Mixture:
        if not prior.proper:
            raise InputError("robust needs a proper prior: an improper one has no weight to share.", "robust")
        return pool([(1 - weight, prior), (weight, self.vague(float(prior.mean), known))])

    def narrowed(self, prior: Parametric) -> P:
        if not isinstance(prior, self.kind):
            raise InputError(f"This model needs a {self.kind.name} prior, not {prior}.")
        return prior
