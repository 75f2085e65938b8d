"""Planning a study: what result would convince, how likely it is, and how large a study that takes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.stats.boundary import Boundary
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array, Flags
from explorer.stats.numerics.search import first_whole, invert
from explorer.stats.predictive import MOST_RESULT, Predictive, predictive_tail
from explorer.stats.scales import Scale
from explorer.stats.updating import has_closed_form, of_posteriors, posterior

MOST_STUDY = 1_000_000
_MOST_EXACT_RESULTS, _MOST_INTEGRATED_RESULTS = 400, 100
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
    known: float = 0.0

    scanned: ClassVar[int] = 300  # every study up to this size is tried

    def __post_init__(self) -> None:
        if not self.design.proper:
            raise InputError(
                f"{self.design} is improper, so it predicts nothing. Choose a proper prior, or a design prior."
            )
        for extreme in self.model.result_range(1.0) if self.model.discrete else ():
            data = Data(min(extreme, 1.0), 1.0, self.known)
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

    def critical(self, sizes: ArrayLike) -> Array:
        """The least extreme convincing result; just outside the possible results where none convinces."""
        sizes = np.asarray(sizes, float)
        if not has_closed_form(self.analysis, self.model):
            return self._integrated.at(sizes)
        low, high = (np.broadcast_to(end, sizes.shape) for end in self.model.result_range(sizes))

        def after(result: Array) -> Distribution:
            return posterior(self.analysis, self.model, Studies(np.clip(result, low, high), sizes, self.known))

        def past_boundary(result: Array) -> Flags:
            return self.conclusion.holds(after(result)) == self.upwards

        if not self.model.discrete:
            least, most = np.maximum(low, -1e100) + 1e-100, np.full(sizes.shape, 1e100)
            boundary = invert(
                lambda result: self.conclusion.probability(after(result)),
                self.conclusion.certainty,
                least,
                most,
                rising=self.upwards,
            )
            return np.select([boundary == least, boundary == most], [low, 1e100], boundary)
        start, stop = low, np.minimum(high + 1, MOST_RESULT)
        if len(sizes) > 200 and (np.diff(sizes) > 0).all():
            # The boundary rises with the size, so a sparse pass fences in the rest.
            posts = np.append(np.arange(0, len(sizes) - 1, 16), len(sizes) - 1)
            fence = self._boundary(sizes[posts])
            before = np.minimum(np.arange(len(sizes)) // 16, len(posts) - 2)
            start, stop = fence[before], np.minimum(fence[before + 1], stop)
        elif np.isinf(high).all():
            stop = np.minimum(4 * self.model.result_at(self.conclusion.threshold, sizes) + 64, MOST_RESULT)
            stop = np.where(past_boundary(stop), np.ceil(stop), MOST_RESULT)
        boundary = first_whole(lambda result: past_boundary(result.astype(float)), start, stop).astype(float)
        return boundary - (not self.upwards)

    @cached_property
    def _integrated(self) -> Boundary:
        return Boundary(self.model, self.analysis, self.conclusion, self.known, self.limit)

    def _boundary(self, sizes: Array) -> Array:
        return self.critical(sizes) + (not self.upwards)

    def possible(self, critical: Array, sizes: Array) -> Flags:
        low, high = self.model.result_range(sizes)
        reachable = critical <= high if self.upwards else critical >= low if self.model.discrete else critical > low
        return reachable & (abs(critical) < MOST_RESULT if self.model.discrete else abs(critical) < 1e100)

    def assurance(self, sizes: ArrayLike, critical: Array | None = None) -> Array:
        """The probability, under the design prior, that the study convinces."""
        sizes = np.asarray(sizes, float)
        critical = self.critical(sizes) if critical is None else critical
        return predictive_tail(self.design, self.model, Studies(critical, sizes, self.known), upper=self.upwards)

    def power(self, value: float, sizes: ArrayLike, critical: Array) -> Array:
        """The probability that the study convinces when the parameter is `value`."""
        data = Studies(critical, np.asarray(sizes, float), self.known)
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
        stop = _first_on_grid(strict, np.append(start[0], grid[grid > start[0]]))
        window = np.arange(start[0], (stop[1] if stop else min(self.limit, 2 * start[1] + 5000)) + 1)
        if len(window) > _MOST_TRIED and not all(has_closed_form(p, self.model) for p in (self.analysis, self.design)):
            window, stop = self._tops(window, target), None
        sizes = np.append(small, window)
        reached = np.append(reached, self.assurance(window) >= target)
        if not reached.any():
            return None
        misses = np.append(0, sizes[~reached])
        steady = int(misses.max()) + 1 if stop and target < self.ceiling else None
        return Smallest(int(sizes[reached].min()), steady)

    def _tops(self, window: Array, target: float) -> Array:
        """The sizes at which each tooth of a long saw peaks, and all those up the first tooth that is high enough.

        Teeth are that long only where events are rare, so they are few.
        """
        posts = np.unique(np.linspace(window[0], window[-1], _MOST_TRIED // 10).round())
        critical = self.critical(posts)
        steps = np.flatnonzero(np.diff(critical))
        if not self.model.discrete or len(steps) > _MOST_TRIED // 20:
            steps = steps[:0]
        after = first_whole(lambda at: self.critical(at) != critical[steps], posts[steps] + 1, posts[steps + 1])
        tops = np.unique(np.concatenate((posts, after, after - 1)))
        first = int((self.assurance(tops) >= target).argmax())
        return np.arange(tops[max(first - 1, 0)], tops[first] + 1)

    def _shifted(self, sizes: Array, leniency: int) -> Array:
        shift = 0 if not self.model.discrete else -leniency if self.upwards else leniency
        return self.assurance(sizes, self.critical(sizes) + shift)

    def expected_widths(self, sizes: ArrayLike, mass: float, scale: Scale | None = None) -> Array:
        """Of the equal-tailed posterior interval, over the results that the design prior predicts."""
        sizes = np.asarray(sizes, float)
        results, weights = zip(*map(self._results, sizes), strict=True)
        counts = [len(each) for each in results]
        data = Studies(np.concatenate(results), np.repeat(sizes, counts), self.known)
        tails = np.array([[(1 - mass) / 2], [(1 + mass) / 2]])
        ends = of_posteriors(lambda after: after.quantile(tails), self.analysis, self.model, data)
        low, high = scale.points(ends) if scale else ends
        return np.add.reduceat(np.concatenate(weights) * abs(high - low), np.cumsum([0, *counts[:-1]]))

    def _results(self, size: float) -> tuple[Array, Array]:
        """Every likely result where they are few; otherwise Gauss-Legendre nodes over the quantiles."""
        predictive = Predictive(self.model, self.design, size, self.known)
        nodes, weights = _NODES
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
        quantiles = (predictive.quantile if is_closed else predictive.rough_quantile)(
            np.array([1e-10, *nodes, 1 - 1e-10])
        )
        if self.model.discrete and quantiles[-1] - quantiles[0] <= most:
            return _with_chances(predictive, np.arange(quantiles[0], quantiles[-1] + 2))
        return np.clip(quantiles[1:-1], -1e100, 1e100), weights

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
        if high - low <= 200 + high / 20:
            return low, high
        grid = np.unique(np.geomspace(low, high, 6).round())
    return None


def _nodes() -> tuple[Array, Array]:
    # Substituting p = sin² crowds the nodes towards the tails, where the quantile function is steep.
    x, weights = np.polynomial.legendre.leggauss(48)
    angle = (x + 1) * math.pi / 4
    return np.sin(angle) ** 2, weights * np.sin(2 * angle) * math.pi / 4


_NODES = _nodes()
