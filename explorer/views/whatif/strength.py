"""Prior strength, for one group: would the conclusion survive a weaker or a stronger prior?"""

import numpy as np

from explorer.base.formatting import capitalised, chance, counted, number, rounded
from explorer.charts.axis import Axis
from explorer.charts.chart import Band, Chart, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array, Flags
from explorer.stats.numerics.search import first_real
from explorer.views import study_wording, wording
from explorer.views.sheet import Row, Sheet, Table
from explorer.views.whatif import sensitivity, shared
from explorer.views.whatif.sensitivity import Strengths

_POINTS = 61  # on a curve


def show(scenario: Scenario, steady: Steady) -> Sheet:
    conclusion, varied = scenario.conclusion, Strengths(scenario)
    strengths = np.geomspace(*varied.limits, _POINTS)
    posteriors = varied.posteriors(strengths)
    centre, low, high = shared.spread_of(scenario, posteriors, _POINTS, _tail(scenario))
    probability = conclusion.probability(posteriors)
    holds = conclusion.is_reached(probability)
    steps = np.flatnonzero(np.diff(holds))
    becomes = holds[steps + 1]
    turns = first_real(
        lambda at: conclusion.holds(varied.posteriors(at)) == becomes, strengths[steps], strengths[steps + 1]
    )
    sentence = _sentence(scenario, varied, bool(holds[0]), turns, becomes)

    x = Axis(f"Prior strength, in {scenario.subject.sizes}", *varied.limits, log=True)
    y = shared.height_axis(scenario, steady, [low.min(), high.max(), scenario[k.THRESHOLD]])
    centre_name = wording.centre_name(scenario)
    of_interval: list[Mark] = [
        Band(strengths, low, high, "posterior"),
        Line(strengths, centre, "posterior", "dashed", f"Posterior {centre_name}"),
        shared.threshold_rule(scenario),
    ]
    of_probability: list[Mark] = [
        Line(strengths, probability, "posterior", "solid", "Probability"),
        shared.certainty_rule(scenario),
    ]
    if scenario.group.prior.proper:
        label = capitalised(wording.your_prior(scenario.group)) if varied.can_vary else "Nearest to yours"
        for marks in (of_interval, of_probability):
            marks.append(Rule(varied.own, "prior", label))
    charts = [
        Chart("Sensitivity chart: the posterior interval against prior strength", x, y, of_interval),
        Chart(f"Sensitivity chart: {sentence}", x, shared.probability_axis(scenario), of_probability),
    ]

    blocks = _table(scenario, varied, x.label), sensitivity.notes(scenario, [varied], sensitivity.MIXTURES_STRENGTHEN)
    curves = {"strength": strengths, centre_name: centre, "low": low, "high": high, "probability": probability}
    answers = {"own_strength": varied.own if varied.is_own else None}
    answers |= {f"turning_strength_{place}": turn for place, turn in enumerate(turns.tolist(), 1)}
    return Sheet(charts, sentence, blocks, {name: curve.tolist() for name, curve in curves.items()}, answers)


def _tail(scenario: Scenario) -> float:
    return (1 - scenario[k.MASS]) / 2


def _sentence(scenario: Scenario, varied: Strengths, holds_if_weak: bool, turns: Array, becomes: Flags) -> str:
    subject, convinced = scenario.subject, study_wording.convinced(scenario)
    if subject.scale.is_natural:
        centred = f"a prior {wording.centre_name(scenario)}{wording.of_parameter(scenario)} of"
    else:
        centred = f"a prior that centres the {subject.quantity} on"
    centre = number(subject.scale.point(varied.centre), 3)
    text = f"With {shared.describe_hypothetical([scenario])} and {centred} {centre}, you would "
    bounds = [
        f"{'more' if holds else 'less'} than {counted(rounded(turn, 3), subject.sizes)}"
        for turn, holds in zip(turns, becomes, strict=True)
    ]
    if bounds:
        text += f"be {convinced} if the prior is worth {(' or ' if holds_if_weak else ' and ').join(bounds)}"
    else:
        text += f"{'be' if holds_if_weak else 'not be'} {convinced} at any prior strength shown"
    if varied.is_own:
        text += f"; {_yours(scenario)} is worth {varied.worth}"
    return f"{text}.{varied.stand_ins()}"


def _table(scenario: Scenario, varied: Strengths, title: str) -> Table:
    strengths = np.array(sorted({*varied.round_values, varied.own}))
    posteriors = varied.posteriors(strengths)
    spreads = shared.spread_cells(scenario, posteriors, len(strengths), _tail(scenario))
    probabilities = scenario.conclusion.probability(posteriors)
    rows = []
    for strength, spread, probability in zip(strengths, spreads, probabilities, strict=True):
        whose = f" ({_yours(scenario)})" if varied.is_own and strength == varied.own else ""
        rows.append(Row([number(strength) + whose, *spread, chance(probability)]))
    interval = f"{wording.stated_percent(scenario[k.MASS])} interval"
    headings = [title, f"Posterior {wording.centre_name(scenario)}", interval, wording.short_claim(scenario)]
    return Table("By prior strength", headings, rows)


def _yours(scenario: Scenario) -> str:
    return wording.your_prior(scenario.group).replace("your prior", "yours")


STRENGTH = sensitivity.question("strength", show)
