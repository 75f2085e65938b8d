"""The least extreme result that convinces, under a prior that has to be integrated."""

from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel, Studies
from explorer.stats.numerics.arrays import Array, Flags, Integers
from explorer.stats.numerics.nearby import invert_near, whole_near
from explorer.stats.predictive import MOST_RESULT
from explorer.stats.updating import of_posteriors

_FARTHEST = 1e5  # SDs of the result; beside a likelihood farther out, the prior would be lost in rounding
_TIE = 1e-4  # well past a table's error


@dataclass(frozen=True)
class Boundary:
    """It moves smoothly with the size, so solving it at a few sizes gives a guess for all, which is then checked."""

    model: AnyModel
    prior: Distribution
    conclusion: Conclusion
    sigma: float
    largest: int
    table: Distribution | None = None  # integrated in the prior's place, which then only settles near ties

    def at(self, sizes: Array) -> Array:
        """As `Study.critical` gives it."""
        centre, sd, low, high = self._frame(sizes)
        guess = centre + sd * np.interp(np.log(sizes), *self._in_sds)
        if not self.model.discrete:
            found = self._solved(sizes, guess)
            return np.select(
                [found <= low, found >= high], [max(self.model.result_range(1.0)[0], -1e100), 1e100], found
            )

        def is_past(results: Array, places: Integers) -> Flags:
            return self.conclusion.is_reached(self._probability(results, sizes[places])) == self._upwards

        first = whole_near(is_past, guess, low, np.floor(high) + 1)
        out_of_reach = (first > high) & (high < self.model.result_range(sizes)[1])
        return np.where(out_of_reach, MOST_RESULT + 2, first) - (not self._upwards)

    @property
    def _upwards(self) -> bool:
        return self.conclusion.above == self.model.rising

    @property
    def _is_positive(self) -> bool:
        """Whether results are amounts, which come ever closer to 0."""
        return not (self.model.discrete or self.model.result_range(1.0)[0])

    @cached_property
    def _in_sds(self) -> tuple[Array, Array]:
        sizes = np.geomspace(1, self.largest, 31)
        centre, sd, _, _ = self._frame(sizes)
        flat = centre + sd * special.ndtri(self.conclusion.certainty) * (1 if self._upwards else -1)
        return np.log(sizes), (self._solved(sizes, flat) - centre) / sd

    def _frame(self, sizes: Array) -> tuple[Array, Array, Array, Array]:
        """The result whose estimate is the threshold, its SD, and the limits of the search."""
        model, threshold = self.model, self.conclusion.threshold
        centre, sd = np.broadcast_arrays(
            model.result_at(threshold, sizes), model.result_sd(threshold, sizes, self.sigma)
        )
        least, most = model.result_range(sizes)
        least = 1e-9 * centre if self._is_positive else least
        return (
            centre,
            sd,
            np.maximum(least, np.floor(centre - _FARTHEST * sd)),
            np.minimum(most, centre + _FARTHEST * sd),
        )

    def _solved(self, sizes: Array, guess: Array) -> Array:
        _, sd, low, high = self._frame(sizes)
        return invert_near(
            lambda results, places: self._probability(results, sizes[places]),
            self.conclusion.certainty,
            guess,
            np.minimum(sd, guess.clip(low + sd / 100, None)) if self._is_positive else sd,
            (low, high),
            rising=self._upwards,
        )

    def is_far(self, critical: Array, sizes: Array) -> Flags:
        """Whether it lies where rounding, or the limits of the search, could have moved it."""
        centre, sd, _, _ = self._frame(sizes)
        return (abs(critical - centre) > _FARTHEST / 100 * sd) | self._is_positive & (critical < 1e-8 * centre)

    def _probability(self, results: Array, sizes: Array) -> Array:
        def under(prior: Distribution, at: Flags | slice) -> Array:
            data = Studies(results[at], sizes[at], self.sigma)
            return of_posteriors(self.conclusion.probability, prior, self.model, data)

        found = under(self.table or self.prior, slice(None))
        if self.table and self.model.discrete and (close := abs(found - self.conclusion.certainty) < _TIE).any():
            found[close] = under(self.prior, close)
        return found
