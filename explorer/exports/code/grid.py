"""Where exported code should put the cells of its grid, so that a plain sum over them gives the posterior."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.exports.code.pieces import flattened
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array
from explorer.stats.scales import Scale

CELLS = 50_000  # between each cut and the next
_FEWER_CELLS = 10_000  # where there are many cuts
_TRIAL_CELLS = 1000
_MOST_ROUNDS = 40
_FEW = 6


@dataclass(frozen=True, eq=False)
class Grid:
    """`belief` has a density and no atoms; `tail` is the probability beyond each end of the interval."""

    belief: Distribution
    scale: Scale
    tail: float
    needs_mean: bool

    @cached_property
    def cuts(self) -> list[float]:
        """Raises InputError if no grid of floating-point numbers will do."""
        cuts = self._extended(self._first_cuts())
        for _ in range(_MOST_ROUNDS):
            more = {cut for low, high in pairwise(cuts) if (cut := self._split(low, high)) is not None}
            if not more or len(cuts) > 600:
                break
            cuts = sorted({*cuts, *more})
        x, masses = self._cells(cuts)
        error = abs(masses @ (self.scale.points(x) - self._mean)) / self._spread if self.needs_mean else 0
        if not (abs(masses.sum() - 1) < 1e-4 and error < 1e-3):
            raise InputError(
                "Too much of this distribution lies at the limits of floating-point numbers for short code to "
                "integrate it. Use Stan or PyMC, or export the table."
            )
        return cuts

    @property
    def cells(self) -> int:
        return CELLS if len(self.cuts) <= 40 else _FEWER_CELLS

    def is_level_at(self, mass: float) -> bool:
        """Whether a level stretch leaves open which points are in the highest-density region."""
        x, masses = self._cells(self.cuts)
        with np.errstate(all="ignore"):
            heights = self.belief.logpdf(x) + self.scale.log_slope(self.scale.points(x))
            order = np.argsort(-heights)
            level = heights[order[min(int(masses[order].cumsum().searchsorted(mass)), len(x) - 1)]]
            tied = abs(heights - level) < 1e-11
        return bool(tied.sum() > 20 and masses[tied].sum() > 1e-4)

    @cached_property
    def _quartiles(self) -> Array:
        return self.belief.quantile(np.array([0.25, 0.5, 0.75]))

    @cached_property
    def _centre(self) -> float:
        return self.scale.point(self._quartiles[1])

    @cached_property
    def _mean(self) -> float:
        return float(self.scale.view(self.belief).mean)

    @cached_property
    def _spread(self) -> float:
        """What an error in the mean is measured against."""
        return max(float(np.ptp(self.scale.points(self._quartiles))), abs(self._mean - self._centre))

    def _first_cuts(self) -> list[float]:
        belief, far = self.belief, self.tail * 1e-7
        cuts = {x for x in (*belief.support, *belief.breaks) if math.isfinite(x)}
        parts = [part for weight, part in flattened(belief) if weight > far]
        # A narrow component could hide between the cells that suit a wide one.
        wanted = [(belief, self.tail / 2), *((part, far) for part in (parts if len(parts) <= _FEW else [belief]))]
        for part, tail in wanted:
            low, median, high = float(part.quantile(tail)), float(part.quantile(0.5)), part.quantile(tail, upper=True)
            for x in (low, float(high)):
                reach = min([abs(x - median), *(abs(x - end) for end in self.belief.support)])
                is_new = all(abs(x - cut) > abs(x - median) / 10 for cut in cuts)
                if is_new and 0 < reach < 1e290:
                    cuts.add(_round(x, reach / 30))
        return sorted(cuts)

    def _extended(self, cuts: list[float]) -> list[float]:
        """A heavy tail adds to the mean long after its probability is gone."""
        median = float(self._quartiles[1])
        for side, end in zip((0, -1), self.belief.support, strict=True):
            while math.isinf(end) and (reach := abs(cuts[side] - median)) < 1e140:
                beyond = float(self.belief.pdf(cuts[side])) * reach
                pull = abs(self.scale.point(cuts[side]) - self._centre) / self._spread if self.needs_mean else 0
                if beyond < self.tail * 1e-4 and beyond * pull < 1e-6:
                    break
                cuts = sorted([*cuts, _round(median + math.copysign(100 * reach, end), 10 * reach)])
        return cuts

    def _cells(self, cuts: list[float]) -> tuple[Array, Array]:
        edges = np.array([np.linspace(low, high, _TRIAL_CELLS + 1) for low, high in pairwise(cuts)])
        x = ((edges[:, 1:] + edges[:, :-1]) / 2).ravel()
        return x, self.belief.pdf(x) * np.diff(edges).ravel()

    @cached_property
    def _settled(self) -> set[tuple[float, float]]:
        return set()

    @np.errstate(all="ignore")
    def _split(self, low: float, high: float) -> float | None:
        """A further cut, if the cells between these two are too coarse."""
        if (low, high) in self._settled:
            return None
        self._settled.add((low, high))
        x, masses = self._cells([low, high])
        below = float(self.belief.cdf(low)) + masses.cumsum()
        # A cell's mass blurs a quantile, and the bend between cells is the error of the midpoint rule.
        faults = masses / np.maximum(np.minimum(below, 1 - below), self.tail) / 0.02
        faults = np.maximum(faults, _bends(masses) / 1e-5)
        if self.needs_mean:
            faults = np.maximum(faults, _bends(masses * (self.scale.points(x) - self._centre)) / self._spread / 1e-5)
        if abs(below[-1] - self.belief.cdf(high)) > self.tail * 1e-4:  # some of it hides between the midpoints
            faults = np.where(np.arange(len(x)) == masses.argmax(), 2, 0)
        if not faults.max() > 1:
            return None
        place = int(faults.argmax()) / _TRIAL_CELLS
        share = 0.01 if place < 0.01 else 0.99 if place > 0.99 else 0.5
        reach = min(share, 1 - share) * (high - low)
        cut = _round(low + share * (high - low), reach / 3)
        return cut if reach > max(4 * CELLS * math.ulp(cut), 1e-140) else None


def _bends(values: Array) -> Array:
    return np.pad(abs(np.diff(values, 2)), 1, mode="edge")


def _round(x: float, within: float) -> float:
    return float(f"{round(x, -math.floor(math.log10(within))):.15g}") + 0.0
