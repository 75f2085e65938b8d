"""The half-t prior, which with one degree of freedom is the half-Cauchy."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from explorer.base.formatting import number
from explorer.families.named.kind import DEGREES_OF_FREEDOM, FITTED_DF, LOG_LINE, Named, Spelling, spread_key
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.distributions.student import StudentT
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True)
class HalfT(Parametric):
    """The size of a Student's t that is centred on 0."""

    scale: Floats
    df: Floats

    name = "Half-t"
    tag = "halft"
    parameter_names = ("scale", "df")
    support = (0.0, math.inf)
    breaks = (0.0,)
    modes = (0.0,)

    def __str__(self) -> str:
        scale = number(float(self.scale), 5)
        if self.df == 1:
            return f"Half-Cauchy(scale {scale})"
        return f"Half-t(scale {scale}, {number(float(self.df), 5)} df)"

    @property
    def _whole(self) -> StudentT:
        return StudentT(0, self.scale, self.df)

    @property
    def heavy_tailed(self) -> bool:
        return self._whole.heavy_tailed

    @property
    def mean(self) -> Floats:
        if self.df <= 1:
            return math.inf
        return 2 * self.scale * np.sqrt(self.df / math.pi) * special.poch(self.df / 2, 0.5) / (self.df - 1)

    @property
    def sd(self) -> Floats:
        if self.df <= 2:
            return math.inf
        return np.sqrt(self._whole.sd**2 - self.mean**2)

    def logpdf(self, x: Floats) -> Array:
        return np.where(np.less(x, 0), -math.inf, self._whole.logpdf(x) + math.log(2))[()]

    def cdf(self, x: Floats) -> Array:
        """Near 0, taking the upper tail from 1 would lose the digits."""
        squared = np.square(np.clip(x / self.scale, 0, 1))
        near_zero = special.betainc(0.5, self.df / 2, squared / (self.df + squared))
        return np.where(squared < 1, near_zero, 1 - self.sf(x))[()]

    def sf(self, x: Floats) -> Array:
        return 2 * self._whole.sf(np.maximum(x, 0))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        above = p if upper else 1 - p
        return self._whole.quantile(above / 2, upper=True)


HALF_T = Named(
    HalfT.tag,
    "Half-t (half-Cauchy at 1 df)",
    (spread_key("scale", "Prior scale"), DEGREES_OF_FREEDOM),
    HalfT,
    LOG_LINE,
    lambda centre, spread: (math.exp(centre + 0.45), FITTED_DF),
    density=r"\frac{2\,\Gamma(($df+1)/2)}{\Gamma($df/2)\cdot$scale\sqrt{$df\,\pi}}"
    r"\left(1+\frac{$x^2}{$df\cdot$scale^2}\right)^{-($df+1)/2}",
    spelling=Spelling(
        scipy="stats.t({1}, scale={0})",
        r=("t", "df = {1}"),
        pymc=("HalfStudentT", "nu={1}, sigma={0}"),
        stan=("student_t", "{1}, 0, {0}"),
        jags="dt(0, 1 / {0}^2, {1})",
        logs={
            "scipy": "np.log(2) + stats.t({1}, scale={0}).logpdf({x})",
            "r": "log(2 / {0}) + dt({x} / {0}, df = {1}, log = TRUE)",
            "stan": "log(2) + student_t_lpdf({x} | {1}, 0, {0})",
        },
        is_half=True,
    ),
    public_name="HalfT",
    about="The size of a StudentT(0, scale, df). With a df of 1 it is the half-Cauchy.",
)
