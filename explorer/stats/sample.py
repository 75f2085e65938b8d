"""Measurements, reduced to what any normal model needs of them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.stats.numerics.arrays import Array


@dataclass(frozen=True)
class Sample:
    """A `mean` or `sd` that is not known is NaN, and so is whatever depends on it."""

    n: float
    mean: float = math.nan
    sd: float = math.nan

    @classmethod
    def of(cls, values: Array) -> Self:
        return cls(len(values), float(np.mean(values)), float(np.std(values, ddof=1)) if len(values) > 1 else math.nan)

    def squares_about(self, centre: float) -> float:
        within = (self.n - 1) * self.sd**2 if self.n > 1 else 0.0
        return within + self.n * (self.mean - centre) ** 2 if self.n else 0.0

    def __add__(self, other: "Sample") -> "Sample":
        if not self.n:
            return other
        n = self.n + other.n
        mean = (self.mean * self.n + other.mean * other.n) / n
        return Sample(n, mean, math.sqrt((self.squares_about(mean) + other.squares_about(mean)) / (n - 1)))
