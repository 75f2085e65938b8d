"""The tipping point: how many observations before the data are believed rather than the prior."""

from collections.abc import Iterator

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, chance, counted, number, round_up, rounded
from explorer.charts.axis import Axis
from explorer.charts.chart import Band, Chart, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import supposed_sd
from explorer.stats.tipping import MOST_SIZE, Tipping
from explorer.views import panels, wording
from explorer.views.compare_panel import compare_section
from explorer.views.controls import Controls
from explorer.views.prior_panel import prior_section
from explorer.views.sheet import Block, Notes, Row, Sheet, Table
from explorer.views.view import ReportSection
from explorer.views.whatif.shared import centre_of, height_axis, question, spread_of, suppose_section
from explorer.views.widgets import Widget


def show(scenario: Scenario, steady: Steady) -> Sheet:
    group = scenario.group
    conclusion, units = scenario.conclusion, scenario.subject.sizes
    tipping = Tipping(scenario.model, group.prior, group.natural(k.SUPPOSE), supposed_sd(group)[0])
    if not tipping.posterior([2, MOST_SIZE]).proper:
        raise InputError(f"{group.prior} gives such data no chance, so they would leave no posterior.")
    equal, changes = tipping.equal_weight(), tipping.changes(conclusion)
    marked = [equal or 0, *(size for size, _ in changes)]
    farthest = steady.limits("tipping size", 0, min(max(2 * max(marked), 10), 10 * MOST_SIZE))[1]
    nearest = min((size for size in marked if size > 0), default=farthest)
    if farthest > 100 * max(nearest, 1):
        x = Axis(f"{capitalised(units)} (log scale)", 1, round_up(farthest, (1, 10)), log=True)
        sizes = np.geomspace(x.low, x.high, 60)
    else:
        x = Axis(capitalised(units), 0, farthest, whole=True)
        sizes = farthest * np.linspace(0.01, 1, 60) ** 2
    sizes = np.unique(np.maximum(sizes, tipping.least_size))
    posterior = tipping.posterior(sizes)
    mean, low, high = spread_of(scenario, posterior, len(sizes), _tail(scenario))

    centre = wording.centre_name(scenario)
    rules = [Rule(scenario[k.SUPPOSE], "likelihood", "Data", horizontal=True)]
    if group.prior.proper:
        rules.append(
            Rule(
                float(centre_of(scenario, group.prior, 0.5)),
                "prior",
                f"Prior {centre if np.isfinite(group.prior.mean) else 'median'}",
                horizontal=True,
            )
        )
    rules.append(Rule(scenario[k.THRESHOLD], "ink", "Threshold", horizontal=True))
    starts_endless = not group.prior.proper or not np.isfinite(group.prior.sd)
    shown = slice(min(25 * starts_endless, len(sizes) // 2), None)
    y = height_axis(scenario, steady, [low[shown].min(), high[shown].max(), *(rule.at for rule in rules)])
    if equal:
        rules.append(Rule(equal, "ink", f"Equal weight: {number(rounded(equal, 3))}"))
    rules += [
        Rule(size, "posterior", f"{'Convinced' if holds else 'No longer convinced'}: {size:,}")
        for size, holds in changes
    ]
    marks: list[Mark] = [
        Band(sizes, low, high, "posterior"),
        Line(sizes, mean, "posterior", "dashed", f"Posterior {centre}"),
    ]

    sentence = _sentence(scenario, equal, changes)
    points = [(equal or 0, "Equal weight"), *((size, "Conclusion changes") for size, _ in changes)]
    points = sorted(
        point
        for point in (*points, (group.planned_size, "Planned size"))
        if point[0] > 0 and point[0] >= tipping.least_size
    )
    blocks: list[Block] = [_table(scenario, tipping, points)] if points else []
    return Sheet(
        [Chart(f"Tipping-point chart: {sentence}", x, y, [*marks, *rules])],
        sentence,
        [*blocks, _notes(scenario)],
        {
            "size": sizes.tolist(),
            centre: mean.tolist(),
            "low": low.tolist(),
            "high": high.tolist(),
            "probability": conclusion.probability(posterior).tolist(),
        },
        {
            "equal_weight_size": equal,
            "convinced_size": next((size for size, holds in changes if holds), None),
            "no_longer_convinced_size": next((size for size, holds in changes if not holds), None),
        },
    )


def _tail(scenario: Scenario) -> float:
    return min(scenario[k.CERTAINTY], 1 - scenario[k.CERTAINTY])


def _band(scenario: Scenario) -> str:
    return wording.stated_percent(round(1 - 2 * _tail(scenario), 12))


def _sentence(scenario: Scenario, equal: float | None, changes: list[tuple[int, bool]]) -> str:
    group = scenario.group
    units, sure = scenario.subject.sizes, wording.stated_percent(scenario[k.CERTAINTY])
    text = f"If your data put the {scenario.subject.quantity} at {number(scenario[k.SUPPOSE], 6)}, "
    if equal is None:
        text += f"{_no_halfway(group)}. "
    elif equal > 0:
        size_text = counted(rounded(equal, 3), units)
        text += f"they would weigh as much as {wording.your_prior(group)} after {size_text}. "
    else:
        text += "they would outweigh this prior from the start. "
    convinced = f"{sure} sure that {wording.claim(scenario)}"
    if not changes:
        held = group.prior.proper and scenario.conclusion.holds(group.prior)
        if held:
            return f"{text}You are already {convinced}, and these data would not change that."
        return f"{text}No study of up to a billion {units} with this result would make you {convinced}."
    (size, holds), *later = changes
    text += f"After {counted(size, units)} you would {'be' if holds else 'no longer be'} {convinced}"
    return text + "".join(f"; after {size:,}, {'sure again' if holds else 'no longer'}" for size, holds in later) + "."


def _no_halfway(group: Group) -> str:
    if not np.isfinite(mean := group.prior.mean):
        return "there would be no point of equal weight, since this prior has no mean to move from"
    if np.isclose(mean, group.natural(k.SUPPOSE), rtol=1e-6, atol=0):
        return f"they would agree with {wording.your_prior(group)}'s mean"
    return "this prior would never let the mean get even halfway there"


def _table(scenario: Scenario, tipping: Tipping, kept: list[tuple[float, str]]) -> Table:
    posterior = tipping.posterior([size for size, _ in kept])
    columns = (*spread_of(scenario, posterior, len(kept), _tail(scenario)), scenario.conclusion.probability(posterior))
    rows = []
    for (size, name), mean, low, high, probability in zip(kept, *columns, strict=True):
        figures = [number(value, spread=high - low) for value in (mean, low, high)]
        rows.append(Row([name, number(size), figures[0], " to ".join(figures[1:]), chance(probability, 4)]))
    interval = f"{_band(scenario)} interval"
    headings = [
        "Point",
        capitalised(scenario.subject.sizes),
        f"Posterior {wording.centre_name(scenario)}",
        interval,
        wording.short_claim(scenario),
    ]
    return Table("Along the way", headings, rows)


def _notes(scenario: Scenario) -> Notes:
    return Notes(
        "Notes",
        (
            f"Equal weight is where the posterior mean{wording.of_parameter(scenario)} is halfway from the prior's to "
            f"the data's. The band is the {_band(scenario)} interval, so that its edge crosses the threshold where you "
            "become convinced.",
            "The data are held at exactly your value at every size. Plan allows for the luck of the sample.",
        ),
    )


def _controls(controls: Controls) -> Iterator[Widget | None]:
    yield suppose_section(controls, supposed=True, sized=True)
    yield panels.conclusion_section(controls)
    yield prior_section(controls, robust=True)
    yield None if controls.scenario.family.data.sample_sd else panels.known_section(controls)
    yield compare_section(controls)
    yield panels.names_section(controls)


TIPPING = question(
    "tipping",
    _controls,
    show,
    lambda _: (k.SUPPOSE, k.THRESHOLD),
    ReportSection(k.REPORT["tipping"]),
    "That is with a sample SD of",
)
