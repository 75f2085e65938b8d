"""Weighted mixtures."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache.api import cached_property

from explorer.base.formatting import number
from explorer.stats.distributions.distribution import GRID_TAILS, Argument, Distribution
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.distributions.stack import stacked, unstacked
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.search import invert

_SPARSE_TAILS = np.array([1e-15, 1e-6, 1e-3, 0.03, 0.15, 0.3, 0.5])
_FEW = 20


@dataclass(frozen=True, eq=False)
class Mixture(Distribution):
    """`stack` holds the components along its last axis, matching `weights`."""

    weights: Array
    stack: Distribution

    tag = "mixture"

    @classmethod
    def of(cls, weighted: Iterable[tuple[float, Distribution]]) -> Self:
        """The linear pool of any distributions, mixtures too, with the weights scaled to sum to 1."""
        parts = [(weight * share, part) for weight, each in weighted for share, part in each.components]
        weights, components = zip(*parts, strict=True)
        return cls(np.array(weights) / math.fsum(weights), stacked(components))

    @cached_property
    def components(self) -> Sequence[tuple[float, Distribution]]:
        return list(zip(self.weights.tolist(), unstacked(self.stack, len(self.weights)), strict=True))

    @property
    def arguments(self) -> Sequence[Argument]:
        return [each for component in self.components for each in component]

    @property
    def is_mixture(self) -> bool:
        return self.weights.shape[-1] > 1

    @cached_property
    def active(self) -> "Mixture":
        return self if self.weights.all() else Mixture.of(part for part in self.components if part[0] > 0)

    def __str__(self) -> str:
        if len(self.weights) > 3:
            kind = f"{self.stack.name.lower()} " if isinstance(self.stack, Parametric) else ""
            return f"Mixture of {len(self.weights)} {kind}distributions"
        return " + ".join(f"{number(weight, 3)} × {component}" for weight, component in self.components)

    @property
    def support(self) -> tuple[float, float]:
        return self.stack.support

    @property
    def proper(self) -> bool:
        return self.stack.proper

    @property
    def breaks(self) -> Sequence[float]:
        return self.stack.breaks

    @property
    def means(self) -> Array:
        """Of the components."""
        return np.asarray(self.stack.mean)

    @property
    def component_moments(self) -> tuple[Array, Array]:
        return self.means, np.asarray(self.stack.sd)

    @property
    def mean(self) -> Floats:
        return (self.weights * np.where(self.weights > 0, self.stack.mean, 0)).sum(-1)

    @property
    def sd(self) -> float:
        stack = self.active.stack
        if not np.isfinite(stack.sd).all():
            return math.inf
        return math.sqrt(self.active.weights @ (np.square(stack.sd) + np.square(stack.mean - self.mean)))

    def logpdf(self, x: Floats) -> Array:
        terms = self.active.stack.logpdf(np.asarray(x)[..., None]) + np.log(self.active.weights)
        return np.logaddexp.reduce(terms, axis=-1)

    def cdf(self, x: Floats) -> Array:
        return np.minimum((self.weights * self.stack.cdf(np.asarray(x)[..., None])).sum(-1), 1)

    def sf(self, x: Floats) -> Array:
        return np.minimum((self.weights * self.stack.sf(np.asarray(x)[..., None])).sum(-1), 1)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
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
        uneven = [(weight, part) for weight, part in self.active.components if part.modes or part.breaks]
        return Mixture.of(uneven) if uneven else None

    def grid_points(self) -> Array:
        """Every component's own."""
        stack, few = self.active.stack, len(self.weights) <= _FEW
        tails = (GRID_TAILS if few else _SPARSE_TAILS)[:, None]
        points = np.vstack((stack.quantile(tails), stack.quantile(tails[-2::-1], upper=True))).clip(-1e300, 1e300)
        return points.ravel() if few else _thinned(points)

    @property
    def modes(self) -> tuple[float, ...]:
        return super().modes if self.active.is_mixture else self.active.components[0][1].modes


def _thinned(points: Array) -> Array:
    """Each column is one component's points, rising. One is dropped where another's already stands in for it."""
    gaps = np.diff(points, axis=0)
    reach = np.minimum(np.vstack((gaps[:1], gaps)), np.vstack((gaps, gaps[-1:]))) / 8
    order = np.argsort(points, axis=None)
    kept = [-math.inf]
    for point, near in zip(points.ravel()[order].tolist(), reach.ravel()[order].tolist(), strict=True):
        if point - kept[-1] > near:
            kept.append(point)
    return np.array(kept[1:])
