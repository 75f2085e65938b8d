"""The gamma distribution, and what it becomes under a logarithm or a power."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.stats.distributions.parametric import Elicitable, Parametric
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.search import root
from explorer.stats.numerics.special import LARGE_SHAPE, exceeds, gamma_tail, log_gamma_term


@dataclass(frozen=True)
class ShapeAndRate(Parametric):
    shape: Floats
    rate: Floats

    parameter_names: ClassVar[tuple[str, ...]] = ("shape", "rate")

    @cached_property
    def proper(self) -> bool:
        return not (exceeds(-self.shape, -1e-300) or exceeds(-self.rate, -1e-300))

    @cached_property
    def log_constant(self) -> Floats:
        return self.shape * np.log(self.rate) - special.gammaln(self.shape) if self.proper else 0.0

    @cached_property
    def large(self) -> bool:
        return exceeds(self.shape, LARGE_SHAPE) and self.proper

    def strength_at(self, x: float) -> float:
        return float(self.shape)


class Gamma(ShapeAndRate, Elicitable):
    """Density rate^shape x^(shape-1) e^(-rate x) / Γ(shape) above 0."""

    name = "Gamma"
    tag = "gamma"
    support = (0.0, math.inf)

    @classmethod
    def from_mode(cls, mode: Floats, strength: Floats) -> Self:
        """`strength` is the shape less 1, or the rate where the mode is 0."""
        return cls(shape=strength + 1, rate=strength / mode) if mode else cls(shape=1.0, rate=strength)

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        if mean <= 0:
            raise InputError("No gamma distribution has that mean: it must be above 0.", "mean")
        return cls(shape=rounded((mean / sd) ** 2, 13), rate=rounded(mean / sd**2, 13))

    @classmethod
    def through(cls, p: float, x: float, strength: float) -> Self:
        return cls(shape=strength, rate=special.gammaincinv(strength, p) / x)

    @property
    def mean(self) -> Floats:
        return self.shape / self.rate

    @property
    def sd(self) -> Floats:
        return self.shape**0.5 / self.rate

    @property
    def modes(self) -> tuple[float, ...]:
        return (max(float(self.shape) - 1, 0.0) / float(self.rate),)

    @property
    def entropy(self) -> float:
        mean_log = special.digamma(self.shape) - math.log(self.shape)
        return float(-self.logpdf(self.mean) - (self.shape - 1) * mean_log)

    def logpdf(self, x: Floats) -> Array:
        with np.errstate(all="ignore"):
            plain = special.xlogy(self.shape - 1, x) - self.rate * x + self.log_constant
            if not self.large:
                return plain
            return np.where(x > 0, log_gamma_term(self.shape, self.rate * x) - np.log(x), plain)

    def log_kernel(self, x: Array) -> Array:
        return (self.shape - 1) * np.log(x) - self.rate * x

    def cdf(self, x: Floats) -> Array:
        return gamma_tail(self.shape, self.rate * np.maximum(x, 0), upper=False)

    def sf(self, x: Floats) -> Array:
        return gamma_tail(self.shape, self.rate * np.maximum(x, 0), upper=True)

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return (special.gammainccinv if upper else special.gammaincinv)(self.shape, p) / self.rate


class LogGamma(ShapeAndRate):
    """log x for a gamma x. The Jacobian x raises the power by one."""

    name = "Log-gamma"
    support = (-math.inf, math.inf)

    @property
    def mean(self) -> Floats:
        return special.digamma(self.shape) - np.log(self.rate)

    @property
    def sd(self) -> Floats:
        return np.sqrt(special.zeta(2, self.shape))

    @property
    def modes(self) -> tuple[float, ...]:
        return (math.log(self.shape / self.rate),)

    def logpdf(self, x: Floats) -> Array:
        scaled = self.rate * np.exp(np.minimum(x, 600))
        plain = self.shape * x - scaled + self.log_constant
        return np.where(np.abs(x) < 600, log_gamma_term(self.shape, scaled), plain) if self.large else plain

    def log_kernel(self, x: Array) -> Array:
        """It is measured from near the peak, so that nothing cancels at a large shape."""
        at_peak = np.maximum(self.shape, 1)
        distance = x - np.log(at_peak / self.rate)
        return self.shape * distance - at_peak * np.expm1(np.minimum(distance, 600))

    def cdf(self, x: Floats) -> Array:
        return self._tail(x, upper=False)

    def sf(self, x: Floats) -> Array:
        return self._tail(x, upper=True)

    def _tail(self, x: Floats, *, upper: bool) -> Array:
        log_scaled = x + np.log(self.rate)
        with np.errstate(over="ignore"):
            tail = gamma_tail(self.shape, np.exp(log_scaled), upper=upper)
            # Where e^x underflows, the first term of the series is the whole lower tail.
            log_lower = self.shape * log_scaled - special.gammaln(self.shape + 1)
            return np.where(log_scaled > -600, tail, -np.expm1(log_lower) if upper else np.exp(log_lower))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        x = Gamma(self.shape, 1.0).rough_quantile(p, upper)
        underflown = (np.log(1 - p if upper else p) + special.gammaln(self.shape + 1)) / self.shape
        return np.where(x > 1e-250, np.log(x), underflown) - np.log(self.rate)


class NegativePower(ShapeAndRate, Elicitable):
    """x^-power for a gamma x, worked through the logarithm of x."""

    power: ClassVar[float]
    parameter_names = ("shape", "scale")  # The gamma's rate is a scale here.
    support = (0.0, math.inf)
    heavy_tailed = True

    @classmethod
    def from_mode(cls, mode: Floats, strength: Floats) -> Self:
        if mode <= 0:
            raise InputError("The most likely value must be above 0.")
        return cls(shape=strength, rate=(strength + cls.power) * mode ** (1 / cls.power))

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        if mean <= 0:
            raise InputError("The mean must be above 0.", "mean")

        def unit(log_excess: float) -> "NegativePower":
            return cls(shape=2 * cls.power + math.exp(log_excess), rate=1.0)

        found = unit(root(lambda e: math.log(unit(e).sd / unit(e).mean * mean / sd), -25, 25))
        return cls(shape=found.shape, rate=(mean / found.mean) ** (1 / cls.power))

    @classmethod
    def through(cls, p: float, x: float, strength: float) -> Self:
        return cls(shape=strength, rate=special.gammainccinv(strength, p) * x ** (1 / cls.power))

    @property
    def mean(self) -> Floats:
        with np.errstate(divide="ignore"):
            return self.rate**self.power / special.poch(np.maximum(self.shape - self.power, 0), self.power)

    @property
    def modes(self) -> tuple[float, ...]:
        return (float(self.rate / (self.shape + self.power)) ** self.power,)

    @property
    def entropy(self) -> float:
        mean_log = LogGamma(self.shape, self.rate).mean
        return float(Gamma(self.shape, self.rate).entropy + math.log(self.power) - (self.power + 1) * mean_log)

    def _log_source(self, x: Floats) -> Array:
        return -special.xlogy(1, np.maximum(x, 0)) / self.power

    def logpdf(self, x: Floats) -> Array:
        within = np.clip(x, 5e-324, 1e308)
        of_log = LogGamma(self.shape, self.rate).logpdf(self._log_source(within))
        return np.where(np.less(x, math.inf), of_log - np.log(within) - math.log(self.power), -math.inf)[()]

    def cdf(self, x: Floats) -> Array:
        return LogGamma(self.shape, self.rate).sf(self._log_source(x))

    def sf(self, x: Floats) -> Array:
        return LogGamma(self.shape, self.rate).cdf(self._log_source(x))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return np.exp(-self.power * LogGamma(self.shape, self.rate).rough_quantile(p, not upper))


class InverseGamma(NegativePower):
    """The variance, when the precision is gamma."""

    name = "Inverse-gamma"
    tag = "invgamma"
    power = 1.0

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        if mean <= 0:
            raise InputError("The mean must be above 0.", "mean")
        shape = 2 + (mean / sd) ** 2
        return cls(shape=rounded(shape, 13), rate=rounded(mean * (shape - 1), 13))

    @property
    def sd(self) -> Floats:
        with np.errstate(divide="ignore"):
            return self.mean / np.sqrt(np.maximum(self.shape - 2, 0))


class RootInverseGamma(NegativePower):
    """The standard deviation, when the precision is gamma."""

    name = "Root inverse-gamma"
    tag = "rootinvgamma"
    power = 0.5

    @property
    def sd(self) -> Floats:
        excess = np.maximum(self.shape - 1, 0)
        with np.errstate(all="ignore"):
            # The variance over the squared mean; its two terms cancel at large shapes.
            direct = special.poch(excess + 0.5, 0.5) ** 2 / excess - 1
            series = np.expm1(1 / (4 * excess) - 1 / (96 * excess**3))
            return self.mean * np.sqrt(np.where(excess < 500, direct, series))
