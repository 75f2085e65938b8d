"""The joint distribution of a normal's mean and precision."""

import math
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.formatting import number
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import RootInverseGamma
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.distributions.student import StudentT
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True)
class NormalGamma(Parametric):
    """The precision τ is Gamma(shape, rate), and given it the mean is Normal(centre, 1/√(mean_size τ)).

    As a distribution of one variable it is the mean's, which is Student's t.
    """

    centre: Floats
    mean_size: Floats
    shape: Floats
    rate: Floats

    name = "Normal-gamma"
    tag = "normalgamma"
    parameter_names = ("mean", "mean_size", "shape", "rate")
    support = (-math.inf, math.inf)

    def __str__(self) -> str:
        if self == REFERENCE:
            return "Reference, 1/σ²"
        centre = number(float(self.centre), 5, spread=float(self.of_mean.scale) if self.proper else None)
        rest = (number(float(value), 5) for value in (self.mean_size, self.shape, self.rate))
        return f"{self.name}({', '.join(text.replace(',', '') for text in (centre, *rest))})"

    @cached_property
    def proper(self) -> bool:
        return bool(np.all((self.mean_size > 0) & (self.shape > 0) & (self.rate > 0)))

    @cached_property
    def of_mean(self) -> StudentT:
        return self.of_sample_mean(math.inf)

    @np.errstate(all="ignore")
    def of_sample_mean(self, size: Floats) -> StudentT:
        """What it predicts for the mean of that many measurements."""
        variance = np.divide(self.rate, self.shape) * (np.divide(1, self.mean_size) + 1 / size)
        return StudentT(self.centre, np.sqrt(variance), 2 * self.shape)

    @property
    def of_sd(self) -> RootInverseGamma:
        return RootInverseGamma(self.shape, self.rate)

    @property
    def heavy_tailed(self) -> bool:
        return self.of_mean.heavy_tailed

    @property
    def mean(self) -> Floats:
        return self.of_mean.mean

    @property
    def sd(self) -> Floats:
        return self.of_mean.sd

    @property
    def modes(self) -> tuple[float, ...]:
        return self.of_mean.modes

    @np.errstate(over="ignore")
    def logpdf(self, x: Floats) -> Array:
        if self.proper:
            return self.of_mean.logpdf(x)
        return -special.xlogy(self.shape + 0.5, self.rate + self.mean_size * np.square(x - self.centre) / 2)

    def cdf(self, x: Floats) -> Array:
        return self.of_mean.cdf(x)

    def sf(self, x: Floats) -> Array:
        return self.of_mean.sf(x)

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return self.of_mean.rough_quantile(p, upper)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return self.of_mean.quantile(p, upper=upper)


REFERENCE = NormalGamma(centre=0, mean_size=0, shape=-0.5, rate=0)


@dataclass(frozen=True)
class Joint:
    """The other sides of a normal-gamma, or of a mixture of them."""

    belief: Distribution

    @cached_property
    def parts(self) -> list[tuple[float, NormalGamma]]:
        return [(weight, part) for weight, part in self.belief.components if weight and isinstance(part, NormalGamma)]

    @property
    def sd(self) -> Distribution:
        return _pooled([(weight, part.of_sd) for weight, part in self.parts])

    @property
    def next_observation(self) -> Distribution:
        return _pooled([(weight, part.of_sample_mean(1)) for weight, part in self.parts])

    def mean_given(self, sd: float) -> Distribution:
        """Return the distribution of the mean, once the SD is known."""
        if self.belief == REFERENCE:
            return Normal(mean=0, sd=math.inf)
        normals = [Normal(mean=part.centre, sd=sd / math.sqrt(part.mean_size)) for _, part in self.parts]
        if len(normals) == 1:
            return normals[0]
        weights = special.softmax([math.log(weight) + part.of_sd.logpdf(sd) for weight, part in self.parts])
        return Mixture.of(zip(weights.tolist(), normals, strict=True))

    def sample_sd_below(self, sd: float, size: float) -> float:
        """Return the chance that a sample of this size has a smaller SD. Its scaled variance has an F distribution."""
        chances = (
            weight * special.fdtr(size - 1, 2 * part.shape, sd**2 * part.shape / part.rate)
            for weight, part in self.parts
        )
        return float(sum(chances))

    def density(self, means: Array, sds: Array) -> Array:
        """Rows are SDs and columns are means."""
        sds = sds[:, None]
        return sum(
            weight * part.of_sd.pdf(sds) * Normal(mean=part.centre, sd=sds / np.sqrt(part.mean_size)).pdf(means)
            for weight, part in self.parts
        ) + np.zeros(())


def _pooled(parts: list[tuple[float, Distribution]]) -> Distribution:
    return Mixture.of(parts) if len(parts) > 1 else parts[0][1]
