"""The prior that a scenario's judgements give, and what each judgement asked for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer import settings as s
from explorer.errors import InputError
from explorer.formatting import number
from explorer.scenario import Scenario
from explorer.stats import elicit
from explorer.stats.distribution import Elicitable, Parametric
from explorer.stats.mixture import Mixture, pool


@dataclass(frozen=True)
class Check:
    what: str
    asked: float
    achieved: float
    probability: bool = True


@dataclass(frozen=True)
class Fit:
    """`asked_about` is on the scale of the questions; `prior` is the same belief on the family's own."""

    asked_about: Elicitable
    prior: Parametric
    checks: list[Check]


Fitter = Callable[[Scenario, type[Elicitable]], tuple[Elicitable, list[Check]]]


def fit(scenario: Scenario) -> Fit:
    kind = scenario.asked_scale.kind
    assert issubclass(kind, Elicitable)
    floor, ceiling = kind.of(1, 1).support
    for key in (s.LOWEST, s.HIGHEST):
        if not floor <= scenario[key] <= ceiling:
            edge = f"below {number(floor)}" if scenario[key] < floor else f"above {number(ceiling)}"
            raise InputError(f"{key.label} ({key.name}) is {number(scenario[key])}, but no value can be {edge}.")
    fitted, checks = _FITTERS[scenario[s.METHOD]](scenario, kind)
    prior = scenario.family.kind.of(*fitted.parameters.values())
    scenario.family.within_limits(prior)
    return Fit(fitted, prior, checks)


def pooled(scenario: Scenario) -> Mixture:
    if not scenario.experts:
        raise InputError("There are no experts to pool yet.")
    return pool((weight, belief) for _, weight, belief in scenario.experts)


def chip_edges(scenario: Scenario) -> list[float]:
    return np.linspace(scenario[s.LOWEST], scenario[s.HIGHEST], len(scenario[s.CHIPS]) + 1).tolist()


def _within_extremes(scenario: Scenario, *values: float) -> None:
    low, high = scenario[s.LOWEST], scenario[s.HIGHEST]
    for value in values:
        if not low <= value <= high:
            raise InputError(
                f"These judgements contradict each other: {number(value, 6)} lies outside your plausible extremes, "
                f"{number(low, 6)} to {number(high, 6)}. Move it, or widen them."
            )


def _below(fitted: Elicitable, points: list[elicit.Point]) -> list[Check]:
    return [Check(f"Chance below {number(x, 6)}", p, float(fitted.cdf(x))) for p, x in points]


def _quantiles(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Check]]:
    points = sorted((p, x) for p, x in scenario[s.JUDGED])
    _within_extremes(scenario, *(x for _, x in points))
    fitted = elicit.fit_quantiles(kind, points)
    return fitted, _below(fitted, points)


def _mode(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Check]]:
    likely, bound, sure, side = scenario[s.LIKELY], scenario[s.BOUND], scenario[s.SURE], scenario[s.SIDE]
    _within_extremes(scenario, likely, bound)
    fitted = elicit.fit_mode(kind, likely, bound, sure if side == "below" else 1 - sure)
    achieved = fitted.cdf(bound) if side == "below" else fitted.sf(bound)
    return fitted, [
        Check("Most likely value", likely, fitted.modes[0], probability=False),
        Check(f"Chance {side} {number(bound, 6)}", sure, float(achieved)),
    ]


def _interval(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Check]]:
    low, high, sure = scenario[s.LOWER], scenario[s.UPPER], scenario[s.SURE]
    _within_extremes(scenario, low, high)
    fitted = elicit.fit_interval(kind, low, high, sure)
    return fitted, [Check(f"Chance from {number(low, 6)} to {number(high, 6)}", sure, fitted.between(low, high))]


def _moments(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Check]]:
    mean, sd = scenario[s.JUDGED_MEAN], scenario[s.JUDGED_SD]
    _within_extremes(scenario, mean)
    fitted = kind.from_moments(mean, sd)
    return fitted, [Check("Mean", mean, float(fitted.mean), False), Check("SD", sd, float(fitted.sd), False)]


def _roulette(scenario: Scenario, kind: type[Elicitable]) -> tuple[Elicitable, list[Check]]:
    edges, chips = chip_edges(scenario), [count for (count,) in scenario[s.CHIPS]]
    fitted = elicit.fit_chips(kind, edges, chips)
    return fitted, _below(fitted, [(p, x) for p, x in elicit.chip_points(edges, chips) if 0 < p < 1])


_FITTERS: dict[str, Fitter] = {
    "quantiles": _quantiles,
    "mode": _mode,
    "interval": _interval,
    "moments": _moments,
    "roulette": _roulette,
}
