"""Plan for two groups. The planned study's answer comes at once, and the slower curves follow it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from explorer.base import sharing
from explorer.base.errors import InputError
from explorer.base.formatting import a_chance, capitalised, chance, counted, number, round_up
from explorer.base.keys import Number
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import comparison, link
from explorer.scenario import link_keys as k
from explorer.scenario.comparison import PlannedTrial
from explorer.scenario.scenario import Scenario
from explorer.stats.two_groups import smallest
from explorer.views import panels
from explorer.views.controls import Controls, section
from explorer.views.groups import controls, wording
from explorer.views.plan import shared
from explorer.views.sheet import Notes, Row, Sheet, Table
from explorer.views.view import ReportSection, View
from explorer.views.widgets import Widget
from explorer.views.wording import stated_percent

_POINTS = 14
_RUN = 12  # smaller sizes in a row that must fail, on a saw-tooth
_CHANCE = Axis("Chance of being convinced", 0, 1.02, percent=True)
Truths = tuple[float | None, float | None]


@dataclass
class _Curve:
    """Filled in step by step."""

    points: dict[float, list[float]] = field(default_factory=dict)
    smallest: int | None = None  # 0 if there is none


_shared_plan = sharing.shared(most=16, key=link.write)(comparison.planned_trial)


def _planned(scenario: Scenario, steady: Steady) -> PlannedTrial:
    return steady.kept("planned", link.write(scenario), lambda: _shared_plan(scenario))


def _work(
    scenario: Scenario, plan: PlannedTrial, truths: list[Truths], target: float, is_possible: bool, curve: _Curve
) -> Iterator[float]:
    """The smallest study first, since that is the answer, and then the curve. It yields its progress."""
    size = plan.trial.sizes[0]

    @cache
    def chances(at: float) -> list[float]:
        return comparison.trial(scenario, plan.trial.arms, at).chances(truths)

    limit, run, dip = comparison.largest_size(scenario), _RUN if scenario.model.discrete else 0, 0
    # A tiny study cannot fail if you are sure already, so the size to find is then the one past any dip.
    scanned = _sizes_drawn(size, 0, limit) if is_possible and plan.trial.arms.sure_already else []
    for step, at in enumerate(scanned):
        dip = math.ceil(at) if chances(at)[0] < target else dip
        yield 0.05 * step / _POINTS
    start = max(int(size), 1)
    search = smallest(lambda at: chances(at)[0], target, start, limit, run, dip) if is_possible else iter([0])
    for step, curve.smallest in enumerate(search, 1):
        yield 0.6 * step / (step + 10)
    sizes = sorted({*scanned, *_sizes_drawn(size, curve.smallest or 0, limit)})
    for step, at in enumerate(sizes):
        curve.points[at] = chances(at)
        yield 0.6 + 0.4 * step / len(sizes)


def _sizes_drawn(planned: float, found: int, limit: int) -> list[float]:
    reach = max(2 * planned, min(1.25 * found, 20 * planned), 10)
    most = min(round_up(reach, (1, 1.5, 2, 3, 4, 6, 8, 10)), limit)
    return sorted(
        {*np.ceil(most * np.linspace(0.02, 1, _POINTS) ** 1.5).tolist(), planned, min(found or planned, most)}
    )


def _by_size(
    scenario: Scenario, steady: Steady, name: str, truths: list[Truths], wanted: Number, *, is_possible: bool
) -> Sheet:
    plan, target = _planned(scenario, steady), scenario[wanted]
    work = steady.work(
        name, link.write(scenario), _Curve, lambda curve: _work(scenario, plan, truths, target, is_possible, curve)
    )
    is_done, size = work.progress is None, plan.trial.sizes[0]
    own = plan.assurance if name == "assurance" else plan.power
    assert own is not None
    points = (work.result if is_done else work.previous or _Curve()).points
    sizes, columns = np.array([*points]), np.array([*points.values()]).T
    marks: list[Mark] = [
        Line(sizes, column, colour, stroke, label, 1 if is_done else 0.25)  # type: ignore[arg-type]
        for column, (colour, stroke, label) in zip(
            columns,
            [("posterior", "solid", capitalised(name)), ("prior", "dashed", "False-positive rate")],
            strict=False,
        )
    ]
    marks += Rule(target, "ink", "Wanted", horizontal=True), Dot(size, own, "posterior", "Planned")
    if name == "assurance":
        marks.append(
            Rule(plan.trial.arms.ceiling, "prior", f"Ceiling: {chance(plan.trial.arms.ceiling)}", horizontal=True)
        )
    if found := work.result.smallest:
        marks.append(Rule(found, "ink", f"Smallest: {found:,}"))
    whose = "each group" if comparison.allocation(scenario) == 1 else scenario.groups[0].name
    x = Axis(
        f"{capitalised(scenario.subject.sizes)} in {whose}",
        0,
        max([*points, 1.1 * size]) if points else 2 * size,
        whole=True,
    )
    condition = f"If the {scenario.subject.quantity} is really {_truths(scenario)}, " if name == "power" else ""
    sentence = capitalised(
        f"{condition}{_study(scenario, plan)} has {a_chance(own)} of making you {wording.convinced(scenario)}. "
    )
    sentence += _reach(scenario, plan, name, target, found, is_possible)
    numbers = dict(zip(("size", name, "false_positive_rate"), (sizes.tolist(), *columns.tolist()), strict=False))
    smallest_sizes = comparison.trial(scenario, plan.trial.arms, found).sizes if found else (None, None)
    sheet = _sheet(scenario, plan, Chart(f"Planning chart: {sentence}", x, _CHANCE, marks), sentence, numbers)
    answers = dict(zip(("smallest_size", "b_smallest_size"), smallest_sizes, strict=True))
    return replace(sheet, answers={**sheet.answers, **answers}, progress=work.progress)


def _reach(
    scenario: Scenario, plan: PlannedTrial, name: str, target: float, found: int | None, is_possible: bool
) -> str:
    aim, arms = f"{'An' if name == 'assurance' else 'A'} {name} of {stated_percent(target)}", plan.trial.arms
    if found is None and is_possible:
        return "Looking for the smallest study…"
    if found:
        takes = f"{aim} takes {wording.sizes(scenario, comparison.trial(scenario, arms, found).sizes)}."
        if not arms.sure_already:
            return takes
        sure = f"You are that sure before it starts ({chance(arms.sure_already)})"
        if found == 1:
            return f"{sure}, and the {name} is at least {stated_percent(target)} at each size drawn."
        return f"{sure}, but a small study may undo that. Past the dip, {takes[0].lower()}{takes[1:]}"
    if is_possible:
        return f"{aim} takes more than {counted(comparison.largest_size(scenario), scenario.subject.sizes)}."
    if name == "power":
        return "At those values the conclusion is not true, so that is a false-positive rate."
    ceiling = f"even an endless study gives only {chance(arms.ceiling)}, your chance that it is true"
    return f"{aim} cannot be reached: {ceiling}. {shared.OFFER}"


def _assurance(scenario: Scenario, steady: Steady) -> Sheet:
    plan = _planned(scenario, steady)
    if plan.assurance is None:
        raise InputError(
            "A group's prior is improper, so it predicts nothing. Choose a proper prior, or a design prior."
        )
    is_possible = scenario[k.ASSURANCE] < plan.trial.arms.ceiling - 1e-6
    return _by_size(scenario, steady, "assurance", [(None, None)], k.ASSURANCE, is_possible=is_possible)


def _power(scenario: Scenario, steady: Steady) -> Sheet:
    truths, rule = comparison.truths(scenario), comparison.rule(scenario)
    assert truths
    null, gap = comparison.at_threshold(scenario, truths[1]), scenario.contrast.between(*truths) - rule.threshold
    is_true = gap > 1e-12 if rule.above else gap < -1e-12
    return _by_size(scenario, steady, "power", [truths, *([null] if null else [])], k.POWER, is_possible=is_true)


def _risk(scenario: Scenario, steady: Steady) -> Sheet:
    plan = _planned(scenario, steady)
    second, (floor, ceiling) = plan.trial.arms.second, scenario.model.support
    belief = next(each for each in (second.analysis, second.design, scenario.family.priors.example) if each.proper)
    low, high = belief.without_tails(0.01)
    ends = [low - (high - low or 1), high + (high - low or 1), *filter(None, [plan.control])]
    x = steady.axis("control", max(min(ends), floor), min(max(ends), ceiling), (floor, ceiling))
    name = scenario.groups[1].name
    x = replace(x, label=f"True {scenario.subject.parameter} for {name}")
    pairs = [
        pair
        for value in np.linspace(x.low, x.high, 41)[1:-1].tolist()
        if (pair := comparison.at_threshold(scenario, value))
    ]
    if not pairs:
        raise InputError("No pair of true values in this range has a contrast equal to the threshold.")
    values, rates = np.array(pairs)[:, 1], np.array(plan.trial.chances([*pairs]))
    worst, nominal = int(rates.argmax()), 1 - scenario[k.CERTAINTY]
    marks: list[Mark] = [
        Line(values, rates, "posterior", "solid", "False-positive rate"),
        Rule(nominal, "ink", f"1 − certainty: {stated_percent(round(nominal, 12))}", horizontal=True),
    ]
    sentence = f"If the {wording.contrast_name(scenario)} is really {number(comparison.rule(scenario).threshold, 6)}, "
    sentence += f"{_study(scenario, plan)} may wrongly convince you. "
    if plan.false_positive is not None and plan.control is not None:
        marks.append(Dot(plan.control, plan.false_positive, "posterior", chance(plan.false_positive)))
        sentence += f"With {name} at {number(plan.control, 3)}, the chance is {chance(plan.false_positive)}. "
    highest = chance(float(rates[worst]))
    if np.ptp(rates) < 1e-3 * rates.max():
        sentence += f"Across the chart it stays at {highest}."
    else:
        at = number(float(values[worst]), 3)
        sentence += f"Across the chart it is highest with {name} at {at}: {highest}."
    y = Axis(
        "False-positive rate", 0, min(steady.limits("risk", 0, 1.15 * max(rates.max(), nominal))[1], 1.02), percent=True
    )
    numbers = {"b_truth": values.tolist(), "false_positive_rate": rates.tolist()}
    return _sheet(scenario, plan, Chart(f"Planning chart: {sentence}", x, y, marks), sentence, numbers)


def _truths(scenario: Scenario) -> str:
    return wording.in_each(scenario, (number(each[k.TRUTH], 6) for each in scenario.groups))


def _study(scenario: Scenario, plan: PlannedTrial, data: str = "your data") -> str:
    sizes = wording.sizes(scenario, plan.trial.sizes)
    if not any(each.observed for each in scenario.groups):
        return f"a study of {sizes}"
    return (
        f"carrying on from {data} with {sizes}"
        if scenario[k.START] == "carry"
        else f"a new study of {sizes}, leaving out {data},"
    )


def _sheet(
    scenario: Scenario, plan: PlannedTrial, chart: Chart, sentence: str, numbers: dict[str, list[float]]
) -> Sheet:
    figures = {"Assurance": plan.assurance, "Power": plan.power, "False-positive rate": plan.false_positive}
    given = {heading: chance(value) for heading, value in figures.items() if value is not None}
    table = Table(
        "The planned study",
        [*(group.name for group in scenario.groups), *given],
        [Row([*map(number, plan.trial.sizes), *given.values()])],
    )
    averaged = "Assurance is the chance that the study convinces, averaged over both groups' (design) priors."
    notes = [averaged] if plan.assurance is not None else []
    if plan.false_positive is not None and plan.control is not None:
        at = f"{scenario.groups[1].name}'s {scenario.subject.parameter} is {number(plan.control)}"
        notes.append(f"The table's false-positive rate is for when {at}, and the contrast is exactly at the threshold.")
    notes.append("A prior that is worth much keeps false positives rare only while the truth is near it.")
    answers = {f"planned_{name.lower().replace('-', '_').replace(' ', '_')}": value for name, value in figures.items()}
    answers |= dict(zip(("planned_size", "b_planned_size"), plan.trial.sizes, strict=True))
    return Sheet([chart], sentence, [table, Notes("Notes", tuple(notes))], numbers, answers)


def _methods(scenario: Scenario) -> Iterator[str]:
    yield (
        f"We will conclude that {wording.claim(scenario)} if the posterior probability of that is at least "
        f"{stated_percent(scenario[k.CERTAINTY])}."
    )
    try:
        plan = comparison.planned_trial(scenario)
    except InputError:
        return  # the plan's own section gives the reason
    if plan.assurance is not None:
        study = capitalised(_study(scenario, plan, "the data so far"))
        yield f"{study} meets this rule with probability {chance(plan.assurance)} (the assurance)."
    if plan.power is not None:
        yield f"With true values of {_truths(scenario)}, its power is {chance(plan.power)}."


def _controls(aim: Number | None, *, with_truths: bool) -> Callable[[Controls], Iterator[Widget | None]]:
    def of_one(each: Controls) -> Iterator[Widget]:
        yield panels.size_slider(each)
        if with_truths:
            yield each.value_slider(k.TRUTH)
        if key := each.scenario.family.data.known_sd:
            yield each.slider(key)

    def sections(each: Controls) -> Iterator[Widget | None]:
        wanted = each.slider(aim) if aim else None
        yield section(
            "study", "The study", shared.start(each), *each.asked_scale(), *controls.of_each(each, of_one), wanted
        )
        yield controls.rule_section(each)
        yield controls.priors_section(each, robust=True)
        title = f"Design with another prior for {each.scenario.group.name}"
        yield each.folded("design", title, lambda: shared.design(each))
        yield panels.names_section(each)

    return sections


def _curve(name: str, aim: Number | None, show: Callable[[Scenario, Steady], Sheet], report: ReportSection) -> View:
    needs = (k.FUTURE, k.THRESHOLD, k.TRUTH) if name == "power" else (k.FUTURE, k.THRESHOLD)
    view = shared.curve(name, _controls(aim, with_truths=name == "power"), show, needs, report)
    view = replace(view, groups=2, topic=(k.CURVE_OF_TWO, name), example_shares={k.TRUTH: 0.85})
    return replace(view, is_progressive=aim is not None)


ASSURANCE_TWO = _curve(
    "assurance", k.ASSURANCE, _assurance, ReportSection(k.REPORT["plan"], conventions=(k.ASSURANCE,), methods=_methods)
)
POWER_TWO = _curve("power", k.POWER, _power, ReportSection(k.REPORT["power"], conventions=(k.POWER,)))
RISK = _curve("risk", None, _risk, ReportSection(k.REPORT["risk"]))
