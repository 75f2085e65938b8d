"""Student's t distribution."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from explorer.base.formatting import number
from explorer.stats.distributions.beta import LogitBeta
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.special import exceeds


@dataclass(frozen=True)
class StudentT(Parametric):
    """Density in proportion to (1 + z²/df)^-(df+1)/2, where z = (x - location) / scale."""

    location: Floats
    scale: Floats
    df: Floats

    name = "Student t"
    tag = "t"
    parameter_names = ("location", "scale", "df")
    support = (-math.inf, math.inf)

    def __str__(self) -> str:
        location, scale, df = map(float, self.arguments)  # type: ignore[arg-type]
        return f"t({number(location, 5, spread=scale).replace(',', '')}, scale {number(scale, 5)}, {number(df, 5)} df)"

    @property
    def heavy_tailed(self) -> bool:
        return exceeds(-self.df, -5)

    @property
    def mean(self) -> Floats:
        return np.where(self.df > 1, self.location, math.inf)[()]

    @property
    def sd(self) -> Floats:
        with np.errstate(divide="ignore"):
            return self.scale * np.sqrt(self.df / np.maximum(self.df - 2, 0))

    @property
    def modes(self) -> tuple[float, ...]:
        return (float(self.location),)

    def logpdf(self, x: Floats) -> Array:
        constant = np.log(special.poch(self.df / 2, 0.5) / (self.scale * np.sqrt(self.df * math.pi)))
        with np.errstate(over="ignore"):
            return constant - (self.df + 1) / 2 * np.log1p(np.square((x - self.location) / self.scale) / self.df)

    def cdf(self, x: Floats) -> Array:
        return self._below((x - self.location) / self.scale)

    def sf(self, x: Floats) -> Array:
        return self._below((self.location - x) / self.scale)

    @property
    def _overflows(self) -> bool:
        """Whether its tail is so heavy that it still has weight where z² overflows."""
        return bool(np.any((self.df > 0) & (self.df < 0.5)))

    def _below(self, z: Floats) -> Array:
        plain = special.stdtr(self.df, z)
        if not self._overflows:
            return plain
        far = LogitBeta(self.df / 2, 0.5).cdf(np.log(self.df) - 2 * np.log(np.maximum(np.abs(z), 1e100))) / 2
        return np.where(np.abs(z) < 1e100, plain, np.where(z < 0, far, 1 - far))[()]

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return self.location + special.stdtrit(self.df, p) * (-self.scale if upper else self.scale)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        if self._overflows:
            return super().quantile(p, upper=upper)
        return self.rough_quantile(p, upper)
