"""Elicit: the fit to someone's judgements, what it achieves, and statements to check it by."""

import math

import numpy as np

from explorer import judgements
from explorer import settings as s
from explorer.charts.axis import Axis, Steady
from explorer.charts.chart import SERIES, Bars, Chart, Mark, Rule
from explorer.charts.density import Curve, bundle, density_lines, shaded, value_axis
from explorer.examples import unanswered
from explorer.formatting import chance, counted, number, percent
from explorer.judgements import Fit
from explorer.scenario import Scenario
from explorer.stats.mixture import Mixture
from explorer.views import wording
from explorer.views.sheet import Block, Notes, Row, Sheet, Table

_POOR_FIT = 0.05
_TOO_MUCH_OUTSIDE = 0.05
_NAMED_EXPERTS = 8


def show(scenario: Scenario, steady: Steady) -> Sheet:
    if scenario.experts and unanswered(scenario):
        return _panel(scenario, steady)
    fit = judgements.fit(scenario)
    outside = float(fit.asked_about.cdf(scenario[s.LOWEST]) + fit.asked_about.sf(scenario[s.HIGHEST]))
    rows = [
        Row([check.what, *(percent(v) if check.probability else number(v) for v in (check.asked, check.achieved))])
        for check in fit.checks
    ]
    rows.append(Row(["Chance outside your extremes", "next to none", percent(outside)]))
    blocks: list[Block] = [
        Table(f"What the fit achieves{_for_asked(scenario)}", ["Judgement", "You said", "The fit gives"], rows)
    ]
    return Sheet(
        charts=[_chart(scenario, fit, steady)],
        sentence=_sentence(scenario, fit, outside),
        blocks=[*blocks, _feedback(scenario, fit), *_expert_table(scenario)],
        numbers={
            "judgement": [check.what for check in fit.checks],
            "asked": [check.asked for check in fit.checks],
            "achieved": [check.achieved for check in fit.checks],
        },
    )


def _panel(scenario: Scenario, steady: Steady) -> Sheet:
    """The experts alone, while the judgements in the controls are only examples."""
    pool = scenario.asked_scale.view(judgements.pooled(scenario))
    x = value_axis(wording.axis_title(scenario, scenario.asked_scale), [pool], steady)
    lines, y = density_lines(_expert_curves(scenario), x, steady)
    chart = Chart(f"Density chart: {counted(len(scenario.experts), 'experts')}", x, y, [*_crowd(scenario, x), *lines])
    return Sheet([chart], _pool_sentence(scenario), _expert_table(scenario))


def _pool_sentence(scenario: Scenario) -> str:
    pool = judgements.pooled(scenario)
    whose = f"The pool of {len(scenario.experts)} experts" if len(scenario.experts) > 1 else scenario.experts[0][0]
    mean = number(pool.mean, 3, spread=pool.sd)
    return f"{whose} gives the {scenario.parameter_name} a mean of {mean} and an SD of {number(pool.sd, 3)}."


def _expert_curves(scenario: Scenario) -> list[Curve]:
    view, named = scenario.asked_scale.view, scenario.experts if len(scenario.experts) <= _NAMED_EXPERTS else []
    curves = [Curve(view(belief), SERIES[place % 5], "thin", name) for place, (name, _, belief) in enumerate(named)]
    if len(scenario.experts) > 1:
        curves.append(Curve(view(judgements.pooled(scenario)), "ink", "dashed", "Pool"))
    return curves


def _crowd(scenario: Scenario, x: Axis) -> list[Mark]:
    """Experts too many to name."""
    if len(scenario.experts) <= _NAMED_EXPERTS:
        return []
    crowd = scenario.asked_scale.view(judgements.pooled(scenario))
    assert isinstance(crowd, Mixture)
    return [bundle(crowd, x, "likelihood", 0.5)]


def _sentence(scenario: Scenario, fit: Fit, outside: float) -> str:
    worth = wording.worth(scenario, fit.prior)
    whose = f" for the {scenario.parameter_name}" * (not scenario.asked_scale.is_natural)
    text = f"{_pool_sentence(scenario)} The judgements entered last" if len(scenario.experts) > 1 else "Your judgements"
    text += f" give {fit.prior}{whose}, which is worth about {worth}."
    worst = max((abs(check.asked - check.achieved) for check in fit.checks if check.probability), default=0)
    if worst > _POOR_FIT:
        text += f" The fit is poor: it misses one judgement by {number(100 * worst, 2)} percentage points."
    if outside > _TOO_MUCH_OUTSIDE:
        text += f" It puts {percent(outside, 2)} outside your extremes, so reconsider one or the other."
    return text


def _for_asked(scenario: Scenario) -> str:
    return f", for the {scenario.asked_name}" * (not scenario.asked_scale.is_natural)


def _feedback(scenario: Scenario, fit: Fit) -> Notes:
    name = scenario.asked_name
    quantiles = fit.asked_about.quantile(np.array([0.05, 1 / 3, 2 / 3, 0.95])).tolist()
    low, third, two_thirds, high = (number(x, 2, spread=quantiles[2] - quantiles[1]) for x in quantiles)
    return Notes(
        "Do you agree? If not, go back and change a judgement",
        (
            f"There is only 1 chance in 20 that the {name} is below {low}.",
            f"There is only 1 chance in 20 that it is above {high}.",
            f"You would as soon bet on “below {third}” as on “{third} to {two_thirds}” or “above {two_thirds}”.",
        ),
    )


def _expert_table(scenario: Scenario) -> list[Block]:
    if not scenario.experts:
        return []
    pool = judgements.pooled(scenario)
    rows = [
        Row([name, percent(weight), str(belief), number(belief.mean), number(belief.sd)], SERIES[place % 5])
        for place, ((name, _, belief), weight) in enumerate(zip(scenario.experts, pool.weights, strict=True))
    ]
    as_one = f"Mixture; as one, {scenario.family.reduced(pool)}"
    rows.append(Row(["Pool", "100%", as_one, number(pool.mean), number(pool.sd)], "ink"))
    return [Table("Experts", ["Expert", "Weight", "Distribution", "Mean", "SD"], rows)]


def _chart(scenario: Scenario, fit: Fit, steady: Steady) -> Chart:
    low, high = scenario[s.LOWEST], scenario[s.HIGHEST]
    curves = [*_expert_curves(scenario), Curve(fit.asked_about, "prior", "solid", "Fit")]
    title = wording.axis_title(scenario, scenario.asked_scale)
    covered = value_axis(title, (curve.belief for curve in curves[-2:]), Steady(), zoomed=True)
    margin = (high - low) / 20
    x = steady.axis(title, min(covered.low, low - margin), max(covered.high, high + margin), fit.asked_about.support)
    if math.isfinite(fit.asked_about.support[1]) and x.high - x.low > 0.6:
        x = Axis(title, *fit.asked_about.support)

    marks: list[Mark] = []
    tallest = 0.0
    if scenario[s.METHOD] == "roulette":
        edges, chips = np.array(judgements.chip_edges(scenario)), np.ravel(scenario[s.CHIPS])
        heights = chips / chips.sum() / max((high - low) / len(chips), 1e-100)
        marks, tallest = [Bars(edges, heights, "likelihood")], heights.max()
    lines, y = density_lines(curves, x, steady, tallest)
    if scenario[s.METHOD] == "interval":
        marks.append(shaded(lines[-1], scenario[s.LOWER], scenario[s.UPPER]))
    elif scenario[s.METHOD] == "mode":
        marks.append(shaded(lines[-1], *sorted((scenario[s.BOUND], x.low if scenario[s.SIDE] == "below" else x.high))))
    elif scenario[s.METHOD] == "quantiles":
        marks += [Rule(value, "prior", reach=float(fit.asked_about.pdf(value))) for _, value in scenario[s.JUDGED]]
    marks += [*_crowd(scenario, x), *lines, Rule(low, "ink", "Lowest"), Rule(high, "ink", "Highest")]
    inside = chance(fit.asked_about.between(low, high))
    return Chart(f"Density chart: the fit, {fit.prior}, with {inside} between the extremes", x, y, marks)
