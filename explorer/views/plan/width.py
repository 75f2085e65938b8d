"""Plan by the width of the interval, which needs no decision rule."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, counted, number, round_up
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import planned_size, smallest_for_width, width_study
from explorer.stats.updating import has_closed_form
from explorer.views import wording
from explorer.views.controls import Controls, Span
from explorer.views.plan.shared import curve, design_name, sections, sizes_shown
from explorer.views.sheet import Notes, Row, Sheet, Table
from explorer.views.view import ReportSection
from explorer.views.widgets import Widget


def _needed(scenario: Scenario, smallest: int | None) -> str:
    units = scenario.subject.sizes
    takes = counted(smallest, units) if smallest else f"more than {counted(width_study(scenario).limit, units)}"
    return (
        f"For the equal-tailed {wording.stated_percent(scenario[k.MASS])} interval of the {scenario.subject.quantity}, "
        f"an expected width of {number(scenario[k.WIDTH], 6)} takes {takes}{_condition(scenario)}."
    )


def _condition(scenario: Scenario) -> str:
    further = " beyond your data" if scenario[k.START] == "carry" else " in a new study, leaving out your data"
    truly = f", if it is really {number(scenario[k.TRUTH], 6)}" if scenario[k.WIDTH_AT] == "truth" else ""
    return further * scenario.group.observed + truly


def show(scenario: Scenario, steady: Steady) -> Sheet:
    study, wanted = width_study(scenario), scenario[k.WIDTH]
    planned = planned_size(scenario) if k.FUTURE in scenario else None
    smallest = smallest_for_width(scenario)
    marked = {name: size for name, size in (("Planned", planned), ("Smallest", smallest)) if size}
    focus = planned or smallest or study.limit
    is_closed = all(has_closed_form(prior, study.model) for prior in (study.analysis, study.design))
    x, sizes = sizes_shown(scenario, study, focus, steady, also=smallest or 0, points=14 if is_closed else 8)
    found = study.expected_widths([*sizes, *marked.values()], scenario[k.MASS], scenario.subject.scale)
    widths, at = found[: len(sizes)], dict(zip(marked, found[len(sizes) :].tolist(), strict=True))

    sentence = _needed(scenario, smallest)
    marks: list[Mark] = [
        Line(sizes, widths, "posterior", "solid", "Expected width"),
        Rule(wanted, "ink", "Wanted", horizontal=True),
    ]
    if planned:
        marks.append(Dot(planned, at["Planned"], "posterior", "Planned"))
        sentence += f" After {counted(planned, scenario.subject.sizes)} you expect {number(at['Planned'], 3)}."
    if smallest:
        marks.append(Rule(smallest, "ink", f"Smallest: {smallest:,}"))
    top = 1.1 * max(min(widths.max(), 4 * widths[sizes.searchsorted(focus)]), wanted)
    chart = Chart(f"Planning chart: {sentence}", x, steady.axis("Interval width", 0, top), marks)
    rows = [Row([name, number(size), number(at[name])]) for name, size in marked.items()]
    tables = [Table("Studies", ["Study", capitalised(scenario.subject.sizes), "Expected width"], rows)] if rows else []
    source = "the true value" if scenario[k.WIDTH_AT] == "truth" else design_name(scenario)
    note = f"The width is averaged over the results that {source} predicts."
    return Sheet(
        [chart],
        sentence,
        [*tables, Notes("Notes", (note,))],
        {"size": sizes.tolist(), "expected_width": widths.tolist()},
        {"smallest_size": smallest, "planned_size": planned, "planned_width": at.get("Planned")},
    )


def _controls(controls: Controls) -> Iterator[Widget | None]:
    def span() -> Span:
        step = round_up(controls.examples.get(k.WIDTH.name, controls.scenario[k.WIDTH]) / 50)
        return step, 150 * step, step

    truth = controls.value_slider(k.TRUTH) if controls.scenario[k.WIDTH_AT] == "truth" else None
    aims = controls.slider(k.WIDTH, span=span), controls.slider(k.MASS), controls.pick(k.WIDTH_AT, quiet=True), truth
    return sections(controls, *aims, has_rule=False)


def _methods(scenario: Scenario) -> Iterator[str]:
    with suppress(InputError):  # its own section gives the reason
        yield _needed(scenario, smallest_for_width(scenario))


WIDTH = replace(
    curve("width", _controls, show, (), ReportSection(k.REPORT["width"], methods=_methods), with_sd=""),
    needs=lambda scenario: (k.WIDTH, k.TRUTH) if scenario[k.WIDTH_AT] == "truth" else (k.WIDTH,),
)
