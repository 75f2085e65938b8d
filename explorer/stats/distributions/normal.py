"""The normal distribution."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import special

from explorer.base.formatting import number, rounded
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.special import exceeds


@dataclass(frozen=True)
class Normal(Elicitable):
    """Density exp(-(x-mean)² / 2sd²) / (sd √2π). An infinite `sd` is the flat, improper limit."""

    mean: Floats = field()
    sd: Floats = field()

    name = "Normal"
    tag = "normal"
    parameter_names = ("mean", "sd")
    support = (-math.inf, math.inf)
    strengths = (1e-15, 1e15)

    @classmethod
    def from_mode(cls, mode: Floats, strength: Floats) -> Self:
        return cls(mean=mode, sd=1 / strength)

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        return cls(mean=mean, sd=sd)

    @classmethod
    def through(cls, p: float, x: float, strength: float) -> Self:
        return cls(mean=x - special.ndtri(p) / strength, sd=1 / strength)

    def strength_at(self, x: float) -> float:
        return 1 / float(self.sd)

    def __str__(self) -> str:
        if not self.proper:
            return "Flat"
        sd = float(self.sd)
        mean = rounded(float(self.mean), 12, spread=sd)
        return f"Normal({number(mean, 5, spread=sd).replace(',', '')}, SD {number(sd, 5)})"

    @property
    def proper(self) -> bool:
        return not (exceeds(self.sd, 1e300) or exceeds(-self.sd, 0))

    @property
    def modes(self) -> tuple[float, ...]:
        return (float(self.mean),)

    @property
    def entropy(self) -> float:
        return math.log(self.sd * math.sqrt(2 * math.pi * math.e))

    def logpdf(self, x: Floats) -> Array:
        constant = np.log(self.sd * math.sqrt(2 * math.pi)) if self.proper else 0.0
        return -np.square((x - self.mean) / self.sd) / 2 - constant

    def log_kernel(self, x: Array) -> Array:
        return np.square(x - self.mean) * (-0.5 / self.sd**2)

    def cdf(self, x: Floats) -> Array:
        return special.ndtr((x - self.mean) / self.sd)

    def sf(self, x: Floats) -> Array:
        return special.ndtr((self.mean - x) / self.sd)

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return self.mean + special.ndtri(p) * (-self.sd if upper else self.sd)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return self.rough_quantile(p, upper)
