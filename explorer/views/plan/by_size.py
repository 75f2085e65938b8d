"""Assurance and power against the size of the study, with the smallest study that reaches the target."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import a_chance, capitalised, chance, number, percent
from explorer.base.keys import Number
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.alternatives import alternatives
from explorer.scenario.planning import Plan, Truths
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array
from explorer.stats.plans.design import EXACT_UP_TO
from explorer.stats.plans.sizes import Curve, Smallest
from explorer.views.groups.wording import contrast_name
from explorer.views.plan import shared, wording
from explorer.views.plan.controls import curve, sections
from explorer.views.plan.shared import Beside, Compared
from explorer.views.sheet import Sheet
from explorer.views.view import ReportSection
from explorer.views.wording import stated_percent, your_prior

_OFFER = "A more hopeful belief could reach it (“Design with another prior”)."
# By the number of groups: how many sizes are drawn, and up to what size every one is, so that the teeth are true.
_POINTS = {1: 50, 2: 16}
_EVERY_SIZE_UP_TO = {1: 1500, 2: 80}
_POINTS_OF_OTHERS = 12


@dataclass(frozen=True)
class Target:
    """The assurance or the power that is `wanted` of a plan."""

    plan: Plan
    wanted: Number

    @property
    def name(self) -> str:
        return self.wanted.name

    @property
    def truths(self) -> Truths | None:
        return self.plan.truths if self.wanted is k.POWER else None

    @cached_property
    def planned(self) -> float:
        known = self.plan.power if self.truths else self.plan.assurance
        return self.plan.chance(self.truths) if known is None else known  # Asking again gives the reason for none.

    @cached_property
    def curve(self) -> Curve:
        return Curve(partial(self.plan.design.chances, truths=self.truths))

    @cached_property
    def can_stay(self) -> bool:
        """Whether an endless study would meet the target."""
        design = self.plan.design
        return design.is_true(self.truths) if self.truths else self.plan.scenario[self.wanted] < design.ceiling - 1e-9

    @cached_property
    def smallest(self) -> Smallest:
        design = self.plan.design
        if self.truths and not self.can_stay:  # Nobody wants a high false-positive rate.
            return Smallest(None, None)
        exact_up_to = EXACT_UP_TO if design.control else math.inf
        return self.curve.smallest(
            self.plan.scenario[self.wanted], design.limit, exact_up_to=exact_up_to, can_stay=self.can_stay
        )

    @property
    def useful(self) -> int | None:
        """The size to plan. If the priors convince by themselves, a tiny study cannot fail, so it is past the dip."""
        return self.smallest.steady if self.plan.design.sure_already else self.smallest.first

    def beside(self, sizes: Array) -> Beside:
        """Return what is shown of this plan among those of other priors."""
        plan, found = self.plan, self.smallest
        if found.first:
            smallest = wording.takes(plan, found).removeprefix("takes ")
        else:
            smallest = f"more than {plan.design.limit:,}" if self.can_stay else "none"
        cells = {capitalised(self.name): wording.odds(plan, self.planned), "Smallest study": smallest}
        rate = plan.false_positive_rate
        cells["False-positive rate"] = "none" if rate is None else wording.odds(plan, rate)
        answers: shared.Answers = {self.name: self.planned, "false_positive_rate": rate}
        for name, size in (("smallest_size", found.first), ("steady_size", found.steady)):
            answers |= shared.of_each_group(name, plan.sizes_at(size) if size else [None] * len(plan.groups))
        return Beside(cells, answers, sizes, self.curve.at(sizes))


@dataclass(frozen=True)
class _Curves:
    """The slow part of the answer."""

    x: Axis
    own: Beside
    false_positives: Array | None
    others: Compared


def _curves(target: Target, steady: Steady) -> _Curves:
    plan, found = target.plan, target.smallest
    x, count = shared.size_axis(plan, steady, plan.size, target.useful or found.first), len(plan.groups)
    is_every_size = plan.scenario.model.discrete and x.high <= _EVERY_SIZE_UP_TO[count]
    points = math.ceil(x.high) if is_every_size else _POINTS[count]
    sizes = shared.spaced_sizes(x, points, plan.size, found.first, found.steady)
    if not is_every_size:
        sizes = np.union1d(sizes, target.curve.corners(math.floor(x.high)))
    null = plan.null_truths if target.truths else None
    few_sizes = sizes if count == 1 else shared.spaced_sizes(x, _POINTS_OF_OTHERS, plan.size)
    others = shared.other_priors(plan, lambda other: Target(other, target.wanted).beside(few_sizes))
    return _Curves(x, target.beside(sizes), plan.design.chances(sizes, null).exact if null else None, others)


def _show(wanted: Number, scenario: Scenario, steady: Steady) -> Sheet:
    plan = Plan(scenario)
    target = Target(plan, wanted)
    sentence = _about_power(target) if target.truths else _about_assurance(target)
    # Two groups or several priors take too long to follow a slider, so their last curves stand in during a drag.
    is_waiting = steady.dragging and (scenario.has_two_groups or bool(alternatives(scenario)))
    curves = steady.latest(target.name, lambda: _curves(target, steady), is_waiting=is_waiting)
    opacity = 0.25 if is_waiting else 1.0
    marks = [*(_lines(target, curves, opacity) if curves else ()), *_marks(target)]
    if is_waiting:
        sentence += " Let go to see the smallest study."
    else:
        sentence += f" {_about_smallest(target)}".rstrip() + _about_being_sure(plan)
        if size := target.useful or target.smallest.first:
            marks.append(Rule(size, "ink", f"Smallest: {size:,}"))
    x = curves.x if curves and plan.size <= curves.x.high else shared.size_axis(plan, steady, plan.size)
    chart = Chart(f"Planning chart: {sentence}", x, shared.CHANCE_AXIS, marks)
    numbers = {"size": curves.own.x, target.name: curves.own.y} if curves else {}
    if curves and curves.false_positives is not None:
        numbers["false_positive_rate"] = curves.false_positives
    sheet = shared.planned_sheet(plan, chart, sentence, numbers, with_power=bool(target.truths))
    if curves and not is_waiting:
        sizes = {name: size for name, size in curves.own.answers.items() if name.endswith("size")}
        sheet.answers = {**sheet.answers, **sizes, **({} if target.truths else {"ceiling": plan.design.ceiling})}
        sheet.offer = shared.adoption(plan, target.useful)
    if curves:
        shared.add_others(sheet, plan, curves.own, curves.others, opacity)
    sheet.is_provisional = is_waiting
    return sheet


def _lines(target: Target, curves: _Curves, opacity: float) -> Iterator[Mark]:
    scenario, own = target.plan.scenario, curves.own
    label, null_label = "Assurance", "False-positive rate"
    if target.truths:
        label = "Power" if target.can_stay else "Chance at the true value"
        if not scenario.has_two_groups:
            label = f"{'Power' if target.can_stay else null_label} at {wording.truths(scenario)}"
            null_label += f" at {number(scenario[k.THRESHOLD], 6)}"
    yield Line(own.x, own.y, "posterior", "solid", label, opacity)
    if curves.false_positives is not None:
        yield Line(own.x, curves.false_positives, "prior", "dashed", null_label, opacity)


def _marks(target: Target) -> Iterator[Mark]:
    plan = target.plan
    if not target.truths:
        yield Rule(plan.design.ceiling, "prior", f"Ceiling: {_ceiling(plan)}", horizontal=True)
    if target.can_stay or not target.truths:
        yield Rule(plan.scenario[target.wanted], "ink", "Wanted", horizontal=True)
    yield Dot(plan.size, target.planned, "posterior", "Planned")
    if target.truths and plan.false_positive_rate is not None:
        yield Dot(plan.size, plan.false_positive_rate, "prior")


def _about_assurance(target: Target) -> str:
    plan, scenario, assurance = target.plan, target.plan.scenario, target.planned
    if scenario.has_two_groups:
        return f"{capitalised(wording.study(scenario))} has {a_chance(assurance)} of making you {wording.convinced(scenario)}."
    is_certain = plan.critical is None or plan.always_convinces
    return wording.what_convinces(plan) + ("." if is_certain else f"; the chance of that is {chance(assurance)}.")


def _about_power(target: Target) -> str:
    plan, scenario = target.plan, target.plan.scenario
    name = "power" if target.can_stay else "false-positive rate"
    sentence = (
        f"If the {scenario.subject.quantity} is really {wording.truths(scenario)}, you become "
        f"{wording.convinced(scenario)} {wording.odds(plan, target.planned)} of the time (the {name}) in "
        f"{wording.study(scenario)}"
    )
    if plan.false_positive_rate is None:
        return f"{sentence}."
    subject = f"the {contrast_name(scenario)}" if scenario.has_two_groups else "it"
    wrongly = wording.odds(plan, plan.false_positive_rate)
    return (
        f"{sentence}; if {subject} is really {number(scenario[k.THRESHOLD], 6)}, you wrongly do {wrongly} of the time."
    )


def _about_smallest(target: Target) -> str:
    plan, found = target.plan, target.smallest
    aim = f"{'A' if target.truths else 'An'} {target.name} of {stated_percent(plan.scenario[target.wanted])}"
    if target.can_stay:
        return (
            f"{aim} {wording.takes(plan, found)}"
            + ", but larger studies fall short again" * bool(found.first and not found.steady)
            + "."
        )
    if target.truths:
        return ""
    ceiling = f"{_ceiling(plan)}, your chance that the conclusion is true"
    if found.first:
        return f"{aim} {wording.takes(plan, found)}, but larger studies fall back to {ceiling}."
    return f"{aim} cannot be reached: even an endless study gives only {ceiling}. {_OFFER}"


def _about_being_sure(plan: Plan) -> str:
    scenario = plan.scenario
    if not plan.design.sure_already:
        return ""
    whose = (
        "you are" if scenario.has_two_groups or wording.is_carried_on(scenario) else f"{your_prior(scenario.group)} is"
    )
    return f" But {whose} that sure already, with no study at all."


def _ceiling(plan: Plan) -> str:
    design = plan.design
    low, high = design.arm.design.support
    is_in_doubt = design.control or low < design.conclusion.threshold < high
    return chance(design.ceiling) if is_in_doubt else percent(design.ceiling)


def _methods(scenario: Scenario) -> Iterator[str]:
    certainty = stated_percent(scenario[k.CERTAINTY])
    yield f"We will conclude that {wording.claim(scenario)} if the posterior probability of that is at least {certainty}."
    plan = Plan(scenario)
    try:
        assurance = wording.odds(plan, plan.chance(None))
    except InputError:
        return  # The plan's own section gives the reason.
    sizes, source = (
        wording.sizes(scenario, [group.planned_size for group in scenario.groups]),
        wording.design_name(scenario),
    )
    if any(group.observed for group in scenario.groups):
        relation = "carries on from" if wording.is_carried_on(scenario) else "is a new one, and leaves out"
        yield f"The planned study {relation} the data so far."
    if scenario.has_two_groups:
        yield f"A study of {sizes} meets this rule with probability {assurance} (the assurance)."
        if plan.power is not None:
            yield f"With true values of {wording.truths(scenario)}, its power is {chance(plan.power)}."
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
