"""What every distribution offers."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.stats.numerics.search import Real, first_real


class Distribution(ABC):
    """A density on an interval. An improper one has only `logpdf`, without its constant."""

    heavy_tailed = False  # its far quantiles would squeeze everything else out of a chart

    if TYPE_CHECKING:  # each is a field, a class constant or a property, as suits the subclass

        @property
        def support(self) -> tuple[float, float]: ...
        @property
        def mean(self) -> Real: ...
        @property
        def sd(self) -> Real: ...

    @property
    @abstractmethod
    def proper(self) -> bool: ...

    @property
    @abstractmethod
    def modes(self) -> tuple[float, ...]:
        """Every local maximum, ends included; none for a flat density."""

    @abstractmethod
    def logpdf(self, x: Real) -> Real: ...

    @abstractmethod
    def cdf(self, x: Real) -> Real: ...

    @abstractmethod
    def sf(self, x: Real) -> Real:
        """1 - cdf, accurate far into the upper tail."""

    @abstractmethod
    def quantile(self, p: Real, *, upper: bool = False) -> Real:
        """The value with probability `p` below it, or above it if `upper`."""

    def pdf(self, x: Real) -> Real:
        with np.errstate(over="ignore"):
            return np.exp(self.logpdf(x))

    def between(self, low: float, high: float) -> float:
        """The probability of a range, from whichever tail keeps its digits."""
        below = float(self.cdf(low))
        return max(0.0, float(self.cdf(high)) - below if below < 0.5 else float(self.sf(low) - self.sf(high)))

    @cached_property
    def bulk(self) -> tuple[float, float]:
        """The range that a chart should cover."""
        low, high = self.quantile(np.array([0.001, 0.97 if self.heavy_tailed else 0.999])).tolist()
        return low, high


@dataclass(frozen=True)
class Parametric(Distribution):
    """A named distribution with two parameters, which may be arrays."""

    name: ClassVar[str]
    parameter_names: ClassVar[tuple[str, str]]

    def __post_init__(self) -> None:
        # Python's and NumPy's integers overflow in the moment formulas.
        for name in self.parameter_names:
            value = getattr(self, name)
            if type(value) is not float:
                object.__setattr__(self, name, np.asarray(value, float) if np.ndim(value) else float(value))

    @classmethod
    def of(cls, first: Real, second: Real) -> Self:
        return cls(**dict(zip(cls.parameter_names, (first, second), strict=True)))

    @property
    def parameters(self) -> dict[str, Real]:
        return {name: getattr(self, name) for name in self.parameter_names}

    def __str__(self) -> str:
        values = (number(value, 5).replace(",", "") for value in self.parameters.values())
        return f"{self.name}({', '.join(values)})"

    @abstractmethod
    def rough_quantile(self, p: Real, upper: bool) -> Real:
        """SciPy's inverse, which is wrong at a few shapes and at the edge of floating point."""

    def quantile(self, p: Real, *, upper: bool = False) -> Real:
        tail, sign = (self.sf, -1) if upper else (self.cdf, 1)
        low, high = self.support
        with np.errstate(all="ignore"):
            x = self.rough_quantile(p, upper)
            margin = 1e-10 * abs(x)
            right = (sign * (tail(x - margin) - p) <= 0) & (sign * (tail(x + margin) - p) >= 0)
            right &= (abs(x) > 1e-300) & (abs(x) < math.inf) | (x == 0) & (low < 0)
        if right.all():
            return x
        if np.any(abs(np.asarray(p) - 0.5) > 0.5):
            raise InputError("A quantile's probability must be from 0 to 1.")
        lows, highs = np.where(right, x, low), np.where(right, x, high)
        found = first_real(lambda x: sign * (tail(x) - p) >= 0, lows, highs)
        return np.where(abs(found) < 1e-300, 0.0, found)[()]

    def tail_height(self, p: float, *, upper: bool) -> float:
        """The log density at the point that cuts off a tail of probability `p`."""
        return float(self.logpdf(self.quantile(p, upper=upper)))


class Elicitable(Parametric):
    """A distribution that can be built from judgements.

    `strength` is any measure that narrows it as it grows, within `strengths`.
    """

    strengths: ClassVar[tuple[float, float]] = (1e-3, 1e9)

    @classmethod
    @abstractmethod
    def from_moments(cls, mean: float, sd: float) -> Self: ...

    @classmethod
    @abstractmethod
    def from_mode(cls, mode: Real, strength: Real) -> Self: ...

    @classmethod
    @abstractmethod
    def through(cls, p: float, x: float, strength: float) -> Self:
        """The distribution of this strength with probability `p` below `x`."""

    @abstractmethod
    def strength_at(self, x: float) -> float:
        """The strength with which `through` gives this distribution back, at `x`."""

    @property
    @abstractmethod
    def entropy(self) -> float: ...
