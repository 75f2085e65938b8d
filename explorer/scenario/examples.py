"""What a view draws with until the user answers its questions. An example is never part of a scenario."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import round_up, rounded
from explorer.base.keys import Key, Number
from explorer.families.data_keys import SAMPLE_SD
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import largest_predicted, supposed_sd
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.extent import bulk
from explorer.stats.plans.design import MOST_EACH

_SHARES = {k.THRESHOLD: 0.6, k.SUPPOSE: 0.9, k.TRUTH: 0.4}
_SECOND_SHARES = {k.SUPPOSE: 0.45, k.TRUTH: 0.4}
HAZARD_RATIO_UNIT_SE = 2.0  # With d events and equal groups, a log hazard ratio has an SE of about 2 / √d.
_USUAL_SIZE = 30.0
_EXAMPLE_SURE = 0.7
_CHIPS = (0, 2, 5, 6, 4, 2, 1, 0, 0, 0)


def typical(group: Group) -> Distribution:
    """Return the prior, unless it is too extreme to give a sense of scale."""
    floor, ceiling = group.family.model.support
    for name in ("prior", "posterior"):
        with suppress(InputError):  # The view itself gives the reason.
            if not (belief := getattr(group, name)).proper:
                continue
            low, middle, high = belief.quantile(np.array([0.2, 0.5, 0.9])).tolist()
            low, high = bulk(belief) if belief.has_atoms else (low, high)
            is_inside = belief.has_atoms or min(low - floor, min(ceiling, 1e13) - high) > 1e-12
            if is_inside and high - low > 1e-12 * abs(middle) and low > -1e13:
                return belief
    return group.family.priors.example


def example(scenario: Scenario, key: Key[Any], shares: Mapping[Number, float]) -> Any:
    """`shares` says how far up the prior to place a value of the parameter, where a view wants it elsewhere."""
    group, data = scenario.group, scenario.family.data
    if key is k.THRESHOLD and scenario.has_two_groups:
        return scenario.contrast.no_effect
    if key.name == k.THRESHOLD.name and scenario.family.no_effect is not None:
        return scenario.family.no_effect
    if key.name == k.FUTURE.name:
        return _planned_size(scenario)
    if key is data.known_sd and scenario.model.is_ratio:
        return HAZARD_RATIO_UNIT_SE
    if plain := {data.size.name: 8.0, k.SUPPOSE_SD.name: 1.5, k.SD_LOW.name: 0.5, k.SD_HIGH.name: 2.0}.get(key.name):
        return plain
    if key is data.known_sd:
        return scenario.groups[0].get(key) or _round_spread(typical(scenario.groups[0]))
    if key is SAMPLE_SD:
        return rounded(sd, 2) if not group.has_no_sigma and (sd := supposed_sd(group)[0]) > 0 else 1.5
    if key is data.result:  # A link that gives only the size may have relied on the default.
        return _round_quantile(typical(group), 0.9) if group.lacks(key) else key.default
    if key in group.form.keys:
        return _of_weak_prior(scenario, key)
    if key is k.REALISTIC_SURE:
        return _EXAMPLE_SURE
    if key is k.CHIPS:
        return tuple((float(count),) for count in _CHIPS)
    if key in k.JUDGEMENTS:
        return _judgement(scenario, key)
    if key in (k.RANGE_FROM, k.RANGE_TO):
        return _range_end(scenario, key)
    # With two groups both are placed within the second's prior, so that the gap between them is a likely one.
    belief = scenario.subject.scale.view(typical(scenario.groups[-1]))
    if key is k.WIDTH:
        return _round_spread(belief)
    # A contrast is of the parameter itself, whatever the scale.
    above = (scenario[k.DIRECTION] == "above") != bool(scenario.has_two_groups and scenario.subject.scale.falling)
    p = {
        share_key.name: share for share_key, share in {**_SHARES, **(_SECOND_SHARES if group.first else shares)}.items()
    }[key.name]
    p = p if above else 1 - p
    threshold = scenario.values.get(k.THRESHOLD.name, scenario.family.no_effect)
    if key.name == k.TRUTH.name and threshold is not None and not scenario.has_two_groups:
        # Power is wanted where the conclusion is true.
        at_threshold = float(belief.cdf(threshold))
        if (p > at_threshold) != above and 0 < at_threshold < 1:
            p = (1 + at_threshold) / 2 if above else at_threshold / 2
    return _round_quantile(belief, p)


def _of_weak_prior(scenario: Scenario, key: Key[Any]) -> float:
    """Return one value of a normal prior that is broad about the sample mean."""
    sd = scenario.get(SAMPLE_SD) or example(scenario, SAMPLE_SD, {})
    mean = rounded(scenario.group.entered.result, 2, spread=10 * sd)
    return mean if key is scenario.group.form.keys[0] else min(max(rounded(5 * sd, 2), k.WIDTH.low), 1e14)


def _planned_size(scenario: Scenario) -> float:
    """Larger for rare events, of which the usual size would see none."""
    group = scenario.group
    if not scenario.model.discrete:
        return _USUAL_SIZE
    belief, ceiling = typical(group), scenario.model.support[1]
    middle = float(belief.quantile(0.5))
    if not 0 < (rate := min(middle, ceiling - middle)) < 0.5 / _USUAL_SIZE:
        return _USUAL_SIZE
    most = MOST_EACH if scenario.has_two_groups else largest_predicted(group.prior)
    return min(rounded(5 / rate, 1), most)


def _round_spread(belief: Distribution) -> float:
    spread = float(belief.quantile(0.84) - belief.quantile(0.5))
    if not belief.heavy_tailed:
        with suppress(InputError):  # An example must not fail. The view itself gives the reason.
            spread = float(belief.sd)
    return min(max(rounded(spread, 1), k.WIDTH.low), 1e14)


def _round_quantile(belief: Distribution, p: float) -> float:
    if belief.has_atoms:  # between its values, and never at an end of the range
        low, high = bulk(belief)
        return rounded(low + (high - low) * (0.2 + 0.6 * p), 2, spread=high - low)
    value = float(belief.quantile(p))
    low, high = belief.support
    room = min(float(belief.quantile(0.75) - belief.quantile(0.25)), value - low, high - value)
    digits = 1 - math.floor(math.log10(room * 3)) if 0 < room < math.inf else 12
    return min(max(round(value, digits), -1e14), 1e14) + 0.0


def _range_end(scenario: Scenario, key: Key[Any]) -> float:
    belief = scenario.scale.view(typical(scenario.group))
    low, high = (_round_quantile(belief, p) for p in (0.4, 0.85))
    if key is k.RANGE_FROM:
        return low if not low >= scenario[k.RANGE_TO] else scenario[k.RANGE_TO] - max(abs(scenario[k.RANGE_TO]), 1)
    return high if not high <= scenario[k.RANGE_FROM] else scenario[k.RANGE_FROM] + max(abs(scenario[k.RANGE_FROM]), 1)


def plausible_range(scenario: Scenario) -> tuple[float, float]:
    """The extremes, with a stand-in for each that is not given."""
    if scenario.group.draft.has_extremes:
        return scenario.group.draft.extremes
    belief = scenario.subject.scale.view(scenario.family.priors.example)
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
        low = min(low, high / 4 if scenario.model.is_ratio else high - abs(high or 1))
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
    shares |= {"realistic_low": 0.22, "best_guess": 0.38, "realistic_high": 0.6}
    shares |= {"interval_mean": 0.4, "mean_lower": 0.14, "mean_upper": 0.72}
    return low if key is k.LOWEST else high if key is k.HIGHEST else at(shares[key.name])
