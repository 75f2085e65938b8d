"""The forms of a prior that need not be conjugate: drawn, discrete and named."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from explorer.base.formatting import listed, round_up, rounded
from explorer.base.keys import Number
from explorer.base.row_keys import NumberRows, Points, Tagged
from explorer.families.form import Form, Values
from explorer.families.named.kind import Kind
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.drawn import Drawn
from explorer.stats.extent import without_tails

MOST_DRAWN = 200
MOST_DISCRETE = 1001
Range = tuple[float, float]


def round_range(prior: Distribution, within: Range) -> Range:
    """Round ends about a prior; all of a bounded range, unless it is crowded into a corner of that."""
    low, high = without_tails(prior, 0.005).tolist()
    if math.isfinite(within[1]) and high - low > (within[1] - within[0]) / 8:
        return within
    step = _round_step(low, high)
    return max(_tidy(math.floor(low / step) * step), within[0]), min(
        _tidy(math.ceil(high / step) * step), within[1], 1e15
    )


def _round_step(low: float, high: float) -> float:
    return round_up(max(high - low, 1e-9 * abs(low), 1e-12) / 15)


def triangle(low: float, high: float, peak: float | None = None) -> NumberRows:
    return (low, 0.0), (_tidy((low + high) / 2 if peak is None else peak), 1.0), (high, 0.0)


def _triangle_like(prior: Distribution, low: float, high: float) -> NumberRows:
    step = round_up((high - low) / 20)
    peak = prior.modes[0] if len(prior.modes) == 1 else float(prior.quantile(0.5))
    return triangle(low, high, min(max(round(peak / step) * step, low + step), high - step))


def _grid_like(prior: Distribution, low: float, high: float) -> NumberRows:
    return even_grid(low, high, max(round((high - low) / _round_step(low, high)), 1) + 1)


def _grid_above_zero(prior: Distribution, low: float, high: float) -> NumberRows:
    """An SD or a lifetime cannot be 0, and a rate of 0 is seldom meant."""
    return tuple(row for row in _grid_like(prior, low, high) if row[0] > 0)


def step(low: float, high: float) -> NumberRows:
    middle = _tidy((low + high) / 2)
    return (low, 0.0), (middle, 0.0), (middle, 1.0), (high, 1.0)


def level(low: float, high: float) -> NumberRows:
    return (low, 1.0), (high, 1.0)


def _ratios_like(prior: Distribution, *_: float) -> NumberRows:
    """Ratios are spaced evenly in their logarithms, as they are on the axis."""
    low, high = prior.quantile(np.array([0.01, 0.99])).tolist()
    if low == high:
        low, high = low / 2, high * 2
    return tuple((rounded(value, 3, spread=high - low), 1.0) for value in np.geomspace(low, high, 9).tolist())


def _log_triangle_like(prior: Distribution, *_: float) -> NumberRows:
    """Dividing each height by its ratio makes a triangle on the log axis."""
    values = [value for value, _ in _ratios_like(prior)]
    heights = (min(place, len(values) - 1 - place) * values[0] / value for place, value in enumerate(values))
    return tuple((value, rounded(height, 3)) for value, height in zip(values, heights, strict=True))


def ratio_grid(low: float, high: float, count: int) -> NumberRows:
    return tuple((rounded(value, 6, spread=high - low), 1.0) for value in np.geomspace(low, high, count).tolist())


def even_grid(low: float, high: float, count: int) -> NumberRows:
    values = (rounded(value, 10, spread=high - low) for value in np.linspace(low, high, count).tolist())
    return tuple((value if abs(value) > 1e-10 * (high - low) else 0.0, 1.0) for value in values)


def drawn_form(example: Distribution, within: Range, *, is_ratio: bool) -> Form:
    columns = _value(within), Number("height", "Height", 0, 0, 1e15)
    first = _log_triangle_like if is_ratio else _triangle_like
    return _of_points(Drawn.tag, "Drawn", columns, MOST_DRAWN, Drawn, first, example, within)


def discrete_form(example: Distribution, within: Range, *, is_ratio: bool) -> Form:
    columns = _value(within), Number("weight", "Weight", 0, 0, 1e15)
    even = _grid_above_zero if within == (0, math.inf) else _grid_like
    first = _ratios_like if is_ratio else even
    return _of_points("points", "Discrete", columns, MOST_DISCRETE, Discrete.of, first, example, within)


def named_form(kind: Kind, among: Sequence[Kind], example: Distribution, within: Range, label: str) -> Form:
    def start(prior: Distribution) -> Values:
        return ((_like(kind, prior, within) or tuple(key.default for key in kind.parameters),),)

    def express(prior: Distribution) -> Values | None:
        return ((tuple(prior.arguments),),) if prior.tag == kind.tag else None

    patterns = listed((":".join([each.tag, *(key.name for key in each.parameters)]) for each in among), "or")
    key = Tagged("prior", "Prior", start(example)[0], kind.parameters, 1, kind.tag, patterns)
    return Form(kind.tag, label, (key,), lambda rows: kind.build(*rows[0]), express, start)


def _of_points(
    name: str,
    label: str,
    columns: tuple[Number, Number],
    most: int,
    build: Callable[..., Distribution],
    first: Callable[[Distribution, float, float], NumberRows],
    example: Distribution,
    within: Range,
) -> Form:
    def start(prior: Distribution) -> Values:
        return (first(prior, *round_range(prior, within)),)

    def express(prior: Distribution) -> Values | None:
        return (tuple(zip(*prior.arguments, strict=True)),) if prior.tag == name else None

    key = Points(name, f"{label} prior", start(example)[0], columns, most)
    return Form(name, label, (key,), lru_cache(64)(lambda rows: build(*zip(*rows, strict=True))), express, start)


@np.errstate(all="ignore")
def _like(kind: Kind, prior: Distribution, within: Range) -> tuple[float, ...] | None:
    if prior.tag == kind.tag:
        return tuple(rounded(float(value), 6) for value in prior.parameters.values())
    low, high = kind.line.z(prior.quantile(np.array([0.16, 0.84]))).tolist()
    if not 0 < high - low < math.inf or (kind.line.low == 0 and max(-low, high) > 30):
        return None
    values = kind.placed((low + high) / 2, (high - low) / 2)
    values = tuple(rounded(value, 2, spread=high - low) for value in values)
    if not kind.permits(values):
        return None
    if (ends := kind.build(*values).support) == values:  # parameters that are its ends must be possible values
        return max(ends[0], within[0]), min(ends[1], within[1])
    return values


def _value(within: Range) -> Number:
    return Number("value", "Value", 0, max(within[0], -1e15), min(within[1], 1e15))


def _tidy(value: float) -> float:
    return float(f"{value:.13g}") + 0.0
