"""The types of numbers. The formulas broadcast, so a parameter or an argument may be one number or many."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]  # given single numbers, NumPy returns a scalar that acts as an array of no axes
Floats: TypeAlias = float | Array
Integers: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]


def clipped(x: Floats, low: Floats, high: Floats) -> Array:
    """Do as `np.clip` does, in less time for the short arrays of one frame."""
    return np.minimum(np.maximum(x, low), high)
