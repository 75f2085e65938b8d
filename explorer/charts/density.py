"""Densities as chart marks: smooth at any width, at true height, and unflattened by infinite ends."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explorer.charts.axis import Axis, Steady
from explorer.charts.chart import Band, Bundle, Line, Rule, Stroke
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array

_ACROSS = np.linspace(0, 1, 41)
_CORE = np.linspace(0, 1, 121)
_TOWARDS_END = np.geomspace(1e-6, 0.06, 18)
_END_MARGIN = 0.02  # of the axis: an infinite end counts only beyond it
_HEADROOM = 1.1
_MOST_RESOLVED = 6  # components that get their own points


class Shape(NamedTuple):
    points: Array
    heights: Array  # their logarithms, if the density is improper
    top: float  # the height that must show


@dataclass
class Curve:
    distribution: Distribution
    colour: str
    stroke: Stroke = "solid"
    label: str = ""
    opacity: float = 1.0
    _latest: tuple[Axis, Shape] | None = field(default=None, init=False, repr=False)

    def shape(self, x: Axis) -> Shape:
        """Worked out once for as long as the axis holds still."""
        if not self._latest or self._latest[0] != x:
            self._latest = x, _shape(self.distribution, x)
        return self._latest[1]


def value_axis(label: str, beliefs: Iterable[Distribution], steady: Steady, *, zoomed: bool = False) -> Axis:
    """Covers the bulk of each proper belief; unless `zoomed`, all of a bounded range."""
    beliefs = list(beliefs)
    floor, ceiling = min(each.support[0] for each in beliefs), max(each.support[1] for each in beliefs)
    if math.isfinite(ceiling) and not zoomed:
        return Axis(label, floor, ceiling)
    lows, highs = zip(*(each.bulk for each in beliefs), strict=True)
    low, high = min(lows), min(max(highs), 1e150)
    if floor == 0 and low < high / (20 if zoomed else 3):
        low = 0
    return steady.axis(label, min(low, ceiling - 1e-11), high, (floor, ceiling))


def density_lines(curves: Sequence[Curve], x: Axis, steady: Steady, at_least: float = 0) -> tuple[list[Line], Axis]:
    """The lines, and the axis that shows every finite peak whole."""
    lines = []
    top = at_least
    for curve in curves:
        points, heights, peak = curve.shape(x)
        line = Line(points, heights, curve.colour, curve.stroke, curve.label, curve.opacity)
        line.value_at, top = curve.distribution.pdf if curve.distribution.proper else None, max(top, peak)
        lines.append(line)
    y = steady.axis("Density", 0, _HEADROOM * (top if top > 1e-140 else 2 / (x.high - x.low)))
    for curve, line in zip(curves, lines, strict=True):
        if not curve.distribution.proper:
            # An improper density has a shape but no height, so it is given one that shows.
            inner = np.interp(x.low + _ACROSS[2:-2] * (x.high - x.low), line.x, np.clip(line.y, -1e300, 1e300))
            level = max(float(np.median(inner)), inner.max() - 1.5)
            line.y = y.high / 5 * np.exp(np.minimum(line.y - level, 10))
            line.stroke, line.label = "dotted", line.label and f"{line.label} (unnormalised)"
    return lines, y


def bundle(stack: Distribution, x: Axis, colour: str, opacity: float) -> Bundle:
    """Every member by itself, each on points across its own width."""
    low, high = stack.quantile(np.array([[1e-4], [1 - 1e-4]])).clip(x.low, x.high)
    points = low + (high - low) * _ACROSS[:, None]
    return Bundle(points.T, np.exp(np.minimum(stack.logpdf(points), 600)).T, colour, opacity)


def shaded(line: Line, low: float, high: float) -> Band:
    low, high = (min(max(end, line.x[0]), line.x[-1]) for end in (low, high))
    x = np.concatenate(([low], line.x[(line.x > low) & (line.x < high)], [high]))
    return Band(x, np.zeros(len(x)), np.interp(x, line.x, line.y), line.colour)


def mean_rule(curve: Curve, line: Line) -> Rule:
    mean = float(curve.distribution.mean)
    return Rule(mean, curve.colour, reach=float(np.interp(mean, line.x, line.y)))


def _shape(belief: Distribution, x: Axis) -> Shape:
    points = _points(belief, x)
    logs = belief.logpdf(points)
    if not belief.proper:
        return Shape(points, logs, 0)
    heights = np.exp(np.minimum(logs, 600))
    return Shape(points, heights, _height(belief, points, heights, x))


def _points(belief: Distribution, x: Axis) -> Array:
    span = x.high - x.low
    pieces = [x.low + span * _ACROSS]
    if belief.proper:
        parts = belief.components
        many = len(parts) > _MOST_RESOLVED
        for part in [] if many else [part for weight, part in parts if weight]:
            low, high = _core(part)
            low, high = max(low, x.low), min(high, x.high)
            if low < high:
                pieces.append(low + (high - low) * _CORE)
                if part.heavy_tailed and high > 1e-200:
                    pieces.append(np.geomspace(max(low, part.bulk[0] / 3, high * 1e-12), high, 100))
        if many:
            pieces.append(x.low + span * np.linspace(0, 1, 201))
            means, widths = belief.component_moments
            narrow = widths < span / 100
            pieces.append((means[narrow] + widths[narrow] * np.linspace(-4, 4, 9)[:, None]).ravel())
        else:
            pieces.append(np.array(belief.modes))
        if belief.breaks:  # so that a jump is drawn upright, and a corner sharp
            pieces.append(belief.beside_breaks)
    else:
        pieces.append(x.low + span * _CORE)
    # Shapes near or below 1 bend sharply at an end of the range.
    floor, ceiling = belief.support
    first = pieces[1] if len(pieces[1]) > 2 else pieces[0]
    if first[0] == floor:
        pieces.append(floor + (first[-1] - floor) * _TOWARDS_END)
    if first[-1] == ceiling:
        pieces.append(ceiling - (ceiling - first[0]) * _TOWARDS_END)
    points = np.concatenate(pieces)
    points.sort()
    return points[points.searchsorted(x.low) : points.searchsorted(x.high, "right")]


def _core(belief: Distribution) -> tuple[float, float]:
    if belief.heavy_tailed or belief.support[0] < 0:
        low, high = belief.bulk
        return low - 0.3 * (high - low), high + 0.3 * (high - low)
    # A cheaper rule that skew can only stretch away from the nearer end.
    mean, sd, (floor, ceiling) = float(belief.mean), float(belief.sd), belief.support
    return mean - sd * (4.5 + 4 * sd / max(ceiling - mean, sd)), mean + sd * (4.5 + 4 * sd / max(mean - floor, sd))


def _height(belief: Distribution, points: Array, heights: Array, x: Axis) -> float:
    left_finite, right_finite = heights[0] < 1e200, heights[-1] < 1e200
    if left_finite and right_finite:
        return float(heights.max())
    shares = x.share(points)
    counted = ((shares >= _END_MARGIN) | left_finite) & ((shares <= 1 - _END_MARGIN) | right_finite)
    modes = belief.modes if len(belief.components) <= _MOST_RESOLVED else ()
    inner_peaks = [float(belief.pdf(mode)) for mode in modes if x.low < mode < x.high]
    return max([float(heights[counted].max(initial=0)), *inner_peaks])
