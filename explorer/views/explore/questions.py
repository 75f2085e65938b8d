"""The answers to the questions put to the curves, for the prior and for each pin."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from explorer.base.formatting import capitalised, chance, from_log, number, percent, round_up
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Dot, Line, Mark, Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario import questions
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.hypotheses import Odds, log_factors_by_width, range_odds
from explorer.views import wording
from explorer.views.curves import Contender
from explorer.views.sheet import Row, Table

_OVERWHELMING = 1e4  # a log factor that no width could bring back
_WIDTHS = np.geomspace(0.1, 10, 21)


@dataclass
class Answers:
    sentences: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def answer(scenario: Scenario, contenders: list[Contender], steady: Steady) -> Answers:
    """The first contender is the scenario's own prior."""
    answers = Answers()
    if scenario.asked_range:
        _range(scenario, contenders, answers)
    if k.QUANTILE in scenario:
        _quantile(scenario, contenders, answers)
    if k.NULL in scenario:
        _test(scenario, contenders, steady, answers)
    return answers


def marks(scenario: Scenario, analysis: Analysis, x: Axis, y: Axis) -> Iterator[Mark]:
    beliefs = {"prior": analysis.prior, **({"posterior": analysis.posterior} if analysis.observed else {})}
    shown = {name: scenario.scale.view(belief) for name, belief in beliefs.items() if belief.proper}
    if (
        k.QUANTILE in scenario
        and (name := "posterior" if scenario[k.POSTERIOR] and analysis.observed else "prior") in shown
    ):
        at = float(shown[name].quantile(scenario[k.QUANTILE]))
        yield Rule(at, "ink", f"{wording.stated_percent(scenario[k.QUANTILE])} below")
    if k.NULL in scenario and x.low <= (at := scenario.scale.point(scenario.tested)) <= x.high:
        yield Rule(at, "ink", "Tested")
        place = scenario.axis_scale.point(scenario.tested)
        for name in shown:
            belief = scenario.axis_scale.view(beliefs[name])
            has_stem = place in belief.atoms.values
            if analysis.prior.proper and not has_stem and math.isfinite(log := _log_height(belief, place, y.per)):
                yield Dot(at, math.exp(min(log, 700)), name, from_log(log - math.log(y.per), 3))


def _log_height(belief: Distribution, at: float, per: float = 1.0) -> float:
    """Its own probability, where the value has one."""
    values, probabilities = belief.atoms
    if (own := probabilities[values == at].sum()) > 0:
        return math.log(own)
    return float(belief.logpdf(at)) + math.log(per)


def _probability(log_odds: float, probability: float) -> str:
    if math.isnan(log_odds):
        return "undefined"
    return percent(probability) if math.isinf(log_odds) else chance(probability)


def _odds(log_odds: float) -> str:
    if not math.isfinite(log_odds):
        return "undefined" if math.isnan(log_odds) else "certain" if log_odds > 0 else "impossible"
    return f"{from_log(log_odds, 3)} to 1" if log_odds >= 0 else f"1 to {from_log(-log_odds, 3)}"


def _factor(analysis: Analysis, odds: Odds) -> str:
    if math.isnan(odds.log_factor):
        return f"None: {questions.why_no_factor(analysis)}"
    return from_log(odds.log_factor)


def _range(scenario: Scenario, contenders: list[Contender], answers: Answers) -> None:
    group = scenario.group
    assert scenario.asked_range
    found = [questions.of_range(scenario, each.analysis) for each in contenders]
    low, high = (wording.value(end, 6) for end in scenario.asked_range)
    inclusive = " inclusive" if group.prior.has_atoms else ""
    asked = f"from {low} to {high}{inclusive}{wording.on_scale(scenario)}"
    text = f"The probability {asked} is {_probability(found[0].log_before, found[0].before)} before the data"
    if group.observed:
        text += f" and {_probability(found[0].log_after, found[0].after)} after"
    answers.sentences.append(text + ".")
    headings = ["Prior", "Probability before", "Odds before"]
    headings += ["Probability after", "Odds after", "Bayes factor"] if group.observed else []
    rows = []
    for each, odds in zip(contenders, found, strict=True):
        cells = [each.name, _probability(odds.log_before, odds.before), _odds(odds.log_before)]
        cells += [_probability(odds.log_after, odds.after), _odds(odds.log_after), _factor(each.analysis, odds)]
        rows.append(Row(cells[: len(headings)], each.colour))
    answers.tables.append(Table(f"{capitalised(asked)}, against outside", headings, rows))
    answers.notes.append("A Bayes factor is what the data multiply the odds by.")


def _quantile(scenario: Scenario, contenders: list[Contender], answers: Answers) -> None:
    p, share = scenario[k.QUANTILE], wording.stated_percent(scenario[k.QUANTILE])

    def at(belief: Distribution) -> str:
        if not belief.proper:
            return "undefined"
        wanted = np.array([p, 0.25, 0.75])
        value, low, high = scenario.scale.view(belief).quantile(wanted).tolist()
        return wording.value(value, spread=high - low if math.isfinite(high - low) else None)

    count = 2 + scenario.group.observed
    rows = [
        Row([each.name, at(each.analysis.prior), at(each.analysis.posterior)][:count], each.colour)
        for each in contenders
    ]
    figures = zip(rows[0].cells[1:], ("before the data", "after"), strict=False)
    title = f"The {share} quantile{wording.on_scale(scenario)}"
    answers.sentences.append(f"{title} is {' and '.join(map(' '.join, figures))}.")
    if len(rows) > 1:
        answers.tables.append(Table(title, ["Prior", "Before", "After"][:count], rows))


def _test(scenario: Scenario, contenders: list[Contender], steady: Steady, answers: Answers) -> None:
    own, value = contenders[0].analysis, number(scenario[k.NULL], 6)
    found = [questions.of_value(scenario, each.analysis) for each in contenders]
    scale = scenario.spoken_scale
    claim = f"{scenario.family.words.symbol if scale.is_natural else scenario.subject.name_on(scale)} = {value}"
    answers.sentences += _verdict(scenario, own, found[0], claim), _among_own(scenario, own)
    if not scenario.group.observed:
        return
    rows = []
    for each, odds in zip(contenders, found, strict=True):
        if math.isnan(odds.log_factor):
            rows.append(Row([each.name, _factor(each.analysis, odds)], each.colour))
            continue
        heights = tuple(_height(scenario, belief) for belief in (each.analysis.prior, each.analysis.posterior))
        heights = heights if heights[0] != "0" else ("none", "none")
        chances = _probability(odds.log_before, odds.before), _probability(odds.log_after, odds.after)
        rows.append(Row([each.name, *heights, _factor(each.analysis, odds), *chances], each.colour))
    headings = ["Against", "Prior's height", "Posterior's height", "Bayes factor for it", "Probability before", "After"]
    answers.tables.append(Table(f"The test of {claim}", headings, rows))
    answers.notes.append(
        "A test sets the single value against your prior as a whole, which is all that the curves show. The Bayes "
        "factor is the likelihood there over the prior's marginal likelihood. Wherever the prior has a height, that "
        "is the posterior's height over the prior's (the Savage–Dickey ratio)."
    )
    if (
        abs(found[0].log_factor) < _OVERWHELMING
        and own.prior.continuous
        and not (scenario.model.has_nuisance and own.prior.is_mixture)
    ):
        answers.charts.append(_by_width(scenario, own, claim, steady))
        how = "keeps its centre" if scenario.model.is_conjugate(own.prior) else "is stretched within its limits"
        answers.notes.append(f"As its width changes, the prior {how}. A vaguer one spreads its bets, and so loses.")


def _height(scenario: Scenario, belief: Distribution) -> str:
    at = scenario.axis_scale.point(scenario.tested)
    log = _log_height(scenario.axis_scale.view(belief), at) if math.isfinite(at) else -math.inf
    return "unbounded" if log == math.inf else from_log(log)


def _verdict(scenario: Scenario, analysis: Analysis, odds: Odds, claim: str) -> str:
    if math.isnan(odds.log_factor):
        return f"There is no Bayes factor for {claim}: {questions.why_no_factor(analysis)}."
    before = wording.stated_percent(scenario[k.NULL_WEIGHT])
    if not analysis.observed:
        return f"You give {claim} a probability of {before}; add data to test it."
    if math.isinf(odds.log_factor):
        return f"These data are impossible if {claim}." if odds.log_factor < 0 else f"These data prove that {claim}."
    sides = f"if {claim}", "under your prior"
    first, second = sides if odds.log_factor >= 0 else sides[::-1]
    return (
        f"The data are {from_log(abs(odds.log_factor), 3)} times as likely {first} as {second}, which takes the "
        f"probability of {claim} from {before} to {chance(odds.after)}."
    )


def _among_own(scenario: Scenario, analysis: Analysis) -> str:
    """A prior that has the value too is a rival that partly agrees with it."""
    values = analysis.prior.atoms.values
    if not len(same := values[np.isclose(values, scenario.tested, rtol=1e-6, atol=0)]):
        return ""
    odds = range_odds(analysis.prior, analysis.posterior, same[0], same[0])
    if not math.isfinite(odds.log_before):
        return ""
    others = f"; against only its other values, the Bayes factor is {from_log(odds.log_factor, 3)}" * analysis.observed
    return f"That is apart from the {percent(odds.before)} that your prior itself gives this value{others}."


def _by_width(scenario: Scenario, analysis: Analysis, claim: str, steady: Steady) -> Chart:
    (floor, ceiling), (low, high) = scenario.model.support, scenario.group.statement.natural_limits
    limits = max(floor, low), min(ceiling, high)
    logs = log_factors_by_width(analysis.prior, scenario.model, analysis.data, scenario.tested, limits, _WIDTHS)
    powers, own = np.nan_to_num(logs / math.log(10)).clip(-1e15, 1e15), len(_WIDTHS) // 2
    least, most = steady.limits("factor", min(powers.min(), -0.5), max(powers.max(), 0.5))
    step = max(round_up((most - least) / 6), 1)
    ticks = [
        (power * step, from_log(power * step * math.log(10)))
        for power in range(math.ceil(least / step), 1 + math.floor(most / step))
    ]
    if most - least < 2.5:
        ticks += [(math.log10(x), number(x)) for x in (0.03, 0.3, 3, 30) if least <= math.log10(x) <= most]
    drawn: list[Mark] = [
        Rule(0, "ink", "No evidence", horizontal=True),
        Line(_WIDTHS, powers, "posterior", label="Bayes factor"),
        Dot(1, powers[own], "posterior", f"Yours: {from_log(logs[own], 3)}"),
    ]
    x = Axis("Prior's width, in times yours", _WIDTHS[0], _WIDTHS[-1], log=True)
    y = Axis(f"Bayes factor for {claim}", least, most, named_ticks=tuple(ticks))
    ends = f"{from_log(logs[0], 3)} at a tenth of the width to {from_log(logs[-1], 3)} at ten times"
    return Chart(f"Sensitivity chart: the Bayes factor for {claim} goes from {ends}", x, y, drawn)
