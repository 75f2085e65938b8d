"""Borrowing: how much a conclusion about two groups owes to each prior's strength and vague weight."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import chance, counted, number, percent, rounded
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Dot, Line, Mark, Stroke
from explorer.charts.steady import Steady
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.link_names import PREFIXES
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array
from explorer.stats.numerics.search import root
from explorer.views import study_wording
from explorer.views.groups.explore import COLOURS
from explorer.views.sheet import Row, Sheet, Table
from explorer.views.whatif import sensitivity, shared
from explorer.views.whatif.sensitivity import Strengths

_POINTS = 25  # on a curve of strengths, each of which costs an integral
_WEIGHTS = np.linspace(0, 1, 51)
_STROKES: tuple[Stroke, ...] = ("solid", "dashed")
_TURN_TOLERANCE = 1e-5  # as a share of the turning value, which is shown to three digits
_LEAST_EVIDENCE = 1e-200  # A part that has all the prior's weight keeps it, however badly it predicted the data.


class _Curve(NamedTuple):
    """The probability of the conclusion as one feature of a prior is varied."""

    x: Array
    probability: Array
    turn: float | None  # where the conclusion changes, nearest to the prior's own value


class _Side:
    """One group's prior as it is varied, while the other's is left as it is."""

    def __init__(self, scenario: Scenario, varied: Strengths, other: Strengths, strengths: Array) -> None:
        self._scenario, self.group, self.varied = scenario, scenario.group, varied
        self._other = other.analysis.posterior
        self.by_strength = self._curve(lambda at: self.given(varied.posteriors(at)), strengths, varied.own)
        self.by_weight = self._by_vague_weight()

    def given(self, posterior: Distribution) -> Array:
        """Return the probability of the conclusion if this group had that posterior."""
        pair = (self._other, posterior) if self.group.first else (posterior, self._other)
        return self._scenario.contrast.probability(comparison.rule(self._scenario), *pair)

    def _by_vague_weight(self) -> _Curve | None:
        """The stated and vague parts each keep their own answer, and gain weight as they predicted the data."""
        if k.ROBUST.name not in self._scenario.keys:
            return None
        try:
            vague = replace(self.group.statement, sigma=self.group.sigma).vague
        except InputError:  # The prior is improper, or nearly so.
            return None
        parts = [self.varied.analysis.with_prior(prior) for prior in (self.group.stated_prior, vague)]
        logs = np.array([part.log_marginal for part in parts], float)
        evidence = np.maximum(np.exp(logs - logs.max()), _LEAST_EVIDENCE)
        answers = np.array([float(self.given(part.posterior)) if part.posterior.proper else 0.0 for part in parts])

        def probability(weights: Array) -> Array:
            shares = np.column_stack((1 - weights, weights)) * evidence
            return shares @ answers / shares.sum(1)

        return self._curve(probability, _WEIGHTS, self.group[k.ROBUST])

    def _curve(self, probability: Callable[[Array], Array], grid: Array, own: float) -> _Curve:
        certainty, found = self._scenario[k.CERTAINTY], probability(grid)
        ends = np.flatnonzero(np.diff(found >= certainty)) + 1  # of the steps across which the conclusion changes
        if not len(ends):
            return _Curve(grid, found, None)
        end = ends[abs(ends - grid.searchsorted(own)).argmin()]
        low, high = grid[end - 1], grid[end]
        turn = root(lambda x: probability(np.array([x])).item() - certainty, low, high, _TURN_TOLERANCE * high)
        return _Curve(grid, found, turn)

    def marks(self, curve: _Curve | None, own: float | None, now: float) -> Iterator[Mark]:
        place = self.group.place
        if curve:
            yield Line(curve.x, curve.probability, COLOURS[place], _STROKES[place], f"{self.group.name}'s prior")
        if curve and own is not None:
            yield Dot(own, now, COLOURS[place])

    def turns(self) -> Iterator[str]:
        """Yield each change to this prior that would change the conclusion, in words."""
        name, varied, strength = self.group.name, self.varied, self.by_strength.turn
        if strength is not None and varied.is_own:
            side = "more" if strength > varied.own else "less"
            worth = counted(rounded(strength, 3), self.group.subject.sizes)
            yield f"{name}'s prior were worth {side} than {worth} (it is worth {varied.worth})"
        if self.by_weight and self.by_weight.turn is not None:
            yield f"{name}'s vague weight were {percent(self.by_weight.turn, 2)}"

    def row(self) -> Row:
        own = number(self.varied.own, 3) if self.varied.is_own else "none"
        strength = self.by_strength.turn
        cells = [self.group.name, own, "never" if strength is None else number(strength, 3)]
        if self.by_weight:
            weight = self.by_weight.turn
            cells += [percent(self.group[k.ROBUST]), "never" if weight is None else percent(weight)]
        elif k.ROBUST.name in self._scenario.keys:
            cells.append("No component could be vaguer than this prior")
        return Row(cells, COLOURS[self.group.place])


def show(scenario: Scenario, steady: Steady) -> Sheet:
    for_first, for_second = scenario.for_each_group
    first, second = Strengths(for_first), Strengths(for_second)
    if not (first.analysis.posterior.proper and second.analysis.posterior.proper):
        raise InputError("These data leave a group's posterior improper. Add data, or change its prior.")
    limits = (*first.limits, *second.limits)
    strengths = np.geomspace(min(limits), max(limits), _POINTS)
    sides = [_Side(for_first, first, second, strengths), _Side(for_second, second, first, strengths)]
    now = float(sides[0].given(first.analysis.posterior))
    sentence = _sentence(scenario, sides, now)

    numbers = {"strength": strengths.tolist()}
    answers: dict[str, float | None] = {"probability": now}
    for side, prefix in zip(sides, PREFIXES, strict=True):
        numbers[f"{prefix}probability_by_strength"] = side.by_strength.probability.tolist()
        answers[f"{prefix}turning_strength"] = side.by_strength.turn
        answers[f"{prefix}turning_vague_weight"] = side.by_weight.turn if side.by_weight else None
    headings = ["Prior of", "Its strength", "Conclusion turns at"]
    charts = _charts(scenario, steady, sides, now, sentence)
    if k.ROBUST.name in scenario.keys:
        headings += ["Its vague weight", "Conclusion turns at"]
    else:
        charts.pop()
    table = Table("How much is borrowed", headings, [side.row() for side in sides])
    lead = "Each curve varies one group's prior with its mean held, and leaves the other's. The dots are at yours."
    notes = sensitivity.notes(scenario, [first, second], sensitivity.MIXTURES_STRENGTHEN, lead)
    return Sheet(charts, sentence, [table, notes], numbers, answers)


def _sentence(scenario: Scenario, sides: list[_Side], now: float) -> str:
    verb = "be" if comparison.rule(scenario).is_reached(np.array(now)) else "not be"
    data = shared.describe_hypothetical(scenario.for_each_group)
    text = f"With {data}, you would {verb} {study_wording.convinced(scenario)} ({chance(now)})."
    if turns := [turn for side in sides for turn in side.turns()]:
        return f"{text} That would change if {', or if '.join(turns)}."
    return f"{text} That does not hang on how much either prior lends."


def _charts(scenario: Scenario, steady: Steady, sides: list[_Side], now: float, sentence: str) -> list[Chart]:
    by_strength: list[Mark] = [shared.certainty_rule(scenario)]
    by_weight = by_strength.copy()
    for side in sides:
        by_strength += side.marks(side.by_strength, side.varied.own if side.varied.is_own else None, now)
        by_weight += side.marks(side.by_weight, side.group[k.ROBUST], now)
    lines = [mark.y for mark in by_strength + by_weight if isinstance(mark, Line)]
    heights = np.concatenate([[scenario[k.CERTAINTY]], *lines])
    low, high = steady.limits("borrowed", max(np.nanmin(heights) - 0.05, 0), min(np.nanmax(heights) + 0.05, 1))
    y = Axis(study_wording.short_claim(scenario), max(low, 0), min(high, 1) + (high - low) / 12, percent=True)
    strengths = sides[0].by_strength.x
    of_strength = Axis(f"Prior strength, in {scenario.subject.sizes}", strengths[0], strengths[-1], log=True)
    of_weight = Axis("Vague weight", 0, 1, percent=True)
    return [
        Chart(f"Sensitivity chart: {sentence}", of_strength, y, by_strength),
        Chart("Sensitivity chart: the probability against each prior's vague weight", of_weight, y, by_weight),
    ]


BORROWING = sensitivity.question("strength", show)
