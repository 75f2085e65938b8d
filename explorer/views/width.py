"""Plan by the width of the interval, which needs no decision rule."""

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, counted, number
from explorer.charts.axis import Steady
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.views import wording
from explorer.views.sheet import Row, Sheet, Table
from explorer.views.study import design_name, plan_notes, sizes_shown, study_of
from explorer.views.supposing import check_size, planned_size


def smallest_study(scenario: Scenario) -> int | None:
    study, scale = study_of(scenario), scenario.asked_scale
    if not np.isfinite(scale.view(study.design).sd):
        raise InputError(
            f"Under {study.design} the {scenario.asked_name} has too heavy a tail for an expected width. "
            "Use a stronger prior, or a design prior."
        )
    check_size(scenario, 1, scenario.prior, scenario.design_prior)
    return study.smallest_for_width(scenario[k.WIDTH], scenario[k.MASS], scale)


def needed_sentence(scenario: Scenario, smallest: int | None) -> str:
    units = scenario.sizes_name
    takes = counted(smallest, units) if smallest else f"more than {counted(study_of(scenario).limit, units)}"
    return (
        f"For the equal-tailed {wording.stated_percent(scenario[k.MASS])} interval of the {scenario.asked_name}, "
        f"an expected width of {number(scenario[k.WIDTH], 6)} takes {takes}."
    )


def show(scenario: Scenario, steady: Steady) -> Sheet:
    study, wanted = study_of(scenario), scenario[k.WIDTH]
    planned = planned_size(scenario, scenario.prior, scenario.design_prior) if k.FUTURE in scenario else None
    smallest = smallest_study(scenario)
    marked = {name: size for name, size in (("Planned", planned), ("Smallest", smallest)) if size}
    focus = planned or smallest or study.limit
    x, sizes = sizes_shown(scenario, study, focus, steady, also=smallest or 0, points=14)
    found = study.expected_widths([*sizes, *marked.values()], scenario[k.MASS], scenario.asked_scale)
    widths, at = found[: len(sizes)], dict(zip(marked, found[len(sizes) :].tolist(), strict=True))

    sentence = needed_sentence(scenario, smallest)
    marks: list[Mark] = [
        Line(sizes, widths, "posterior", "solid", "Expected width"),
        Rule(wanted, "ink", "Wanted", horizontal=True),
    ]
    if planned:
        marks.append(Dot(planned, at["Planned"], "posterior", "Planned"))
        sentence += f" After {counted(planned, scenario.sizes_name)} you expect {number(at['Planned'], 3)}."
    if smallest:
        marks.append(Rule(smallest, "ink", f"Smallest: {smallest:,}"))
    top = 1.1 * max(min(widths.max(), 4 * widths[sizes.searchsorted(focus)]), wanted)
    chart = Chart(f"Planning chart: {sentence}", x, steady.axis("Interval width", 0, top), marks)
    rows = [Row([name, number(size), number(at[name])]) for name, size in marked.items()]
    tables = [Table("Studies", ["Study", capitalised(scenario.sizes_name), "Expected width"], rows)] if rows else []
    note = f"The width is averaged over the results that {design_name(scenario)} predicts."
    return Sheet(
        [chart],
        sentence,
        [*tables, plan_notes(scenario, [note])],
        {"size": sizes.tolist(), "expected_width": widths.tolist()},
        {"smallest_size": smallest, "planned_size": planned, "planned_width": at.get("Planned")},
    )
