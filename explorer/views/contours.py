"""A joint density as contours."""

import numpy as np
from contourpy import contour_generator

from explorer.charts.axis import Axis
from explorer.charts.chart import Line, Stroke
from explorer.stats.numerics.arrays import Array


def contours(x: Array, y: Array, density: Array, colour: str, stroke: Stroke) -> list[Line]:
    """Those that hold about 50%, 80% and 95%. `x` and `y` need not be evenly spaced."""
    order = np.argsort(-density, axis=None)
    held = np.cumsum((density * np.outer(np.gradient(y), np.gradient(x))).ravel()[order])
    levels = density.ravel()[order[np.minimum(held.searchsorted([0.5, 0.8, 0.95]), len(order) - 1)]]
    generator = contour_generator(x, y, density)
    pieces = (np.asarray(piece) for level in levels for piece in generator.lines(level))
    return [Line(piece[:, 0], piece[:, 1], colour, stroke) for piece in pieces]


def name_tag(lines: list[Line], x: Axis, y: Axis, name: str) -> list[Line]:
    """Lines that double back have no peak to be named at, so this is their rightmost point in sight."""
    points = (point for line in lines for point in zip(line.x, line.y, strict=True))
    seen = [(at, up) for at, up in points if x.low < at < x.high and y.low <= up < y.high]
    return [Line(np.array(max(seen)[:1]), np.array(max(seen)[1:]), lines[0].colour, label=name)] if seen else []
