"""The elicitation methods. Each record gives its link name, controls, fit, marks on the chart, and words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from explorer.base.errors import InputError
from explorer.base.formatting import number, percent
from explorer.base.keys import Key, Number
from explorer.scenario import link_keys as k
from explorer.scenario.judgements import Judgements, Unfinished
from explorer.stats import elicit
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.four_step import STANDARD_CHANCES, standardised_end
from explorer.stats.numerics.arrays import Array
from explorer.stats.scales import LOG_RATIO


@dataclass(frozen=True)
class Comparison:
    what: str
    asked: float
    achieved: float
    probability: bool = True


@dataclass(frozen=True)
class Targets:
    """What a fit should achieve, on the scale of the questions."""

    solve: Callable[[type[Elicitable]], Elicitable]  # for a conjugate kind
    misses: Callable[[Distribution], Array]  # for any other, by least squares
    around: tuple[float, float]  # a middling range, to start from
    compare: Callable[[Distribution], list[Comparison]]
    shaded: tuple[float, float] | None = None
    marked: Sequence[float] = ()
    can_rank: bool = False  # they are more than any kind can meet exactly
    remark: str = ""  # on how they follow from the answers
    answers: str = ""  # as they were given, where the comparisons are with other values


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    stated: str  # for a methods section
    hint: str
    asks: tuple[Key[Any], ...]  # its controls, in order
    answers: tuple[Key[Any], ...]  # which only the expert can give
    read: Callable[[Judgements], Targets]
    also_reads: tuple[Key[Any], ...] = ()
    also_said: Callable[[Judgements], list[str]] = lambda said: []  # beyond its answers' labels and values
    sure: Number | None = None
    principles: tuple[str, str] = ("", "")  # what settles a conjugate fit, and any other, where the answers do not


def _through(points: list[elicit.Point], solve: Callable[[type[Elicitable]], Elicitable], **more: Any) -> Targets:
    inner = np.array([point for point in points if 0 < point[0] < 1]).T
    probits = special.ndtri(inner[0])
    low, high = np.interp((-1, 1), probits, inner[1]).tolist()
    return Targets(
        solve,
        lambda fitted: fitted.cdf(inner[1]) - inner[0],
        (low, high) if low < high else (float(inner[1, 0]), float(inner[1, -1])),
        lambda fitted: [Comparison(f"Chance below {number(x, 6)}", p, float(fitted.cdf(x))) for p, x in points],
        can_rank=len(probits) > 2,
        **more,
    )


def _read_quantiles(said: Judgements) -> Targets:
    points = said.points
    values = [x for _, x in points]
    said.check_within_extremes(*values)
    if len(points) < 2:
        raise Unfinished("A fit needs the values for at least two chances.")
    elicit.checked_points(said.family.model.support, points)
    return _through(points, lambda kind: elicit.fit_quantiles(kind, points), marked=values)


_QUANTILES = Method(
    name="quantiles",
    label="Quantiles",
    stated="quantiles",
    hint="For each chance, give the value that the truth has that chance of being below.",
    asks=(k.JUDGED,),
    answers=(k.JUDGED,),
    read=_read_quantiles,
    also_said=lambda said: [f"{percent(p)} below {number(x, 6)}" for p, x in said.points],
)


def _read_mode(said: Judgements) -> Targets:
    likely, bound = said.needed(k.LIKELY, k.BOUND)
    sure, side = said.sureness(k.MODE_SURE), said[k.SIDE]
    is_below, reach = side == "below", abs(bound - likely)
    below = sure if is_below else 1 - sure
    said.check_within_extremes(likely, bound)
    # The most likely value is the peak that the chart shows, which for a ratio is that of its logarithm.
    axis = LOG_RATIO if said.family.model.is_ratio else said.family.natural_scale

    def misses(fitted: Distribution) -> Array:
        left, right = axis.view(fitted).logpdf(axis.points(likely + reach * np.array([-1e-4, 1e-4])))
        return np.array([(right - left) * 1e3 if math.isfinite(right - left) else 0, fitted.cdf(bound) - below])

    def compare(fitted: Distribution) -> list[Comparison]:
        modes = map(axis.natural_point, axis.view(fitted).modes)
        mode = min(modes, key=lambda each: abs(each - likely), default=math.nan)
        chance = float((fitted.cdf if is_below else fitted.sf)(bound))
        return [
            Comparison("Most likely value", likely, mode, probability=False),
            Comparison(f"Chance {side} {number(bound, 6)}", sure, chance),
        ]

    return Targets(
        lambda kind: elicit.fit_mode(kind, likely, bound, below),
        misses,
        _inside(said, likely - reach / 2, likely + reach / 2),
        compare,
        shaded=(-math.inf, bound) if is_below else (bound, math.inf),
    )


def _inside(said: Judgements, low: float, high: float) -> tuple[float, float]:
    floor, ceiling = said.family.model.support
    low, high = max(low, floor), min(high, ceiling)
    return low + (high - low) / 10, high - (high - low) / 10


_MODE = Method(
    name="mode",
    label="Most likely value",
    stated="the most likely value and a tail probability",
    hint="",
    asks=(k.LIKELY, k.MODE_SURE, k.SIDE, k.BOUND),
    answers=(k.LIKELY, k.BOUND),
    read=_read_mode,
    also_reads=(k.SURE,),
    also_said=lambda said: [f"{percent(said.sureness(k.MODE_SURE))} sure that it is {said[k.SIDE]} that value"],
    sure=k.MODE_SURE,
)


def _read_interval(said: Judgements) -> Targets:
    (low, high), sure = said.needed(k.LOWER, k.UPPER), said.sureness(k.INTERVAL_SURE)
    said.check_within_extremes(low, high)
    if low >= high:
        raise InputError(f"The interval must run upwards, not from {number(low)} to {number(high)}.")

    def misses(fitted: Distribution) -> Array:
        below, above = float(fitted.cdf(low)), float(fitted.sf(high))
        has_both_tails = fitted.support[0] < low and high < fitted.support[1]
        return np.array([1 - below - above - sure, (below - above) / 10 * has_both_tails])

    what = f"Chance from {number(low, 6)} to {number(high, 6)}"
    return Targets(
        lambda kind: elicit.fit_interval(kind, low, high, sure),
        misses,
        _inside(said, low, high),
        lambda fitted: [Comparison(what, sure, fitted.between(low, high))],
        shaded=(low, high),
    )


_INTERVAL = Method(
    name="interval",
    label="An interval",
    stated="an interval",
    hint="",
    asks=(k.LOWER, k.UPPER, k.INTERVAL_SURE),
    answers=(k.LOWER, k.UPPER),
    read=_read_interval,
    also_reads=(k.SURE,),
    also_said=lambda said: [f"{percent(said.sureness(k.INTERVAL_SURE))} sure"],
    sure=k.INTERVAL_SURE,
    principles=("by maximum entropy", "with equal chances either side"),
)


def _read_moments(said: Judgements) -> Targets:
    mean, sd = said.needed(k.JUDGED_MEAN, k.JUDGED_SD)
    said.check_within_extremes(mean)
    return Targets(
        lambda kind: kind.from_moments(mean, sd),
        lambda fitted: np.array([(fitted.mean - mean) / sd, np.log(fitted.sd / sd)]),
        _inside(said, mean - sd, mean + sd),
        lambda fitted: [
            Comparison("Mean", mean, float(fitted.mean), probability=False),
            Comparison("SD", sd, float(fitted.sd), probability=False),
        ],
    )


_MOMENTS = Method(
    name="moments",
    label="Mean and SD",
    stated="a mean and standard deviation",
    hint="",
    asks=(k.JUDGED_MEAN, k.JUDGED_SD),
    answers=(k.JUDGED_MEAN, k.JUDGED_SD),
    read=_read_moments,
)


def _read_mean_and_interval(said: Judgements) -> Targets:
    mean, low, high = said.needed(k.INTERVAL_MEAN, k.MEAN_LOWER, k.MEAN_UPPER)
    sure = said.sureness(k.MEAN_SURE)
    said.check_within_extremes(mean, low, high)
    if not low < mean < high:
        raise InputError(
            f"The mean, {number(mean)}, must lie inside the interval from {number(low)} to {number(high)}."
        )
    for end in (low, high):
        elicit.check_inside(said.family.model.support, end, ends=True)
    what = f"Chance from {number(low, 6)} to {number(high, 6)}"
    return Targets(
        lambda kind: elicit.fit_mean_and_interval(kind, mean, low, high, sure),
        lambda fitted: np.array([(fitted.mean - mean) / (high - low), fitted.between(low, high) - sure]),
        _inside(said, (low + mean) / 2, (mean + high) / 2),
        lambda fitted: [
            Comparison("Mean", mean, float(fitted.mean), probability=False),
            Comparison(what, sure, fitted.between(low, high)),
        ],
        shaded=(low, high),
    )


_MEAN_AND_INTERVAL = Method(
    name="mean_interval",
    label="A mean and an interval",
    stated="a mean and an interval",
    hint="",
    asks=(k.INTERVAL_MEAN, k.MEAN_LOWER, k.MEAN_UPPER, k.MEAN_SURE),
    answers=(k.INTERVAL_MEAN, k.MEAN_LOWER, k.MEAN_UPPER),
    read=_read_mean_and_interval,
    also_reads=(k.SURE,),
    also_said=lambda said: [f"{percent(said.sureness(k.MEAN_SURE))} sure"],
    sure=k.MEAN_SURE,
)


def _read_chips(said: Judgements) -> Targets:
    edges, chips = said.bin_edges, said.chips
    if np.count_nonzero(chips) < 3:
        raise Unfinished("A fit needs chips in at least three bins, to show both a centre and a spread.")
    points = [(p, x) for p, x in elicit.chip_points(edges, chips) if 0 < p < 1]
    return _through(points, lambda kind: elicit.fit_chips(kind, edges, chips))


_ROULETTE = Method(
    name="roulette",
    label="Roulette chips",
    stated="a histogram of chips (the roulette method)",
    hint="",
    asks=(k.CHIPS,),
    answers=(k.CHIPS,),
    read=_read_chips,
    also_reads=(k.BINS,),
)


def _read_four_steps(said: Judgements) -> Targets:
    low, high, best, sure = said.needed(*_FOUR_STEPS)
    said.check_within_extremes(low, best, high)
    if not low < best < high:
        raise InputError(f"The best guess, {number(best)}, must lie between the lowest and the highest value.")
    support = said.family.model.support
    for value in (low, high):
        elicit.check_inside(support, value, ends=True)
    ends = [standardised_end(end, best, sure, support, said.family.model.is_ratio) for end in (low, high)]
    quantiles = zip(STANDARD_CHANCES, (ends[0], best, ends[1]), strict=True)
    points = [(p, x) for p, x in quantiles if x not in support]  # An end of the range is no distribution's quantile.
    if len(points) < 2:
        raise InputError("Every possible value lies from that lowest to that highest. Narrow them.")
    found = _through(points, lambda kind: elicit.fit_quantiles(kind, points), marked=[x for _, x in points])
    shown = " to ".join(number(end, 3, spread=ends[1] - ends[0]) for end in ends)
    remark = f"Standardised to 80%, the interval is {shown}."
    answers = f"{number(low, 6)} to {number(high, 6)}, best guess {number(best, 6)}, {percent(sure)} sure"

    def compare(fitted: Distribution) -> list[Comparison]:
        return [replace(each, what=f"Standardised: {each.what.lower()}") for each in found.compare(fitted)]

    return replace(found, compare=compare, remark=remark, answers=answers)


_FOUR_STEPS = (k.REALISTIC_LOW, k.REALISTIC_HIGH, k.BEST_GUESS, k.REALISTIC_SURE)
_FOUR_STEP = Method(
    name="four_step",
    label="Four steps",
    stated="the four-step question of the IDEA protocol (standardised to 80%, with the best guess as the median)",
    hint="Answer in this order. The interval is then stretched about your best guess, or shrunk, to hold 80%.",
    asks=_FOUR_STEPS,
    answers=_FOUR_STEPS,
    read=_read_four_steps,
)

_IN_ORDER = (_QUANTILES, _MODE, _INTERVAL, _FOUR_STEP, _MOMENTS, _MEAN_AND_INTERVAL, _ROULETTE)
METHODS = {method.name: method for method in _IN_ORDER}


def method_of(said: Judgements) -> Method:
    return METHODS[said[k.METHOD]]
