"""Planning for a decision rule: what would convince, how likely that is, and the smallest study that will do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, chance, counted, number, percent
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import Planned, planned, planning_priors, study_of
from explorer.stats.numerics.arrays import Array
from explorer.stats.planning import Smallest, Study
from explorer.views import wording
from explorer.views.plan.shared import OFFER, curve, design_name, in_study, sections, sizes_shown
from explorer.views.sheet import Block, Notes, Row, Sheet, Table
from explorer.views.view import ReportSection


@dataclass
class Answer:
    sentence: str
    x: Axis
    y: Axis
    marks: list[Mark]
    numbers: dict[str, Array]
    answers: dict[str, float | None] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)  # of the table, in place of the assurance


def _show(curve_of: Callable[[Scenario, Planned, Steady], Answer], scenario: Scenario, steady: Steady) -> Sheet:
    # Power needs no prior to generate the data, so it can be had under an improper one.
    is_predicted = curve_of is not _power or planning_priors(scenario)[1].proper
    plan = planned(scenario, at_truth=not is_predicted)
    answer = curve_of(scenario, plan, steady)
    chart = Chart(f"Planning chart: {answer.sentence}", answer.x, answer.y, answer.marks)
    false_positive = plan.power(scenario.conclusion.threshold)
    cells = {
        capitalised(scenario.subject.sizes): number(plan.size),
        "Convincing result": _convincing_result(scenario, plan),
    }
    cells |= answer.columns or {"Assurance": _odds(plan, plan.assurance)}
    cells["False-positive rate"] = _odds(plan, false_positive)
    notes = ["The false-positive rate is the chance of being convinced when the truth is exactly at the threshold."]
    if "Assurance" in cells:
        notes.insert(0, f"Assurance is the chance that the study convinces, averaged over {design_name(scenario)}.")
    if scenario.model.has_nuisance:
        notes.append("Assurance and power allow for the luck of the sample's SD as well as of its mean.")
    if scenario.model.discrete:
        notes.append("Results are whole numbers, so the curves are saw-toothed: a larger study can do a little worse.")
    blocks: list[Block] = [Table("The planned study", [*cells], [Row([*cells.values()])]), Notes("Notes", tuple(notes))]
    numbers = {name: [v if v == v else None for v in column.tolist()] for name, column in answer.numbers.items()}
    answers = {
        "planned_size": plan.size,
        "planned_critical": plan.critical,
        "planned_assurance": plan.assurance if is_predicted else None,
        "planned_false_positive_rate": false_positive,
    }
    return Sheet([chart], answer.sentence, blocks, numbers, answers | answer.answers)


def _odds(plan: Planned, probability: float) -> str:
    return "0%" if plan.critical is None else "100%" if plan.always_convinces else chance(probability)


def _convincing_result(scenario: Scenario, plan: Planned) -> str:
    if plan.critical is None or plan.always_convinces:
        return "no result" if plan.critical is None else "any result"
    bound = f"{'at least' if plan.study.upwards else 'at most'} {number(plan.critical, 5)}"
    return scenario.family.words.result(bound, scenario[k.RESULTS])


def _opening(scenario: Scenario, plan: Planned) -> str:
    return (
        f"{capitalised(scenario.family.words.within)} {in_study(scenario, plan.size)}, "
        f"{_convincing_result(scenario, plan)} would make you "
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
    if study.analysis.proper and scenario.conclusion.holds(study.analysis):
        whose = f"{wording.your_prior(scenario.group)} is" if study.analysis is scenario.group.prior else "you are"
        sentence += f" But {whose} that sure already, with no study at all."
    y = Axis("Chance of being convinced", 0, 1.02, percent=True)
    answers = {**_sizes(smallest), "ceiling": study.ceiling}
    return Answer(sentence, x, y, marks, {"size": sizes, "assurance": assurance}, answers)


def _sizes(smallest: Smallest | None) -> dict[str, float | None]:
    return {"smallest_size": smallest.first if smallest else None, "steady_size": smallest.steady if smallest else None}


def _ceiling(study: Study) -> str:
    low, high = study.design.support
    return chance(study.ceiling) if low < study.conclusion.threshold < high else percent(study.ceiling)


def _reach(scenario: Scenario, study: Study, smallest: Smallest | None) -> str:
    wanted, units = wording.stated_percent(scenario[k.ASSURANCE]), scenario.subject.sizes
    capped = scenario[k.ASSURANCE] >= study.ceiling
    ceiling = f"{_ceiling(study)}, your chance that the conclusion is true"
    if smallest is None and capped:
        return f"An assurance of {wanted} cannot be reached: even an endless study gives only {ceiling}. {OFFER}"
    if smallest and capped:
        return (
            f"An assurance of {wanted} takes {counted(smallest.first, units)}, but "
            f"larger studies fall back to {ceiling}."
        )
    return f"An assurance of {wanted} {_takes(scenario, study, smallest)}."


def _takes(scenario: Scenario, study: Study, smallest: Smallest | None) -> str:
    if smallest is None:
        return f"takes more than {counted(study.limit, scenario.subject.sizes)}"
    has_teeth = smallest.steady and smallest.steady > smallest.first
    return f"takes {counted(smallest.first, scenario.subject.sizes)}" + (
        f", and holds for every size from {smallest.steady:,}" if has_teeth else ""
    )


def _critical(scenario: Scenario, plan: Planned, steady: Steady) -> Answer:
    x, sizes = sizes_shown(scenario, plan.study, plan.size, steady)
    critical = plan.study.critical(sizes)
    possible = plan.study.possible(critical, sizes)
    label = "At least this" if plan.study.upwards else "At most this"
    marks: list[Mark] = [Line(sizes[possible], critical[possible], "posterior", "solid", label)]
    if plan.critical is not None:
        marks.append(Dot(plan.size, plan.critical, "posterior", "Planned"))
    settled = critical[possible & (sizes >= min(plan.size, x.high / 10))]
    values = np.append(settled, scenario.model.result_at(scenario.conclusion.threshold, np.array([0, x.high])))
    margin = np.ptp(values) / 10
    floor = scenario.model.result_range(1.0)[0]
    low, high = steady.limits("critical", max(values.min() - margin, floor), values.max() + margin)
    y = Axis(capitalised(scenario.subject.results), low, high, whole=scenario.model.discrete)
    numbers = {"size": sizes, "critical": np.where(possible, critical, np.nan)}
    return Answer(_opening(scenario, plan) + ".", x, y, marks, numbers)


def _power(scenario: Scenario, plan: Planned, steady: Steady) -> Answer:
    study, truth, threshold = plan.study, scenario[k.TRUTH], scenario[k.THRESHOLD]
    rightly = truth > threshold if scenario[k.DIRECTION] == "above" else truth < threshold
    smallest = study_of(scenario, at_truth=True).smallest(scenario[k.POWER]) if rightly else None
    x, sizes = sizes_shown(scenario, plan.study, plan.size, steady, also=smallest.first if smallest else 0)
    critical = study.critical(sizes)
    values = scenario.group.natural(k.TRUTH), scenario.conclusion.threshold
    power, false_positive = (study.power(value, sizes, critical) for value in values)
    at_truth, at_threshold = map(plan.power, values)
    name = "power" if rightly else "false-positive rate"
    marks: list[Mark] = [
        Line(sizes, power, "posterior", "solid", f"{capitalised(name)} at {number(truth, 6)}"),
        Line(sizes, false_positive, "prior", "dashed", f"False-positive rate at {number(threshold, 6)}"),
        Dot(plan.size, at_truth, "posterior"),
        Dot(plan.size, at_threshold, "prior"),
    ]
    sentence = (
        f"If the {scenario.subject.quantity} is really {number(truth, 6)}, you are convinced "
        f"{_odds(plan, at_truth)} of the time (the {name}) in {in_study(scenario, plan.size)}; if it is really "
        f"{number(threshold, 6)}, you wrongly are {_odds(plan, at_threshold)} of the time."
    )
    if rightly:
        marks.append(Rule(scenario[k.POWER], "ink", "Wanted", horizontal=True))
        marks += [Rule(smallest.first, "ink", f"Smallest: {smallest.first:,}")] if smallest else []
        sentence += f" A power of {wording.stated_percent(scenario[k.POWER])} {_takes(scenario, study, smallest)}."
    y = Axis("Chance of being convinced", 0, 1.02, percent=True)
    numbers = {"size": sizes, "power": power, "false_positive_rate": false_positive}
    answers: dict[str, float | None] = {"planned_power": at_truth, **_sizes(smallest)}
    heading = f"{'Power' if rightly else 'Chance'} at {number(truth, 6)}"
    return Answer(sentence, x, y, marks, numbers, answers, {heading: _odds(plan, at_truth)})


def _methods(scenario: Scenario) -> Iterator[str]:
    yield (
        f"We will conclude that {wording.claim(scenario)} if the posterior probability of that is at least "
        f"{wording.stated_percent(scenario[k.CERTAINTY])}."
    )
    try:
        plan = planned(scenario)
    except InputError:
        return  # the plan's own section gives the reason
    size = counted(plan.size, scenario.subject.sizes)
    if scenario.group.observed:
        is_carried = scenario[k.START] == "carry"
        yield (
            f"The planned study {'carries on from' if is_carried else 'is a new one, and leaves out'} the data so far."
        )
    if plan.critical is None:
        yield f"No result of the planned {size} can meet this rule."
    else:
        yield (
            f"{capitalised(scenario.family.words.within)} the planned {size}, {_convincing_result(scenario, plan)} "
            f"will meet this rule, which under "
            f"{design_name(scenario)} has probability {_odds(plan, plan.assurance)} (the assurance)."
        )


_RULE = k.FUTURE, k.THRESHOLD
ASSURANCE = curve(
    "assurance",
    lambda controls: sections(controls, controls.slider(k.ASSURANCE)),
    partial(_show, _assurance),
    _RULE,
    ReportSection(k.REPORT["plan"], conventions=(k.ASSURANCE,), methods=_methods),
)
CRITICAL = curve(
    "critical", sections, partial(_show, _critical), _RULE, ReportSection(k.REPORT["critical"], own_question=False)
)
POWER = curve(
    "power",
    lambda controls: sections(controls, controls.value_slider(k.TRUTH), controls.slider(k.POWER)),
    partial(_show, _power),
    (*_RULE, k.TRUTH),
    ReportSection(k.REPORT["power"], conventions=(k.POWER,)),
)
