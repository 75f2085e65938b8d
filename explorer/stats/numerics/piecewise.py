"""A smooth logarithm that is dear to work out, as polynomials in cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial import chebyshev

from explorer.base.pacing import checkpoint
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.whole_line import WholeLine

_TERMS = 12
_NODES = chebyshev.chebpts1(_TERMS)
_TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(_NODES, _TERMS - 1)).T
_TO_POWERS = np.array([np.pad(chebyshev.cheb2poly(row), (0, _TERMS))[:_TERMS] for row in np.eye(_TERMS)])
_DEEPEST = -1e4  # a cell that is wholly below it is left out
_MOST_CELLS = 5000


@dataclass(frozen=True, eq=False)
class Piecewise:
    """`edges` are on the `line`, and `powers` has a column for each cell. Outside the cells it is NaN."""

    line: WholeLine
    edges: Array
    powers: Array

    @classmethod
    @np.errstate(all="ignore")
    def fitted(cls, function: Callable[[Array], Array], line: WholeLine, edges: Array, tolerance: float) -> Self | None:
        """Halves each cell until its polynomial's last terms vanish. None if that takes too many."""
        lows, widths = edges[:-1], np.diff(edges)
        starts, found, spare = [], [], _MOST_CELLS
        while len(lows):
            checkpoint()
            if (spare := spare - len(lows)) < 0:
                return None
            x, log_slope = line.x_and_log_slope(lows[:, None] + widths[:, None] * (_NODES + 1) / 2)
            logs = function(x)
            terms = logs @ _TO_CHEBYSHEV
            # Beside an upper end, rounding moves the points themselves.
            moved = abs(terms[:, 1]) / widths * (abs(x) * np.exp(-log_slope)).max(1)
            is_deep = logs.max(1) < _DEEPEST
            done = is_deep | (abs(terms[:, -2:]).sum(1) < tolerance + 4e-15 * (abs(logs).max(1) + moved))
            starts.append(lows[done])
            found.append(np.where(is_deep[:, None], np.nan, terms @ _TO_POWERS)[done])
            halves = widths[~done] / 2
            lows, widths = np.append(lows[~done], lows[~done] + halves), np.append(halves, halves)
        order = (lows := np.concatenate(starts)).argsort()
        return cls(line, np.append(lows[order], edges[-1]), np.concatenate(found)[order].T.copy())

    @np.errstate(all="ignore")
    def __call__(self, x: Floats) -> Array:
        z = self.line.z(x)
        cell = self.edges[1:-1].searchsorted(z)
        low, high = self.edges[cell], self.edges[cell + 1]
        place, logs = (2 * z - low - high) / (high - low), self.powers[-1][cell]
        for power in self.powers[-2::-1]:
            logs *= place
            logs += power[cell]
        return np.where(abs(place) < 1.001, logs, np.nan)
