"""Editing on the chart. The browser says where the pointer went, as shares of the plot; its meaning is given here.

Each message holds the whole stroke so far. So a moment at which the stroke is no prior, because it has only followed
the axis, loses nothing, and a slow line gives the same prior as a fast one.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import exact, round_up, rounded
from explorer.base.keys import decimal
from explorer.scenario import changes
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import Action, scenario_action
from explorer.scenario.actions.shaping import rows_key
from explorer.scenario.family_keys import PRIOR
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array

_STOPS = 50  # across the chart, at which a drawn line has its points
_ON_THE_AXIS = 0.02  # a height below this share of the plot is meant as 0
_NEAR_AN_END = 0.06  # of the plot's width, which on a phone is about half a fingertip


def pad(action: Action, low: float, high: float, top: float) -> str:
    """What a chart sends, before the pointer's places: its x axis, and the height that its top stands for."""
    return action.order(",".join(map(exact, (low, high, top))))


class _Point(NamedTuple):
    value: float
    height: float


@dataclass(frozen=True)
class _Stroke:
    """Where the pen has been, in the axes' units."""

    low: float  # the ends of the x axis
    high: float
    start: float  # the value at which the pen came down
    path: list[_Point]  # oldest first

    @classmethod
    def read(cls, text: str) -> "_Stroke":
        """The text is what `pad` wrote, then the share across at which the pen came down, then two or more places."""
        numbers = [decimal(each) for each in text.split(",")]
        has_whole_places = len(numbers) >= 8 and len(numbers) % 2 == 0
        if not has_whole_places or not all(abs(each) < 1e100 for each in numbers) or numbers[0] >= numbers[1]:
            raise InputError("That stroke could not be read. Reload the page.")
        low, high, top = numbers[:3]
        shares = np.clip(numbers[3:], 0, 1)
        start, across, up = float(shares[0]), shares[1::2], shares[2::2]
        values = low + across * (high - low)
        heights = np.where(up > _ON_THE_AXIS, up * top, 0.0)
        path = list(map(_Point, values.tolist(), heights.tolist()))
        return cls(low, high, low + start * (high - low), path)

    @property
    def latest(self) -> _Point:
        return self.path[-1]

    @property
    def ends(self) -> tuple[_Point, _Point]:
        """The leftmost and the rightmost place. Of several at one value, the latest counts."""
        newest_first = self.path[::-1]
        return min(newest_first, key=lambda place: place.value), max(newest_first, key=lambda place: place.value)


@scenario_action("sketch", changes=PRIOR)
def sketch(scenario: Scenario, text: str) -> Scenario:
    """The line under the pen takes the place of the points that it passes, and is joined to the others."""
    key, stroke = rows_key(scenario, scenario.group.priors.drawn_form), _Stroke.read(text)
    is_ratio = scenario.model.is_ratio
    stated = [_Point(*point) for point in scenario[key]]
    old = list(map(_on_log_axis, stated)) if is_ratio else stated
    step, support = round_up((stroke.high - stroke.low) / _STOPS), scenario.axis_scale.kind.support

    if all(abs(place.value - stroke.start) < step / 2 for place in stroke.path):  # a tap, or a pull up or down
        left = right = stroke.start
        line = [_Point(stop, stroke.latest.height) for stop in _stops(left, right, step, support)]
    else:
        left, right = _stretch(stroke, old)
        line = _line_at(_stops(left, right, step, support), stroke)
    line = [_Point(value, rounded(height, 3)) for value, height in line]

    before = [point for point in old if point.value < min(left, line[0].value)]
    after = [point for point in old if point.value > max(right, line[-1].value)]
    if not _has_area([*before, *line, *after]):
        # The pen has only rubbed out so far, so the old line stays as it was on both sides of the gap.
        gap_start, gap_end = line[0].value - step, line[-1].value + step
        if before and before[-1].value < gap_start:
            before.append(_point_on(old, gap_start))
        if after and gap_end < after[0].value:
            after.insert(0, _point_on(old, gap_end))
    points = [*before, *line, *after]
    if not _has_area(points):
        raise InputError(
            "A prior needs some area, so the last of it was not rubbed out. Draw over it, or undo the stroke with "
            "the browser's Back button."
        )
    if is_ratio:
        untouched = dict(zip(old, stated, strict=True))
        points = [untouched.get(point) or _off_log_axis(point) for point in points]
        points.sort(key=lambda point: point.value)
    return scenario.changed({key: points})


def _on_log_axis(point: _Point) -> _Point:
    """A log axis shows the density of the logarithm, which is the ratio times its own density."""
    return _Point(math.log(max(point.value, k.LEAST_VALUE)), point.height * point.value)


def _off_log_axis(point: _Point) -> _Point:
    ratio = math.exp(point.value)
    return _Point(rounded(ratio, 4), rounded(point.height / ratio, 3))


def _stretch(stroke: _Stroke, old: Sequence[_Point]) -> tuple[float, float]:
    """The values between which the stroke replaces the old line.

    One that stops just short of an end, of the chart or of the old line, was meant to reach it. The sliver that it
    missed would otherwise stand as a spike.
    """
    leftmost, rightmost = stroke.ends
    margin = _NEAR_AN_END * (stroke.high - stroke.low)
    near_left = [end for end in (stroke.low, old[0].value) if leftmost.value - end <= margin]
    near_right = [end for end in (stroke.high, old[-1].value) if end - rightmost.value <= margin]
    return min([leftmost.value, *near_left]), max([rightmost.value, *near_right])


def _stops(left: float, right: float, step: float, support: tuple[float, float]) -> list[float]:
    """The round values from the one nearest to `left` to the one nearest to `right`, in rising order."""
    multiples = range(round(left / step), round(right / step) + 1)
    stops = np.clip([rounded(multiple * step, 13) for multiple in multiples], *support)
    return sorted(set(stops.tolist()))


def _line_at(stops: list[float], stroke: _Stroke) -> list[_Point]:
    """The height at which the pen last crossed each stop. Beyond the stroke's ends the line runs level."""
    leftmost, rightmost = stroke.ends
    heights = {stop: leftmost.height for stop in stops if stop <= leftmost.value}
    heights |= {stop: rightmost.height for stop in stops if stop >= rightmost.value}
    for move in pairwise(stroke.path):
        left, right = sorted(move)
        if left.value == right.value:
            continue
        for stop in stops[bisect_left(stops, left.value) : bisect_right(stops, right.value)]:
            share = (stop - left.value) / (right.value - left.value)
            heights[stop] = left.height + share * (right.height - left.height)
    return [_Point(stop, heights[stop]) for stop in stops]


def _point_on(line: Sequence[_Point], value: float) -> _Point:
    values, heights = zip(*line, strict=True)
    return _Point(rounded(value, 13), rounded(float(np.interp(value, values, heights)), 3))


def _has_area(points: Sequence[_Point]) -> bool:
    return any(left.value < right.value and left.height + right.height > 0 for left, right in pairwise(points))


@scenario_action("lift", changes=PRIOR)
def lift(scenario: Scenario, text: str) -> Scenario:
    """The stem that was taken hold of gets the pointer's probability, and the others share the rest."""
    key, stroke = rows_key(scenario, scenario.group.priors.discrete_form), _Stroke.read(text)
    points = list(scenario[key])
    place = int(abs(_along_axis(scenario, [value for value, _ in points]) - stroke.start).argmin())
    others = math.fsum(weight for _, weight in points[:place] + points[place + 1 :])
    share = min(stroke.latest.height, 0.99)
    if others:
        points[place] = points[place][0], rounded(others * share / (1 - share), 3)
    return scenario.changed({key: points})


@scenario_action("paint", changes=PRIOR)
def paint(scenario: Scenario, text: str) -> Scenario:
    """Every stem that the pen passes takes its height."""
    key, stroke = rows_key(scenario, scenario.group.priors.discrete_form), _Stroke.read(text)
    points = list(scenario[key])
    values = _along_axis(scenario, [value for value, _ in points])
    for place, height in _passed(values, stroke).items():
        points[place] = points[place][0], rounded(height, 3)
    return scenario.changed({key: points})


@scenario_action("place_chips", reads=names(k.LOWEST, k.HIGHEST), changes=names(k.CHIPS, k.BINS))
def place_chips(scenario: Scenario, text: str) -> Scenario:
    """Every bin that the pen passes is filled to its height."""
    stroke, edges = _Stroke.read(text), _along_axis(scenario, scenario.group.draft.bin_edges)
    passed = _passed((edges[1:] + edges[:-1]) / 2, stroke, within=(edges[0], edges[-1]))
    if not passed:
        return scenario
    chips = list(scenario.group.draft.chips)
    for place, height in passed.items():
        chips[place] = int(min(height + 0.7, k.CHIPS.columns[0].high))
    return changes.follow_up(scenario, scenario.changed({k.CHIPS: [(count,) for count in chips]}))


def _along_axis(scenario: Scenario, values: Sequence[float]) -> Array:
    """A stroke on a log axis comes in logarithms."""
    return np.log(np.maximum(values, k.LEAST_VALUE)) if scenario.model.is_ratio else np.array(values)


def _passed(values: Array, stroke: _Stroke, within: tuple[float, float] = (-math.inf, math.inf)) -> dict[int, float]:
    """By place in `values`: the pen's height when it was last nearest to that value, or passed over it."""
    heights: dict[int, float] = {}
    for earlier, later in pairwise(stroke.path):
        left, right = sorted((earlier, later))
        if right.value < within[0] or left.value > within[1]:
            continue
        first, last = (int(abs(values - end.value).argmin()) for end in (left, right))
        if first == last:
            heights[first] = later.height
            continue
        places = np.flatnonzero((values[first] <= values) & (values <= values[last]))
        between = np.interp(values[places], (left.value, right.value), (left.height, right.height))
        heights.update(zip(places.tolist(), between.tolist(), strict=True))
    return heights
