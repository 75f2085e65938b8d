"""The result of an arm at which the posterior probability of the conclusion equals the certainty.

That probability rises or falls steadily with the result under any prior, because the likelihood ratio does. It is
also smooth between whole results, so the boundary is found as a real number and rounded afterwards.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.stats.conclusion import Conclusion
from explorer.stats.contrast import Contrast
from explorer.stats.numerics.arrays import Array, Flags, Floats, Integers, clipped
from explorer.stats.numerics.nearby import invert_near, probit, whole_near
from explorer.stats.plans.arm import Arm
from explorer.stats.plans.grid import Grid, members
from explorer.stats.plans.tilting import moves_to
from explorer.stats.updating import posterior

_TIE = 1e-7  # On a grid, a probability that is this near to the certainty, relatively, has reached it.
_SAME_VALUE = 1e-14  # An atom this near to the threshold, relatively, is on it, and so is not beyond it.
_NEAR_WHOLE = 1e-6  # SDs; a boundary this near to a whole result is settled by trying that result itself
# In SDs. A secant ends far nearer than its last step; only under a discrete prior is the step itself the error.
_BY_FORMULA_TOLERANCE, _ON_GRIDS_TOLERANCE = 1e-9, 1e-5
_GRIDS = 3  # These settle nearly every study, and the rest are left to a slower search.
_MOST_SHRINKING = 0.9


class Control(NamedTuple):
    """The control's posterior in each study, the points at which those may jump, and how it is compared."""

    posteriors: Grid
    corners: Array
    contrast: Contrast


@dataclass(frozen=True)
class Boundary:
    """Many studies, each with a size and, if there is a `control`, with a posterior of that."""

    arm: Arm
    conclusion: Conclusion
    sizes: Array
    control: Control | None = None

    @property
    def _upwards(self) -> bool:
        return self.conclusion.above == self.arm.model.rising

    @cached_property
    def _by_formula(self) -> bool:
        return not self.control and self.arm.has_formulas(self.arm.analysis)

    def probability(self, results: Array, studies: Integers) -> Array:
        """Return the posterior probability of the conclusion, after a result in each of these studies."""
        arm = self.arm
        if self._by_formula:
            return self.conclusion.probability(
                posterior(arm.analysis, arm.model, arm.studies(results, self.sizes[studies]))
            )
        grid = self._grid(results, studies)
        return clipped(grid.mean(grid.figures), 0, 1)

    def solved(self, guess: Array, low: Array, high: Array) -> Array:
        """Return the boundary of each study, as a place among the arm's results. A `guess` may be NaN.

        If it is not between `low` and `high`, the nearer of those is given. Beyond the least or greatest whole result,
        it is carried on for up to 1.
        """
        usual, spread = self._for_a_flat_prior()
        found = clipped(np.where(np.isnan(guess), usual, guess), low, high)
        unsolved = np.arange(len(found))
        for _ in range(0 if self._by_formula else _GRIDS):
            if len(unsolved):
                found[unsolved], is_solved = self._on_one_grid(found[unsolved], unsolved, low[unsolved], high[unsolved])
                unsolved = unsolved[~is_solved]
        margins = _NEAR_WHOLE * spread
        if len(unsolved):
            tolerance = _BY_FORMULA_TOLERANCE if self._by_formula else _ON_GRIDS_TOLERANCE
            found[unsolved] = invert_near(
                lambda places, at: self.probability(self.arm.result(places), unsolved[at]),
                self.conclusion.certainty,
                found[unsolved],
                spread[unsolved],
                (low[unsolved], high[unsolved]),
                rising=self._upwards,
                tolerance=tolerance,
            )
            margins[unsolved] += 2 * tolerance * spread[unsolved]
        return self._beside_whole_results(found, margins, low, high) if self.arm.model.discrete else found

    @np.errstate(all="ignore")
    def _for_a_flat_prior(self) -> tuple[Array, Array]:
        """Return roughly the boundary that a flat prior would give, and the SD that sets its scale."""
        arm = self.arm
        if self.control:
            means, sds = self.control.posteriors.moments
            points = self._matching(means + sds * np.array([[-1], [0], [1]]))
            (less, centre, more), (_, own_spread, _) = arm.expected(arm.line.inverse(points), self.sizes)
            spread = np.hypot(own_spread, np.minimum(abs(more - centre), abs(centre - less)))
        else:
            centre, spread = arm.expected(self.conclusion.threshold, self.sizes)
        score = special.ndtri(self.conclusion.certainty)
        return centre + spread * (score if self._upwards else -score), spread

    # On a grid.

    def _matching(self, points: Array, sign: int = 1) -> Array:
        """Return the arm's values whose contrast with these of the control is the threshold, all on the line.

        With a `sign` of -1, it goes from the arm's values to the control's.
        """
        assert self.control
        line, contrast = self.arm.line, self.control.contrast
        gap = sign * contrast.gap(self.conclusion.threshold)
        if not gap or contrast.scale.kind is line.kind:
            return points + gap
        with np.errstate(all="ignore"):
            moved = contrast.scale.inverse(contrast.scale.transform(line.inverse(points)) + gap)
            return line.transform(clipped(moved, *self.arm.model.support))

    @cached_property
    def _corners(self) -> Floats:
        """The points at which `_holds` jumps or has a corner, including those that match the ends of the range."""
        if not self.control:
            return self.arm.line.point(self.conclusion.threshold)
        return self._matching(np.append(self.control.corners, [-math.inf, math.inf]))

    def _grid(self, results: Array, studies: Integers) -> Grid:
        def holds(points: Array, places: Integers) -> Array:
            """Return the probability that the conclusion holds, if the arm's parameter is at each point."""
            above = self.conclusion.above
            if not self.control:
                distance = (points - self._corners) * (1 if above else -1)
                return np.where(distance > _SAME_VALUE * np.abs(self._corners), 1.0, 0.0)
            below = self.control.posteriors.below(self._matching(points, -1), studies[places], inclusive=not above)
            return below if above else 1 - below

        return self.arm.posteriors(results, self.sizes[studies], holds, self._corners)

    @np.errstate(all="ignore")
    def _on_one_grid(self, start: Array, studies: Integers, low: Array, high: Array) -> tuple[Array, Flags]:
        """Search on the grid for the results at `start`. Return where the search ends, and which are solved."""
        arm, sizes, results = self.arm, self.sizes[studies], self.arm.result(start)
        grid = self._grid(results, studies)
        # The log likelihood is linear in a total itself, and in the place of any other result.
        linear = arm.result if arm.has_amounts else np.asarray
        at = linear(start)
        one_further = start + (1.0 if arm.model.discrete else arm.expected(1.0, sizes)[1])
        unit = linear(one_further) - at
        before, after = (
            members(arm.likelihoods(each, sizes), grid.studies) for each in (results, arm.result(one_further))
        )
        tilts = after.log_kernel(grid.points) - before.log_kernel(grid.points)
        least, most = (linear(low) - at) / unit, (linear(high) - at) / unit
        moves, is_solved = moves_to(self.conclusion.certainty, grid, tilts, (least, most), rising=self._upwards)
        changes = np.nan_to_num(moves * unit)  # Very far out, a unit is lost in rounding, and the search stays put.
        moved = at + changes
        if arm.has_amounts:  # A total that shrinks by orders of magnitude would lose its digits in the subtraction.
            is_solved &= changes > -_MOST_SHRINKING * at
            moved = arm.place(at + np.maximum(changes, -_MOST_SHRINKING * at))
        moved = clipped(moved, low, high)
        return np.select([is_solved & (moves == least), moves == most], [low, high], moved), is_solved

    # Whole results.

    def _beside_whole_results(self, found: Array, margins: Array, low: Array, high: Array) -> Array:
        """Make sure that each boundary is on the right side of the whole result beside it."""
        floor, ceiling = self.arm.limits(self.sizes)
        is_at_end = (found == floor) | (found == ceiling)
        is_near = (abs(found - found.round()) < margins) & (low < found) & (found < high)
        if len(near := np.flatnonzero(is_near)):

            def is_past(results: Array, at: Integers) -> Flags:
                return self._is_reached(self.probability(results, near[at])) == self._upwards

            first = whole_near(is_past, found[near], low[near], high[near] + 1)
            found[near] = self._within_step(found[near], first)
        if len(ends := np.flatnonzero(is_at_end)):
            found[ends] = self._beyond_end(found[ends], ends)
        return found

    def _beyond_end(self, ends: Array, studies: Integers) -> Array:
        """Carry the boundary past the least or greatest result, along the probit's slope, to keep it smooth."""
        inwards = np.where(ends == 0, 1, -1)
        at_end, within = self.probability(np.append(ends, ends + inwards / 2), np.tile(studies, 2)).reshape(2, -1)
        with np.errstate(all="ignore"):
            distance = abs((probit(at_end) - probit(self.conclusion.certainty)) / (probit(within) - probit(at_end))) / 2
        first = np.where(self._is_reached(at_end) == self._upwards, ends, ends + 1)
        return self._within_step(ends - inwards * np.fmin(distance, 1), first)

    def _within_step(self, boundary: Array, first_past: Array) -> Array:
        """Keep the boundary where rounding it gives the first result past it, or downwards the last one before."""
        low, high = first_past - 1, first_past
        return clipped(
            boundary, *((np.nextafter(low, high), high) if self._upwards else (low, np.nextafter(high, low)))
        )

    def _is_reached(self, probability: Array) -> Flags:
        certainty = self.conclusion.certainty
        return self.conclusion.is_reached(probability + (not self._by_formula) * _TIE * min(certainty, 1 - certainty))
