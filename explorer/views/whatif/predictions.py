"""What a prior and its posterior predict, and how surprising the data are."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, chance, counted, number, percent, uncertain
from explorer.base.row_keys import Limits
from explorer.charts.axis import Axis
from explorer.charts.chart import Band, Bars, Chart, Mark
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import checked_size, hypothetical_data
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array
from explorer.stats.predictive import Predictive
from explorer.views import panels, wording
from explorer.views.controls import Controls, section
from explorer.views.prior_panel import prior_section
from explorer.views.sheet import Block, Row, Sheet, Table
from explorer.views.view import ReportSection
from explorer.views.whatif.shared import data_or_supposed_study, describe_hypothetical, question
from explorer.views.widgets import Widget, row

_MOST_BARS = 80
_CONFLICT = 0.025


def show(scenario: Scenario, steady: Steady) -> Sheet:
    group = scenario.group
    beliefs = {
        "prior": group.prior,
        **({"posterior": group.posterior} if group.observed else {}),
    }
    size = checked_size(scenario.model, group.planned_size, *beliefs.values())
    predictives = {
        name: Predictive(scenario.model, belief, size, group.data.known_sd)
        for name, belief in beliefs.items()
        if belief.proper
    }
    if not predictives:
        raise InputError(f"{group.prior} is improper, so it predicts nothing. Choose a proper prior, or add data.")

    mass, family = scenario[k.MASS], scenario.family
    rows, phrases, ends = [], [], []
    answers: dict[str, float] = {}
    floor, ceiling = family.model.result_range(size)
    for name, predictive in predictives.items():
        tails = np.array([0.002, 0.5, 0.998 if family.model.rising else 0.98, (1 - mass) / 2, (1 + mass) / 2])
        least, median, most, low, high = predictive.quantile(tails).tolist()
        median = 0.0 if abs(median) < 1e-9 * (high - low) and low < 0 else median  # less rounding
        held = float(predictive.chances(np.array([low, high + family.model.discrete]))[0])
        held = 1.0 if low <= floor and ceiling <= high else uncertain(held)
        answers |= {f"{name}_median": median, f"{name}_low": low, f"{name}_high": high, f"{name}_chance": held}
        span = " to ".join(dict.fromkeys(number(end, 3, spread=high - low) for end in (low, high)))
        rows.append(Row([capitalised(name), number(median, spread=high - low), span, percent(held)], name))
        if k.RESULT_RANGE in scenario:
            answers[f"{name}_range"] = inside = _inside(predictive, *Limits.ends(scenario[k.RESULT_RANGE]))
            rows[-1].cells = [*rows[-1].cells, percent(inside)]
        phrases.append(family.words.result(span, scenario[k.RESULTS]))
        ends += [least, most]

    study, sure = f"{family.words.within} {counted(size, scenario.subject.sizes)}", wording.stated_percent(mass)
    if "prior" in predictives:
        sentence = f"You expect {phrases[0]} {study} ({sure} sure)"
        sentence += f"; after your data, {phrases[1]}." if len(phrases) > 1 else "."
    else:
        sentence = f"The improper prior predicts nothing; after your data you expect {phrases[0]} {study}."
    headings = ["Predicted by", "Median", f"{sure} range", "Its chance"]
    if k.RESULT_RANGE in scenario:
        asked = _asked(*Limits.ends(scenario[k.RESULT_RANGE]))
        headings.append(f"Chance of {asked}")
        whens = {
            "prior": " before your data" * group.observed,
            "posterior": " after" if "prior" in predictives else "",
        }
        figures = " and ".join(percent(answers[f"{name}_range"]) + whens[name] for name in predictives)
        sentence += f" The chance of {family.words.result(asked, scenario[k.RESULTS])} is {figures}."
    blocks: list[Block] = [Table("Predictions", headings, rows)]
    if group.prior.proper and (group.observed or k.SUPPOSE in scenario):
        data = hypothetical_data(group)
        at_least, at_most = group.analysis.with_data(data).conflict_tails
        answers |= {"conflict_at_least": at_least, "conflict_at_most": at_most}
        verdict, table = _conflict(scenario, data, at_least, at_most)
        sentence, blocks = f"{sentence} {verdict}", [*blocks, table]

    title = f"{capitalised(scenario.subject.results)} {study}"
    x = steady.axis_over(title, ends, (floor, ceiling), log=family.model.is_ratio)
    edges, per_bar = _bins(x, ceiling, is_discrete=family.model.discrete)
    shift = 0.5 if family.model.discrete else 0
    chances = {name: predictive.chances(edges) for name, predictive in predictives.items()}
    marks: list[Mark] = [
        Bars(edges - shift, heights, name, f"{capitalised(name)} predictive", outline=name == "posterior")
        for name, heights in chances.items()
    ]
    top = steady.limits("predictive", 0, 1.12 * max(1e-9, *(heights.max() for heights in chances.values())))[1]
    x = replace(x, low=edges[0] - shift, high=edges[-1] - shift, whole=family.model.discrete)
    if k.RESULT_RANGE in scenario:
        start, end = Limits.ends(scenario[k.RESULT_RANGE])
        ends = [np.ceil(start) - shift, np.floor(end) + shift] if family.model.discrete else [start, end]
        marks.insert(0, Band(np.clip(ends, x.low, x.high), np.zeros(2), np.full(2, top), "likelihood"))
    chart = Chart(f"Predictive chart: {sentence}", x, Axis(per_bar, 0, top, percent=True), marks)
    numbers = {"from": edges[:-1].tolist(), "to": (edges[1:] - family.model.discrete).tolist()}
    return Sheet([chart], sentence, blocks, numbers | {name: p.tolist() for name, p in chances.items()}, answers)


def _bins(x: Axis, most: float, *, is_discrete: bool) -> tuple[Array, str]:
    """Return the edges of the bars across the axis, and what their heights are."""
    if x.log:
        return np.geomspace(x.low, x.high, _MOST_BARS + 1), "Probability per bar"
    if not is_discrete:
        width = (x.high - x.low) / _MOST_BARS
        return np.linspace(x.low, x.high, _MOST_BARS + 1), f"Probability per {number(width, 3)}"
    low, high = (0, most) if most <= _MOST_BARS else (np.floor(x.low), np.ceil(x.high))
    step = np.ceil((high - low + 1) / (_MOST_BARS + 1))
    return np.arange(low, high + step + 1, step), "Probability" if step == 1 else f"Probability per {number(step, 3)}"


def _asked(low: float, high: float) -> str:
    start, end = number(low, 6), number(high, 6)
    if math.isinf(high - low):
        return f"at least {start}" if math.isfinite(low) else f"at most {end}"
    return start if low == high else f"{start} to {end}"


def _inside(predictive: Predictive, low: float, high: float) -> float:
    """0 or 1 only where it is truly so."""
    floor, ceiling = predictive.model.result_range(predictive.size)
    if low <= floor and ceiling <= high:
        return 1.0
    inside = predictive.between(low, high)
    is_empty = np.ceil(max(low, floor)) > min(high, ceiling) if predictive.model.discrete else max(low, floor) >= high
    return inside if is_empty or predictive.prior.has_atoms else uncertain(inside)


def _conflict(scenario: Scenario, data: Data, at_least: float, at_most: float) -> tuple[str, Table]:
    tail, side = min((at_least, "high"), (at_most, "low"))
    judgement = "would conflict with the prior" if tail < _CONFLICT else "would be no surprise"
    seen, caveat = describe_hypothetical([scenario]), scenario.family.words.conflict_caveat
    verdict = f"Seeing {seen} {judgement}: a result that {side} has a chance of {chance(tail)}. {caveat}".strip()
    cells = [seen, *(number(p) if p else "< 1e-300" for p in (at_least, at_most))]
    headings = ["Data", "P(at least this)", "P(at most this)"]
    if scenario[k.ROBUST]:
        after = scenario.group.analysis.with_data(data).posterior.components[-1][0]
        cells.append(f"{percent(scenario[k.ROBUST])} → {percent(after)}")
        headings.append("Vague weight")
    return verdict, Table("Conflict with the prior", headings, [Row(cells)])


def _controls(controls: Controls) -> Iterator[Widget]:
    next_size = panels.size_slider(controls) if controls.scenario.group.observed else None
    yield section("suppose", "Suppose", *controls.asked_scale(), *data_or_supposed_study(controls), next_size)
    yield section("results", "The chance of a range of results", row(*controls.ends(k.RESULT_RANGE)))
    yield prior_section(controls, robust=True)
    yield panels.data_section(controls, plain=True)
    yield panels.names_section(controls)


PREDICTIONS = question(
    "predict",
    _controls,
    show,
    lambda _: (k.FUTURE,),
    ReportSection(
        k.REPORT["predictions"], lacks=lambda scenario: "" if scenario.group.prior.proper else "a proper prior"
    ),
)
