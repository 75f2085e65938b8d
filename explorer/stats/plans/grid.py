"""The posteriors of thousands of studies at once, under a prior of any shape.

Each study has a few cells of its own, which follow its posterior, so the cost depends neither on the study's size nor
on the kind of prior. The cells lie on the line that `line_prior.py` describes. Probabilities are good to about 1e-8,
absolutely. `Quadrature` keeps the digits of far tails too, but there every study is evaluated on every other's cells.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev, legendre
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.pacing import checkpoint
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats, Integers, clipped
from explorer.stats.numerics.quadrature import BEYOND_REACH
from explorer.stats.plans.line_prior import NOTHING, LinePrior, marks_about

# Sixteen Gauss-Lobatto nodes follow a normal curve across 4.4 SDs to within `_TOLERANCE`. They include the cell's
# ends, so no peak can hide between two cells. The ends are moved a hair inwards, to be on the right side of a jump.
_ORDER = 16
_ROOTS = np.concatenate(([-1 + 1e-9], legendre.Legendre.basis(_ORDER - 1).deriv().roots(), [1 - 1e-9]))
_SHARES = (_ROOTS[:, None] + 1) / 2
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_ROOTS, _ORDER - 1))
_TO_MASS_SO_FAR = chebyshev.chebint(_TO_SERIES, lbnd=-1) / 2
_WEIGHTS = _TO_MASS_SO_FAR.sum(0)
# A cell is halved while its last two Chebyshev terms exceed this share of the study's area. The rule's own error is
# about the square of that, and the error of a part of a cell is about a tenth of it.
_TOLERANCE = 5e-6
_DEPTH = 25.0  # A cell is left out if its mass is this far below the greatest, in logarithms: 7 SDs, or 1e-11.
_MOST_HALVINGS = 60  # After so many, a cell is as narrow as doubles allow.
_MOST_CELLS = 3000  # for each study; only rounding noise asks for more
_TIE = 1e-12  # Two values that differ by less, relatively, are the same but for rounding.

Figure = Callable[[Array, Integers], Array]  # of points on the line, and of the study that each column belongs to


class _Cells(NamedTuple):
    """The cells of all the studies together. `logs` and `figures` have a row for each node."""

    studies: Integers
    lows: Array
    highs: Array
    logs: Array
    figures: Array

    def taken(self, chosen: np.ndarray) -> "_Cells":
        return _Cells._make(field[..., chosen] for field in self)


class Grid:
    """A prior times each member of a stack of likelihoods, which are given as distributions on the line.

    `peaks` is a stack that says roughly where each likelihood lies. With a `figure`, the cells follow that function
    too, so that its posterior mean can be taken. `corners` must then hold the points at which it jumps.
    """

    @np.errstate(all="ignore")
    def __init__(
        self,
        prior: LinePrior,
        likelihoods: Parametric,
        peaks: Parametric,
        figure: Figure | None = None,
        corners: Floats = math.nan,
    ) -> None:
        self._prior, self._likelihoods, self._figure = prior, likelihoods, figure
        marks = marks_about(peaks.mean, peaks.sd)
        self._count = marks.shape[1]
        every_study = np.arange(self._count)
        atoms = np.repeat(prior.atoms[:, None], self._count, 1)
        atom_logs = prior.log_atoms[:, None] + likelihoods.log_kernel(atoms)
        self._cells = self._weighty(self._refined(self._first_cells(marks, corners), atom_logs), atom_logs)
        cells, widths = self._cells, self._cells.highs - self._cells.lows
        self._node_logs, self._atom_logs = cells.logs + np.log(widths), atom_logs

        # From here on, nodes and atoms are alike: points with weights, one study after another.
        owners = np.append(np.repeat(cells.studies, _ORDER), np.repeat(every_study, len(atoms)))
        order = owners.argsort(kind="stable") if len(atoms) and len(widths) else slice(None)

        def in_order(of_nodes: Array, of_atoms: Array) -> Array:
            return np.concatenate((of_nodes.T.ravel(), of_atoms.T.ravel()))[order]

        self.studies: Integers = owners[order]
        self.points = in_order(cells.lows + widths * _SHARES, atoms)
        self.figures = in_order(cells.figures, figure(atoms, every_study) if figure else atoms)
        if not np.bincount(self.studies, minlength=self._count).all():
            raise InputError(BEYOND_REACH)
        self._starts = self.studies.searchsorted(every_study)

        logs = in_order(self._node_logs + np.log(_WEIGHTS)[:, None], atom_logs)
        peaks_of_logs = self.greatest(logs)
        self._log_areas = peaks_of_logs + np.log(self.total(np.exp(logs - peaks_of_logs[self.studies])))
        self.logs = logs - self._log_areas[self.studies]
        self.weights = np.exp(self.logs)

    def total(self, values: Array) -> Array:
        """Sum values that are given at `points`, for each study."""
        return np.add.reduceat(values, self._starts)

    def greatest(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self._starts)

    def mean(self, values: Array) -> Array:
        return self.total(self.weights * values)

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        """Each posterior's mean and SD, on the line."""
        means = self.mean(self.points)
        return means, np.sqrt(self.mean(np.square(self.points - means[self.studies])))

    def below(self, points: Array, studies: Integers, *, inclusive: bool = False) -> Array:
        """Return the posterior probability below each point, in the study that its column belongs to."""
        found = self._density_below(points, studies) if len(self._cells.lows) else np.zeros(points.shape)
        if len(atoms := self._prior.atoms):
            nudged = atoms + (-_TIE if inclusive else _TIE) * (1 + abs(atoms))
            found += self._atoms_so_far[nudged.searchsorted(points), studies]
        return found

    @cached_property
    def _atoms_so_far(self) -> Array:
        return np.pad(np.exp(self._atom_logs - self._log_areas).cumsum(0), ((1, 0), (0, 0)))

    def _density_below(self, points: Array, studies: Integers) -> Array:
        cells, series = self._cells, self._mass_so_far
        first, last = cells.studies.searchsorted(studies), cells.studies.searchsorted(studies, "right") - 1
        points = clipped(points, -1e300, 1e300)
        # NumPy orders complex numbers by their real parts first, so this searches each study's own cells.
        places = (cells.studies + 1j * cells.lows).searchsorted(studies + 1j * points) - 1
        places = np.minimum(np.maximum(places, first), last)
        within = clipped(2 * (points - cells.lows[places]) / (cells.highs - cells.lows)[places] - 1, -1, 1)
        return np.where(first <= last, chebyshev.chebval(within, series.take(places, axis=1), tensor=False), 0.0)

    @cached_property
    def _mass_so_far(self) -> Array:
        """For each cell, a Chebyshev series of its study's mass up to a point in that cell."""
        studies = self._cells.studies
        series = _TO_MASS_SO_FAR @ np.exp(self._node_logs - self._log_areas[studies])
        masses = series.sum(0)
        before = masses.cumsum() - masses
        series[0] += before - before[studies.searchsorted(studies)]
        return series

    def _first_cells(self, marks: Array, corners: Floats) -> tuple[Integers, Array, Array]:
        """Cut the line at the prior's edges and each study's marks, and return the cells that may have any weight.

        Between two edges neither the prior nor the likelihood has much of a peak, so their values at the edges bound
        a cell's mass.
        """
        if not self._prior.density:
            return np.empty(0, int), np.empty(0), np.empty(0)
        shared = np.append(self._prior.edges, corners)
        shared = shared[np.isfinite(shared)]
        edges = np.unique(np.append(shared, marks))
        of_all = np.repeat(edges.searchsorted(shared)[:, None], self._count, 1)
        places = np.sort(np.vstack((of_all, edges.searchsorted(marks))), axis=0)
        hair = 1e-9 * np.minimum(np.diff(edges, prepend=-math.inf), np.diff(edges, append=math.inf))
        just_below, just_above = self._prior.log_density(np.array((edges - hair, edges + hair)))
        points = edges[places]
        likelihoods = np.fmax(self._likelihoods.log_kernel(points), NOTHING)
        at_lows, at_highs = just_above[places[:-1]], just_below[places[1:]]
        log_widths = np.log(np.diff(points, axis=0))
        least = np.minimum(at_lows + likelihoods[:-1], at_highs + likelihoods[1:]) + log_widths
        most = np.maximum(at_lows, at_highs) + np.maximum(likelihoods[:-1], likelihoods[1:]) + log_widths
        rows, studies = np.nonzero(most >= np.maximum(least.max(0) - _DEPTH, NOTHING / 2))
        return studies, points[rows, studies], points[rows + 1, studies]

    def _refined(self, first_cells: tuple[Integers, Array, Array], atom_logs: Array) -> _Cells:
        """Halve each cell until a polynomial follows it."""
        studies, lows, highs = first_cells
        peaks = atom_logs.max(0, initial=NOTHING)
        areas = np.exp(atom_logs - peaks).sum(0)
        kept, spare = [], _MOST_CELLS * self._count
        for halvings_left in range(_MOST_HALVINGS, -1, -1):
            checkpoint()
            cells = self._evaluated(studies, lows, highs)
            logs = cells.logs + np.log(highs - lows)
            earlier_peaks = peaks.copy()
            np.maximum.at(peaks, studies, logs.max(0))
            heights = np.exp(np.maximum(logs - peaks[studies], -2 * _DEPTH))
            masses = _WEIGHTS @ heights
            areas *= np.exp(earlier_peaks - peaks)
            misses = abs(_TO_SERIES[-2:] @ heights).sum(0)
            if self._figure:
                misses += abs(_TO_SERIES[-2:] @ (heights * cells.figures)).sum(0)
            allowed = _TOLERANCE * (areas + np.bincount(studies, masses, self._count))
            allowed *= 1 + 1e-9 * np.minimum(abs(peaks), 1e14)  # Large logarithms carry that much rounding noise.
            middles = (lows + highs) / 2
            is_split = (misses > allowed[studies]) & (lows < middles) & (middles < highs)
            spare -= is_split.sum()
            is_split &= bool(halvings_left and spare > 0)
            areas += np.bincount(studies, masses * ~is_split, self._count)
            kept.append(cells.taken(~is_split))
            if not is_split.any():
                break
            studies = np.tile(studies[is_split], 2)
            lows, highs = np.append(lows[is_split], middles[is_split]), np.append(middles[is_split], highs[is_split])
        return _Cells(*(np.concatenate(fields, -1) for fields in zip(*kept, strict=True)))

    def _weighty(self, cells: _Cells, atom_logs: Array) -> _Cells:
        """Return the cells that turned out to have any weight, in order."""
        tops = cells.logs.max(0, initial=NOTHING) + np.log(cells.highs - cells.lows)
        peaks = atom_logs.max(0, initial=NOTHING)
        np.maximum.at(peaks, cells.studies, tops)
        order = np.lexsort((cells.lows, cells.studies))
        return cells.taken(order[(tops >= peaks[cells.studies] - _DEPTH)[order]])

    def _evaluated(self, studies: Integers, lows: Array, highs: Array) -> _Cells:
        nodes = lows + (highs - lows) * _SHARES
        if not len(studies):
            return _Cells(studies, lows, highs, nodes, nodes)
        # Many studies have the same cell, and a prior can be dear to evaluate.
        _, firsts, places = np.unique(lows + 1j * highs, return_index=True, return_inverse=True)
        logs = self._prior.log_density(nodes[:, firsts])[:, places] + members(self._likelihoods, studies).log_kernel(
            nodes
        )
        figures = self._figure(nodes, studies) if self._figure else nodes
        return _Cells(studies, lows, highs, np.fmax(logs, NOTHING), figures)


def members(stack: Parametric, places: Integers) -> Parametric:
    """Return the members of a stack that stand at these places."""
    return stack.of(
        *(np.asarray(values)[places] if np.ndim(values) else values for values in stack.parameters.values())
    )
