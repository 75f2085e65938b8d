"""Power against the true effect, with the smallest effect that the planned study can detect."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.planning import Plan
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array
from explorer.stats.plans.effect import power_curve, true_values_at
from explorer.views import study_wording
from explorer.views.controls import Controls
from explorer.views.groups.wording import contrast_name, kind
from explorer.views.plan import shared, wording
from explorer.views.plan.controls import curve, sections
from explorer.views.plan.shared import Beside
from explorer.views.sheet import Sheet
from explorer.views.view import ReportSection
from explorer.views.widgets import Widget
from explorer.views.wording import stated_percent

_POINTS = 41
_POWERS_SHOWN = (0.02, 0.98)  # The axis reaches at least from the one to the other.


@dataclass(frozen=True)
class _Effects:
    """An effect is the true value on the asked scale, or with two groups the contrast of the true values."""

    plan: Plan
    control: float | None

    def of(self, values: Array) -> Array:
        """Return the effect at each true value of the group that is not the control."""
        scenario = self.plan.scenario
        if self.control is None:
            return scenario.subject.scale.points(values)
        return np.array([scenario.contrast.between(*self.plan.in_order((value, self.control))) for value in values])

    def true_values(self, effects: Array) -> Array:
        """Return the true value for each effect, or NaN where there is none."""
        plan, scenario = self.plan, self.plan.scenario
        if self.control is None:
            values = np.array([scenario.subject.scale.natural_point(effect) for effect in effects])
        else:
            values = np.array([scenario.contrast.first_at(plan.to_control(each), self.control) for each in effects])
        low, high = scenario.model.support
        return np.where((low < values) & (values < high), values, np.nan)

    @cached_property
    def landmarks(self) -> Array:
        """The true values at which the power is the wanted one, and at which it is low and high."""
        powers = np.array([self.plan.scenario[k.POWER], *_POWERS_SHOWN])
        return true_values_at(self.plan.as_planned, self.plan.size, self.control, powers)

    @property
    def detectable(self) -> float | None:
        return None if math.isnan(self.landmarks[0]) else float(self.of(self.landmarks[:1])[0])

    def beside(self, effects: Array) -> Beside:
        values, effect, scenario = self.true_values(effects), self.detectable, self.plan.scenario
        is_possible = ~np.isnan(values)
        if not is_possible.any():
            raise InputError("With the control at that value, no true value puts the contrast near the threshold.")
        powers = power_curve(self.plan.as_planned, self.plan.size, self.control)(values[is_possible])
        truth = None if effect is None else scenario.subject.scale.point(self.landmarks[0])
        answers: shared.Answers = {"detectable_truth": truth}
        if scenario.has_two_groups:
            answers["detectable_effect"] = effect
        cells = {f"True value that gives {stated_percent(scenario[k.POWER])} power": self.described(effect)}
        return Beside(cells, answers, effects[is_possible], powers)

    def described(self, effect: float | None) -> str:
        if effect is None:
            return "none"
        return number(effect, 3, spread=abs(effect - self.plan.scenario[k.THRESHOLD]) or None)


def _show(scenario: Scenario, steady: Steady) -> Sheet:
    plan = Plan(scenario)
    if scenario.has_two_groups and plan.control_truth is None:
        raise InputError(f"The prior for {scenario.control.name} is improper, so give its true value.")
    effects, threshold = _Effects(plan, plan.control_truth), scenario[k.THRESHOLD]
    x = _axis(effects, steady)
    inside = [x.value(share) for share in np.linspace(0.001, 0.999, _POINTS)]  # An end of the range is no true value.
    shown = np.union1d(inside, [threshold] if effects.detectable is None else [threshold, effects.detectable])
    own = effects.beside(shown)
    marks: list[Mark] = [
        Line(own.x, own.y, "posterior", "solid", "Power"),
        Rule(threshold, "prior", "Threshold"),
        Rule(scenario[k.POWER], "ink", "Wanted", horizontal=True),
    ]
    if effects.detectable is not None:
        marks.append(
            Dot(
                effects.detectable,
                scenario[k.POWER],
                "posterior",
                f"Detectable: {effects.described(effects.detectable)}",
            )
        )
    sentence = _sentence(effects)
    chart = Chart(f"Planning chart: {sentence}", x, shared.CHANCE_AXIS, marks)
    sheet = shared.planned_sheet(plan, chart, sentence, {"effect": own.x, "power": own.y})
    sheet.answers = {**sheet.answers, **own.answers}
    shared.add_others(
        sheet, plan, own, shared.other_priors(plan, lambda other: _Effects(other, effects.control).beside(shown))
    )
    return sheet


def _quantity(scenario: Scenario) -> str:
    return contrast_name(scenario) if scenario.has_two_groups else scenario.subject.quantity


def _axis(effects: _Effects, steady: Steady) -> Axis:
    scenario = effects.plan.scenario
    threshold, known = scenario[k.THRESHOLD], effects.landmarks[~np.isnan(effects.landmarks)]
    ends = np.append(effects.of(known), threshold)
    if scenario.model.is_ratio:
        ends = ends if np.ptp(ends) else threshold * np.array([0.5, 2])
        return steady.axis_over(f"True {_quantity(scenario)}", ends, scenario.model.support, 1 / 10, log=True)
    margin = np.ptp(ends) / 10 or abs(threshold) / 2 or 0.5
    within = scenario.contrast.support if scenario.has_two_groups else scenario.subject.scale.kind.support
    axis = steady.axis("effect", max(ends.min() - margin, within[0]), min(ends.max() + margin, within[1]), within)
    return Axis(f"True {_quantity(scenario)}", axis.low, axis.high)


def _sentence(effects: _Effects) -> str:
    plan, scenario = effects.plan, effects.plan.scenario
    wanted, study = stated_percent(scenario[k.POWER]), wording.study(scenario)
    condition, convinced = f"In {study}", study_wording.convinced(scenario)
    if effects.control is not None:
        value = number(scenario.subject.scale.point(effects.control), 4)
        source = wording.source_of_control(scenario)
        condition += f", with {scenario.control.name}'s {scenario.subject.quantity} at {value}{source}"
    if effects.detectable is None:
        which = "every" if (plan.false_positive_rate or 0) > scenario[k.POWER] else "no"
        return f"{condition}, {which} true value gives a chance of at least {wanted} of making you {convinced}."
    beyond = "or more" if scenario[k.DIRECTION] == "above" else "or less"
    effect = f"{effects.described(effects.detectable)} {beyond}"
    if effects.control is not None:
        effect += f" ({plan.groups[0].name} at {number(scenario.subject.scale.point(effects.landmarks[0]), 4)})"
    name = kind(scenario) if scenario.has_two_groups else scenario.subject.quantity
    return (
        f"{condition}, you become {convinced} at least {wanted} of the time if the true {name} is {effect}. "
        "That is the smallest effect that this study can be relied on to detect."
    )


def _controls(controls: Controls) -> Iterator[Widget | None]:
    scenario = controls.scenario
    with_truths = [scenario.control.place] if scenario.has_two_groups else []
    return sections(controls, controls.slider(k.POWER), with_truths=with_truths)


EFFECT = curve(
    "effect",
    _controls,
    _show,
    (k.FUTURE, k.THRESHOLD),
    ReportSection(k.REPORT["effect"], own_question=False, conventions=(k.POWER,)),
)
