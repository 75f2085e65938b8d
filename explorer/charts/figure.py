"""The drawer for files: the same charts through matplotlib, fit for a paper or a slide."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from explorer.charts import fonts
from explorer.charts.axis import ticks
from explorer.charts.chart import Band, Bars, Bundle, Cell, Chart, Dot, Line, Mark, Rule
from explorer.charts.labels import place

_COLOURS = {
    "prior": "#c62f2f",
    "likelihood": "#666d77",
    "posterior": "#1c5fbf",
    "ink": "#1e232b",
    "one": "#a35a00",
    "two": "#14774f",
    "three": "#8145b5",
    "four": "#0b7185",
    "five": "#b02f7a",
}
_STROKES: dict[str, dict[str, Any]] = {
    "solid": {"linewidth": 2},
    "dashed": {"linewidth": 2, "linestyle": (0, (3.3, 2))},
    "dotted": {"linewidth": 2.2, "linestyle": (0, (0.1, 2)), "dash_capstyle": "round"},
    "broad": {"linewidth": 5, "alpha": 0.45},
    "thin": {"linewidth": 1.1},
    "thin-dashed": {"linewidth": 1.1, "linestyle": (0, (4, 2.5))},
}
_TYPE_POINTS = 10
_PIXELS_PER_INCH = 98  # at which the label placer's character width suits that type
_TEXT: dict[str, Any] = {
    "parse_math": False,
    "usetex": False,
    "fontsize": _TYPE_POINTS,
}  # a "$" in a name is a dollar sign


def render(charts: Sequence[Chart], format: str) -> bytes:
    """`format` is png, svg or pdf. Two charts share a row; with more, the first has a row to itself."""
    below = [[n, min(n + 1, len(charts) - 1)] for n in range(1, len(charts), 2)]
    places = [list(range(len(charts)))] if len(charts) < 3 else [[0, 0], *below]
    heights = [4.2, *[2.1] * (len(places) - 1)]
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(9 if len(charts) == 2 else 7.5, sum(heights)), layout="constrained")
        panels = figure.subplot_mosaic(places, height_ratios=heights)  # type: ignore[arg-type]
        lacking = "".join(draw(chart, panels[index]) for index, chart in enumerate(charts))
        # matplotlib would embed any font as TrueType, which some readers then refuse.
        mpl.rcParams["pdf.fonttype"] = 42 if fonts.are_truetype(figure.findobj(Text)) else 3
        contents = io.BytesIO()
        figure.savefig(contents, format=format, dpi=300)
    if format != "svg":  # which holds text, for the reader's own fonts
        fonts.warn_of(lacking)
    return contents.getvalue()


def draw(chart: Chart, axes: Axes) -> str:
    """Returns the characters that no font has."""
    box = axes.get_window_extent()
    width, height = (side / axes.figure.dpi * _PIXELS_PER_INCH for side in (box.width, box.height))
    axes.set_xscale("log" if chart.x.log else "linear")
    axes.set_yscale("log" if chart.y.log else "linear")
    for mark in chart.marks:
        _draw_mark(mark, chart, axes)
    for axis, own, room in ((axes.xaxis, chart.x, width), (axes.yaxis, chart.y, height)):
        marked = ticks(own, room, upright=axis is axes.yaxis)
        axis.set_ticks([value for value, _ in marked], [text for _, text in marked], **_TEXT)
        axis.set_label_text(own.label, **_TEXT)
    axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    for label in place(chart, width, height):
        axes.text(
            label.x / width,
            1 - label.y / height,
            label.text,
            transform=axes.transAxes,
            color=_COLOURS[label.colour],
            ha="center",
            va="center",
            in_layout=False,
            bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 1},
            **_TEXT,
        )
    return fonts.cover(axes.findobj(Text))


def _draw_mark(mark: Mark, chart: Chart, axes: Axes) -> None:
    def capped(y: np.ndarray) -> np.ndarray:
        reach = chart.y.high - chart.y.low
        return np.clip(y, chart.y.low - 2 * reach, chart.y.high + 2 * reach)

    if isinstance(mark, Cell):
        face, ink = (_COLOURS["posterior"], "white") if mark.filled else ("#f1f0ec", _COLOURS["ink"])
        axes.add_patch(Rectangle((mark.x - 0.48, mark.y - 0.47), 0.96, 0.94, facecolor=face))
        axes.text(mark.x, mark.y, mark.text, color=ink, ha="center", va="center", **_TEXT)
        return
    colour = _COLOURS[mark.colour]
    match mark:
        case Line():
            style = {"alpha": mark.opacity, **_STROKES[mark.stroke]}
            axes.plot(mark.x, capped(mark.y), color=colour, label=mark.label or None, **style)
            if stems := mark.stems:
                gap = (chart.x.high - chart.x.low) / max(len(stems.x), 20)
                x, size = stems.x + stems.nudge * gap / 4, min(160 / max(len(stems.x), 1), 6)
                style = {"linewidth": min(style["linewidth"], size / 2), "linestyle": style.get("linestyle", "solid")}
                axes.add_collection(
                    LineCollection(
                        [[(at, 0), (at, y)] for at, y in zip(x, stems.y, strict=True)], colors=colour, **style
                    )
                )
                face = "white" if "dashed" in mark.stroke else colour
                axes.plot(x, stems.y, "o", color=colour, markerfacecolor=face, markersize=size, clip_on=False)
        case Bundle():
            segments = list(np.stack((mark.x, capped(mark.y)), -1))
            axes.add_collection(LineCollection(segments, colors=colour, linewidths=0.7, alpha=mark.opacity))
        case Band():
            axes.fill_between(mark.x, capped(mark.low), capped(mark.high), color=colour, alpha=0.14, linewidth=0)
        case Bars(outline=True):
            axes.plot(*mark.outline_points(), color=colour, **_STROKES["dashed"])
        case Bars():
            axes.fill(*mark.outline_points(), facecolor=(colour, 0.3), edgecolor=(colour, 0.6), linewidth=0.6)
        case Rule():
            top = chart.y.high if mark.reach is None else min(mark.reach, chart.y.high)
            ends = (
                ((chart.x.low, chart.x.high), (mark.at,) * 2)
                if mark.horizontal
                else ((mark.at,) * 2, (chart.y.low, top))
            )
            axes.plot(*ends, color=colour, linewidth=0.9, alpha=0.8, linestyle=":" if mark.colour == "ink" else "-")
        case Dot():
            inside = chart.x.low <= mark.x <= chart.x.high and chart.y.low <= mark.y <= chart.y.high
            axes.plot(mark.x, mark.y, "o", color=colour, markeredgecolor="white", markersize=8, clip_on=not inside)
