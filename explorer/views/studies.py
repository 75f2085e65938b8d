"""Elicit, from earlier studies: a forest plot, and what it predicts for a new study."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number, percent, round_up, rounded
from explorer.base.keys import Key, Number
from explorer.base.row_keys import Rows
from explorer.charts.axis import Axis, bare_axis
from explorer.charts.chart import Bundle, Chart, Dot, Line, Mark
from explorer.charts.density import Curve, density_lines
from explorer.charts.steady import Steady
from explorer.families.study_list import EstimatedStudy, Study
from explorer.scenario import link_keys as k
from explorer.scenario import studies
from explorer.scenario.actions.earlier import ROBUST_WEIGHT, own_overall, use_studies
from explorer.scenario.given import apart_from, names
from explorer.scenario.judgements import Unfinished
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.historical import Historical
from explorer.stats.model import Data, Studies
from explorer.stats.numerics.arrays import Array
from explorer.views import panels, wording
from explorer.views.compare_panel import groups_section
from explorer.views.controls import Controls, round_span, section
from explorer.views.sheet import Notes, Row, Sheet, Table
from explorer.views.view import Passage, ReportSection, View
from explorer.views.widgets import Button, Hint, Widget, row

_NAMED_STUDIES = 14
_TYPICAL_GAP = 0.954  # the median distance between two normal values, in SDs
_HALF_NORMAL = 0.674, 1.96  # its median and 95th percentile, in scales


def sections(controls: Controls) -> Iterator[Widget | None]:
    yield section("earlier", "1. The studies", *_entry(controls))
    yield section("differences", "2. How much studies differ", *heterogeneity(controls, k.EARLIER_HETEROGENEITY))
    yield section("use", "3. Check it, then use it", *_uses(controls))
    yield controls.folded("overall", "The overall mean's prior", lambda: _overall(controls))
    yield groups_section(controls)
    yield panels.names_section(controls)


def _uses(controls: Controls) -> Iterator[Widget]:
    scenario, is_usable = controls.scenario, False
    if scenario.group.rests_on_studies and scenario.group.statement.values == studies.drafted(scenario):
        yield from (Hint("This is your prior."), controls.slider(k.ROBUST))
        return
    with suppress(InputError):  # the sheet gives the reason
        is_usable = bool(_found(scenario))
    yield Button("Use as the prior", use_studies.order(), "primary", enabled=is_usable)
    yield Button("Use it, made robust", use_studies.order("robust"), enabled=is_usable)
    yield Hint(f"Robust gives {percent(scenario[k.ROBUST] or ROBUST_WEIGHT, 2)} to a new study being unlike them all.")


def _entry(controls: Controls) -> Iterator[Widget]:
    scenario, data = controls.scenario, controls.scenario.family.data
    key = studies.offered(scenario.family).keys[0]
    yield from controls.scale_choice()
    label = f"One to a line, as {key.pattern}, after any name"
    yield controls.text_box(k.EARLIER.name, label, key.as_lines(studies.drafted(scenario)[0]), "lines")
    if controls.reads_files:
        yield Button("Load them from a file…", "#studies", "quiet")
    if data.known_sd and data.needs_known_sd:
        yield controls.box(data.known_sd)


def heterogeneity(controls: Controls, key: Key[Any]) -> Iterator[Widget]:
    scenario = controls.scenario
    group = scenario.group
    assert isinstance(key, Number)
    if group.lacks_known_sd and not (key in scenario or group.rests_on_studies):
        yield Hint("Give the known SD first, which sets the scale for this.")
        return
    key = scenario.number_key(key)
    usual = studies.offered(scenario.family).usual_heterogeneity(group.sigma)
    value = scenario.values.get(key.name, usual)
    box = controls.number_box(key.name, key.label, key, value)
    reach = _spread_of_studies(scenario) if math.isnan(usual) else usual
    yield controls.placed(box, (key, reach), lambda: round_span(0, 2 * reach), key.read_or(box.text, value))
    if math.isnan(value):
        yield Hint("About how much might two studies' true values differ? Give it in the units of the estimates.")
        return
    if not value:
        yield Hint("At 0 every study has the same true value, so they are simply pooled.")
        return
    typical, most = (_gap(scenario, value * share) for share in _HALF_NORMAL)
    opening = "Before seeing them, you expect" if key in scenario else "The app's convention expects"
    yield Hint(f"{opening} {_between(scenario)} to differ by about {typical}, and perhaps {most}.")


def _spread_of_studies(scenario: Scenario) -> float:
    """Return a round figure on the scale of the estimates, for a slider that has no convention to go by."""
    listed = studies.drafted(scenario)[0]
    results = [study.result for study in listed]
    return round_up(max([np.ptp(results), *(study.size for study in listed)]) / 2) if listed else 1.0


def _between(scenario: Scenario) -> str:
    values = "effects" if scenario.family.data.interval else "means"
    return f"two studies' true {studies.offered(scenario.family).compared or values}"


def _gap(scenario: Scenario, tau: float) -> str:
    gap = _TYPICAL_GAP * tau
    if not studies.offered(scenario.family).compared:
        return number(gap, 2)
    return percent(math.expm1(gap), 2) if gap < 0.4 else f"a factor of {number(math.exp(min(gap, 99)), 2)}"


def _overall(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    earlier, key = studies.offered(scenario.family), scenario.keys[k.EARLIER_OVERALL.name]
    assert isinstance(key, Rows)
    mean, sd = earlier.overall
    usual = f"normal with mean {number(mean)} and SD {number(sd)}" if math.isfinite(sd) else "flat"
    yield Hint(f"What is thought of the studies' average before seeing them, on the {earlier.link.name} scale.")
    if key in scenario:
        yield row(*(controls.cell(key, 0, at)._replace(label=each.label) for at, each in enumerate(key.columns)))
        yield Button(f"Use the usual: {usual}", own_overall.order(), "quiet")
    else:
        yield from (Hint(f"It is {usual}."), Button("Give your own", own_overall.order(1)))


def _found(scenario: Scenario) -> Historical:
    found = studies.analysis(scenario)
    _ = found.prior  # which may be refused
    return found


def show(scenario: Scenario, steady: Steady) -> Sheet:
    try:
        return _sheet(scenario, _found(scenario), steady)
    except Unfinished as error:
        x = bare_axis(wording.axis_title(scenario, scenario.family.natural_scale))
        return Sheet([Chart("Forest plot: no studies yet", x, bare_axis(), [])], str(error), unfinished=True)


def _sheet(scenario: Scenario, found: Historical, steady: Steady) -> Sheet:
    model, mass = scenario.model, scenario[k.MASS]
    results, sizes = np.array(found.studies).T
    data = [Data(*each, found.sigma) for each in found.studies]
    chances = np.array([(1 - mass) / 2, 0.5, (1 + mass) / 2])
    estimates = np.array([model.estimate(each) for each in data], float)
    lows, _, highs = model.update(model.flat, Studies(results, sizes, found.sigma)).quantile(chances[:, None])
    lows, highs = np.minimum(lows, estimates), np.maximum(highs, estimates)
    pooled: Distribution = model.flat
    for each in data:
        pooled = model.update(pooled, each)
    together, overall, new = (each.quantile(chances) for each in (pooled, found.overall_mean, found.new))
    ends = min(lows.min(), new[0]), max(highs.max(), new[2])
    title = wording.axis_title(scenario, scenario.family.natural_scale)
    x = steady.axis_over(title, ends, model.support, 1 / 12, log=model.is_ratio)

    def row_of(name: str, mean: float, sd: float, points: Array, colour: str) -> Row:
        low, middle, high = (number(at, 3, spread=points[2] - points[0]) for at in points)
        moments = wording.moment(mean, spread=points[2] - points[0]), wording.moment(sd)
        return Row([name, *moments, middle, f"{low} to {high}"], colour)

    prior, interval = found.prior, f"{wording.stated_percent(mass)} interval"
    compared = [
        row_of("A new study", found.new.mean, found.new.sd, new, "prior"),
        row_of("Its fit", float(prior.mean), float(prior.sd), prior.quantile(chances), "ink"),
        row_of("The overall mean", found.overall_mean.mean, found.overall_mean.sd, overall, "two"),
        row_of("Pooled, as if identical", float(pooled.mean), float(pooled.sd), together, "likelihood"),
    ]
    given = studies.drafted(scenario)[0]
    names = [study.name for study in given]
    listed = [
        Row(
            [
                names[at - 1] or f"Study {at}",
                _described(scenario, given[at - 1], each),
                number(estimate),
                f"{number(low, 3, spread=high - low)} to {number(high, 3, spread=high - low)}",
            ]
        )
        for at, (each, estimate, low, high) in enumerate(zip(data, estimates, lows, highs, strict=True), 1)
    ]
    parts = [Row([str(part), percent(weight)]) for weight, part in prior.components]
    sentence = _sentence(scenario, found, overall, new)
    return Sheet(
        [
            _forest(sentence, x, names, np.array([lows, estimates, highs]), together, overall, new),
            _fit_chart(found, x, steady),
        ],
        sentence,
        [
            Table("The prediction", ["Of", "Mean", "SD", "Median", interval], compared),
            Table("The fit", ["Component", "Weight"], parts),
            Table("The studies", ["Study", "Data", "Estimate", interval], listed),
            Notes("Notes", tuple(_notes(scenario, found))),
        ],
        {
            "study": list(range(1, len(data) + 1)),
            "name": list(names),
            scenario.family.data.result.name: [study.result for study in given],
            scenario.family.data.size.name: [study.size for study in given],
            "estimate": estimates.tolist(),
            "low": lows.tolist(),
            "high": highs.tolist(),
        },
        {
            "heterogeneity": found.heterogeneity,
            "tau_mean": found.tau_mean,
            "overall_mean": found.overall_mean.mean,
            "overall_sd": found.overall_mean.sd,
            "overall_median": float(overall[1]),
            "overall_low": float(overall[0]),
            "overall_high": float(overall[2]),
            "new_mean": found.new.mean,
            "new_sd": found.new.sd,
            "new_low": float(new[0]),
            "new_high": float(new[2]),
            "fit_miss": found.miss(prior),
        },
    )


def _described(scenario: Scenario, study: Study, data: Data) -> str:
    key = scenario.family.data.interval
    given = {key.name: (study.interval,)} if key and isinstance(study, EstimatedStudy) else {}
    return scenario.subject.describe(data, given)


def _sentence(scenario: Scenario, found: Historical, overall: Array, new: Array) -> str:
    def about(points: Array) -> str:
        low, middle, high = (number(at, 2, spread=points[2] - points[0]) for at in points)
        return f"about {middle} ({wording.stated_percent(scenario[k.MASS])} sure: {low} to {high})"

    sentences = [f"In a new study, the {scenario.subject.parameter} should be {about(new)}."]
    if wording.has_sample_sizes(scenario.group):
        total = counted(rounded(math.fsum(size for _, size in found.studies), 6), scenario.subject.sizes)
        worth = wording.worth(scenario, found.prior) + wording.by_elir(scenario, found.prior)
        if studies.are_in_use(scenario) and scenario[k.ROBUST]:
            worth += ", before the vague component is added"
        sentences.append(f"From {total} in all, that is a prior worth about {worth}.")
    if scenario.family.no_effect is not None:
        sentences.append(f"The overall mean is {about(overall)}.")
    if conflict := studies.conflict(found):
        sentences.append(f"{conflict} Give your own under “The overall mean's prior”.")
    return " ".join(sentences)


def _notes(scenario: Scenario, found: Historical) -> Iterator[str]:
    if found.heterogeneity:
        gap = _gap(scenario, found.tau_mean)
        yield (
            f"Given these studies, {_between(scenario)} typically differ by {gap}: the SD between them is "
            f"{number(found.tau_mean, 3)} on average, on the {found.link.name} scale."
        )
    yield f"The fit's probabilities are all within {100 * found.miss(found.prior):.1f} percentage points."
    if not math.isfinite(found.new.sd):
        yield "The prediction's SD is infinite, or rests on chances under one in a billion, so the fit's says little."
    if not any(result for result, _ in found.studies) and found.link.stride < math.inf:
        yield "With nothing seen in any study, how low it may be is set by the overall mean's prior. Check that."
    yield "The overall mean is the centre of the studies' true values. A new study also varies about that centre."
    if wording.has_sample_sizes(scenario.group):
        if found.prior.is_mixture and not wording.by_elir(scenario, found.prior):
            yield "It has no ELIR sample size, because for this mixture that measure is not a positive number."
        yield f"The sample size is {wording.sample_size_definition(scenario, found.prior)}."
    yield "Each study's interval is that of its scaled likelihood."


def _forest(
    sentence: str, x: Axis, names: list[str], each: Array, together: Array, overall: Array, new: Array
) -> Chart:
    """`each` has a row of lows, of estimates and of highs."""
    count = each.shape[1]
    heights, gap = np.arange(count, 0, -1.0), max(count / 9, 1)
    marks: list[Mark] = [
        # It runs down to the dot that names it.
        Line(np.full(2, new[1]), np.array([0.6 - 3.4 * gap, count + 0.5]), "prior", "thin-dashed"),
        Bundle(each[::2].T, np.column_stack((heights, heights)), "ink", 1),
    ]
    marks += [Dot(at, height, "ink") for at, height in zip(each[1].tolist(), heights.tolist(), strict=True)]
    every = -(-count // _NAMED_STUDIES)
    ticks = [(float(count - at), _shortened(names[at]) or f"{at + 1}") for at in range(0, count, every)]
    for height, points, colour, name in (
        (0.6 - gap, together, "likelihood", "Pooled"),
        (0.6 - 2.2 * gap, overall, "two", "Overall mean"),
        (0.6 - 3.4 * gap, new, "prior", "A new study"),
    ):
        marks += Line(points[::2], np.full(2, height), colour), Dot(float(points[1]), height, colour, name)
    y = Axis("Study", 0.6 - 4.1 * gap, count + gap / 2, named_ticks=tuple(ticks))
    return Chart(f"Forest plot: {sentence}", x, y, marks)


def _shortened(name: str) -> str:
    """The end is kept, since it is often the year."""
    return name if len(name) <= 14 else f"{name[:9].rstrip()}…{name[-4:]}"


def _fit_chart(found: Historical, x: Axis, steady: Steady) -> Chart:
    lines, y = density_lines([Curve(found.prior, "ink", "thin-dashed", "Fit")], x, steady)
    unfitted = Line(found.new.values, found.densities, "prior", "solid", "A new study")
    return Chart(f"Density chart: the prediction for a new study, and its fit, {found.prior}", x, y, [unfitted, *lines])


def _passages(scenario: Scenario) -> Iterator[Passage]:
    title = k.REPORT["studies"].label
    if scenario.group.rests_on_studies:  # The report has the prior's own, whatever has been typed in Elicit since.
        scenario = scenario.with_group(
            replace(scenario.group, values=apart_from(scenario.group.values, names(*k.EARLIER_KEYS)))
        )
    lead = (
        "" if scenario.group.rests_on_studies else "These studies were recorded, but the prior is not their prediction."
    )
    try:
        yield Passage(title, lead, _sheet(scenario, _found(scenario), Steady()), with_notes=True)
    except InputError as error:
        yield Passage(title, str(error))


def _lacks(scenario: Scenario) -> str:
    """Studies that made the other group's prior are listed there."""
    group = scenario.group
    is_listed = not group.follows if group.rests_on_studies else k.EARLIER in group and not studies.are_in_use(scenario)
    return "" if is_listed else "earlier studies in Elicit"


STUDIES = View(
    tab="elicit",
    topic=(k.SOURCE, "studies"),
    controls=sections,
    sheet=show,
    rests_on_data=False,
    report=(ReportSection(k.REPORT["studies"], lacks=_lacks, passages=_passages),),
)
