"""Explore's main chart at every stop of one slider. A browser test holds it to `chart.py`'s, within a pixel."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from explorer.base.formatting import from_log
from explorer.base.keys import Number
from explorer.charts.axis import ratio_axis
from explorer.charts.chart import Chart
from explorer.charts.density import Curve, ends_of, value_range
from explorer.charts.steady import Steady
from explorer.charts.sweep import Axes, Shade, Spot, Sweep, Upright, lay_out
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.stops import Stops, stops_of
from explorer.stats.distributions.stack import unstacked
from explorer.stats.extent import bulks
from explorer.stats.numerics.arrays import Array, Floats
from explorer.views import wording
from explorer.views.curves import Component, Curves
from explorer.views.explore import chart

_OF_MARKS = (k.MASS.name, k.RANGE_FROM.name, k.RANGE_TO.name, k.QUANTILE.name)


def over(scenario: Scenario, name: str, values: Sequence[float], present: Chart, steady: Steady) -> Sweep | None:
    """None where the curves have no closed form. A stop at which one that moves is improper is left out."""
    key = scenario.keys.get(name)
    if not isinstance(key, Number) or not _can_sweep(scenario, key):
        return None
    if key in scenario.family.data.totals[:2]:
        scenario = scenario.showing(history=())  # which a change of the totals ends
    stops = stops_of(scenario, key, values)
    while len(stops.each) > 1:
        curves = Curves.of(scenario, stops.analysis, Steady())
        components = curves.shown(scenario)
        every = [*chart.background(scenario, curves), *chart.foreground(components)]
        beliefs = (curve.distribution for curve in every)
        if not (flawed := next((each for each in beliefs if each.is_column and not each.proper), None)):
            return _sweep(stops, curves, every, Axes(present.x, present.y, dict(steady.held)))
        stops = replace(stops, each=[*compress(stops.each, (one.proper for one in unstacked(flawed, len(stops.each))))])
    return None


def _can_sweep(scenario: Scenario, key: Number) -> bool:
    group = scenario.group
    is_datum = key in scenario.family.data.sufficient
    return (
        (is_datum or key in group.form.keys or key.name in _OF_MARKS)
        and all(map(scenario.model.is_conjugate, (group.prior, *(group.pins if is_datum else ()))))
        and not any(pin.has_atoms for pin in group.pins)
        and not (scenario[k.SHADE] and scenario[k.INTERVAL] != k.INTERVAL.default and not scenario.asked_range)
        and not (group.form.takes_sigma or k.TRUNCATE in scenario)
        and not (group.history and key is scenario.family.data.known)
    )


def _sweep(stops: Stops, curves: Curves, every: list[Curve], present: Axes) -> Sweep | None:
    scenario, components = stops.scenario, curves.shown(stops.scenario)
    start = sum(stop.value < scenario[stops.key] for stop in stops.each)
    # The browser scales what it is sent in straight lines, so a ratio's sweep is laid out in logarithms.
    drawn = [_on_axis(scenario, curve) for curve in every]
    ranges = _ranges(scenario, *chart.covered(scenario, components, every))
    sweep = lay_out(stops.handles, start, drawn, present._replace(x=present.x.straight), ranges)
    if present.x.log:
        sweep.axes = [present, *(each._replace(x=ratio_axis(each.x)) for each in sweep.axes[1:])]
    for place, curve in enumerate(every):
        if curve.colour in components and curve is components[curve.colour].curve:
            sweep.marks += _marks_of(stops, place, drawn[place])
    sweep.marks += _question_marks(stops, curves.own.prior, curves.own.posterior)
    return sweep


def _on_axis(scenario: Scenario, curve: Curve) -> Curve:
    return curve.in_logs if scenario.model.is_ratio else curve


def _along_axis(scenario: Scenario, shown: Floats) -> Floats:
    """Return the places of values that are on the chart's scale."""
    return scenario.axis_scale.points(np.maximum(shown, 0)) if scenario.model.is_ratio else shown


def _ranges(scenario: Scenario, covered: list[Curve], zoomed: bool) -> Array | None:
    """The lowest and highest value that must be in sight at each stop; None if the x axis does not move."""
    within, covered = scenario.axis_scale.kind.support, [_on_axis(scenario, curve) for curve in covered]
    moving = [curve.distribution for curve in covered if curve.distribution.is_column]
    still = [curve.distribution for curve in covered if not curve.distribution.is_column]
    if not moving or (math.isfinite(within[1]) and not zoomed):
        return None
    still_ends = ends_of(still, [] if zoomed else np.ravel(_along_axis(scenario, np.array(chart.wanted(scenario)))))
    moving_ends = np.hstack([bulks(belief) for belief in moving]).clip(-1e149, 1e149).tolist()
    return np.array([value_range(ends + still_ends, within, zoomed=zoomed) for ends in moving_ends])


def _marks_of(stops: Stops, place: int, curve: Curve) -> Iterator[Shade | Upright | Spot]:
    scenario, belief = stops.scenario, curve.distribution
    if curve.colour == "likelihood":
        estimates = (scenario.model.estimate(stop.data) for stop in stops.each[: None if belief.is_column else 1])
        at = scenario.axis_scale.points(np.array([[math.nan if each is None else each] for each in estimates]))
        with np.errstate(all="ignore"):
            yield Spot(at, belief.pdf(at), curve.colour)
    elif belief.proper:
        with np.errstate(all="ignore"):
            yield Upright(
                belief.mean,
                curve.colour,
                "median" if scenario.model.is_ratio else "mean",
                reach=belief.pdf(belief.mean),
            )
        if scenario.asked_range:
            yield Shade(place, *(_along_axis(scenario, stops[key]) for key in (k.RANGE_FROM, k.RANGE_TO)))
        elif scenario[k.SHADE]:
            tail = (1 - stops[k.MASS]) / 2
            yield Shade(place, belief.quantile(tail), belief.quantile(tail, upper=True))


def _question_marks(stops: Stops, prior: Component, posterior: Component) -> Iterator[Upright | Spot]:
    scenario, is_observed = stops.scenario, stops.analysis.observed
    if scenario.group.history and k.TRUTH in scenario:
        yield Upright(scenario.axis_scale.point(scenario.group.natural(k.TRUTH)), "ink", "True value")
    if (no_effect := chart.marked_no_effect(scenario)) is not None:
        yield Upright(scenario.axis_scale.point(no_effect), "ink", "No effect")
    before, after = _on_axis(scenario, prior.curve), _on_axis(scenario, posterior.curve)
    current = (after if scenario[k.POSTERIOR] and is_observed else before).distribution
    if (k.QUANTILE in scenario or stops.key.name == k.QUANTILE.name) and current.proper:
        label = "" if stops.key.name == k.QUANTILE.name else f"{wording.stated_percent(scenario[k.QUANTILE])} below"
        yield Upright(current.quantile(stops[k.QUANTILE]), "ink", label)
    if k.NULL in scenario:
        yield Upright(at := scenario.axis_scale.point(scenario.tested), "ink", "Tested")
        for curve in (before, after)[: 1 + is_observed]:
            if prior.natural.proper:
                logs = np.ravel(curve.distribution.logpdf(at))
                labels = [from_log(log, 3) if math.isfinite(log) else "" for log in logs.tolist()]
                yield Spot(at, np.where(np.isfinite(logs), np.exp(logs.clip(max=700)), np.inf), curve.colour, labels)
