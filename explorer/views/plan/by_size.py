"""Assurance and power against the size of the study, with the smallest study that reaches the target."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, chance, number
from explorer.base.keys import Number
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.alternatives import alternatives
from explorer.scenario.planning import Plan
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array
from explorer.views import study_wording
from explorer.views.plan import shared, wording
from explorer.views.plan.controls import curve, sections
from explorer.views.plan.shared import Beside, Compared
from explorer.views.plan.target import Target, about_planned, about_smallest, ceiling
from explorer.views.sheet import Sheet
from explorer.views.view import ReportSection
from explorer.views.wording import stated_percent

# By the number of groups: how many sizes are drawn, and up to what size every one is, so that the teeth are true.
_POINTS = {1: 50, 2: 16}
_EVERY_SIZE_UP_TO = {1: 1500, 2: 80}
_DEEP_TOOTH, _POINTS_FOR_TEETH = 0.15, 90  # Teeth this deep come of so few events that each size is cheap.
_POINTS_OF_OTHERS = 9
_SMALLEST = "Smallest study"
_FADED = 0.25


@dataclass(frozen=True)
class _Curves:
    """The slow part of the answer."""

    x: Axis
    own: Beside
    false_positives: Array | None
    others: Compared


def _beside(target: Target, main: Plan, sizes: Array) -> Beside:
    plan, found, row = target.plan, target.smallest, _planned_alone(target, main)
    if found.first or target.can_stay:
        smallest = wording.in_a_cell(plan, found)
    else:
        smallest = "none" if target.truths else f"none (ceiling {ceiling(plan)})"
    chances = plan.design.chances(sizes, target.truths, to_draw=True)
    return Beside(row.cells | {_SMALLEST: smallest}, row.answers | _sizes_found(target), sizes, chances)


def _planned_alone(target: Target, main: Plan) -> Beside:
    """Return the figures of the planned study under one prior. `main` is the plan with the priors in use."""
    plan, rate = target.plan, target.plan.false_positive_rate
    cells = {capitalised(target.name): wording.odds(plan, target.planned)}
    answers = {target.name: target.planned, "false_positive_rate": rate}
    if not target.truths and shared.has_pins_with_own_data(main):
        answers["assurance_on_same_data"] = same = plan.assurance_with_data_of(main)
        cells = {"Its own assurance": cells["Assurance"], "Assurance if the prior in use is right": chance(same)}
    cells |= {"False-positive rate": "none" if rate is None else wording.odds(plan, rate), _SMALLEST: "…"}
    return Beside(cells, answers)


def _sizes_found(target: Target) -> shared.Answers:
    plan = target.plan
    answers: shared.Answers = {}
    for name, size in (("smallest_size", target.smallest.first), ("steady_size", target.smallest.steady)):
        answers |= shared.of_each_group(name, plan.sizes_at(size) if size else [None] * len(plan.groups))
    return answers


def _sizes_drawn(target: Target, x: Axis) -> Array:
    """Return enough sizes to show any teeth as they are, as far as that can be afforded."""
    plan, count, most = target.plan, len(target.plan.groups), math.floor(x.high)
    marked = plan.size, target.smallest.first, target.smallest.steady
    if plan.scenario.model.discrete and most <= _EVERY_SIZE_UP_TO[count]:
        return shared.spaced_sizes(x, most + 1, *marked)
    if count == 1:
        return np.union1d(shared.spaced_sizes(x, _POINTS[1], *marked), target.curve.corners(most))
    tried = plan.design.bounded_chances([most // 2 + 1, most], target.truths, target.wanted)
    has_deep_teeth = (tried.upper - tried.lower + 2 * tried.jitter).max() > _DEEP_TOOTH
    return shared.spaced_sizes(x, _POINTS_FOR_TEETH if has_deep_teeth else _POINTS[2], *marked)


def _curves(target: Target, steady: Steady) -> _Curves:
    plan, found, count = target.plan, target.smallest, len(target.plan.groups)
    x = shared.size_axis(plan, steady, plan.size, target.useful_size or found.first)
    sizes = _sizes_drawn(target, x)
    false_positives = None
    if target.truths and plan.null_truths:
        false_positives = plan.design.chances(sizes, plan.null_truths, to_draw=True)
    few_sizes = sizes if count == 1 else shared.spaced_sizes(x, _POINTS_OF_OTHERS, plan.size)
    others = shared.other_priors(plan, lambda other: _beside(Target(other, target.key), plan, few_sizes))
    return _Curves(x, _beside(target, plan, sizes), false_positives, others)


def _in_a_drag(target: Target, steady: Steady) -> _Curves:
    """Return the planned study's figures as they are now, with the curves from before the drag."""
    plan, last = target.plan, steady.last_made.get(target.name)
    own = _planned_alone(target, plan)
    others = shared.other_priors(plan, lambda other: _planned_alone(Target(other, target.key), plan))
    x = last.x if last and plan.size <= last.x.high else shared.size_axis(plan, steady, plan.size)
    if not last:
        return _Curves(x, own, None, others)
    for (_, now), (_, before) in zip([("", own), *others], [("", last.own), *last.others], strict=False):
        if isinstance(now, Beside) and isinstance(before, Beside):
            now.x, now.y = before.x, before.y
    return _Curves(x, own, last.false_positives, others)


def _show(key: Number, scenario: Scenario, steady: Steady) -> Sheet:
    target = Target(Plan(scenario), key)
    sentence = about_planned(target)
    # The curves of two groups or of several priors take too long to follow a slider.
    if steady.dragging and (scenario.has_two_groups or alternatives(scenario)):
        sheet = _sheet(target, _in_a_drag(target, steady), f"{sentence} Let go to see the smallest study.", _FADED)
        return replace(sheet, is_provisional=True)
    curves = _curves(target, steady)
    steady.last_made = {target.name: curves}
    sheet = _sheet(target, curves, f"{sentence} {about_smallest(target)}".strip(), 1.0)
    if size := target.useful_size or target.smallest.first:
        label = f"Smallest: {number(size)}" if size == target.smallest.first else f"Holds from {number(size)}"
        sheet.charts[0].marks = [*sheet.charts[0].marks, Rule(size, "ink", label)]
    answers = {**sheet.answers, **_sizes_found(target)}
    if not target.truths:
        answers["ceiling"] = target.plan.design.ceiling
    return replace(sheet, answers=answers, offer=shared.adoption(target.plan, target.useful_size))


def _sheet(target: Target, curves: _Curves, sentence: str, opacity: float) -> Sheet:
    marks = [*_lines(target, curves, opacity), *_marks(target)]
    chart = Chart(f"Planning chart: {sentence}", curves.x, shared.CHANCE_AXIS, marks)
    numbers = {"size": curves.own.x, target.name: curves.own.y}
    if curves.false_positives is not None:
        numbers["false_positive_rate"] = curves.false_positives
    sheet = shared.planned_sheet(target.plan, chart, sentence, numbers, with_power=bool(target.truths))
    shared.add_others(sheet, target.plan, curves.own, curves.others, opacity, rests_on_design=not target.truths)
    return sheet


def _lines(target: Target, curves: _Curves, opacity: float) -> Iterator[Mark]:
    scenario, own = target.plan.scenario, curves.own
    label, null_label = "Assurance", "False-positive rate"
    if target.truths:
        label = "Power" if target.can_stay else "Chance at the true value"
        if not scenario.has_two_groups:
            label = f"{'Power' if target.can_stay else 'Chance'} at {study_wording.of_each(scenario, k.TRUTH)}"
            null_label += f" at {number(scenario[k.THRESHOLD], 6)}"
    yield Line(own.x, own.y, "posterior", "solid", label, opacity)
    if curves.false_positives is not None:
        yield Line(own.x, curves.false_positives, "prior", "dashed", null_label, opacity)


def _marks(target: Target) -> Iterator[Mark]:
    plan = target.plan
    if not target.truths:
        yield Rule(plan.design.ceiling, "prior", f"Ceiling: {ceiling(plan)}", horizontal=True)
    if target.can_stay or not target.truths:
        yield Rule(target.wanted, "ink", "Wanted", horizontal=True)
    yield Dot(plan.size, target.planned, "posterior", "Planned")
    if target.truths and plan.false_positive_rate is not None:
        yield Dot(plan.size, plan.false_positive_rate, "prior")


def _methods(scenario: Scenario) -> Iterator[str]:
    claim, certainty = study_wording.claim(scenario), stated_percent(scenario[k.CERTAINTY])
    yield f"We will conclude that {claim} if the posterior probability of that is at least {certainty}."
    plan = Plan(scenario)
    try:
        assurance = wording.odds(plan, plan.chance(None))
    except InputError:
        return  # The plan's own section gives the reason.
    sizes = study_wording.sizes(scenario, [group.planned_size for group in scenario.groups])
    source = wording.design_name(scenario)
    if scenario.groups_with_data:
        relation = "carries on from" if scenario.is_carrying_on else "is a new one, and leaves out"
        yield f"The planned study {relation} the data so far."
    if scenario.has_two_groups:
        yield f"A study of {sizes} meets this rule with probability {assurance} (the assurance)."
        if plan.power is not None:
            yield f"With true values of {study_wording.of_each(scenario, k.TRUTH)}, its power is {chance(plan.power)}."
    elif plan.critical is None:
        yield f"No result of the planned {sizes} can meet this rule."
    else:
        yield (
            f"{capitalised(scenario.family.words.within)} the planned {sizes}, {wording.convincing_result(plan)} will "
            f"meet this rule, which under {source} has probability {assurance} (the assurance)."
        )


ASSURANCE = curve(
    "assurance",
    lambda controls: sections(controls, controls.slider(k.ASSURANCE)),
    partial(_show, k.ASSURANCE),
    (k.FUTURE, k.THRESHOLD),
    ReportSection(k.REPORT["plan"], conventions=(k.ASSURANCE,), methods=_methods),
)
POWER = curve(
    "power",
    lambda controls: sections(controls, controls.slider(k.POWER), with_truths=(0, 1)),
    partial(_show, k.POWER),
    (k.FUTURE, k.THRESHOLD, k.TRUTH),
    ReportSection(k.REPORT["power"], conventions=(k.POWER,)),
)
