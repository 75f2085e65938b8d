"""Planning a study of two groups: which pairs of results convince, and how likely they are."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.errors import InputError
from explorer.base.pacing import checkpoint
from explorer.stats.conclusion import Conclusion
from explorer.stats.contrast import Contrast
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array, Flags, Floats, Integers
from explorer.stats.numerics.nearby import invert_near, whole_near
from explorer.stats.predictive import Predictive
from explorer.stats.updating import posterior

MOST_EACH = 100_000
_LISTED = 3000  # results of the second group that are summed one by one
_ANCHORS = 13
_CLOSE = 0.004  # SDs of the first group's result, within which the boundary is followed
_FARTHEST = 1e4  # of those SDs
_BATCH = 120
_REACH = np.linspace(-6, 6, 801)


@dataclass(frozen=True)
class Arm:
    """`analysis` is the prior that will be updated; `design` is the proper one that generates the data."""

    model: AnyModel
    analysis: Distribution
    design: Distribution
    sigma: float

    def check(self) -> None:
        for extreme in self.model.result_range(1.0) if self.model.discrete and not self.analysis.proper else ():
            if not posterior(self.analysis, self.model, Data(min(extreme, 1.0), 1.0, self.sigma)).proper:
                raise InputError(
                    f"Under {self.analysis} some results leave the posterior improper, and so support no "
                    "conclusion. Plan with another prior, such as Jeffreys'."
                )

    def after(self, results: Array, size: Floats) -> Distribution:
        return posterior(self.analysis, self.model, Studies(results, size + 0 * results, self.sigma))

    def predicted(self, size: float, truth: float | None = None) -> Predictive:
        belief = self.design if truth is None else Discrete.of([truth], [1])
        if not belief.proper:
            raise InputError(f"{belief} is improper, so it predicts nothing. Choose a proper prior, or a design prior.")
        return Predictive(self.model, belief, size, self.sigma)

    @np.errstate(all="ignore")
    def results_across(self, size: float, belief: Distribution) -> Array:
        """Rising, and close together wherever that belief makes them likely."""
        model, (low, high) = self.model, self.model.result_range(size)
        reach = _REACH if model.rising else -_REACH
        values = np.interp(reach, _REACH[::20], belief.quantile(special.ndtr(_REACH[::20])))
        centres, sds = model.result_at(values, size), model.result_sd(values, size, self.sigma)
        if low == 0 and not model.discrete:
            results = np.nan_to_num(centres * np.exp(1.5 * _REACH * sds / centres), nan=1e100).clip(1e-100, 1e100)
            return np.union1d(results, np.geomspace(results.min(), results.max(), 800))
        results = (centres + _REACH * (sds + 2 * model.discrete)).clip(
            max(low, -1e100), min(high, 1e13 if model.discrete else 1e100)
        )
        results = np.union1d(results, np.linspace(results.min(), results.max(), 800))
        if model.discrete and results[-1] - results[0] < _LISTED:
            return np.arange(np.floor(results[0]), np.ceil(results[-1]) + 1)
        return np.unique(results.round()) if model.discrete else results


@dataclass(frozen=True)
class TwoArms:
    first: Arm
    second: Arm
    contrast: Contrast
    conclusion: Conclusion

    @property
    def model(self) -> AnyModel:
        return self.first.model

    @property
    def upwards(self) -> bool:
        """Whether it is the first group's large results that convince."""
        return self.conclusion.above == self.model.rising

    @cached_property
    def ceiling(self) -> float:
        return float(self.contrast.probability(self.conclusion, self.first.design, self.second.design))

    @cached_property
    def sure_already(self) -> float | None:
        """The probability of the conclusion before the study, if that is enough."""
        starts = self.first.analysis, self.second.analysis
        if not all(each.proper for each in starts):
            return None
        before = self.contrast.probability(self.conclusion, *starts)
        return float(before) if self.conclusion.is_reached(before) else None

    def probability(self, results: tuple[Array, Array], sizes: tuple[Floats, Floats]) -> Array:
        """That of the conclusion, after each pair of results."""
        columns = np.broadcast_arrays(*results, *sizes)
        found = []
        for at in np.array_split(np.arange(len(columns[0])), math.ceil(len(columns[0]) / _BATCH)):
            first, second, first_size, second_size = (column[at] for column in columns)
            afters = self.first.after(first, first_size), self.second.after(second, second_size)
            found.append(np.atleast_1d(self.contrast.probability(self.conclusion, *afters)))
        return np.concatenate(found)


@dataclass(frozen=True)
class Trial:
    """A study of given sizes. For each result of the second group there is a least convincing one of the first."""

    arms: TwoArms
    sizes: tuple[float, float]

    def assurance(self) -> float:
        return self.chances([(None, None)])[0]

    def chances(self, truths: list[tuple[float | None, float | None]]) -> list[float]:
        """Of being convinced, for each pair of true values; None stands for the design prior."""
        first, second, (first_size, second_size) = self.arms.first, self.arms.second, self.sizes
        laws = [(first.predicted(first_size, a), second.predicted(second_size, b)) for a, b in truths]
        grids = [second.results_across(second_size, of_second.prior) for _, of_second in laws]
        every = np.unique(np.concatenate(grids))
        critical = self.critical(every)
        found = []
        for (of_first, of_second), results in zip(laws, grids, strict=True):
            at = critical[every.searchsorted(results)]
            convinces = of_first.at_least(at) if self.arms.upwards else of_first.at_most(at)
            found.append(float(np.clip(_weights(of_second, results) @ convinces, 0, 1)))
        return found

    def critical(self, results: Array) -> Array:
        """For these rising results of the second group; just outside the possible ones where none convinces.

        The boundary is smooth in fractional results, so it is solved at a few and followed between them. A whole
        result that lies too near it to be sure of is then tried by itself.
        """
        arms, model = self.arms, self.arms.model
        centre, _, low, high = self._frame(results)
        if len(results) <= 2 * _ANCHORS and model.discrete:
            boundary, doubt = centre, np.full(len(results), math.inf)
        else:
            boundary, doubt = self._followed(results)
        if not model.discrete:
            return np.select(
                [boundary <= low, boundary >= high], [max(model.result_range(1.0)[0], -1e100), 1e100], boundary
            )
        first = np.ceil(boundary).clip(low, np.floor(high) + 1)
        if len(unsure := np.flatnonzero(abs(boundary - boundary.round()) <= doubt)):

            def is_past(tried: Array, places: Integers) -> Flags:
                tried = np.minimum(tried, model.result_range(self.sizes[0])[1])
                chance = arms.probability((tried, results[unsure[places]]), self.sizes)
                return arms.conclusion.is_reached(chance + 1e-10) == arms.upwards

            first[unsure] = whole_near(is_past, boundary[unsure], low[unsure], np.floor(high[unsure]) + 1)
        return np.where((first > high) & (high < model.result_range(self.sizes[0])[1]), 1e15, first) - (
            not arms.upwards
        )

    def _followed(self, results: Array) -> tuple[Array, Array]:
        """The boundary and a bound on its error. Anchors are added wherever those so far mispredict it."""
        centre, sd, low, high = self._frame(results)
        offsets = np.full(len(results), np.nan)  # in SDs from the centre
        limit, doubt = np.zeros(len(results)), np.zeros(len(results))  # -1 or 1 where the search ended at one
        fresh = np.unique((np.sin(np.linspace(0, math.pi / 2, _ANCHORS)) ** 2 * (len(results) - 1)).round()).astype(int)
        expected = np.full(
            len(results), 1.4 * special.ndtri(self.arms.conclusion.certainty) * (1 if self.arms.upwards else -1)
        )
        are_amounts = not (self.arms.model.discrete or self.arms.model.result_range(1.0)[0])
        along = np.log(results) if are_amounts else results
        spans: list[tuple[int, int]] = []
        while len(fresh):
            checkpoint()
            solved = self._solved(results[fresh], (centre + sd * expected)[fresh])
            offsets[fresh] = (solved - centre[fresh]) / sd[fresh]
            limit[fresh] = 1.0 * (solved >= high[fresh]) - (solved <= low[fresh])
            anchors = np.flatnonzero(~np.isnan(offsets))
            if spans:
                misses, further = abs(offsets - expected)[fresh], []
                for (start, stop), middle, miss in zip(spans, fresh.tolist(), misses.tolist(), strict=True):
                    limits = set(limit[[start, middle, stop]].tolist())
                    doubt[start:stop] = 2 * miss
                    if len(limits) > 1 or (miss > _CLOSE and limits == {0}):
                        further += [(start, middle), (middle, stop)]
                spans = further
            else:
                spans = list(zip(anchors[:-1].tolist(), anchors[1:].tolist(), strict=True))
            expected = _through(along, offsets, anchors)
            spans = [(start, stop) for start, stop in spans if stop - start > 1]
            fresh = np.array([(start + stop) // 2 for start, stop in spans], int)
        # Between two anchors that are both at a limit, so is everything.
        before = np.maximum.accumulate(np.where(np.isnan(offsets), 0, np.arange(len(offsets))))
        after = anchors[anchors.searchsorted(np.arange(len(offsets)))]
        is_out = limit[before] * limit[after] > 0
        boundary = np.where(is_out, np.where(limit[before] > 0, high + 0.5, low - 0.5), centre + sd * expected)
        return boundary, np.where(is_out, -1, (doubt + 1e-4) * sd)

    @np.errstate(all="ignore")
    def _frame(self, results: Array) -> tuple[Array, Array, Array, Array]:
        """The first group's result at which the estimates meet the threshold, its SD, and the limits of a search."""
        arms, model, (size, other_size) = self.arms, self.arms.model, self.sizes
        smoothed = model.update(model.flat, Studies(results, other_size + 0 * results, arms.second.sigma))
        other = np.asarray(smoothed.mean)
        floor, ceiling = model.support
        value = arms.contrast.first_at(arms.conclusion.threshold, other)
        value = value.clip(floor if floor < 0 else other / 100, ceiling)
        centre = np.asarray(model.result_at(value, size))
        per_other = np.sqrt(
            1 + (size / other_size) * (arms.second.sigma / arms.first.sigma if arms.first.sigma else 1) ** 2
        )
        sd = per_other * model.result_sd(value, size, arms.first.sigma) + 0 * centre
        least, most = model.result_range(size)
        least = 1e-6 * centre if not (least or model.discrete) else least
        return (
            centre,
            sd,
            np.maximum(least, np.floor(centre - _FARTHEST * sd)),
            np.minimum(most, centre + _FARTHEST * sd),
        )

    def _solved(self, results: Array, guess: Array) -> Array:
        arms, (centre, sd, low, high) = self.arms, self._frame(results)
        return invert_near(
            lambda tried, places: arms.probability((tried, results[places]), self.sizes),
            arms.conclusion.certainty,
            guess,
            30 * np.minimum(sd, abs(centre) if not arms.model.discrete and low[0] > 0 else math.inf),
            (low, high),
            rising=arms.upwards,
            stride=0.2,
        )


def _through(along: Array, offsets: Array, anchors: Integers) -> Array:
    if len(anchors) < 3:
        return np.interp(along, along[anchors], offsets[anchors])
    from scipy.interpolate import Akima1DInterpolator  # which would add a quarter to every command's time

    return Akima1DInterpolator(along[anchors], offsets[anchors], method="makima")(along)


def _weights(law: Predictive, results: Array) -> Array:
    """Each result stands for those nearer to it than to its neighbours."""
    middles = (results[1:] + results[:-1]) / 2
    below = law.at_most(np.floor(middles) if law.model.discrete else middles) if len(middles) else middles
    return np.diff(below, prepend=0, append=1)


def smallest(
    chance: Callable[[int], float], target: float, start: int, limit: int, run: int, beyond: int = 0
) -> Iterator[int | None]:
    """The least size over `beyond` that reaches the target, or 0 if none does. It yields None after each one tried.

    A crossing is found by halving, and then every smaller size is tried until a `run` of them have all failed.
    """
    low, high = beyond, min(max(start, beyond + 1), limit)
    while chance(high) < target:
        if high == limit:
            yield 0
            return
        low, high = high, min(3 * high, limit)
        yield None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if chance(middle) >= target else (middle, high)
        yield None
    size = high - 1
    while size > max(high - 1 - run, beyond):
        high = size if chance(size) >= target else high
        size -= 1
        yield None
    yield high
