"""What Plan's curves share: the table of the planned study, the axis of sizes, and the other priors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import exact, number
from explorer.charts.axis import Axis
from explorer.charts.chart import SERIES, Chart, Line, Mark
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.actions.groups import adopt_sizes
from explorer.scenario.alternatives import alternatives
from explorer.scenario.link_names import PREFIXES
from explorer.scenario.planning import Plan
from explorer.stats.numerics.arrays import Array
from explorer.views import study_wording
from explorer.views.plan import wording
from explorer.views.sheet import Block, Notes, Offer, Row, Sheet, Table

CHANCE_AXIS = Axis("Chance of being convinced", 0, 1.02, percent=True)
Answers = dict[str, float | None]
_APART = 0.02  # of the axis, on average; a nearer curve has no room for its name
_COLOURS = (*SERIES, "ink")


def planned_sheet(
    plan: Plan, chart: Chart, sentence: str, numbers: Mapping[str, Array], *, with_power: bool = False
) -> Sheet:
    """Return a sheet with the planned study's table and notes. Only finite `numbers` are exported."""
    scenario = plan.scenario
    sizes = [group.planned_size for group in scenario.groups]
    answers = of_each_group("planned_size", sizes)
    if scenario.has_two_groups:
        more = f" (more {scenario.subject.sizes})" * scenario.is_carrying_on
        cells = [(group.name + more, number(group.planned_size)) for group in scenario.groups]
    else:
        cells = [
            (study_wording.size_title(plan.scenario, plan.groups[0]), number(plan.size)),
            ("Convincing result", wording.convincing_result(plan)),
        ]
        answers["planned_critical"] = _if_finite(plan.critical)
    chances = {"assurance": ("Assurance", plan.assurance)}
    if with_power or scenario.has_two_groups:
        is_power = not plan.truths or plan.design.is_true(plan.truths)
        chances["power"] = "Power" if is_power else "Chance at the true value", plan.power
    chances["false_positive_rate"] = "False-positive rate", plan.false_positive_rate
    for name, (heading, probability) in chances.items():
        answers[f"planned_{name}"] = probability
        if probability is not None and (with_power or name != "power"):
            cells.append((heading, wording.odds(plan, probability)))
    headings, figures = zip(*cells, strict=True)
    blocks: list[Block] = [Table("The planned study", headings, [Row(figures)]), Notes("Notes", tuple(_notes(plan)))]
    columns = {name: list(map(_if_finite, column.tolist())) for name, column in numbers.items()}
    return Sheet([chart], sentence, blocks, columns, answers)


def _if_finite(figure: float | None) -> float | None:
    return figure if figure is not None and np.isfinite(figure) else None


def _notes(plan: Plan) -> Iterator[str]:
    scenario = plan.scenario
    if plan.assurance is not None:
        yield f"Assurance is the chance that the study convinces, averaged over {wording.design_name(scenario)}."
    if not scenario.has_two_groups:
        yield "The false-positive rate is the chance of being convinced when the truth is exactly at the threshold."
    elif plan.null_truths:
        value = number(scenario.subject.scale.point(plan.null_truths[-1]))
        control = f"{scenario.control.name}'s {scenario.subject.quantity} is {value}"
        yield (
            f"{scenario.control.name} is the control. The table's false-positive rate is for when {control}, and the "
            "contrast is exactly at the threshold. A strong prior keeps that rate low only while the truth is near it."
        )
    else:
        yield f"The table's false-positive rate needs a possible true value for {scenario.control.name}."
    if plan.takes_sds_as_known:
        yield "With the SDs taken as known, the chances are too high for groups of fewer than about 30."
    elif scenario.model.has_nuisance:
        yield "Assurance and power allow for the luck of the sample's SD as well as of its mean."
    if scenario.model.discrete:
        yield "Results are whole numbers, so the curves are saw-toothed: a larger study can do a little worse."


def of_each_group(name: str, figures: Sequence[float | None]) -> Answers:
    return {prefix + name: figure for prefix, figure in zip(PREFIXES, figures, strict=False)}


def size_axis(plan: Plan, steady: Steady, size: float, smallest: int | None = None) -> Axis:
    """Return an axis that shows this size, and the smallest study unless that is far off."""
    reach = max(2 * size, min(1.25 * (smallest or 0), 20 * size), 10)
    most = min(steady.limits("plan size", 0, reach)[1], max(plan.design.limit, size))
    return Axis(study_wording.size_title(plan.scenario, plan.groups[0]), 0, most, whole=True)


def spaced_sizes(x: Axis, count: int, *also: float | None) -> Array:
    """Return whole sizes along the axis, closer together where the curves are steep, and any others that are on it."""
    spaced = np.arange(1, x.high + 1) if x.high <= count else np.ceil(x.high * np.linspace(0.01, 1, count) ** 1.5)
    return np.union1d(spaced[spaced <= x.high], [size for size in also if size and size <= x.high])


def adoption(plan: Plan, size: int | None) -> Offer | None:
    """Offer to make a size that was found the planned one."""
    if not size or size == plan.groups[0].planned_size:
        return None
    sizes = plan.sizes_at(size)
    distinct = list(dict.fromkeys(map(number, sizes)))
    more = " more" if plan.scenario.is_carrying_on else ""
    label = f"Use {' and '.join(distinct)}{more} as the planned {'sizes' if len(distinct) > 1 else 'size'}"
    return Offer(label, adopt_sizes.order(":".join(map(exact, sizes))))


@dataclass
class Beside:
    """What one prior gives: the cells of its row by their headings, its answers for export, and its curve."""

    cells: dict[str, str]
    answers: Answers
    x: Array = field(default_factory=lambda: np.empty(0))
    y: Array = field(default_factory=lambda: np.empty(0))


Compared = list[tuple[str, Beside | str]]  # each other prior's name, with what it gives or the reason why it cannot


def other_priors(plan: Plan, work_out: Callable[[Plan], Beside]) -> Compared:
    """Put the same question to each pinned prior, and to each other way of borrowing."""
    found: Compared = []
    for other in alternatives(plan.scenario):
        try:
            found.append((other.name, work_out(Plan(other.scenario)) if other.scenario else other.problem))
        except InputError as error:
            found.append((other.name, str(error)))
    return found


def add_others(
    sheet: Sheet, plan: Plan, own: Beside, others: Compared, opacity: float = 1.0, *, rests_on_design: bool = False
) -> None:
    """Add a table of the priors side by side, and their curves and answers."""
    if not others:
        return
    chart = sheet.charts[0]
    rows = [Row(["In use", *own.cells.values()], "posterior")]
    lines: list[Mark] = []
    for place, (name, found) in enumerate(others):
        colour = _COLOURS[place % len(_COLOURS)]
        sheet.numbers = {**sheet.numbers, f"alternative_{place + 1}": [name] * len(next(iter(sheet.numbers.values())))}
        if isinstance(found, str):
            rows.append(Row([name, found], colour))
            continue
        rows.append(Row([name, *found.cells.values()], colour))
        if _stands_apart(found, own, chart.y):
            lines.append(Line(found.x, found.y, colour, "thin", name, opacity))
        sheet.answers = {
            **sheet.answers,
            **{f"alternative_{place + 1}_{key}": value for key, value in found.answers.items()},
        }
    chart.marks = [*lines, *chart.marks]
    *tables, notes = sheet.blocks
    assert isinstance(notes, Notes)
    side_by_side = Table("The priors side by side", ["Prior", *own.cells], rows)
    sheet.blocks = [*tables, side_by_side, Notes(notes.title, (*notes.items, *_about_others(plan, rests_on_design)))]


def _stands_apart(other: Beside, own: Beside, y: Axis) -> bool:
    if not (len(other.x) and len(own.x)):
        return len(other.x) > 0
    return bool(abs(other.y - np.interp(other.x, own.x, own.y)).mean() > _APART * (y.high - y.low))


def has_pins_with_own_data(plan: Plan) -> bool:
    return any(group.compared and k.DESIGN not in group for group in plan.groups)


def _about_others(plan: Plan, rests_on_design: bool) -> Iterator[str]:
    yield "Another prior's curve is left off the chart where it would lie almost on top of the main one."
    if rests_on_design and has_pins_with_own_data(plan):
        yield (
            "A pin's curve and smallest study are for data that the pin itself predicts. Set a design prior to give "
            "all the priors the same data."
        )
    if rests_on_design and any(group.rests_on_studies for group in plan.groups):
        yield "The other ways of borrowing change only the analysis: the data are generated as for the prior in use."
