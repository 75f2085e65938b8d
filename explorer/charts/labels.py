"""Where to write each mark's name so that it is beside its mark and clear of the others."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.charts.axis import text_width
from explorer.charts.chart import Bars, Chart, Dot, Line, Mark, Rule

_HALF_HEIGHT = 9.0
_GAP = 8.0
_CROWDED = 0.2  # the share of the plot that names would cover
_OVERPRINT = 10  # its cost, in lines crossed

Trace = tuple[list[float], list[float]]
Box = tuple[float, float, float, float]  # left, right, top, bottom


@dataclass
class Label:
    """Centred at (x, y), in pixels from the plot's top left corner."""

    text: str
    colour: str
    x: float
    y: float
    is_minor: bool = False


def place(chart: Chart, width: float, height: float) -> list[Label]:
    traces = [(mark, _trace(mark, chart, width, height)) for mark in chart.marks if _is_obstacle(mark)]
    obstacles = [trace for mark, trace in traces if not _is_minor(mark)]
    named = [(mark, trace) for mark, trace in traces if isinstance(mark, Line | Bars | Rule | Dot) and mark.label]
    is_crowded = sum(text_width(mark.label) for mark, _ in named) * 2 * _HALF_HEIGHT > _CROWDED * width * height
    placed: list[Label] = []
    for mark, trace in sorted(named, key=lambda pair: _turn(pair[0])):
        gives_way = is_crowded and _is_thin(mark)
        text = _shortened(mark.label, mark.colour, chart) if gives_way else mark.label
        half = text_width(text) / 2
        best = (np.inf, 0.0, 0.0)
        for rank, (x, y) in enumerate(_candidates(mark, trace, half, width, height)):
            x, y = (min(max(x, half + 4), width - half - 2), min(max(y, _HALF_HEIGHT - 6), height - _HALF_HEIGHT))
            box = x - half, x + half, y - _HALF_HEIGHT, y + _HALF_HEIGHT
            tied = _up_to(trace, box) if isinstance(mark, Line) else box
            cost = sum(_crosses(obstacle, tied) for obstacle in obstacles) + _OVERPRINT * sum(
                abs(x - other.x) < half + text_width(other.text) / 2 + 4 and abs(y - other.y) < 2 * _HALF_HEIGHT
                for other in placed
            )
            # Better to cross a line near the peak than to be clear and far from it.
            best = min(best, (cost + rank / 6, x, y))
            if not cost:
                break
        if best[0] < (_OVERPRINT if gives_way else np.inf):
            placed.append(Label(text, mark.colour, *best[1:], gives_way or _is_minor(mark)))
    return placed


def _shortened(label: str, colour: str, chart: Chart) -> str:
    """Without what its colour says already."""
    alike = (mark.label for mark in chart.marks if isinstance(mark, Line) and mark.colour == colour)
    return next((label.removeprefix(name).strip() for name in alike if label.startswith(f"{name} ")), label)


def _turn(mark: Mark) -> int:
    """A dot has the fewest places to choose from, so it goes first; and thin curves go after the main ones."""
    thin = {"thin": 1, "thin-dashed": 2}.get(getattr(mark, "stroke", ""), 0)
    return -1 if isinstance(mark, Dot) else 3 if _is_minor(mark) else thin


def _is_thin(mark: Mark) -> bool:
    return isinstance(mark, Line) and mark.stroke.startswith("thin")


def _is_minor(mark: Mark) -> bool:
    """A rule that only reaches its curve, or a curve that has faded."""
    return (isinstance(mark, Rule) and mark.reach is not None) or (isinstance(mark, Line) and mark.opacity < 1)


def _is_obstacle(mark: Mark) -> bool:
    if isinstance(mark, Line):
        return bool(mark.label) or (mark.opacity == 1 and mark.stroke != "thin")
    return isinstance(mark, Bars) or (isinstance(mark, Rule | Dot) and bool(mark.label))


def _trace(mark: Mark, chart: Chart, width: float, height: float) -> Trace:
    if isinstance(mark, Line) and mark.stems and not len(mark.x):
        x, y = np.repeat(mark.stems.x, 3), np.outer(mark.stems.y, (0, 1, 0)).ravel()
    elif isinstance(mark, Line):
        x, y = mark.x, mark.y
    elif isinstance(mark, Bars):
        x, y = np.repeat(mark.edges, 2)[1:-1], np.repeat(mark.heights, 2)
    elif isinstance(mark, Rule) and mark.horizontal:
        x, y = np.array([chart.x.low, chart.x.high]), np.full(2, mark.at)
    elif isinstance(mark, Rule):
        x, y = np.full(2, mark.at), np.array([chart.y.low, chart.y.high if mark.reach is None else mark.reach])
    else:
        assert isinstance(mark, Dot)
        x, y = np.array([mark.x]), np.array([mark.y])
    inside = np.minimum(np.maximum(y, chart.y.low), chart.y.high)
    return (chart.x.share(x) * width).tolist(), ((1 - chart.y.share(inside)) * height).tolist()


def _candidates(mark: Mark, trace: Trace, half: float, width: float, height: float) -> Iterator[tuple[float, float]]:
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
    top, bottom = min(ys), max(ys)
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
            yield from islice(((xs[i] + side, ys[i] - 8) for i in way if ys[i] > level), 1)
    for share in (0.5, 0.8, 0.2):
        along = min(bisect_left(xs, width * share), len(xs) - 1)
        if ys[along] < height - 2 or bottom - top < 1:  # on the axis, every curve's tail looks the same
            yield from ((xs[along], ys[along] - over), (xs[along], ys[along] + over))
    middle = min(bisect_left(xs, width / 2), len(xs) - 1)  # with no room beside the line, its colour must tell
    yield from ((xs[middle], ys[middle] + side * rows * over) for rows in (2.3, 3.6) for side in (1, -1))


def _heights(trace: Trace, left: float, right: float) -> list[float]:
    xs, ys = trace
    if not xs or right < xs[0] or left > xs[-1]:
        return []
    return ys[max(bisect_left(xs, left) - 1, 0) : bisect_left(xs, right) + 1]


def _up_to(trace: Trace, box: Box) -> Box:
    """With any gap to its own line just above or below: another line in there would seem to be the one named."""
    left, right, top, bottom = box
    near = _heights(trace, left, right)
    if near and 0 < min(near) - bottom < 2 * _HALF_HEIGHT:
        return left, right, top, max(min(near) - 1.5, bottom)
    if near and 0 < top - max(near) < 2 * _HALF_HEIGHT:
        return left, right, min(max(near) + 1.5, top), bottom
    return box


def _crosses(trace: Trace, box: Box) -> bool:
    left, right, top, bottom = box
    near = _heights(trace, left, right)
    return bool(near) and min(near) < bottom and max(near) > top
