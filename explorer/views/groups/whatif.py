"""What if, for two groups: the contrast's tipping point, and how much the conclusion owes to the priors."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, chance, counted, number, percent, rounded
from explorer.charts.axis import Axis
from explorer.charts.chart import Cell, Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import hypothetical_data
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array
from explorer.stats.numerics.search import root
from explorer.stats.tipping import MOST_SIZE, flips
from explorer.views import panels
from explorer.views.controls import Controls, section
from explorer.views.groups import controls, wording
from explorer.views.groups.explore import COLOURS
from explorer.views.sheet import Notes, Row, Sheet, Table
from explorer.views.view import ReportSection, View
from explorer.views.whatif.sensitivity import Strengths, needs_of_data, round_strengths, strength_range
from explorer.views.whatif.shared import question
from explorer.views.widgets import Hint, Widget

_SIZES = np.unique(np.geomspace(1, MOST_SIZE, 64).round())
_WEIGHTS = np.linspace(0, 1, 51)


def _probability_axis(scenario: Scenario) -> Axis:
    return Axis(wording.short_claim(scenario), 0, 1.02, percent=True)


def _certainty(scenario: Scenario) -> Rule:
    return Rule(scenario[k.CERTAINTY], "ink", "Certainty", horizontal=True)


def show_tipping(scenario: Scenario, steady: Steady) -> Sheet:
    arms, ratio, model = comparison.arms(scenario, planning=False), comparison.allocation(scenario), scenario.model
    first, second = (each.natural(k.SUPPOSE) for each in scenario.groups)

    def probability(sizes: Array) -> Array:
        results = np.asarray(model.result_at(first, sizes)), np.asarray(model.result_at(second, ratio * sizes))
        return arms.probability(results, (sizes, ratio * sizes))

    is_whole = scenario.family.data.size.whole
    before = comparison.probability(scenario, "prior")
    at_start = before is not None and bool(arms.conclusion.is_reached(np.array(before)))
    changes = flips(lambda sizes: arms.conclusion.is_reached(probability(sizes)), at_start, _SIZES)
    most = steady.limits("tipping size", 0, 2.5 * max([size for size, _ in changes] or [40]))[1]
    label = f"{capitalised(scenario.subject.sizes)} in {'each group' if ratio == 1 else scenario.groups[0].name}"
    x, sizes = Axis(label, 0, most, whole=True), most * np.linspace(0.03, 1, 36) ** 2
    found = probability(sizes)

    supposed = wording.in_each(scenario, (number(each[k.SUPPOSE], 6) for each in scenario.groups))
    gap = number(rounded(scenario.contrast.between(first, second), 12), 3)
    sentence = f"If your data put the {scenario.subject.quantity} at {supposed} ({wording.kind(scenario)}: {gap}), "
    if not changes:
        sentence += f"you would {'stay' if at_start else 'never be'} {wording.convinced(scenario)}."
    else:
        (size, holds), *later = changes
        sentence += f"you would {'be' if holds else 'no longer be'} {wording.convinced(scenario)} after "
        sentence += wording.sizes(
            scenario, (size, math.ceil(size * ratio - 1e-9) if is_whole else rounded(size * ratio, 6))
        )
        sentence += "".join(f"; after {at:,}, {'sure again' if now else 'no longer'}" for at, now in later) + "."
    sentence += " That is for a new study, leaving out your data." * any(each.observed for each in scenario.groups)
    marks: list[Mark] = [Line(sizes, found, "posterior", "solid", "Probability"), _certainty(scenario)]
    marks += [Rule(at, "posterior", f"{'Convinced' if now else 'No longer convinced'}: {at:,}") for at, now in changes]
    note = "The data are held at exactly your values at every size. Plan allows for the luck of the samples."
    answers = {
        "convinced_size": next((at for at, now in changes if now), None),
        "no_longer_convinced_size": next((at for at, now in changes if not now), None),
    }
    chart = Chart(f"Tipping-point chart: {sentence}", x, _probability_axis(scenario), marks)
    return Sheet(
        [chart], sentence, [Notes("Notes", (note,))], {"size": sizes.tolist(), "probability": found.tolist()}, answers
    )


class _Borrowing:
    """The probability of the conclusion as one group's prior is varied and the other's is left as it is."""

    def __init__(self, scenario: Scenario, place: int) -> None:
        self.own, other = scenario.groups[:: -1 if place else 1]
        self.data, self._scenario, self._place = hypothetical_data(self.own), scenario, place
        self._other = other.analysis.with_data(hypothetical_data(other)).posterior
        self.analysis = self.own.analysis.with_data(self.data)
        if not (self._other.proper and self.analysis.posterior.proper):
            raise InputError("These data leave a group's posterior improper. Add data, or change its prior.")

    def given(self, posterior: Distribution) -> Array:
        pair = (posterior, self._other)[:: -1 if self._place else 1]
        return self._scenario.contrast.probability(comparison.rule(self._scenario), *pair)

    def by_vague_weight(self) -> Callable[[Array], Array] | None:
        """Each part keeps its own answer, and gains weight as it predicted the data."""
        try:
            vague = replace(self.own.statement, sigma=self.own.sigma).vague
        except InputError:  # The prior is improper, or nearly so.
            return None
        parts = [self.analysis.with_prior(prior) for prior in (self.own.stated_prior, vague)]
        logs = np.array([part.log_marginal for part in parts], float)
        evidence = np.exp(logs - logs.max()).clip(1e-200, None)
        answers = np.array([float(self.given(part.posterior)) if part.posterior.proper else 0.0 for part in parts])

        def probability(weights: Array) -> Array:
            shares = np.column_stack((1 - weights, weights)) * evidence
            return shares @ answers / shares.sum(1)

        return probability


def show_borrowing(scenario: Scenario, steady: Steady) -> Sheet:
    rule, sides = comparison.rule(scenario), [_Borrowing(scenario, place) for place in (0, 1)]
    now = float(sides[0].given(sides[0].analysis.posterior))
    holds = bool(rule.is_reached(np.array(now)))
    varied = [Strengths(scenario.choosing(side.own), side.data) for side in sides]
    ends = [end for each, side in zip(varied, sides, strict=True) for end in strength_range(each.own, side.data)]
    strengths = np.geomspace(min(ends), max(ends), 25)
    by_strength: list[Mark] = [_certainty(scenario)]
    by_weight: list[Mark] = [_certainty(scenario)]
    numbers: dict[str, Sequence[float | str | None]] = {"strength": strengths.tolist()}
    answers: dict[str, float | None] = {"probability": now}
    rows, turns = [], []
    for side, each, colour, prefix in zip(sides, varied, COLOURS, ("", "b_"), strict=True):
        name, stroke = side.own.name, "solid" if colour == COLOURS[0] else "dashed"

        def by_size(sizes: Array, side: _Borrowing = side, each: Strengths = each) -> Array:
            return np.atleast_1d(side.given(each.posteriors(sizes)))

        found = by_size(strengths)
        by_strength.append(Line(strengths, found, colour, stroke, f"{name}'s prior"))  # type: ignore[arg-type]
        by_strength += [Dot(each.own, now, colour)] if each.is_own else []
        limit = _crossing(by_size, strengths, found, rule.certainty, each.own)
        cells = [name, number(each.own, 3) if each.is_own else "none", "never" if limit is None else number(limit, 3)]
        if limit is not None and each.is_own:
            worth = (
                f"{'more' if limit > each.own else 'less'} than {counted(rounded(limit, 3), scenario.subject.sizes)}"
            )
            turns.append(f"{name}'s prior were worth {worth} (it is worth {each.worth})")
        weight = None
        if of_weight := side.by_vague_weight():
            own = side.own[k.ROBUST]
            by_weight += Line(_WEIGHTS, of_weight(_WEIGHTS), colour, stroke, f"{name}'s prior"), Dot(own, now, colour)  # type: ignore[arg-type]
            weight = _crossing(of_weight, _WEIGHTS, of_weight(_WEIGHTS), rule.certainty, own)
            cells += [percent(own), "never" if weight is None else percent(weight)]
            if weight is not None:
                turns.append(f"{name}'s vague weight were {percent(weight, 2)}")
        rows.append(Row(cells if of_weight else [*cells, "No component could be vaguer than this prior"], colour))
        numbers[f"{prefix}probability_by_strength"] = found.tolist()
        answers |= {f"{prefix}turning_strength": limit, f"{prefix}turning_vague_weight": weight}

    sentence = (
        f"With {_described(scenario)}, you would {'be' if holds else 'not be'} "
        f"{wording.convinced(scenario)} ({chance(now)}). "
    )
    sentence += (
        f"That would change if {', or if '.join(turns)}."
        if turns
        else "That does not hang on how much either prior lends."
    )
    heights = [rule.certainty, *(y for mark in (*by_strength, *by_weight) if isinstance(mark, Line) for y in mark.y)]
    low, high = steady.limits("borrowed", max(np.nanmin(heights) - 0.05, 0), min(np.nanmax(heights) + 0.05, 1))
    x = Axis(f"Prior strength, in {scenario.subject.sizes}", min(ends), max(ends), log=True)
    y = replace(_probability_axis(scenario), low=max(low, 0), high=min(high, 1) + (high - low) / 12)
    charts = [
        Chart(f"Sensitivity chart: {sentence}", x, y, by_strength),
        Chart(
            "Sensitivity chart: the probability against each prior's vague weight",
            Axis("Vague weight", 0, 1, percent=True),
            y,
            by_weight,
        ),
    ]
    headings = ["Prior of", "Its strength", "Conclusion turns at", "Its vague weight", "Conclusion turns at"]
    notes = (
        "Each curve varies one group's prior, and leaves the other's as it is. The dots are at yours.",
        "Strength is the equivalent sample size, with the mean held. For a prior that "
        "has none, conjugate ones stand in.",
        *_of_mixtures(scenario),
    )
    return Sheet(
        charts, sentence, [Table("How much is borrowed", headings, rows), Notes("Notes", notes)], numbers, answers
    )


def _crossing(function: Callable[[Array], Array], grid: Array, found: Array, level: float, own: float) -> float | None:
    """The one nearest to `own`."""
    if not len(turns := np.flatnonzero(np.diff(found >= level))):
        return None
    at = int(turns[abs(turns + 1 - grid.searchsorted(own)).argmin()])
    return root(lambda x: function(np.array([x]))[0] - level, grid[at], grid[at + 1], 1e-5 * grid[at + 1])


def show_map(scenario: Scenario, steady: Steady) -> Sheet:
    rule, data = comparison.rule(scenario), [hypothetical_data(each) for each in scenario.groups]
    varied = [Strengths(scenario.choosing(each), own) for each, own in zip(scenario.groups, data, strict=True)]
    across, up = (round_strengths(*strength_range(each.own, own))[:8] for each, own in zip(varied, data, strict=True))
    first, second = (grid.ravel() for grid in np.meshgrid(across, up))
    found = scenario.contrast.probability(rule, varied[0].posteriors(first), varied[1].posteriors(second))
    holds = rule.is_reached(found)
    cells: list[Mark] = [
        Cell(place % len(across), place // len(across), f"{min(math.floor(100 * p), 99)}", bool(held))
        for place, (p, held) in enumerate(zip(found, holds, strict=True))
    ]
    x, y = (
        Axis(
            f"Strength of {group.name}'s prior",
            -0.5,
            len(sizes) - 0.5,
            named_ticks=tuple(enumerate(map(number, sizes))),
        )
        for group, sizes in zip(scenario.groups, (across, up), strict=True)
    )
    sentence = (
        f"With {_described(scenario)}, {holds.sum()} of these {holds.size} pairs of priors (filled) would leave you "
        f"{wording.convinced(scenario)}. Each cell gives that probability in per cent, rounded down."
    )
    rows = [Row([number(size), *map(chance, row)]) for size, row in zip(up, found.reshape(len(up), -1), strict=True)]
    table = Table(
        f"{wording.short_claim(scenario)}, by the {x.label[0].lower()}{x.label[1:]}",
        [y.label, *map(number, across)],
        rows[::-1],
    )
    note = (
        f"Strength is in {scenario.subject.sizes}, with each prior's mean held. For one that "
        "has none, conjugate ones stand in."
    )
    numbers = {"strength": first.tolist(), "b_strength": second.tolist(), "probability": found.tolist()}
    return Sheet(
        [Chart(f"Sensitivity map: {sentence}", x, y, cells)],
        sentence,
        [table, Notes("Notes", (note, *_of_mixtures(scenario)))],
        numbers,
    )


def _of_mixtures(scenario: Scenario) -> Iterator[str]:
    if any(each.prior.is_mixture for each in scenario.groups):
        yield (
            "A mixture's strength is the average of its components' sample sizes, without any vague one. The mixture "
            "as a whole is usually worth less."
        )


def _described(scenario: Scenario) -> str:
    data: list[Data] = [hypothetical_data(each) for each in scenario.groups]
    return wording.data(scenario, data) + " (supposed)" * (not all(each.observed for each in scenario.groups))


def _supposing(each: Controls, *, always: bool) -> Iterator[Widget]:
    if always or not each.scenario.group.observed:
        yield each.value_slider(k.SUPPOSE)
        yield panels.size_slider(each)
    else:
        yield Hint(f"Using your data: {each.scenario.group.described}.")
    if always and (key := each.scenario.family.data.known_sd):
        yield each.slider(key)


def _controls(*, always: bool) -> Callable[[Controls], Iterator[Widget]]:
    def sections(each: Controls) -> Iterator[Widget]:
        supposing = controls.of_each(each, lambda one: _supposing(one, always=always))
        yield section("suppose", "Suppose", *each.asked_scale(), *supposing)
        yield controls.rule_section(each)
        yield controls.priors_section(each, robust=True)
        if not always:
            yield controls.data_section(each)
        yield panels.names_section(each)

    return sections


def _of_two(view: View) -> View:
    assert view.topic
    return replace(view, groups=2, topic=(k.QUESTION_OF_TWO, view.topic[1]), example_shares={k.SUPPOSE: 0.8})


TIPPING_TWO = _of_two(
    question(
        "tipping",
        _controls(always=True),
        show_tipping,
        lambda _: (k.SUPPOSE, k.THRESHOLD),
        ReportSection(k.REPORT["tipping"]),
    )
)
BORROWING = _of_two(
    question("strength", _controls(always=False), show_borrowing, needs_of_data, ReportSection(k.REPORT["strength"]))
)
MAP_TWO = _of_two(
    question(
        "map", _controls(always=False), show_map, needs_of_data, ReportSection(k.REPORT["map"], own_question=False)
    )
)
