"""Planning when the SD is unknown too, so that whether a study convinces rests on its mean and its spread."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from explorer.base.errors import InputError
from explorer.base.pacing import checkpoint
from explorer.stats.distributions.beta import LogitBeta
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.normal_gamma import Joint, NormalGamma
from explorer.stats.distributions.stack import as_column
from explorer.stats.distributions.student import StudentT
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.plans.design import Design, Truths
from explorer.stats.scales import Scale

_MOST_NODES, _FEWEST_NODES, _NODES_IN_ALL = 41, 5, 1400  # for each of a design prior's components, and over them
_AT_ONCE = 25  # components
_GOLDEN = (math.sqrt(5) - 1) / 2


class _Rule(NamedTuple):
    """Probabilities along the first axis, then an axis for components and one for sizes."""

    nodes: Array
    weights: Array

    @classmethod
    def of(cls, count: int, places: ArrayLike = (0,)) -> Self:
        """Even steps of a normal score, which is not troubled by a quantile function's steep ends.

        Each place in a pool has them shifted by another part of a step, so that the errors of few nodes cancel.
        """
        shifts, reach = (np.multiply(places, _GOLDEN) + 0.5) % 1, 2.6 + 0.65 * math.sqrt(count)
        scores = reach * (2 * (np.arange(count)[:, None] + shifts) / count - 1)[..., None]
        heights = np.exp(-(scores**2) / 2)
        return cls(special.ndtr(scores), heights / heights.sum(0))

    def mean(self, values: Floats) -> Array:
        return (self.weights * values).sum(0)


class UnknownSdDesign(Design):
    """The arm's `sigma` is the SD that is supposed, for the convincing mean and for power. Assurance needs none.

    A very surprising mean widens the posterior so much that it may convince no longer, so there is no single boundary
    to solve for. But given the sum of squares, the convincing means have a closed form, and what is left is one
    integral over that sum.
    """

    @property
    def _prior(self) -> NormalGamma:
        if self.arm.analysis.active.is_mixture:
            raise InputError("With an unknown SD, a plan needs a single prior. Reduce the mixture to one distribution.")
        return Joint(self.arm.analysis).parts[0][1]

    def _designs(self) -> Iterator[tuple[Array, NormalGamma, _Rule]]:
        """The design prior's components, some at a time, as a column with their weights."""
        self.arm.check_design()
        weights, parts = zip(*Joint(self.arm.design).parts, strict=True)
        count = min(max(_NODES_IN_ALL // len(parts), _FEWEST_NODES), _MOST_NODES)
        for places in np.array_split(np.arange(len(parts)), math.ceil(len(parts) / _AT_ONCE)):
            checkpoint()
            yield np.take(weights, places), as_column([parts[at] for at in places]), _Rule.of(count, places)

    def critical(self, sizes: ArrayLike) -> Array:
        sizes = np.asarray(sizes, float)
        wrapped, low, high = self._convincing(sizes, (sizes - 1) * self.arm.sigma**2)
        return self._sign * np.where((low < high) | (wrapped > -math.inf), low, np.nan)

    def _chances(self, sizes: ArrayLike, truths: Truths, target: float | None, bounded: bool) -> tuple[Array, Array]:
        sizes, *values = np.broadcast_arrays(np.atleast_1d(np.asarray(sizes, float)), *(truths or ()))
        chances = self._power(values[0], sizes) if values else self._assurance(sizes)
        return chances[None], np.empty((0, len(sizes)))

    def _assurance(self, sizes: Array) -> Array:
        total = np.zeros(len(sizes))
        for weights, design, rule in self._designs():
            law, twice_rate = LogitBeta(_half_freedom(sizes), design.shape), 2 * design.rate
            with np.errstate(divide="ignore"):
                share = law.cdf(np.log(self._most_squares(sizes) / twice_rate).clip(-1e4, 1e4))
            squares = twice_rate * np.exp(_rough(law, rule.nodes * share).clip(-300, 300))
            total += weights @ self._chance(sizes, rule, squares, share, _means_given(design, sizes, squares))
        return total

    def _power(self, value: Array, sizes: Array) -> Array:
        rule = _Rule.of(_MOST_NODES)
        law = Gamma(shape=_half_freedom(sizes), rate=0.5 / self.arm.sigma**2)
        share = law.cdf(np.minimum(self._most_squares(sizes), 1e200))
        means = Normal(value, self.arm.sigma / np.sqrt(sizes))
        return self._chance(sizes, rule, _rough(law, rule.nodes * share), share, means)[0]

    def expected_widths(
        self,
        sizes: ArrayLike,
        mass: float,
        scale: Scale | None = None,
        truth: float | None = None,
        target: float | None = None,
    ) -> Array:
        if truth is not None:
            # A prior this strong leaves no doubt about the mean or the SD.
            certain = replace(self.arm, design=NormalGamma(truth, 1e18, 1e9, 1e9 * self.arm.sigma**2))
            return replace(self, arm=certain).expected_widths(sizes, mass)
        sizes, prior, total = np.asarray(sizes, float), self._prior, np.zeros(np.shape(sizes))
        shape, mean_size = prior.shape + sizes / 2, prior.mean_size + sizes
        for weights, design, rule in self._designs():
            squares = 2 * design.rate * np.exp(_rough(LogitBeta(_half_freedom(sizes), design.shape), rule.nodes))
            gaps = _means_given(design, sizes, squares).quantile(rule.nodes[:, None]) - prior.centre
            rates = prior.rate + squares / 2 + prior.mean_size * sizes / mean_size * gaps**2 / 2
            total += weights @ rule.mean((rule.weights[:, None] * np.sqrt(rates)).sum(0))
        with np.errstate(all="ignore"):
            widths = 2 * special.stdtrit(2 * shape, (1 + mass) / 2) * total / np.sqrt(shape * mean_size)
        return np.where(shape > 0, widths, 1e100)

    @property
    def _sign(self) -> int:
        """Means are mirrored where it is the low ones that convince."""
        return 1 if self.conclusion.above else -1

    def _terms(self, sizes: Array) -> tuple[float, Array, Array, Array, Array]:
        """With d the mean less the prior's, and r = rate + squares / 2, the posterior's t statistic is
        (a + b d) / √(c r + e d²). The last term is the value that it must reach."""
        prior = self._prior
        shape, mean_size = prior.shape + sizes / 2, prior.mean_size + sizes
        lead = self._sign * float(prior.centre - self.conclusion.threshold)
        c = 1 / (np.where(shape > 0, shape, np.nan) * mean_size)
        e = np.maximum(prior.mean_size, 1e-200) * sizes / mean_size * c / 2
        return lead, sizes / mean_size, c, e, special.stdtrit(2 * shape, self.conclusion.certainty)

    @np.errstate(all="ignore")
    def _most_squares(self, sizes: Array) -> Array:
        """Past it no mean changes the verdict, since a surprising one widens the posterior as fast as it moves it."""
        a, b, c, e, needed = self._terms(sizes)
        short = needed**2 - b**2 / e
        return np.where(short > 0, np.maximum(2 * (a**2 / short / c - self._prior.rate), 0), math.inf)

    @np.errstate(all="ignore")
    def _convincing(self, sizes: Array, squares: Array) -> tuple[Array, Array, Array]:
        """Mirrored means convince below the first, and from the second to the third.

        With d = √(c r / e) tan φ, the statistic is a sine of φ.
        """
        a, b, c, e, needed = self._terms(sizes)
        spread = np.sqrt(np.maximum(c * (self._prior.rate + squares / 2), 1e-100))
        along, across = a / spread, b / np.sqrt(e)
        shift, rise = np.arctan2(along, across), np.arcsin((needed / np.hypot(along, across)).clip(-1, 1))
        angles = np.array((-math.pi - rise, rise, math.pi - rise)) - shift
        gaps = np.where(abs(angles) < math.pi / 2, np.tan(angles) * spread / np.sqrt(e), np.copysign(math.inf, angles))
        never = np.array([-math.inf, math.inf, math.inf]).reshape(3, *[1] * (gaps.ndim - 1))
        wrapped, low, high = np.where(np.isnan(angles), never, self._sign * self._prior.centre + gaps)
        return wrapped, low, high

    def _chance(self, sizes: Array, rule: _Rule, squares: Array, share: Array, means: Distribution) -> Array:
        """`squares` are the nodes over the `share` of studies that are below `_most_squares`."""
        tail: Callable[[Floats], Array] = means.sf if self.conclusion.above else means.cdf
        wrapped, low, high = (
            tail(self._sign * end) if np.isfinite(end).any() else end < 0 for end in self._convincing(sizes, squares)
        )
        inside = rule.mean(1.0 - wrapped + low - high)
        return np.clip(share * inside + (1 - share) * (self.conclusion.certainty < 0.5), 0, 1)


def _half_freedom(sizes: Array) -> Array:
    """One measurement has no squares, which is the limit of a tiny shape."""
    return np.maximum((sizes - 1) / 2, 1e-12)


@np.errstate(all="ignore")
def _rough(law: Gamma | LogitBeta, p: Array) -> Array:
    return law.rough_quantile(p.clip(1e-300, 1 - 1e-16), False)


def _means_given(design: NormalGamma, sizes: Array, squares: Array) -> StudentT:
    shape, rate = design.shape + (sizes - 1) / 2, design.rate + squares / 2
    return NormalGamma(design.centre, design.mean_size, shape, rate).of_sample_mean(sizes)
