"""The tipping point: how large a study must be before its data are believed rather than the prior."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, chance, number, round_up, rounded, uncapitalised
from explorer.charts.axis import Axis
from explorer.charts.chart import SERIES, Band, Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.alternatives import alternatives
from explorer.scenario.link_names import PREFIXES
from explorer.scenario.scenario import Scenario
from explorer.scenario.tipping import TippingPoint
from explorer.stats.numerics.arrays import Array
from explorer.stats.tipping import MOST_SIZE
from explorer.views import panels, study_wording, wording
from explorer.views.compare_panel import compare_section
from explorer.views.controls import Controls
from explorer.views.groups import wording as group_wording
from explorer.views.sheet import Notes, Row, Sheet, Table
from explorer.views.view import ReportSection
from explorer.views.whatif import shared
from explorer.views.widgets import Widget

_POINTS = 60  # on a curve
_WIDEST_LINEAR = 100  # With marks that are further apart than this factor, a linear axis would hide the nearest.
_CROWDED = 0.25  # The names of marks whose sizes differ by less than this share would run together.
_WILD_POINTS = 25  # Under a prior with no SD, the band is too wide at this many sizes to set the axis by.


class _Other(NamedTuple):
    """An alternative prior, with its tipping point or else the reason why it has none."""

    name: str
    point: TippingPoint | None
    problem: str = ""


def show(scenario: Scenario, steady: Steady) -> Sheet:
    point, others = TippingPoint(scenario), list(_others(scenario))
    sentence = _sentence(point)
    chart, curves = _chart(point, others, steady, f"Tipping-point chart: {sentence}")
    numbers: dict[str, list[float | str]] = {name: curve.tolist() for name, curve in curves.items()}
    answers = _answers(point)
    for place, other in enumerate(others, 1):
        numbers[f"alternative_{place}"] = [other.name] * len(curves["size"])
        if other.point:
            answers |= {f"alternative_{place}_{name}": size for name, size in _answers(other.point).items()}
    tables = [table for table in (_by_prior(point, others), _along_the_way(point)) if table]
    return Sheet([chart], sentence, [*tables, _notes(point)], numbers, answers)


def _others(scenario: Scenario) -> Iterator[_Other]:
    for each in alternatives(scenario):
        try:
            yield _Other(each.name, TippingPoint(each.scenario) if each.scenario else None, each.problem)
        except InputError as error:
            yield _Other(each.name, None, str(error))


def _answers(point: TippingPoint) -> dict[str, float | None]:
    return {
        **{f"{prefix}equal_weight_size": size for prefix, size in zip(PREFIXES, point.equal_weights, strict=False)},
        "convinced_size": next((size for size, holds in point.changes if holds), None),
        "no_longer_convinced_size": next((size for size, holds in point.changes if not holds), None),
    }


# The sentence.


def _sentence(point: TippingPoint) -> str:
    scenario = point.scenario
    text = f"If your data put the {scenario.subject.quantity} at {_supposed(scenario)}, "
    if scenario.has_two_groups:  # Two sizes of equal weight would bury the answer, so they are left to the table.
        text += uncapitalised(_verdict(point))
    else:
        text += f"{_weighing(point)}. {_verdict(point)}"
    if scenario.is_carrying_on:
        so_far = (group.described + wording.for_group(scenario.choosing(group)) for group in scenario.groups_with_data)
        return f"{text} That carries on from your data: {' and '.join(so_far)}."
    return f"{text} That is for a new study, leaving out your data." if scenario.groups_with_data else text


def _supposed(scenario: Scenario) -> str:
    text = study_wording.of_each(scenario, k.SUPPOSE)
    if not scenario.has_two_groups:
        return text
    contrast = scenario.contrast
    pair = [group.natural(k.SUPPOSE) for group in scenario.groups]
    if math.isinf(contrast.scale.point(pair[0])) or math.isinf(contrast.scale.point(pair[1])):
        return text  # A ratio with a count of 0 says nothing about the size of the effect.
    return f"{text} ({group_wording.kind(scenario)}: {number(rounded(contrast.between(*pair), 12), 3)})"


def _weighing(point: TippingPoint) -> str:
    """Say when one group's data would weigh as much as its prior."""
    scenario, (supposed,), (size,) = point.scenario, point.groups, point.equal_weights
    prior = "the posterior so far" if scenario.is_carrying_on else wording.your_prior(scenario.group)
    if size:
        return f"they would weigh as much as {prior} after {_study(point, rounded(size, 3))}"
    if size == 0:
        return "they would outweigh this prior from the start"
    if supposed.agrees_with_prior:
        return f"they would agree with the {_moving(point)} of {prior}"
    return f"this prior would never let the {_moving(point)} get even halfway there"


def _moving(point: TippingPoint) -> str:
    """Name the figure whose way from the prior to the data is measured."""
    return "median" if all(group.prior.proper and group.moves_median for group in point.groups) else "mean"


def _verdict(point: TippingPoint) -> str:
    convinced = study_wording.convinced(point.scenario)
    if point.changes:
        (size, holds), *later = point.changes
        text = f"After {_study(point, size)} you would {'be' if holds else 'no longer be'} {convinced}"
        return text + "".join(f"; after {at:,}, {'sure again' if now else 'no longer'}" for at, now in later) + "."
    if point.is_sure:
        return f"You are already {convinced}, and these data would not change that."
    largest = _study(point, point.most_size).replace(number(MOST_SIZE), "a billion")
    return f"No study of up to {largest} with this result would make you {convinced}."


def _study(point: TippingPoint, size: float) -> str:
    """Describe a study with this size in the first group. The second's is rounded up, so that it is enough."""
    scenario = point.scenario
    second = rounded(size * scenario.allocation, 12)
    amounts = size, math.ceil(second) if scenario.family.data.has_whole_sizes else second
    return study_wording.sizes(scenario, amounts[: len(scenario.groups)])


def _size_title(scenario: Scenario) -> str:
    return study_wording.size_title(scenario, scenario.groups[0])


# The chart.


def _chart(point: TippingPoint, others: list[_Other], steady: Steady, title: str) -> tuple[Chart, dict[str, Array]]:
    """Return the chart and its curves: the posterior's band for one group, and the probability for a contrast."""
    scenario = point.scenario
    rules = [Rule(size, "posterior", f"{_change_name(holds)}: {size:,}") for size, holds in point.changes]
    if scenario.has_two_groups:
        level = shared.certainty_rule(scenario)
    else:
        level = shared.threshold_rule(scenario)
        rules += [Rule(size, "ink", f"Equal weight: {number(size, 3)}") for size in point.equal_weights if size]
    dots = _dots(point, others, level.at)
    x, sizes = _sizes_shown(point, [*(rule.at for rule in rules), *(dot.x for dot in dots)], steady)
    probability = point.probability(sizes)
    curves: dict[str, Array] = {}
    if scenario.has_two_groups:
        y = shared.probability_axis(scenario)
        marks: list[Mark] = [Line(sizes, probability, "posterior", "solid", "Probability")]
    else:
        y, marks, curves = _posterior_band(point, sizes, steady)
    return Chart(title, x, y, [*marks, level, *rules, *dots]), {"size": sizes, **curves, "probability": probability}


def _dots(point: TippingPoint, others: list[_Other], height: float) -> list[Dot]:
    """Mark where the conclusion first changes under each other prior, as far as there is room to name it."""
    dots, taken = [], [size for size, _ in point.changes]
    for other, colour in zip(others, SERIES, strict=False):
        for size, _ in other.point.changes[:1] if other.point else ():
            if not any(math.isclose(size, near, rel_tol=_CROWDED) for near in taken):
                dots.append(Dot(size, height, colour, other.name))
                taken.append(size)
    return dots


def _change_name(holds: bool) -> str:
    return "Convinced" if holds else "No longer convinced"


def _sizes_shown(point: TippingPoint, marked: list[float], steady: Steady) -> tuple[Axis, Array]:
    """Return an axis that reaches well past the marked sizes, and the sizes at which to draw its curves."""
    title = _size_title(point.scenario)
    reach = max(2 * max(marked, default=50), 10)
    _, farthest = steady.limits("tipping size", 0, min(reach, 2 * point.most_size))
    if farthest > _WIDEST_LINEAR * max(min(marked, default=farthest), 1):
        axis = Axis(f"{title} (log scale)", 1, round_up(farthest, (1, 10)), log=True)
        sizes = np.geomspace(axis.low, axis.high, _POINTS)
    else:
        axis = Axis(title, 0, farthest, whole=True)
        sizes = farthest * np.linspace(0.01, 1, _POINTS) ** 2  # A posterior moves fastest at first.
    return axis, np.unique(sizes.clip(point.least_size, point.most_size))


def _posterior_band(point: TippingPoint, sizes: Array, steady: Steady) -> tuple[Axis, list[Mark], dict[str, Array]]:
    scenario, (supposed,) = point.scenario, point.groups
    prior, centre_name = supposed.prior, wording.centre_name(scenario)
    centre, low, high = shared.spread_of(scenario, supposed.posterior(sizes), len(sizes), _tail(scenario))
    rules = [Rule(scenario[k.SUPPOSE], "likelihood", "Data", horizontal=True)]
    if prior.proper:
        name = centre_name if np.isfinite(prior.mean) else "median"
        label = f"{capitalised(name)} so far" if scenario.is_carrying_on else f"Prior {name}"
        rules.append(Rule(float(shared.centre_of(scenario, prior, 0.5)), "prior", label, horizontal=True))
    first = 0 if prior.proper and np.isfinite(prior.sd) else min(_WILD_POINTS, len(sizes) // 2)
    heights = [low[first:].min(), high[first:].max(), scenario[k.THRESHOLD], *(rule.at for rule in rules)]
    line = Line(sizes, centre, "posterior", "dashed", f"Posterior {centre_name}")
    marks: list[Mark] = [Band(sizes, low, high, "posterior"), line, *rules]
    return shared.height_axis(scenario, steady, heights), marks, {centre_name: centre, "low": low, "high": high}


def _tail(scenario: Scenario) -> float:
    return min(scenario[k.CERTAINTY], 1 - scenario[k.CERTAINTY])


def _interval_name(scenario: Scenario) -> str:
    return f"{wording.stated_percent(round(1 - 2 * _tail(scenario), 12))} interval"


# The tables and notes.


def _along_the_way(point: TippingPoint) -> Table | None:
    scenario = point.scenario
    stops: list[tuple[float, str]] = [(size, _change_name(holds)) for size, holds in point.changes]
    stops.append((scenario.groups[0].planned_size, "Planned size"))
    for each, size, share in zip(scenario.for_each_group, point.equal_weights, point.shares, strict=True):
        if size:
            stops.append((size / share, f"Equal weight{wording.for_group(each)}"))
    stops = sorted(stop for stop in stops if point.least_size <= stop[0] <= point.most_size)
    if not stops:
        return None
    sizes = np.array([size for size, _ in stops])
    columns = {"Point": [name for _, name in stops], _size_title(scenario): list(map(number, sizes))}
    for each, supposed, share in zip(scenario.for_each_group, point.groups, point.shares, strict=True):
        cells = shared.spread_cells(scenario, supposed.posterior(sizes * share), len(sizes), _tail(scenario))
        centres, intervals = zip(*cells, strict=True)
        columns[f"Posterior {wording.centre_name(scenario)}{wording.for_group(each)}"] = list(centres)
        if not scenario.has_two_groups:  # A group's own interval does not decide a conclusion about the contrast.
            columns[_interval_name(scenario)] = list(intervals)
    columns[study_wording.short_claim(scenario)] = [chance(probability, 4) for probability in point.probability(sizes)]
    return Table("Along the way", list(columns), list(map(Row, zip(*columns.values(), strict=True))))


def _by_prior(point: TippingPoint, others: list[_Other]) -> Table | None:
    if not others:
        return None
    scenario = point.scenario
    rows = [Row(["In use", *_cells(point)], "posterior")]
    for place, other in enumerate(others):
        cells = _cells(other.point) if other.point else [other.problem]
        rows.append(Row([other.name, *cells], SERIES[place] if place < len(SERIES) else ""))
    return Table("The tipping point under each prior", ["Prior", _size_title(scenario), "Equal weight"], rows)


def _cells(point: TippingPoint) -> list[str]:
    changes = [f"{_change_name(holds).lower()} after {size:,}" for size, holds in point.changes]
    unchanged = "already convinced" if point.is_sure else f"not convinced by {number(point.most_size)}"
    weights = (
        ("none" if size is None else number(size, 3)) + wording.for_group(each)
        for size, each in zip(point.equal_weights, point.scenario.for_each_group, strict=True)
    )
    return [capitalised("; ".join(changes) or unchanged), ", ".join(weights)]


def _notes(point: TippingPoint) -> Notes:
    scenario = point.scenario
    mean = f"posterior {_moving(point)}{wording.of_parameter(scenario)}"
    if scenario.model.is_ratio:
        mean = "logarithm of the posterior median"
    notes = [f"Equal weight is where the {mean} is halfway from its value before the study to the supposed one."]
    if not scenario.has_two_groups:
        band = _interval_name(scenario)
        notes.append(f"The band is the {band}, so that its edge crosses the threshold where you become convinced.")
    if alternatives(scenario):
        notes.append("A dot is where the conclusion first changes under another prior. Crowded dots are left out.")
    notes.append("The data come out exactly as you suppose at every size. Plan allows for the luck of the sample.")
    return Notes("Notes", tuple(notes))


def _of_group(controls: Controls) -> Iterator[Widget]:
    yield from shared.supposed_study(controls)
    keys = controls.scenario.family.data
    if keys.known_sd and keys.needs_known_sd:
        yield controls.slider(keys.known_sd)


def _controls(controls: Controls) -> Iterator[Widget]:
    start = controls.pick(k.START, quiet=True) if controls.scenario.groups_with_data else None
    yield from shared.sections(controls, _of_group, start)
    yield compare_section(controls)
    yield panels.names_section(controls)


TIPPING = shared.question(
    "tipping",
    _controls,
    show,
    lambda _: (k.SUPPOSE, k.THRESHOLD),
    ReportSection(k.REPORT["tipping"]),
    "That is with a sample SD of",
)
