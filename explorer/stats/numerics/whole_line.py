"""A variable z that covers a range as it runs over the reals, so that ends and tails decay exponentially."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from explorer.stats.numerics.arrays import Array, Floats, clipped


@dataclass(frozen=True)
class WholeLine:
    """The logit between two ends, and the logarithm from one. With none, it is linear near `centre`."""

    low: float
    high: float
    centre: float = 0.0
    scale: float = 1.0
    straight: bool = False  # with no ends, it is the variable itself

    def z(self, x: Floats) -> Array:
        if self.low == -math.inf and self.high == math.inf:
            return np.asarray(x) if self.straight else np.arcsinh((np.asarray(x) - self.centre) / self.scale)
        x = clipped(x, self.low, self.high)
        from_low = np.log(x - self.low) if self.low > -math.inf else 0.0
        return np.subtract(from_low, np.log(self.high - x) if self.high < math.inf else 0.0)

    def x_and_log_slope(self, z: Array) -> tuple[Array, Array]:
        low, high = self.low, self.high
        if low == -math.inf and high == math.inf:
            if self.straight:
                return z, np.zeros_like(z)
            return self.centre + self.scale * np.sinh(z), np.log(self.scale * np.cosh(z))
        if high == math.inf:
            return low + np.exp(z), z
        if low == -math.inf:
            return high - np.exp(-z), -z
        share = special.expit(-abs(z))
        gap = (high - low) * share
        return np.where(z < 0, low + gap, high - gap), np.log(gap * (1 - share))

    def x(self, z: Array) -> Array:
        return self.x_and_log_slope(z)[0]
