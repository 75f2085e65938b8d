"""The panel on the sheet: its curves, its pool and consensus, and the record of what each one said."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from explorer.base.formatting import capitalised, number, percent
from explorer.charts.axis import Axis
from explorer.charts.chart import SERIES, Mark
from explorer.charts.density import Curve, bundle
from explorer.scenario import fitting
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.judgements import Judgements
from explorer.scenario.methods import method_of
from explorer.scenario.panel import Entry
from explorer.scenario.records import Record
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.stack import stacked
from explorer.views import wording
from explorer.views.elicit import feedback
from explorer.views.sheet import Block, Row, Table

_NAMED_EXPERTS = 8


def status(entry: Entry) -> str:
    if entry.record:
        return "Judgements; feedback accepted" if entry.record.accepted else "Judgements"
    return ("Fit only; judgements do not match" if entry.belief else "No fit") if entry.fault else "Fit only"


def sentence(scenario: Scenario) -> str:
    panel = scenario.group.panel
    said = []
    if count := len(panel.experts):
        whose = f"The pool of {count} experts" if count > 1 else panel.experts[0].name
        said.append(_gives(scenario, whose, panel.pool))
    if consensus := panel.consensus:
        said.append(
            _gives(scenario, "The consensus", consensus.belief) if consensus.belief else "The consensus has no fit."
        )
    return " ".join(said)


def _gives(scenario: Scenario, whose: str, belief: Distribution) -> str:
    asked = scenario.subject.scale.view(belief)
    if scenario.model.is_ratio or not math.isfinite(sd := float(asked.sd)):
        return f"{whose} gives the {scenario.subject.quantity} a median of {number(float(asked.quantile(0.5)), 3)}."
    mean = number(float(asked.mean), 3, spread=sd)
    return f"{whose} gives the {scenario.subject.quantity} a mean of {mean} and an SD of {number(sd, 3)}."


def in_sight(group: Group) -> list[Distribution]:
    """What the chart must cover."""
    panel = group.panel
    consensus = panel.consensus
    beliefs = (panel.pool if panel.experts else None, consensus.belief if consensus else None)
    return [group.subject.scale.view(belief) for belief in beliefs if belief]


def curves(group: Group) -> list[Curve]:
    panel, view = group.panel, group.subject.scale.view
    named = panel.experts if len(panel.experts) <= _NAMED_EXPERTS else []
    found = [Curve(view(belief), SERIES[place % 5], "thin", name) for place, (name, _, belief, _) in enumerate(named)]
    if len(panel.experts) > 1:
        found.append(Curve(view(panel.pool), "ink", "dashed", "Pool"))
        if panel.averaged:
            found.append(Curve(view(panel.averaged.prior), "ink", "dotted", "Averaged quantiles"))
    if (consensus := panel.consensus) and consensus.belief:
        found.append(Curve(view(consensus.belief), "ink", "solid", consensus.name))
    return found


def crowd(group: Group, x: Axis, y: Axis) -> list[Mark]:
    """Experts too many to name."""
    if len(group.panel.experts) <= _NAMED_EXPERTS:
        return []
    beliefs = stacked([group.subject.scale.view(expert.belief) for expert in group.panel.experts])
    faint = bundle(beliefs, x, "likelihood", 0.5)
    return [replace(faint, y=faint.y * y.per)]


def shares(group: Group) -> list[float]:
    return group.panel.pool.weights.tolist() if group.panel.experts else []


def tables(scenario: Scenario) -> list[Block]:
    panel = scenario.group.panel
    if panel.is_empty:
        return []
    entries, consensus = panel.entries, panel.consensus
    everyone = [*entries, *([consensus] if consensus else [])]
    kept = (_record_table(scenario, entry) for entry in everyone if entry.record or entry.fault)
    return [_summary(scenario, entries, consensus), *kept]


def _summary(scenario: Scenario, entries: list[Entry], consensus: Entry | None) -> Table:
    def moments(belief: Distribution) -> list[str]:
        asked = scenario.subject.scale.view(belief)
        return [wording.moment(float(x)) for x in (asked.mean, asked.sd)]

    name_of = scenario.subject.name_of
    rows = [
        Row(
            [entry.name, percent(share), name_of(entry.belief), *moments(entry.belief), status(entry)],
            SERIES[place % 5],
        )
        for place, (entry, share) in enumerate(zip(entries, shares(scenario.group), strict=True))
        if entry.belief
    ]
    if entries:
        rows.append(Row(["Pool", percent(1), _pool_as_one(scenario), *moments(scenario.group.panel.pool), ""], "ink"))
    if len(entries) > 1 and (averaged := scenario.group.panel.averaged):
        miss = f"A fit, within {100 * averaged.miss:.1f} percentage points"
        rows.append(
            Row(["Averaged quantiles", percent(1), name_of(averaged.prior), *moments(averaged.prior), miss], "ink")
        )
    if consensus:
        figures = [name_of(consensus.belief), *moments(consensus.belief)] if consensus.belief else []
        rows.append(Row([consensus.name, "not pooled", *figures, status(consensus)], "ink"))
    headings = ["Expert", "Weight", "Distribution", "Mean", "SD", "On record"]
    if len(scenario.family.judged_scales) > 1:
        name = scenario.subject.quantity
        headings[3:5] = [f"Mean of the {name}", f"SD of the {name}"]
    return Table("Experts", headings, rows)


def _pool_as_one(scenario: Scenario) -> str:
    by = "" if scenario.subject.scale.is_natural else f", matched by the {scenario.subject.parameter}"
    one = scenario.group.panel.reduced_pool
    return f"Mixture; as one{by}, {scenario.subject.name_of(one)}" if one else "Mixture"


def _record_table(scenario: Scenario, entry: Entry) -> Table:
    headings = ["Judgement", "Said", "The fit gives"]
    if not (record := entry.record):
        return Table(f"{entry.name}: no record", headings, [Row(["Not on record", entry.fault])])
    name = scenario.subject.name_on(record.said.scale)
    fit = scenario.subject.name_of(entry.belief or record.fit.prior, record.said.scale)
    rows = [*_said_rows(record), Row(["The fit", fit])]
    verdict = "Accepted" if record.accepted else "Not recorded as accepted"
    rows += [Row(["Feedback", verdict]), *(Row(["", each]) for each in feedback.statements(name, record.fit))]
    return Table(f"{entry.name}: {method_of(record.said).stated}, for the {name}", headings, rows)


@lru_cache(maxsize=256)  # a drag changes none of them
def _said_rows(record: Record) -> tuple[Row, ...]:
    said = record.said
    ends = [
        f"{word} {number(said[key], 6)}" for word, key in (("lowest", k.LOWEST), ("highest", k.HIGHEST)) if key in said
    ]
    rows = (
        [Row(["Hard limits" if said[k.HARD] else "Plausible extremes", capitalised(", ".join(ends))])] if ends else []
    )
    if k.CHIPS in method_of(said).answers:
        rows.append(Row(["Chips", chips_in_words(said)]))
    rows += feedback.rows(said, record.fit, "the")
    return (*rows, *(Row(["Also said, not fitted", text]) for text in also_said(said)))


def chips_in_words(said: Judgements) -> str:
    counts, bins = ", ".join(map(number, said.chips)), said.bin_range
    return f"{counts}, in equal bins from {number(bins[0], 6)} to {number(bins[1], 6)}" if bins else counts


def also_said(said: Judgements) -> Iterator[str]:
    """By the methods that were begun and then left."""
    answers = said.showing(lowest=None, highest=None, sd_low=None, sd_high=None)  # These have rows of their own.
    for other in fitting.by_each_method(answers):
        if other[k.METHOD] != said[k.METHOD]:
            yield f"Chips: {chips_in_words(said)}." if k.CHIPS in method_of(other).answers else fitting.as_stated(other)
