"""The integrals of one unnormalised density, by adaptive Gauss-Legendre cells.

SciPy's `quad` and `tanhsinh` start afresh for each limit. Here the cells are kept, so a probability costs one rule.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from explorer.stats.numerics.arrays import Array, Floats

_FINE, _COARSE = ((((x + 1) / 2), w / 2) for x, w in map(np.polynomial.legendre.leggauss, (20, 10)))
_NODES = np.concatenate((_FINE[0], _COARSE[0], [1e-9, 1 - 1e-9]))
_OUTWARDS = 2.0 ** np.arange(-1, 10)
_MOST_OPEN_CELLS = 1000
_FARTHEST = 1e140
_NOTHING = -1e300  # stands for the logarithm of 0, and can be subtracted from itself


class _WholeLine:
    """A variable z that covers the support as it runs over the reals, so that ends and tails decay exponentially."""

    def __init__(self, support: tuple[float, float], landmarks: Array) -> None:
        self.low, self.high = low, high = support
        self.centre, self.scale = float(np.median(landmarks)), float(np.ptp(landmarks)) / 10 or 1.0
        margins = [min(max(1e-12 * abs(end), 1e-280), (high - low) / 1e3) for end in support]
        first = low + margins[0] if low > -math.inf else -_FARTHEST
        self.limits = self.z(np.array([first, high - margins[1] if high < math.inf else _FARTHEST]))

    def z(self, x: Floats) -> Array:
        if self.low == -math.inf and self.high == math.inf:
            return np.arcsinh((np.asarray(x) - self.centre) / self.scale)
        x = np.clip(x, self.low, self.high)
        from_low = np.log(x - self.low) if self.low > -math.inf else 0.0
        return np.subtract(from_low, np.log(self.high - x) if self.high < math.inf else 0.0)

    def x_and_log_slope(self, z: Array) -> tuple[Array, Array]:
        low, high = self.low, self.high
        if low == -math.inf and high == math.inf:
            return self.centre + self.scale * np.sinh(z), np.log(self.scale * np.cosh(z))
        if high == math.inf:
            return low + np.exp(z), z
        if low == -math.inf:
            return high - np.exp(-z), -z
        x = np.where(z < 0, low + (high - low) * special.expit(z), high - (high - low) * special.expit(-z))
        return x, math.log(high - low) + special.log_expit(z) + special.log_expit(-z)


class Quadrature:
    """`landmarks` must include every jump or kink, and some points on each peak."""

    @np.errstate(all="ignore")
    def __init__(self, log_shape: Callable[[Array], Array], support: tuple[float, float], landmarks: Array) -> None:
        self._log_shape = log_shape
        landmarks = landmarks[np.isfinite(landmarks)]
        self._line = line = _WholeLine(support, landmarks)
        marks = np.clip(line.z(landmarks), *line.limits)
        edges = np.concatenate((line.limits, marks, marks.min() - _OUTWARDS, marks.max() + _OUTWARDS))
        self._edges, self._logs = self._refined(np.unique(np.clip(edges, *line.limits)))
        self._peak = float(self._logs.max())
        cells = np.exp(self._logs - self._peak) @ _FINE[1] * np.diff(self._edges)
        outside = self._beyond_limits(np.ones_like)
        masses = np.concatenate((outside[:1], cells, outside[1:]))
        self._area = float(masses.sum())
        self.log_area = self._peak + float(np.log(self._area))
        # At each edge, and summed from its own end so that a tail keeps its digits.
        self._below, self._above = np.cumsum(masses)[:-1], np.cumsum(masses[::-1])[::-1][1:]

    @np.errstate(all="ignore")
    def tail(self, x: Floats, *, upper: bool) -> Array:
        """The share of the area above `x` if `upper`, else below it."""
        exact = self._line.z(x)
        z = np.clip(exact, *self._line.limits)
        cell = np.clip(self._edges.searchsorted(z) - 1, 0, len(self._edges) - 2)
        edge, whole = (
            (self._edges[cell + 1], self._above[cell + 1]) if upper else (self._edges[cell], self._below[cell])
        )
        part = np.exp(self._heights(z[..., None] + (edge - z)[..., None] * _FINE[0]) - self._peak) @ _FINE[1]
        share = np.minimum((whole + part * abs(edge - z)) / self._area, 1)
        return np.where(np.isinf(exact), (exact < 0) == upper, share)[()]

    def bracket(self, p: Floats, *, upper: bool) -> tuple[Array, Array]:
        """The ends of the cell in which a tail reaches `p`."""
        wanted = np.asarray(p) * self._area
        after = (-self._above).searchsorted(-wanted) if upper else self._below.searchsorted(wanted)
        ends = np.concatenate(([self._line.low], self._line.x_and_log_slope(self._edges)[0], [self._line.high]))
        return ends[after], ends[after + 1]

    @np.errstate(all="ignore")
    def moments(self, of: Callable[[Array], Array] = np.asarray) -> tuple[float, float]:
        """The mean and SD of a function of the variable; infinite where a tail is too heavy."""
        widths = np.diff(self._edges)[:, None]
        x = self._line.x_and_log_slope(self._edges[:-1, None] + widths * _FINE[0])[0]
        weights = np.exp(self._logs - self._peak) * _FINE[1] * widths

        def average(function: Callable[[Array], Array]) -> float:
            inside = np.where(weights > 0, weights * function(x), 0).sum()
            return float((inside + self._beyond_limits(function).sum()) / self._area)

        mean = average(of)
        if not math.isfinite(mean):
            return math.inf, math.inf
        return mean, math.sqrt(average(lambda x: np.square(of(x) - mean)))

    def _heights(self, z: Array) -> Array:
        x, log_slope = self._line.x_and_log_slope(z)
        return np.fmax(self._log_shape(x) + log_slope, _NOTHING)

    def _refined(self, edges: Array) -> tuple[Array, Array]:
        """Halves each cell on which two rules disagree, or whose edge towers over its nodes."""
        lows, highs, log_total = edges[:-1], edges[1:], -math.inf
        kept_lows, kept_logs = [], []
        for rounds_left in range(60, -1, -1):
            widths = highs - lows
            logs = self._heights(lows[:, None] + widths[:, None] * _NODES)
            top = logs.max(1)
            heights = np.exp(logs - top[:, None])
            fine, coarse = heights[:, :20] @ _FINE[1], heights[:, 20:30] @ _COARSE[1]
            log_total = max(log_total, float((top + np.log(fine * widths)).max()))
            unsettled = (abs(fine - coarse) > 1e-6 * fine) | (fine < 1e-3)
            split = unsettled & (top + np.log(widths) > log_total - 40) & (widths > 1e-13 * (1 + abs(lows)))
            split &= bool(rounds_left) and len(lows) < _MOST_OPEN_CELLS
            kept_lows.append(lows[~split])
            kept_logs.append(logs[~split, :20])
            if not split.any():
                break
            middles = (lows + widths / 2)[split]
            lows, highs = np.append(lows[split], middles), np.append(middles, highs[split])
        starts = np.concatenate(kept_lows)
        order = starts.argsort()
        return np.append(starts[order], edges[-1]), np.concatenate(kept_logs)[order]

    def _beyond_limits(self, function: Callable[[Array], Array]) -> Array:
        """At each end, past what floating point can tell from it, the integrand goes on decaying as it was."""
        z = self._line.limits[:, None] + np.array([[0, 2], [0, -2]])
        values = function(self._line.x_and_log_slope(z)[0])
        logs = self._heights(z) - self._peak + np.log(np.minimum(abs(values), 1e300))
        decay = (logs[:, 1] - logs[:, 0]) / 2
        rest = np.where(decay > 1e-3, np.exp(logs[:, 0]) / decay, math.inf)
        return np.where((logs[:, 0] > -200) & (self._peak > _NOTHING), np.copysign(rest, values[:, 0]), 0.0)
