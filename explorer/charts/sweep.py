"""A density chart at every stop of a slider, so that a browser can follow a drag without asking.

Each array has a row for every stop, or one row where the slider leaves it alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explorer.charts.axis import Axis
from explorer.charts.chart import Line
from explorer.charts.density import HEADROOM, Curve, Shapes, density_lines, stacked_shapes
from explorer.charts.steady import Ends, Steady, stays
from explorer.stats.numerics.arrays import Array, Flags, Floats


class Track(NamedTuple):
    line: Line  # for its look
    shapes: Shapes


class Outline(NamedTuple):
    """An improper density has no height of its own, so it is given one afresh on each of a sweep's axes."""

    line: Line  # for its look
    shares: list[Array]  # for each pair of axes: how far across its points lie, and how far up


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
    tracks: list[Track | Outline]
    axes: list[Axes]  # the present ones first
    stays_at: Flags  # a row for each of those axes, which says at which stops they hold still
    axes_at: list[int]  # those that a drag straight to each stop would end on
    marks: list[Shade | Upright | Spot] = field(default_factory=list)


@dataclass
class _Needs:
    """What must be in sight at each stop."""

    ranges: Array | None  # the lowest and the highest value; None if the x axis does not move
    within: Ends  # the values that are possible
    tops: Array | None = None  # the greatest height; None leaves the y axis alone

    def met_by(self, axes: Axes, count: int) -> Flags:
        met = np.ones(count, bool)
        if self.ranges is not None:
            met &= stays(axes.held[axes.x.label], *self.ranges.T, dragging=True)
        if self.tops is not None:
            met &= stays(axes.held[axes.y.label], 0, self.tops, dragging=True)
        return met

    def moved(self, axes: Axes, stop: int) -> Axes:
        """Where the server would move these axes in a drag to this stop."""
        x, y, steady = axes.x, axes.y, Steady(dragging=True, held=dict(axes.held))
        if self.ranges is not None:
            low, high = self.ranges[stop].tolist()
            x = steady.axis(x.label, low, high, self.within)
        if self.tops is not None:
            y = replace(y, high=steady.limits(y.label, 0, float(self.tops[stop]))[1])
        return Axes(x, y, steady.held)


def lay_out(
    stops: Sequence[tuple[float, ...]], start: int, curves: Sequence[Curve], present: Axes, ranges: Array | None
) -> Sweep:
    """A curve that moves is a column of distributions.

    `ranges` holds the lowest and highest value that must be in sight at each stop, or is None if the x axis stays.
    """
    count, within = len(stops), curves[0].distribution.support
    across, _, _ = _follow(_Needs(ranges, within), present, start, count)
    widest = replace(present.x, low=min(each.x.low for each in across), high=max(each.x.high for each in across))
    proper = {place: _track(curve, widest, present) for place, curve in enumerate(curves) if curve.distribution.proper}
    peaks = [np.broadcast_to(track.shapes.tops, count) for track in proper.values()]
    tops = np.clip(HEADROOM * np.max(peaks, 0), 1e-149, 1e149) if peaks else None
    axes, stays_at, axes_at = _follow(_Needs(ranges, within, tops), present, start, count)
    tracks = [proper.get(place) or _outline(curve, axes) for place, curve in enumerate(curves)]
    return Sweep(stops, tracks, axes, np.array(stays_at), axes_at)


def _follow(needs: _Needs, present: Axes, start: int, count: int) -> tuple[list[Axes], list[Flags], list[int]]:
    """Drag from the start to each end of the slider, and return a sweep's `axes`, `stays_at` and `axes_at`."""
    axes, stays_at, axes_at = [present], [needs.met_by(present, count)], [0] * count
    for way in (range(start, count), range(start - 1, -1, -1)):
        place = 0
        for stop in way:
            if not stays_at[place][stop]:
                moved = needs.moved(axes[place], stop)
                if moved not in axes:
                    axes.append(moved)
                    stays_at.append(needs.met_by(moved, count))
                place = axes.index(moved)
            axes_at[stop] = place
    return axes, stays_at, axes_at


def _track(curve: Curve, widest: Axis, present: Axes) -> Track:
    if curve.distribution.is_column:
        look = Line(np.empty(0), np.empty(0), curve.colour, curve.stroke, curve.label, curve.opacity)
        return Track(look, stacked_shapes(curve.distribution, widest, present.x))
    top = curve.shape(present.x).top
    (line,), _ = density_lines([curve], widest, Steady(), on=present.y)
    ends = np.array([[widest.low, widest.high]])
    return Track(line, Shapes(ends, widest.share(line.x), line.y[None], np.array([top])))


def _outline(curve: Curve, axes: Sequence[Axes]) -> Outline:
    shares = []
    for each in axes:
        (line,), _ = density_lines([curve], each.x, Steady(), on=each.y)
        shares.append(np.array([each.x.share(line.x), each.y.share(line.y)]))
    return Outline(line, shares)
