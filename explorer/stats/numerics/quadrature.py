"""The integrals of an unnormalised density, or of many at once, by adaptive Gauss-Legendre cells.

SciPy's `quad` and `tanhsinh` start afresh for each limit. Here the cells are kept, so a probability costs one rule;
and many densities share them, so what they have in common is worked out once.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import legendre
from propcache.api import cached_property
from scipy import special

from explorer.base.errors import InputError
from explorer.base.pacing import checkpoint
from explorer.stats.numerics.arrays import Array, Floats, clipped
from explorer.stats.numerics.whole_line import WholeLine

_ORDER = 16
_GAUSS, _WEIGHTS = (legendre.leggauss(_ORDER) + np.array([[1], [0]])) / 2
_PROBES = np.array([1e-7, 1 - 1e-7])
_NODES = np.append(_GAUSS, _PROBES)
_AT_PROBES = legendre.legvander(2 * _PROBES - 1, _ORDER - 1) @ np.linalg.inv(
    legendre.legvander(2 * _GAUSS - 1, _ORDER - 1)
)
# A cell's mean height, and by how much the polynomial through its nodes misses each probe.
_RULES = np.block([[_WEIGHTS, np.zeros(2)], [_AT_PROBES, -np.eye(2)]])
_TOLERANCE = 1e-5  # of that miss; the integral's own error is about its square
_OUTWARDS = np.array([1, 3, 8, 20, 50, 150, 400])
_MOST_CELLS, _MOST_WORK = 3000, 200_000  # that are split; and those times the densities
_LARGEST_LOG = 1e12  # beyond, rounding moves a height by more than 1e-4
_FARTHEST = 1e140
_NOTHING = -1e300  # stands for the logarithm of 0, and can be subtracted from itself
_FLOOR = -600.0  # NumPy's exp is ten times slower where it underflows

BEYOND_REACH = (
    "Floating point cannot follow this: the prior and the data are too far apart, or one is too narrow, by many "
    "orders of magnitude. Check their units."
)


class Quadrature:
    """`landmarks` must include every jump or kink, and some points on each peak.

    For `many` densities, the last axis of every argument and result runs over them.
    """

    @np.errstate(all="ignore")
    def __init__(
        self, log_shape: Callable[[Array], Array], support: tuple[float, float], landmarks: Array, *, many: bool = False
    ) -> None:
        self._log_shape, self._many = log_shape, many
        low, high = support
        inner = np.sort(landmarks[(low < landmarks) & (landmarks < high)])
        quartiles = inner[np.array([1, 2, 3]) * len(inner) // 4].tolist() if len(inner) else [0.0] * 3
        self._line = line = WholeLine(low, high, quartiles[1], (quartiles[2] - quartiles[0]) / 2 or 1.0)
        # Nearer to an end than this, floating point cannot tell values apart.
        margins = [min(max(1e-12 * abs(end), 1e-280), (high - low) / 1e3) for end in support]
        ends = low + margins[0] if low > -math.inf else -_FARTHEST, high - margins[1] if high < math.inf else _FARTHEST
        self._limits = line.z(np.array(ends))
        marks = line.z(inner) if len(inner) else np.zeros(1)
        edges = np.concatenate((self._limits, marks, marks[0] - _OUTWARDS, marks[-1] + _OUTWARDS))
        cells = self._refine(np.unique(edges.clip(*self._limits)))
        outside = self._beyond_limits(np.ones_like)
        masses = np.concatenate((outside[:1], cells, outside[1:]))
        # At each edge, and summed from its own end so that a tail keeps its digits.
        self._below, self._above = masses.cumsum(0)[:-1], masses[::-1].cumsum(0)[-2::-1]
        self._area = masses.sum(0)
        self._members = np.arange(len(self._area))
        log_area = self._peak + np.where(abs(self._peak) < _LARGEST_LOG, np.log(self._area), 0)
        self.log_area = self._out(np.where(self._peak > _NOTHING, log_area, -math.inf))

    @np.errstate(all="ignore")
    def tail(self, x: Floats, *, upper: bool) -> Array:
        """The share of the area above `x` if `upper`, else below it."""
        self._check_resolved()
        exact = self._line.z(self._in(x))
        z = clipped(exact, *self._limits)
        edge = self._edges[1:-1].searchsorted(z) + upper
        reach, whole = self._edges[edge] - z, (self._above if upper else self._below)[edge, self._members]
        heights = np.exp(self._heights(z + np.multiply.outer(_GAUSS, reach)) - self._peak)
        part = (_WEIGHTS @ heights.reshape(_ORDER, -1)).reshape(heights.shape[1:])
        share = np.minimum((whole + part * abs(reach)) / self._area, 1)
        return self._out(np.where(np.isinf(exact), (exact < 0) == upper, share))

    def bracket(self, p: Floats, *, upper: bool) -> tuple[Array, Array]:
        """The ends of the cell in which a tail reaches `p`."""
        wanted = (self._in(p) * self._area)[..., None, :]
        after = (self._above > wanted if upper else self._below < wanted).sum(-2)
        return self._out(self._x_edges[after]), self._out(self._x_edges[after + 1])

    @np.errstate(all="ignore")
    def interpolated(self, p: Floats) -> Array:
        """Roughly the quantile, as if the density were part of a normal curve in each cell."""
        probits, wanted = special.ndtri(self._below / self._area).clip(-9, 9), special.ndtri(self._in(p))
        after = (probits < wanted[..., None, :]).sum(-2).clip(1, len(probits) - 1)
        left, right = probits[after - 1, self._members], probits[after, self._members]
        share = np.nan_to_num((wanted - left) / (right - left)).clip(0, 1)
        # Far out it is the cell's outer end, so that nothing is left beyond it where the density starts abruptly.
        share = np.where(abs(wanted) > 6, wanted > 0, share)
        return self._out(self._line.x(self._edges[after - 1] + share * np.diff(self._edges)[after - 1]))

    @np.errstate(all="ignore")
    def mean(self, of: Callable[[Array], Array] = np.asarray, power: int = 1) -> Array:
        """Of a power of a function of the variable; infinite where a tail is too heavy."""
        self._check_resolved()
        x, logs = self._nodes
        roots = np.exp(logs / power)  # so that a tiny weight and a huge value meet before either leaves the doubles
        inside = (np.where(roots > 0, roots * of(x), 0) ** power).sum(0)
        mean = (inside + self._beyond_limits(of, power).sum(0)) / self._area
        return self._out(np.where(np.isfinite(mean), mean, math.inf))

    def moments(self, of: Callable[[Array], Array] = np.asarray) -> tuple[float, float]:
        """The mean and SD of a function of one density's variable."""
        if not math.isfinite(mean := float(self.mean(of))):
            return math.inf, math.inf
        return mean, math.sqrt(self.mean(lambda x: of(x) - mean, 2))

    @property
    def points(self) -> Array:
        """Enough to resolve the density."""
        return self._nodes[0][1::2, 0]

    @property
    def weightiest(self) -> Array:
        """A point in the thick of the density."""
        x, weights = self._nodes
        return self._out(x[weights.argmax(0), 0])

    @cached_property
    def _x_edges(self) -> Array:
        return np.concatenate(([self._line.low], self._line.x(self._edges), [self._line.high]))

    @cached_property
    @np.errstate(all="ignore")
    def _nodes(self) -> tuple[Array, Array]:
        """In no order, with the logarithms of their weights."""
        lows, widths, logs = map(np.concatenate, zip(*self._cells, strict=True))
        weights = logs[:, :_ORDER] - self._peak + np.log(np.outer(widths, _WEIGHTS))[..., None]
        x = self._line.x(lows[:, None] + widths[:, None] * _GAUSS)
        return x.reshape(-1, 1), weights.reshape(x.size, -1)

    def _check_resolved(self) -> None:
        """The area's logarithm is still about right without that, but nothing else would be."""
        if not self.is_resolved:
            raise InputError(BEYOND_REACH)

    def _in(self, argument: Floats) -> Array:
        return np.atleast_1d(argument) if self._many else np.asarray(argument)[..., None]

    def _out(self, result: Array) -> Array:
        return result if self._many else result[..., 0][()]

    def _heights(self, z: Array) -> Array:
        x, log_slope = self._line.x_and_log_slope(z)
        logs = self._log_shape(x) + log_slope
        return np.fmax(logs, _NOTHING, out=logs)

    def _refine(self, edges: Array) -> Array:
        """Halves each cell that matters until a polynomial fits it, and gives their masses in order."""
        lows, widths = edges[:-1], np.diff(edges)
        depth = 1e-14 if self._many else 1e-22  # one density's moments can lie far out in its tails
        self._peak: Array = np.array(_NOTHING)
        self._cells: list[tuple[Array, Array, Array]] = []
        masses, spare = None, float(_MOST_CELLS)
        self.is_resolved = True
        for rounds_left in range(60, -1, -1):
            checkpoint()
            logs = self._heights((lows[:, None] + widths[:, None] * _NODES)[..., None])
            before, self._peak = self._peak, np.maximum(self._peak, logs.max((0, 1)))
            heights = logs - self._peak
            np.exp(np.maximum(heights, _FLOOR, out=heights), out=heights)
            sums = _RULES @ heights * widths[:, None, None]
            mass, miss = sums[:, 0], abs(sums[:, 1]) + abs(sums[:, 2])
            mass[mass < widths[:, None] * math.exp(_FLOOR + 1)] = 0
            masses = mass[:0] if masses is None else masses * np.exp(before - self._peak)
            total = masses.sum(0) + mass.sum(0)
            allowed = self._tolerance(lows, widths) * mass + depth * total * _TOLERANCE
            wanted = (miss > allowed).any(1)
            spare -= wanted.sum() * max(1, mass.shape[1] * _MOST_CELLS / _MOST_WORK)
            split = wanted & (widths > 1e-13 * (1 + abs(lows))) & bool(rounds_left and spare > 0)
            if (given_up := wanted & ~split).any():
                self.is_resolved &= bool((miss[given_up].sum(0) < 1e-3 * total).all())
            self._cells.append((lows[~split], widths[~split], logs[~split] if split.any() else logs))
            masses = np.concatenate((masses, mass[~split]))
            if not split.any():
                break
            halves = widths[split] / 2
            lows, widths = np.append(lows[split], lows[split] + halves), np.append(halves, halves)
        assert masses is not None
        self.is_resolved &= bool(((abs(self._peak) < _LARGEST_LOG) | (self._peak == _NOTHING)).all())
        starts = np.concatenate([lows for lows, _, _ in self._cells])
        order = starts.argsort()
        self._edges = np.append(starts[order], edges[-1])
        return masses[order]

    def _tolerance(self, lows: Array, widths: Array) -> Array:
        """No cell is held to more than the rounding of its points and of their logarithms allows."""
        x, log_slope = self._line.x_and_log_slope(np.array((lows, lows + widths)))
        rounding = np.fmax(abs(x) * np.exp(-log_slope), 0).max(0)
        return _TOLERANCE + 4e-15 * (rounding[:, None] + np.minimum(abs(self._peak), 1e20))

    def _beyond_limits(self, function: Callable[[Array], Array], power: int = 1) -> Array:
        """At each end, past what floating point can tell from it, the integrand goes on decaying as it was."""
        z = self._line.z(self._line.x(self._limits[:, None] + np.array([[0, 2], [0, -2]])))[..., None]
        values = function(self._line.x(z))
        logs = self._heights(z) - self._peak + power * np.log(np.minimum(abs(values), 1e300))
        decay = (logs[:, 1] - logs[:, 0]) / abs(z[:, 1] - z[:, 0])
        rest = np.where(decay > 1e-6, np.exp(logs[:, 0]) / decay, math.inf)
        return np.where((logs[:, 0] > -200) & (self._peak > _NOTHING), rest * np.sign(values[:, 0]) ** power, 0.0)
