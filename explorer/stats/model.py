"""A sampling model and its conjugate prior: the formulas that each family supplies."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, TypeAlias, TypeGuard, TypeVar

import numpy as np

from explorer.base.errors import InputError
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.parametric import Elicitable, Parametric
from explorer.stats.elicit import fit_quantiles
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.special import exceeds

P = TypeVar("P", bound=Parametric)
Size = TypeVar("Size", float, Array)


@dataclass(frozen=True)
class Studies:
    """Sufficient statistics of one study or of many."""

    result: Floats
    size: Floats
    known_sd: float = 0.0  # of one measurement, where the model takes it as known
    sample_sd: float = 0.0  # of the measurements, where the model infers the SD from it
    known_mean: float = 0.0  # about which a sum of squares is taken

    @property
    def are_many(self) -> bool:
        return bool(getattr(self.result, "ndim", 0) or getattr(self.size, "ndim", 0))

    def with_totals(self, result: Floats, size: Floats) -> "Studies":
        return Studies(result, size, self.known_sd, self.sample_sd)

    def beside_an_axis(self) -> "Studies":
        """To broadcast against a mixture's components, or a discrete prior's values."""
        return self.with_totals(np.asarray(self.result)[..., None], np.asarray(self.size)[..., None])


@dataclass(frozen=True)
class Data(Studies):
    """The data of one study, with what other questions than the update need to know of them."""

    result: float
    size: float
    # Of the single measurements. They are NaN where only totals were given.
    measured_mean: float = field(default=math.nan, compare=False)
    measured_sd: float = field(default=math.nan, compare=False)


class Model(ABC, Generic[P]):
    """A sampling model with its conjugate prior `P`. The formulas broadcast over arrays.

    `sigma` is the SD of one measurement, which only the models of a normal mean use.
    """

    kind: type[P]
    flat: P
    discrete: ClassVar[bool] = False  # results are whole numbers
    has_nuisance: ClassVar[bool] = False  # the prior covers a second parameter too, so it can only be conjugate
    rising: ClassVar[bool] = True  # a larger result points to a larger parameter

    @abstractmethod
    def update(self, prior: P, data: Studies) -> P: ...

    @abstractmethod
    def log_likelihood(self, value: Floats, data: Studies) -> Array: ...

    @abstractmethod
    def estimate(self, data: Data) -> float | None:
        """The maximum-likelihood estimate, if there is one."""

    @abstractmethod
    def result_at(self, value: Floats, size: Floats) -> Floats:
        """The result whose estimate is `value`; it need not be whole."""

    @abstractmethod
    def sample_size(self, prior: P, sigma: float) -> Floats:
        """How large a study the prior is worth."""

    def information(self, value: Array, sigma: float) -> Floats:
        """Fisher's, in one unit of size. With the next, only where the prior is of one parameter."""
        raise NotImplementedError

    def local_size(self, prior: P, sigma: float) -> float:
        """The prior's mean of −(log density)″ / `information`; NaN where that diverges."""
        raise NotImplementedError

    @abstractmethod
    def with_sample_size(self, mean: Floats, size: Floats, sigma: float, like: Distribution | None = None) -> P:
        """Where those two do not settle the prior, the rest is `like`'s."""

    def centre(self, prior: Distribution) -> float:
        """The mean that `with_sample_size` would take."""
        return float(prior.mean if math.isfinite(prior.mean) else prior.quantile(0.5))

    @abstractmethod
    def pivot(self, data: Studies, *, upper: bool) -> tuple[Parametric, Floats]:
        """As the parameter moves, `sampling_tail` follows this distribution's cdf or sf.

        Where it does not depend on the parameter, the second value is that tail; elsewhere NaN.
        """

    def sampling_tail(self, value: Floats, data: Studies, *, upper: bool) -> Array:
        """P(at least this result) if `upper`, else P(at most), when the parameter is `value`."""
        pivot, fixed = self.pivot(data, upper=upper)
        return np.where(np.isnan(fixed), (pivot.cdf if upper == self.rising else pivot.sf)(value), fixed)[()]

    def result_sd(self, value: Floats, size: Floats, sigma: float) -> Floats:
        """Roughly, for placing a search."""
        return np.sqrt(self.result_at(value, size)) + 1

    @abstractmethod
    def predictive_tail(self, prior: P, data: Studies, *, upper: bool) -> Array:
        """`sampling_tail` averaged over the prior."""

    @abstractmethod
    def draw(self, value: float, like: Data, rng: np.random.Generator) -> float:
        """Simulate one observation, with the known values of `like`."""

    def check(self, data: Data) -> None:
        """Raise InputError for totals that cannot occur together."""

    def predictive_quantile(self, prior: P, p: Array, size: float, sigma: float) -> Array:
        """Only a model whose results are continuous needs it."""
        raise NotImplementedError

    def result_range(self, size: Size) -> tuple[float, float | Size]:
        return 0.0, math.inf

    def data_of(self, values: Array, sizes: Array, like: Data, sds: Floats = 0.0) -> Data:
        """Return the sufficient statistics of rows of observations, with the known values of `like`.

        A row of measurements can be the mean of several, and `sds` then has their SD.
        """
        return replace(like, result=float(np.sum(values)), size=float(np.sum(sizes)))

    def combine(self, first: Data, second: Data) -> Data:
        return replace(first, result=first.result + second.result, size=first.size + second.size)

    def pooled(self, first: Data, second: Data) -> Data:
        """Return data whose likelihood is the product of these two's, whatever their known values."""
        return Data(first.result + second.result, first.size + second.size)

    def restated(self, data: Data, like: Data) -> Data | None:
        """Return the same observations with the known values of `like`, or None if the totals do not say enough."""
        return replace(data, known_sd=like.known_sd)

    def observed(self, data: Studies) -> bool:
        return exceeds(data.size, 0)

    def weights(self, prior: P, data: Data) -> tuple[float, float]:
        """Of the prior mean and the estimate, in the posterior mean."""
        return float(self.sample_size(prior, data.known_sd)), data.size

    def vague(self, mean: Floats, sigma: float) -> P:
        """Return the usual vague component, which is worth one observation."""
        return self.with_sample_size(mean, 1.0, sigma)

    def scaled_likelihood(self, data: Studies, flat: P | None = None) -> P:
        """A likelihood takes no Jacobian, so on any scale it is the posterior of the prior that is flat there."""
        return self.update(flat or self.flat, data)

    def log_evidence(self, prior: P, data: Studies) -> Array:
        """Likelihood × prior / posterior, the same at every point; at the posterior mean nothing cancels."""
        posterior = self.update(prior, data)
        at = np.minimum(posterior.mean, np.nextafter(posterior.support[1], 0))
        return self.log_likelihood(at, data) + prior.logpdf(at) - posterior.logpdf(at)

    def log_evidence_at(self, value: float, prior: Distribution, data: Studies) -> Array:
        """`log_evidence` were the parameter known to be `value`."""
        return self.log_likelihood(value, data)

    @property
    def support(self) -> tuple[float, float]:
        """The parameter's whole range; a prior may use less."""
        return self.kind.support

    def is_conjugate(self, prior: Distribution) -> TypeGuard[P]:
        """A single distribution of the model's own kind."""
        return type(prior) is self.kind

    def nearest_conjugate(self, prior: Distribution) -> P:
        """The one with the same mean and SD; where those do not exist, the same quartiles."""
        if not prior.active.is_mixture and self.is_conjugate(only := prior.active.components[0][1]):
            return only
        if not (prior.proper and prior.sd):
            lack = "all its weight on one value" if prior.proper else "no finite area"
            raise InputError(f"{prior} has {lack}, so no {self.kind.name.lower()} distribution matches it.")
        return self.matched(prior)

    def counterpart(self, other: Distribution, data: Data) -> P:
        """In round numbers, a prior like one that a twin model had beside those data."""
        raise NotImplementedError

    def matched(self, prior: Distribution) -> P:
        kind = self.kind
        assert issubclass(kind, Elicitable)
        if math.isfinite(prior.sd):
            return kind.from_moments(float(prior.mean), float(prior.sd))
        return fit_quantiles(kind, [(p, float(prior.quantile(p))) for p in (0.25, 0.75)])


AnyModel: TypeAlias = Model[Any]
