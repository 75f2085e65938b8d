"""A prior from earlier studies: their prediction for a new one, and a small conjugate mixture fitted to it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.lognormal import LogNormal
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.meta_analysis import IDENTITY_LINK, LOG_LINK, TOO_FAR, Link, MetaAnalysis, Prediction, Tabled
from explorer.stats.numerics.arrays import Array, Floats

_CLOSE, _FAIR, _POOR = 0.005, 0.012, 0.05  # the worst difference in cumulative probability
_SD_SLACK = 0.005
_CONFLICT = 1.96
_FARTHEST_LOG = 230.0
_TRIMS = (1e-6, 1e-4, 1e-3, 5e-3)  # only a rate's upper tail can be too long for any gammas to follow


@dataclass(frozen=True, eq=False)
class Forecast:
    """A distribution of the parameter, which is the `value` of a variable whose density is in the `table`."""

    table: Tabled
    value: Callable[[Array], Array]
    is_exponential: bool  # so that its moments may rest on the farthest tail

    @cached_property
    def values(self) -> Array:
        return self.value(self.table.z)

    def quantile(self, p: Floats) -> Array:
        return self.value(np.asarray(np.interp(p, self.table.below, self.table.z)))

    @cached_property
    def mean(self) -> float:
        return self._expected(self.values)

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def sd(self) -> float:
        return math.sqrt(self._expected(np.square(self.values - self.mean)))

    def _expected(self, figures: Array) -> float:
        """It is infinite where it rests on chances of less than one in a billion."""
        terms = self.table.shares * figures
        is_unsettled = self.is_exponential and not terms[self.table.below > 1 - 1e-9].sum() < 0.003 * terms.sum()
        return math.inf if is_unsettled else float(terms.sum())


@dataclass(frozen=True)
class Historical:
    """Each study is a result and a size. For a normal mean that is the mean and n, and `sigma` is the SD."""

    link: Link
    studies: tuple[tuple[float, float], ...]
    heterogeneity: float
    overall: tuple[float, float]
    sigma: float = 0.0

    @cached_property
    def _frame(self) -> tuple[float, float]:
        """An origin and a unit, so that means far from 0 keep their digits."""
        return (self.studies[0][0], self.sigma) if self.link is IDENTITY_LINK else (0.0, 1.0)

    @cached_property
    def _analysis(self) -> MetaAnalysis:
        (origin, unit), (results, sizes) = self._frame, np.array(self.studies).T
        results = sizes * (results - origin) / unit if self.link is IDENTITY_LINK else results
        overall = (self.overall[0] - origin) / unit, self.overall[1] / unit
        return MetaAnalysis(self.link, results, sizes, self.heterogeneity / unit, overall)

    @cached_property
    def _prediction(self) -> Prediction:
        with np.errstate(all="ignore"):
            found = self._analysis.predict()
        if not (np.isfinite(found.new.shares).all() and np.all(np.diff(found.new.z) > 0)):
            raise InputError(TOO_FAR)
        return found

    def _value(self, z: Array) -> Array:
        origin, unit = self._frame
        return origin + unit * self.link.value(z)

    @cached_property
    def new(self) -> Forecast:
        """The parameter in a new study."""
        return Forecast(self._prediction.new, self._value, self._is_unbounded)

    @cached_property
    def overall_mean(self) -> Forecast:
        """The parameter at the overall mean, about which the studies' true values vary."""
        return Forecast(self._prediction.overall, self._value, self._is_unbounded)

    @property
    def _is_unbounded(self) -> bool:
        return self.link is LOG_LINK

    @property
    def densities(self) -> Array:
        """The new study's density at its `values`, on the scale of a chart."""
        table = self._prediction.new
        return table.density / self.link.variance(table.z) / self._frame[1]

    @property
    def conflicts_with_overall(self) -> bool:
        """Whether the studies lie where the overall mean's prior gives them a chance of less than 2.5%."""
        return self._analysis.surprise > _CONFLICT

    @property
    def tau_mean(self) -> float:
        """The posterior mean of the SD between the studies, on the link's scale."""
        return float(self._prediction.tau_shares @ self._prediction.taus) * self._frame[1]

    @np.errstate(all="ignore")
    def miss(self, fitted: Distribution) -> float:
        """The largest difference in cumulative probability."""
        return float(abs(fitted.cdf(self.new.values[::2]) - self.new.table.below[::2]).max())

    @cached_property
    def prior(self) -> Distribution:
        """The fewest components that fit closely, largest first, in figures short enough to quote."""
        tried: list[tuple[float, Mixture, tuple[Array, int, float]]] = []
        for start in self._starts():
            fitted = self._fitted(*start)
            tried.append((np.nan_to_num(self.miss(fitted), nan=1), fitted, start))
            if min(each[0] for each in tried) < (_CLOSE if len(fitted.weights) < 4 else _FAIR):
                break
        miss, best, start = min(tried, key=lambda each: each[0])
        if miss > _POOR:
            raise InputError(
                "These studies leave a new one so uncertain that no small mixture describes it. "
                "Lower the heterogeneity, or narrow the prior for the overall mean."
            )
        if (np.square(best.stack.sd) > self.link.widest(best.means)).any():
            # A spike at an end is the fit's and not the prediction's, so it goes if the fit is as good without.
            finite = self._fitted(*start, is_finite=True)
            keeps_sd = not math.isfinite(self.new.sd) or abs(finite.sd / self.new.sd - 1) < _SD_SLACK
            best = finite if keeps_sd and self.miss(finite) < max(miss, _FAIR) else best
        parts = [(weight, _tidy(part)) for weight, part in sorted(best.components, key=lambda each: -each[0]) if weight]
        return Mixture.of(parts) if len(parts) > 1 else parts[0][1]

    def _starts(self) -> Iterator[tuple[Array, int, float]]:
        """Each component's first claim on each point, the rounds of EM, and the upper tail to leave out."""
        below = self.new.table.below[:, None].clip(1e-12, 1 - 1e-12)
        # Usually the prediction is a narrow core inside ever wider ones.
        depth = -np.log(np.clip(2 * np.minimum(below, 1 - below), 1e-3, 1))
        for count, rounds in ((1, 1), (2, 15), (3, 25), (4, 50)):
            beyond = np.maximum(depth - 1.3 * np.arange(count), 0)
            yield np.exp(-np.square(beyond) / 3) * 0.6 ** np.arange(count), rounds, 0
        # Where it spans orders of magnitude, they must lie side by side.
        side = 1 if self.link is LOG_LINK or self.new.mean < 0.5 else -1
        for tail in (0, *_TRIMS) if self.link is LOG_LINK else (0,):
            gaps = (side * special.ndtri(below)).clip(-1.2, 3) - np.linspace(-1.2, 3, 7)
            yield np.exp(-np.square(gaps) * 4), 25, tail

    @np.errstate(all="ignore")
    def _fitted(self, claims: Array, rounds: int, tail: float, *, is_finite: bool = False) -> Mixture:
        """EM in which each component takes the mean and SD of its share, so that the whole keeps them exactly."""
        kept = self.new.table.below <= 1 - tail if tail else slice(None)
        values, shares, claims = self.new.values[kept, None], self.new.table.shares[kept, None], claims[kept]
        for _ in range(rounds):
            owned = shares * claims / (claims.sum(1, keepdims=True) + 1e-300)
            weights = owned.sum(0)
            means = (owned * values).sum(0) / weights
            variances = (owned * np.square(values - means)).sum(0) / weights
            stack = self.link.matching(
                means, np.minimum(variances, self.link.widest(means)) if is_finite else variances
            )
            logs = stack.logpdf(values)
            claims = weights * np.exp(logs - logs.max(1, keepdims=True))
        return Mixture(weights / weights.sum(), stack)


class HistoricalRatios(Historical):
    """Each study's result is a ratio. They are analysed in logarithms, and `sigma` is on that scale."""

    @cached_property
    def _of_logs(self) -> Historical:
        studies = tuple((math.log(ratio), size) for ratio, size in self.studies)
        return Historical(IDENTITY_LINK, studies, self.heterogeneity, self.overall, self.sigma)

    @cached_property
    def _frame(self) -> tuple[float, float]:
        return self._of_logs._frame

    @cached_property
    def _analysis(self) -> MetaAnalysis:
        return self._of_logs._analysis

    @cached_property
    def _prediction(self) -> Prediction:
        return self._of_logs._prediction

    def _value(self, z: Array) -> Array:
        return np.exp(self._of_logs._value(z).clip(-_FARTHEST_LOG, _FARTHEST_LOG))

    @property
    def _is_unbounded(self) -> bool:
        return True

    @cached_property
    def prior(self) -> Distribution:
        parts = [(weight, LogNormal(part.mean, part.sd)) for weight, part in self._of_logs.prior.components]
        return Mixture.of(parts) if len(parts) > 1 else parts[0][1]


def _tidy(part: Distribution) -> Distribution:
    assert isinstance(part, Parametric)
    return part.of(*(rounded(float(value), 6, spread=10 * float(part.sd)) for value in part.parameters.values()))
