"""Densities made of straight lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.stats.distributions.distribution import Argument, WithMoments
from explorer.stats.numerics.arrays import Array, Floats, clipped


@dataclass(frozen=True)
class Drawn(WithMoments):
    """Heights at rising values, joined by straight lines and scaled to area 1. A repeated value makes a step."""

    values: tuple[float, ...]
    heights: tuple[float, ...]

    tag = "drawn"

    def __post_init__(self) -> None:
        for place, (value, following) in enumerate(pairwise(self.values), 2):
            if following < value:
                raise InputError(
                    f"Point {place} is at {number(following, 6)}, before point {place - 1} at {number(value, 6)}. "
                    "The values must rise."
                )
        if not len(self._segments[0]):
            raise InputError("These points enclose no area. Give a height above 0 between two different values.")

    def __str__(self) -> str:
        return f"Drawn ({len(self.values)} points)"

    @cached_property
    def _segments(self) -> tuple[Array, Array, Array, Array]:
        """The start, end and two densities of each stretch that has area."""
        x, y = np.array(self.values, float), np.array(self.heights, float)
        y = y / (y.max(initial=0) or 1)
        areas = np.diff(x) * (y[1:] + y[:-1]) / 2
        kept, total = areas > 1e-250, areas.sum()
        return x[:-1][kept], x[1:][kept], y[:-1][kept] / total, y[1:][kept] / total

    @cached_property
    def _masses(self) -> Array:
        start, end, left, right = self._segments
        return (end - start) * (left + right) / 2

    @cached_property
    def _mirror(self) -> "Drawn":
        return Drawn(tuple(-value for value in self.values[::-1]), self.heights[::-1])

    @cached_property
    def support(self) -> tuple[float, float]:
        return float(self._segments[0][0]), float(self._segments[1][-1])

    @cached_property
    def allowed(self) -> Array:
        return np.column_stack(self._segments[:2])

    @cached_property
    def breaks(self) -> Sequence[float]:
        return np.unique(self.allowed).tolist()

    @cached_property
    def landmarks(self) -> Array:
        return np.array(self.breaks)

    def grid_points(self) -> Array:
        return np.append(self.allowed.mean(1), self.landmarks)

    @cached_property
    def moments(self) -> tuple[float, float]:
        """Simpson's rule is exact for these cubics."""
        start, end, left, right = self._segments
        x = np.array((start, (start + end) / 2, end)) - start[0]
        weights = np.array((left, 2 * (left + right), right)) * (end - start) / 6
        mean = float((weights * x).sum())
        return float(start[0]) + mean, math.sqrt((weights * (x - mean) ** 2).sum())

    @np.errstate(all="ignore")
    def logpdf(self, x: Floats) -> Array:
        """At a step, the higher side."""
        start, end, left, right = self._segments
        sides = np.maximum(start.searchsorted(x, "right") - 1, 0), end[:-1].searchsorted(x)
        at = np.array(sides)
        past, short = x - start[at], end[at] - x
        heights = (left[at] * short + right[at] * past) / (end[at] - start[at])
        return np.log(np.where((past >= 0) & (short >= 0), heights, 0).max(0))

    def cdf(self, x: Floats) -> Array:
        start, end, left, right = self._segments
        at = np.maximum(start.searchsorted(x, "right") - 1, 0)
        width = end[at] - start[at]
        past = clipped(x - start[at], 0, width)
        part = past * (left[at] + (right[at] - left[at]) * past / width / 2)
        return np.where(x >= end[-1], 1.0, np.minimum(self._before[at] + part, 1))[()]

    def sf(self, x: Floats) -> Array:
        return self._mirror.cdf(np.negative(x))

    @cached_property
    def _before(self) -> Array:
        return np.append(0, self._masses.cumsum()[:-1])

    @np.errstate(all="ignore")
    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        if upper:
            return -self._mirror.quantile(p) + 0.0
        start, end, left, right = self._segments
        at = self._before[1:].searchsorted(p)
        rest, width = p - self._before[at], end[at] - start[at]
        root = np.sqrt(np.maximum(left[at] ** 2 + 2 * (right[at] - left[at]) * rest / width, 0))
        return np.minimum(start[at] + np.fmax(2 * rest / (left[at] + root), 0), end[at])


class Uniform(Drawn):
    tag = "uniform"

    @classmethod
    def of(cls, low: float, high: float) -> Self:
        if low >= high:
            raise InputError(f"A uniform prior must run upwards, not from {number(low, 6)} to {number(high, 6)}.")
        return cls((low, high), (1.0, 1.0))

    def __str__(self) -> str:
        low, high = self.values
        return f"Uniform({', '.join(number(end, 5, spread=high - low).replace(',', '') for end in self.values)})"

    @property
    def parameters(self) -> dict[str, float]:
        return dict(zip(("low", "high"), self.values, strict=True))

    @property
    def arguments(self) -> Sequence[Argument]:
        return self.values
