"""The difference of two independent variables, X − Y, as an integral over Y.

For each value of the difference, the cells are cut at the edges of both. Y's mass in a cell is exact, and the nodes
only average X over it, so an infinite density, a step or a narrow peak costs no more than a smooth curve.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.polynomial import legendre

from explorer.stats.numerics.arrays import Array, Floats, clipped

_NODES, _WEIGHTS = (legendre.leggauss(6) + np.array([[1], [0]])) / 2
# From the heights at the nodes to the area up to each, and to the cell's end.
_AREAS = legendre.legval(
    2 * np.append(_NODES, 1) - 1, legendre.legint(np.linalg.inv(legendre.legvander(2 * _NODES - 1, 5)), lbnd=-1)
).T


class Variable(Protocol):
    @property
    def edges(self) -> Array: ...
    def logpdf(self, x: Floats) -> Array: ...
    def cdf(self, x: Floats) -> Array: ...
    def sf(self, x: Floats) -> Array: ...


@dataclass(frozen=True)
class Convolution:
    """Edges run down the first axis. The last axis is of the values asked about, or of a stack's members."""

    x: Variable
    y: Variable
    is_many_and_smooth: bool = False  # then speed counts for more than the digits of a far tail

    @np.errstate(all="ignore")
    def tail(self, z: Array, *, upper: bool) -> Array:
        """P(X − Y > z) if `upper`, else P(X − Y ≤ z)."""
        edges, nodes = self._cells(z)
        of_x = self.x.sf if upper else self.x.cdf
        below = self.y.cdf(edges)
        tails = self._between_edges(of_x(edges + z), nodes + z) if self.is_many_and_smooth else of_x(nodes + z)
        inside = (np.diff(below, axis=0) * (self._shares(self.y.logpdf(nodes)) * tails).sum(0)).sum(0)
        ends = of_x(edges[[0, -1]] + z)
        return np.clip(inside + below[0] * ends[0] + (1 - below[-1]) * ends[1], 0, 1)

    @np.errstate(all="ignore")
    def density(self, z: Array, *, is_steep: bool) -> Array:
        """`is_steep` says that either density is infinite somewhere, so that the nodes alone would miss mass."""
        edges, nodes = self._cells(z)
        widths = np.diff(edges, axis=0)
        of_y, of_x = self.y.logpdf(nodes), self.x.logpdf(nodes + z)
        if is_steep:
            means = self._mean_height(self.y, of_y, edges, widths) * self._mean_height(self.x, of_x, edges + z, widths)
            cells = widths * means * np.tensordot(1 / _WEIGHTS, self._shares(of_y) * self._shares(of_x), 1)
        else:
            cells = widths * np.tensordot(_WEIGHTS, np.exp(of_y + of_x), 1)
        return np.where(widths > 0, np.fmax(cells, 0), 0).sum(0)

    def _between_edges(self, at_edges: Array, nodes: Array) -> Array:
        """X's tail at the nodes, from its density, which costs a tenth as much."""
        areas = np.tensordot(_AREAS, self._shares(self.x.logpdf(nodes)) / _WEIGHTS[:, None, None], 1)
        return at_edges[:-1] + np.diff(at_edges, axis=0) * (areas[:-1] / areas[-1]).clip(0, 1)

    def _cells(self, z: Array) -> tuple[Array, Array]:
        low, high = self.y.edges[0], self.y.edges[-1]
        moved = clipped(self.x.edges - z, low, high)
        moved = moved[((low < moved) & (moved < high)).any(1)]
        edges = np.sort(np.concatenate((self.y.edges + np.zeros(moved.shape[1:]), moved)), axis=0)
        return edges, edges[:-1] + np.multiply.outer(_NODES, np.diff(edges, axis=0))

    @staticmethod
    def _mean_height(variable: Variable, logs: Array, edges: Array, widths: Array) -> Array:
        """By the nodes where it is nearly level, since a narrow cell's mass is then lost in rounding."""
        by_mass = np.diff(variable.cdf(edges), axis=0) / widths
        return np.where(np.ptp(logs, axis=0) < 0.01, np.tensordot(_WEIGHTS, np.exp(logs), 1), by_mass)

    @staticmethod
    def _shares(logs: Array) -> Array:
        """Each node's share of its cell's mass; by the plain weights where the density is 0 or infinite."""
        plain = _WEIGHTS[:, None, None]
        weights = plain * np.exp(np.maximum(logs - logs.max(0), -600))
        return np.where(np.isfinite(total := weights.sum(0)), weights / total, plain)
