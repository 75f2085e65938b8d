"""The sensitivity map: the probability of the conclusion under each of a grid of priors.

For one group the grid is of the prior's centre and strength. For two, it is of both priors' strengths.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.base.formatting import chance, number, round_up, rounded, uncapitalised
from explorer.charts.axis import Axis
from explorer.charts.chart import Cell, Chart
from explorer.charts.steady import RATIO_LOGS, Steady
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.examples import typical
from explorer.scenario.scenario import Scenario
from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.extent import bulk
from explorer.stats.numerics.arrays import Array
from explorer.stats.sensitivity import posteriors
from explorer.views import study_wording, wording
from explorer.views.sheet import Row, Sheet, Table
from explorer.views.whatif import sensitivity, shared
from explorer.views.whatif.sensitivity import Strengths

_MOST_CENTRES = 10  # More columns than these would not be legible on a phone.
_MOST_STRENGTHS = 8


class _Side(NamedTuple):
    title: str
    labels: list[str]

    def axis(self, remark: str = "") -> Axis:
        return Axis(self.title + remark, -0.5, len(self.labels) - 0.5, named_ticks=tuple(enumerate(self.labels)))


class _Grid(NamedTuple):
    """Each array runs along the rows, from the bottom one up."""

    across: _Side
    up: _Side
    priors: dict[str, Array]  # by their names in an export
    probability: Array


def show(scenario: Scenario, steady: Steady) -> Sheet:
    varied = [Strengths(each) for each in scenario.for_each_group]
    if scenario.has_two_groups:
        grid, rule = _by_both_strengths(scenario, *varied), comparison.rule(scenario)
        tried, stand_ins, on_mixtures = "pairs of priors", "", sensitivity.MIXTURES_STRENGTHEN
    else:
        grid, rule = _by_centre_and_strength(scenario, varied[0], steady), scenario.conclusion
        tried, stand_ins = "priors", varied[0].stand_ins()
        on_mixtures = "These priors are single distributions, so your mixture is not among them."
    holds, claim = rule.is_reached(grid.probability), study_wording.short_claim(scenario)
    sentence = (
        f"With {shared.describe_hypothetical(scenario.for_each_group)}, {holds.sum()} of these {holds.size} {tried} "
        f"(filled) would leave you {study_wording.convinced(scenario)}. "
        f"Each cell gives that probability in per cent, rounded down.{stand_ins}"
    )

    cells, rows = [], [[label] for label in grid.up.labels]
    for place, (probability, is_held) in enumerate(zip(grid.probability, holds.tolist(), strict=True)):
        row, column = divmod(place, len(grid.across.labels))
        cells.append(Cell(column, row, str(min(math.floor(100 * probability), 99)), is_held))
        rows[row].append(f"{chance(probability)} ✓" if is_held else chance(probability))
    chart = Chart(f"Sensitivity map: {sentence}", grid.across.axis(f" (cells: {claim}, in %)"), grid.up.axis(), cells)
    caption = f"{claim} by {uncapitalised(grid.across.title)}"
    corner = f"Strength{wording.for_group(scenario.for_each_group[-1])}"
    table = Table(caption, [corner, *grid.across.labels], [Row(row) for row in reversed(rows)])
    columns = {**grid.priors, "probability": grid.probability, "holds": holds.astype(int)}
    numbers = {name: column.tolist() for name, column in columns.items()}
    return Sheet([chart], sentence, [table, sensitivity.notes(scenario, varied, on_mixtures)], numbers)


def _by_both_strengths(scenario: Scenario, first: Strengths, second: Strengths) -> _Grid:
    values = [each.round_values[:_MOST_STRENGTHS] for each in (first, second)]
    across, up = (
        _Side(f"Strength of {group.name}'s prior", list(map(number, own)))
        for group, own in zip(scenario.groups, values, strict=True)
    )
    of_first, of_second = map(np.ravel, np.meshgrid(*values))
    pair = first.posteriors(of_first), second.posteriors(of_second)
    probability = scenario.contrast.probability(comparison.rule(scenario), *pair)
    return _Grid(across, up, {"strength": of_first, "b_strength": of_second}, probability)


def _by_centre_and_strength(scenario: Scenario, varied: Strengths, steady: Steady) -> _Grid:
    subject, values = scenario.subject, _round_centres(scenario, varied, steady)
    centres, strengths = map(np.ravel, np.meshgrid(values, varied.round_values))
    means = subject.scale.inverse(centres)
    priors = {"prior_mean": means, "strength": strengths}
    title = f"Prior {wording.centre_name(scenario)}{wording.of_parameter(scenario)}"
    if not subject.scale.is_natural:
        priors["prior_centre"] = centres
        title = f"Prior centre of the {subject.quantity}"
    across = _Side(title, [number(value, 3, spread=values[1] - values[0]) for value in values])
    up = _Side(f"Prior strength, in {subject.sizes}", list(map(number, varied.round_values)))
    found = posteriors(scenario.model, varied.data, means, strengths, scenario[k.ROBUST], scenario.group.stated_prior)
    return _Grid(across, up, priors, scenario.conclusion.probability(found))


def _round_centres(scenario: Scenario, varied: Strengths, steady: Steady) -> list[float]:
    """Return round values on the asked scale that cover the prior, the threshold and the estimate."""
    model, scale, like = scenario.model, scenario.subject.scale, typical(scenario.group)
    if not varied.can_vary:
        like = nearest_conjugate(model, like)
    covered = [*bulk(scale.view(like)), scale.point(varied.centre), scenario[k.THRESHOLD]]
    estimate = model.estimate(varied.data)
    if estimate is not None and math.isfinite(scale.point(estimate)):  # With no events, a lifetime's is infinite.
        covered.append(scale.point(estimate))
    if not steady.dragging:  # These centres decide the answer, which must be the same after a reload.
        steady.held.pop("centres", None)
    if model.is_ratio:  # Its centres are evenly spaced on a log axis.
        low, high = steady.limits("centres", *np.log([min(covered), max(covered)]).clip(*RATIO_LOGS))
        spaced = np.exp(np.linspace(low, high, _MOST_CENTRES)).tolist()
        return [rounded(value, 2, spread=10 * (spaced[1] / spaced[0] - 1) * value) for value in spaced]
    low, high = steady.limits("centres", min(covered), max(covered))
    floor, ceiling = scale.kind.support
    step = round_up((min(high, ceiling) - low) / _MOST_CENTRES, (1, 2, 2.5, 5, 10))
    values = (place * step for place in range(math.floor(low / step), math.ceil(high / step) + 1))
    return [value for value in values if floor < value < ceiling - step / 2]


MAP = sensitivity.question("map", show, own_question=False)
