"""What every distribution offers. `Integrated` supplies all of it from a density alone."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias

import numpy as np
from propcache.api import cached_property

from explorer.base.formatting import uncertain
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.quadrature import Quadrature
from explorer.stats.numerics.turns import Turn, find_turns

GRID_TAILS = np.array([1e-15, 1e-11, 1e-8, 1e-6, 1e-4, 1e-3, *np.linspace(0.005, 0.5, 24)])
_LANDMARKS = np.array([1e-5, 0.02, 0.2, 0.5, 0.8, 0.98, 1 - 1e-5])
_UNSEEN = 20.0  # a peak this far below the highest, in log height, is no mode


class Atoms(NamedTuple):
    """Single values that have a probability of their own, rising."""

    values: Array
    probabilities: Array


_NO_ATOMS = Atoms(np.empty(0), np.empty(0))


class Distribution(ABC):
    """Immutable. An improper one has only `logpdf`, without its constant.

    A kind with a `tag` can be written in a link, as that tag and its `arguments`: `beta(2,3)`.
    """

    tag: ClassVar[str] = ""

    if TYPE_CHECKING:  # each is a field, a class constant or a property, as suits the subclass

        @property
        def support(self) -> tuple[float, float]: ...
        @property
        def mean(self) -> Floats: ...
        @property
        def sd(self) -> Floats: ...

    @abstractmethod
    def logpdf(self, x: Floats) -> Array:
        """Of the part that has a density."""

    @abstractmethod
    def cdf(self, x: Floats) -> Array: ...

    @abstractmethod
    def sf(self, x: Floats) -> Array:
        """1 - cdf, accurate far into the upper tail."""

    @abstractmethod
    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        """The value with probability `p` below it, or above it if `upper`."""

    def rough_quantile(self, p: Floats, upper: bool) -> Array:
        """Near enough to place a search or a cell, for those that have a quicker way."""
        return self.quantile(p, upper=upper)

    def below(self, x: Floats) -> Array:
        """The cdf without `x` itself."""
        return self.cdf(x)

    @property
    def proper(self) -> bool:
        return True

    @property
    def atoms(self) -> Atoms:
        return _NO_ATOMS

    @property
    def log_atoms(self) -> Array:
        """The logarithms of their probabilities."""
        with np.errstate(divide="ignore"):
            return np.log(self.atoms.probabilities)

    @property
    def has_atoms(self) -> bool:
        return len(self.atoms.values) > 0

    @property
    def continuous(self) -> "Distribution | None":
        """What is left without the atoms, scaled to area 1."""
        return self

    @property
    def allowed(self) -> Array:
        """Rows of the two ends of each stretch that it does not rule out."""
        return np.array([self.support])

    @cached_property
    def landmarks(self) -> Array:
        """A few points across each peak."""
        return self.quantile(_LANDMARKS) if self.proper else np.empty(0)

    @property
    def heavy_tailed(self) -> bool:
        """Whether its far quantiles lie many times as far out as its quartiles."""
        return False

    @property
    def breaks(self) -> Sequence[float]:
        """Where the density jumps or has a corner."""
        return ()

    @property
    def parameters(self) -> Mapping[str, Floats]:
        return {}

    @property
    def arguments(self) -> Sequence["Argument"]:
        """By default these are the fields of its dataclass."""
        return [getattr(self, name) for name in self.__match_args__]  # type: ignore[attr-defined]

    @property
    def components(self) -> Sequence[tuple[float, "Distribution"]]:
        """With their weights."""
        return ((1.0, self),)

    @property
    def is_mixture(self) -> bool:
        return len(self.components) > 1

    @property
    def active(self) -> "Distribution":
        """Without the components of weight 0, whose infinities must not count."""
        return self

    @property
    def uneven_part(self) -> "Distribution | None":
        """Without flat components, which change no ranking of heights but drown it in rounding."""
        return self

    @property
    def modes(self) -> tuple[float, ...]:
        """Every local maximum, ends included; none for a flat density."""
        return tuple(peak.at for peak in self.peaks)

    @property
    def plateaus(self) -> Mapping[float, tuple[float, float]]:
        """The modes that are the middle of a level stretch, with its ends."""
        return {peak.at: peak.level for peak in self.peaks if peak.level} if self.breaks and self.modes else {}

    @cached_property
    def peaks(self) -> list[Turn]:
        peaks = [turn for turn in self.turns if turn.is_peak]
        if len(peaks) < 2 or not self.breaks:
            return peaks
        # Every step of a drawn prior leaves a peak in the posterior, even where next to no weight is left.
        heights = self.logpdf(np.array([peak.at for peak in peaks]))
        least = heights[heights < np.inf].max(initial=-np.inf) - _UNSEEN
        return [peak for peak, height in zip(peaks, heights, strict=True) if height > least]

    @cached_property
    def turns(self) -> list[Turn]:
        uneven = self.uneven_part
        return find_turns(uneven.logpdf, uneven.grid, uneven.breaks) if uneven else []

    @cached_property
    def grid(self) -> Array:
        """Points that resolve the density, from one end of the support to the other."""
        points = np.concatenate((self.grid_points(), self.beside_breaks.clip(*self.support), self.support))
        points = np.unique(points[abs(points) < 1e300])
        # Neighbours a rounding error apart would show false peaks.
        apart = np.diff(points) > 1e-12 * abs(points[1:])
        return np.append(points[0], np.append(points[1:-1][apart[:-1] & apart[1:]], points[-1]))

    def grid_points(self) -> Array:
        return np.append(self.quantile(GRID_TAILS), self.quantile(GRID_TAILS[:-1], upper=True))

    @property
    def beside_breaks(self) -> Array:
        """A point just either side of each."""
        at = np.array(self.breaks, float)
        hair = 1e-10 * abs(at) + 1e-200
        return np.append(at - hair, at + hair)

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature(self.logpdf, self.support, np.append(self.landmarks, self.breaks))

    @property
    def is_column(self) -> bool:
        """Whether it is many distributions, one to a row, so that a row of values broadcasts across them."""
        return False

    def pdf(self, x: Floats) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(self.logpdf(x))

    def between(self, low: float, high: float) -> float:
        """The probability of a range, ends included, from whichever tail keeps its digits."""
        if (below := float(self.below(low))) < 0.5:
            return max(0.0, float(self.cdf(high)) - below)
        values, probabilities = self.atoms
        return max(0.0, float(self.sf(low) - self.sf(high) + probabilities[values == low].sum()))


class WithMoments(Distribution):
    """A distribution whose mean and SD are worked out together, as its `moments`."""

    if TYPE_CHECKING:

        @property
        def moments(self) -> tuple[float, float]: ...

    @property
    def mean(self) -> Floats:
        return self.moments[0]

    @property
    def sd(self) -> float:
        return self.moments[1]


Argument: TypeAlias = float | Distribution | tuple["Argument", ...]


def probability_between(distribution: Distribution, low: float, high: float) -> float:
    """0 or 1 only where it is truly so, and not by rounding."""
    starts, ends = distribution.allowed.T
    inside = (low <= starts) & (ends <= high)
    if inside.all() or not (inside | (np.maximum(starts, low) < np.minimum(ends, high))).any():
        return float(inside.all())
    return uncertain(distribution.between(low, high))


def ingredients(belief: Distribution) -> Iterator[Distribution]:
    """Yield the distribution itself, and all that was mixed, truncated or updated to make it."""
    yield belief
    for each in belief.arguments:
        if isinstance(each, Distribution):
            yield from ingredients(each)
