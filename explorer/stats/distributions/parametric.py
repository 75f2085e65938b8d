"""Distributions with a name, parameters and closed forms."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.search import first_real


@dataclass(frozen=True)
class Parametric(Distribution):
    """Its parameters may be arrays, which makes it many distributions at once."""

    name: ClassVar[str]
    parameter_names: ClassVar[tuple[str, ...]]
    support: ClassVar[tuple[float, float]]

    def __post_init__(self) -> None:
        # Python's and NumPy's integers overflow in the moment formulas.
        for name, value in vars(self).items():
            if type(value) is not float:
                object.__setattr__(self, name, np.asarray(value, float) if np.ndim(value) else float(value))

    @classmethod
    def of(cls, *parameters: Floats) -> Self:
        return cls(*parameters)

    @cached_property
    def parameters(self) -> dict[str, Floats]:
        """A field is named otherwise than its parameter where that would hide `mean` or `sd`."""
        return dict(zip(self.parameter_names, self.arguments, strict=True))  # type: ignore[arg-type]

    @property
    def is_column(self) -> bool:
        return any(np.ndim(value) == 2 for value in self.parameters.values())

    def __str__(self) -> str:
        values = (number(float(value), 5).replace(",", "") for value in self.parameters.values())
        return f"{self.name}({', '.join(values)})"

    def log_kernel(self, x: Array) -> Array:
        """The log density strictly inside the support, up to a constant; quick where many members share points."""
        return self.logpdf(x)

    @abstractmethod
    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        """SciPy's inverse, which is wrong at a few shapes and at the edge of floating point."""

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        tail, sign = (self.sf, -1) if upper else (self.cdf, 1)
        low, high = self.support
        with np.errstate(all="ignore"):
            x = self.rough_quantile(p, upper)
            size = abs(x)
            margin = sign * 1e-10 * size
            less, more = tail(np.array([x - margin, x + margin]))
            right = (less <= p) & (p <= more)  # An infinite x fails, since one of the two is then NaN.
            right &= (size > 1e-300) | (low < 0 and x == 0)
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
    def from_mode(cls, mode: Floats, strength: Floats) -> Self: ...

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
