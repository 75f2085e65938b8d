"""Planning for a decision rule: what would convince, how likely that is, and the smallest study that will do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, chance, counted, number, percent
from explorer.charts.axis import Axis, Steady
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import Planned, planned
from explorer.stats.numerics.arrays import Array
from explorer.stats.planning import Smallest, Study
from explorer.views import wording
from explorer.views.plan.shared import curve, design_name, plan_notes, sections, sizes_shown
from explorer.views.sheet import Block, Row, Sheet, Table
from explorer.views.view import ReportSection


@dataclass
class Answer:
    sentence: str
    x: Axis
    y: Axis
    marks: list[Mark]
    numbers: dict[str, Array]
    answers: dict[str, float | None] = field(default_factory=dict)


def _show(curve_of: Callable[[Scenario, Planned, Steady], Answer], scenario: Scenario, steady: Steady) -> Sheet:
    plan = planned(scenario)
    answer = curve_of(scenario, plan, steady)
    chart = Chart(f"Planning chart: {answer.sentence}", answer.x, answer.y, answer.marks)
    false_positive = plan.power(scenario.natural(k.THRESHOLD))
    cells = [
        number(plan.size),
        _convincing_result(scenario, plan),
        *(_odds(plan, p) for p in (plan.assurance, false_positive)),
    ]
    headings = [capitalised(scenario.sizes_name), "Convincing result", "Assurance", "False-positive rate"]
    notes = [
        f"Assurance is the chance that the study convinces, averaged over {design_name(scenario)}.",
        "The false-positive rate is the chance of being convinced when the truth is exactly at the threshold.",
    ]
    if scenario.model.has_nuisance:
        notes.append("Assurance and power allow for the luck of the sample's SD as well as of its mean.")
    if scenario.model.discrete:
        notes.append("Results are whole numbers, so the curves are saw-toothed: a larger study can do a little worse.")
    blocks: list[Block] = [Table("The planned study", headings, [Row(cells)]), plan_notes(scenario, notes)]
    numbers = {name: [v if v == v else None for v in column.tolist()] for name, column in answer.numbers.items()}
    answers = {
        "planned_size": plan.size,
        "planned_critical": plan.critical,
        "planned_assurance": plan.assurance,
        "planned_false_positive_rate": false_positive,
    }
    return Sheet([chart], answer.sentence, blocks, numbers, answers | answer.answers)


def _odds(plan: Planned, probability: float) -> str:
    return "0%" if plan.critical is None else "100%" if plan.always_convinces else chance(probability)


def _convincing_result(scenario: Scenario, plan: Planned) -> str:
    if plan.critical is None or plan.always_convinces:
        return "no result" if plan.critical is None else "any result"
    bound = f"{'at least' if plan.study.upwards else 'at most'} {number(plan.critical, 5)}"
    return scenario.family.words.result(bound, scenario.results_name)


def _opening(scenario: Scenario, plan: Planned) -> str:
    return (
        f"In {counted(plan.size, scenario.sizes_name)}, {_convincing_result(scenario, plan)} would make you "
        f"{wording.stated_percent(scenario[k.CERTAINTY])} sure that {wording.claim(scenario)}"
    )


def _assurance(scenario: Scenario, plan: Planned, steady: Steady) -> Answer:
    study, wanted = plan.study, scenario[k.ASSURANCE]
    smallest = study.smallest(wanted)
    x, sizes = sizes_shown(scenario, plan.study, plan.size, steady, also=smallest.first if smallest else 0)
    assurance = study.assurance(sizes)
    marks: list[Mark] = [
        Line(sizes, assurance, "posterior", "solid", "Assurance"),
        Rule(study.ceiling, "prior", f"Ceiling: {_ceiling(study)}", horizontal=True),
        Rule(wanted, "ink", "Wanted", horizontal=True),
        Dot(plan.size, plan.assurance, "posterior", "Planned"),
    ]
    if smallest:
        marks.append(Rule(smallest.first, "ink", f"Smallest: {smallest.first:,}"))
    sentence = _opening(scenario, plan)
    if plan.critical is not None and not plan.always_convinces:
        sentence += f"; the chance of that is {chance(plan.assurance)}"
    sentence += f". {_reach(scenario, study, smallest)}"
    if scenario.prior.proper and scenario.conclusion.holds(scenario.prior):
        sentence += " But your prior is that sure already, with no study at all."
    y = Axis("Chance of being convinced", 0, 1.02, percent=True)
    answers: dict[str, float | None] = {
        "smallest_size": smallest.first if smallest else None,
        "steady_size": smallest.steady if smallest else None,
        "ceiling": study.ceiling,
    }
    return Answer(sentence, x, y, marks, {"size": sizes, "assurance": assurance}, answers)


def _ceiling(study: Study) -> str:
    low, high = study.design.support
    return chance(study.ceiling) if low < study.conclusion.threshold < high else percent(study.ceiling)


def _reach(scenario: Scenario, study: Study, smallest: Smallest | None) -> str:
    wanted, units = wording.stated_percent(scenario[k.ASSURANCE]), scenario.sizes_name
    capped = scenario[k.ASSURANCE] >= study.ceiling
    ceiling = f"{_ceiling(study)}, your chance that the conclusion is true"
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
    x, sizes = sizes_shown(scenario, plan.study, plan.size, steady)
    critical = plan.study.critical(sizes)
    possible = plan.study.possible(critical, sizes)
    label = "At least this" if plan.study.upwards else "At most this"
    marks: list[Mark] = [Line(sizes[possible], critical[possible], "posterior", "solid", label)]
    if plan.critical is not None:
        marks.append(Dot(plan.size, plan.critical, "posterior", "Planned"))
    settled = critical[possible & (sizes >= min(plan.size, x.high / 10))]
    values = np.append(settled, scenario.model.result_at(scenario.natural(k.THRESHOLD), np.array([0, x.high])))
    margin = np.ptp(values) / 10
    floor = scenario.model.result_range(1.0)[0]
    low, high = steady.limits("critical", max(values.min() - margin, floor), values.max() + margin)
    y = Axis(capitalised(scenario.results_name), low, high, whole=scenario.model.discrete)
    numbers = {"size": sizes, "critical": np.where(possible, critical, np.nan)}
    return Answer(_opening(scenario, plan) + ".", x, y, marks, numbers)


def _power(scenario: Scenario, plan: Planned, steady: Steady) -> Answer:
    study, truth, threshold = plan.study, scenario[k.TRUTH], scenario[k.THRESHOLD]
    x, sizes = sizes_shown(scenario, plan.study, plan.size, steady)
    critical = study.critical(sizes)
    values = scenario.natural(k.TRUTH), scenario.natural(k.THRESHOLD)
    power, false_positive = (study.power(value, sizes, critical) for value in values)
    at_truth, at_threshold = map(plan.power, values)
    rightly = truth > threshold if scenario[k.DIRECTION] == "above" else truth < threshold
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
    numbers = {"size": sizes, "power": power, "false_positive_rate": false_positive}
    return Answer(sentence, x, y, marks, numbers, {"planned_power": at_truth})


def _methods(scenario: Scenario) -> Iterator[str]:
    yield (
        f"We will conclude that {wording.claim(scenario)} if the posterior probability of that is at least "
        f"{wording.stated_percent(scenario[k.CERTAINTY])}."
    )
    try:
        plan = planned(scenario)
    except InputError:
        return  # the plan's own section gives the reason
    size = counted(plan.size, scenario.sizes_name)
    if plan.critical is None:
        yield f"No result of the planned {size} can meet this rule."
    else:
        yield (
            f"In the planned {size}, {_convincing_result(scenario, plan)} will meet this rule, which under "
            f"{design_name(scenario)} has probability {_odds(plan, plan.assurance)} (the assurance)."
        )


_RULE = k.FUTURE, k.THRESHOLD
ASSURANCE = curve(
    "assurance",
    lambda controls: sections(controls, controls.slider(k.ASSURANCE)),
    partial(_show, _assurance),
    _RULE,
    ReportSection(k.REPORT["plan"], methods=_methods),
)
CRITICAL = curve(
    "critical", sections, partial(_show, _critical), _RULE, ReportSection(k.REPORT["critical"], own_question=False)
)
POWER = curve(
    "power",
    lambda controls: sections(controls, controls.value_slider(k.TRUTH)),
    partial(_show, _power),
    (*_RULE, k.TRUTH),
    ReportSection(k.REPORT["power"]),
)
