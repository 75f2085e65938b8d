"""A joint density as contours."""

import numpy as np
from contourpy import contour_generator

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
