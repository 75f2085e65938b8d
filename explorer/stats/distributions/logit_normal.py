"""Probabilities that are worked through their logit, which keeps the weight that lies within 1e-16 of 1."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.formatting import number
from explorer.stats.distributions.distribution import Distribution, WithMoments
from explorer.stats.distributions.normal import Normal
from explorer.stats.numerics.arrays import Array, Floats, clipped
from explorer.stats.numerics.turns import Turn, find_turns


class FromLogit(WithMoments):
    support = (0.0, 1.0)

    @property
    @abstractmethod
    def logit(self) -> Distribution: ...

    @cached_property
    def moments(self) -> tuple[float, float]:
        return self.logit.quadrature.moments(special.expit)

    @cached_property
    def landmarks(self) -> Array:
        return special.expit(self.logit.landmarks)

    def grid_points(self) -> Array:
        return special.expit(self.logit.grid)

    @cached_property
    def turns(self) -> list[Turn]:
        """A wide normal's two peaks can be closer to the ends than floating point shows."""
        grid = np.union1d(self.logit.grid[1:-1], np.sinh(np.linspace(-16, 16, 65)))
        return [turn._replace(at=float(special.expit(turn.at))) for turn in find_turns(self._log_height, grid)]

    def _log_height(self, z: Floats) -> Array:
        return self.logit.logpdf(z) - special.log_expit(z) - special.log_expit(-z)

    def logpdf(self, x: Floats) -> Array:
        with np.errstate(invalid="ignore"):
            return np.fmax(self._log_height(_logit(x)), -math.inf)

    def cdf(self, x: Floats) -> Array:
        return self.logit.cdf(_logit(x))

    def sf(self, x: Floats) -> Array:
        return self.logit.sf(_logit(x))

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return special.expit(self.logit.quantile(p, upper=upper))


@dataclass(frozen=True)
class LogitNormal(FromLogit):
    """Its logit is Normal(mu, sigma). Past a sigma of about √2 it has two peaks."""

    mu: float
    sigma: float

    tag = "logitnormal"

    def __str__(self) -> str:
        return f"Logit-normal({number(self.mu, 5)}, {number(self.sigma, 5)})"

    @property
    def parameters(self) -> dict[str, float]:
        return {"mu": self.mu, "sigma": self.sigma}

    @cached_property
    def logit(self) -> Normal:
        return Normal(mean=self.mu, sd=self.sigma)


def _logit(x: Floats) -> Array:
    return special.logit(clipped(x, 0, 1))
