"""Explore's sentence and tables, put together with its charts."""

from collections.abc import Iterator

import numpy as np

from explorer.base.formatting import chance, number, percent
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario import studies
from explorer.scenario.actions.handles import peak_on_axis
from explorer.scenario.actions.page import show_posterior
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.elir import elir
from explorer.stats.summary import summarise
from explorer.stats.updating import has_closed_form
from explorer.views import bayes_tables, wording
from explorer.views.curves import Component, Curves
from explorer.views.explore import chart, comparing, questions, unknown_sd
from explorer.views.sheet import Notes, Offer, Row, Sheet, Table

_LEADING_ROWS = 8  # a table of values this short is the lesson itself, and comes first

_SHOW_POSTERIOR = Offer("Show the posterior", show_posterior.order())


def show(scenario: Scenario, steady: Steady, analysis: Analysis | None = None) -> Sheet:
    """A page passes the analysis that it keeps, whose curves are then not worked out again."""
    group = scenario.group
    analysis = analysis or group.analysis
    curves = Curves.of(scenario, analysis, steady)
    components = curves.shown(scenario)
    answers = questions.answer(scenario, [curves.own, *curves.pins], steady)
    charts = [chart.draw(scenario, curves, steady)]
    tables = [_table(scenario, components), *answers.tables]
    notes = [*_notes(scenario, components), *answers.notes]
    if scenario.model.has_nuisance:
        names = ("prior", "posterior") if "posterior" in components and analysis.observed else ("prior",)
        beliefs = {name: components[name].natural for name in names if components[name].natural.proper}
        charts += unknown_sd.charts(beliefs, charts[0].x, steady)
        tables += unknown_sd.table(scenario, beliefs)
        notes += [unknown_sd.NOTE] if beliefs else []
    if group.stated_prior.is_mixture or (scenario[k.ROBUST] and not has_closed_form(analysis.prior, analysis.model)):
        tables.append(bayes_tables.components_table(analysis, scenario.subject.name_of))
    elif not group.prior.continuous:
        stated_for = group.priors.stated_for
        heading = stated_for.label if stated_for else scenario.family.words.symbol
        by_value = bayes_tables.values_table(analysis, heading, stated_for)
        tables.insert(0 if len(by_value.rows) <= _LEADING_ROWS else len(tables), by_value)
    tables += comparing.tables(scenario, curves)
    notes += [comparing.GAP_NOTE] if curves.pins and analysis.observed else []
    sentences = (
        _sentence(scenario, components),
        _ruled_out(scenario, analysis) or wording.conflict(scenario, analysis),
        studies.conflict_in_prior(group),
        _beside_nearest(scenario, curves),
        *answers.sentences,
    )
    is_hidden = analysis.observed and "posterior" not in components
    return Sheet(
        charts=[*charts, *answers.charts],
        zoom=chart.zoom_offer(scenario, components, charts[0]),
        sentence=" ".join(filter(None, sentences)),
        offer=_SHOW_POSTERIOR if is_hidden and not scenario[k.LESSON] else None,
        blocks=[*tables, Notes("Notes", tuple(notes))],
    )


def _table(scenario: Scenario, components: dict[str, Component]) -> Table:
    group = scenario.group
    with_sample_size = wording.has_sample_sizes(group)
    headings = ["Component", "Parameters", "Mean", "SD", "Mode", "Median", wording.interval_heading(scenario)]
    rows = []
    for name, component in components.items():
        if name == "likelihood":
            cells = ["Data (likelihood)", _estimate(scenario, component) + group.described]
            size: float | None = group.data.size
        else:
            named = scenario.subject.name_of(component.natural, scenario.scale)
            # The caption says which scale the table is on.
            cells = [component.curve.label, named.removesuffix(f" for the {scenario.scale.noun}")]
            size = group.analysis.sample_size(component.natural)
        cells += component.cells
        worth = "none" if size is None else number(size)
        if name == "prior" and with_sample_size and (other := elir(group.prior, scenario.model, group.data.known_sd)):
            worth += f" (ELIR {number(other, 3)})"
        rows.append(Row([*cells[:2], worth, *cells[2:]] if with_sample_size else cells, name))
    if not group.observed:
        rows.insert(1, Row(["Data", "None yet"], "likelihood"))
    if with_sample_size:
        headings.insert(2, "Sample size")
    on_scale = wording.on_scale(scenario)
    return Table(f"Results{on_scale}", headings, rows, of_curves=True, caption_shown=bool(on_scale))


def _estimate(scenario: Scenario, likelihood: Component) -> str:
    """First, or the curve's mean would be taken for it."""
    if (estimate := scenario.group.analysis.estimate) is None or not np.isfinite(
        point := scenario.scale.point(estimate)
    ):
        return ""
    if scenario.family.words.result_is_amount and point == scenario.group.data.result:  # the data say it themselves
        return ""
    return f"Estimate {number(point, spread=likelihood.summary.spread)}, from "


def _sentence(scenario: Scenario, components: dict[str, Component]) -> str:
    group = scenario.group
    updated = group.observed and "posterior" in components
    current = components["posterior" if updated else "prior"]
    estimate = group.analysis.estimate
    if not current.summary.proper:
        if updated and current.natural.has_atoms:
            return f"This prior gives {group.described} no chance at all, so there is no posterior."
        if updated:
            return (
                f"With {group.described} the posterior, {current.natural}, is still improper: "
                "its area is infinite, so it gives no estimate. It needs other data or a proper prior."
            )
        return "This prior is improper: its area is infinite, so only its shape is drawn. Data can still update it."

    scale = scenario.spoken_scale
    summary = current.summary
    if scale is not scenario.scale:
        summary = summarise(current.natural, scenario[k.MASS], scenario[k.INTERVAL])
    assert summary.median is not None
    if summary.mean is None or scenario.model.is_ratio:
        typical = f"has a median of {wording.figure(summary, 'median', summary.median, 3)}"
    else:
        typical = f"is {wording.figure(summary, 'mean', summary.mean, 3)} on average"
    sure = f"{wording.stated_percent(scenario[k.MASS])} sure: {wording.interval_text(summary, 3)}"
    if current.natural.has_atoms:
        sure = f"at least {sure}"
    belief = f"the {scenario.subject.name_on(scale)} {typical} ({sure})"
    if not updated:
        if group.observed and estimate is not None and np.isfinite(point := scale.point(estimate)):
            return f"Before any data, {belief}; the data alone point to {number(point, spread=summary.sd)}."
        return f"Before any data, {belief}."
    after = f"After {group.described}, {belief}"
    if scenario[k.ROBUST]:
        return f"{after}, and {wording.vague_weight(scenario, current.natural)}."
    if group.prior.is_mixture:
        return f"{after}; the components that predicted the data best have gained weight."
    if current.natural.has_atoms:
        return f"{after}{_most_probable(scale.view(current.natural))}."
    share = group.analysis.data_share
    mean = "that mean" if scale.is_natural else f"the mean {scenario.subject.parameter}"
    if scenario.model.is_ratio:
        mean = "that median, on the log scale,"
    if share is not None:
        return f"{after}, and {percent(share)} of the weight in {mean} comes from the data."
    if (
        not group.prior.proper
        and scenario.model.is_conjugate(group.prior)
        and not (scenario.model.has_nuisance or scenario.model.is_ratio)
        and estimate is not None
        and np.isfinite(point := scale.point(estimate))
    ):
        return f"{after}. The data alone point to {number(point)}: this improper prior still moves {mean}."
    return f"{after}."


def _most_probable(belief: Distribution) -> str:
    if len(modes := belief.modes) != 1:
        return ""
    best = float(belief.atoms.probabilities.max())
    share = percent(best) if len(belief.allowed) == 1 else chance(best)
    return f"; the most probable value is {wording.value(modes[0], 6)}, at {share}"


def _ruled_out(scenario: Scenario, analysis: Analysis) -> str:
    if scenario.model.is_conjugate(analysis.prior) or scenario[k.LESSON] or not analysis.ruled_out:
        return ""  # in a lesson it would give a prediction away
    assert analysis.estimate is not None
    scale = scenario.spoken_scale
    estimate = wording.value(scale.point(analysis.estimate))
    return f"This prior rules out {estimate}, where the data point, and no amount of data can change that."


def _beside_nearest(scenario: Scenario, curves: Curves) -> str:
    group = scenario.group
    if not scenario[k.NEAREST] or scenario.model.is_conjugate(group.stated_prior) or not group.prior.proper:
        return ""
    kind = scenario.model.kind.name.lower()
    if len(curves.pins) == len(group.pins):
        return f"No {kind} distribution has this prior's mean and SD."
    gap = comparing.gap(curves.own.analysis.posterior, curves.pins[-1].analysis.posterior)
    return f"Under the nearest {kind} prior, probabilities differ by {gap}." * (gap != "none")


def _notes(scenario: Scenario, components: dict[str, Component]) -> Iterator[str]:
    prior = scenario.group.prior
    is_closed = has_closed_form(prior, scenario.model)
    if is_closed:
        yield from scenario.family.words.notes
    if prior.continuous:
        yield (
            "The dot is at the maximum-likelihood estimate. The rest of the Data row describes the likelihood as a "
            "curve, scaled to area 1."
            + " You can drag the prior by its peak or its side."
            * bool(peak_on_axis(scenario))
        )
    else:
        yield (
            "The likelihood is scaled to sum to 1 over the prior's values, unless that would take its peak past 1. "
            "The Data row describes the whole curve, and the dot is at the maximum-likelihood estimate."
        )
    if is_closed and scenario.family.data.interval and not wording.has_sample_sizes(scenario.group):
        yield "To see how many events or participants the prior is worth, give the SE from one of them in Plan."
    elif is_closed:
        yield f"A prior's equivalent sample size is {wording.sample_size_definition(scenario, prior)}."
        if elir(prior, scenario.model, scenario.group.data.known_sd):
            yield "ELIR, the expected local-information ratio, measures it by the prior's curvature instead."
    else:
        yield wording.no_sample_size(scenario)
    summaries = [component.summary for component in components.values()]
    if not scenario.scale.is_natural and prior.continuous:
        yield "On a new scale a density takes the Jacobian and a likelihood does not, so modes move."
    if not np.isfinite(scenario.scale.view(prior).atoms.values).all():
        yield "A value at an end of the range is infinitely far off on this scale, and so is not on the chart."
    if scenario[k.INTERVAL] == "hdi" and any(summary.modes == () or summary.plateaus for summary in summaries):
        yield "Under a flat density every interval of this mass is as short; the central one is shown."
    if any(summary.unresolved for summary in summaries):
        yield "A figure shown with < or > is beyond floating point."
