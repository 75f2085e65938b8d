"""Plan: what would convince, how likely that is, and the smallest study that will do."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer import settings as s
from explorer.charts.axis import Axis, Steady
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.errors import InputError
from explorer.formatting import capitalised, chance, counted, number, percent
from explorer.scenario import Scenario
from explorer.stats.planning import Smallest, Study
from explorer.stats.search import Real
from explorer.views import wording
from explorer.views.sheet import Notes, Row, Sheet, Table
from explorer.views.supposing import planned_size

_POINTS = 50
_EVERY_SIZE_UP_TO = 1500  # so that the teeth are the true ones


@dataclass(frozen=True)
class Planned:
    """The study at its planned size. `critical` is None where no result would convince."""

    study: Study
    size: float
    boundary: Real
    critical: float | None
    assurance: float


@dataclass
class Answer:
    sentence: str
    x: Axis
    y: Axis
    marks: list[Mark]
    numbers: dict[str, Real]


def planned(scenario: Scenario) -> Planned:
    study = Study(scenario.family, scenario.prior, scenario.design_prior, scenario.conclusion, scenario.data.known)
    sizes = np.array([planned_size(scenario, scenario.prior, scenario.design_prior)])
    boundary = study.critical(sizes)
    critical = float(boundary[0]) if study.possible(boundary, sizes)[0] else None
    return Planned(study, float(sizes[0]), boundary, critical, float(study.assurance(sizes, boundary)[0]))


def show(scenario: Scenario, steady: Steady) -> Sheet:
    plan = planned(scenario)
    answer = _CURVES[scenario[s.CURVE]](scenario, plan, steady)
    chart = Chart(f"Planning chart: {answer.sentence}", answer.x, answer.y, answer.marks)
    false_positive = float(plan.study.power(scenario.natural(s.THRESHOLD), [plan.size], plan.boundary)[0])
    cells = [
        number(plan.size),
        convincing_result(scenario, plan),
        *(_odds(plan, p) for p in (plan.assurance, false_positive)),
    ]
    headings = [capitalised(scenario.sizes_name), "Convincing result", "Assurance", "False-positive rate"]
    notes = [
        "Assurance is the chance that the study convinces, averaged over the "
        + (f"design prior, {plan.study.design}." if scenario[s.DESIGN] else "prior."),
        "The false-positive rate is the chance of being convinced when the truth is exactly at the threshold.",
    ]
    if scenario.family.discrete:
        notes.append("Results are whole numbers, so the curves are saw-toothed: a larger study can do a little worse.")
    if scenario.observed:
        notes.append("The plan starts from the prior, and leaves out the data so far.")
    blocks = [Table("The planned study", headings, [Row(cells)]), Notes("Notes", tuple(notes))]
    numbers = {name: [v if v == v else None for v in column.tolist()] for name, column in answer.numbers.items()}
    return Sheet([chart], answer.sentence, blocks, numbers)  # type: ignore[arg-type]


def _odds(plan: Planned, probability: float) -> str:
    return "0%" if plan.critical is None else "100%" if _always(plan) else chance(probability)


def _always(plan: Planned) -> bool:
    low, high = plan.study.model.result_range(plan.size)
    return bool(plan.critical == (low if plan.study.upwards else high))


def convincing_result(scenario: Scenario, plan: Planned) -> str:
    if plan.critical is None or _always(plan):
        return "no result" if plan.critical is None else "any result"
    bound = f"{'at least' if plan.study.upwards else 'at most'} {number(plan.critical, 5)}"
    return scenario.family.describe_result(bound, scenario.results_name)


def _opening(scenario: Scenario, plan: Planned) -> str:
    return (
        f"In {counted(plan.size, scenario.sizes_name)}, {convincing_result(scenario, plan)} would make you "
        f"{wording.stated_percent(scenario[s.CERTAINTY])} sure that {wording.claim(scenario)}"
    )


def _sizes(
    scenario: Scenario, plan: Planned, steady: Steady, *, also: float = 0, points: int = _POINTS
) -> tuple[Axis, Real]:
    reach = max(2 * plan.size, min(1.25 * also, 20 * plan.size), 10)
    most = min(steady.limits("plan size", 0, reach)[1], plan.study.limit)
    axis = Axis(capitalised(scenario.sizes_name), 0, most, whole=True)
    if most <= (_EVERY_SIZE_UP_TO if scenario.family.discrete and points == _POINTS else points):
        return axis, np.union1d(np.arange(1, most + 1), [plan.size])
    return axis, np.unique(np.append(np.ceil(most * np.linspace(0.01, 1, points) ** 1.5), plan.size))


def _assurance(scenario: Scenario, plan: Planned, steady: Steady) -> Answer:
    study, wanted = plan.study, scenario[s.ASSURANCE]
    smallest = study.smallest(wanted)
    x, sizes = _sizes(scenario, plan, steady, also=smallest.first if smallest else 0)
    assurance = study.assurance(sizes)
    marks: list[Mark] = [
        Line(sizes, assurance, "posterior", "solid", "Assurance"),
        Rule(study.ceiling, "prior", f"Ceiling: {chance(study.ceiling)}", horizontal=True),
        Rule(wanted, "ink", "Wanted", horizontal=True),
        Dot(plan.size, plan.assurance, "posterior", "Planned"),
    ]
    if smallest:
        marks.append(Rule(smallest.first, "ink", f"Smallest: {smallest.first:,}"))
    sentence = _opening(scenario, plan)
    if plan.critical is not None and not _always(plan):
        sentence += f"; the chance of that is {chance(plan.assurance)}"
    sentence += f". {_reach(scenario, study, smallest)}"
    if scenario.prior.proper and scenario.conclusion.holds(scenario.prior):
        sentence += " But your prior is that sure already, with no study at all."
    y = Axis("Chance of being convinced", 0, 1.02, percent=True)
    return Answer(sentence, x, y, marks, {"size": sizes, "assurance": assurance})


def _reach(scenario: Scenario, study: Study, smallest: Smallest | None) -> str:
    wanted, units = wording.stated_percent(scenario[s.ASSURANCE]), scenario.sizes_name
    capped = scenario[s.ASSURANCE] >= study.ceiling
    ceiling = f"{chance(study.ceiling)}, your chance that the conclusion is true"
    if smallest is None and capped:
        return f"An assurance of {wanted} cannot be reached: even an endless study gives only {ceiling}."
    if smallest is None:
        return f"An assurance of {wanted} takes more than {counted(study.limit, units)}."
    text = f"An assurance of {wanted} takes {counted(smallest.first, units)}"
    if capped:
        return f"{text}, but larger studies fall back to {ceiling}."
    if smallest.steady and smallest.steady > smallest.first:
        return f"{text}, and holds for every size from {smallest.steady:,}."
    return f"{text}."


def _critical(scenario: Scenario, plan: Planned, steady: Steady) -> Answer:
    x, sizes = _sizes(scenario, plan, steady)
    critical = plan.study.critical(sizes)
    possible = plan.study.possible(critical, sizes)
    label = "At least this" if plan.study.upwards else "At most this"
    marks: list[Mark] = [Line(sizes[possible], critical[possible], "posterior", "solid", label)]
    if plan.critical is not None:
        marks.append(Dot(plan.size, plan.critical, "posterior", "Planned"))
    settled = critical[possible & (sizes >= min(plan.size, x.high / 10))]
    values = np.append(settled, scenario.family.result_at(scenario.natural(s.THRESHOLD), np.array([0, x.high])))
    margin = np.ptp(values) / 10
    floor = scenario.family.result_range(1.0)[0]
    low, high = steady.limits("critical", max(values.min() - margin, floor), values.max() + margin)
    y = Axis(capitalised(scenario.results_name), low, high, whole=scenario.family.discrete)
    numbers = {"size": sizes, "critical": np.where(possible, critical, np.nan)}
    return Answer(_opening(scenario, plan) + ".", x, y, marks, numbers)


def _power(scenario: Scenario, plan: Planned, steady: Steady) -> Answer:
    study, truth, threshold = plan.study, scenario[s.TRUTH], scenario[s.THRESHOLD]
    x, sizes = _sizes(scenario, plan, steady)
    critical = study.critical(sizes)
    values = scenario.natural(s.TRUTH), scenario.natural(s.THRESHOLD)
    power, false_positive = (study.power(value, sizes, critical) for value in values)
    at_truth, at_threshold = (float(study.power(v, [plan.size], plan.boundary)[0]) for v in values)
    rightly = truth > threshold if scenario[s.DIRECTION] == "above" else truth < threshold
    name = "power" if rightly else "false-positive rate"
    marks: list[Mark] = [
        Line(sizes, power, "posterior", "solid", f"{capitalised(name)} at {number(truth, 6)}"),
        Line(sizes, false_positive, "prior", "dashed", f"False-positive rate at {number(threshold, 6)}"),
        Dot(plan.size, at_truth, "posterior"),
        Dot(plan.size, at_threshold, "prior"),
    ]
    sentence = (
        f"If the {scenario.asked_name} is really {number(truth, 6)}, a study of "
        f"{counted(plan.size, scenario.sizes_name)} convinces you {_odds(plan, at_truth)} of the time (the {name}); "
        f"if it is really {number(threshold, 6)}, it wrongly does so {_odds(plan, at_threshold)} of the time."
    )
    y = Axis("Chance of being convinced", 0, 1.02, percent=True)
    return Answer(sentence, x, y, marks, {"size": sizes, "power": power, "false_positive_rate": false_positive})


def _width(scenario: Scenario, plan: Planned, steady: Steady) -> Answer:
    study, mass, wanted, units = plan.study, scenario[s.MASS], scenario[s.WIDTH], scenario.sizes_name
    scale = scenario.asked_scale
    if not np.isfinite(scale.view(study.design).sd):
        raise InputError(
            f"Under {study.design} the {scenario.asked_name} has too heavy a tail for an expected width. "
            "Use a stronger prior, or a design prior."
        )
    smallest = study.smallest_for_width(wanted, mass, scale)
    x, sizes = _sizes(scenario, plan, steady, also=smallest or 0, points=14)
    widths, [at_plan] = np.split(study.expected_widths([*sizes, plan.size], mass, scale), [-1])
    marks: list[Mark] = [
        Line(sizes, widths, "posterior", "solid", "Expected width"),
        Rule(wanted, "ink", "Wanted", horizontal=True),
        Dot(plan.size, at_plan, "posterior", "Planned"),
    ]
    if smallest:
        marks.append(Rule(smallest, "ink", f"Smallest: {smallest:,}"))
    takes = counted(smallest, units) if smallest else f"more than {counted(study.limit, units)}"
    sentence = (
        f"After {counted(plan.size, units)} you expect the equal-tailed {percent(mass, 6)} interval for the "
        f"{scenario.asked_name} to be {number(at_plan, 3)} wide. "
        f"An expected width of {number(wanted, 6)} takes {takes}."
    )
    top = 1.1 * max(min(widths.max(), 4 * at_plan), wanted)
    return Answer(sentence, x, steady.axis("Interval width", 0, top), marks, {"size": sizes, "expected_width": widths})


_CURVES: dict[str, Callable[[Scenario, Planned, Steady], Answer]] = {
    "assurance": _assurance,
    "critical": _critical,
    "power": _power,
    "width": _width,
}
