"""The live drawer: a chart as SVG text, styled by the page's style sheet.

It takes a fraction of a millisecond, where matplotlib, which draws the files, takes tens of them.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from html import escape

import numpy as np
import orjson

from explorer.base.formatting import chance, number, rounded
from explorer.charts.axis import CHARACTER, Axis, text_width, ticks
from explorer.charts.chart import Band, Bars, Bundle, Cell, Chart, Dot, Handle, Line, Mark, Rule, Stems
from explorer.charts.labels import place
from explorer.stats.numerics.arrays import Array, Integers, clipped

_FINE = 10  # paths are in tenths of a pixel, as whole numbers
_AT_AN_END = np.array([True])
_TOP, _RIGHT, _BOTTOM = 14, 18, 44


@dataclass(frozen=True)
class PlotArea:
    """The plotting area inside a picture, and the picture's grid, ticks and titles."""

    left: int
    width: int
    height: int
    furniture: str


def draw(chart: Chart, width: int, height: int) -> str:
    frame = _frame(chart.x, chart.y, width, height)
    paths, stems, spots = "", "", ""
    for mark in chart.marks:
        if isinstance(mark, Dot | Cell):
            spots += _spot(mark, chart, frame)
        else:
            paths += _path(mark, chart, frame)
        if isinstance(mark, Line) and mark.stems:
            stems += _stems(mark, mark.stems, chart, frame)
    labels = "".join(
        f'<text class="name {label.colour}{" minor" * label.is_minor}" '
        f'x="{label.x:.0f}" y="{label.y + 5:.0f}">{escape(label.text)}</text>'
        for label in place(chart, frame.width, frame.height)
    )
    area = f"{frame.left} {_TOP} {frame.width} {frame.height}"
    pad = f' data-area="{area}"' + (f' data-pad="{escape(chart.pad)}"' if chart.pad else "")
    handles = "".join(_handle(handle, chart, frame) for handle in chart.handles)
    inside = _inside(frame, paths, stems + spots, labels + handles)
    return (
        f'<svg class="chart" role="img" aria-label="{escape(chart.description)}" viewBox="0 0 {width} {height}"{pad}>'
        f"{inside}</svg>"
    )


def blank(x: Axis, y: Axis, width: int, height: int) -> tuple[PlotArea, list[str]]:
    """What a picture holds before, between and after its paths, its dots and its labels."""
    frame = _frame(x, y, width, height)
    return frame, _inside(frame, "\0", "\0", "\0").split("\0")


def _inside(frame: PlotArea, paths: str, dots: str, labels: str) -> str:
    # The inner svg clips the paths, with a margin for the width of a stroke.
    box = f"-30 0 {(frame.width + 6) * _FINE} {(frame.height + 3) * _FINE}"
    return (
        f'<g transform="translate({frame.left} {_TOP})">{frame.furniture}'
        f'<svg x="-3" width="{frame.width + 6}" height="{frame.height + 3}" viewBox="{box}">{paths}</svg>'
        f"<g>{dots}</g><g>{labels}</g></g>"
    )


def line_look(line: Line) -> str:
    fade = f' opacity="{line.opacity:.2f}"' if line.opacity < 1 else ""
    return f'class="line {line.colour} {line.stroke}"{fade}'


def read_out(chart: Chart, width: int, height: int, pointer: float) -> str:
    """The values under a pointer that is this share of the way across the picture."""
    frame = _frame(chart.x, chart.y, width, height)
    share = (pointer * width - frame.left) / frame.width
    if not 0 <= share <= 1:
        return ""
    pixel = abs(chart.x.value(share + 1 / frame.width) - chart.x.value(share))
    x = round(chart.x.value(share), 0 if chart.x.whole else -math.floor(math.log10(pixel or 1)))
    x, values = _values_at(chart, min(max(x, chart.x.low), chart.x.high))
    if not values:
        return ""
    at = chart.x.share(x) * frame.width
    rows = [("ink", number(x, spread=pixel))]
    dots = ""
    for colour, name, value in values:
        text = "unbounded" if value > 1e200 else chance(value) if chart.y.percent else number(rounded(value, 4))
        rows.append((colour, f"{name}: {text}"))
        dots += _spot(Dot(x, value, colour), chart, frame)
    box = max(text_width(text) for _, text in rows) + 16
    left = at + 12 if at + 12 + box < frame.width else max(at - 12 - box, -frame.left)
    texts = "".join(
        f'<text class="{colour}" x="{left + 8:.0f}" y="{24 + 18 * row}">{escape(text)}</text>'
        for row, (colour, text) in enumerate(rows)
    )
    return (
        f'<svg class="chart read-out" viewBox="0 0 {width} {height}"><g transform="translate({frame.left} {_TOP})">'
        f'<path class="axis" d="M{at:.1f} 0V{frame.height}"/>{dots}'
        f'<rect x="{left:.0f}" y="6" width="{box:.0f}" height="{18 * len(rows) + 9}" rx="6"/>{texts}</g></svg>'
    )


def _values_at(chart: Chart, x: float) -> tuple[float, list[tuple[str, str, float]]]:
    """Lines without a formula give their nearest computed point, never an interpolation."""
    values = []
    stems = [mark.stems.x for mark in chart.marks if isinstance(mark, Line) and mark.stems and len(mark.stems.x)]
    if stems:
        x = float(min(np.concatenate(stems), key=lambda at: abs(at - x)))
    for mark in chart.marks:
        if isinstance(mark, Line) and mark.label and mark.stems and x in mark.stems.x:
            values.append((mark.colour, mark.label, float(mark.stems.y[mark.stems.x == x][0])))
        elif isinstance(mark, Line) and mark.label and mark.value_at:
            values.append((mark.colour, mark.label, float(mark.value_at(x))))
        elif isinstance(mark, Line) and mark.label and mark.stroke != "dotted" and len(mark.x):
            nearest = int(np.abs(mark.x - x).argmin())
            if not values or mark.x[nearest] == x:
                x = float(mark.x[nearest])
                values.append((mark.colour, mark.label, float(mark.y[nearest])))
        elif isinstance(mark, Bars) and mark.label and mark.edges[0] <= x < mark.edges[-1]:
            values.append((mark.colour, mark.label, float(mark.heights[mark.edges.searchsorted(x, "right") - 1])))
    return x, values


@lru_cache(maxsize=512)
def _frame(x: Axis, y: Axis, outer_width: int, outer_height: int) -> PlotArea:
    height = outer_height - _TOP - _BOTTOM
    y_ticks = ticks(y, height, upright=True)
    left = 30 + round(max([3, *(len(text) for _, text in y_ticks)]) * CHARACTER)
    width = outer_width - left - _RIGHT
    grid, tick_marks, texts = "", "", ""
    for value, text in y_ticks:
        at = (1 - y.share(value)) * height
        grid += "" if y.named_ticks else f"M0 {at:.1f}h{width}"
        texts += f'<text class="end" x="-7" y="{at + 4:.0f}">{escape(text)}</text>'
    for value, text in ticks(x, width):
        at = x.share(value) * width
        tick_marks += f"M{at:.1f} {height}v5"
        inside = min(at, width + _RIGHT - len(text) * CHARACTER / 2)
        texts += f'<text x="{inside:.0f}" y="{height + 20}">{escape(text)}</text>'
    shrunk = min((height + 2 * _TOP) / (CHARACTER * len(y.label) or 1), 1)
    length = text_width(x.label)
    narrowed = min(outer_width / (length or 1), 1)
    middle = min(width / 2, width + _RIGHT - min(length, outer_width) / 2)  # a long title reaches under the y axis
    furniture = (
        f'<path class="grid" d="{grid}"/><path class="axis" d="M0 {height}h{width}{tick_marks}"/>'
        f'<g class="ticks">{texts}</g>'
        f'<text class="title" transform="translate({middle:.0f} {height + 39})scale({narrowed:.2f})">'
        f"{escape(x.label)}</text>"
        f'<text class="title" transform="translate({14 - left} {height // 2})rotate(-90)scale({shrunk:.2f})">'
        f"{escape(y.label)}</text>"
    )
    return PlotArea(left, width, height, furniture)


def _pixels(x: Array, y: Array, chart: Chart, frame: PlotArea) -> Integers:
    reach = chart.y.high - chart.y.low
    y = clipped(y, chart.y.low - 2 * reach, chart.y.high + 2 * reach)
    points = np.empty((*x.shape, 2), np.int64)
    points[..., 0] = clipped(chart.x.share(x), -1e4, 1e4) * (frame.width * _FINE) + 0.5
    points[..., 1] = (frame.height * _FINE + 0.5) - chart.y.share(y) * (frame.height * _FINE)
    return points


def _coordinates(x: Array, y: Array, chart: Chart, frame: PlotArea) -> str:
    points = _pixels(x, y, chart, frame)
    if len(x) > 20:  # a level run needs only its ends
        heights = points[:, 1]
        moves = np.concatenate((_AT_AN_END, heights[1:] != heights[:-1], _AT_AN_END))
        points = points.compress(moves[1:] | moves[:-1], axis=0)
    return _listed(points.ravel())


def _listed(pixels: Integers) -> str:
    """A JSON list of whole numbers is valid path data, and orjson writes it ten times faster than Python."""
    return orjson.dumps(pixels, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode()


def _path(mark: Mark, chart: Chart, frame: PlotArea) -> str:
    match mark:
        case Line() if len(mark.x):
            return f'<path {line_look(mark)} d="M{_coordinates(mark.x, mark.y, chart, frame)}"/>'
        case Bundle():
            rows = _pixels(mark.x, mark.y, chart, frame).reshape(len(mark.x), -1)
            curves = "M" + _listed(rows)[1:-1].replace("],[", "M")
            return f'<path class="line hair {mark.colour}" opacity="{mark.opacity:.2f}" d="{curves}"/>'
        case Band() if len(mark.x):
            x, y = np.append(mark.x, mark.x[::-1]), np.append(mark.high, mark.low[::-1])
            return f'<path class="band {mark.colour}" d="M{_coordinates(x, y, chart, frame)}Z"/>'
        case Bars():
            x, y = mark.outline_points()
            kind = "line dashed" if mark.outline else "bars"
            return f'<path class="{kind} {mark.colour}" d="M{_coordinates(x, y, chart, frame)}"/>'
        case Rule() if mark.horizontal and chart.y.low <= mark.at <= chart.y.high:
            at = (1 - chart.y.share(mark.at)) * frame.height * _FINE
            return f'<path class="line rule {mark.colour}" d="M0 {at:.0f}h{frame.width * _FINE}"/>'
        case Rule() if not mark.horizontal and chart.x.low <= mark.at <= chart.x.high:
            at, bottom = chart.x.share(mark.at) * frame.width * _FINE, frame.height * _FINE
            top = 0 if mark.reach is None else (1 - chart.y.share(min(mark.reach, chart.y.high))) * bottom
            return f'<path class="line rule {mark.colour}" d="M{at:.0f} {bottom}V{top:.0f}"/>'
    return ""


def _stems(line: Line, stems: Stems, chart: Chart, frame: PlotArea) -> str:
    """Not clipped, so that a head at an end of the axis shows whole. A round cap on a line of no length is a head."""
    gap = frame.width / max(len(stems.x), 1)
    points = _pixels(stems.x, np.minimum(stems.y, chart.y.high), chart, frame)
    points[:, 0] += round(stems.nudge * min(gap / 4, 7) * _FINE)
    thin = line.stroke.startswith("thin")
    head, width = round(min(gap * 3.5, 70 if thin else 110)), round(min(gap * 2.5, 16 if thin else 28))
    stalks = "".join(f"M{x} {frame.height * _FINE}V{y}" for x, y in points.tolist())
    heads = "".join(f"M{x} {y}h0" for x, y in points.tolist()) if gap > 6 else ""
    return (
        f'<g class="stems {line.colour} {line.stroke}" transform="scale({1 / _FINE})">'
        f'<path stroke-width="{max(width, 5)}" d="{stalks}"/>'
        f'<path class="heads" stroke-width="{head}" d="{heads}"/></g>'
    )


def _handle(handle: Handle, chart: Chart, frame: PlotArea) -> str:
    if not chart.x.low <= handle.x <= chart.x.high:
        return ""
    x, y = chart.x.share(handle.x) * frame.width, max(1 - chart.y.share(handle.y), 0) * frame.height
    return (
        f'<g class="handle" data-pad="{escape(handle.pad)}" transform="translate({x:.1f} {y:.1f})">'
        '<circle r="20"/><circle r="6"/></g>'
    )


def _spot(mark: Dot | Cell, chart: Chart, frame: PlotArea) -> str:
    if not (chart.x.low <= mark.x <= chart.x.high and chart.y.low <= mark.y <= chart.y.high):
        return ""
    x, y = chart.x.share(mark.x) * frame.width, (1 - chart.y.share(mark.y)) * frame.height
    if isinstance(mark, Dot):
        return f'<circle class="dot {mark.colour}" cx="{x:.1f}" cy="{y:.1f}" r="5.5"/>'
    across, down = frame.width / (chart.x.high - chart.x.low), frame.height / (chart.y.high - chart.y.low)
    look = "cell filled" if mark.filled else "cell"
    return (
        f'<g class="{look}"><rect x="{x - across / 2 + 1:.1f}" y="{y - down / 2 + 1:.1f}" '
        f'width="{across - 2:.1f}" height="{down - 2:.1f}" rx="3"/>'
        f'<text x="{x:.0f}" y="{y + 4:.0f}">{escape(mark.text)}</text></g>'
    )
