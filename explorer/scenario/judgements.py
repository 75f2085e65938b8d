"""What a scenario holds of someone's judgements, whichever method fits them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number, rounded
from explorer.base.keys import Key
from explorer.scenario import link_keys as k
from explorer.stats import elicit
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.drawn import Drawn
from explorer.stats.distributions.mixture import Mixture

if TYPE_CHECKING:  # a scenario's keys list the methods, which read judgements
    from explorer.scenario.scenario import Scenario


class Unfinished(InputError):
    """Nothing is wrong, but more judgements are needed. The message asks for them."""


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
    return Mixture.nested((weight, belief) for _, weight, belief in scenario.experts)


def bin_range(scenario: Scenario) -> tuple[float, ...] | None:
    """The extremes as they were when the chips were placed."""
    return scenario[k.BINS][0] if scenario[k.BINS] else extremes(scenario) if has_extremes(scenario) else None


def chip_edges(scenario: Scenario) -> list[float]:
    low, high = bin_range(scenario) or given(scenario, k.LOWEST, k.HIGHEST)
    return np.linspace(low, high, len(scenario[k.CHIPS]) + 1).tolist()


def given(scenario: Scenario, *keys: Key[float]) -> list[float]:
    if lacking := [key for key in keys if key not in scenario]:
        wanted = listed(f"“{key.label}”" for key in lacking)
        raise Unfinished(f"A fit needs {wanted}.", *(key.name for key in lacking))
    return [scenario[key] for key in keys]


def check_within_extremes(scenario: Scenario, *values: float) -> None:
    low, high = extremes(scenario)
    for value in values:
        if not low <= value <= high:
            side = f"below the lowest, {number(low, 6)}" if value < low else f"above the highest, {number(high, 6)}"
            raise InputError(
                f"These judgements contradict each other: {number(value, 6)} lies outside your plausible extremes, "
                f"{side}."
            )


def as_one(scenario: Scenario) -> Distribution | None:
    """The conjugate distribution nearest to the pool, if there is one."""
    try:
        return scenario.model.nearest_conjugate(pooled(scenario))
    except InputError:
        return None


def chips_as_drawn(scenario: Scenario) -> Distribution:
    """Their histogram itself, as a prior."""
    if not scenario.asked_scale.is_natural or scenario.model.has_nuisance:
        raise InputError(f"Chips for the {scenario.asked_name} alone are not a prior for this app. Use their fit.")
    edges = [rounded(edge, 13) for edge in chip_edges(scenario)]
    if not any(chips := chip_counts(scenario)):
        raise Unfinished("Place some chips first.")
    return Drawn(tuple(np.repeat(edges, 2)[1:-1].tolist()), tuple(np.repeat(chips, 2).tolist()))
