"""A sweep as `www/sweep-drawing.js` reads it: JSON, deflated, in base64."""

import zlib
from base64 import b64encode
from html import escape
from typing import Any

import numpy as np
import orjson

from explorer.charts import svg
from explorer.charts.axis import CHARACTER
from explorer.charts.sweep import Axes, Outline, Shade, Spot, Sweep, Track, Upright
from explorer.stats.numerics.arrays import Array, Floats

_STEPS = 2000  # in the height of the lowest axis that a stop can be shown on
_ENDLESS = 50 * _STEPS


def packed(sweep: Sweep, width: int, height: int) -> str:
    tops = np.array([each.y.high for each in sweep.axes])
    lowest_tops = np.where(sweep.stays_at, tops[:, None], tops[sweep.axes_at]).min(0)  # at each stop
    units, least = lowest_tops / _STEPS, float(tops.min()) / _STEPS
    whole = {
        "stops": sweep.stops,
        "axes": [_axes(each, width, height) for each in sweep.axes],
        "staysAt": sweep.stays_at.astype(np.uint8),
        "axesAt": sweep.axes_at,
        "tracks": [_track(track, units, least) for track in sweep.tracks],
        "marks": [_mark(mark) for mark in sweep.marks],
        "character": CHARACTER,
    }
    return b64encode(zlib.compress(orjson.dumps(whole, option=orjson.OPT_SERIALIZE_NUMPY), 1)).decode()


def _axes(axes: Axes, width: int, height: int) -> dict[str, Any]:
    area, parts = svg.blank(axes.x, axes.y, width, height)
    limits = axes.x.straight.low, axes.x.straight.high, axes.y.high
    return {"limits": limits, "width": area.width, "height": area.height, "parts": parts, "held": axes.held}


def _track(track: Track | Outline, units: Array, least: float) -> dict[str, Any]:
    """A curve that moves is measured in each stop's `units`, and one that does not in the `least` of them."""
    line = track.line
    look = {"look": svg.line_look(line), "colour": line.colour, "label": escape(line.label)}
    if isinstance(track, Outline):
        return {**look, "outlines": [np.fmin(shares, _ENDLESS / _STEPS).round(4) for shares in track.shares]}
    ends, shares, heights, _ = track.shapes
    if len(heights) == 1:
        units = _rows(least)
    steps = (np.fmin(heights / units[:, None], _ENDLESS) + 0.5).astype(np.int32)
    for _order in range(2):  # a smooth curve's second differences are single digits, which deflate well
        steps[:, 1:] = steps[:, 1:] - steps[:, :-1]
    return {
        **look,
        "ends": np.ascontiguousarray(ends),
        "shares": shares.astype(np.float32),
        "units": units,
        "steps": steps,
    }


def _mark(mark: Shade | Upright | Spot) -> dict[str, Any]:
    match mark:
        case Shade(track, low, high):
            return {"kind": "shade", "track": track, "low": _rows(low), "high": _rows(high)}
        case Upright(at, colour, label, reach):
            return {"kind": "upright", "x": _rows(at), "y": _rows(reach), "colour": colour, "labels": [escape(label)]}
        case Spot(x, y, colour, labels):
            return {"kind": "spot", "x": _rows(x), "y": _rows(y), "colour": colour, "labels": [*map(escape, labels)]}


def _rows(values: Floats) -> Array:
    """JSON has no infinity, and what does not exist is out of sight."""
    return np.fmax(np.fmin(np.ravel(values), 1e300), -1e300)
