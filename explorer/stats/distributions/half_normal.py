"""The half-normal distribution."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True)
class HalfNormal(Parametric):
    """The size of a Normal(0, scale)."""

    scale: Floats = field()

    name = "Half-normal"
    tag = "halfnormal"
    parameter_names = ("sd",)
    support = (0.0, math.inf)
    breaks = (0.0,)
    modes = (0.0,)

    @property
    def mean(self) -> Floats:
        return self.scale * math.sqrt(2 / math.pi)

    @property
    def sd(self) -> Floats:
        return self.scale * math.sqrt(1 - 2 / math.pi)

    def logpdf(self, x: Floats) -> Array:
        return np.where(np.less(x, 0), -math.inf, Normal(mean=0, sd=self.scale).logpdf(x) + math.log(2))[()]

    def cdf(self, x: Floats) -> Array:
        return special.erf(np.maximum(x, 0) / (self.scale * math.sqrt(2)))

    def sf(self, x: Floats) -> Array:
        return special.erfc(np.maximum(x, 0) / (self.scale * math.sqrt(2)))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return (special.erfcinv if upper else special.erfinv)(p) * self.scale * math.sqrt(2)
