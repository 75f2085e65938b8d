"""Measurements, reduced to what any normal model needs of them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True)
class Sample:
    """A `mean` or `sd` that is not known is NaN, and so is whatever depends on it."""

    n: float
    mean: float = math.nan
    sd: float = math.nan

    @classmethod
    def of(cls, means: Array, sizes: Array, sds: Floats) -> Self:
        """Pool samples that have these means, sizes and SDs. A single measurement is a sample of one."""
        n = float(np.sum(sizes))
        mean = float(np.sum(means * sizes) / n)
        within = np.sum((sizes - 1) * np.square(sds), where=sizes > 1)
        between = np.sum(sizes * np.square(means - mean))
        return cls(n, mean, math.sqrt((within + between) / (n - 1)) if n > 1 else math.nan)

    def squares_about(self, centre: float) -> float:
        within = (self.n - 1) * self.sd**2 if self.n > 1 else 0.0
        return within + self.n * (self.mean - centre) ** 2 if self.n else 0.0

    def __add__(self, other: "Sample") -> "Sample":
        if not self.n:
            return other
        n = self.n + other.n
        mean = (self.mean * self.n + other.mean * other.n) / n
        return Sample(n, mean, math.sqrt((self.squares_about(mean) + other.squares_about(mean)) / (n - 1)))
