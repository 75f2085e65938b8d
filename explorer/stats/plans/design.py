"""A study of one group, or of a group and its control: which results convince, and how likely they are."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from propcache.api import cached_property

from explorer.stats.conclusion import Conclusion
from explorer.stats.contrast import Contrast
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel
from explorer.stats.numerics.arrays import Array, Flags, Floats, Integers, clipped
from explorer.stats.numerics.following import followed
from explorer.stats.plans.arm import Arm, in_parts
from explorer.stats.plans.boundary import Boundary, Control
from explorer.stats.scales import Scale

MOST_STUDY = 1_000_000
MOST_EACH = 100_000  # of two groups
EXACT_UP_TO = (
    2000  # For two groups, beyond this size one tooth is worth under 0.5% of the size for all but rare events.
)
# Every likely result of the control is summed if there are no more than this. The first covers any binomial study up
# to `EXACT_UP_TO`. Beyond the second, no one result has a chance of 2%, so a sample of them gives the sum to 1e-4.
_LISTED_IF_EXACT, _LISTED = 2500, 600
_CHANCE_TOLERANCE = 2e-5  # of one panel, which gives a chance to about 1e-6
_WIDTH_TOLERANCE = 5e-6  # of one panel, relatively; an end of the interval may leap between peaks in several panels
_WIDTHS_LISTED = 120
_UNSEEN = 1e-8  # An error in the boundary or a width is accepted if it moves the average by less than this.


class Chances(NamedTuple):
    """The chance of being convinced at each size.

    With whole results it is a saw-tooth, which lies between two smooth curves: `lower` and `upper`. `teeth` has a
    column for each size. Two sizes that agree in any row are on the same tooth, along which the chance moves one way.
    """

    exact: Array
    lower: Array
    upper: Array
    teeth: Array

    @classmethod
    def smooth(cls, figures: Array) -> "Chances":
        return cls(figures, figures, figures, np.empty((0, len(figures))))


@dataclass(frozen=True)
class Design:
    """The `conclusion` is about the arm's parameter, or with a `control` about the `contrast` of the arm to that.

    A size is always the arm's, and the control's is `allocation` times as large. `truths` are true values of the
    parameter in the arm and then in any control. Without them, the data come from the design priors.
    """

    arm: Arm
    conclusion: Conclusion
    control: Arm | None = None
    contrast: Contrast | None = None
    allocation: float = 1.0
    has_whole_sizes: bool = True

    @property
    def model(self) -> AnyModel:
        return self.arm.model

    @property
    def arms(self) -> tuple[Arm, ...]:
        return (self.arm, self.control) if self.control else (self.arm,)

    @property
    def upwards(self) -> bool:
        """Whether it is the arm's large results that convince."""
        return self.conclusion.above == self.model.rising

    @property
    def limit(self) -> int:
        """The largest size that can be planned."""
        return max(int(MOST_EACH / max(self.allocation, 1)), 1) if self.control else MOST_STUDY

    def control_sizes(self, sizes: Floats) -> Array:
        exact = np.multiply(sizes, self.allocation)
        return np.maximum(np.floor(exact + 0.5 + 1e-9), 1) if self.has_whole_sizes else exact

    @cached_property
    def ceiling(self) -> float:
        """The assurance of an endless study: the probability of the conclusion under the design priors."""
        return self._probability_under([arm.design for arm in self.arms])

    @cached_property
    def sure_already(self) -> float | None:
        """The probability of the conclusion before the study, if that is already enough."""
        priors = [arm.analysis for arm in self.arms]
        if not all(prior.proper for prior in priors):
            return None
        before = self._probability_under(priors)
        return before if self.conclusion.is_reached(np.array(before)) else None

    def _probability_under(self, beliefs: list[Distribution]) -> float:
        if self.contrast:
            return float(self.contrast.probability(self.conclusion, *beliefs))
        return float(self.conclusion.probability(*beliefs))

    def is_true(self, truths: tuple[float, ...]) -> bool:
        """Say whether the conclusion holds at these true values."""
        value = self.contrast.between(*truths) if self.contrast else truths[0]
        if math.isclose(value, self.conclusion.threshold, rel_tol=1e-12, abs_tol=1e-12 * abs(truths[0])):
            return False
        return (value > self.conclusion.threshold) == self.conclusion.above

    def probability(self, estimates: tuple[float, ...], sizes: Array) -> Array:
        """Return the posterior probability of the conclusion, if the data of each size gave exactly these estimates."""

        def after(sizes: Array) -> Array:
            results = np.asarray(self.model.result_at(estimates[0], sizes))
            control_sizes = sizes * self.allocation
            boundary = self._boundary(sizes, self.model.result_at(estimates[-1], control_sizes), control_sizes)
            return boundary.probability(results, np.arange(len(sizes)))

        return in_parts(after, sizes)

    def critical(self, sizes: ArrayLike) -> Array:
        """Return the least extreme convincing result of one group, or NaN where no result convinces."""
        self.arm.check()
        sizes = np.asarray(sizes, float)
        critical = self._rounded(self._of_one_group(sizes))
        low, high = self.arm.limits(sizes)
        if self.model.discrete:
            return np.where(critical <= high if self.upwards else critical >= low, critical, np.nan)
        is_any = critical < high if self.upwards else critical > low
        floor, ceiling = self.model.result_range(1.0)
        results = np.select([critical <= low, critical >= high], [floor, ceiling], self.arm.result(critical))
        return np.where(is_any, results, np.nan)

    def chances(self, sizes: ArrayLike, truths: tuple[Floats, ...] | None = None) -> Chances:
        """Return the chance of being convinced: the power at `truths`, or without them the assurance."""
        for arm in self.arms:
            arm.check()
            if truths is None:
                arm.check_design()
        sizes, *values = np.broadcast_arrays(np.atleast_1d(np.asarray(sizes, float)), *(truths or ()))
        own, controls = (values[0], values[-1]) if values else (None, None)
        if not self.control:
            boundary = self._of_one_group(sizes)
            critical = self._rounded(boundary)
            # Along a tooth the convincing count stays the same, or else the count that it leaves does.
            teeth = np.array((critical, self.model.result_range(sizes)[1] - critical))[: 2 * self.model.discrete]
            return Chances(*self._beyond(boundary, sizes, own), teeth)
        control_sizes = self.control_sizes(sizes)

        def given_control(results: Array, studies: Integers, chances: Array) -> Array:
            boundary = self._followed(sizes[studies], results, control_sizes[studies], studies, chances)
            return self._beyond(boundary, sizes[studies], None if own is None else own[studies])

        listed = np.where(np.minimum(sizes, control_sizes) <= EXACT_UP_TO, _LISTED_IF_EXACT, _LISTED)
        found = self.control.average(given_control, control_sizes, controls, _CHANCE_TOLERANCE, most_listed=listed)
        return Chances(*clipped(found, 0, 1), np.empty((0, len(sizes))))

    def expected_widths(
        self, sizes: ArrayLike, mass: float, scale: Scale | None = None, truth: float | None = None
    ) -> Array:
        """Return the width of the arm's equal-tailed posterior interval, averaged over its results, to 1e-4."""
        self.arm.check()
        if truth is None:
            self.arm.check_design()
        arm, sizes = self.arm, np.asarray(sizes, float)

        def log_widths(results: Array, studies: Integers) -> Array:
            ends = arm.interval_ends(results, sizes[studies], mass)
            low, high = scale.points(ends) if scale else ends
            return np.log(clipped(abs(high - low), 1e-300, 1e150))

        def widths(results: Array, studies: Integers, chances: Array) -> Array:
            logs = followed(
                lambda at, _: log_widths(results[at], studies[at]),
                arm.place(results),
                studies,
                lambda _, errors, at: (errors * chances[at] < 10 * _UNSEEN) & (errors < 0.01),
            )
            return np.exp(logs)[None]

        truths = None if truth is None else np.full(len(sizes), truth)
        return arm.average(widths, sizes, truths, _WIDTH_TOLERANCE, most_listed=_WIDTHS_LISTED, relative=True)[0]

    def _boundary(self, sizes: Array, control_results: Floats, control_sizes: Array) -> Boundary:
        if not (self.control and self.contrast):
            return Boundary(self.arm, self.conclusion, sizes)
        posteriors = self.control.posteriors(np.asarray(control_results), control_sizes)
        return Boundary(
            self.arm, self.conclusion, sizes, Control(posteriors, self.control.on_line.corners, self.contrast)
        )

    def _of_one_group(self, sizes: Array) -> Array:
        distinct, places = np.unique(sizes, return_inverse=True)
        return self._followed(distinct, distinct, distinct, np.zeros(len(distinct), int), np.ones(len(distinct)))[
            places
        ]

    def _followed(self, sizes: Array, results: Array, control_sizes: Array, studies: Integers, chances: Array) -> Array:
        """Return the boundary for each of the control's results, or for one group at each size.

        It is smooth in either, so it is solved at some and interpolated between them. A whole result is solved by
        itself where the interpolation leaves any doubt about the side on which it lies.
        """
        along = self.control.place(results) if self.control else sizes

        def solved(sizes: Array, results: Array, control_sizes: Array, guess: Array) -> Array:
            return self._boundary(sizes, results, control_sizes).solved(guess)

        def is_good(boundary: Array, errors: Array, at: Integers) -> Flags:
            if not self.model.discrete:
                return errors * chances[at] < 10 * _UNSEEN * self.arm.expected(1.0, sizes[at])[1]
            is_sure = (abs(boundary - boundary.round()) > 2 * errors + 1e-5) & (errors < 0.05)
            return is_sure | (chances[at] * (1 + errors) < _UNSEEN * np.sqrt(1 + abs(boundary)))

        return followed(
            lambda at, guess: in_parts(solved, sizes[at], results[at], control_sizes[at], guess),
            along,
            studies,
            is_good,
        )

    def _rounded(self, boundary: Array) -> Array:
        if not self.model.discrete:
            return boundary
        return np.ceil(boundary) if self.upwards else np.floor(boundary)

    def _beyond(self, boundary: Array, sizes: Array, truths: Array | None) -> Array:
        """Return three rows: the chance of a result at or beyond the boundary, and the smooth bounds on that.

        The bounds count a share of one result more or less, in proportion to how far the boundary was rounded.
        """
        critical = self._rounded(boundary)
        if not self.model.discrete:
            critical = self.arm.result(clipped(critical, *self.arm.limits(sizes)))
            return np.tile(self.arm.tails(critical, sizes, truths, upper=self.upwards), (3, 1))
        stricter = 1 if self.upwards else -1
        results = np.concatenate((critical, critical + stricter, critical - stricter))
        each_truth = None if truths is None else np.tile(truths, 3)
        exact, fewer, more = self.arm.tails(results, np.tile(sizes, 3), each_truth, upper=self.upwards).reshape(3, -1)
        share = abs(critical - boundary)
        return np.array((exact, fewer + share * (exact - fewer), exact + share * (more - exact)))
