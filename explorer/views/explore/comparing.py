"""The pinned priors beside the scenario's own."""

import math

import numpy as np

from explorer.base.formatting import chance, from_log
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.views import wording
from explorer.views.curves import Component, Curves
from explorer.views.sheet import Row, Table

GAP_NOTE = (
    "The marginal likelihood is the probability that a prior gave the data. The largest gap is the most that two "
    "posteriors disagree about the probability of being below any value."
)


def tables(scenario: Scenario, curves: Curves) -> list[Table]:
    if not curves.pins:
        return []
    rows, is_ratio = [], scenario.model.is_ratio
    for name, colour, _, prior, posterior in curves.pins:
        named = name, *(scenario.subject.name_of(each.natural, scenario.scale) for each in (prior, posterior))
        figures = posterior.cells[3:4] if is_ratio and posterior.summary.proper else posterior.cells[:2]
        rows.append(Row([*named, *figures, *posterior.cells[4:], *_beyond_no_effect(scenario, posterior)], colour))
    figures = ["Median"] if is_ratio else ["Mean", "SD"]
    headings = ["Pinned", "Prior", "Posterior", *figures, wording.interval_heading(scenario)]
    if (no_effect := scenario.family.no_effect) is not None:
        sign = "<" if scenario[k.DIRECTION] == "below" else ">"
        headings.append(f"P({scenario.family.words.symbol} {sign} {no_effect:g})")
    posteriors = Table(f"Posteriors of the pinned priors{wording.on_scale(scenario)}", headings, rows)
    return [posteriors, _evidence(curves)] if scenario.group.observed else [posteriors]


def _beyond_no_effect(scenario: Scenario, posterior: Component) -> list[str]:
    no_effect, belief = scenario.family.no_effect, posterior.natural
    if no_effect is None or not belief.proper:
        return []
    return [chance(float(belief.below(no_effect) if scenario[k.DIRECTION] == "below" else belief.sf(no_effect)))]


def _evidence(curves: Curves) -> Table:
    own, rows = curves.own.analysis, []
    for each in (curves.own, *curves.pins):
        log, cells = each.analysis.log_marginal, [each.name]
        cells.append("none (improper)" if log is None else from_log(log))
        if each.analysis is own:
            cells += ["", ""]
        else:
            factor = math.nan if log is None or own.log_marginal is None else log - own.log_marginal
            cells.append(from_log(factor))
            cells.append(gap(own.posterior, each.analysis.posterior))
        rows.append(Row(cells, each.colour))
    headings = ["Prior", "Marginal likelihood", "Bayes factor against yours", "Largest gap from your posterior"]
    return Table("How well each prior predicted the data", headings, rows)


def gap(first: Distribution, second: Distribution) -> str:
    if not (first.proper and second.proper):
        return "none"
    marks = np.unique(
        np.concatenate([each.atoms.values if each.has_atoms else each.landmarks for each in (first, second)])
    )
    marks = marks[np.isfinite(marks)]
    x = np.interp(np.arange(0, len(marks) - 0.99, 1 / max(64 // len(marks), 1)), np.arange(len(marks)), marks)
    most = abs(first.cdf(x) - second.cdf(x)).max()
    if first.has_atoms or second.has_atoms:
        most = max(most, abs(first.below(x) - second.below(x)).max())
    return f"up to {max(math.ceil(100 * float(most) - 0.2), 1)} percentage point{'s' * bool(most > 0.012)}"
