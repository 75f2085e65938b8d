"""The posterior of a prior that is not conjugate."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.stats.distributions.beta import Beta, LogitBeta
from explorer.stats.distributions.distribution import Argument, Distribution
from explorer.stats.distributions.integrated import Integrated
from explorer.stats.distributions.logit_normal import FromLogit
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array
from explorer.stats.numerics.quadrature import BEYOND_REACH

_ACROSS = np.arange(-3, 4)[:, None]


class Weighted(Integrated):
    """A `base` density × a `weight`, which may be a stack of many."""

    base: Distribution
    weight: Parametric

    @cached_property
    def is_stack(self) -> bool:
        return any(np.ndim(value) for value in self.weight.parameters.values())

    @property
    def support(self) -> tuple[float, float]:
        return self.base.support

    @property
    def allowed(self) -> Array:
        return self.base.allowed

    @property
    def breaks(self) -> Sequence[float]:
        return self.base.breaks

    @cached_property
    def landmarks(self) -> Array:
        weight = self.weight
        if not self.is_stack and weight.proper and weight.sd < 1e-11 * np.abs(weight.mean):
            raise InputError(BEYOND_REACH)
        return np.append(self.base.landmarks, marks_across(self.weight))

    @cached_property
    def _log_weight(self) -> Callable[[Array], Array]:
        return self.weight.log_kernel if self.is_stack else self.weight.logpdf

    def log_shape(self, x: Array) -> Array:
        return self._log_weight(x) + self.base.logpdf(x)


@dataclass(frozen=True, eq=False)
class Product(Weighted):
    base: Distribution
    weight: Parametric


@dataclass(frozen=True, eq=False)
class Updated(Distribution):
    """Prior × likelihood, scaled to area 1."""

    prior: Distribution
    model: AnyModel
    data: Studies

    tag = "updated"

    @property
    def arguments(self) -> Sequence[Argument]:
        return self.prior, float(self.data.result), float(self.data.size), self.data.known_sd or self.data.known_mean

    def __str__(self) -> str:
        return f"{self.prior}, updated"


class Reweighted(Updated, Weighted):
    @property
    def base(self) -> Distribution:  # type: ignore[override]
        return self.prior

    @cached_property
    def weight(self) -> Parametric:  # type: ignore[override]
        return self.model.scaled_likelihood(self.data)


class LogitReweighted(Updated, FromLogit):
    """For a model whose conjugate prior is a beta."""

    prior: FromLogit
    data: Data

    @cached_property
    def logit(self) -> Distribution:
        likelihood = self.model.scaled_likelihood(self.data, Beta(alpha=0, beta=0))  # which is flat on the logit scale
        return Product(self.prior.logit, LogitBeta(likelihood.alpha, likelihood.beta))


@np.errstate(all="ignore")
def marks_across(weight: Parametric) -> Array:
    """Points across each member of a stack. They lie on lattices of powers of 2, so that like members share them."""
    if not weight.proper and not any(np.ndim(value) for value in weight.parameters.values()):
        return np.empty(0)
    step = np.exp2(np.ceil(np.log2(2 * np.atleast_1d(weight.sd))))
    marks = np.unique((np.round(weight.mean / step) + _ACROSS) * step)
    return marks[abs(marks) < math.inf]
