"""The conjugate priors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from explorer.api.arguments import finite, permitted, positive
from explorer.api.distributions import Distribution, Moments, OtherSides
from explorer.base.errors import InputError
from explorer.families.normal_gamma import NORMAL_GAMMA
from explorer.stats.distributions import beta as beta_stats
from explorer.stats.distributions import gamma, normal, normal_gamma
from explorer.stats.distributions.parametric import Elicitable

_SMALLEST_SD, _LARGEST = 1e-75, 1e75  # moment matching takes fourth powers


class _Parametric(Distribution):
    @property
    def parameters(self) -> dict[str, float]:
        return {name: float(value) for name, value in self.belief.parameters.items()}

    @property
    def _given(self) -> Sequence[float]:
        return [getattr(self, name) for name in self.__match_args__]


class Single(_Parametric):
    """The conjugate priors of one parameter, which can be elicited."""

    kind: ClassVar[type[Elicitable]]

    def __post_init__(self) -> None:
        self._hold(self.kind.of(*map(self._checked, self.kind.parameter_names, self._given)))

    def _checked(self, name: str, value: float) -> float:
        return finite(name, value, least=0)

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        mean, sd = finite("mean", mean), positive("sd", sd)
        if not (_SMALLEST_SD < sd < _LARGEST and abs(mean) < _LARGEST):
            raise InputError(f"mean and sd must be below {_LARGEST:g} in size, and sd above {_SMALLEST_SD:g}.")
        return cls(*cls.kind.from_moments(mean, sd).parameters.values())


@dataclass(frozen=True)
class Beta(Single, Moments, tags=[beta_stats.Beta.tag]):
    """A shape of 0 is improper."""

    alpha: float
    beta: float

    kind = beta_stats.Beta


@dataclass(frozen=True)
class Gamma(Single, Moments, tags=[gamma.Gamma.tag]):
    """A shape or rate of 0 is improper."""

    shape: float
    rate: float

    kind = gamma.Gamma


@dataclass(frozen=True)
class Normal(Single, tags=[normal.Normal.tag]):
    """An infinite SD is the flat, improper limit."""

    mean: float = field()
    sd: float = field()

    kind = normal.Normal

    def _checked(self, name: str, value: float) -> float:
        if name == "mean":
            return finite(name, value)
        return math.inf if isinstance(value, float) and value == math.inf else positive(name, value)


@dataclass(frozen=True)
class NormalGamma(_Parametric, OtherSides, tags=[normal_gamma.NormalGamma.tag]):
    """The precision τ is Gamma(shape, rate), and given it the mean is Normal(mean, 1/√(mean_size τ)).

    Its methods describe the mean, which is Student's t. A shape or rate of 0 is improper.
    """

    mean: float = field()
    mean_size: float
    shape: float
    rate: float

    def __post_init__(self) -> None:
        keys = NORMAL_GAMMA.priors.parameters
        given = normal_gamma.NormalGamma(*map(finite, self.__match_args__, self._given))
        if given != normal_gamma.REFERENCE:
            given = normal_gamma.NormalGamma(*map(permitted, keys, self._given))
        self._hold(given)

    @classmethod
    def reference(cls) -> Self:
        """The improper prior that is flat in the mean and the log SD. It gives the classical t interval."""
        return cls(*map(float, normal_gamma.REFERENCE.parameters.values()))

    @property
    def sd(self) -> float:
        return self._moment("sd", "SD")
