"""Any distribution after a monotone change of variable."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache.api import cached_property

from explorer.stats.distributions.distribution import Argument, Distribution, WithMoments
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class ChangeOfVariable:
    """A monotone function of a parameter, with its inverse."""

    name: str
    label: str
    transform: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    log_slope: Callable[[Array], Array]  # of the inverse: the Jacobian

    @cached_property
    def falling(self) -> bool:
        return self.point(0.5) < self.point(0.25)

    @property
    def noun(self) -> str:
        """What a sentence calls it."""
        return self.label if self.label.isupper() else self.name

    @cached_property
    def inverted(self) -> "ChangeOfVariable":
        """The change that undoes this one."""
        return ChangeOfVariable("", "", self.inverse, self.transform, lambda x: -self.log_slope(self.transform(x)))

    def point(self, value: float) -> float:
        with np.errstate(divide="ignore"):
            return float(self.transform(np.asarray(value, float)))

    def points(self, values: Floats) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            return np.minimum(self.transform(np.asarray(values)), 1e150)

    def natural_point(self, value: float) -> float:
        with np.errstate(all="ignore"):
            return float(self.inverse(np.asarray(value, float)))


@dataclass(frozen=True, eq=False)
class Transformed(WithMoments):
    source: Distribution
    scale: ChangeOfVariable

    def __str__(self) -> str:
        return f"{self.source} on the {self.scale.label} scale"

    @property
    def support(self) -> tuple[float, float]:
        low, high = sorted(map(self.scale.point, self.source.support))
        return low, high

    @property
    def proper(self) -> bool:
        return self.source.proper

    @property
    def heavy_tailed(self) -> bool:
        return self.support[0] >= 0 and self.support[1] == math.inf

    @property
    def breaks(self) -> Sequence[float]:
        return [point for point in map(self.scale.point, self.source.breaks) if math.isfinite(point)]

    @property
    def allowed(self) -> Array:
        return np.sort([[*map(self.scale.point, ends)] for ends in self.source.allowed])

    @property
    def modes(self) -> tuple[float, ...]:
        return tuple(self.support[0] if self._is_at_floor(at) else at for at in super().modes)

    def _is_at_floor(self, peak: float) -> bool:
        """At an end that is infinite in the source, the density has no value, so a peak there is found just inside.

        If the density is level at that end, rounding can put the peak anywhere on the level stretch.
        """
        if not math.isfinite(self.support[0]):
            return False
        inside = self.grid[1:]
        return bool(peak <= inside[1] or np.ptp(self.logpdf(inside[inside <= peak])) < 1e-9)

    def grid_points(self) -> Array:
        return np.append(self.scale.points(self.source.grid), super().grid_points())

    @cached_property
    def moments(self) -> tuple[float, float]:
        return self.source.quadrature.moments(self.scale.transform)

    @np.errstate(all="ignore")
    def logpdf(self, x: Floats) -> Array:
        logs = self.source.logpdf(self._in_source(x)) + self.scale.log_slope(np.clip(x, *self.support))
        return np.where((self.support[0] <= x) & (x <= self.support[1]), np.fmax(logs, -math.inf), -math.inf)[()]

    def cdf(self, x: Floats) -> Array:
        return (self.source.sf if self.scale.falling else self.source.cdf)(self._in_source(x))

    def sf(self, x: Floats) -> Array:
        return (self.source.cdf if self.scale.falling else self.source.sf)(self._in_source(x))

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return self.scale.points(self.source.quantile(p, upper=upper != self.scale.falling))

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        return self.scale.points(self.source.rough_quantile(p, upper != self.scale.falling))

    @np.errstate(all="ignore")
    def _in_source(self, x: Floats) -> Array:
        """Clipped twice, since the round trip may land a rounding error outside."""
        inside = np.clip(x, self.support[0], min(self.support[1], 1e300))
        return np.clip(self.scale.inverse(np.asarray(inside)), *self.source.support)


@dataclass(frozen=True)
class Rescaled(Transformed):
    """A parameter's distribution, where the `source` is that of a function of it, such as the SD of a precision."""

    stated_for: ChangeOfVariable

    @classmethod
    def of(cls, source: Distribution, stated_for: ChangeOfVariable) -> Self:
        return cls(source, stated_for.inverted, stated_for)

    def __str__(self) -> str:
        return f"{self.source} for the {self.stated_for.noun}"

    @property
    def tag(self) -> str:  # type: ignore[override]
        return self.stated_for.name

    @property
    def arguments(self) -> Sequence[Argument]:
        return (self.source,)

    @property
    def parameters(self) -> Mapping[str, Floats]:
        return self.source.parameters
