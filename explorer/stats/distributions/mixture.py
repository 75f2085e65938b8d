"""Weighted mixtures."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache.api import cached_property

from explorer.base.formatting import number
from explorer.base.pacing import checkpoint
from explorer.stats.distributions.discrete import TIE, Discrete
from explorer.stats.distributions.distribution import GRID_TAILS, Argument, Atoms, Distribution
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.distributions.stack import Looped, stacked, unstacked
from explorer.stats.numerics.arrays import Array, Flags, Floats
from explorer.stats.numerics.search import first_whole, invert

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
        return cls.nested(_flattened(weighted))

    @classmethod
    def nested(cls, weighted: Iterable[tuple[float, Distribution]]) -> Self:
        """The same, with each one kept as one component."""
        weights, components = zip(*weighted, strict=True)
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
        """Without the components of no weight. In a stack they differ from member to member, so all stay."""
        if self.weights.ndim > 1 or self.weights.all():
            return self
        return Mixture.nested(part for part in self.components if part[0] > 0)

    def __str__(self) -> str:
        if len(self.weights) > 3 or any(part.is_mixture for _, part in self.components):
            kind = f"{self.stack.name.lower()} " if isinstance(self.stack, Parametric) else ""
            return f"Mixture of {len(self.weights)} {kind}distributions"
        text = " + ".join(f"{number(weight, 3)} × {component}" for weight, component in self.components)
        is_long = isinstance(self.stack, Looped) and len(text) > 55
        return f"Mixture of {len(self.weights)} distributions" if is_long else text

    @cached_property
    def _in_use(self) -> Distribution:
        return self.active.stack if self.weights.ndim == 1 and self.proper else self.stack

    @cached_property
    def support(self) -> tuple[float, float]:
        return self._in_use.support

    @cached_property
    def proper(self) -> bool:
        return bool(self.weights.any()) and self.stack.proper

    @property
    def heavy_tailed(self) -> bool:
        return self._in_use.heavy_tailed

    @cached_property
    def breaks(self) -> Sequence[float]:
        return self._in_use.breaks

    @cached_property
    def _own_parts(self) -> Sequence[tuple[float, Distribution]]:
        """The components that must be asked one by one."""
        return [each for each in self.components if each[0]] if isinstance(self.stack, Looped) else []

    @cached_property
    def allowed(self) -> Array:
        return np.vstack([part.allowed for _, part in self._own_parts] or [np.array(self.support)])

    @cached_property
    def landmarks(self) -> Array:
        if not self._own_parts:
            return self.grid[1:-1:4]
        return np.concatenate([part.landmarks for _, part in self._own_parts if part.continuous] or [np.empty(0)])

    @cached_property
    def atoms(self) -> Atoms:
        found = [(weight, part.atoms) for weight, part in self._own_parts if part.has_atoms]
        if not found:
            return super().atoms
        values, places = np.unique(np.concatenate([atoms.values for _, atoms in found]), return_inverse=True)
        shares = np.concatenate([weight * atoms.probabilities for weight, atoms in found])
        return Atoms(values, np.bincount(places, shares).astype(float))

    @cached_property
    def continuous(self) -> Distribution | None:
        if not self.has_atoms:
            return self
        parts = [(weight, part) for weight, part in _flattened(self.components) if weight and part.continuous]
        return Mixture.of(parts) if len(parts) > 1 else parts[0][1] if parts else None

    @property
    def means(self) -> Array:
        """Of the components."""
        return np.asarray(self.stack.mean)

    @property
    def mean(self) -> Floats:
        return (self.weights * np.where(self.weights > 0, self.stack.mean, 0)).sum(-1)

    @property
    def sd(self) -> float:
        stack = self.active.stack
        if not np.isfinite(stack.sd).all():
            return math.inf
        return math.sqrt(self.active.weights @ (np.square(stack.sd) + np.square(stack.mean - self.mean)))

    @np.errstate(divide="ignore", over="ignore")
    def logpdf(self, x: Floats) -> Array:
        checkpoint()
        terms = self.active.stack.logpdf(np.asarray(x)[..., None]) + np.log(self.active.weights)
        return np.logaddexp.reduce(terms, axis=-1)

    def cdf(self, x: Floats) -> Array:
        return self._averaged(self.stack.cdf, x)

    def below(self, x: Floats) -> Array:
        return self._averaged(self.stack.below, x)

    def sf(self, x: Floats) -> Array:
        return self._averaged(self.stack.sf, x)

    def _averaged(self, probability: Callable[[Array], Array], x: Floats) -> Array:
        checkpoint()
        return np.minimum((self.weights * probability(np.asarray(x)[..., None])).sum(-1), 1)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        each = self.stack.quantile(np.asarray(p)[..., None], upper=upper)
        low, high = each.min(-1), each.max(-1)
        # Where the probability jumps past `p`, the answer is the atom itself.
        if len(values := _atom_values(self.stack)):
            low, high = self._between_atoms(values, p, low, high, upper)
        found = invert(self.sf if upper else self.cdf, p, low, high, rising=not upper)
        return np.where(abs(found) < 1e-300, 0.0, found)[()]

    @np.errstate(over="ignore")
    def _between_atoms(self, values: Array, p: Floats, low: Array, high: Array, upper: bool) -> tuple[Array, Array]:
        def reached(at: Array) -> Flags:
            return self.sf(at) < p * (1 - TIE) if upper else self.cdf(at) >= p * (1 - TIE)

        first = np.zeros(np.shape(low))
        place = first_whole(lambda place: reached(values.take(place, mode="clip")), first, len(values))
        before, after = np.append(-math.inf, values)[place], np.append(values, math.inf)[place]
        passed = reached(np.nextafter(after, -math.inf))
        on_atom = ~passed & (place < len(values))
        return np.where(on_atom, after, np.maximum(low, before)), np.where(on_atom, after, np.minimum(high, after))

    @cached_property
    def uneven_part(self) -> "Mixture | None":
        uneven = [(w, part) for w, part in _flattened(self.components) if w and (part.breaks or part.modes)]
        return Mixture.of(uneven) if uneven else None

    def grid_points(self) -> Array:
        """Every component's own."""
        if 0 < len(self._own_parts) <= _FEW:
            return np.concatenate([part.grid for _, part in self._own_parts])
        stack, few = self.active.stack, len(self.weights) <= _FEW
        tails = (GRID_TAILS if few else _SPARSE_TAILS)[:, None]
        points = np.vstack((stack.quantile(tails), stack.quantile(tails[-2::-1], upper=True))).clip(-1e300, 1e300)
        return points.ravel() if few else _thinned(points)

    @property
    def modes(self) -> tuple[float, ...]:
        if self.has_atoms:  # which tower over any density
            return Discrete.of(*(each.tolist() for each in self.atoms)).modes
        return super().modes if self.active.is_mixture else self.active.components[0][1].modes

    @property
    def plateaus(self) -> Mapping[float, tuple[float, float]]:
        return {} if self.has_atoms else super().plateaus


def _flattened(weighted: Iterable[tuple[float, Distribution]]) -> Iterator[tuple[float, Distribution]]:
    for weight, each in weighted:
        if isinstance(each, Mixture):
            yield from _flattened((weight * share, part) for share, part in each.components)
        else:
            yield weight, each


def _atom_values(stack: Distribution) -> Array:
    members = stack.members if isinstance(stack, Looped) else ()
    return np.unique(np.concatenate([[], *(member.atoms.values for member in members)]))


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
