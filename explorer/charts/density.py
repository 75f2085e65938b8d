"""Densities as chart marks: smooth at any width, at true height, and unflattened by infinite ends."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from explorer.base.formatting import number, rounded
from explorer.charts.axis import Axis, ratio_axis
from explorer.charts.chart import Band, Bundle, Line, Rule, Stems, Stroke
from explorer.charts.steady import RATIO_LOGS, Steady
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.extent import bulk, bulks, rough_ends
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.scales import LOG_RATIO

_ACROSS = np.linspace(0, 1, 41)
_CORE = np.linspace(0, 1, 121)
_TOWARDS_END = np.geomspace(1e-6, 0.06, 18)
_BEYOND = np.array([0.03, 0.07, 0.13, 0.2, 0.3, 0.45, 0.7, 1.2, 3, 1e30])  # the core, out to any axis
_END_MARGIN = 0.02  # of the axis: an infinite end counts only beyond it
HEADROOM = 1.1
OF_LOG = "Density of the logarithm"
_MOST_CORNERS = 1000  # More, as in a pool of drawn priors, would be under a pixel apart.
_MOST_RESOLVED = 6  # components that get their own points


class Shape(NamedTuple):
    points: Array
    heights: Array  # their logarithms, if the density is improper
    top: float  # the height that must show


class Shapes(NamedTuple):
    """Of a column of densities, each on the same `shares` of the way between its own `ends`."""

    ends: Array
    shares: Array
    heights: Array
    tops: Array


@dataclass
class Curve:
    distribution: Distribution
    colour: str
    stroke: Stroke = "solid"
    label: str = ""
    opacity: float = 1.0
    _latest: tuple[Axis, Shape] | None = field(default=None, init=False, repr=False)

    @cached_property
    def in_logs(self) -> "Curve":
        """The curve of a ratio's logarithm, which is what a log axis shows."""
        return replace(self, distribution=LOG_RATIO.view(self.distribution))

    def shape(self, x: Axis) -> Shape:
        """Worked out once for as long as the axis holds still. On a log axis, its points are logarithms."""
        if x.log:
            return self.in_logs.shape(x.straight)
        if not self._latest or self._latest[0] != x:
            self._latest = x, _shape(self.distribution, x)
        return self._latest[1]


def value_axis(
    label: str,
    beliefs: Iterable[Distribution],
    within: tuple[float, float],
    steady: Steady,
    *,
    zoomed: bool = False,
    also: Iterable[float] = (),
    log: bool = False,
) -> Axis:
    """Covers the bulk of each proper belief; unless `zoomed`, all of a bounded range."""
    if log:
        ends = [*ends_of(map(LOG_RATIO.view, beliefs)), *(math.log(value) for value in also if 0 < value < math.inf)]
        low, high = np.clip((min(ends), max(ends)), *RATIO_LOGS).tolist()
        return ratio_axis(steady.axis(label, low, high, RATIO_LOGS))
    floor, ceiling = within
    if math.isfinite(ceiling) and not zoomed:
        return Axis(label, floor, ceiling)
    return steady.axis(label, *value_range(ends_of(beliefs, also), within, zoomed=zoomed), within)


def ends_of(beliefs: Iterable[Distribution], also: Iterable[float] = ()) -> list[float]:
    """The values that an axis must reach to show these beliefs, and `also` those values."""
    return [end for each in beliefs for end in _with_margin(each)] + [x for x in also if math.isfinite(x)]


def value_range(ends: Sequence[float], within: tuple[float, float], *, zoomed: bool) -> tuple[float, float]:
    """What an axis must show to reach these values. It starts at 0 if they come near that."""
    floor, ceiling = within
    low, high = max(min(ends), floor), min(max(ends), ceiling, 1e150)
    if floor == 0 and low < high / (20 if zoomed else 3):
        low = 0
    return min(low, ceiling - 1e-11), high


def _with_margin(belief: Distribution) -> tuple[float, float]:
    """An abrupt end needs room beyond it, to be seen as one and to be drawn on."""
    low, high = bulk(belief)
    margin = ((high - low) or abs(low) or 1) / 7 if belief.breaks or belief.has_atoms else 0
    return low - margin, high + margin


def density_lines(
    curves: Sequence[Curve],
    x: Axis,
    steady: Steady,
    at_least: float = 0,
    *,
    headroom: float | None = None,
    name: str = "",
    on: Axis | None = None,
    label: str = "Density",
) -> tuple[list[Line], Axis]:
    """The lines, and the axis that shows every finite peak whole; or else the lines `on` another axis.

    Beside stems the axis is of probability, and a density is shown per gap between the stems.
    """
    if x.log:
        in_logs = [curve.in_logs for curve in curves]
        found, y = density_lines(
            in_logs, x.straight, steady, at_least, headroom=headroom, name=name, on=on, label=OF_LOG
        )
        return list(map(exponentiated, found)), y
    with_stems = [curve for curve in curves if curve.distribution.has_atoms]
    per = on.per if on else _gap(with_stems[0].distribution, x) if with_stems else 1.0
    values = next((c.distribution.atoms.values for c in with_stems if _is_discrete_prior(c)), None)
    lines, top, label = [], at_least * per, "Probability" if with_stems else label
    for curve in curves:
        (points, heights, peak), belief, factor = curve.shape(x), curve.distribution, per
        if values is not None and curve.colour == "likelihood" and belief.proper:
            factor = 1 / max(float(belief.pdf(values[np.isfinite(values)]).sum()), peak, 1e-30)
        elif with_stems and len(points):
            label = f"Probability (curves: per {number(per)})"
        line = Line(
            points,
            heights * factor if belief.proper else heights,
            curve.colour,
            curve.stroke,
            curve.label,
            curve.opacity,
        )
        line.value_at = _scaled(belief.pdf, factor) if belief.proper and len(points) else None
        if belief.has_atoms and belief.proper:
            inside = (x.low <= belief.atoms.values) & (belief.atoms.values <= x.high)
            nudge = with_stems.index(curve) - (len(with_stems) - 1) / 2
            line.stems = Stems(belief.atoms.values[inside], belief.atoms.probabilities[inside], nudge)
            top = max(top, float(line.stems.y.max(initial=0)))
        top = max(top, peak * factor)
        lines.append(line)
    top = (headroom or HEADROOM) * (top if top > 1e-140 else 2 * per / (x.high - x.low))
    y = on or Axis(
        label, 0, steady.limits(name or label, 0, min(top, max(1.05, top / 1.3)) if with_stems else top)[1], per=per
    )
    for curve, line in zip(curves, lines, strict=True):
        if not curve.distribution.proper and len(line.x):
            # An improper density has a shape but no height, so it is given one that shows.
            inner = np.interp(x.low + _ACROSS[2:-2] * (x.high - x.low), line.x, np.clip(line.y, -1e300, 1e300))
            level = max(float(np.median(inner)), inner.max() - 1.5)
            line.y = y.high / 5 * np.exp(np.minimum(line.y - level, 10))
            line.stroke, line.label = "dotted", line.label and f"{line.label} (improper)"
    return lines, y


def exponentiated(line: Line) -> Line:
    """Return a line that was worked out in logarithms, for a log axis."""
    at_log, stems = line.value_at, line.stems
    return replace(
        line,
        x=np.exp(line.x),
        value_at=(lambda ratio: at_log(math.log(ratio))) if at_log else None,
        stems=stems and replace(stems, x=np.exp(stems.x)),
    )


def _gap(belief: Distribution, x: Axis) -> float:
    values = belief.atoms.values
    gaps = np.diff(values[np.isfinite(values)])
    return rounded(min(float(np.median(gaps)) if len(gaps) else math.inf, (x.high - x.low) / 10), 1)


def _is_discrete_prior(curve: Curve) -> bool:
    """Beside one, the likelihood is scaled to sum to 1 over its values, as far as that keeps it below 1."""
    return curve.colour == "prior" and not curve.distribution.continuous


def _scaled(density: Callable[[float], Array], factor: float) -> Callable[[float], Array]:
    return density if factor == 1 else lambda x: factor * density(x)


def bundle(stack: Distribution, x: Axis, colour: str, opacity: float) -> Bundle:
    """Every member by itself, each on points across its own width."""
    if x.log:
        found = bundle(LOG_RATIO.view(stack), x.straight, colour, opacity)
        return replace(found, x=np.exp(found.x))
    low, high = rough_ends(stack, 1e-4).clip(x.low, x.high)
    points = low + (high - low) * _ACROSS[:, None]
    return Bundle(points.T, np.exp(np.minimum(stack.logpdf(points), 600)).T, colour, opacity)


def shaded(line: Line, low: float, high: float, axis: Axis) -> Band:
    if not len(line.x):  # only stems, so a strip under those in the range, which cannot pass for an area
        assert line.stems
        shares = np.clip(axis.share(np.array([low, high])) + np.array([-0.01, 0.01]), 0, 1)
        ends = np.array([axis.value(share) for share in shares])
        return Band(ends, np.zeros(2), np.full(2, line.stems.y.max(initial=0) / 12), line.colour)
    low, high = (min(max(end, line.x[0]), line.x[-1]) for end in (low, high))
    x = np.concatenate(([low], line.x[(line.x > low) & (line.x < high)], [high]))
    return Band(x, np.zeros(len(x)), np.interp(x, line.x, line.y), line.colour)


def centre_rule(curve: Curve, line: Line, x: Axis) -> Rule:
    """Return a rule at the mean, or on a log axis at the median."""
    at = float(curve.distribution.quantile(0.5) if x.log else curve.distribution.mean)
    reach = float(line.value_at(at)) if line.value_at and x.low <= at <= x.high else 0
    return Rule(at, curve.colour, "median" if x.log else "mean", reach)


def _shape(belief: Distribution, x: Axis) -> Shape:
    smooth = belief.continuous
    if not smooth or (belief.is_mixture and not belief.proper):
        return Shape(np.empty(0), np.empty(0), 0)
    points = _points(smooth, x)
    logs = belief.logpdf(points)
    if not belief.proper:
        return Shape(points, logs, 0)
    heights = np.exp(np.minimum(logs, 600))
    return Shape(points, heights, _height(smooth, points, heights, x))


def stacked_shapes(column: Distribution, widest: Axis, x: Axis) -> Shapes:
    """`_shape` for many at once, with `x` the axis that an infinite end is judged on."""
    floor, ceiling = column.support
    low, high = (np.clip(end, widest.low, widest.high) for end in np.broadcast_arrays(*_core(column)))
    is_out_of_sight = low >= high  # so that only a tail shows, which runs right across
    low, high = np.where(is_out_of_sight, widest.low, low), np.where(is_out_of_sight, widest.high, high)
    pieces = [_CORE, -_BEYOND, 1 + _BEYOND]
    if column.heavy_tailed and floor >= 0:
        least = min(max((bulks(column)[:, :1] / 3 / high).min(), 1e-30), 0.01)
        pieces.append(np.geomspace(least, 0.3, min(round(-40 * math.log10(least)), 300)))
    pieces += [_TOWARDS_END] * bool((low == floor).any()) + [1 - _TOWARDS_END] * bool((high == ceiling).any())
    shares = np.sort(np.concatenate(pieces))
    points = (low + (high - low) * shares).clip(widest.low, widest.high)
    points[:, shares == 1] = high  # which rounding may miss
    heights = np.exp(np.minimum(column.logpdf(points), 600))
    counted = heights
    if (endless := heights[:, [0, -1], None] > 1e200).any():
        along = x.share(points)
        counted = heights * ~((along < _END_MARGIN) & endless[:, 0] | (along > 1 - _END_MARGIN) & endless[:, 1])
    return Shapes(np.hstack((low, high)), shares, heights, counted.max(1))


def _points(belief: Distribution, x: Axis) -> Array:
    span = x.high - x.low
    pieces = [x.low + span * _ACROSS]
    if belief.proper:
        parts = belief.components
        many = len(parts) > _MOST_RESOLVED
        for part in [] if many else [part for weight, part in parts if weight]:
            low, high = map(float, _core(part))
            low, high = max(low, x.low), min(high, x.high)
            if low < high:
                pieces.append(low + (high - low) * _CORE)
                if part.heavy_tailed and high > 1e-200 and part.support[0] >= 0:
                    pieces.append(np.geomspace(max(low, bulk(part)[0] / 3, high * 1e-12), high, 100))
                    pieces.append(high + (high - low) * _BEYOND)
                if not part.parameters and 1 < len(marks := np.sort(part.landmarks)) < 30:  # it may have a narrow peak
                    pieces.append(np.interp(np.arange(0, len(marks) - 1, 1 / 6), np.arange(len(marks)), marks))
        if many:
            pieces.append(x.low + span * np.linspace(0, 1, 201))
            assert isinstance(belief, Mixture)
            means, widths = belief.means, np.asarray(belief.stack.sd)
            narrow = widths < span / 100
            pieces.append((means[narrow] + widths[narrow] * np.linspace(-4, 4, 9)[:, None]).ravel())
        elif len(parts) == 1 or any(part.is_mixture for _, part in parts):
            # Other mixtures are spared the search, since their components' own points resolve every peak.
            pieces.append(np.array(belief.modes))
        if 0 < len(belief.breaks) <= _MOST_CORNERS:  # so that a jump is drawn upright, and a corner sharp
            pieces.append(belief.beside_breaks)
    else:
        pieces += [x.low + span * _CORE, belief.beside_breaks]
    # Shapes near or below 1 bend sharply at an end of the range.
    floor, ceiling = belief.support
    first = pieces[1] if len(pieces) > 1 and len(pieces[1]) > 2 else pieces[0]
    if first[0] == floor:
        pieces.append(floor + (first[-1] - floor) * _TOWARDS_END)
    if first[-1] == ceiling:
        pieces.append(ceiling - (ceiling - first[0]) * _TOWARDS_END)
    points = np.concatenate(pieces)
    points.sort()
    return points[points.searchsorted(x.low) : points.searchsorted(x.high, "right")]


def _core(belief: Distribution) -> tuple[Floats, Floats]:
    if belief.heavy_tailed or belief.support[0] < 0:
        low, high = np.hsplit(bulks(belief), 2) if belief.is_column else bulk(belief)
        return low - 0.3 * (high - low), high + 0.3 * (high - low)
    # A cheaper rule that skew can only stretch away from the nearer end.
    mean, sd, (floor, ceiling) = belief.mean, belief.sd, belief.support
    below, above = (sd * (4.5 + 4 * sd / np.maximum(room, sd)) for room in (ceiling - mean, mean - floor))
    return mean - below, mean + above


def _height(belief: Distribution, points: Array, heights: Array, x: Axis) -> float:
    left_finite, right_finite = heights[0] < 1e200, heights[-1] < 1e200
    if left_finite and right_finite and belief.parameters and len(belief.modes) < 2 and not belief.heavy_tailed:
        return float(heights.max())
    shares = x.share(points)
    if left_finite and right_finite:
        # A spike hard against an end, such as a wide logit-normal's, is as good as infinite.
        inner = float(heights[(shares >= _END_MARGIN) & (shares <= 1 - _END_MARGIN)].max(initial=0))
        is_spike = heights.max() > 20 * inner and abs(shares[heights.argmax()] - 0.5) > 0.499
        is_spike = is_spike and belief.between(x.value(_END_MARGIN), x.value(1 - _END_MARGIN)) > 0.01
        return inner if is_spike and not belief.is_mixture else float(heights.max())
    counted = ((shares >= _END_MARGIN) | left_finite) & ((shares <= 1 - _END_MARGIN) | right_finite)
    modes = belief.modes if len(belief.components) <= _MOST_RESOLVED else ()
    inner_peaks = [float(belief.pdf(mode)) for mode in modes if x.low < mode < x.high]
    return max([float(heights[counted].max(initial=0)), *inner_peaks])
