"""The least extreme result that convinces, against the size of a study of one group."""

import math
from dataclasses import replace

import numpy as np

from explorer.base.formatting import capitalised
from explorer.charts.chart import Chart, Dot, Line, Mark
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.planning import Plan
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array
from explorer.views.plan import shared, wording
from explorer.views.plan.controls import curve, sections
from explorer.views.plan.shared import Beside
from explorer.views.sheet import Sheet
from explorer.views.view import ReportSection

_POINTS = 50
_EVERY_SIZE_UP_TO = 1500  # so that the steps are the true ones


def _beside(plan: Plan, sizes: Array, critical: Array) -> Beside:
    is_possible = np.isfinite(critical)
    cells = {"Convincing result": wording.convincing_result(plan)}
    return Beside(cells, {"critical": plan.critical}, sizes[is_possible], critical[is_possible])


def _show(scenario: Scenario, steady: Steady) -> Sheet:
    plan, model = Plan(scenario), scenario.model
    x = shared.size_axis(plan, steady, plan.size)
    is_every_size = model.discrete and x.high <= _EVERY_SIZE_UP_TO
    sizes = shared.spaced_sizes(x, math.ceil(x.high) if is_every_size else _POINTS, plan.size)
    critical = plan.design.critical(sizes)
    own = _beside(plan, sizes, critical)
    marks: list[Mark] = [
        Line(own.x, own.y, "posterior", "solid", "At least this" if plan.design.upwards else "At most this")
    ]
    if plan.critical is not None and math.isfinite(plan.critical):
        marks.append(Dot(plan.size, plan.critical, "posterior", "Planned"))

    # The very smallest studies can need results that would dwarf all the rest.
    settled = own.y[own.x >= min(plan.size, x.high / 10)]
    shown = np.append(settled, model.result_at(scenario.conclusion.threshold, np.array([0, x.high])))
    possible, title = (model.result_range(1.0)[0], math.inf), capitalised(scenario.subject.results)
    y = replace(steady.axis_over(title, shown, possible, 1 / 10, log=model.is_ratio), whole=model.discrete)

    sentence = f"{wording.what_convinces(plan)}."
    chart = Chart(f"Planning chart: {sentence}", x, y, marks)
    sheet = shared.planned_sheet(plan, chart, sentence, {"size": sizes, "critical": critical})
    shared.add_others(
        sheet, plan, own, shared.other_priors(plan, lambda other: _beside(other, sizes, other.design.critical(sizes)))
    )
    return sheet


CRITICAL = curve(
    "critical", sections, _show, (k.FUTURE, k.THRESHOLD), ReportSection(k.REPORT["critical"], own_question=False)
)
