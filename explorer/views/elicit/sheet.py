"""The fit to someone's judgements, what it achieves, and statements to check it by."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number, percent
from explorer.charts.axis import Axis
from explorer.charts.chart import SERIES, Bars, Chart, Mark, Rule
from explorer.charts.density import Curve, bundle, density_lines, shaded, value_axis
from explorer.charts.steady import Steady
from explorer.scenario import fitting, judgements
from explorer.scenario import link_keys as k
from explorer.scenario.actions.strokes import pad, place_chips
from explorer.scenario.fitting import Fit
from explorer.scenario.judgements import Unfinished
from explorer.scenario.methods import Comparison
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution, probability_between
from explorer.stats.distributions.stack import stacked
from explorer.views import wording
from explorer.views.sheet import Block, Notes, Row, Sheet, Table

_POOR_FIT = 0.05
_MUCH_BETTER = 0.02
_TOO_MUCH_OUTSIDE = 0.05
_NAMED_EXPERTS = 8
_USUAL_CHIPS = 20  # for drawing the experts until there is a fit


def show(scenario: Scenario, steady: Steady) -> Sheet:
    """Whatever is lacking or wrong in the judgements, the experts stay in sight."""
    try:
        fit = fitting.fit(scenario)
    except InputError as error:
        unfinished = isinstance(error, Unfinished)
        sheet = panel(scenario, steady, _chip_board(scenario)) if scenario.experts else _unfitted(scenario, steady)
        if unfinished and not scenario.experts:
            return replace(sheet, sentence=_prompt(scenario, str(error)), unfinished=True)
        return sheet if unfinished else replace(sheet, problem=str(error))
    prior, outside, rivals = fit.prior, _outside(scenario, fit), fitting.rivals(scenario, fit)
    rows = [Row([each.what, *(_judged(each, v) for v in (each.asked, each.achieved))]) for each in fit.comparisons]
    if outside is not None:
        rows.append(
            Row(["Chance outside your extremes", "none" if scenario[k.HARD] else "next to none", percent(outside)])
        )
    blocks: list[Block] = [
        Table(f"What the fit achieves{_for_asked(scenario)}", ["Judgement", "You said", "The fit gives"], rows)
    ]
    checks = [{"judgement": each.what, "asked": each.asked, "achieved": each.achieved} for each in fit.comparisons]
    return Sheet(
        charts=[_chart(scenario, prior, fit, steady)],
        sentence=_sentence(scenario, prior, fit, outside or 0) + _better(scenario, fit, rivals),
        blocks=[*blocks, _feedback(scenario, fit), *_rival_table(scenario, rivals), *_expert_table(scenario)],
        numbers=_columns([*checks, *_expert_records(scenario)]),
        answers={f"fit_{name}": float(value) for name, value in prior.parameters.items()},
    )


def _judged(comparison: Comparison, value: float) -> str:
    return "none" if not math.isfinite(value) else percent(value) if comparison.probability else number(value)


def _worst(fit: Fit) -> float:
    return max((abs(each.asked - each.achieved) for each in fit.comparisons if each.probability), default=0)


def _rival_table(scenario: Scenario, rivals: dict[str, Fit]) -> list[Block]:
    rows = [
        Row(
            [scenario.options(k.FIT)[name], str(fit.prior), f"{100 * _worst(fit):.1f}"],
            "prior" * (name == scenario[k.FIT]),
        )
        for name, fit in rivals.items()
    ]
    return (
        [
            Table(
                "Which kind fits best, from the best down",
                ["Kind", "Its fit", "Worst miss, in percentage points"],
                rows,
            )
        ]
        if len(rows) > 1
        else []
    )


def _better(scenario: Scenario, fit: Fit, rivals: dict[str, Fit]) -> str:
    name, best = next(iter(rivals.items()), ("", fit))
    return f" {scenario.options(k.FIT)[name]} would fit better." if _worst(fit) - _worst(best) > _MUCH_BETTER else ""


def _outside(scenario: Scenario, fit: Fit) -> float | None:
    if k.LOWEST not in scenario and k.HIGHEST not in scenario:
        return None
    if scenario[k.HARD]:
        return 0.0
    low, high = judgements.extremes(scenario)
    return sum(probability_between(fit.distribution, *tail) for tail in ((-math.inf, low), (high, math.inf)))


def _prompt(scenario: Scenario, lacking: str) -> str:
    if judgements.has_extremes(scenario) or scenario.method in fitting.methods_begun(scenario):
        return lacking
    return f"What do you believe about the {scenario.asked_name}? Start with the extremes. {lacking}"


def _unfitted(scenario: Scenario, steady: Steady) -> Sheet:
    """Only what has been said. Even an axis would anchor, so it has no figures unless they are the user's."""
    title, support = wording.axis_title(scenario, scenario.asked_scale), scenario.model.support
    x, y = Axis(title, *support) if math.isfinite(support[1]) else _bare(title), _bare("Density")
    marks: list[Mark] = []
    if judgements.has_extremes(scenario):
        x = _axis(scenario, steady, [])
        if board := _chip_board(scenario):
            marks, y = [board[0]], board[1]
    if not x.named_ticks:
        marks += _extreme_rules(scenario)
    return Sheet([Chart("Density chart: no fit yet", x, y, marks, _pad(scenario, x, y))])


def _bare(title: str) -> Axis:
    return Axis(title, 0, 1, named_ticks=((0, ""),))


def panel(scenario: Scenario, steady: Steady, board: tuple[Bars, Axis] | None = None) -> Sheet:
    """The experts alone, or with the chips that the next one is placing."""
    pool, title = (
        scenario.asked_scale.view(judgements.pooled(scenario)),
        wording.axis_title(scenario, scenario.asked_scale),
    )
    x = _axis(scenario, steady, [pool]) if board else value_axis(title, [pool], scenario.model.support, steady)
    lines, y = density_lines(_expert_curves(scenario), x, steady, on=board[1] if board else None)
    marks = [*(board[:1] if board else ()), *_crowd(scenario, x, y), *lines]
    chart = Chart(f"Density chart: {counted(len(scenario.experts), 'experts')}", x, y, marks, _pad(scenario, x, y))
    return Sheet([chart], _pool_sentence(scenario), _expert_table(scenario), _columns(_expert_records(scenario)))


def _pool_sentence(scenario: Scenario) -> str:
    pool = scenario.asked_scale.view(judgements.pooled(scenario))
    whose = f"The pool of {len(scenario.experts)} experts" if len(scenario.experts) > 1 else scenario.experts[0][0]
    if not math.isfinite(pool.sd):
        return f"{whose} gives the {scenario.asked_name} a median of {number(float(pool.quantile(0.5)), 3)}."
    sd = float(pool.sd)
    mean = number(float(pool.mean), 3, spread=sd)
    return f"{whose} gives the {scenario.asked_name} a mean of {mean} and an SD of {number(sd, 3)}."


def _expert_curves(scenario: Scenario) -> list[Curve]:
    view, named = scenario.asked_scale.view, scenario.experts if len(scenario.experts) <= _NAMED_EXPERTS else []
    curves = [Curve(view(belief), SERIES[place % 5], "thin", name) for place, (name, _, belief) in enumerate(named)]
    if len(scenario.experts) > 1:
        curves.append(Curve(view(judgements.pooled(scenario)), "ink", "dashed", "Pool"))
    return curves


def _crowd(scenario: Scenario, x: Axis, y: Axis) -> list[Mark]:
    """Experts too many to name."""
    if len(scenario.experts) <= _NAMED_EXPERTS:
        return []
    crowd = stacked([scenario.asked_scale.view(belief) for *_, belief in scenario.experts])
    faint = bundle(crowd, x, "likelihood", 0.5)
    return [replace(faint, y=faint.y * y.per)]


def _sentence(scenario: Scenario, prior: Distribution, fit: Fit, outside: float) -> str:
    whose = "" if scenario.asked_scale.is_natural else f" for the {scenario.parameter_name}"
    text = (
        f"{_pool_sentence(scenario)} The judgements entered last" if len(scenario.experts) > 1 else "These judgements"
    )
    text += f" give {prior}{whose}"
    text += (
        "."
        if scenario.lacks_known or not scenario.model.is_conjugate(prior)
        else f", which is worth about {wording.worth(scenario, prior)}."
    )
    worst, width = _worst(fit), fit.targets.around[1] - fit.targets.around[0]
    if any(not abs(each.asked - each.achieved) < width / 20 for each in fit.comparisons if not each.probability):
        text += " This kind of distribution cannot meet them all."
    if worst > _POOR_FIT:
        text += f" The fit is poor: it misses one judgement by {number(100 * worst, 2)} percentage points."
    if outside > _TOO_MUCH_OUTSIDE:
        text += f" It puts {percent(outside, 2)} outside your extremes, so reconsider one or the other."
    return text


def _for_asked(scenario: Scenario) -> str:
    return f", for the {scenario.asked_name}" if len(scenario.family.judged_scales) > 1 else ""


def _feedback(scenario: Scenario, fit: Fit) -> Notes:
    name = scenario.asked_name
    quantiles = fit.distribution.quantile(np.array([0.05, 1 / 3, 2 / 3, 0.95])).tolist()
    low, third, two_thirds, high = (number(x, 2, spread=quantiles[2] - quantiles[1]) for x in quantiles)
    return Notes(
        "Do you agree? If not, go back and change a judgement",
        (
            f"There is only 1 chance in 20 that the {name} is below {low}.",
            f"There is only 1 chance in 20 that it is above {high}.",
            f"You would as soon bet on “below {third}” as on “{third} to {two_thirds}” or “above {two_thirds}”.",
        ),
    )


def _weighted_experts(scenario: Scenario) -> list[tuple[str, float, Distribution]]:
    """With their shares of the weight, and the pool last."""
    pool = judgements.pooled(scenario)
    shares = zip(scenario.experts, pool.weights.tolist(), strict=True)
    return [*((name, share, belief) for (name, _, belief), share in shares), ("Pool", 1.0, pool)]


def _expert_table(scenario: Scenario) -> list[Block]:
    if not scenario.experts:
        return []
    rows = []
    for place, (name, share, belief) in enumerate(_weighted_experts(scenario)):
        is_pool, asked = place == len(scenario.experts), scenario.asked_scale.view(belief)
        described = _pool_as_one(scenario) if is_pool else str(belief)
        moments = [number(x) if math.isfinite(x) else "none (heavy tail)" for x in (float(asked.mean), float(asked.sd))]
        rows.append(Row([name, percent(share), described, *moments], "ink" if is_pool else SERIES[place % 5]))
    headings = ["Expert", "Weight", "Distribution", "Mean", "SD"]
    if len(scenario.family.judged_scales) > 1:
        name = scenario.asked_name
        headings[2:] = [f"Prior for the {scenario.parameter_name}", f"Mean of the {name}", f"SD of the {name}"]
    return [Table("Experts", headings, rows)]


def _pool_as_one(scenario: Scenario) -> str:
    by = "" if scenario.asked_scale.is_natural else f", matched by the {scenario.parameter_name}"
    return f"Mixture; as one{by}, {one}" if (one := judgements.as_one(scenario)) else "Mixture"


def _expert_records(scenario: Scenario) -> list[dict[str, Any]]:
    records = []
    weighted = _weighted_experts(scenario) if scenario.experts else []
    for name, share, belief in weighted:
        pool = weighted[-1][2]
        asked, single = scenario.asked_scale.view(belief), judgements.as_one(scenario) if belief is pool else belief
        parameters = single.parameters if scenario.model.is_conjugate(single or belief) and single else {}
        record = {"expert": name, "weight": share, **{f"parameter_{key}": value for key, value in parameters.items()}}
        records.append(
            {
                **record,
                "scale": scenario[k.ASK],
                "mean": float(asked.mean),
                "sd": float(asked.sd),
                "distribution": str(belief),
            }
        )
    return records


def _columns(records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def _axis(scenario: Scenario, steady: Steady, beliefs: list[Distribution]) -> Axis:
    """Covers the beliefs and the extremes."""
    title, support = wording.axis_title(scenario, scenario.asked_scale), scenario.model.support
    ends = [scenario[key] for key in (k.LOWEST, k.HIGHEST) if key in scenario]
    ends += scenario[k.BINS][0] if scenario[k.BINS] and k.BINS in scenario.method.also_reads else ()
    margin = (max(ends) - min(ends)) / 20 if ends else 0
    ends = [end + side * margin for end in ends for side in (-1, 1)]
    if beliefs:
        covered = value_axis(title, beliefs, support, Steady(), zoomed=True)
        ends += [covered.low, covered.high]
    x = steady.axis(title, min(ends), max(ends), support)
    return Axis(title, *support) if math.isfinite(support[1]) and x.high - x.low > 0.6 else x


def _chip_board(scenario: Scenario) -> tuple[Bars, Axis] | None:
    """The chips, and an axis that counts them, on which a density is the chips that it would put in a bin."""
    if k.CHIPS not in scenario.method.answers or not judgements.bin_range(scenario):
        return None
    edges, chips = np.array(judgements.chip_edges(scenario)), np.array(judgements.chip_counts(scenario))
    top = 12 if chips.max() <= 10 else 22
    per = (float(chips.sum()) if np.count_nonzero(chips) > 2 else _USUAL_CHIPS) * max(edges[1] - edges[0], 1e-100)
    return Bars(edges, chips, "likelihood"), Axis(k.CHIPS.label, 0, top, whole=True, per=per)


def _pad(scenario: Scenario, x: Axis, y: Axis) -> str:
    return pad(scenario, place_chips, x.low, x.high, y.high) if y.label == k.CHIPS.label else ""


def _extreme_rules(scenario: Scenario) -> list[Mark]:
    named = {k.LOWEST: "Lowest", k.HIGHEST: "Highest"}
    return [Rule(scenario[key], "ink", name) for key, name in named.items() if key in scenario]


def _chart(scenario: Scenario, prior: Distribution, fit: Fit, steady: Steady) -> Chart:
    curves = [*_expert_curves(scenario), Curve(fit.distribution, "prior", "solid", "Fit")]
    x, board = _axis(scenario, steady, [curve.distribution for curve in curves[-2:]]), _chip_board(scenario)
    marks: list[Mark] = [board[0]] if board else []
    lines, y = density_lines(curves, x, steady, on=board[1] if board else None)
    if fit.targets.shaded:
        marks.append(shaded(lines[-1], *fit.targets.shaded, x))
    marks += [Rule(at, "prior", reach=y.per * float(fit.distribution.pdf(at))) for at in fit.targets.marked]
    marks += [*_crowd(scenario, x, y), *lines, *_extreme_rules(scenario)]
    description = f"Density chart: the fit, {prior}"
    if judgements.has_extremes(scenario):
        inside = probability_between(fit.distribution, *judgements.extremes(scenario))
        description += f", with {percent(inside)} between the extremes"
    return Chart(description, x, y, marks, _pad(scenario, x, y))
