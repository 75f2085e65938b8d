"""A density chart at every stop of a slider, so that a browser can follow a drag without asking.

Each array has a row for every stop, or one row where the slider leaves it alone.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explorer.charts.axis import Axis
from explorer.charts.chart import Line
from explorer.charts.density import HEADROOM, Curve, Shapes, density_lines, stacked_shapes
from explorer.charts.steady import Steady
from explorer.stats.numerics.arrays import Array, Floats


class Track(NamedTuple):
    line: Line  # for its look
    shapes: Shapes
    is_relative: bool = False  # an improper density's heights are shares of the axis


class Shade(NamedTuple):
    track: int
    low: Floats
    high: Floats


class Upright(NamedTuple):
    at: Floats
    colour: str
    label: str = ""
    reach: Floats = np.inf


class Spot(NamedTuple):
    x: Floats
    y: Floats
    colour: str
    labels: Sequence[str] = ("",)


class Axes(NamedTuple):
    x: Axis
    y: Axis
    held: dict[str, tuple[float, float]]  # for the page to take up, if the drag ends on these


@dataclass
class Sweep:
    stops: Sequence[tuple[float, ...]]  # the slider's value, or both of a pair's
    tracks: list[Track]
    needs: Array  # what must be in sight: the lowest and highest value, and the greatest height
    axes: list[Axes]  # the present ones first
    axes_at: list[int]  # those that a drag straight to each stop would end on
    marks: list[Shade | Upright | Spot] = field(default_factory=list)


def lay_out(
    stops: Sequence[tuple[float, ...]],
    start: int,
    curves: Sequence[Curve],
    covered: Sequence[Curve],
    present: Axes,
    x_axis: Callable[[Sequence[float], Steady], Axis],
) -> Sweep:
    """A curve that moves is a column of distributions. `x_axis` makes room for the ends of those `covered`."""
    count, (floor, ceiling) = len(stops), curves[0].distribution.support
    bulks = [curve.distribution.bulks for curve in covered] or [np.tile((present.x.low, present.x.high), (count, 1))]
    ends = np.hstack(bulks).clip(-1e149, 1e149)
    lows, highs = ends.min(1), ends.max(1)

    reach = x_axis((lows.min(), highs.max()), Steady(dragging=True, held=dict(present.held)))
    spare = (reach.high - reach.low) / 2 * (reach != present.x)  # a drag gets there in steps, which may overshoot
    widest = replace(reach, low=max(reach.low - spare, floor), high=min(reach.high + spare, ceiling))
    tracks = [_track(curve, widest, present) for curve in curves]
    tops = HEADROOM * np.max([np.broadcast_to(track.shapes.tops, count) for track in tracks], 0)
    needs = np.column_stack((lows, highs, np.minimum(tops, 1e149)))

    found, axes_at, rows = {present[:2]: (0, present)}, [0] * count, needs.tolist()
    for way in (range(start, count), range(start - 1, -1, -1)):
        steady, place, now = Steady(dragging=True, held=dict(present.held)), 0, present
        for stop in way:
            low, high, top = rows[stop]
            if low < now.x.low or high > now.x.high or top > now.y.high:
                x, y = x_axis((low, high), steady), replace(now.y, high=steady.limits(now.y.label, 0, top)[1])
                place, now = found.setdefault((x, y), (len(found), Axes(x, y, dict(steady.held))))
            axes_at[stop] = place
    return Sweep(stops, tracks, needs, [axes for _, axes in found.values()], axes_at)


def _track(curve: Curve, widest: Axis, present: Axes) -> Track:
    if curve.distribution.is_column:
        look = Line(np.empty(0), np.empty(0), curve.colour, curve.stroke, curve.label, curve.opacity)
        return Track(look, stacked_shapes(curve.distribution, widest, present.x))
    top, is_relative = curve.shape(present.x).top, not curve.distribution.proper
    (line,), _ = density_lines([curve], widest, Steady(), on=present.y)
    heights = line.y / present.y.high if is_relative else line.y
    ends = np.array([[widest.low, widest.high]])
    return Track(line, Shapes(ends, widest.share(line.x), heights[None], np.array([top])), is_relative)
