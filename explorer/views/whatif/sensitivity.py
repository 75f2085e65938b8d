"""Would the conclusion survive a weaker, stronger or differently centred prior?"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, chance, counted, number, percent, round_up, rounded
from explorer.base.keys import Number
from explorer.charts.axis import Axis
from explorer.charts.chart import Band, Cell, Chart, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.examples import typical
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import hypothetical_data
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array
from explorer.stats.numerics.search import first_real
from explorer.stats.sensitivity import mixture_posteriors, posteriors
from explorer.stats.updating import has_closed_form
from explorer.views import panels, wording
from explorer.views.controls import Controls
from explorer.views.prior_panel import prior_section
from explorer.views.sheet import Block, Notes, Row, Sheet, Table
from explorer.views.view import ReportSection
from explorer.views.whatif.shared import describe_hypothetical, height_axis, question, spread_of, suppose_section
from explorer.views.widgets import Widget

_MAP_CENTRES = 8


class Strengths:
    """The stated prior made weaker and stronger, or else conjugate priors in its place."""

    def __init__(self, scenario: Scenario, data: Data) -> None:
        self._scenario, self._data = scenario, data
        self.centre, self.own = _centre_and_strength(scenario, data)
        self.is_own = _is_among_them(scenario) and scenario.group.prior.proper

    @property
    def worth(self) -> str:
        """It is not the whole prior's sample size, so this says what it is."""
        averaged = " on average over its components" * self._scenario.group.stated_prior.is_mixture
        return number(self.own, 3) + averaged + ", leaving aside the vague component" * bool(self._scenario[k.ROBUST])

    def posteriors(self, strengths: Array) -> Distribution:
        scenario = self._scenario
        model, stated, robust = scenario.model, scenario.group.stated_prior, scenario[k.ROBUST]
        if not (stated.is_mixture and self.is_own):
            return posteriors(model, self._data, self.centre, strengths, robust, stated)
        # All components strengthen together, so that the curve passes through the mixture itself.
        weights, means, sizes = self._components
        return mixture_posteriors(
            model, self._data, weights, means, np.outer(strengths / self.own, sizes), robust, stated
        )

    @cached_property
    def _components(self) -> Array:
        group, parts = self._scenario.group.analysis, self._scenario.group.stated_prior.components
        return np.array([(weight, part.mean, group.sample_size(part)) for weight, part in parts]).T


def show_strength(scenario: Scenario, steady: Steady) -> Sheet:
    group = scenario.group
    data, conclusion = hypothetical_data(group), scenario.conclusion
    strengths = Strengths(scenario, data)
    centre, own, at, is_own = strengths.centre, strengths.own, strengths.posteriors, _is_among_them(scenario)
    least, most = strength_range(own, data)
    sizes = np.geomspace(least, most, 61)
    varied = at(sizes)
    mean, low, high = spread_of(scenario, varied, len(sizes), tail := (1 - scenario[k.MASS]) / 2)
    probability, holds = conclusion.probability(varied), conclusion.holds(varied)
    turns = np.flatnonzero(holds[1:] != holds[:-1])
    limits = first_real(lambda size: conclusion.holds(at(size)) == holds[turns + 1], sizes[turns], sizes[turns + 1])

    sure = f"{wording.stated_percent(conclusion.certainty)} sure that {wording.claim(scenario)}"
    centred = f"a prior mean{wording.of_parameter(scenario)} of {number(centre, 3)}"
    sentence = f"With {describe_hypothetical(scenario)} and {centred}, you would "
    if len(turns):
        bounds = [
            f"{'more' if holds[turn + 1] else 'less'} than {counted(rounded(limit, 3), scenario.subject.sizes)}"
            for turn, limit in zip(turns, limits, strict=True)
        ]
        sentence += f"be {sure} if the prior is worth {(' or ' if holds[0] else ' and ').join(bounds)}"
    else:
        sentence += f"{'be' if holds[0] else 'not be'} {sure} at any prior strength shown"
    is_marked = strengths.is_own
    sentence += f"; {_yours(scenario)} is worth {strengths.worth}." if is_marked else "."
    sentence += "" if is_own else _beside_own(scenario, data)

    x = Axis(f"Prior strength, in {scenario.subject.sizes}", least, most, log=True)
    middle_name = f"Posterior {wording.centre_name(scenario)}"
    yours: list[Mark] = (
        [Rule(own, "prior", capitalised(wording.your_prior(group)) if is_own else "Nearest to yours")]
        if group.prior.proper
        else []
    )
    y = height_axis(scenario, steady, [low.min(), high.max(), scenario[k.THRESHOLD]])
    interval_marks: list[Mark] = [
        Band(sizes, low, high, "posterior"),
        Line(sizes, mean, "posterior", "dashed", middle_name),
        Rule(scenario[k.THRESHOLD], "ink", "Threshold", horizontal=True),
    ]
    probability_marks: list[Mark] = [
        Line(sizes, probability, "posterior", "solid", "Probability"),
        Rule(conclusion.certainty, "ink", "Certainty", horizontal=True),
    ]
    probability_axis = Axis(wording.short_claim(scenario), 0, 1.02, percent=True)
    charts = [
        Chart("Sensitivity chart: the posterior interval against prior strength", x, y, interval_marks + yours),
        Chart(f"Sensitivity chart: {sentence}", x, probability_axis, probability_marks + yours),
    ]

    listed = np.array(sorted({*round_strengths(least, most), own}))
    varied = at(listed)
    rows = []
    columns = (*spread_of(scenario, varied, len(listed), tail), conclusion.probability(varied))
    for size, middle, start, end, p in zip(listed, *columns, strict=True):
        figures = [number(value, spread=end - start) for value in (middle, start, end)]
        cells = [
            f"{number(size)} ({_yours(scenario)})" if size == own and is_marked else number(size),
            figures[0],
            " to ".join(figures[1:]),
            chance(p),
        ]
        rows.append(Row(cells))
    interval = f"{wording.stated_percent(scenario[k.MASS])} interval"
    table = Table("By prior strength", [x.label, middle_name, interval, wording.short_claim(scenario)], rows)
    numbers = {
        "strength": sizes,
        wording.centre_name(scenario): mean,
        "low": low,
        "high": high,
        "probability": probability,
    }
    return Sheet(
        charts,
        sentence,
        [table, *_notes(scenario, "The mixture's components keep their means and weights, and strengthen together.")],
        {name: v.tolist() for name, v in numbers.items()},
        {
            "own_strength": own if is_marked else None,
            **{f"turning_strength_{place}": limit for place, limit in enumerate(limits.tolist(), 1)},
        },
    )


def show_map(scenario: Scenario, steady: Steady) -> Sheet:
    data, conclusion = hypothetical_data(scenario.group), scenario.conclusion
    centre, own = _centre_and_strength(scenario, data)
    strengths = round_strengths(*strength_range(own, data))
    centres = _round_centres(scenario, data, centre, steady)
    means, sizes = (grid.ravel() for grid in np.meshgrid(centres, strengths))
    varied = posteriors(scenario.model, data, means, sizes, scenario[k.ROBUST], scenario.group.stated_prior)
    probability, holds = conclusion.probability(varied), conclusion.holds(varied)

    step = centres[1] - centres[0]
    names = [number(value, 3, spread=step) for value in centres]
    cells: list[Mark] = [
        Cell(place % len(centres), place // len(centres), f"{min(math.floor(100 * p), 99)}", bool(held))
        for place, (p, held) in enumerate(zip(probability, holds, strict=True))
    ]
    x = Axis(
        f"Prior mean{wording.of_parameter(scenario)} (cells: {wording.short_claim(scenario)}, in %)",
        -0.5,
        len(centres) - 0.5,
        named_ticks=tuple(enumerate(names)),
    )
    y_ticks = tuple(enumerate(map(number, strengths)))
    y = Axis(f"Prior strength, in {scenario.subject.sizes}", -0.5, len(strengths) - 0.5, named_ticks=y_ticks)
    sentence = (
        f"With {describe_hypothetical(scenario)}, {holds.sum()} of these {holds.size} priors (filled) would leave you "
        f"{wording.stated_percent(conclusion.certainty)} sure that {wording.claim(scenario)}. "
        "Each cell gives that probability in per cent, rounded down."
    ) + ("" if _is_among_them(scenario) else _beside_own(scenario, data))
    rows = [
        Row([number(size), *(f"{chance(p)} ✓" if held else chance(p) for p, held in zip(*row, strict=True))])
        for size, *row in zip(strengths, *(v.reshape(len(strengths), -1) for v in (probability, holds)), strict=True)
    ]
    table = Table(
        f"{wording.short_claim(scenario)} by prior mean{wording.of_parameter(scenario)}",
        ["Strength", *names],
        rows[::-1],
    )
    numbers = {"prior_mean": means, "strength": sizes, "probability": probability, "holds": holds.astype(int)}
    return Sheet(
        [Chart(f"Sensitivity map: {sentence}", x, y, cells)],
        sentence,
        [table, *_notes(scenario, "These priors are single distributions, so your mixture is not among them.")],
        {name: column.tolist() for name, column in numbers.items()},
    )


def _yours(scenario: Scenario) -> str:
    return wording.your_prior(scenario.group).replace("your prior", "yours")


def _is_among_them(scenario: Scenario) -> bool:
    """Whether the stated prior has a strength of its own to vary."""
    stated, model = scenario.group.stated_prior, scenario.model
    return has_closed_form(stated, model) and not (stated.is_mixture and model.has_nuisance)


def _beside_own(scenario: Scenario, data: Data) -> str:
    after, kind = scenario.group.analysis.with_data(data).posterior, scenario.model.kind.name.lower()
    text = f" These are {kind} priors, since yours has no sample size to vary"
    if not after.proper:
        return f"{text}."
    probability = float(scenario.conclusion.probability(after))
    is_settled = probability in (0, 1) and float(scenario.conclusion.probability(scenario.group.prior)) == probability
    return f"{text}; yours itself gives {percent(probability) if is_settled else chance(probability)}."


def _centre_and_strength(scenario: Scenario, data: Data) -> tuple[float, float]:
    """Of the stated prior, or else its nearest conjugate; an improper one has neither, so borrows from the data."""
    group = scenario.group
    model = scenario.model
    if model.has_nuisance and not group.analysis.with_data(data).posterior.proper:
        raise InputError("With the SD unknown and no prior for it, the data need at least two different measurements.")
    if (stated := group.stated_prior).proper:
        stated = stated if _is_among_them(scenario) else model.nearest_conjugate(stated)
        sizes = (weight * (group.analysis.sample_size(part) or 0) for weight, part in stated.components)
        return model.centre(stated), sum(sizes)
    return model.centre(typical(group)), max(data.size, 1.0)


def strength_range(own: float, data: Data) -> tuple[float, float]:
    size = data.size or 1
    least, most = min(own, size) / 10, min(max(own, size) * 10, 1e40)
    return 10.0 ** math.floor(math.log10(least)), 10.0 ** math.ceil(math.log10(most))


def round_strengths(least: float, most: float) -> list[float]:
    powers = range(round(math.log10(least)), round(math.log10(most)) + 1)
    steps = (1, 3) if len(powers) <= 5 else (1,)
    strengths = [float(f"{step}e{power}") for power in powers for step in steps]
    return [size for size in strengths[:: 1 + len(strengths) // 11] if size <= most * 1.01]


def _round_centres(scenario: Scenario, data: Data, centre: float, steady: Steady) -> list[float]:
    floor, ceiling = scenario.model.support
    estimate = scenario.model.estimate(data)
    like = typical(scenario.group)
    like = like if has_closed_form(like, scenario.model) else scenario.model.nearest_conjugate(like)
    covered = [*like.bulk, centre, scenario.conclusion.threshold, centre if estimate is None else estimate]
    if not steady.dragging:  # these centres decide the answer, which must be the same after a reload
        steady.held.pop("centres", None)
    low, high = steady.limits("centres", min(covered), max(covered))
    step = round_up((min(high, ceiling) - low) / (_MAP_CENTRES + 2), (1, 2, 2.5, 5, 10))
    places = range(math.floor(low / step), math.ceil(high / step) + 1)
    return [value for place in places if floor < (value := place * step) < ceiling - step / 100]


def _notes(scenario: Scenario, mixture_note: str) -> list[Block]:
    notes = [f"Strength is the equivalent sample size: {scenario.family.words.sample_size}."]
    if not _is_among_them(scenario):
        notes.append("The nearest to yours has the same mean and SD, or else quartiles, and rules nothing out.")
    elif scenario.group.stated_prior.is_mixture:
        notes.append(mixture_note)
    if scenario[k.ROBUST]:
        notes.append("Each prior keeps the vague component, at the same weight.")
    return [Notes("Notes", tuple(notes))]


def _controls(controls: Controls) -> Iterator[Widget]:
    supposed = not controls.scenario.group.observed
    yield suppose_section(controls, supposed=supposed, sized=supposed)
    yield panels.conclusion_section(controls)
    yield prior_section(controls, robust=True)
    yield panels.data_section(controls, plain=True)
    yield panels.names_section(controls)


def needs_of_data(scenario: Scenario) -> Sequence[Number]:
    return (k.THRESHOLD,) if scenario.group.observed else (k.SUPPOSE, k.FUTURE, k.THRESHOLD)


STRENGTH = question("strength", _controls, show_strength, needs_of_data, ReportSection(k.REPORT["strength"]))
MAP = question("map", _controls, show_map, needs_of_data, ReportSection(k.REPORT["map"], own_question=False))
