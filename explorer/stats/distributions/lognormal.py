"""The lognormal distribution."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True)
class LogNormal(Elicitable):
    """Its logarithm is Normal(mu, sigma). An infinite `sigma` is the improper limit that is flat in the logarithm.

    It is fitted to judgements as it looks on a log axis, so `from_mode` and `entropy` are those of the logarithm.
    """

    mu: Floats
    sigma: Floats

    name = "Lognormal"
    tag = "lognormal"
    parameter_names = ("mu", "sigma")
    support = (0.0, math.inf)
    strengths = (1 / 15, 1e6)

    @classmethod
    def from_mode(cls, mode: Floats, strength: Floats) -> Self:
        if mode <= 0:
            raise InputError("The most likely value must be above 0.")
        return cls(np.log(mode), 1 / strength)

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        if mean <= 0:
            raise InputError("The mean must be above 0.", "mean")
        variance = math.log1p((sd / mean) ** 2)
        return cls(math.log(mean) - variance / 2, math.sqrt(variance))

    @classmethod
    def through(cls, p: float, x: float, strength: float) -> Self:
        return cls(math.log(x) - special.ndtri(p) / strength, 1 / strength)

    def strength_at(self, x: float) -> float:
        return 1 / float(self.sigma)

    def __str__(self) -> str:
        if not self.proper:
            return "Flat in the logarithm"
        median, sigma = float(np.exp(np.clip(self.mu, -700, 700))), float(self.sigma)
        return f"Lognormal(median {number(median, 5, spread=median * sigma)}, log SD {number(sigma, 5)})"

    @property
    def proper(self) -> bool:
        return self.log.proper

    @property
    def entropy(self) -> float:
        return self.log.entropy

    @cached_property
    def log(self) -> Normal:
        return Normal(mean=self.mu, sd=self.sigma)

    @property
    def heavy_tailed(self) -> bool:
        return bool(np.any(self.sigma > 0.6))

    @property
    def mean(self) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(self.mu + self.sigma**2 / 2)

    @property
    def sd(self) -> Floats:
        with np.errstate(over="ignore"):
            return self.mean * np.exp(self.sigma**2 / 2) * np.sqrt(-np.expm1(-(self.sigma**2)))

    @property
    def modes(self) -> tuple[float, ...]:
        return (math.exp(self.mu - self.sigma**2),)

    def logpdf(self, x: Floats) -> Array:
        with np.errstate(invalid="ignore"):
            return np.fmax(self.log.logpdf(_log(x)) - _log(x), -math.inf)

    def cdf(self, x: Floats) -> Array:
        return self.log.cdf(_log(x))

    def sf(self, x: Floats) -> Array:
        return self.log.sf(_log(x))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(self.log.quantile(p, upper=upper))

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return self.rough_quantile(p, upper)

    def log_kernel(self, x: Array) -> Array:
        return self.log.log_kernel(_log(x)) - _log(x)


FLAT_IN_LOGS = LogNormal(0, math.inf)


def _log(x: Floats) -> Array:
    return special.xlogy(1, np.maximum(x, 0))
