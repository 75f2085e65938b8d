"""The beta distribution, and what it becomes on the logit and odds scales."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.errors import InputError
from explorer.base.formatting import number, rounded
from explorer.stats.distributions.parametric import Elicitable, Parametric
from explorer.stats.numerics.arrays import Array, Floats, clipped
from explorer.stats.numerics.special import LARGE_SHAPE, beta_upper_tail, exceeds, log_gamma_peak, log_gamma_term


@dataclass(frozen=True)
class TwoShapes(Parametric):
    alpha: Floats
    beta: Floats

    parameter_names = ("alpha", "beta")

    @cached_property
    def proper(self) -> bool:
        return not (exceeds(-self.alpha, -1e-300) or exceeds(-self.beta, -1e-300))

    @cached_property
    def log_constant(self) -> Floats:
        return -special.betaln(self.alpha, self.beta) if self.proper else 0.0

    def log_term(self, x: Floats, rest: Floats) -> Array:
        """log(x^alpha rest^beta / B(alpha, beta)) for x + rest = 1, exact at large shapes."""
        total = self.alpha + self.beta
        return log_gamma_term(self.alpha, total * x) + log_gamma_term(self.beta, total * rest) - log_gamma_peak(total)

    @cached_property
    def large(self) -> bool:
        return exceeds(self.alpha + self.beta, LARGE_SHAPE) and self.proper


class Beta(TwoShapes, Elicitable):
    """Density x^(alpha-1) (1-x)^(beta-1) / B(alpha, beta) on 0 to 1."""

    name = "Beta"
    tag = "beta"
    support = (0.0, 1.0)

    @classmethod
    def from_mode(cls, mode: Floats, strength: Floats) -> Self:
        """`strength` is the concentration less 2."""
        return cls(alpha=mode * strength + 1, beta=(1 - mode) * strength + 1)

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        if not 0 < mean < 1:
            raise InputError("No beta distribution has that mean: it must lie strictly between 0 and 1.", "mean")
        total = mean * (1 - mean) / sd**2 - 1
        if total < 1e-9:
            raise InputError(
                f"No beta distribution has mean {number(mean)} and SD {number(sd)}: with that mean, sd must be "
                f"below {number(math.sqrt(mean * (1 - mean)))}, which already puts all the weight on 0 and 1.",
                "mean",
                "sd",
            )
        # Rounding noise must not turn the flat Beta(1, 1) into a U.
        return cls(alpha=rounded(mean * total, 13), beta=rounded((1 - mean) * total, 13))

    @classmethod
    def through(cls, p: float, x: float, strength: float) -> Self:
        """`strength` is the shape of the end nearer to `x`."""
        if x <= 0.5:
            return cls(alpha=strength, beta=special.btdtrib(strength, p, x))
        return cls(alpha=special.btdtrib(strength, 1 - p, 1 - x), beta=strength)

    def strength_at(self, x: float) -> float:
        return float(self.alpha if x <= 0.5 else self.beta)

    @property
    def mean(self) -> Floats:
        return self.alpha / (self.alpha + self.beta)

    @property
    def sd(self) -> Floats:
        total = self.alpha + self.beta
        return (self.alpha * self.beta / (total + 1)) ** 0.5 / total

    @property
    def modes(self) -> tuple[float, ...]:
        a, b = float(self.alpha), float(self.beta)
        if a > 1 and b > 1:
            return ((a - 1) / ((a - 1) + (b - 1)),)
        if a < 1 and b < 1:
            return (0.0, 1.0)
        return () if a == b else (0.0,) if a < b else (1.0,)

    @property
    def entropy(self) -> float:
        a, b, x = map(float, (self.alpha, self.beta, self.mean))
        mean_logs = special.digamma([a, b]) - np.log([a, b]) - special.digamma(a + b) + math.log(a + b)
        return float(-self.logpdf(x) - (a - 1) * mean_logs[0] - (b - 1) * mean_logs[1])

    def logpdf(self, x: Floats) -> Array:
        plain = special.xlogy(self.alpha - 1, x) + special.xlog1py(self.beta - 1, -x) + self.log_constant
        if not self.large:
            return plain
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.where((x > 0) & (x < 1), self.log_term(x, 1 - x) - np.log(x) - np.log1p(-x), plain)

    def log_kernel(self, x: Array) -> Array:
        return (self.alpha - 1) * np.log(x) + (self.beta - 1) * np.log1p(-x)

    def cdf(self, x: Floats) -> Array:
        return special.betainc(self.alpha, self.beta, clipped(x, 0, 1))

    def sf(self, x: Floats) -> Array:
        return beta_upper_tail(self.alpha, self.beta, clipped(x, 0, 1))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return (special.betainccinv if upper else special.betaincinv)(self.alpha, self.beta, p)

    def tail_height(self, p: float, *, upper: bool) -> float:
        # On the logit scale the point survives even when it is within 1e-300 of 0 or 1e-16 of 1.
        logit = LogitBeta(self.alpha, self.beta)
        z = logit.quantile(p, upper=upper)
        if self.large and abs(z) < 600:
            return float(logit.logpdf(z) - special.log_expit(z) - special.log_expit(-z))
        ends = (self.alpha - 1) * special.log_expit(z) + (self.beta - 1) * special.log_expit(-z)
        return float(ends + self.log_constant)


class LogitBeta(TwoShapes):
    """log(x / (1-x)) for a beta x. The Jacobian x(1-x) raises both powers by one."""

    name = "Logit-beta"
    support = (-math.inf, math.inf)

    @property
    def mean(self) -> Floats:
        return special.digamma(self.alpha) - special.digamma(self.beta)

    @property
    def sd(self) -> Floats:
        return np.sqrt(special.zeta(2, self.alpha) + special.zeta(2, self.beta))

    @property
    def modes(self) -> tuple[float, ...]:
        return (math.log(self.alpha / self.beta),)

    def logpdf(self, x: Floats) -> Array:
        plain = self.log_kernel(np.asarray(x)) + self.log_constant
        if not self.large:
            return plain
        return np.where(np.abs(x) < 600, self.log_term(special.expit(x), special.expit(-x)), plain)

    def log_kernel(self, x: Array) -> Array:
        tails = self.alpha * np.minimum(x, 0) - self.beta * np.maximum(x, 0)  # SciPy's log_expit is five times slower
        return tails - (self.alpha + self.beta) * np.log1p(np.exp(-np.abs(x)))

    def cdf(self, x: Floats) -> Array:
        left = x <= 7  # beyond, 1 - expit(x) would lose digits
        near, far = np.where(left, self.alpha, self.beta), np.where(left, self.beta, self.alpha)
        depth = np.where(left, x, -x)
        point = special.expit(depth)
        tail = np.asarray(special.betainc(near, far, point))
        special.betaincc(near, far, point, out=tail, where=~np.asarray(left))
        # Where the point underflows, the first term of the series is the whole tail.
        with np.errstate(over="ignore", divide="ignore"):
            log_tail = near * depth - np.log(near) + self.log_constant
            return np.where(depth > -600, tail, np.where(left, np.exp(log_tail), -np.expm1(log_tail)))

    def sf(self, x: Floats) -> Array:
        return LogitBeta(self.beta, self.alpha).cdf(-x)

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        a, b = (self.beta, self.alpha) if upper else (self.alpha, self.beta)
        x = special.betaincinv(a, b, p)
        rest = special.betainccinv(b, a, p, out=np.asarray(1 - x), where=x > 0.99)
        low = np.where(x > 1e-250, np.log(x), (np.log(p * a) - self.log_constant) / a)
        high = np.where(rest > 1e-250, np.log(rest), (np.log((1 - p) * b) - self.log_constant) / b)
        return high - low if upper else low - high


class LogBeta(TwoShapes):
    """log x for a beta x, worked through its logit."""

    name = "Log-beta"
    support = (-math.inf, 0.0)

    @property
    def mean(self) -> Floats:
        return special.digamma(self.alpha) - special.digamma(self.alpha + self.beta)

    @property
    def sd(self) -> Floats:
        return np.sqrt(special.zeta(2, self.alpha) - special.zeta(2, self.alpha + self.beta))

    @np.errstate(all="ignore")
    def logpdf(self, x: Floats) -> Array:
        rest = -np.expm1(np.minimum(x, 0))
        logs = self.alpha * x + special.xlogy(self.beta - 1, rest) + self.log_constant
        if self.large:
            logs = np.where((x > -600) & (x < 0), self.log_term(np.exp(x), rest) - np.log(rest), logs)
        return np.where(np.greater(x, 0), -math.inf, logs)[()]

    def cdf(self, x: Floats) -> Array:
        return LogitBeta(self.alpha, self.beta).cdf(_logit_from_log(x))

    def sf(self, x: Floats) -> Array:
        return LogitBeta(self.alpha, self.beta).sf(_logit_from_log(x))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return special.log_expit(LogitBeta(self.alpha, self.beta).rough_quantile(p, upper))


def _logit_from_log(x: Floats) -> Array:
    return x - special.xlogy(1, -np.expm1(np.minimum(x, 0)))


class BetaPrime(TwoShapes):
    """The odds x / (1-x) of a beta x: density y^(alpha-1) (1+y)^-(alpha+beta) / B(alpha, beta)."""

    name = "Beta-prime"
    support = (0.0, math.inf)
    heavy_tailed = True

    @property
    def mean(self) -> Floats:
        with np.errstate(divide="ignore"):
            return self.alpha / np.maximum(self.beta - 1, 0)

    @property
    def sd(self) -> Floats:
        with np.errstate(divide="ignore"):
            return self.mean * np.sqrt(np.maximum(1 + (self.beta - 1) / self.alpha, 1) / np.maximum(self.beta - 2, 0))

    @property
    def modes(self) -> tuple[float, ...]:
        return (max(float(self.alpha) - 1, 0.0) / (float(self.beta) + 1),)

    def logpdf(self, x: Floats) -> Array:
        with np.errstate(invalid="ignore", divide="ignore"):
            plain = special.xlogy(self.alpha - 1, x) - (self.alpha + self.beta) * np.log1p(x) + self.log_constant
            if self.large:
                plain = np.where(x > 0, self.log_term(x / (1 + x), 1 / (1 + x)) - np.log(x), plain)
            return np.where(x < math.inf, plain, -math.inf)

    def cdf(self, x: Floats) -> Array:
        return LogitBeta(self.alpha, self.beta).cdf(special.xlogy(1, np.maximum(x, 0)))

    def sf(self, x: Floats) -> Array:
        return LogitBeta(self.alpha, self.beta).sf(special.xlogy(1, np.maximum(x, 0)))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return np.exp(LogitBeta(self.alpha, self.beta).rough_quantile(p, upper))
