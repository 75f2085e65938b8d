"""The false-positive rate of a two-group study, across the control's true values."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import chance, number
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.link_names import name_in_link
from explorer.scenario.planning import Plan
from explorer.scenario.scenario import Scenario
from explorer.stats.extent import without_tails
from explorer.stats.numerics.arrays import Array
from explorer.views.controls import Controls
from explorer.views.groups.wording import contrast_name
from explorer.views.plan import shared, wording
from explorer.views.plan.controls import curve, sections
from explorer.views.plan.shared import Beside
from explorer.views.sheet import Sheet
from explorer.views.view import ReportSection
from explorer.views.widgets import Widget
from explorer.views.wording import stated_percent

_POINTS = 39


def _axis(plan: Plan, steady: Steady) -> Axis:
    """Return an axis that reaches well beyond the control's prior, since that is where borrowing does harm."""
    scenario, control = plan.scenario, plan.design.arms[-1]
    scale = scenario.subject.scale
    floor, ceiling = scale.kind.support
    belief = next(each for each in (control.analysis, control.design, scenario.family.priors.example) if each.proper)
    low, high = without_tails(scale.view(belief), 0.01).tolist()
    margin = high - low or 1
    ends = [low - margin, high + margin, *map(scale.point, filter(None, [plan.control_truth]))]
    axis = steady.axis("control", max(min(ends), floor), min(max(ends), ceiling), (floor, ceiling))
    return replace(axis, label=f"True {scenario.subject.quantity} for {scenario.control.name}")


def _rates(plan: Plan, values: Array, controls: Array) -> Beside:
    rates = plan.as_planned.chances(plan.size, (values, controls))
    cells = {"Highest false-positive rate on the chart": chance(float(rates.max()))}
    return Beside(
        cells, {"highest_false_positive_rate": float(rates.max())}, plan.scenario.subject.scale.points(controls), rates
    )


def _show(scenario: Scenario, steady: Steady) -> Sheet:
    plan = Plan(scenario)
    x, name, nominal = _axis(plan, steady), scenario.control.name, 1 - scenario[k.CERTAINTY]
    scale, shown = scenario.subject.scale, np.linspace(x.low, x.high, _POINTS + 2)[1:-1]
    pairs = [pair for value in shown if (pair := plan.at_threshold(scale.natural_point(value)))]
    if not pairs:
        raise InputError("No pair of true values in this range has a contrast equal to the threshold.")
    values, controls = np.array(pairs).T
    own = _rates(plan, values, controls)
    others = shared.other_priors(plan, lambda other: _rates(other, values, controls))
    marks: list[Mark] = [
        Line(own.x, own.y, "posterior", "solid", "False-positive rate"),
        Rule(nominal, "ink", f"1 − certainty: {stated_percent(round(nominal, 12))}", horizontal=True),
    ]
    sentence = (
        f"If the {contrast_name(scenario)} is really {number(scenario[k.THRESHOLD], 6)}, "
        f"{wording.study(scenario, as_subject=True)} may wrongly convince you. "
    )
    if plan.null_truths and (rate := plan.false_positive_rate) is not None:
        control = scale.point(plan.null_truths[-1])
        marks.append(Dot(control, rate, "posterior", chance(rate)))
        sentence += (
            f"With {name} at {number(control, 3)}{wording.source_of_control(scenario)}, the chance is {chance(rate)}. "
        )
    highest = float(own.y.max())
    if np.ptp(own.y) < 1e-3 * highest:
        sentence += f"Across the chart it stays at {chance(highest)}."
    else:
        worst = number(float(own.x[own.y.argmax()]), 3)
        sentence += f"Across the chart it is highest with {name} at {worst}: {chance(highest)}."

    top = max(highest, nominal, *(found.y.max() for _, found in others if isinstance(found, Beside)))
    y = Axis("False-positive rate", 0, min(steady.limits("risk", 0, 1.15 * top)[1], 1.02), percent=True)
    numbers = {name_in_link(scenario.control.place, k.TRUTH.name): own.x, "false_positive_rate": own.y}
    sheet = shared.planned_sheet(plan, Chart(f"Planning chart: {sentence}", x, y, marks), sentence, numbers)
    shared.add_others(sheet, plan, own, others)
    return sheet


def _controls(controls: Controls) -> Iterator[Widget | None]:
    return sections(controls, with_truths=[controls.scenario.control.place])


RISK = curve("risk", _controls, _show, (k.FUTURE, k.THRESHOLD), ReportSection(k.REPORT["risk"]))
