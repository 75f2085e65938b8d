"""Explore: prior, scaled likelihood and posterior, with their figures."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.base.formatting import number, percent
from explorer.charts.axis import Steady
from explorer.charts.chart import SERIES, Chart, Dot, Mark, Rule
from explorer.charts.density import Curve, density_lines, mean_rule, shaded, value_axis
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Belief, Mixture
from explorer.stats.summary import Summary, summarise
from explorer.views import wording
from explorer.views.sheet import Notes, Row, Sheet, Table

_FADED = 10
_NARROW = 100  # SDs across the axis


@dataclass
class Component:
    """One of the three main curves, on the chosen scale."""

    curve: Curve
    natural: Belief
    summary: Summary


def show(scenario: Scenario, steady: Steady, *, with_sample_size: bool = True) -> Sheet:
    components = _components(scenario)
    chart = _chart(scenario, components, steady)
    return Sheet(
        charts=[chart],
        zoom=_zoom_offer(scenario, components, chart),
        sentence=_sentence(scenario, components) + _range_sentence(scenario, components),
        blocks=[_table(scenario, components, with_sample_size), *_pin_table(scenario), _notes(scenario, components)],
    )


_remembered_summary = lru_cache(maxsize=512)(summarise)  # a drag leaves most curves as they were


def _summary(scenario: Scenario, belief: Belief) -> Summary:
    summary_of = summarise if isinstance(belief, Mixture) else _remembered_summary
    return summary_of(belief, scenario[k.MASS], scenario[k.INTERVAL])


def _components(scenario: Scenario) -> dict[str, Component]:
    def component(natural: Belief, curve: Curve) -> Component:
        curve.belief = scenario.scale.view(natural)
        return Component(curve, natural, _summary(scenario, curve.belief))

    components = {"prior": component(scenario.prior, Curve(scenario.prior, "prior", "solid", "Prior"))}
    if scenario.observed:
        scaled = scenario.family.update(scenario.scale.flat, scenario.data)
        components["likelihood"] = component(scaled, Curve(scaled, "likelihood", "broad", "Likelihood"))
    if scenario[k.POSTERIOR]:
        curve = Curve(scenario.posterior, "posterior", "dashed", "Posterior")
        components["posterior"] = component(scenario.posterior, curve)
    return components


def _background(scenario: Scenario) -> list[Curve]:
    """Pinned priors with their posteriors, and the posteriors before the latest observations."""
    family, view = scenario.family, scenario.scale.view
    curves = []
    for place, (pin, colour) in enumerate(zip(scenario.pins, SERIES, strict=False), 1):
        curves.append(Curve(view(pin), colour, "thin", f"Pin {place}"))
        if scenario[k.POSTERIOR] and scenario.observed:
            curves.append(Curve(view(family.posterior(pin, scenario.data)), colour, "thin-dashed"))
    if scenario[k.POSTERIOR]:
        for age, data in enumerate(reversed(scenario.history[-_FADED:])):
            earlier = family.posterior(scenario.prior, data)
            if earlier.proper and family.observed(data):
                curves.append(Curve(view(earlier), "posterior", "thin", opacity=0.5 * 0.8**age))
    return curves


def _chart(scenario: Scenario, components: dict[str, Component], steady: Steady) -> Chart:
    # The broad grey likelihood goes under the others, so it shows even when one lies exactly on it.
    main = [components[name] for name in ("likelihood", "prior", "posterior") if name in components]
    background = _background(scenario)
    curves = [*background, *(component.curve for component in main)]
    focus = components.get(scenario[k.ZOOM])
    zoomed = focus is not None and focus.summary.proper
    covered = [focus.curve.belief] if focus and zoomed else [c.belief for c in curves if c.belief.proper]
    title = wording.axis_title(scenario, scenario.scale)
    x = value_axis(title, covered or [scenario.scale.view(scenario.family.example)], steady, zoomed=zoomed)
    lines, y = density_lines(curves, x, steady)

    fills: list[Mark] = []
    marks: list[Mark] = []
    for component, line in zip(main, lines[len(background) :], strict=True):
        if line.colour == "likelihood":
            estimate = scenario.family.estimate(scenario.data)
            at = scenario.scale.point(estimate) if estimate is not None else np.inf
            if x.low <= at <= x.high:
                marks.append(Dot(at, float(np.interp(at, line.x, line.y)), "likelihood"))
        elif component.summary.proper:
            if component.summary.mean is not None:
                marks.append(mean_rule(component.curve, line))
            if scenario.asked_range:
                fills.append(shaded(line, *scenario.asked_range))
            elif scenario[k.SHADE]:
                fills += [shaded(line, *piece) for piece in component.summary.interval or ()]
    if (
        scenario.history
        and k.TRUTH in scenario
        and x.low <= (truth := scenario.scale.point(scenario.natural(k.TRUTH))) <= x.high
    ):
        marks.append(Rule(truth, "ink", "True value"))
    shown = [
        f"likelihood of {scenario.describe(scenario.data)}" if name == "likelihood" else f"{name} {component.natural}"
        for name, component in components.items()
    ]
    return Chart(f"Density chart: {'; '.join(shown)}", x, y, [*fills, *lines, *marks])


def _zoom_offer(scenario: Scenario, components: dict[str, Component], chart: Chart) -> str:
    if scenario[k.ZOOM] != "all":
        return "all"
    too_narrow = (chart.x.high - chart.x.low) / _NARROW
    narrow = [name for name, part in components.items() if (part.summary.sd or too_narrow) < too_narrow]
    return narrow[-1] if narrow else ""


def _table(scenario: Scenario, components: dict[str, Component], with_sample_size: bool) -> Table:
    headings = ["Component", "Parameters", "Mean", "SD", "Mode", "Median", wording.interval_heading(scenario)]
    rows = []
    for name, component in components.items():
        if name == "likelihood":
            cells = ["Data (likelihood)", scenario.describe(scenario.data)]
            size, lacking = scenario.data.size, "The likelihood has no finite area on this scale"
        else:
            cells = [component.curve.label, str(component.natural)]
            size, lacking = wording.sample_size(scenario, component.natural), "Improper: its area is infinite"
        cells += wording.summary_cells(component.summary) if component.summary.proper else [lacking]
        rows.append(Row([*cells[:2], number(size), *cells[2:]] if with_sample_size else cells, name))
    if not scenario.observed:
        rows.insert(1, Row(["Data", "None yet"], "likelihood"))
    if with_sample_size:
        headings.insert(2, "Sample size")
    return Table(f"Results{_on_scale(scenario)}", headings, rows)


def _on_scale(scenario: Scenario) -> str:
    plain = scenario.scale.is_natural and len(scenario.family.judged_scales) == 1
    return "" if plain else f" on the {scenario.scale.label} scale"


def _pin_table(scenario: Scenario) -> list[Table]:
    rows = []
    for place, (pin, colour) in enumerate(zip(scenario.pins, SERIES, strict=False), 1):
        posterior = scenario.family.posterior(pin, scenario.data)
        summary = _summary(scenario, scenario.scale.view(posterior))
        cells = wording.summary_cells(summary) if summary.proper else ["Improper"]
        rows.append(Row([f"Pin {place}", str(pin), str(posterior), *cells[:2], *cells[4:]], colour))
    headings = ["Pinned", "Prior", "Posterior", "Mean", "SD", wording.interval_heading(scenario)]
    return [Table(f"Posteriors of the pinned priors{_on_scale(scenario)}", headings, rows)] if rows else []


def _sentence(scenario: Scenario, components: dict[str, Component]) -> str:
    updated = scenario.observed and "posterior" in components
    current = components["posterior" if updated else "prior"]
    estimate = scenario.family.estimate(scenario.data)
    if not current.summary.proper:
        if updated:
            return (
                f"With {scenario.describe(scenario.data)} the posterior, {current.natural}, is still improper: "
                "its area is infinite, so it gives no estimate. It needs other data or a proper prior."
            )
        return "This prior is improper: its area is infinite, so only its shape is drawn. Data can still update it."

    scale = scenario.scale if scenario.scale.can_be_judged else scenario.family.natural_scale
    summary = current.summary if scale is scenario.scale else _summary(scenario, current.natural)
    assert summary.median is not None
    if summary.mean is None:
        typical = f"has a median of {wording.figure(summary, 'median', summary.median, 3)}"
    else:
        typical = f"is {wording.figure(summary, 'mean', summary.mean, 3)} on average"
    sure = f"{wording.stated_percent(scenario[k.MASS])} sure: {wording.interval_text(summary, 3)}"
    belief = f"the {scenario.name_on(scale)} {typical} ({sure})"
    if not updated:
        if scenario.observed and estimate is not None and np.isfinite(point := scale.point(estimate)):
            return f"Before any data, {belief}; the data alone point to {number(point, spread=summary.sd)}."
        return f"Before any data, {belief}."
    after = f"After {scenario.describe(scenario.data)}, {belief}"
    if scenario[k.ROBUST]:
        return f"{after}, and {wording.vague_weight(scenario, current.natural)}."
    if isinstance(scenario.prior, Mixture):
        return f"{after}; the components that predicted the data best have gained weight."
    share = scenario.family.data_share(scenario.prior, scenario.data)
    mean = "that mean" if scale.is_natural else f"the mean {scenario.parameter_name}"
    if share is not None:
        return f"{after}, and {percent(share)} of the weight in {mean} comes from the data."
    if estimate is not None and np.isfinite(point := scale.point(estimate)):
        return f"{after}. The data alone point to {number(point)}: this improper prior still moves {mean}."
    return f"{after}."


def _range_sentence(scenario: Scenario, components: dict[str, Component]) -> str:
    if not (ends := scenario.asked_range):
        return ""

    def probability(belief: Belief) -> str:
        return percent(wording.probability_between(belief, *ends)) if belief.proper else "undefined"

    low, high = ({-np.inf: "−∞", np.inf: "∞"}.get(end) or number(end, 6) for end in ends)
    text = f" The probability from {low} to {high}{_on_scale(scenario)} is "
    text += f"{probability(components['prior'].curve.belief)} before the data"
    if scenario.observed:
        text += f" and {probability(scenario.scale.view(scenario.posterior))} after"
    return text + "."


def _notes(scenario: Scenario, components: dict[str, Component]) -> Notes:
    notes = [
        *scenario.family.words.notes,
        "The likelihood is scaled to area 1, and the Data row describes that curve. The dot is at the "
        "maximum-likelihood estimate, and the upright lines are at the means.",
        f"A prior's equivalent sample size is {wording.sample_size_definition(scenario)}.",
    ]
    summaries = [component.summary for component in components.values()]
    if not scenario.scale.is_natural:
        notes.append("On a new scale a density takes the Jacobian and a likelihood does not, so modes move.")
    if scenario[k.INTERVAL] == "hdi" and any(summary.modes == () for summary in summaries):
        notes.append("Under a flat density every interval of this mass is as short; the central one is shown.")
    if any(summary.unresolved for summary in summaries):
        notes.append("A figure shown with < or > is beyond floating point.")
    return Notes("Notes", tuple(notes))
