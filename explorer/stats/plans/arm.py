"""One group of a planned study: its posterior after any result, and the chances of its results."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.errors import InputError
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array, Floats, Integers, clipped
from explorer.stats.numerics.averages import Figures, averages
from explorer.stats.numerics.following import followed
from explorer.stats.plans.grid import Figure, Grid
from explorer.stats.plans.line_prior import LinePrior
from explorer.stats.predictive import MOST_RESULT, predictive_tail, sampling_tail
from explorer.stats.scales import LOG, LOG_RATIO, LOGIT, Scale, natural
from explorer.stats.updating import has_closed_form, posterior

_FEW_COMPONENTS = 6  # Beyond this, one grid costs less than a formula for each component.
_FEW_RESULTS = 3  # as at a boundary, with one result on either side
_AT_ONCE = 1500  # studies on one grid, which then takes about 15 MB
_SCORES = np.linspace(-6, 6, 61)  # Results are followed to 6 SDs, beyond which lies 1e-9 of the probability.
_BULK = np.flatnonzero(abs(_SCORES) <= 1.5)
_TAIL_ERROR = 3e-6  # as estimated for an interpolated tail, which is some thirty times too large
_FARTHEST = 1e100
_FLAT = Normal(mean=0, sd=math.inf)
_STRAIGHT = natural("", _FLAT)
_LINES = {(0.0, 1.0): LOGIT, (0.0, math.inf): LOG, (-math.inf, math.inf): _STRAIGHT}
_FLAT_ON_LINE = LinePrior(_FLAT, _STRAIGHT)


def in_parts(work: Callable[..., Array], *columns: Array) -> Array:
    """Apply `work` to columns of equal length a part at a time, so that memory does not grow with their length."""
    starts = range(0, len(columns[0]), _AT_ONCE)
    return np.concatenate([work(*(each[at : at + _AT_ONCE] for each in columns)) for at in starts], -1)


@dataclass(frozen=True)
class Arm:
    """`analysis` is the prior that will be updated, and `design` is the one that generates the data."""

    model: AnyModel
    analysis: Distribution
    design: Distribution
    sigma: float = 0.0

    def check(self) -> None:
        """Raise InputError if a study could leave no posterior to conclude from."""
        if self.analysis.proper or not self.model.discrete:
            return
        for extreme in self.model.result_range(1.0):
            if not posterior(self.analysis, self.model, Data(min(extreme, 1.0), 1.0, self.sigma)).proper:
                raise InputError(
                    f"Under {self.analysis} some results leave the posterior improper, and so support no "
                    "conclusion. Plan with another prior, such as Jeffreys'."
                )

    def check_design(self) -> None:
        if not self.design.proper:
            raise InputError(
                f"{self.design} is improper, so it predicts nothing. Choose a proper prior, or a design prior."
            )

    def has_formulas(self, prior: Distribution) -> bool:
        """Say whether to use formulas for a prior. A grid cannot hold a second parameter."""
        is_small = len(prior.components) <= _FEW_COMPONENTS or self.model.has_nuisance
        return is_small and has_closed_form(prior, self.model)

    def studies(self, results: Floats, sizes: Floats) -> Studies:
        results, sizes = np.broadcast_arrays(results, sizes)
        return Studies(results, sizes, known_sd=self.sigma, sample_sd=self.sigma)

    # Its posteriors.

    @cached_property
    def line(self) -> Scale:
        return LOG_RATIO if self.model.is_ratio else _LINES[self.model.support]

    @cached_property
    def on_line(self) -> LinePrior:
        return LinePrior(self.analysis, self.line)

    def likelihoods(self, results: Array, sizes: Array) -> Parametric:
        return self._seen_on_line(self.model.scaled_likelihood(self.studies(results, sizes), self.line.flat))

    def posteriors(
        self, results: Array, sizes: Array, figure: Figure | None = None, corners: Floats = math.nan
    ) -> Grid:
        """Return the posterior after each result, which need not be whole."""
        return Grid(self.on_line, self.likelihoods(results, sizes), self.peaks(results, sizes), figure, corners)

    def peaks(self, results: Array, sizes: Array) -> Parametric:
        """Return the posteriors of the model's own flat prior, which have a peak even where there are no events."""
        return self._seen_on_line(self.model.update(self.model.flat, self.studies(results, sizes)))

    def _seen_on_line(self, conjugate: Parametric) -> Parametric:
        return self.line.kind.of(*conjugate.parameters.values())

    # Its results. Searches and sums run over `place`s: the logarithm of a total or a ratio, or any other result itself.

    @cached_property
    def has_amounts(self) -> bool:
        """Whether a result is a total of positive amounts."""
        return self._has_log_places and not self.model.is_ratio

    @cached_property
    def _has_log_places(self) -> bool:
        return not self.model.discrete and self.model.result_range(1.0)[0] == 0

    @cached_property
    def has_most(self) -> bool:
        """Whether there is a greatest result, as there is of successes."""
        return math.isfinite(self.model.result_range(1.0)[1])

    def place(self, results: Floats) -> Array:
        return np.log(clipped(results, 1 / _FARTHEST, _FARTHEST)) if self._has_log_places else np.asarray(results)

    def result(self, places: Array) -> Array:
        return np.exp(places) if self._has_log_places else places

    def limits(self, sizes: Array) -> tuple[Array, Array]:
        """Return the places of the least and the greatest result that floating point can follow."""
        most = MOST_RESULT if self.model.discrete else _FARTHEST
        low, high = (clipped(end, -most, most) + 0 * sizes for end in self.model.result_range(sizes))
        return self.place(low), self.place(high)

    @np.errstate(all="ignore")
    def expected(self, values: Floats, sizes: Array) -> tuple[Array, Array]:
        """Return the place of the result whose estimate is each value, and roughly the SD of that place."""
        results = self.model.result_at(values, sizes)
        if self._has_log_places:
            relative_sds = self.model.result_sd(1.0, sizes, self.sigma) / self.model.result_at(1.0, sizes)
            return self.place(results), relative_sds + np.zeros_like(results)
        sds = self.model.result_sd(values, sizes, self.sigma) + 0 * results
        return clipped(results, *self.limits(sizes)), np.minimum(sds, _FARTHEST)

    def tails(self, results: Array, sizes: Array, truths: Array | None, *, upper: bool) -> Array:
        """Return the chance of at least each result if `upper`, and otherwise of at most that result.

        The data come from the true values, or with none from the design prior.
        """
        if truths is not None:
            return sampling_tail(self.model, truths, self.studies(results, sizes), upper=upper)
        distinct_sizes, curves = np.unique(sizes, return_inverse=True)
        if len(distinct_sizes) == len(sizes):
            return self._predicted(results, sizes, upper=upper)
        pairs, places = np.unique(curves + 1j * results, return_inverse=True)
        curves, results = pairs.real.astype(int), pairs.imag
        sizes = distinct_sizes[curves]
        if self.has_formulas(self.design) and self.has_most:
            return self._beta_binomial(results, sizes, upper=upper)[places]
        return followed(
            lambda at, _: self._predicted(results[at], sizes[at], upper=upper),
            self.place(results),
            curves,
            lambda _values, errors, _at: errors < _TAIL_ERROR,
            monotone=True,
        )[places]

    def _beta_binomial(self, results: Array, sizes: Array, *, upper: bool) -> Array:
        """One sum for each size gives the tails of all its results, but that pays only where many are wanted."""
        distinct_sizes, starts = np.unique(sizes, return_index=True)
        if len(results) <= _FEW_RESULTS * len(distinct_sizes):
            return self._by_parts(results, sizes, upper=upper)
        studies = map(Studies, np.split(results, starts[1:]), distinct_sizes)
        return np.concatenate([predictive_tail(self.design, self.model, each, upper=upper) for each in studies])

    def _predicted(self, results: Array, sizes: Array, *, upper: bool) -> Array:
        if self.has_formulas(self.design) or not self.design.continuous:
            return predictive_tail(self.design, self.model, self.studies(results, sizes), upper=upper)
        return self._by_parts(results, sizes, upper=upper)

    def _by_parts(self, results: Array, sizes: Array, *, upper: bool) -> Array:
        """A result is reached when the parameter is beyond a pivot, so the prior's tail is averaged over that."""

        def on_grid(results: Array, sizes: Array) -> Array:
            pivots, fixed = self.model.pivot(self.studies(results, sizes), upper=upper)
            pivots = self._seen_on_line(pivots)
            grid = Grid(_FLAT_ON_LINE, pivots, pivots, self._design_below, self._design_on_line.corners)
            below = grid.mean(grid.figures)
            return np.where(np.isnan(fixed), 1 - below if upper == self.model.rising else below, fixed)

        return clipped(in_parts(on_grid, results, sizes), 0, 1)

    @cached_property
    def _design_on_line(self) -> LinePrior:
        return self.on_line if self.design is self.analysis else LinePrior(self.design, self.line)

    @cached_property
    def _design_grid(self) -> Grid:
        """The design prior alone, as the posterior of a study that says nothing."""
        edges = self._design_on_line.edges
        middle = np.median(edges) if len(edges) else 0.0
        return Grid(self._design_on_line, Normal(np.zeros(1), math.inf), Normal(np.array([middle]), 1.0))

    def _design_below(self, points: Array, studies: Integers) -> Array:
        return self._design_grid.below(points, 0 * studies)

    @cached_property
    @np.errstate(over="ignore")
    def _design_values(self) -> Array:
        """Roughly the design prior's quantiles at `_SCORES`."""
        if self.model.is_conjugate(self.design):
            return self.design.rough_quantile(special.ndtr(_SCORES), False)
        grid = self._design_grid
        order = grid.points.argsort()
        weights = grid.weights[order]
        return self.line.inverse(np.interp(special.ndtr(_SCORES), weights.cumsum() - weights / 2, grid.points[order]))

    def _likely(self, sizes: Array, truths: Array | None) -> Array:
        """Return a column for each size, of places that lie across its results roughly at `_SCORES`."""
        centres, sds = self.expected(self._design_values[:, None] if truths is None else truths, sizes)
        scores = _SCORES[:, None] * (1 if self.model.rising else -1)
        # Few events have a long upper tail, and a total of few terms has a long lower one.
        skew: Floats = 0.0
        if self.model.discrete:
            skew = scores.clip(min=0) ** 2 / 4
        elif self.has_amounts:
            skew = -((scores.clip(max=0) * sds) ** 2) / 2
        return clipped(centres + scores * sds + skew, *self.limits(sizes))

    def reach(self, sizes: Array, truths: Array | None) -> tuple[Array, Array]:
        """Return the ends of a range of places that is twice as wide as that of the likely results."""
        likely, (floor, ceiling) = self._likely(sizes, truths), self.limits(sizes)
        margin = np.ptp(likely, axis=0) / 2
        low, high = likely.min(0) - margin, likely.max(0) + margin
        if self.model.discrete:
            low, high = np.floor(low), np.ceil(high)
        return np.maximum(low, floor), np.minimum(high, ceiling)

    def average(
        self,
        figures: Figures,
        sizes: Array,
        truths: Array | None,
        tolerances: Callable[[Array], Array],
        most_listed: Floats,
    ) -> Array:
        """Average figures over the results of a study of each size, as `averages` does.

        Up to `most_listed` of the likeliest whole results are summed one by one.
        """
        likely = np.sort(self._likely(sizes, truths), axis=0).T
        if self.model.discrete:
            edges = list(map(_whole_edges, likely, np.broadcast_to(most_listed, sizes.shape)))
        else:
            edges = list(likely)

        def cdf(at: Array, owners: Integers) -> Array:
            return self.tails(self.result(at), sizes[owners], None if truths is None else truths[owners], upper=False)

        def at_results(at: Array, owners: Integers, chances: Array) -> Array:
            return figures(self.result(at), owners, chances)

        return averages(at_results, cdf, edges, tolerances, whole=self.model.discrete)


def _whole_edges(likely: Array, most_listed: float) -> Array:
    """Return edges that are 2 apart across the likeliest results, if most of the probability can be listed so."""
    edges = likely.round()
    is_listed = (abs(edges - edges[::-1]) <= most_listed) & (edges[_BULK[-1]] - edges[_BULK[0]] <= most_listed)
    if is_listed.any():
        low, high = edges[is_listed][[0, -1]]
        edges = np.union1d(edges[~is_listed], np.append(np.arange(low, high, 2), high))
    return np.append(edges, edges[-1:]) if len(edges) == 1 else edges
