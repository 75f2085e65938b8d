"""The elicitation methods. Each record gives its link name, controls, fit, marks on the chart, and words."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.base.formatting import number, percent
from explorer.base.keys import Key, Number
from explorer.scenario import link_keys as k
from explorer.scenario.judgements import (
    Unfinished,
    check_within_extremes,
    chip_counts,
    chip_edges,
    given,
    judged_points,
)
from explorer.stats import elicit
from explorer.stats.distributions.parametric import Elicitable

if TYPE_CHECKING:  # a scenario's keys list these methods
    from explorer.scenario.scenario import Scenario


@dataclass(frozen=True)
class Comparison:
    what: str
    asked: float
    achieved: float
    probability: bool = True


@dataclass(frozen=True)
class Fit:
    """On the scale of the questions, with the range to shade and the values to mark under it."""

    distribution: Elicitable
    comparisons: list[Comparison]
    shaded: tuple[float, float] | None = None
    marked: Sequence[float] = ()


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    stated: str  # for a methods section
    hint: str
    asks: tuple[Key[Any], ...]  # its controls, in order
    answers: tuple[Key[Any], ...]  # which only the expert can give
    fit: Callable[[Scenario, type[Elicitable]], Fit]
    also_reads: tuple[Key[Any], ...] = ()
    also_said: Callable[[Scenario], list[str]] = lambda scenario: []  # beyond its answers' labels and values
    sure: Number | None = None


def _below(fitted: Elicitable, points: list[elicit.Point]) -> list[Comparison]:
    return [Comparison(f"Chance below {number(x, 6)}", p, float(fitted.cdf(x))) for p, x in points]


def _fit_quantiles(scenario: Scenario, kind: type[Elicitable]) -> Fit:
    points = judged_points(scenario)
    values = [x for _, x in points]
    check_within_extremes(scenario, *values)
    if len(points) < 2:
        raise Unfinished("A fit needs the values for at least two chances.")
    fitted = elicit.fit_quantiles(kind, points)
    return Fit(fitted, _below(fitted, points), marked=values)


_QUANTILES = Method(
    name="quantiles",
    label="Quantiles",
    stated="quantiles",
    hint="For each chance, give the value that the truth has that chance of being below.",
    asks=(k.JUDGED,),
    answers=(k.JUDGED,),
    fit=_fit_quantiles,
    also_said=lambda scenario: [f"{percent(p)} below {number(x, 6)}" for p, x in judged_points(scenario)],
)


def _fit_mode(scenario: Scenario, kind: type[Elicitable]) -> Fit:
    likely, bound = given(scenario, k.LIKELY, k.BOUND)
    sure, side = scenario.sureness(k.MODE_SURE), scenario[k.SIDE]
    is_below = side == "below"
    check_within_extremes(scenario, likely, bound)
    fitted = elicit.fit_mode(kind, likely, bound, sure if is_below else 1 - sure)
    comparisons = [
        Comparison("Most likely value", likely, fitted.modes[0], probability=False),
        Comparison(f"Chance {side} {number(bound, 6)}", sure, float((fitted.cdf if is_below else fitted.sf)(bound))),
    ]
    return Fit(fitted, comparisons, shaded=(-math.inf, bound) if is_below else (bound, math.inf))


_MODE = Method(
    name="mode",
    label="Most likely value",
    stated="the most likely value and a tail probability",
    hint="",
    asks=(k.LIKELY, k.MODE_SURE, k.SIDE, k.BOUND),
    answers=(k.LIKELY, k.BOUND),
    fit=_fit_mode,
    also_reads=(k.SURE,),
    also_said=lambda scenario: [
        f"{percent(scenario.sureness(k.MODE_SURE))} sure that it is {scenario[k.SIDE]} that value"
    ],
    sure=k.MODE_SURE,
)


def _fit_interval(scenario: Scenario, kind: type[Elicitable]) -> Fit:
    (low, high), sure = given(scenario, k.LOWER, k.UPPER), scenario.sureness(k.INTERVAL_SURE)
    check_within_extremes(scenario, low, high)
    fitted = elicit.fit_interval(kind, low, high, sure)
    comparison = Comparison(f"Chance from {number(low, 6)} to {number(high, 6)}", sure, fitted.between(low, high))
    return Fit(fitted, [comparison], shaded=(low, high))


_INTERVAL = Method(
    name="interval",
    label="An interval",
    stated="an interval, by maximum entropy",
    hint="The fit is the least informative distribution that agrees (maximum entropy).",
    asks=(k.LOWER, k.UPPER, k.INTERVAL_SURE),
    answers=(k.LOWER, k.UPPER),
    fit=_fit_interval,
    also_reads=(k.SURE,),
    also_said=lambda scenario: [f"{percent(scenario.sureness(k.INTERVAL_SURE))} sure"],
    sure=k.INTERVAL_SURE,
)


def _fit_moments(scenario: Scenario, kind: type[Elicitable]) -> Fit:
    mean, sd = given(scenario, k.JUDGED_MEAN, k.JUDGED_SD)
    check_within_extremes(scenario, mean)
    fitted = kind.from_moments(mean, sd)
    achieved = ("Mean", mean, fitted.mean), ("SD", sd, fitted.sd)
    return Fit(fitted, [Comparison(what, asked, float(found), probability=False) for what, asked, found in achieved])


_MOMENTS = Method(
    name="moments",
    label="Mean and SD",
    stated="a mean and standard deviation",
    hint="",
    asks=(k.JUDGED_MEAN, k.JUDGED_SD),
    answers=(k.JUDGED_MEAN, k.JUDGED_SD),
    fit=_fit_moments,
)


def _fit_chips(scenario: Scenario, kind: type[Elicitable]) -> Fit:
    edges, chips = chip_edges(scenario), chip_counts(scenario)
    if np.count_nonzero(chips) < 3:
        raise Unfinished("A fit needs chips in at least three bins, to show both a centre and a spread.")
    fitted = elicit.fit_chips(kind, edges, chips)
    return Fit(fitted, _below(fitted, [(p, x) for p, x in elicit.chip_points(edges, chips) if 0 < p < 1]))


_ROULETTE = Method(
    name="roulette",
    label="Roulette chips",
    stated="a histogram of chips (the roulette method)",
    hint="",
    asks=(k.CHIPS,),
    answers=(k.CHIPS,),
    fit=_fit_chips,
    also_reads=(k.BINS,),
)

METHODS = {method.name: method for method in (_QUANTILES, _MODE, _INTERVAL, _MOMENTS, _ROULETTE)}
