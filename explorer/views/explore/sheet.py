"""Explore's chart, sentence and tables."""

import numpy as np

from explorer.base.formatting import number, percent
from explorer.charts.axis import Steady
from explorer.charts.chart import Chart, Dot, Mark, Rule
from explorer.charts.density import Curve, density_lines, mean_rule, shaded, value_axis
from explorer.scenario import link_keys as k
from explorer.scenario.file_rows import MOST_FADED
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution, probability_between
from explorer.stats.summary import summarise
from explorer.views import wording
from explorer.views.curves import Component, Curves
from explorer.views.sheet import Notes, Row, Sheet, Table

_NARROW = 100  # SDs across the axis


def show(scenario: Scenario, steady: Steady, curves: Curves, *, with_sample_size: bool = True) -> Sheet:
    posterior = curves.posterior if scenario[k.POSTERIOR] else None
    main = {"prior": curves.prior, "likelihood": curves.likelihood, "posterior": posterior}
    components = {name: component for name, component in main.items() if component}
    chart = _chart(scenario, components, _background(scenario, curves), steady)
    tables = _table(scenario, components, with_sample_size), *_pin_table(scenario, curves)
    return Sheet(
        charts=[chart],
        zoom=_zoom_offer(scenario, components, chart),
        sentence=_sentence(scenario, components) + _range_sentence(scenario, curves),
        blocks=[*tables, _notes(scenario, components)],
    )


def _background(scenario: Scenario, curves: Curves) -> list[Curve]:
    """Pinned priors with their posteriors, and the posteriors before the latest observations."""
    updated = scenario[k.POSTERIOR] and scenario.observed
    background = [component.curve for pin in curves.pins for component in (pin if updated else pin[:1])]
    if scenario[k.POSTERIOR]:
        for age, data in enumerate(reversed(scenario.history[-MOST_FADED:])):
            earlier = scenario.group.with_data(data)
            if earlier.observed and earlier.posterior.proper:
                shown = scenario.scale.view(earlier.posterior)
                background.append(Curve(shown, "posterior", "thin", opacity=0.5 * 0.8**age))
    return background


def _chart(scenario: Scenario, components: dict[str, Component], background: list[Curve], steady: Steady) -> Chart:
    # The broad grey likelihood goes under the others, so it shows even when one lies exactly on it.
    main = [components[name] for name in ("likelihood", "prior", "posterior") if name in components]
    curves = [*background, *(component.curve for component in main)]
    focus = components.get(scenario[k.ZOOM])
    zoomed = focus is not None and focus.summary.proper
    covered = (
        [focus.curve.distribution] if focus and zoomed else [c.distribution for c in curves if c.distribution.proper]
    )
    title = wording.axis_title(scenario, scenario.scale)
    x = value_axis(title, covered or [scenario.scale.view(scenario.family.priors.example)], steady, zoomed=zoomed)
    lines, y = density_lines(curves, x, steady)

    fills: list[Mark] = []
    marks: list[Mark] = []
    for component, line in zip(main, lines[len(background) :], strict=True):
        if line.colour == "likelihood":
            estimate = scenario.group.estimate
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
            size, lacking = scenario.group.sample_size(component.natural), "Improper: its area is infinite"
        cells += wording.summary_cells(component.summary) if component.summary.proper else [lacking]
        rows.append(Row([*cells[:2], number(size), *cells[2:]] if with_sample_size else cells, name))
    if not scenario.observed:
        rows.insert(1, Row(["Data", "None yet"], "likelihood"))
    if with_sample_size:
        headings.insert(2, "Sample size")
    on_scale = _on_scale(scenario)
    return Table(f"Results{on_scale}", headings, rows, of_curves=True, caption_shown=bool(on_scale))


def _on_scale(scenario: Scenario) -> str:
    plain = scenario.scale.is_natural and len(scenario.family.judged_scales) == 1
    return "" if plain else f" on the {scenario.scale.label} scale"


def _pin_table(scenario: Scenario, curves: Curves) -> list[Table]:
    rows = []
    for prior, posterior in curves.pins:
        cells = wording.summary_cells(posterior.summary) if posterior.summary.proper else ["Improper"]
        named = prior.curve.label, str(prior.natural), str(posterior.natural)
        rows.append(Row([*named, *cells[:2], *cells[4:]], prior.curve.colour))
    headings = ["Pinned", "Prior", "Posterior", "Mean", "SD", wording.interval_heading(scenario)]
    return [Table(f"Posteriors of the pinned priors{_on_scale(scenario)}", headings, rows)] if rows else []


def _sentence(scenario: Scenario, components: dict[str, Component]) -> str:
    updated = scenario.observed and "posterior" in components
    current = components["posterior" if updated else "prior"]
    estimate = scenario.group.estimate
    if not current.summary.proper:
        if updated:
            return (
                f"With {scenario.describe(scenario.data)} the posterior, {current.natural}, is still improper: "
                "its area is infinite, so it gives no estimate. It needs other data or a proper prior."
            )
        return "This prior is improper: its area is infinite, so only its shape is drawn. Data can still update it."

    scale = scenario.scale if scenario.scale.can_be_judged else scenario.family.natural_scale
    summary = current.summary
    if scale is not scenario.scale:
        summary = summarise(current.natural, scenario[k.MASS], scenario[k.INTERVAL])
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
    if scenario.prior.is_mixture:
        return f"{after}; the components that predicted the data best have gained weight."
    share = scenario.group.data_share
    mean = "that mean" if scale.is_natural else f"the mean {scenario.parameter_name}"
    if share is not None:
        return f"{after}, and {percent(share)} of the weight in {mean} comes from the data."
    if not scenario.prior.proper and estimate is not None and np.isfinite(point := scale.point(estimate)):
        return f"{after}. The data alone point to {number(point)}: this improper prior still moves {mean}."
    return f"{after}."


def _range_sentence(scenario: Scenario, curves: Curves) -> str:
    if not (ends := scenario.asked_range):
        return ""

    def probability(belief: Distribution) -> str:
        return percent(probability_between(belief, *ends)) if belief.proper else "undefined"

    low, high = ({-np.inf: "−∞", np.inf: "∞"}.get(end) or number(end, 6) for end in ends)
    text = f" The probability from {low} to {high}{_on_scale(scenario)} is "
    text += f"{probability(curves.prior.curve.distribution)} before the data"
    if scenario.observed:
        text += f" and {probability(curves.posterior.curve.distribution)} after"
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
