"""Planning a study: what result would convince, how likely it is, and how large a study that takes."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.stats.boundary import Boundary
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.tabulated import tabulated
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array, Flags, Integers
from explorer.stats.numerics.search import first_whole, invert
from explorer.stats.predictive import MOST_RESULT, Predictive, predictive_tail
from explorer.stats.scales import Scale
from explorer.stats.updating import has_closed_form, of_posteriors, posterior

MOST_STUDY = 1_000_000
_MOST_EXACT_RESULTS, _MOST_INTEGRATED_RESULTS = 400, 100
_FEW_COMPONENTS, _FEW_TAILS = 6, 60  # past which posteriors, and predicted results, come from a table
_NODES, _MOST_SHELVES, _APART = 48, 7, 0.7  # the last in SDs of each side
_FEW_TEETH = 60
_MOST_TRIED = 3000  # sizes tried one by one, where each takes an integral


def largest_study(model: AnyModel, *priors: Distribution) -> int:
    """The work grows with the components."""
    components = max(len(prior.components) for prior in priors)
    return MOST_STUDY if components <= 4 else 10 ** int(math.log10(MOST_STUDY / components))


@dataclass(frozen=True)
class Smallest:
    """The first size that reaches a target, and the size from which the saw-tooth never dips below it."""

    first: int
    steady: int | None


@dataclass(frozen=True)
class Study:
    """`analysis` is the prior that will be updated; `design` is the proper one that generates the data."""

    model: AnyModel
    analysis: Distribution
    design: Distribution
    conclusion: Conclusion
    sigma: float = 0.0

    scanned: ClassVar[int] = 300  # every study up to this size is tried

    def __post_init__(self) -> None:
        if not self.design.proper:
            raise InputError(
                f"{self.design} is improper, so it predicts nothing. Choose a proper prior, or a design prior."
            )
        for extreme in self.model.result_range(1.0) if self.model.discrete else ():
            data = Data(min(extreme, 1.0), 1.0, self.sigma)
            if not (self.analysis.proper or posterior(self.analysis, self.model, data).proper):
                raise InputError(
                    f"Under {self.analysis} some results leave the posterior improper, and so support no "
                    "conclusion. Plan with another prior, such as Jeffreys'."
                )

    @property
    def upwards(self) -> bool:
        """Whether it is the large results that convince."""
        return self.conclusion.above == self.model.rising

    @property
    def ceiling(self) -> float:
        """The assurance of an endless study: the design prior's probability that the conclusion is true."""
        return float(self.conclusion.probability(self.design))

    @property
    def limit(self) -> int:
        return largest_study(self.model, self.analysis, self.design)

    @property
    def _is_bounded(self) -> bool:
        """Whether the result has a most, as successes do."""
        return math.isfinite(self.model.result_range(1.0)[1])

    def critical(self, sizes: ArrayLike) -> Array:
        """The least extreme convincing result; just outside the possible results where none convinces."""
        sizes = np.asarray(sizes, float)
        if not has_closed_form(self.analysis, self.model):
            return self._integrated.at(sizes)
        if self._table(self.analysis):
            with suppress(InputError):  # floating point cannot follow the integral, but the formulas hold
                found = self._integrated.at(sizes)
                if (far := self._integrated.is_far(found, sizes)).any():
                    found[far] = self._by_formulas(sizes[far])
                return found
        return self._by_formulas(sizes)

    @cached_property
    def _integrated(self) -> Boundary:
        return Boundary(self.model, self.analysis, self.conclusion, self.sigma, self.limit, self._table(self.analysis))

    def _table(self, prior: Distribution) -> Distribution | None:
        """Past a few components, one integral over their sum is cheaper than the formula for each."""
        is_large = len(prior.components) > _FEW_COMPONENTS and has_closed_form(prior, self.model)
        return tabulated(prior) if is_large else None

    def _by_formulas(self, sizes: Array) -> Array:
        low, high = (np.broadcast_to(end, sizes.shape) for end in self.model.result_range(sizes))

        def probability(result: Array, at: Integers | slice = slice(None)) -> Array:
            data = Studies(np.clip(result, low[at], high[at]), sizes[at], self.sigma)
            return of_posteriors(self.conclusion.probability, self.analysis, self.model, data)

        def past_boundary(result: Array, at: Integers | slice = slice(None)) -> Flags:
            return self.conclusion.is_reached(probability(result, at)) == self.upwards

        if not self.model.discrete:
            least, most = np.maximum(low, -1e100) + 1e-100, np.full(sizes.shape, 1e100)
            boundary = invert(probability, self.conclusion.certainty, least, most, rising=self.upwards)
            return np.select([boundary == least, boundary == most], [low, 1e100], boundary)
        start, stop = low, np.minimum(high + 1, MOST_RESULT)
        if len(sizes) > 200 and (np.diff(sizes) > 0).all():
            # The boundary rises with the size, so a sparse pass fences in the rest.
            posts = np.append(np.arange(0, len(sizes) - 1, 16), len(sizes) - 1)
            fence = self._by_formulas(sizes[posts]) + (not self.upwards)
            before = np.minimum(np.arange(len(sizes)) // 16, len(posts) - 2)
            start, stop = fence[before], np.minimum(fence[before + 1], stop)
        else:
            near = np.minimum(np.ceil(4 * self.model.result_at(self.conclusion.threshold, sizes) + 64), stop)
            stop = np.where(past_boundary(near), near, stop) if (near < stop).any() else stop
        found, at = np.array(stop, float), np.flatnonzero(start < stop)
        found[at] = first_whole(lambda result: past_boundary(result.astype(float), at), start[at], stop[at])
        return found - (not self.upwards)

    def possible(self, critical: Array, sizes: Array) -> Flags:
        low, high = self.model.result_range(sizes)
        reachable = critical <= high if self.upwards else critical >= low if self.model.discrete else critical > low
        return reachable & (abs(critical) < MOST_RESULT if self.model.discrete else abs(critical) < 1e100)

    def assurance(self, sizes: ArrayLike, critical: Array | None = None) -> Array:
        """The probability, under the design prior, that the study convinces."""
        sizes = np.asarray(sizes, float)
        critical = self.critical(sizes) if critical is None else critical
        design = (len(sizes) > 1 and self._table(self.design)) or self.design  # one size keeps its far tail
        return predictive_tail(design, self.model, Studies(critical, sizes, self.sigma), upper=self.upwards)

    def power(self, value: float, sizes: ArrayLike, critical: Array) -> Array:
        """The probability that the study convinces when the parameter is `value`."""
        data = Studies(critical, np.asarray(sizes, float), self.sigma)
        return self.model.sampling_tail(value, data, upper=self.upwards)

    def smallest(self, target: float) -> Smallest | None:
        """Exact on the saw-tooth: it lies between the curves for one result more and one fewer,
        so only the sizes where those two straddle the target need trying one by one."""
        small = np.arange(1.0, min(self.scanned, self.limit) + 1)
        reached = self.assurance(small) >= target
        grid = np.unique(np.geomspace(small[-1], self.limit, 12).round())
        lenient, strict = (lambda sizes, by=by: self._shifted(sizes, by) >= target for by in (1, -1))
        if reached.any() and target >= self.ceiling:
            return Smallest(int(small[reached.argmax()]), None)

        start = _first_on_grid(lenient, grid)
        if start is None:
            return Smallest(int(small[reached.argmax()]), None) if reached.any() else None
        stop = _first_on_grid(strict, np.append(start[0], grid[grid > start[0]])) if self.model.discrete else start
        sizes, (low, high) = small, start
        while True:
            # Where nothing says that the target holds from some size on, the first to reach it is sought in stages.
            high = stop[1] if stop else min(self.limit, 2 * high + 5000)
            is_whole, window = self._worth_trying(low, high, target)
            tried, is_reached = self._along_teeth(*window, target)
            sizes, reached = np.append(sizes, tried), np.append(reached, is_reached)
            if reached.any():
                is_steady = stop and is_whole and target < self.ceiling
                steady = int(np.append(0, sizes[~reached]).max()) + 1 if is_steady else None
                return Smallest(int(sizes[reached].min()), steady)
            if stop or high == self.limit or (target >= self.ceiling and self._shifted(np.array([high]), 1) < target):
                return None
            low = high

    def _worth_trying(self, low: float, high: float, target: float) -> tuple[bool, tuple[float, float]]:
        """Whether all of those sizes can be afforded; and they, or the few around where the target is first met."""
        if not all(has_closed_form(p, self.model) for p in (self.analysis, self.design)) and high - low > _MOST_TRIED:
            posts = np.unique(np.linspace(low, high, _MOST_TRIED // 10).round())
            if (~self._is_one_tooth(posts, critical := self.critical(posts))).sum() > _MOST_TRIED // 20:
                first = int((self.assurance(posts, critical) >= target).argmax())
                return False, (posts[max(first - 1, 0)], posts[first])
        return True, (low, high)

    def corners(self, most: float) -> Array:
        """The sizes at which the saw-tooth turns, where its teeth are few enough for each to be seen."""
        if not (self.model.discrete and has_closed_form(self.analysis, self.model)) or self._table(self.analysis):
            return np.empty(0)
        steps = np.ptp(self.critical([1, most]))
        teeth = min(steps, abs(most - steps)) if self._is_bounded else steps
        return self._tooth_ends(1, most)[0] if teeth <= _FEW_TEETH else np.empty(0)

    def _tooth_ends(self, low: float, high: float) -> tuple[Array, Array]:
        """With the convincing result at each."""
        sizes, critical, new = np.empty(0), np.empty(0), np.unique(np.linspace(low, high, 200).round())
        while len(new):
            order = (sizes := np.append(sizes, new)).argsort()
            sizes, critical = sizes[order], np.append(critical, self.critical(new))[order]
            gaps = np.flatnonzero(~self._is_one_tooth(sizes, critical))
            new = np.setdiff1d(np.linspace(sizes[gaps], sizes[gaps + 1], 7).round(), sizes)
        is_whole = self._is_one_tooth(sizes, critical)
        is_end = ~(np.append(False, is_whole) & np.append(is_whole, False))
        slopes = np.diff(critical) / np.diff(sizes)
        is_end[1:-1] |= slopes[1:] != slopes[:-1]
        return sizes[is_end], critical[is_end]

    def _along_teeth(self, low: float, high: float, target: float) -> tuple[Array, Flags]:
        """Sizes that include the first to reach the target and the last to miss it, and whether each reaches it.

        Along one tooth the assurance moves one way, so its two ends speak for it.
        """
        sizes, critical = self._tooth_ends(low, high)
        reached = self.assurance(sizes, critical) >= target
        rises = np.flatnonzero(~reached[:-1] & reached[1:])
        found: list[float] = []
        for at in np.unique(np.append(rises[:1], rises[-1:])):
            start, stop = sizes[at : at + 2]
            while stop - start > 1:
                new = np.unique(np.linspace(start, stop, 10).round())
                holds = self.assurance(new, np.interp(new, sizes, critical).round()) >= target
                start, stop = new[(first := int(np.append(holds[1:-1], True).argmax())) : first + 2]
            found += [start, stop]
        return np.append(sizes, found), np.append(reached, np.arange(len(found)) % 2 == 1)

    def _is_one_tooth(self, sizes: Array, critical: Array) -> Flags:
        """Whether from each size to the next the convincing count, or the count that it leaves, stays the same."""
        steps = np.diff(critical)
        return ((steps == 0) | self._is_bounded & (steps == np.diff(sizes))) & self.model.discrete

    def _shifted(self, sizes: Array, leniency: int) -> Array:
        shift = 0 if not self.model.discrete else -leniency if self.upwards else leniency
        return self.assurance(sizes, self.critical(sizes) + shift)

    def expected_widths(self, sizes: ArrayLike, mass: float, scale: Scale | None = None) -> Array:
        """Of the equal-tailed posterior interval, over the results that the design prior predicts."""
        sizes = np.asarray(sizes, float)
        results, weights = zip(*map(self._results, sizes), strict=True)
        counts = [len(each) for each in results]
        data = Studies(np.concatenate(results), np.repeat(sizes, counts), self.sigma)
        tails = np.array([[(1 - mass) / 2], [(1 + mass) / 2]])
        ends = None
        if table := self._table(self.analysis):
            with suppress(InputError):
                ends = of_posteriors(lambda after: after.quadrature.quantile(tails), table, self.model, data)
        if ends is None:
            ends = of_posteriors(lambda after: after.quantile(tails), self.analysis, self.model, data)
        low, high = scale.points(ends) if scale else ends
        return np.add.reduceat(np.concatenate(weights) * abs(high - low), np.cumsum([0, *counts[:-1]]))

    def _results(self, size: float) -> tuple[Array, Array]:
        """Every likely result where they are few; otherwise Gauss-Legendre nodes over the quantiles."""
        table = self._table(self.design)
        # A table pays sooner where each component's tail is a sum over the results.
        design = table if table and (self._is_bounded or len(self.design.components) > _FEW_TAILS) else self.design
        predictive = Predictive(self.model, design, size, self.sigma)
        nodes, weights = _nodes(_NODES)
        parts = [(share, part) for share, part in self.design.components if share]
        is_closed = has_closed_form(self.design, self.model)
        if not self.model.discrete and len(parts) <= 3 and is_closed:  # each one's own quantiles have a closed form
            each = [replace(predictive, prior=part).quantile(nodes) for _, part in parts]
            return np.clip(np.ravel(each), -1e100, 1e100), np.outer([share for share, _ in parts], weights).ravel()
        is_cheap = all(has_closed_form(each, self.model) or each.has_atoms for each in (self.analysis, self.design))
        most = _MOST_EXACT_RESULTS if is_cheap else _MOST_INTEGRATED_RESULTS
        if self.model.result_range(size)[1] <= most:
            edges = np.arange(self.model.result_range(size)[1] + 2.0)
            return _with_chances(predictive, edges)
        if is_closed:
            nodes, weights = _nodes_between(self._shelves(size))
        quantile = (
            predictive.smooth_quantile if table else predictive.quantile if is_closed else predictive.rough_quantile
        )
        if not self.model.discrete:
            return np.clip(quantile(nodes), -1e100, 1e100), weights
        quantiles = quantile(np.array([1e-10, *nodes, 1 - 1e-10]))
        if quantiles[-1] - quantiles[0] <= most:
            return _with_chances(predictive, np.arange(quantiles[0], quantiles[-1] + 2))
        return quantiles[1:-1], weights

    @np.errstate(all="ignore")
    def _shelves(self, size: float) -> Array:
        """The probabilities at which the predicted result leaps from one group of components to the next."""
        (means, sds), shares = self.design.component_moments, np.array([share for share, _ in self.design.components])
        centres, own_sds = self.model.result_at(means, size), self.model.result_sd(means, size, self.sigma)
        reach = _APART * np.hypot(own_sds, self.model.result_at(means + sds, size) - centres)
        order = np.argsort(centres)
        below, above = np.maximum.accumulate((centres + reach)[order]), (centres - reach)[order][::-1]
        gaps = np.minimum.accumulate(above)[::-1][1:] - below[:-1]
        widest = np.argsort(-gaps)[:_MOST_SHELVES]
        return np.unique([0, 1, *shares[order].cumsum()[widest[gaps[widest] > 0]].round(9)])

    def smallest_for_width(self, width: float, mass: float, scale: Scale | None = None) -> int | None:
        """The squared reciprocal of the width is nearly linear in the size, so interpolation homes in fast."""

        def sharpness(size: int) -> float:
            return max(float(self.expected_widths([size], mass, scale)[0]), 1e-150) ** -2

        target = width**-2
        low, at_low = 0, 0.0
        high, at_high = 1, sharpness(1)
        while at_high < target:
            if high == self.limit:
                return None
            slope = max(at_high - at_low, 1e-300) / (high - low)
            low, at_low = high, at_high
            high = int(min(max(high + 1.05 * (target - at_high) / slope, 2 * high), 100 * high, self.limit))
            at_high = sharpness(high)
        for step in range(200):
            if high - low == 1:
                break
            share = (target - at_low) / (at_high - at_low) if step < 6 else 0.5
            size = min(max(math.ceil(low + share * (high - low)), low + 1), high - 1)
            if (at_size := sharpness(size)) >= target:
                high, at_high = size, at_size
            else:
                low, at_low = size, at_size
        return high


def _with_chances(predictive: Predictive, edges: Array) -> tuple[Array, Array]:
    """Tiny chances need no digits here, so one tail does; and the results that have none are left out."""
    chances = -np.diff(predictive.at_least(edges))
    return edges[:-1][chances > 1e-13], chances[chances > 1e-13]


def _first_on_grid(holds: Callable[[Array], Flags], grid: Array) -> tuple[float, float] | None:
    """Two nearby sizes between which `holds` turns true."""
    while (found := holds(grid)).any():
        first = int(found.argmax())
        low, high = grid[max(first - 1, 0)], grid[first]
        if high - low <= 60 + high / 1000:
            return low, high
        grid = np.unique(np.geomspace(low, high, 8).round())
    return None


@cache
def _nodes(count: int) -> tuple[Array, Array]:
    # Substituting p = sin² crowds the nodes towards the tails, where the quantile function is steep.
    x, weights = np.polynomial.legendre.leggauss(count)
    angle = (x + 1) * math.pi / 4
    return np.sin(angle) ** 2, weights * np.sin(2 * angle) * math.pi / 4


def _nodes_between(cuts: Array) -> tuple[Array, Array]:
    rules = [(low, high - low, *_nodes(max(math.ceil(_NODES * (high - low)), 12))) for low, high in pairwise(cuts)]
    return (
        np.concatenate([low + width * nodes for low, width, nodes, _ in rules]),
        np.concatenate([width * weights for _, width, _, weights in rules]),
    )
