"""Editing on the chart. The browser says where the pointer went, as shares of the plot; its meaning is given here."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import exact, round_up, rounded
from explorer.base.keys import decimal
from explorer.scenario import changes, judgements, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import PRIOR, Action, names, scenario_action
from explorer.scenario.actions.shaping import rows_key
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import FOR_SECOND
from explorer.stats.numerics.arrays import Array, Flags

_STOPS = 50  # across the chart, at which a drawn line has its points
_ON_THE_AXIS = 0.02  # a height below this share of the plot is meant as 0


def pad(scenario: Scenario, action: Action, low: float, high: float, top: float) -> str:
    """What a chart sends, before the pointer's places: its x axis, and the height that its top stands for."""
    return f"{FOR_SECOND}:" * scenario.is_exchanged + action.order(",".join(map(exact, (low, high, top))))


@dataclass(frozen=True)
class _Move:
    """One piece of a stroke, from left to right, in the axes' units."""

    width: float
    start: float  # where the stroke began
    values: tuple[float, float]
    heights: tuple[float, float]
    height: float  # the latest

    @classmethod
    def read(cls, text: str) -> "_Move":
        numbers = [decimal(each) for each in text.split(",")]
        if len(numbers) != 8 or not all(abs(each) < 1e100 for each in numbers) or numbers[0] >= numbers[1]:
            raise InputError("That stroke could not be read. Reload the page.")
        low, high, top, *shares = numbers
        start, x0, y0, x1, y1 = np.clip(shares, 0, 1).tolist()
        before, now = (rounded(y * top, 3, spread=top) if y > _ON_THE_AXIS else 0.0 for y in (y0, y1))
        left, right = sorted([(low + x0 * (high - low), before), (low + x1 * (high - low), now)])
        return cls(high - low, low + start * (high - low), (left[0], right[0]), (left[1], right[1]), now)


@scenario_action("sketch", changes=PRIOR)
def sketch(scenario: Scenario, text: str) -> Scenario:
    """The line under the pen takes the place of the points that it passes."""
    key, move = rows_key(scenario, scenario.family.priors.drawn_form), _Move.read(text)
    step, (left, right) = round_up(move.width / _STOPS), move.values
    stops = step * np.arange(math.ceil(left / step - 1e-9), math.floor(right / step + 1e-9) + 1)
    if abs(left - move.start) + abs(right - move.start) < step:  # a tap, or a point that is being pulled up or down
        stops, left, right = step * np.round([move.start / step]), math.inf, -math.inf
    values = np.unique(np.clip([float(f"{stop:.13g}") for stop in stops], *scenario.model.support)).tolist()
    if not values:
        return scenario
    heights = np.interp(values, move.values, move.heights) if left < right else [move.height]
    new = [(value, rounded(height, 3)) for value, height in zip(values, heights, strict=True)]
    # The stop before has been drawn already, so whatever lies between the two goes as well.
    left, right = min(left, values[0]), max(right, values[-1])
    left, right = (
        min(left, max(values[0] - 0.999 * step, move.start)),
        max(right, min(values[-1] + 0.999 * step, move.start)),
    )
    points = scenario[key]
    kept = [point for point in points if point[0] < left], [point for point in points if point[0] > right]
    return link.changed(scenario, {key.name: (*kept[0], *new, *kept[1])})


@scenario_action("lift", changes=PRIOR)
def lift(scenario: Scenario, text: str) -> Scenario:
    """The stem that was taken hold of gets the pointer's probability, and the others share the rest."""
    key, move = rows_key(scenario, scenario.family.priors.discrete_form), _Move.read(text)
    points = list(scenario[key])
    place = min(range(len(points)), key=lambda each: abs(points[each][0] - move.start))
    others, share = math.fsum(weight for _, weight in points[:place] + points[place + 1 :]), min(move.height, 0.99)
    points[place] = points[place][0], rounded(others * share / (1 - share), 3) if others else points[place][1]
    return link.changed(scenario, {key.name: points})


@scenario_action("paint", changes=PRIOR)
def paint(scenario: Scenario, text: str) -> Scenario:
    """Every stem that the pen passes takes its height."""
    key, move = rows_key(scenario, scenario.family.priors.discrete_form), _Move.read(text)
    values, weights = np.array(scenario[key]).T
    passed = _passed(values, move)
    weights[passed] = [rounded(height, 3) for height in _heights_at(values[passed], move)]
    return link.changed(scenario, {key.name: tuple(zip(values.tolist(), weights.tolist(), strict=True))})


@scenario_action("place_chips", reads=names(k.LOWEST, k.HIGHEST), changes=names(k.CHIPS, k.BINS))
def place_chips(scenario: Scenario, text: str) -> Scenario:
    move, edges = _Move.read(text), np.array(judgements.chip_edges(scenario))
    if move.values[1] < edges[0] or move.values[0] > edges[-1]:
        return scenario
    middles, chips = (edges[1:] + edges[:-1]) / 2, np.array(judgements.chip_counts(scenario))
    passed = _passed(middles, move)
    chips[passed] = np.minimum(np.floor(_heights_at(middles[passed], move) + 0.7), k.CHIPS.columns[0].high)
    return changes.follow_up(scenario, link.changed(scenario, {k.CHIPS.name: [(count,) for count in chips.tolist()]}))


def _passed(values: Array, move: _Move) -> Flags:
    first, last = (values[abs(values - end).argmin()] for end in move.values)
    return (first <= values) & (values <= last)


def _heights_at(values: Array, move: _Move) -> Array:
    return np.interp(values, move.values, move.heights) if len(values) > 1 else np.array([move.height])
