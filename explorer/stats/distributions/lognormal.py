"""The lognormal distribution."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True)
class LogNormal(Parametric):
    """Its logarithm is Normal(mu, sigma)."""

    mu: Floats
    sigma: Floats

    name = "Lognormal"
    tag = "lognormal"
    parameter_names = ("mu", "sigma")
    support = (0.0, math.inf)

    @property
    def log(self) -> Normal:
        return Normal(mean=self.mu, sd=self.sigma)

    @property
    def heavy_tailed(self) -> bool:
        return bool(np.any(self.sigma > 0.6))

    @property
    def mean(self) -> Floats:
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
        return np.exp(self.log.quantile(p, upper=upper))


def _log(x: Floats) -> Array:
    return special.xlogy(1, np.maximum(x, 0))
