"""A prior on the line: the logit of a probability, the logarithm of a rate, or a mean itself.

There no conjugate density has an end or a pole, so polynomials can follow it.
"""

import math
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.scales import Scale

NOTHING = -1e300  # This stands for the logarithm of 0, and can be subtracted from itself.
_LEAST_STEP = 2.2  # SDs; rounding that up to a power of 2 gives at most the 4.4 that one cell can follow
_STEPS = np.array([-64, -16, -6, -3, -2, -1, 0, 1, 2, 3, 6, 16, 64.0])[:, None]
_OUTWARDS = 4.0 ** np.arange(13)  # On the logit or log scale, a shape of 1e-4 still has weight at a distance of 1e5.
_END_OF_LINE = 1e15  # An atom at 0 or 1 stands here, where any result that it rules out has next to no likelihood.
_HAIR = 1e-9  # Nearer than this to an end of its range, relatively, a density has only seven digits left.
_LEAST_PILE = 1e-7  # Less probability than this within that hair is left to the density.
_AT_ONCE = 200_000  # points times components


def marks_about(centres: Floats, sds: Floats) -> Array:
    """Return a column of cell edges for each peak. They lie on lattices of powers of 2, so like peaks share them."""
    step = np.exp2(np.ceil(np.log2(_LEAST_STEP * np.asarray(sds))))
    return (np.round(centres / step) + _STEPS) * step


@dataclass(frozen=True, eq=False)
class LinePrior:
    """A prior as a grid needs it: its atoms, its log density, and edges that bracket each of its peaks and corners."""

    prior: Distribution
    line: Scale

    @cached_property
    def density(self) -> Distribution | None:
        continuous = self.prior.continuous
        return continuous and self.line.view(continuous.active)

    @property
    def _share(self) -> float:
        """The probability that the density holds."""
        return max(1 - float(self.prior.atoms.probabilities.sum()), 1e-300)

    @cached_property
    def _piles(self) -> tuple[Array, Array]:
        """The points just inside the two ends of the density's range, and the probability outside each.

        A prior with no formula on the line can pile up nearer to an end than floating point can follow. Each pile is
        then taken as an atom. Where there is none, its point is infinite.
        """
        smooth, ends = self.prior.continuous, np.array([-math.inf, math.inf])
        if not (smooth and self.density and smooth.proper):
            return ends, np.zeros(2)
        if all(isinstance(part, Parametric) and np.isinf(part.support).all() for _, part in self.density.components):
            return ends, np.zeros(2)
        low, high = np.clip(smooth.support, -1e200, 1e200)
        # A logarithm follows a value almost all the way to 0, but halving a cell does not.
        beside_zero = _HAIR * abs(smooth.landmarks).max(initial=0) if self.line.is_natural else 1e-250
        hairs = np.where([low, high], _HAIR * np.abs([low, high]), beside_zero)
        inside = np.array([low, high]) + np.minimum(hairs, _HAIR**0.5 * (high - low)) * [1, -1]
        piles = np.array([smooth.cdf(inside[0]), smooth.sf(inside[1])])
        return np.where(piles > _LEAST_PILE, self.line.points(inside), ends), piles * (piles > _LEAST_PILE)

    @cached_property
    def _atoms_and_logs(self) -> Array:
        values, (ends, piles) = self.line.points(self.prior.atoms.values), self._piles
        values = values if self.line.is_natural else values.clip(-_END_OF_LINE, _END_OF_LINE)
        values = np.append(values, ends[piles > 0])
        logs = np.append(self.prior.log_atoms, np.log(self._share * piles[piles > 0]))
        return np.array((values, logs))[:, values.argsort()]

    @property
    def atoms(self) -> Array:
        return self._atoms_and_logs[0]

    @property
    def log_atoms(self) -> Array:
        return self._atoms_and_logs[1]

    @np.errstate(all="ignore")
    def log_density(self, points: Array) -> Array:
        assert self.density
        slices = np.array_split(points.ravel(), 1 + points.size * len(self.density.components) // _AT_ONCE)
        logs = np.concatenate([self.density.logpdf(each) for each in slices]).reshape(points.shape)
        low, high = self._piles[0]
        return np.where((abs(logs) < math.inf) & (low < points) & (points < high), logs + np.log(self._share), NOTHING)

    @cached_property
    @np.errstate(all="ignore")
    def corners(self) -> Array:
        """The points at which its cumulative probability jumps or is not smooth."""
        breaks = [*self.density.breaks, *self.density.support] if self.density else []
        return np.append(self.atoms, [at for at in breaks if abs(at) < 1e150])

    @cached_property
    @np.errstate(all="ignore")
    def edges(self) -> Array:
        if not self.density:
            return np.empty(0)
        marks = np.append(self.corners, _across_peaks(self.density))
        marks = marks[abs(marks) < 1e100]
        if not self.line.is_natural:
            marks = np.append(marks, 0)
        if not len(marks):  # A flat prior needs no edges.
            return marks
        reach = _OUTWARDS * (np.ptp(marks) if self.line.is_natural else 1)
        return np.unique(np.concatenate((marks, marks.min() - reach, marks.max() + reach)))


def _across_peaks(density: Distribution) -> Array:
    """Return the marks about each component, without the farthest."""
    if not density.proper:
        return np.empty(0)
    parts = density.stack if isinstance(density, Mixture) else density
    low, middle, high = parts.rough_quantile(special.ndtr(np.array([[-1.0], [0], [1]])), False)
    return marks_about(middle, (high - low) / 2)[2:-2]
