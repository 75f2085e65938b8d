"""The distributions as callers meet them: one valid distribution each, with methods that take numbers or lists."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from propcache.api import cached_property

from explorer.api.arguments import finite, numbers, positive
from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.stats.distributions import beta as beta_stats
from explorer.stats.distributions import distribution, gamma, mixture, normal
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.numerics.arrays import Array

_SMALLEST_SD, _LARGEST = 1e-75, 1e75  # moment matching takes fourth powers


class Distribution:
    if TYPE_CHECKING:

        @property
        def belief(self) -> distribution.Distribution: ...
        @property
        def mean(self) -> float: ...
        @property
        def sd(self) -> float: ...

    def __str__(self) -> str:
        return str(self.belief)

    @property
    def proper(self) -> bool:
        return self.belief.proper

    @property
    def support(self) -> tuple[float, float]:
        return self.belief.support

    @property
    def modes(self) -> tuple[float, ...]:
        return self._with_area("modes").modes

    @np.errstate(over="ignore")
    def pdf(self, x: ArrayLike) -> Array:
        """0 outside the support. An improper density has a shape but no constant."""
        return np.exp(self.logpdf(x))

    def logpdf(self, x: ArrayLike) -> Array:
        at, (low, high) = numbers("x", x), self.support
        inside = (low <= at) & (at <= high) & np.isfinite(at)
        with np.errstate(all="ignore"):
            return np.where(inside, self.belief.logpdf(at), -math.inf)[()]

    @np.errstate(over="ignore")
    def cdf(self, x: ArrayLike) -> Array:
        return self._with_area("cdf").cdf(numbers("x", x))[()]

    @np.errstate(over="ignore")
    def sf(self, x: ArrayLike) -> Array:
        return self._with_area("sf").sf(numbers("x", x))[()]

    def between(self, low: float, high: float) -> float:
        return self._with_area("probabilities").between(finite("low", low), finite("high", high))

    def quantile(self, p: ArrayLike, *, upper: bool = False) -> Array:
        belief, tail = self._with_area("quantiles"), numbers("p", p)
        if ((tail < 0) | (tail > 1)).any():
            raise InputError("A quantile's probability must be from 0 to 1.", "p")
        at_zero, at_one = self.support[::-1] if upper else self.support
        inner = belief.quantile(np.where((tail > 0) & (tail < 1), tail, 0.5), upper=upper)
        return np.select([tail == 0, tail == 1], [at_zero, at_one], inner)[()]

    def _with_area(self, wanted: str) -> distribution.Distribution:
        if not self.proper:
            raise InputError(f"{self} is improper: its area is infinite, so it has no {wanted}.")
        return self.belief


class _Moments(Distribution):
    """For all but the normal, whose moments are its parameters."""

    @property
    def mean(self) -> float:
        return float(self._with_area("mean").mean)

    @property
    def sd(self) -> float:
        return float(self._with_area("SD").sd)


class Single(Distribution):
    kind: ClassVar[type[Elicitable]]

    def __post_init__(self) -> None:
        for name, value in self.parameters.items():
            object.__setattr__(self, name, self._checked(name, value))

    def _checked(self, name: str, value: float) -> float:
        return finite(name, value, least=0)

    @property
    def parameters(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.kind.parameter_names}

    @cached_property
    def belief(self) -> Elicitable:
        return self.kind.of(*self.parameters.values())

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        mean, sd = finite("mean", mean), positive("sd", sd)
        if not (_SMALLEST_SD < sd < _LARGEST and abs(mean) < _LARGEST):
            raise InputError(f"mean and sd must be below {_LARGEST:g} in size, and sd above {_SMALLEST_SD:g}.")
        return cls(*cls.kind.from_moments(mean, sd).parameters.values())


@dataclass(frozen=True)
class Beta(Single, _Moments):
    """A shape of 0 is improper."""

    alpha: float
    beta: float

    kind = beta_stats.Beta


@dataclass(frozen=True)
class Gamma(Single, _Moments):
    """A shape or rate of 0 is improper."""

    shape: float
    rate: float

    kind = gamma.Gamma


@dataclass(frozen=True)
class Normal(Single):
    """An infinite SD is the flat, improper limit."""

    mean: float = field()
    sd: float = field()

    kind = normal.Normal

    def _checked(self, name: str, value: float) -> float:
        if name == "mean":
            return finite(name, value)
        return math.inf if isinstance(value, float) and value == math.inf else positive(name, value)


@dataclass(frozen=True)
class Mixture(_Moments):
    """`parts` are pairs of a weight and a proper distribution, all of one kind. The weights are scaled to sum to 1."""

    parts: tuple[tuple[float, Single], ...]

    def __post_init__(self) -> None:
        try:
            parts = [(weight, part) for weight, part in self.parts]
        except (TypeError, ValueError):
            raise InputError("A mixture takes pairs of a weight and a distribution.") from None
        weights = np.array([finite("A weight", weight, least=0) for weight, _ in parts])
        if not weights.any():
            raise InputError("A mixture needs a component with a weight above 0.")
        for _, part in parts:
            if not isinstance(part, Single) or not part.proper:
                raise InputError(f"A component must be a proper Beta, Gamma or Normal, not {quoted(str(part))}.")
            if type(part) is not type(parts[0][1]):
                raise InputError(f"A mixture's components must be of one kind, not {parts[0][1]} and {part}.")
        weights /= weights.max()  # so that their sum cannot overflow
        shares = (weights / math.fsum(weights)).tolist()
        object.__setattr__(self, "parts", tuple(zip(shares, (part for _, part in parts), strict=True)))

    @classmethod
    def of(cls, parts: Iterable[tuple[float, Single]]) -> Self:
        return cls(parts)  # type: ignore[arg-type]

    @property
    def weights(self) -> Array:
        return self.belief.weights

    @cached_property
    def belief(self) -> mixture.Mixture:
        return mixture.Mixture.of((weight, part.belief) for weight, part in self.parts)


@dataclass(frozen=True)
class Other(_Moments):
    """Any other kind, as a page may have it."""

    belief: distribution.Distribution = field()


_BY_TAG: dict[str, type[Single]] = {each.kind.tag: each for each in (Beta, Gamma, Normal)}


def public(belief: distribution.Distribution) -> Distribution:
    if any(part.tag not in _BY_TAG for _, part in belief.components):
        return Other(belief)
    parts = [(weight, _BY_TAG[part.tag](*part.parameters.values())) for weight, part in belief.components]
    return Mixture.of(parts) if belief.tag == mixture.Mixture.tag else parts[0][1]


def belief_of(given: Distribution) -> distribution.Distribution:
    if not isinstance(given, Distribution):
        raise InputError(f"A Beta, Gamma, Normal or Mixture is needed, not {quoted(repr(given))}.")
    return given.belief
