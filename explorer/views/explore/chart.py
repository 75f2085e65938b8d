"""Explore's main chart."""

import numpy as np

from explorer.base.row_keys import Limits
from explorer.charts.axis import Axis, ratio_axis
from explorer.charts.chart import Chart, Dot, Handle, Mark, Rule
from explorer.charts.density import Curve, centre_rule, density_lines, shaded, value_axis
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.actions import handles
from explorer.scenario.actions.strokes import lift, pad, paint, sketch
from explorer.scenario.file_rows import MOST_FADED
from explorer.scenario.questions import range_ends
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.views import wording
from explorer.views.curves import Component, Curves
from explorer.views.explore import questions

_NARROW = 100  # SDs across the axis
_MOST_LIFTED = 15  # more stems than this are too close to take hold of, and are painted over


def draw(scenario: Scenario, curves: Curves, steady: Steady) -> Chart:
    group = scenario.group
    components, analysis = curves.shown(scenario), curves.own.analysis
    main, behind = _in_order(components), background(scenario, curves)
    every = [*behind, *foreground(components)]
    in_sight, zoomed = covered(scenario, components, every)
    x = _axis_over(scenario, [curve.distribution for curve in in_sight], steady, zoomed=zoomed)
    steady.frozen &= is_editable(scenario)  # a prior that is dragged by a handle needs room to grow
    lines, y = density_lines(every, x, steady, headroom=1.35 if is_editable(scenario) else None)

    fills: list[Mark] = []
    marks: list[Mark] = []
    for component, line in zip(main, lines[len(behind) :], strict=True):
        if line.colour == "likelihood":
            at = scenario.scale.point(analysis.estimate) if analysis.estimate is not None else np.inf
            if x.low <= at <= x.high and len(line.x):
                marks.append(Dot(at, float(np.interp(at, line.x, line.y)), "likelihood"))
        elif component.summary.proper:
            if (x.log or component.summary.mean is not None) and not line.stems:
                marks.append(centre_rule(component.curve, line, x))
            pieces = [range_ends(scenario, component.curve.distribution)] if scenario.asked_range else []
            pieces = pieces or ((component.summary.interval or []) if scenario[k.SHADE] else [])
            fills += [shaded(line, *piece, x) for piece in pieces]
    if (
        group.history
        and k.TRUTH in scenario
        and x.low <= (truth := scenario.scale.point(group.natural(k.TRUTH))) <= x.high
    ):
        marks.append(Rule(truth, "ink", "True value"))
    if (no_effect := marked_no_effect(scenario)) is not None:
        marks.append(Rule(no_effect, "ink", "No effect"))
    marks += questions.marks(scenario, analysis, x, y)
    shown = [
        f"likelihood of {group.described}" if name == "likelihood" else f"{name} {component.natural}"
        for name, component in components.items()
    ]
    description = f"Density chart: {'; '.join(shown)}"
    return Chart(description, x, y, [*fills, *lines, *marks], pad_for(scenario, x, y), _handles(scenario, x))


def marked_no_effect(scenario: Scenario) -> float | None:
    """Return the value of no effect, where there is one and it is not marked already as the tested value."""
    no_effect = scenario.family.no_effect
    return None if scenario[k.NULL] == no_effect else no_effect


def _handles(scenario: Scenario, x: Axis) -> list[Handle]:
    """At the prior's peak, and one width from it on the side that has more room."""
    if not (found := handles.peak_on_axis(scenario)):
        return []
    (peak, width), scale, even = found, scenario.axis_scale, x.straight
    aside = width if even.share(peak) <= 0.5 + 1e-9 else -width
    at_peak, at_side = scale.view(scenario.group.prior).pdf(np.array([peak, peak + aside])).tolist()
    move_side = handles.move_side.order(handles.grip(even.low, even.high, peak, aside))
    move_peak = handles.move_peak.order(handles.grip(even.low, even.high, peak, width))
    return [
        Handle(scale.natural_point(peak + aside), at_side, move_side),
        Handle(scale.natural_point(peak), at_peak, move_peak),
    ]


def zoom_offer(scenario: Scenario, components: dict[str, Component], chart: Chart) -> str:
    if scenario[k.ZOOM] != "all":
        return "all"
    too_narrow = (chart.x.high - chart.x.low) / _NARROW
    narrow = (name for name, part in reversed(components.items()) if (part.summary.sd or too_narrow) < too_narrow)
    return next((name for name in narrow if not components[name].natural.has_atoms), "")


def covered(scenario: Scenario, components: dict[str, Component], curves: list[Curve]) -> tuple[list[Curve], bool]:
    """Those that the axis must reach across, and whether that is the one zoomed to."""
    if (focus := components.get(scenario[k.ZOOM])) and focus.natural.proper:
        return [focus.curve], True
    return [curve for curve in curves if curve.distribution.proper], False


def _axis_over(scenario: Scenario, beliefs: list[Distribution], steady: Steady, *, zoomed: bool) -> Axis:
    scale = scenario.scale
    title = wording.axis_title(scenario, scale)
    is_ratio = scenario.model.is_ratio
    if not beliefs and title in steady.held:  # improper curves have no bulk, so the axis stays
        held = steady.axis(title, *steady.held[title], scenario.axis_scale.kind.support)
        return ratio_axis(held) if is_ratio else held
    return value_axis(
        title,
        beliefs or [scale.view(scenario.family.priors.example)],
        scale.kind.support,
        steady,
        zoomed=zoomed,
        also=[] if zoomed else wanted(scenario),
        log=is_ratio,
    )


def wanted(scenario: Scenario) -> list[float]:
    """Values to keep in sight: no effect, the tested one, and the range that was given to draw in."""
    tested = [scenario.scale.point(scenario.tested)] if k.NULL in scenario else []
    no_effect = [] if scenario.family.no_effect is None else [scenario.family.no_effect]
    return no_effect + tested + list(Limits.ends(scenario[k.SPAN]) if is_editable(scenario) else ())


def _in_order(components: dict[str, Component]) -> list[Component]:
    """The broad grey likelihood goes under the others, so it shows even when one lies exactly on it."""
    return [components[name] for name in ("likelihood", "prior", "posterior") if name in components]


def foreground(components: dict[str, Component]) -> list[Curve]:
    return [component.curve for component in _in_order(components)]


def background(scenario: Scenario, curves: Curves) -> list[Curve]:
    """Pinned priors with their posteriors, and the posteriors before the latest observations."""
    analysis, found = curves.own.analysis, []
    for pin in curves.pins:
        found.append(pin.prior.curve)
        if scenario[k.POSTERIOR] and analysis.observed:
            found.append(pin.posterior.curve)
    if scenario[k.POSTERIOR] and not scenario.group.prior.has_atoms:  # whose stems would only hide each other
        for age, data in enumerate(reversed(scenario.group.history[-MOST_FADED:])):
            earlier = analysis.with_data(data)
            if earlier.observed and earlier.posterior.proper:
                shown = scenario.scale.view(earlier.posterior)
                found.append(Curve(shown, "posterior", "thin", "" if age else "earlier", opacity=0.5 * 0.8**age))
    return found


def is_editable(scenario: Scenario) -> bool:
    """A lesson's stems are its story, and a finger that meant to scroll must not move them."""
    priors = scenario.group.priors
    editable = priors.other_forms[: 1 if scenario[k.LESSON] else 2]
    return scenario.scale.name == priors.scale.name and scenario.group.form in editable


def pad_for(scenario: Scenario, x: Axis, y: Axis) -> str:
    """The top of the chart is given in the prior's own heights, so that the points that are not touched keep theirs."""
    if not is_editable(scenario):
        return ""
    x = x.straight
    values, heights = np.array(scenario[scenario.group.form.keys[0]]).T
    if scenario.group.form is scenario.group.priors.drawn_form:
        return pad(sketch, x.low, x.high, y.high / y.per * float(np.trapezoid(heights, values)))
    if len(values) <= _MOST_LIFTED:
        return pad(lift, x.low, x.high, y.high)
    return pad(paint, x.low, x.high, y.high * float(heights.sum()))
