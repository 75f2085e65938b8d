"""Explore for two groups: both of them, and beside them their contrast."""

import math
from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property

from explorer.base.formatting import capitalised, chance, percent
from explorer.charts.axis import ratio_axis
from explorer.charts.chart import Chart, Mark, Rule, Stroke
from explorer.charts.density import OF_LOG, Curve, density_lines, exponentiated, shaded, value_axis
from explorer.charts.steady import RATIO_LOGS, Steady
from explorer.scenario import comparison, studies
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.extent import bulk
from explorer.stats.summary import Summary, summarise
from explorer.views import panels
from explorer.views import wording as words
from explorer.views.compare_panel import groups_section
from explorer.views.controls import Controls
from explorer.views.curves import Component, Display
from explorer.views.explore.chart import is_editable, pad_for
from explorer.views.groups import controls, equality, wording
from explorer.views.sheet import Block, Notes, Row, Sheet, Table
from explorer.views.view import View
from explorer.views.widgets import Widget

COLOURS = ("one", "two")
_STROKES: dict[str, Stroke] = {"prior": "solid", "posterior": "dashed"}


@dataclass
class _Contrasted:
    """Kept from frame to frame for as long as both groups' distributions stay the same."""

    belief: Distribution
    curve: Curve  # a ratio's is of its logarithm
    display: Display

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.belief, self.display.mass, self.display.interval)


def show(scenario: Scenario, steady: Steady) -> Sheet:
    sides = ("prior", "posterior") if any(each.observed for each in scenario.groups) else ("prior",)
    display = Display(scenario.family.natural_scale, scenario[k.MASS], scenario[k.INTERVAL])
    groups = {
        (each.name, side, colour): _component(each, side, colour, display, steady)
        for each, colour in zip(scenario.groups, COLOURS, strict=True)
        for side in sides
        if side == "prior" or each.observed
    }
    found = {side: each for side in sides if (each := _contrasted(scenario, side, display, steady))}
    chances = {side: comparison.probability(scenario, side) or 0.0 for side in found}
    charts = [_groups_chart(scenario, list(groups.values()), steady)]
    charts += [_contrast_chart(scenario, found, steady)] if found else []
    rows = [
        Row([capitalised(side), *words.summary_cells(found[side].summary), _chance(found[side], chances[side])], side)
        if side in found
        else Row([capitalised(side), f"Undefined: a group's {side} is improper"], side)
        for side in sides
    ]
    figures = ["Mean", "SD", "Mode", "Median", words.interval_heading(scenario)]
    contrast = Table(
        f"The {wording.contrast_name(scenario)}", ["Contrast", *figures, wording.short_claim(scenario)], rows
    )
    rows = [
        Row([f"{name}, {side}", str(each.natural), *each.cells], colour)
        for (name, side, colour), each in groups.items()
    ]
    tables = [contrast, Table("The groups", ["Group", "Parameters", *figures], rows)]
    tables += _sd_table(scenario, groups, figures) if scenario.model.has_nuisance else []
    blocks: list[Block] = [*tables, _notes(scenario)]
    verdicts = []
    if scenario[k.CONTRAST_TEST]:
        rests_on = [_rests_on(each, "posterior") for each in scenario.groups], scenario.contrast
        test = steady.kept("equality", rests_on, lambda: comparison.equality(scenario))
        verdicts.append(equality.sentence(scenario, test))
        if found:
            charts[-1].marks = [*charts[-1].marks, *equality.dots(scenario, test)]
    conflicts = [words.conflict(each, each.group.analysis) for each in scenario.for_each_group]
    conflicts += dict.fromkeys(map(studies.conflict_in_prior, scenario.groups))
    sentence = " ".join(filter(None, (_sentence(scenario, sides[-1], found, chances), *verdicts, *conflicts)))
    return Sheet(charts, sentence, blocks, leads_with_last=not charts[0].pad)


def _sd_table(scenario: Scenario, groups: dict[tuple[str, str, str], Component], figures: list[str]) -> list[Table]:
    rows = []
    for (name, side, colour), each in groups.items():
        if each.natural.proper:
            summary = summarise(Joint(each.natural).sd, scenario[k.MASS], scenario[k.INTERVAL])
            rows.append(Row([f"{name}, {side}", *words.summary_cells(summary)], colour))
    return [Table("Each group's own SD", ["Group", *figures], rows)] if rows else []


def _rests_on(group: Group, side: str) -> object:
    return group.statement, side == "posterior" and group.data


def _component(group: Group, side: str, colour: str, display: Display, steady: Steady) -> Component:
    is_behind = side == "prior" and group.observed
    label = group.name + ", prior" * (side == "prior")
    return steady.kept(
        f"{colour} {side}",
        (_rests_on(group, side), display, label, is_behind),
        lambda: Component(getattr(group, side), display, colour, "thin" if is_behind else _STROKES[side], label),
    )


def _contrasted(scenario: Scenario, side: str, display: Display, steady: Steady) -> _Contrasted | None:
    def make() -> _Contrasted | None:
        if not (belief := comparison.contrast_of(scenario, side)):
            return None
        drawn = scenario.contrast.in_logs(belief) if scenario.contrast.is_ratio else belief
        return _Contrasted(belief, Curve(drawn, side, _STROKES[side], capitalised(side)), display)

    key = [_rests_on(each, side) for each in scenario.groups], scenario.contrast, display
    return steady.kept(f"contrast {side}", key, make)


def _groups_chart(scenario: Scenario, components: list[Component], steady: Steady) -> Chart:
    covered = [each.natural for each in components if each.natural.proper] or [scenario.family.priors.example]
    is_crowded = max(bulk(each)[1] for each in covered) < 0.2  # rare events
    x = value_axis(words.axis_title(scenario), covered, scenario.model.support, steady, zoomed=is_crowded)
    chosen = scenario.showing(scale=k.SCALE.default)
    lines, y = density_lines(
        [each.curve for each in components], x, steady, headroom=1.35 if is_editable(chosen) else None
    )
    shown = "; ".join(f"{each.curve.label} {each.natural}" for each in components)
    return Chart(f"Density chart: {shown}", x, y, lines, pad_for(chosen, x, y))


def _contrast_chart(scenario: Scenario, found: dict[str, _Contrasted], steady: Steady) -> Chart:
    contrast, rule = scenario.contrast, comparison.rule(scenario)
    threshold = math.log(rule.threshold) if contrast.is_ratio else rule.threshold
    curves, title = [each.curve for each in found.values()], f"{contrast.label}, {wording.formula(scenario)}"
    in_sight = [threshold, 0.0] if scenario[k.CONTRAST_TEST] else [threshold]
    within = RATIO_LOGS if contrast.is_ratio else contrast.support
    x = value_axis(title, (each.distribution for each in curves), within, steady, zoomed=True, also=in_sight)
    lines, y = density_lines(curves, x, steady, name="contrast")
    fill = shaded(lines[-1], *((threshold, math.inf) if rule.above else (-math.inf, threshold)), x)
    if contrast.is_ratio:
        x, y = ratio_axis(x), replace(y, label=y.label.replace("Density", OF_LOG))
        fill, lines = replace(fill, x=np.exp(fill.x)), list(map(exponentiated, lines))
    marks: list[Mark] = [fill, *lines, Rule(rule.threshold, "ink", "Threshold" if k.THRESHOLD in scenario else "Equal")]
    return Chart(f"Chart of the {wording.contrast_name(scenario)}: its {' and '.join(found)}", x, y, marks)


def _chance(found: _Contrasted, probability: float) -> str:
    is_whole = found.belief.has_atoms or found.belief.breaks
    return percent(probability) if is_whole and probability in (0, 1) else chance(probability)


def _sentence(scenario: Scenario, side: str, found: dict[str, _Contrasted], chances: dict[str, float]) -> str:
    if side not in found:
        return (
            f"A group's {side} is improper, so the {wording.contrast_name(scenario)} has "
            "none. Add data, or change that prior."
        )
    summary = found[side].summary
    assert summary.median is not None
    if scenario.contrast.is_ratio or summary.mean is None:
        typical = f"has a median of {words.figure(summary, 'median', summary.median, 3)}"
        typical += " and no finite mean" * (summary.mean is None)
    else:
        typical = f"is {words.figure(summary, 'mean', summary.mean, 3)} on average"
    sure = f"{words.stated_percent(scenario[k.MASS])} sure: {words.interval_text(summary, 3)}"
    opening = "Together, the two priors say that"
    if side == "posterior":
        opening = f"After {wording.data(scenario, (each.data for each in scenario.groups))},"
    text = f"{opening} the {wording.contrast_name(scenario)} {typical} ({sure}). "
    text += f"The probability that it is {wording.beyond(scenario)} is {_chance(found[side], chances[side])}"
    if side == "posterior" and "prior" in found:
        text += f"; the priors alone gave {_chance(found['prior'], chances['prior'])}"
    return text + "."


def _notes(scenario: Scenario) -> Notes:
    notes = ["The groups are independent. The contrast's prior is not chosen: it is what their two priors imply."]
    if scenario.contrast.is_ratio:
        notes.append("On the log scale, halving and doubling look alike. The table's mode is of the ratio itself.")
    if scenario[k.CONTRAST_TEST]:
        notes.append(equality.NOTE)
    return Notes("Notes", tuple(notes))


def _controls(each: Controls) -> list[Widget | None]:
    return [
        controls.priors_section(each),
        controls.data_section(each),
        controls.rule_section(each, with_certainty=False),
        each.folded("display", "Interval", lambda: (each.pick(k.INTERVAL, quiet=True), each.slider(k.MASS))),
        groups_section(each),
        panels.names_section(each),
    ]


EXPLORE_TWO = View(tab="explore", controls=_controls, sheet=show, groups=2, has_own_numbers=False)
