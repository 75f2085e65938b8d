"""Planning a study: what result would convince, how likely it is, and how large a study that takes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.mixture import Belief, parts_of
from explorer.stats.model import Data, Model
from explorer.stats.numerics.search import Real, first_whole, invert
from explorer.stats.predictive import MOST_RESULT, Predictive
from explorer.stats.scales import Scale

MOST_STUDY = 1_000_000
_SCANNED = 300  # every study up to this size is tried
_MOST_EXACT_RESULTS = 400


def largest_study(*beliefs: Belief) -> int:
    """The work grows with the components, so large mixtures get a lower limit."""
    components = max(len(parts_of(belief)) for belief in beliefs)
    return MOST_STUDY if components <= 4 else 10 ** int(math.log10(MOST_STUDY / components))


@dataclass(frozen=True)
class Smallest:
    """The first size that reaches a target, and the size from which the saw-tooth never dips below it."""

    first: int
    steady: int | None


@dataclass(frozen=True)
class Study:
    """`analysis` is the prior that will be updated; `design` is the proper one that generates the data."""

    model: Model[Any]
    analysis: Belief
    design: Belief
    conclusion: Conclusion
    known: float = 0.0

    def __post_init__(self) -> None:
        if not self.design.proper:
            raise InputError(
                f"{self.design} is improper, so it predicts nothing. Choose a proper prior, or a design prior."
            )
        for extreme in self.model.result_range(1.0) if self.model.discrete else ():
            data = Data(min(extreme, 1.0), 1.0, self.known)
            if not self.model.posterior(self.analysis, data).proper:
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
        return largest_study(self.analysis, self.design)

    def critical(self, sizes: Real) -> Real:
        """The least extreme convincing result; just outside the possible results where none convinces."""
        sizes = np.asarray(sizes, float)
        low, high = (np.broadcast_to(end, sizes.shape) for end in self.model.result_range(sizes))

        def posterior(result: Real) -> Belief:
            return self.model.posterior(self.analysis, Data(np.clip(result, low, high), sizes, self.known))

        def past_boundary(result: Real) -> Real:
            return self.conclusion.holds(posterior(result)) == self.upwards

        if not self.model.discrete:
            least = np.maximum(low, -1e100) + 1e-100
            boundary = invert(
                lambda result: self.conclusion.probability(posterior(result)),
                self.conclusion.certainty,
                least,
                1e100,
                rising=self.upwards,
            )
            return np.where(boundary == least, low, boundary)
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

    def _boundary(self, sizes: Real) -> Real:
        return self.critical(sizes) + (not self.upwards)

    def possible(self, critical: Real, sizes: Real) -> Real:
        low, high = self.model.result_range(sizes)
        reachable = critical <= high if self.upwards else critical >= low if self.model.discrete else critical > low
        return reachable & (abs(critical) < MOST_RESULT if self.model.discrete else abs(critical) < 1e100)

    def assurance(self, sizes: Real, critical: Real = None) -> Real:
        """The probability, under the design prior, that the study convinces."""
        sizes = np.asarray(sizes, float)
        critical = self.critical(sizes) if critical is None else critical
        return self.model.tail(self.design, Data(critical, sizes, self.known), upper=self.upwards)

    def power(self, value: float, sizes: Real, critical: Real) -> Real:
        """The probability that the study convinces when the parameter is `value`."""
        data = Data(critical, np.asarray(sizes, float), self.known)
        return self.model.sampling_tail(value, data, upper=self.upwards)

    def smallest(self, target: float) -> Smallest | None:
        """Exact on the saw-tooth: it lies between the curves for one result more and one fewer,
        so only the sizes where those two straddle the target need trying one by one."""
        small = np.arange(1.0, _SCANNED + 1)
        reached = self.assurance(small) >= target
        grid = np.unique(np.geomspace(_SCANNED, self.limit, 12).round())
        lenient, strict = (lambda sizes, by=by: self._shifted(sizes, by) >= target for by in (1, -1))
        if reached.any() and target >= self.ceiling:
            return Smallest(int(small[reached.argmax()]), None)

        start = _first_on_grid(lenient, grid)
        if start is None:
            return Smallest(int(small[reached.argmax()]), None) if reached.any() else None
        stop = _first_on_grid(strict, np.append(start[0], grid[grid > start[0]]))
        window = np.arange(start[0], (stop[1] if stop else min(self.limit, 2 * start[1] + 5000)) + 1)
        sizes = np.append(small, window)
        reached = np.append(reached, self.assurance(window) >= target)
        if not reached.any():
            return None
        misses = np.append(0, sizes[~reached])
        steady = int(misses.max()) + 1 if stop and target < self.ceiling else None
        return Smallest(int(sizes[reached].min()), steady)

    def _shifted(self, sizes: Real, leniency: int) -> Real:
        shift = leniency * self.model.discrete * (-1 if self.upwards else 1)
        return self.assurance(sizes, self.critical(sizes) + shift)

    def expected_widths(self, sizes: Real, mass: float, scale: Scale | None = None) -> Real:
        """Of the equal-tailed posterior interval, over the results that the design prior predicts."""
        results, weights = zip(*map(self._results, sizes), strict=True)
        counts = [len(each) for each in results]
        data = Data(np.concatenate(results), np.repeat(np.asarray(sizes, float), counts), self.known)
        tail = np.full(sum(counts), (1 - mass) / 2)
        ends = self.model.posterior(self.analysis, data).quantile(np.array([tail, 1 - tail]))
        low, high = scale.points(ends) if scale else ends
        return np.add.reduceat(np.concatenate(weights) * abs(high - low), np.cumsum([0, *counts[:-1]]))

    def _results(self, size: float) -> tuple[Real, Real]:
        """Every likely result where they are few; otherwise Gauss-Legendre nodes over the quantiles."""
        predictive = Predictive(self.model, self.design, size, self.known)
        nodes, weights = _NODES
        parts = [(share, part) for share, part in parts_of(self.design) if share]
        if not self.model.discrete and len(parts) <= 3:  # each one's own quantiles have a closed form
            each = [replace(predictive, belief=part).quantile(nodes) for _, part in parts]
            return np.clip(np.ravel(each), -1e100, 1e100), np.outer([share for share, _ in parts], weights).ravel()
        if self.model.result_range(size)[1] <= _MOST_EXACT_RESULTS:
            edges = np.arange(self.model.result_range(size)[1] + 2.0)
            return edges[:-1], predictive.chances(edges)
        quantiles = predictive.quantile(np.array([1e-10, *nodes, 1 - 1e-10]))
        if self.model.discrete and quantiles[-1] - quantiles[0] <= _MOST_EXACT_RESULTS:
            edges = np.arange(quantiles[0], quantiles[-1] + 2)
            return edges[:-1], predictive.chances(edges)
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


def _first_on_grid(holds: Callable[[Real], Real], grid: Real) -> tuple[float, float] | None:
    """Two nearby sizes between which `holds` turns true."""
    while (found := holds(grid)).any():
        first = int(found.argmax())
        low, high = grid[max(first - 1, 0)], grid[first]
        if high - low <= 200 + high / 20:
            return low, high
        grid = np.unique(np.geomspace(low, high, 6).round())
    return None


def _nodes() -> tuple[Real, Real]:
    # Substituting p = sin² crowds the nodes towards the tails, where the quantile function is steep.
    x, weights = np.polynomial.legendre.leggauss(48)
    angle = (x + 1) * math.pi / 4
    return np.sin(angle) ** 2, weights * np.sin(2 * angle) * math.pi / 4


_NODES = _nodes()
