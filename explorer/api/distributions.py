"""A distribution as callers meet it: one valid distribution, with methods that take numbers or lists."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from explorer.api.arguments import finite, numbers
from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.families import FAMILIES
from explorer.stats.distributions.distribution import Distribution as Belief
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.numerics.arrays import Array

_BY_TAG: dict[str, type["Distribution"]] = {}


class Distribution:
    """Each kind is a frozen dataclass, which names the `tags` of the beliefs that it stands for."""

    is_result_only: ClassVar[bool] = False  # it can be summarised, but nothing can be built on it

    if TYPE_CHECKING:
        __match_args__: ClassVar[tuple[str, ...]]

        @property
        def belief(self) -> Belief: ...
        @property
        def mean(self) -> float: ...
        @property
        def sd(self) -> float: ...

    def __init_subclass__(cls, tags: Iterable[str] = ()) -> None:
        _BY_TAG.update(dict.fromkeys(tags, cls))

    @classmethod
    def _fields_of(cls, belief: Belief) -> Iterable[object]:
        return [public(each) if isinstance(each, Belief) else each for each in belief.arguments]

    def _hold(self, belief: Belief, fields: Iterable[object] | None = None) -> None:
        """The end of construction. The fields are by default the belief's own."""
        values = self._fields_of(belief) if fields is None else fields
        vars(self).update(zip(self.__match_args__, values, strict=True), belief=belief)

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

    def _with_area(self, wanted: str) -> Belief:
        if not self.proper:
            raise InputError(f"{self} is improper: its area is infinite, so it has no {wanted}.")
        return self.belief

    def _moment(self, name: str, label: str) -> float:
        if not math.isfinite(value := float(getattr(self._with_area(label), name))):
            raise InputError(f"{self} has no finite {label}. Use its quantiles instead.")
        return value


class Moments(Distribution):
    """For those whose mean is not a parameter."""

    @property
    def mean(self) -> float:
        return self._moment("mean", "mean")

    @property
    def sd(self) -> float:
        return self._moment("sd", "SD")


class OtherSides(Distribution):
    """For those that may cover an unknown SD as well as a mean."""

    @property
    def sigma(self) -> Distribution:
        """The distribution of the measurements' SD."""
        return public(self._joint("distribution of the SD").sd)

    @property
    def next(self) -> Distribution:
        """The distribution of the next observation."""
        return public(self._joint("distribution of the next observation").next_observation)

    def _joint(self, wanted: str) -> Joint:
        if not is_joint(self.belief):
            raise InputError(f"Only a NormalGamma, or a mixture of them, has a {wanted}; {self} does not.")
        return Joint(self._with_area(wanted))


@dataclass(frozen=True, repr=False)
class Other(Moments):
    """One that is only ever a result, such as a posterior with no closed form."""

    _identity: tuple[object, ...]

    def __repr__(self) -> str:
        return f"<{self}>"

    @classmethod
    def _fields_of(cls, belief: Belief) -> Iterable[object]:
        return [(type(belief), type(getattr(belief, "model", None)), *super()._fields_of(belief))]


def public(belief: Belief) -> Distribution:
    """Unchecked, because a result may be past the limits of what can be given."""
    found = object.__new__(_BY_TAG.get(belief.tag, Other))
    found._hold(belief)
    return found


def belief_of(given: Distribution | None) -> Belief:
    if not isinstance(given, Distribution):
        raise InputError(f"A distribution such as explorer.Beta(2, 3) is needed, not {quoted(repr(given))}.")
    return given.belief


def as_prior(given: Distribution | None) -> Belief:
    if isinstance(given, Distribution) and given.is_result_only:
        raise InputError("A comparison cannot be used as a prior. To plot one, use its pdf or a link with groups=2.")
    return belief_of(given)


def integrable(given: Distribution | None) -> Belief:
    """A Beta, Gamma or Normal may have any size by itself, but is worked on only within a link's limits."""
    belief = as_prior(given)
    for family in FAMILIES.values():
        family.priors.within_limits(belief.active)
    return belief


def is_joint(belief: Belief) -> bool:
    return bool(Joint(belief).parts)
