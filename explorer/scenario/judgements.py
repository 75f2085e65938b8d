"""The prior that a scenario's judgements give, and what each judgement asked for."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number, percent
from explorer.base.keys import Key
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats import elicit
from explorer.stats.distributions.distribution import Elicitable, Parametric
from explorer.stats.distributions.mixture import Mixture, pool


@dataclass(frozen=True)
class Comparison:
    what: str
    asked: float
    achieved: float
    probability: bool = True


@dataclass(frozen=True)
class Fit:
    """`asked_about` is on the scale of the questions; `prior` is the same belief on the family's own."""

    asked_about: Elicitable
    prior: Parametric
    checks: list[Comparison]


class Unfinished(InputError):
    """Nothing is wrong, but more judgements are needed. The message asks for them."""


@dataclass(frozen=True)
class Method:
    answers: tuple[Key[Any], ...]  # which only the expert can give
    settings: tuple[Key[Any], ...]
    stated: str  # for a methods section
    fit: Callable[[Scenario, type[Elicitable]], tuple[Elicitable, list[Comparison]]]


def fit(scenario: Scenario) -> Fit:
    kind = scenario.asked_scale.kind
    assert issubclass(kind, Elicitable)
    floor, ceiling = kind.of(1, 1).support
    for key in (k.LOWEST, k.HIGHEST):
        if scenario[key] < floor or scenario[key] > ceiling:
            edge = f"below {number(floor)}" if scenario[key] < floor else f"above {number(ceiling)}"
            raise InputError(f"{key.subject} is {number(scenario[key])}, but no value can be {edge}.")
    fitted, checks = METHODS[scenario[k.METHOD]].fit(scenario, kind)
    prior = scenario.family.kind.of(*fitted.parameters.values())
    scenario.family.within_limits(prior)
    return Fit(fitted, prior, checks)


def methods_begun(scenario: Scenario) -> list[str]:
    """Those with any answer given, the chosen one first."""
    answered: dict[Key[Any], bool] = {k.JUDGED: bool(judged_points(scenario)), k.CHIPS: any(chip_counts(scenario))}
    begun = (name for name, way in METHODS.items() if any(answered.get(key, key in scenario) for key in way.answers))
    return sorted(begun, key=lambda name: name != scenario[k.METHOD])


def keys_read(scenario: Scenario) -> set[str]:
    method = METHODS[scenario[k.METHOD]]
    keys: list[Key[Any]] = [k.ASK, k.METHOD, k.LOWEST, k.HIGHEST, *method.answers, *method.settings]
    return {key.name for key in keys}


def as_stated(scenario: Scenario) -> str:
    """The chosen method's judgements in a sentence, for where they have no fit to stand beside."""
    method = scenario[k.METHOD]
    keys = [key for key in (k.LOWEST, k.HIGHEST, *METHODS[method].answers) if key in scenario]
    said = [f"{key.label}: {key.write(scenario[key]).replace(',', ', ')}" for key in keys if key is not k.JUDGED]
    if method == "quantiles":
        said += [f"{percent(p)} below {number(x, 6)}" for p, x in judged_points(scenario)]
    elif method == "mode":
        said.append(f"{percent(scenario.sureness(k.MODE_SURE))} sure that it is {scenario[k.SIDE]} that value")
    elif method == "interval":
        said.append(f"{percent(scenario.sureness(k.INTERVAL_SURE))} sure")
    return f"{'; '.join(said)}."


def extremes(scenario: Scenario) -> tuple[float, float]:
    """One that is not given rules nothing out."""
    return scenario.values.get(k.LOWEST.name, -math.inf), scenario.values.get(k.HIGHEST.name, math.inf)


def has_extremes(scenario: Scenario) -> bool:
    return k.LOWEST in scenario and k.HIGHEST in scenario


def judged_points(scenario: Scenario) -> list[elicit.Point]:
    return sorted((p, x) for p, x in scenario[k.JUDGED] if not math.isnan(x))


def chip_counts(scenario: Scenario) -> list[float]:
    return [count for (count,) in scenario[k.CHIPS]]


def pooled(scenario: Scenario) -> Mixture:
    if not scenario.experts:
        raise InputError("There are no experts to pool yet.")
    return pool((weight, belief) for _, weight, belief in scenario.experts)


def bin_range(scenario: Scenario) -> tuple[float, ...] | None:
    """The extremes as they were when the chips were placed."""
    return scenario[k.BINS][0] if scenario[k.BINS] else extremes(scenario) if has_extremes(scenario) else None


def chip_edges(scenario: Scenario) -> list[float]:
    low, high = bin_range(scenario) or _given(scenario, k.LOWEST, k.HIGHEST)
    return np.linspace(low, high, len(scenario[k.CHIPS]) + 1).tolist()


def _given(scenario: Scenario, *keys: Key[float]) -> list[float]:
    if lacking := [key for key in keys if key not in scenario]:
        wanted = listed(f"“{key.label}”" for key in lacking)
        raise Unfinished(f"A fit needs {wanted}.", *(key.name for key in lacking))
    return [scenario[key] for key in keys]


def _within_extremes(scenario: Scenario, *values: float) -> None:
    low, high = extremes(scenario)
    for value in values:
        if not low <= value <= high:
            side = f"below the lowest, {number(low, 6)}" if value < low else f"above the highest, {number(high, 6)}"
            raise InputError(
                f"These judgements contradict each other: {number(value, 6)} lies outside your plausible extremes, "
                f"{side}."
            )


def _below(fitted: Elicitable, points: list[elicit.Point]) -> list[Comparison]:
    return [Comparison(f"Chance below {number(x, 6)}", p, float(fitted.cdf(x))) for p, x in points]


def _quantiles(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Comparison]]:
    points = judged_points(scenario)
    _within_extremes(scenario, *(x for _, x in points))
    if len(points) < 2:
        raise Unfinished("A fit needs the values for at least two chances.")
    fitted = elicit.fit_quantiles(kind, points)
    return fitted, _below(fitted, points)


def _mode(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Comparison]]:
    likely, bound = _given(scenario, k.LIKELY, k.BOUND)
    sure, side = scenario.sureness(k.MODE_SURE), scenario[k.SIDE]
    _within_extremes(scenario, likely, bound)
    fitted = elicit.fit_mode(kind, likely, bound, sure if side == "below" else 1 - sure)
    achieved = fitted.cdf(bound) if side == "below" else fitted.sf(bound)
    return fitted, [
        Comparison("Most likely value", likely, fitted.modes[0], probability=False),
        Comparison(f"Chance {side} {number(bound, 6)}", sure, float(achieved)),
    ]


def _interval(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Comparison]]:
    (low, high), sure = _given(scenario, k.LOWER, k.UPPER), scenario.sureness(k.INTERVAL_SURE)
    _within_extremes(scenario, low, high)
    fitted = elicit.fit_interval(kind, low, high, sure)
    return fitted, [Comparison(f"Chance from {number(low, 6)} to {number(high, 6)}", sure, fitted.between(low, high))]


def _moments(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Comparison]]:
    mean, sd = _given(scenario, k.JUDGED_MEAN, k.JUDGED_SD)
    _within_extremes(scenario, mean)
    fitted = kind.from_moments(mean, sd)
    return fitted, [Comparison("Mean", mean, float(fitted.mean), False), Comparison("SD", sd, float(fitted.sd), False)]


def _roulette(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Comparison]]:
    edges, chips = chip_edges(scenario), chip_counts(scenario)
    if np.count_nonzero(chips) < 3:
        raise Unfinished("A fit needs chips in at least three bins, to show both a centre and a spread.")
    fitted = elicit.fit_chips(kind, edges, chips)
    return fitted, _below(fitted, [(p, x) for p, x in elicit.chip_points(edges, chips) if 0 < p < 1])


METHODS = {
    "quantiles": Method((k.JUDGED,), (), "quantiles", _quantiles),
    "mode": Method(
        (k.LIKELY, k.BOUND), (k.SURE, k.MODE_SURE, k.SIDE), "the most likely value and a tail probability", _mode
    ),
    "interval": Method((k.LOWER, k.UPPER), (k.SURE, k.INTERVAL_SURE), "an interval, by maximum entropy", _interval),
    "moments": Method((k.JUDGED_MEAN, k.JUDGED_SD), (), "a mean and standard deviation", _moments),
    "roulette": Method((k.CHIPS,), (k.BINS,), "a histogram of chips (the roulette method)", _roulette),
}
