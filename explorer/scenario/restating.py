"""Someone's answers on another scale, as when they turn from the precision to the SD."""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import exact, rounded
from explorer.base.keys import Key
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.scales import Scale

ON_ASKED_SCALE: tuple[Key[Any], ...] = (*k.JUDGEMENTS, k.THRESHOLD, k.SUPPOSE, k.TRUTH, k.WIDTH)
_DIGITS = 7
_LARGEST = 1e15


def range_on(scenario: Scenario, scale: Scale) -> dict[Key[Any], Any]:
    """The changes to the range's keys. An end at or past the edge of what is possible goes to that edge."""
    source = scenario.scale
    if scale is source:
        return {}
    edges = source.view(scenario.family.priors.example).support
    new_edges = scale.view(scenario.family.priors.example).support[:: -1 if scale.falling != source.falling else 1]

    def moved(value: float) -> float:
        if value <= edges[0] or value >= edges[1]:
            return new_edges[value >= edges[1]]
        there = _converted(value, source, scale)
        return there if abs(there) <= _LARGEST else math.copysign(math.inf, there)

    ends = [moved(scenario[key]) if key in scenario else None for key in (k.RANGE_FROM, k.RANGE_TO)]
    low, high = ends[::-1] if scale.falling != source.falling else ends
    return {k.RANGE_FROM: low, k.RANGE_TO: high}


def tested_on(scenario: Scenario, scale: Scale) -> dict[Key[Any], Any]:
    if k.NULL not in scenario or scale is scenario.spoken_scale:
        return {k.NULL: scenario.get(k.NULL)}
    if not scenario[k.NULL] or not (there := _converted(scenario[k.NULL], scenario.spoken_scale, scale)) < _LARGEST:
        raise InputError(f"The value that is being tested is off the {scale.label} scale. Remove the test first.")
    return {k.NULL: there}


def answers_on(scenario: Scenario, scale: Scale) -> tuple[dict[Key[Any], Any], dict[str, str]]:
    """The changes to one group's keys, and the texts of those with no counterpart, such as a mean."""
    source = scenario.subject.scale
    flipped = scale.falling != source.falling
    values: list[Key[Any]] = [k.SUPPOSE, k.TRUTH]
    # With two groups the threshold is of the contrast, which stays as it is.
    values += [] if scenario.has_two_groups else [k.THRESHOLD]
    asked = dict.fromkeys((*(key for key in ON_ASKED_SCALE if key is not k.THRESHOLD), *values))
    changes = dict.fromkeys(asked)
    carried = set()

    def moved(value: float) -> float | None:
        there = _converted(value, source, scale) if value > 0 else 0  # 0 has no reciprocal
        return there if k.LEAST_VALUE < there < _LARGEST else None

    same = [(key, key) for key in values]
    # The four-step answers stay behind, since stretching them on another scale would give another belief.
    pairs = [(k.LOWEST, k.HIGHEST), (k.LOWER, k.UPPER)]
    ends = [*pairs, *((high, low) for low, high in pairs)]
    for key, opposite in (*same, *ends):
        if key in scenario and (there := moved(scenario[key])) is not None:
            changes[opposite if flipped else key] = there
            carried.add(key)
    if flipped and not scenario.has_two_groups and (k.THRESHOLD in scenario or k.DIRECTION in scenario):
        changes[k.DIRECTION] = "below" if scenario[k.DIRECTION] == "above" else "above"

    rows = [(rounded(1 - p, 12) if flipped else p, x if math.isnan(x) else moved(x)) for p, x in scenario[k.JUDGED]]
    if k.JUDGED in scenario and all(x is not None for _, x in rows):
        changes[k.JUDGED] = tuple(rows[::-1] if flipped else rows)
        carried.add(k.JUDGED)
    return changes, {key.name: key.write(scenario[key]) for key in asked if key in scenario and key not in carried}


def _converted(value: float, source: Scale, target: Scale) -> float:
    with np.errstate(all="ignore"):
        return converted(
            value, lambda x: target.point(source.natural_point(x)), lambda x: source.point(target.natural_point(x))
        )


def converted(value: float, convert: Callable[[float], float], back: Callable[[float], float]) -> float:
    """With few digits, but so that converting back gives the number that was typed."""
    there, digits = convert(value), len(Decimal(exact(value)).normalize().as_tuple().digits)
    kept = max(digits, _DIGITS)
    typed_there = rounded(there, kept - 2)
    if rounded(back(typed_there), kept) == value:
        return typed_there
    return rounded(there, min(max(digits + 2, _DIGITS), 15))
