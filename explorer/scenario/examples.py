"""What a view draws with until the user answers its questions. An example is never part of a scenario."""

import math
from typing import Any

import numpy as np

from explorer.base.formatting import round_up, rounded
from explorer.base.keys import Key, Number
from explorer.scenario import judgements
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Belief

_CHIPS = (0, 2, 5, 6, 4, 2, 1, 0, 0, 0)


def unanswered(scenario: Scenario) -> list[Number]:
    """The keys that the view cannot do without, and that were not given."""
    view, needed = scenario[k.VIEW], []
    if view == "whatif":
        compared = [k.THRESHOLD] if scenario.observed else [k.SUPPOSE, k.FUTURE, k.THRESHOLD]
        needed = {"tipping": [k.SUPPOSE, k.THRESHOLD], "predict": [k.FUTURE]}.get(scenario[k.QUESTION], compared)
    elif view == "plan":
        rule = [k.FUTURE, k.THRESHOLD]
        needed = {"power": [*rule, k.TRUTH], "width": [k.WIDTH]}.get(scenario[k.CURVE], rule)
    elif view == "gibbs":
        needed = [scenario.family.size_key, scenario.family.result_key, k.SAMPLE_SD]
    return [key for key in needed if key not in scenario]


def examples_for(scenario: Scenario, *, of_judgements: bool = False) -> dict[str, Any]:
    """By key. Judgements would anchor an expert, so they come only on request, and never beside real ones."""
    keys: list[Key[Any]] = [*unanswered(scenario)]
    view, method = scenario[k.VIEW], scenario[k.METHOD]
    if view == "explore" and scenario[k.RANGE]:
        keys += [key for key in (k.RANGE_FROM, k.RANGE_TO) if key not in scenario]
    if view == "elicit" and of_judgements and method not in judgements.methods_begun(scenario):
        keys += [*(key for key in (k.LOWEST, k.HIGHEST) if key not in scenario), *judgements.METHODS[method].answers]
    return {key.name: example(scenario, key) for key in keys}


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
    if plain := {k.FUTURE.name: 30.0, scenario.family.size_key.name: 8.0, k.SAMPLE_SD.name: 1.5}.get(key.name):
        return plain
    if key is scenario.family.result_key:  # beside a size, a link that leaves it out means 0
        return 0.0 if scenario.observed else _round_quantile(typical(scenario), 0.9)
    if key is k.CHIPS:
        return tuple((float(count),) for count in _CHIPS)
    if key in k.JUDGEMENTS:
        return _judgement(scenario, key)
    if key in (k.RANGE_FROM, k.RANGE_TO):
        return _range_end(scenario, key)
    belief = scenario.asked_scale.view(typical(scenario))
    if key is k.WIDTH:
        spread = belief.quantile(0.84) - belief.quantile(0.5) if belief.heavy_tailed else belief.sd
        return min(max(rounded(float(spread), 1), k.WIDTH.low), 1e14)
    above = scenario[k.DIRECTION] == "above"
    p = {"threshold": 0.2 if scenario[k.VIEW] == "plan" else 0.6, "suppose": 0.9, "truth": 0.4}[key.name]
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
    if key is k.RANGE_FROM:
        return low if not low >= scenario[k.RANGE_TO] else scenario[k.RANGE_TO] - max(abs(scenario[k.RANGE_TO]), 1)
    return high if not high <= scenario[k.RANGE_FROM] else scenario[k.RANGE_FROM] + max(abs(scenario[k.RANGE_FROM]), 1)


def plausible_range(scenario: Scenario) -> tuple[float, float]:
    """The extremes, with a stand-in for each that is not given."""
    if judgements.has_extremes(scenario):
        return judgements.extremes(scenario)
    belief = scenario.asked_scale.view(scenario.family.example)
    low, high = belief.quantile(np.array([0.005, 0.995])).tolist()
    step = round_up((high - low) / 16)
    low, high = round(math.floor(low / step) * step, 9), round(math.ceil(high / step) * step, 9)
    ceiling = belief.support[1]
    if k.LOWEST in scenario:
        low = scenario[k.LOWEST]
        high = max(high, low + abs(low))
        high = min(high, ceiling) if low < ceiling else high
    elif k.HIGHEST in scenario:
        high = scenario[k.HIGHEST]
        low = min(low, high - abs(high or 1))
    return low, high


def _judgement(scenario: Scenario, key: Key[Any]) -> Any:
    """Placed between the extremes, so that it makes sense whatever the units."""
    low, high = plausible_range(scenario)

    def at(share: float) -> float:
        return round(low + share * (high - low), 2 - math.floor(math.log10(3 * (high - low)))) + 0.0

    if key is k.JUDGED:
        return tuple((p, at(0.14 + p / 2)) for p, _ in scenario[k.JUDGED])
    if key is k.JUDGED_SD:
        return max(rounded((high - low) / 6, 2), k.JUDGED_SD.low)
    bound = 0.65 if scenario[k.SIDE] == "below" else 0.2
    shares = {"judged_mean": 0.4, "likely": 0.36, "bound": bound, "lower": 0.14, "upper": 0.72}
    return low if key is k.LOWEST else high if key is k.HIGHEST else at(shares[key.name])
