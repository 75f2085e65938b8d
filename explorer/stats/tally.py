"""How single observations are simulated and added up. Only adding them one at a time, or from a file, needs this."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array, Floats


@dataclass(frozen=True)
class Tally:
    """Results add, and so do sizes. `draw` simulates one observation at a true value, with the known values of data."""

    draw: Callable[[float, Data, np.random.Generator], float]

    def data_of(self, values: Array, sizes: Array, like: Data, sds: Floats = 0.0) -> Data:
        """Return the sufficient statistics of rows of observations, with the known values of `like`.

        A row of measurements can be the mean of several, and `sds` then has their SD.
        """
        return replace(like, result=float(np.sum(values)), size=float(np.sum(sizes)))

    def combine(self, first: Data, second: Data) -> Data:
        return replace(first, result=first.result + second.result, size=first.size + second.size)

    def restated(self, data: Data, like: Data) -> Data | None:
        """Return the same observations with the known values of `like`, or None if the totals do not say enough."""
        return replace(data, known_sd=like.known_sd)
