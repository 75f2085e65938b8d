"""Sensible first answers to a view's questions, scaled to the current prior."""

import math
from typing import Any

import numpy as np

from explorer import settings as s
from explorer.formatting import round_up, rounded
from explorer.keys import Key
from explorer.scenario import Scenario
from explorer.stats.mixture import Belief

_QUARTILES = (0.25, 0.5, 0.75)
_CHIPS = (0, 2, 5, 6, 4, 2, 1, 0, 0, 0)
_NEEDED: dict[str, tuple[Key[Any], ...]] = {
    "whatif": (s.FUTURE, s.THRESHOLD, s.SUPPOSE),
    "plan": (s.FUTURE, s.THRESHOLD),
    "elicit": (s.METHOD, s.LOWEST, s.HIGHEST),
    "quantiles": (s.JUDGED,),
    "mode": (s.LIKELY, s.BOUND),
    "interval": (s.LOWER, s.UPPER),
    "moments": (s.JUDGED_MEAN, s.JUDGED_SD),
    "roulette": (s.CHIPS,),
    "power": (s.TRUTH,),
    "width": (s.WIDTH,),
}


def missing_examples(scenario: Scenario) -> dict[str, Any]:
    """Values for the keys that the current view needs and the link leaves out."""
    view = scenario[s.VIEW]
    needed = [*_NEEDED.get(view, ()), *((s.RANGE_FROM, s.RANGE_TO) if scenario[s.RANGE] else ())]
    if view == "elicit" or scenario[s.METHOD]:
        needed += [*_NEEDED["elicit"], *_NEEDED[scenario[s.METHOD] or "quantiles"]]
    if view == "plan":
        needed += _NEEDED.get(scenario[s.CURVE], ())
    return {key.name: example(scenario, key) for key in needed if key not in scenario or scenario[key] == ()}


def unanswered(scenario: Scenario) -> tuple[Key[Any], ...]:
    """The current view's keys, if every one is still its example. They are then nobody's answers."""
    if scenario[s.VIEW] == "elicit":
        blank = Scenario(scenario.family, scenario.form, {s.ASK.name: scenario[s.ASK]})
        untouched = all(scenario[key] == example(blank, key) for key in s.JUDGEMENTS if key in scenario)
        return (s.METHOD, *s.JUDGEMENTS) * untouched
    asked = (s.FUTURE, s.THRESHOLD, s.SUPPOSE, s.WIDTH)
    settings: tuple[Key[Any], ...] = (s.DIRECTION, s.CERTAINTY, s.ASSURANCE, s.DESIGN)
    return asked * (
        scenario[s.VIEW] in _NEEDED
        and all(scenario[key] == key.default for key in settings)
        and all(scenario[key] == example(scenario, key) for key in (*asked, s.TRUTH) if key in scenario)
    )


def is_answered(scenario: Scenario, method: str) -> bool:
    """Whether any of an elicitation method's answers is more than its example."""
    return any(key in scenario and scenario[key] != example(scenario, key) for key in _NEEDED[method])


def typical(scenario: Scenario) -> Belief:
    """The prior, unless it is too extreme to give a sense of scale."""
    for belief in (scenario.prior, scenario.posterior):
        if belief.proper:
            low, middle, high = belief.quantile(np.array([0.2, 0.5, 0.9])).tolist()
            floor, ceiling = belief.support
            if low - floor > 1e-12 and min(ceiling, 1e13) - high > 1e-12 and high - low > 1e-12 * abs(middle):
                return belief
    return scenario.family.example


def example(scenario: Scenario, key: Key[Any]) -> Any:
    if key is s.FUTURE:
        return 30.0
    if key is s.METHOD:
        return "quantiles"
    if key is s.CHIPS:
        return tuple((float(count),) for count in _CHIPS)
    if key in s.JUDGEMENTS:
        return _judgement(scenario, key)
    if key in (s.RANGE_FROM, s.RANGE_TO):
        return _range_end(scenario, key)
    belief = scenario.asked_scale.view(typical(scenario))
    if key is s.WIDTH:
        spread = belief.quantile(0.84) - belief.quantile(0.5) if belief.heavy_tailed else belief.sd
        return min(max(rounded(float(spread), 1), s.WIDTH.low), 1e14)
    above = scenario[s.DIRECTION] == "above"
    p = {"threshold": 0.2 if scenario[s.VIEW] == "plan" else 0.6, "suppose": 0.9, "truth": 0.4}[key.name]
    return _round_quantile(belief, p if above else 1 - p)


def _round_quantile(belief: Belief, p: float) -> float:
    value = float(belief.quantile(p))
    low, high = belief.support
    room = min(float(belief.quantile(0.75) - belief.quantile(0.25)), value - low, high - value)
    digits = 1 - math.floor(math.log10(room * 3)) if 0 < room < math.inf else 12
    return min(max(round(value, digits), -1e14), 1e14) + 0.0


def _range_end(scenario: Scenario, key: Key[Any]) -> float:
    belief = scenario.scale.view(typical(scenario))
    low, high = (_round_quantile(belief, p) for p in (0.4, 0.85))
    if key is s.RANGE_FROM:
        return low if not low >= scenario[s.RANGE_TO] else scenario[s.RANGE_TO] - max(abs(scenario[s.RANGE_TO]), 1)
    return high if not high <= scenario[s.RANGE_FROM] else scenario[s.RANGE_FROM] + max(abs(scenario[s.RANGE_FROM]), 1)


def _judgement(scenario: Scenario, key: Key[Any]) -> Any:
    """Placed between the extremes, so that it makes sense whatever the units."""
    belief = scenario.asked_scale.view(scenario.family.example)
    low, high = belief.quantile(np.array([0.005, 0.995])).tolist()
    step = round_up((high - low) / 16)
    low, high = round(math.floor(low / step) * step, 9), round(math.ceil(high / step) * step, 9)
    if s.LOWEST in scenario and s.HIGHEST in scenario:
        low, high = scenario[s.LOWEST], scenario[s.HIGHEST]
    elif s.LOWEST in scenario:
        low, high = scenario[s.LOWEST], max(high, scenario[s.LOWEST] + abs(scenario[s.LOWEST]))
    elif s.HIGHEST in scenario:
        low, high = min(low, scenario[s.HIGHEST] - abs(scenario[s.HIGHEST] or 1)), scenario[s.HIGHEST]

    def at(share: float) -> float:
        return round(low + share * (high - low), 2 - math.floor(math.log10(3 * (high - low)))) + 0.0

    if key is s.JUDGED:
        return tuple(zip(_QUARTILES, map(at, (0.27, 0.39, 0.53)), strict=True))
    if key is s.JUDGED_SD:
        return max(rounded((high - low) / 6, 2), s.JUDGED_SD.low)
    shares = {"judged_mean": 0.4, "likely": 0.36, "bound": 0.65, "lower": 0.14, "upper": 0.72}
    return low if key is s.LOWEST else high if key is s.HIGHEST else at(shares[key.name])
