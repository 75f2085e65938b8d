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
from explorer.stats.numerics.averages import tolerance_near
from explorer.stats.numerics.following import followed
from explorer.stats.plans.arm import Arm, in_parts
from explorer.stats.plans.boundary import Boundary, Control
from explorer.stats.plans.widths import expected_widths
from explorer.stats.scales import Scale

MOST_STUDY = 1_000_000
MOST_EACH = 100_000  # of two groups
_EXACT_UP_TO = 2000  # in each of two groups; a larger smallest study is found to 0.5%
_MANY_EVENTS = 500  # With more than these in each group, the teeth are worth less than 0.5% of the size.
_SURELY_EXACT = 200  # Below this, 0.5% of the size is less than 1.
# How many of the control's results are summed one by one. The first covers any binomial study up to 2,000.
# Beyond the second no one result has a chance of 1%, so a sample of them gives the sum to 1e-4.
_LISTED_IF_EXACT, _LISTED = 2500, 600
_CHANCE_TOLERANCE = 2e-5  # for each panel of an average, which gives a smooth chance to about 1e-6
# An interpolated boundary is accepted if its estimated error moves the chance by less than this. The estimate is
# some thirty times too large. Rounding a whole result the wrong way is no estimate, so there the limit is lower.
_UNSEEN, _UNSEEN_IF_WHOLE = 1e-6, 1e-8
_BLURRING = 2.0  # whole results, by which the boundary moves from one sampled result to the next
_FARTHEST = 1e5  # SDs of the result; beside a likelihood farther out, a grid would lose the prior in rounding

Truths = tuple[Floats, ...] | None


def whole_sizes(shares: Floats) -> Array:
    """Return the nearest whole size to each share of a study, which is at least 1. Halves are rounded up."""
    # A half must not be rounded down because 1/6 has no exact binary form.
    return np.maximum(np.floor(np.add(shares, 0.5 + 1e-9)), 1)


class Chances(NamedTuple):
    """The chance of being convinced at each size.

    With whole results it is a saw-tooth. The teeth that the arm's results make lie between `lower` and `upper`, and
    those of the control's results add up to `jitter` on either side. `teeth` has a column for each size. Two sizes
    that agree in any row are on the same tooth, along which the chance moves one way.
    """

    exact: Array
    lower: Array
    upper: Array
    jitter: Array
    teeth: Array

    @classmethod
    def smooth(cls, figures: Array) -> "Chances":
        return cls(figures, figures, figures, np.zeros(len(figures)), np.empty((0, len(figures))))


class _Cases(NamedTuple):
    """The studies whose boundary is wanted: the arm's size and the limits of its search, and any control's data."""

    sizes: Array
    lows: Array
    highs: Array
    control_results: Array
    control_sizes: Array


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
        return whole_sizes(exact) if self.has_whole_sizes else exact

    @cached_property
    def ceiling(self) -> float:
        """The assurance of an endless study: the probability of the conclusion under the design priors."""
        return self._probability_under([arm.design for arm in self.arms])

    @cached_property
    def sure_already(self) -> bool:
        """Whether the priors convince by themselves, before the study."""
        priors = [arm.analysis for arm in self.arms]
        if not all(prior.proper for prior in priors):
            return False
        return bool(self.conclusion.is_reached(np.array(self._probability_under(priors))))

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
            control_sizes = sizes * self.allocation
            control_results = np.asarray(self.model.result_at(estimates[-1], control_sizes))
            results = np.asarray(self.model.result_at(estimates[0], sizes))
            return self._boundary(sizes, control_results, control_sizes).probability(results, np.arange(len(sizes)))

        return in_parts(after, sizes)

    def critical(self, sizes: ArrayLike) -> Array:
        """Return the least extreme convincing result of one group, or NaN where no result convinces."""
        self.arm.check()
        sizes = np.asarray(sizes, float)
        critical, (low, high) = self._rounded(self._of_one_group(sizes)), self.arm.limits(sizes)
        if self.model.discrete:
            return np.where(critical <= high if self.upwards else critical >= low, critical, np.nan)
        results = np.select(
            [critical <= low, critical >= high], self.model.result_range(1.0), self.arm.result(critical)
        )
        return np.where(critical < high if self.upwards else critical > low, results, np.nan)

    def chances(self, sizes: ArrayLike, truths: Truths = None, *, to_draw: bool = False) -> Array:
        """Return the chance of being convinced: the power at `truths`, or without them the assurance."""
        return self._chances(sizes, truths, math.inf if to_draw else None, bounded=False)[0][0]

    def bounded_chances(self, sizes: ArrayLike, truths: Truths, target: float) -> Chances:
        """Return the same with its bounds, for a search. A chance that is far from the `target` may be rough."""
        if not self.model.discrete:
            return Chances.smooth(self._chances(sizes, truths, target, bounded=False)[0][0])
        (exact, lower, upper, *jitter), teeth = self._chances(sizes, truths, target, bounded=True)
        return Chances(exact, lower, upper, jitter[0] if jitter else np.zeros(len(exact)), teeth)

    def exact_up_to(self, truths: Truths) -> float:
        """Return the size up to which a search tries every size that could matter."""
        if not self.control:
            return math.inf
        if self.arm.has_most or not self.model.discrete:
            return _EXACT_UP_TO
        rate = float(np.max(truths[-1])) if truths else self.model.centre(self.control.design)
        with_many_events = _MANY_EVENTS / (rate * self.allocation) if rate else math.inf
        return min(max(with_many_events, _SURELY_EXACT), _EXACT_UP_TO)

    def expected_widths(
        self,
        sizes: ArrayLike,
        mass: float,
        scale: Scale | None = None,
        truth: float | None = None,
        target: float | None = None,
    ) -> Array:
        """Return the expected width of the arm's interval at each size, as `widths.py` describes."""
        return expected_widths(self.arm, np.asarray(sizes, float), mass, scale, truth, target)

    def _chances(self, sizes: ArrayLike, truths: Truths, target: float | None, bounded: bool) -> tuple[Array, Array]:
        """Return the rows of `_beyond` for each size, and the tooth that each size is on."""
        for arm in self.arms:
            arm.check()
            if truths is None:
                arm.check_design()
        sizes, *values = np.broadcast_arrays(np.atleast_1d(np.asarray(sizes, float)), *(truths or ()))
        if self.control:
            exact_up_to = _EXACT_UP_TO if target is None else self.exact_up_to(truths)
            return self._over_control(sizes, values, target, exact_up_to, bounded), np.empty((0, len(sizes)))
        boundary = self._of_one_group(sizes)
        # Along a tooth the convincing count stays the same, or else the count that it leaves does.
        critical = self._rounded(boundary)
        teeth = np.array((critical, sizes - critical) if self.arm.has_most else (critical,))
        return self._beyond(boundary, sizes, values[0] if values else None, bounded), teeth

    def _over_control(
        self, sizes: Array, truths: list[Array], target: float | None, exact_up_to: float, bounded: bool
    ) -> Array:
        """Average the rows of `_beyond` over the control's results. If `bounded`, a row for the jitter is added."""
        assert self.control
        control, control_sizes = self.control, self.control_sizes(sizes)
        own_truths, control_truths = truths or (None, None)
        # Beyond the arm's likely results, where exactly the boundary lies makes no difference.
        lows, highs = self.arm.reach(sizes, own_truths)

        def given_control(results: Array, studies: Integers, chances: Array) -> Array:
            cases = _Cases(sizes[studies], lows[studies], highs[studies], results, control_sizes[studies])
            is_summed = (np.diff(results, append=math.inf) == 1) | (np.diff(results, prepend=math.inf) == 1)
            boundary = self._followed(cases, control.place(results), studies, chances, is_summed)
            # Where a sampled result stands for several whose boundaries round differently, the teeth average out.
            is_blurred = self.model.discrete & ~is_summed & (abs(np.diff(boundary, append=math.inf)) > _BLURRING)
            each_truth = None if own_truths is None else own_truths[studies]
            found = self._beyond(boundary, cases.sizes, each_truth, bounded or bool(is_blurred.any()))
            found[0, is_blurred] = found[1:, is_blurred].sum(0) / 2
            return np.vstack((found, _jitter(found[1], studies, is_summed))) if bounded else found[:1]

        def tolerances(so_far: Array) -> Array:
            return tolerance_near(so_far, target, _CHANCE_TOLERANCE)

        listed = np.where(np.minimum(sizes, control_sizes) <= exact_up_to, _LISTED_IF_EXACT, _LISTED)
        return clipped(control.average(given_control, control_sizes, control_truths, tolerances, listed), 0, 1)

    def _boundary(self, sizes: Array, control_results: Array, control_sizes: Array) -> Boundary:
        if not (self.control and self.contrast):
            return Boundary(self.arm, self.conclusion, sizes)
        posteriors = self.control.posteriors(control_results, control_sizes)
        control = Control(posteriors, self.control.on_line.corners, self.contrast)
        return Boundary(self.arm, self.conclusion, sizes, control)

    def _of_one_group(self, sizes: Array) -> Array:
        """Return the boundary at each size. Where the search finds none, it is at a limit of the results."""
        sizes, places = np.unique(sizes, return_inverse=True)
        floor, ceiling = lows, highs = self.arm.limits(sizes)
        if not self.arm.has_formulas(self.arm.analysis):
            centres, sds = self.arm.expected(self.conclusion.threshold, sizes)
            lows = np.maximum(floor, np.floor(centres - _FARTHEST * sds))
            highs = np.minimum(ceiling, np.ceil(centres + _FARTHEST * sds))
        ones = np.ones(len(sizes))
        found = self._followed(_Cases(sizes, lows, highs, ones, ones), sizes, np.zeros(len(sizes), int), ones, ones > 0)
        found = np.where((found <= lows) & (lows > floor), floor - self.model.discrete, found)
        found = np.where((found >= highs) & (highs < ceiling), ceiling + 2 * self.model.discrete, found)
        return found[places]

    def _followed(self, cases: _Cases, along: Array, curves: Integers, chances: Array, is_summed: Flags) -> Array:
        """Return the boundary of each case, which has that chance.

        It is smooth `along` the control's results or the sizes, so it is solved at some and interpolated between
        them. A case that `is_summed` by itself is solved if there is any doubt about how its boundary rounds.
        """

        def solved(guess: Array, *columns: Array) -> Array:
            some = _Cases(*columns)
            boundary = self._boundary(some.sizes, some.control_results, some.control_sizes)
            return boundary.solved(guess, some.lows, some.highs)

        def is_good(boundary: Array, errors: Array, at: Integers) -> Flags:
            if not self.model.discrete:
                return errors * chances[at] < _UNSEEN * self.arm.expected(1.0, cases.sizes[at])[1]
            # A count's SD is about its root, and one result has about the reciprocal of that as its chance.
            weights = chances[at] / np.sqrt(1 + abs(boundary))
            rounds_surely = (abs(boundary - boundary.round()) > 2 * errors + 1e-5) | (errors == 0)
            is_unseen = np.where(is_summed[at], (1 + errors) * weights < _UNSEEN_IF_WHOLE, errors * weights < _UNSEEN)
            return (rounds_surely & (errors < 0.05)) | is_unseen

        def evaluate(at: Integers, guess: Array) -> Array:
            return in_parts(solved, guess, *(column[at] for column in cases))

        return followed(evaluate, along, curves, is_good, monotone=self.control is not None)

    def _rounded(self, boundary: Array) -> Array:
        if not self.model.discrete:
            return boundary
        return np.ceil(boundary) if self.upwards else np.floor(boundary)

    def _beyond(self, boundary: Array, sizes: Array, truths: Array | None, bounded: bool) -> Array:
        """Return a row of the chance of a result at or beyond the boundary, and if `bounded` one for each bound."""
        critical = self._rounded(boundary)
        if not self.model.discrete:
            critical = self.arm.result(clipped(critical, *self.arm.limits(sizes)))
        if not bounded:
            return self.arm.tails(critical, sizes, truths, upper=self.upwards)[None]
        stricter = 1 if self.upwards else -1
        results = np.concatenate((critical, critical + stricter, critical - stricter))
        each_truth = None if truths is None else np.tile(truths, 3)
        exact, fewer, more = self.arm.tails(results, np.tile(sizes, 3), each_truth, upper=self.upwards).reshape(3, -1)
        # The bounds count a share of one result less or more, as far as the boundary was rounded. With few events a
        # straight line between two tails falls short of a smooth curve, so twice a parabola's sag is added.
        share = abs(critical - boundary)
        sag = share * (1 - share) * abs(more - 2 * exact + fewer)
        return np.array((exact, fewer + share * (exact - fewer) - sag, exact + share * (more - exact) + sag))


def _jitter(chances: Array, studies: Integers, is_summed: Flags) -> Array:
    """Return how much to widen the bounds at each of the control's results, for the teeth that those results make.

    Where the arm's chance changes smoothly from one result of the control to the next, they make none. Where it jumps,
    as it does if the arm has a strong prior, the second differences on the two sides add up to twice the jump.
    """
    steps = np.append(np.diff(chances) * (is_summed[1:] & is_summed[:-1] & (np.diff(studies) == 0)), 0)
    return abs(np.diff(steps, prepend=0)) / 2
