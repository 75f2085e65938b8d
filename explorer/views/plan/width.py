"""Plan by the width of the interval, which needs no decision rule."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number, round_up
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import changes
from explorer.scenario import link_keys as k
from explorer.scenario.planning import Plan
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array
from explorer.stats.plans.design import Chances, Design
from explorer.stats.plans.sizes import Curve
from explorer.views import study_wording
from explorer.views.controls import Controls, Span
from explorer.views.plan import shared, wording
from explorer.views.plan.controls import curve, sections
from explorer.views.plan.shared import Beside
from explorer.views.sheet import Block, Notes, Row, Sheet, Table
from explorer.views.view import ReportSection
from explorer.views.widgets import Widget
from explorer.views.wording import stated_percent

_POINTS = 11


@dataclass(frozen=True)
class _Widths:
    plan: Plan

    @property
    def truth(self) -> float | None:
        scenario = self.plan.scenario
        return scenario.group.natural(k.TRUTH) if scenario[k.WIDTH_AT] == "truth" else None

    def _has_finite_width(self, design: Design) -> bool:
        # With a known SD, how large the mean is has no bearing on the width.
        scenario = self.plan.scenario
        if self.truth is not None or (scenario.family.data.known_sd and not scenario.model.is_ratio):
            return True
        design.arm.check_design()
        return math.isfinite(scenario.subject.scale.view(design.arm.design).sd)

    @cached_property
    def leaves_out_vague(self) -> bool:
        """A vague component can give a lifetime or an SD an infinite mean, which makes the average width infinite."""
        scenario = self.plan.scenario
        return bool(scenario[k.ROBUST]) and k.DESIGN not in scenario and not self._has_finite_width(self.plan.design)

    @cached_property
    def _design(self) -> Design:
        scenario, design = self.plan.scenario, self.plan.design
        if self.leaves_out_vague:
            design = Plan(scenario.showing(design=changes.packed(scenario, scenario.group.stated_prior))).design
        if not self._has_finite_width(design):
            raise InputError(
                f"Under {design.arm.design} the {scenario.subject.quantity} has too heavy a tail for an expected "
                f"width. Choose “{k.WIDTH_AT.options['truth']}” instead."
            )
        return design

    def _widths(self, sizes: Array, target: float | None = None) -> Array:
        scenario = self.plan.scenario
        return self._design.expected_widths(sizes, scenario[k.MASS], scenario.subject.scale, self.truth, target)

    @cached_property
    def _curve(self) -> Curve:
        """A search wants a figure that rises. This one is also nearly a straight line in the size's logarithm."""
        wanted = self.plan.scenario[k.WIDTH]
        return Curve(lambda sizes: Chances.smooth(-np.log(np.maximum(self._widths(sizes, wanted), 1e-300))))

    def at(self, sizes: Array) -> Array:
        return np.exp(-self._curve.at(sizes))

    @cached_property
    def smallest(self) -> int | None:
        return self._curve.smallest(-math.log(self.plan.scenario[k.WIDTH]), self._design.limit, can_stay=False).first

    @cached_property
    def planned(self) -> float | None:
        return float(self._widths(np.array([self.plan.size]))[0]) if k.FUTURE in self.plan.scenario else None

    @property
    def takes(self) -> str:
        sizes = study_wording.sizes(self.plan.scenario, [self.smallest or self._design.limit])
        return sizes if self.smallest else f"more than {sizes}"

    def beside(self, sizes: Array) -> Beside:
        widths = self.at(sizes)
        cells = {} if self.planned is None else {"Expected width as planned": number(self.planned)}
        answers: shared.Answers = {"smallest_size": self.smallest, "planned_width": self.planned}
        return Beside(cells | {"Smallest study": self.takes}, answers, sizes, widths)


def _needed(widths: _Widths) -> str:
    scenario = widths.plan.scenario
    sentence = (
        f"For the equal-tailed {stated_percent(scenario[k.MASS])} interval of the {scenario.subject.quantity}, "
        f"an expected width of {number(scenario[k.WIDTH], 6)} takes {widths.takes}"
    )
    if scenario.group.observed and not scenario.is_carrying_on:
        sentence += " in a new study, leaving out your data"
    if widths.truth is not None:
        sentence += f", if it is really {number(scenario[k.TRUTH], 6)}"
    if widths.leaves_out_vague:
        sentence += ", if the data come from the prior without its vague component"
    return f"{sentence}."


def _notes(widths: _Widths) -> Iterator[str]:
    scenario = widths.plan.scenario
    source = wording.design_name(scenario) if widths.truth is None else "the true value"
    yield f"The width is averaged over the results that {source} predicts."
    if widths.leaves_out_vague:
        yield (
            f"The vague component allows so large a {scenario.subject.quantity} that the average would be infinite. So "
            "it is used to analyse the data, but not to predict them."
        )


def _show(scenario: Scenario, steady: Steady) -> Sheet:
    plan = Plan(scenario)
    widths, wanted = _Widths(plan), scenario[k.WIDTH]
    planned, smallest = plan.size if k.FUTURE in scenario else None, widths.smallest
    focus = planned or smallest or plan.design.limit
    x = shared.size_axis(plan, steady, focus, smallest)
    own = widths.beside(shared.spaced_sizes(x, _POINTS, focus, smallest))

    sentence = _needed(widths)
    marks: list[Mark] = [
        Line(own.x, own.y, "posterior", "solid", "Expected width"),
        Rule(wanted, "ink", "Wanted", horizontal=True),
    ]
    rows = []
    if planned and widths.planned is not None:
        marks.append(Dot(planned, widths.planned, "posterior", "Planned"))
        rows.append(Row(["Planned", number(planned), number(widths.planned)]))
        sentence += f" After {study_wording.sizes(scenario, [planned])} you expect {number(widths.planned, 3)}."
    if smallest:
        marks.append(Rule(smallest, "ink", f"Smallest: {number(smallest)}"))
        rows.append(Row(["Smallest", number(smallest), number(widths.at(np.array([smallest]))[0])]))
    top = 1.1 * max(min(own.y.max(), 4 * widths.at(np.array([focus]))[0]), wanted)
    chart = Chart(f"Planning chart: {sentence}", x, steady.axis("Interval width", 0, top), marks)
    tables = [Table("Studies", ["Study", x.label, "Expected width"], rows)] if rows else []
    numbers = {"size": own.x.tolist(), "expected_width": own.y.tolist()}
    blocks: list[Block] = [*tables, Notes("Notes", tuple(_notes(widths)))]
    sheet = Sheet(
        [chart],
        sentence,
        blocks,
        numbers,
        {**own.answers, "planned_size": planned},
        offer=shared.adoption(plan, smallest),
    )
    shared.add_others(
        sheet,
        plan,
        own,
        shared.other_priors(plan, lambda other: _Widths(other).beside(own.x)),
        rests_on_design=widths.truth is None,
    )
    return sheet


def _controls(controls: Controls) -> Iterator[Widget | None]:
    def span() -> Span:
        step = round_up(controls.examples.get(k.WIDTH.name, controls.scenario[k.WIDTH]) / 50)
        return step, 150 * step, step

    truth = controls.value_slider(k.TRUTH) if controls.scenario[k.WIDTH_AT] == "truth" else None
    aims = controls.slider(k.WIDTH, span=span), controls.slider(k.MASS), controls.pick(k.WIDTH_AT, quiet=True), truth
    return sections(controls, *aims, has_rule=False)


def _methods(scenario: Scenario) -> Iterator[str]:
    with suppress(InputError):  # Its own section gives the reason.
        yield _needed(_Widths(Plan(scenario)))


WIDTH = replace(
    curve("width", _controls, _show, (), ReportSection(k.REPORT["width"], methods=_methods)),
    needs=lambda scenario: (k.WIDTH, k.TRUTH) if scenario[k.WIDTH_AT] == "truth" else (k.WIDTH,),
    with_sd="",
)
