"""Weighted mixtures of distributions of one kind."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from explorer.base.formatting import number
from explorer.stats.distributions.distribution import Distribution, Parametric
from explorer.stats.numerics.search import Real, invert, peak

_GRID_TAILS = np.array([1e-15, 1e-11, 1e-8, 1e-6, 1e-4, 1e-3, *np.linspace(0.005, 0.5, 24)])
_SPARSE_TAILS = np.array([1e-15, 1e-6, 1e-3, 0.03, 0.15, 0.3, 0.5])
_FEW = 20


@dataclass(frozen=True, eq=False)
class Mixture(Distribution):
    """`stack` holds the components along the last axis of its parameters, matching `weights`."""

    weights: Real
    stack: Parametric

    @classmethod
    def of(cls, parts: Iterable[tuple[float, Parametric]]) -> Self:
        weights, components = zip(*parts, strict=True)
        parameters = np.array([list(component.parameters.values()) for component in components])
        return cls(np.array(weights) / math.fsum(weights), components[0].of(*parameters.T))

    @cached_property
    def parts(self) -> list[tuple[float, Parametric]]:
        columns = np.broadcast_arrays(self.weights, *self.stack.parameters.values())
        return [(float(weight), self.stack.of(*values)) for weight, *values in zip(*columns, strict=True)]

    @cached_property
    def active(self) -> "Mixture":
        """Without the components of weight 0, whose infinities must not count."""
        return self if self.weights.all() else Mixture.of(part for part in self.parts if part[0] > 0)

    def __str__(self) -> str:
        if len(self.parts) > 3:
            return f"Mixture of {len(self.parts)} {self.stack.name.lower()} distributions"
        return " + ".join(f"{number(weight, 3)} × {component}" for weight, component in self.parts)

    @property
    def support(self) -> tuple[float, float]:
        return self.stack.support

    @property
    def proper(self) -> bool:
        return self.stack.proper

    @property
    def mean(self) -> Real:
        return (self.weights * np.where(self.weights > 0, self.stack.mean, 0)).sum(-1)

    @property
    def sd(self) -> Real:
        stack = self.active.stack
        if not np.isfinite(stack.sd).all():
            return math.inf
        return math.sqrt(self.active.weights @ (stack.sd**2 + (stack.mean - self.mean) ** 2))

    def logpdf(self, x: Real) -> Real:
        terms = self.active.stack.logpdf(np.asarray(x)[..., None]) + np.log(self.active.weights)
        return np.logaddexp.reduce(terms, axis=-1)

    def cdf(self, x: Real) -> Real:
        return np.minimum((self.weights * self.stack.cdf(np.asarray(x)[..., None])).sum(-1), 1)

    def sf(self, x: Real) -> Real:
        return np.minimum((self.weights * self.stack.sf(np.asarray(x)[..., None])).sum(-1), 1)

    def quantile(self, p: Real, *, upper: bool = False) -> Real:
        each = self.stack.quantile(np.asarray(p)[..., None], upper=upper)
        found = invert(self.sf if upper else self.cdf, p, each.min(-1), each.max(-1), rising=not upper)
        return np.where(abs(found) < 1e-300, 0.0, found)[()]

    @cached_property
    def bulk(self) -> tuple[float, float]:
        # A vague component's far tail would dwarf the rest.
        low, high = self.quantile(np.array([0.005, 0.97 if self.stack.heavy_tailed else 0.995])).tolist()
        return low, high

    @cached_property
    def uneven_part(self) -> "Mixture | None":
        """Without flat components, which change no ranking of heights but drown it in rounding."""
        uneven = [(weight, component) for weight, component in self.active.parts if component.modes]
        return Mixture.of(uneven) if uneven else None

    @cached_property
    def grid(self) -> Real:
        """Points that resolve every component, from one end of the support to the other."""
        stack, few = self.active.stack, len(self.weights) <= _FEW
        tails = (_GRID_TAILS if few else _SPARSE_TAILS)[:, None]
        points = np.vstack((stack.quantile(tails), stack.quantile(tails[-2::-1], upper=True))).clip(-1e300, 1e300)
        points = np.append(points if few else _thinned(points), self.support)
        points = np.unique(points[abs(points) < 1e300])
        # Neighbours a rounding error apart would show false peaks.
        apart = np.diff(points) > 1e-12 * abs(points[1:])
        return np.append(points[0], np.append(points[1:-1][apart[:-1] & apart[1:]], points[-1]))

    @cached_property
    def turns(self) -> list[tuple[float, bool]]:
        """Each point where the density turns, and whether it is a peak; ends of the grid included."""
        uneven_part = self.uneven_part
        if uneven_part is None:
            return []
        grid = uneven_part.grid
        heights = np.clip(uneven_part.logpdf(grid), -1e300, 1e300)
        steps = np.diff(heights)
        moving = np.flatnonzero(abs(steps) > 1e-12 * np.maximum(1, np.minimum(abs(heights[1:]), abs(heights[:-1]))))
        if not len(moving):
            return []
        rising = steps[moving] > 0

        def refine(change: int) -> tuple[float, bool]:
            sign = 1 if rising[change] else -1
            ends = grid[moving[change]], grid[moving[change + 1] + 1]
            x = peak(lambda x: sign * max(float(uneven_part.logpdf(x)), -1e300), *ends)
            return _polished(uneven_part, x, min(x - ends[0], ends[1] - x) / 100), sign > 0

        inner = [refine(int(change)) for change in np.flatnonzero(rising[1:] != rising[:-1])]
        return [(float(grid[0]), not rising[0]), *inner, (float(grid[-1]), bool(rising[-1]))]

    @property
    def modes(self) -> tuple[float, ...]:
        if len(self.active.parts) == 1:
            return self.active.parts[0][1].modes
        return tuple(x for x, is_peak in self.turns if is_peak)


def _thinned(points: Real) -> Real:
    """Each column is one component's points, rising. One is dropped where another's already stands in for it."""
    gaps = np.diff(points, axis=0)
    reach = np.minimum(np.vstack((gaps[:1], gaps)), np.vstack((gaps, gaps[-1:]))) / 8
    order = np.argsort(points, axis=None)
    kept = [-math.inf]
    for point, near in zip(points.ravel()[order].tolist(), reach.ravel()[order].tolist(), strict=True):
        if point - kept[-1] > near:
            kept.append(point)
    return np.array(kept[1:])


def _polished(mixture: Mixture, x: float, step: float) -> float:
    """Heights alone place a turn to 1e-8; a Newton step on the slope gains three more digits."""
    with np.errstate(all="ignore"):
        heights = mixture.logpdf(x + step * np.arange(-2, 3))
        shift = (heights @ (1, -8, 0, 8, -1) / 12) / (heights @ (0, 1, -2, 1, 0))
    return float(x - step * shift) if abs(shift) < 1 else x


Belief: TypeAlias = Parametric | Mixture


def parts_of(belief: Belief) -> list[tuple[float, Parametric]]:
    return belief.parts if isinstance(belief, Mixture) else [(1.0, belief)]


def pool(weighted: Iterable[tuple[float, Belief]]) -> Mixture:
    """The linear pool: one mixture of everything, with the weights scaled to sum to 1."""
    return Mixture.of((weight * share, part) for weight, belief in weighted for share, part in parts_of(belief))
