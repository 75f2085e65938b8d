"""Where to write each mark's name so that it is beside its mark and clear of the others."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from explorer.charts.axis import text_width
from explorer.charts.chart import Bars, Chart, Dot, Line, Rule
from explorer.stats.numerics.arrays import clipped

_HALF_HEIGHT = 9.0
_GAP = 8.0
_CROWDED = 0.2  # the share of the plot that names would cover
_OVERPRINT = 10  # its cost, in lines crossed

Trace = tuple[list[float], list[float]]
Nameable: TypeAlias = Line | Bars | Rule | Dot


@dataclass
class Label:
    """Centred at (x, y), in pixels from the plot's top left corner."""

    text: str
    colour: str
    x: float
    y: float
    is_minor: bool = False


def place(chart: Chart, width: float, height: float) -> list[Label]:
    marks = [mark for mark in chart.marks if isinstance(mark, Nameable) and _is_obstacle(mark)]
    if not marks:
        return []
    traces = list(zip(marks, _traces(marks, chart, width, height), strict=True))
    obstacles = [trace for mark, trace in traces if not _is_minor(mark)]
    named = [(mark, trace) for mark, trace in traces if mark.label]
    is_crowded = sum(text_width(mark.label) for mark, _ in named) * 2 * _HALF_HEIGHT > _CROWDED * width * height
    placed: list[Label] = []
    for mark, trace in sorted(named, key=lambda pair: _turn(pair[0])):
        gives_way = is_crowded and _is_thin(mark)
        text = _shortened(mark.label, mark.colour, chart) if gives_way else mark.label
        half = text_width(text) / 2
        best = (math.inf, 0.0, 0.0)
        for rank, (x, y) in enumerate(_candidates(mark, trace, half, width, height)):
            remoteness = rank / 6  # It is better to cross a line near the peak than to be clear and far from it.
            if remoteness > best[0]:
                break
            x = min(max(x, half + 4), width - half - 2)
            y = min(max(y, _HALF_HEIGHT - 6), height - _HALF_HEIGHT)
            cost = _crossings(obstacles, trace if isinstance(mark, Line) else None, x, y, half)
            for other in placed:
                if abs(y - other.y) < 2 * _HALF_HEIGHT and abs(x - other.x) < half + text_width(other.text) / 2 + 4:
                    cost += _OVERPRINT
            best = min(best, (cost + remoteness, x, y))
            if not cost:
                break
        if best[0] < (_OVERPRINT if gives_way else math.inf):
            placed.append(Label(text, mark.colour, *best[1:], gives_way or _is_minor(mark)))
    return placed


def _shortened(label: str, colour: str, chart: Chart) -> str:
    """Without what its colour says already."""
    alike = (mark.label for mark in chart.marks if isinstance(mark, Line) and mark.colour == colour)
    return next((label.removeprefix(name).strip() for name in alike if label.startswith(f"{name} ")), label)


def _turn(mark: Nameable) -> int:
    """A dot has the fewest places to choose from, so it goes first; and thin curves go after the main ones."""
    thin = {"thin": 1, "thin-dashed": 2}.get(getattr(mark, "stroke", ""), 0)
    return -1 if isinstance(mark, Dot) else 3 if _is_minor(mark) else thin


def _is_thin(mark: Nameable) -> bool:
    return isinstance(mark, Line) and mark.stroke.startswith("thin")


def _is_minor(mark: Nameable) -> bool:
    """A rule that only reaches its curve, or a curve that has faded."""
    return (isinstance(mark, Rule) and mark.reach is not None) or (isinstance(mark, Line) and mark.opacity < 1)


def _is_obstacle(mark: Nameable) -> bool:
    is_bold_line = isinstance(mark, Line) and mark.opacity == 1 and mark.stroke != "thin"
    return is_bold_line or isinstance(mark, Bars) or bool(mark.label)


def _traces(marks: list[Nameable], chart: Chart, width: float, height: float) -> Iterator[Trace]:
    """Turn all the marks into pixels at once, since each NumPy call costs more than the numbers in it."""
    each_x, each_y = zip(*(_outline(mark, chart) for mark in marks), strict=True)
    inside = clipped(np.concatenate(each_y), chart.y.low, chart.y.high)
    xs = (chart.x.share(np.concatenate(each_x)) * width).tolist()
    ys = ((1 - chart.y.share(inside)) * height).tolist()
    for start, stop in pairwise(accumulate(map(len, each_x), initial=0)):
        yield xs[start:stop], ys[start:stop]


def _outline(mark: Nameable, chart: Chart) -> tuple[ArrayLike, ArrayLike]:
    match mark:
        case Line() if mark.stems and not len(mark.x):
            return np.repeat(mark.stems.x, 3), np.outer(mark.stems.y, (0, 1, 0)).ravel()
        case Line():
            return mark.x, mark.y
        case Bars():
            return np.repeat(mark.edges, 2)[1:-1], np.repeat(mark.heights, 2)
        case Rule(horizontal=True):
            return [chart.x.low, chart.x.high], [mark.at, mark.at]
        case Rule():
            return [mark.at, mark.at], [chart.y.low, chart.y.high if mark.reach is None else mark.reach]
        case Dot():
            return [mark.x], [mark.y]


def _candidates(
    mark: Nameable, trace: Trace, half: float, width: float, height: float
) -> Iterator[tuple[float, float]]:
    """Best first."""
    xs, ys = trace
    beside, over = half + _GAP, _HALF_HEIGHT + 7
    if not xs or xs[0] > width + 1 or xs[-1] < -1:
        return
    if isinstance(mark, Rule):
        if mark.horizontal:
            yield from ((width * share, ys[0] + side) for share in (1, 0, 0.7, 0.4) for side in (5 - over, over - 5))
        elif mark.reach is not None:
            yield from ((xs[0] + side, height - rise) for rise in (12, 31, 50) for side in (half + 5, -half - 5))
        else:
            yield from ((xs[0] + side, y) for y in (6, 26, 46, height - 12, height - 32) for side in (beside, -beside))
        return
    top, bottom = _extent(trace)
    summit = ys.index(top)
    if isinstance(mark, Line) and mark.stems and not len(mark.x):
        yield from (
            (xs[summit] + side, top + rise) for rise in (-over, 0, 20, 40) for side in (0, beside + 4, -beside - 4)
        )
        return
    if top > 0:
        x = (xs[0] + xs[-1]) / 2 if bottom - top < 1 else xs[summit]
        yield from ((x, top - over), (x + beside, top - over + 4), (x - beside, top - over + 4))
        if top < over and not isinstance(mark, Dot):  # no room above
            yield x, top + over
    for drop in (0.15, 0.4, 0.65, 0.85, 0.28, 0.52) if bottom - top > over else ():  # a level line has no sides
        level = top + drop * (bottom - top)
        for way, side in ((range(summit, len(ys)), beside), (range(summit, -1, -1), -beside)):
            for point in way:
                if ys[point] > level:
                    yield xs[point] + side, ys[point] - 8
                    break
    for share in (0.5, 0.8, 0.2):
        along = min(bisect_left(xs, width * share), len(xs) - 1)
        if ys[along] < height - 2 or bottom - top < 1:  # on the axis, every curve's tail looks the same
            yield from ((xs[along], ys[along] - over), (xs[along], ys[along] + over))
    middle = min(bisect_left(xs, width / 2), len(xs) - 1)  # with no room beside the line, its colour must tell
    yield from ((xs[middle], ys[middle] + side * rows * over) for rows in (2.3, 3.6) for side in (1, -1))


def _extent(trace: Trace, left: float = -math.inf, right: float = math.inf) -> tuple[float, float]:
    """Return the top and the bottom of a stretch. Where it has no points, they are such that nothing meets it."""
    xs, ys = trace
    if not xs or right < xs[0] or left > xs[-1]:
        return math.inf, -math.inf
    first = bisect_left(xs, left) or 1
    heights = ys[first - 1 : bisect_left(xs, right) + 1]
    heights.sort()  # A curve rises and falls in long runs, so this is quicker than min and max.
    return heights[0], heights[-1]


def _crossings(obstacles: list[Trace], own: Trace | None, x: float, y: float, half: float) -> int:
    """Count the obstacles that pass through a name that is centred at (x, y) and is twice `half` wide.

    Any gap to its `own` line, just above or below, counts too: another line in there would seem to be the one named.
    """
    left, right = x - half, x + half
    top, bottom = y - _HALF_HEIGHT, y + _HALF_HEIGHT
    if own:
        own_top, own_bottom = _extent(own, left, right)
        if 0 < own_top - bottom < 2 * _HALF_HEIGHT:
            bottom = max(own_top - 1.5, bottom)
        elif 0 < top - own_bottom < 2 * _HALF_HEIGHT:
            top = min(own_bottom + 1.5, top)
    count = 0
    for obstacle in obstacles:
        its_top, its_bottom = _extent(obstacle, left, right)
        count += its_top < bottom and its_bottom > top
    return count
