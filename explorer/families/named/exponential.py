"""The exponential prior."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.families.named.kind import LOG_LINE, Named, Spelling, spread_key
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True)
class Exponential(Parametric):
    """Density rate × e^(-rate x) above 0."""

    rate: Floats

    name = "Exponential"
    tag = "exponential"
    parameter_names = ("rate",)
    support = (0.0, math.inf)
    breaks = (0.0,)
    modes = (0.0,)

    @property
    def mean(self) -> Floats:
        return 1 / self.rate

    @property
    def sd(self) -> Floats:
        return 1 / self.rate

    def logpdf(self, x: Floats) -> Array:
        return np.where(np.less(x, 0), -math.inf, np.log(self.rate) - self.rate * x)[()]

    def cdf(self, x: Floats) -> Array:
        return -np.expm1(-self.rate * np.maximum(x, 0))

    def sf(self, x: Floats) -> Array:
        return np.exp(-self.rate * np.maximum(x, 0))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        log_above = np.log(p) if upper else np.log1p(-p)
        return -log_above / self.rate


EXPONENTIAL = Named(
    Exponential.tag,
    "Exponential",
    (spread_key("rate", "Prior rate (1 / its mean)"),),
    Exponential,
    LOG_LINE,
    lambda centre, spread: (math.exp(-centre - 0.6),),
    density=r"$rate\,e^{-$rate\,$x}",
    spelling=Spelling(
        scipy="stats.expon(scale=1 / {0})",
        r=("exp", "rate = {0}"),
        pymc=("Exponential", "lam={0}"),
        stan=("exponential", "{0}"),
        jags="dexp({0})",
    ),
    public_name="Exponential",
    about="The exponential distribution, whose mean is 1 / rate.",
)
