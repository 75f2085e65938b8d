"""A sampling model and its conjugate prior: the formulas that each family supplies."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeAlias, TypeGuard, TypeVar

import numpy as np

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.parametric import Parametric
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

    A model must give the four attributes that have no value here, and every abstract method. The rest are overridden
    only where their docstrings say so, or for speed. `sigma` is the known SD, where there is one.
    """

    kind: type[P]
    flat: P
    discrete: ClassVar[bool]  # Results are whole numbers.
    rising: ClassVar[bool]  # A larger result points to a larger parameter.
    has_nuisance: ClassVar[bool] = False  # The prior covers a second parameter too, so it can only be conjugate.
    is_ratio: ClassVar[bool] = False  # The parameter and the results are centred and averaged as logarithms.

    def __init__(self) -> None:
        if lacking := [name for name in ("kind", "flat", "discrete", "rising") if not hasattr(self, name)]:
            raise TypeError(f"{type(self).__name__} must declare {', '.join(lacking)}.")

    # Bayes' theorem.

    @abstractmethod
    def update(self, prior: P, data: Studies) -> P: ...

    @abstractmethod
    def log_likelihood(self, value: Floats, data: Studies) -> Array: ...

    @abstractmethod
    def estimate(self, data: Data) -> float | None:
        """Return the maximum-likelihood estimate, if there is one."""

    def check(self, data: Data) -> None:
        """Raise InputError for totals that cannot occur together."""

    def observed(self, data: Studies) -> bool:
        """Say whether there are data. Override this if a study of size 0 can have a result."""
        return exceeds(data.size, 0)

    def pooled(self, first: Data, second: Data) -> Data:
        """Return data whose likelihood is the product of these two's. Override this unless results add up."""
        return Data(first.result + second.result, first.size + second.size)

    def scaled_likelihood(self, data: Studies, flat: P | None = None) -> P:
        """A likelihood takes no Jacobian, so on any scale it is the posterior of the prior that is flat there."""
        return self.update(flat or self.flat, data)

    def log_evidence(self, prior: P, data: Studies) -> Array:
        """Likelihood × prior / posterior, the same at every point; at the posterior mean nothing cancels."""
        posterior = self.update(prior, data)
        at = np.minimum(posterior.mean, np.nextafter(posterior.support[1], 0))
        return self.log_likelihood(at, data) + prior.logpdf(at) - posterior.logpdf(at)

    @property
    def support(self) -> tuple[float, float]:
        """The parameter's whole range; a prior may use less."""
        return self.kind.support

    def is_conjugate(self, prior: Distribution) -> TypeGuard[P]:
        """Say whether it is a single distribution of the model's own kind."""
        return type(prior) is self.kind

    # What a prior is worth.

    @abstractmethod
    def sample_size(self, prior: P, sigma: float) -> Floats:
        """Return how large a study the prior is worth."""

    @abstractmethod
    def with_sample_size(self, mean: Floats, size: Floats, sigma: float, like: Distribution | None = None) -> P:
        """Return the prior with this centre and sample size. Whatever those do not settle is as in `like`."""

    @abstractmethod
    def weights(self, prior: P, data: Data) -> tuple[float, float]:
        """Return the weights of the prior mean and of the estimate, in the posterior mean."""

    def centre(self, prior: Distribution) -> float:
        """Return the centre that `with_sample_size` would take."""
        if self.is_ratio or not math.isfinite(prior.mean):
            return float(prior.quantile(0.5))
        return float(prior.mean)

    def vague(self, mean: Floats, sigma: float) -> P:
        """Return the usual vague component, which is worth one observation."""
        return self.with_sample_size(mean, 1.0, sigma)

    def information(self, value: Array, sigma: float) -> Floats:
        """Return Fisher's information in one unit of size. Without this and the next, a mixture has no ELIR size."""
        return math.nan

    def local_size(self, prior: P, sigma: float) -> float:
        """Return the prior's mean of −(log density)″ / `information`, or NaN where that diverges."""
        return math.nan

    # The results of a study.

    @abstractmethod
    def result_at(self, value: Floats, size: Floats) -> Floats:
        """Return the result whose estimate is `value`; it need not be whole."""

    @abstractmethod
    def result_range(self, size: Size) -> tuple[float, float | Size]: ...

    @abstractmethod
    def result_sd(self, value: Floats, size: Floats, sigma: float) -> Floats:
        """Return the SD of the result, roughly, for placing a search."""

    @abstractmethod
    def pivot(self, data: Studies, *, upper: bool) -> tuple[Parametric, Floats]:
        """As the parameter moves, the chance of at least (`upper`) or at most the result follows this cdf or sf.

        Where that chance does not depend on the parameter, the second value is the chance; elsewhere it is NaN.
        """

    @abstractmethod
    def predictive_tail(self, prior: P, data: Studies, *, upper: bool) -> Array:
        """Return that chance averaged over the prior."""

    def predictive_quantile(self, prior: P, p: Array, size: float, sigma: float) -> Array | None:
        """Return the quantiles of the result under the prior, if there is a formula that spares a search."""
        return None


AnyModel: TypeAlias = Model[Any]
