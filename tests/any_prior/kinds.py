"""Kinds of prior that the app has never heard of. Each says only where it lives and how high it is."""

from dataclasses import dataclass

import numpy as np

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.integrated import Integrated


@dataclass(frozen=True)
class Cut(Integrated):
    whole: Distribution
    low: float
    high: float

    tag = "cut"

    def __str__(self):
        return f"{self.whole} cut to {self.low:g}–{self.high:g}".replace("inf", "∞")

    @property
    def support(self):
        return self.low, self.high

    @property
    def landmarks(self):
        return self.whole.grid

    def log_shape(self, x):
        return self.whole.logpdf(x)


@dataclass(frozen=True)
class Student(Integrated):
    centre: float
    scale: float
    df: float

    tag = "student"
    support = (-np.inf, np.inf)

    def __str__(self):
        return f"t({self.centre:g}, {self.scale:g}, {self.df:g})"

    @property
    def landmarks(self):
        return self.centre + self.scale * np.arange(-3, 4)

    def log_shape(self, x):
        return -(self.df + 1) / 2 * np.log1p(((x - self.centre) / self.scale) ** 2 / self.df)
