"""Bayes' theorem as tables: for a discrete prior's values, and for a mixture's components."""

from collections.abc import Callable

import numpy as np

from explorer.base.formatting import from_log, number, percent
from explorer.scenario.analysis import Analysis
from explorer.stats import updating
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.scales import Scale
from explorer.views.sheet import Row, Table

_MOST_ROWS = 30


@np.errstate(divide="ignore", invalid="ignore")
def values_table(analysis: Analysis, symbol: str, scale: Scale | None = None) -> Table:
    """A long one keeps the values that are most probable in the end. With a `scale`, the values are on that."""
    values, log_prior = analysis.prior.atoms.values, analysis.prior.log_atoms
    columns, headings = [log_prior], [symbol, "Prior"]
    if analysis.observed:
        likelihood = analysis.model.log_likelihood(values, analysis.data)
        product = np.fmax(log_prior + likelihood, -np.inf)
        columns += [likelihood, product, np.fmax(product - np.logaddexp.reduce(product), -np.inf)]
        headings += ["Likelihood", "Product", "Posterior"]
    shown = np.sort(np.argsort(-columns[-1], kind="stable")[:_MOST_ROWS])
    if scale:
        values = scale.points(values)
        shown = shown[values[shown].argsort()]
    spread = float(abs(np.diff(values)).min(initial=np.inf))
    rows = [Row([number(values[at], 6, spread=spread), *(from_log(logs[at]) for logs in columns)]) for at in shown]
    totals = [from_log(round(float(np.logaddexp.reduce(logs)), 12)) for logs in columns]
    rows.append(Row(["Total", *("" if place == 1 else total for place, total in enumerate(totals))], "ink"))
    some = f": the {_MOST_ROWS} most probable of {len(values):,} values" if len(values) > _MOST_ROWS else ""
    return Table(
        f"Bayes' rule, value by value{some}" if analysis.observed else f"The prior's values{some}", headings, rows
    )


def components_table(analysis: Analysis, name_of: Callable[[Distribution], str] = str) -> Table:
    headings = ["Component", "Prior", "Weight"]
    rows = [
        [str(place), name_of(part), percent(weight)]
        for place, (weight, part) in enumerate(analysis.prior.components, 1)
    ]
    if analysis.observed and analysis.posterior.proper:
        headings += ["Marginal likelihood", "Posterior weight", "Posterior"]
        steps = zip(
            rows, analysis.prior.components, analysis.posterior.components, analysis.component_evidence, strict=True
        )
        for cells, (before, _), (after, part), log in steps:
            cells += [from_log(log), _weight(after, is_possible=bool(before) and log > -np.inf)]
            cells.append(name_of(part) if log > updating.HOPELESS else "ruled out")
    return Table("Components", headings, [Row(cells) for cells in rows])


def _weight(weight: float, *, is_possible: bool) -> str:
    return percent(max(weight, 1e-300) if is_possible else 0)
