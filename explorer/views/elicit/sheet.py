"""The fit to someone's judgements, what it achieves, and statements to check it by."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number, percent
from explorer.charts.axis import Axis, bare_axis
from explorer.charts.chart import Bars, Chart, Mark, Rule
from explorer.charts.density import Curve, density_lines, shaded, value_axis
from explorer.charts.steady import Steady
from explorer.scenario import fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.strokes import pad, place_chips
from explorer.scenario.fitting import Fit
from explorer.scenario.group import Group
from explorer.scenario.judgements import Unfinished
from explorer.scenario.methods import method_of
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution, probability_between
from explorer.views import wording
from explorer.views.elicit import experts, feedback, numbers
from explorer.views.sheet import Block, Notes, Row, Sheet, Table

_POOR_FIT = 0.05
_MUCH_BETTER = 0.02
_TOO_MUCH_OUTSIDE = 0.05
_USUAL_CHIPS = 20  # for drawing the experts until there is a fit


def show(scenario: Scenario, steady: Steady) -> Sheet:
    if not (scenario[k.HIDE_EXPERTS] and not scenario.group.panel.is_empty):
        return _show(scenario, steady)
    # They are hidden from whoever is at the screen, and stay in the numbers.
    alone = _show(scenario.showing(experts=None, consensus=None), steady)
    own = [dict(zip(alone.numbers, row, strict=True)) for row in zip(*alone.numbers.values(), strict=True)]
    return replace(alone, numbers=_columns([*own, *numbers.of_panel(scenario)]), unfinished=False)


def _show(scenario: Scenario, steady: Steady) -> Sheet:
    """Whatever is lacking or wrong in the judgements, the experts stay in sight."""
    group = scenario.group
    draft = group.draft
    try:
        fit = fitting.fit(draft)
    except InputError as error:
        unfinished, has_panel = isinstance(error, Unfinished), not group.panel.is_empty
        sheet = panel(scenario, steady, _chip_board(group)) if has_panel else _unfitted(scenario, steady)
        if unfinished and not has_panel:
            return replace(sheet, sentence=_prompt(group, str(error)), unfinished=True)
        return sheet if unfinished else replace(sheet, problem=str(error))
    prior, outside, rivals = fit.prior, feedback.outside(draft, fit), fitting.rivals(draft, fit)
    headings = ["Judgement", "You said", "The fit gives"]
    achieved = Table(f"What the fit achieves{_for_asked(scenario)}", headings, feedback.rows(draft, fit, "your"))
    return Sheet(
        charts=[_chart(scenario, prior, fit, steady)],
        sentence=_sentence(scenario, prior, fit, outside or 0) + _better(scenario, fit, rivals),
        blocks=[achieved, _feedback(scenario, fit), *_rival_table(scenario, rivals), *experts.tables(scenario)],
        numbers=_columns([*numbers.of_boxes(scenario, fit), *numbers.of_panel(scenario)]),
        answers={f"fit_{name}": float(value) for name, value in prior.parameters.items()},
    )


def _worst(fit: Fit) -> float:
    return max((abs(each.asked - each.achieved) for each in fit.comparisons if each.probability), default=0)


def _rival_table(scenario: Scenario, rivals: dict[str, Fit]) -> list[Block]:
    labels = fitting.suited_kinds(scenario.group.draft) if rivals else {}
    rows = [
        Row(
            [labels[name], scenario.subject.name_of(fit.prior), f"{100 * _worst(fit):.1f}"],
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
    if _worst(fit) - _worst(best) <= _MUCH_BETTER:
        return ""
    return f" {fitting.suited_kinds(scenario.group.draft)[name]} would fit better."


def _prompt(group: Group, lacking: str) -> str:
    if group.draft.has_extremes or fitting.is_begun(group.draft):
        return lacking
    return f"What do you believe about the {group.subject.quantity}? Start with the extremes. {lacking}"


def _unfitted(scenario: Scenario, steady: Steady) -> Sheet:
    """Only what has been said. Even an axis would anchor, so it has no figures unless they are the user's."""
    title, support = wording.axis_title(scenario, scenario.subject.scale), scenario.model.support
    x, y = Axis(title, *support) if math.isfinite(support[1]) else bare_axis(title), bare_axis("Density")
    marks: list[Mark] = []
    if scenario.group.draft.has_extremes:
        x = _axis(scenario, steady, [])
        if board := _chip_board(scenario.group):
            marks, y = [board[0]], board[1]
    if not x.named_ticks:
        marks += _extreme_rules(scenario)
    return Sheet([Chart("Density chart: no fit yet", x, y, marks, _pad(scenario, x, y))])


def panel(scenario: Scenario, steady: Steady, board: tuple[Bars, Axis] | None = None) -> Sheet:
    """The experts alone, or with the chips that the next one is placing."""
    group = scenario.group
    sentence, tables, columns = experts.sentence(scenario), experts.tables(scenario), numbers.of_panel(scenario)
    if not (beliefs := experts.in_sight(group)):
        return Sheet(_unfitted(scenario, steady).charts, sentence, tables, _columns(columns))
    title = wording.axis_title(scenario, scenario.subject.scale)
    if board:
        x = _axis(scenario, steady, beliefs)
    else:
        x = value_axis(title, beliefs, scenario.model.support, steady, log=scenario.model.is_ratio)
    lines, y = density_lines(experts.curves(group), x, steady, on=board[1] if board else None)
    marks = [*(board[:1] if board else ()), *experts.crowd(group, x, y), *lines]
    whose = [counted(len(group.panel.experts), "experts")] if group.panel.experts else []
    whose += ["the consensus"] if k.CONSENSUS in scenario else []
    chart = Chart(f"Density chart: {' and '.join(whose)}", x, y, marks, _pad(scenario, x, y))
    return Sheet([chart], sentence, tables, _columns(columns))


def _sentence(scenario: Scenario, prior: Distribution, fit: Fit, outside: float) -> str:
    group = scenario.group
    if edited := group.being_edited:
        text = f"As they now stand, the judgements of {group.panel.name_of(edited)}"
    elif len(group.panel.experts) > 1:
        text = f"{experts.sentence(scenario)} The judgements entered last"
    else:
        text = "These judgements"
    text += f" give {scenario.subject.name_of(prior)}"
    text += (
        "."
        if group.has_no_sigma or not scenario.model.is_conjugate(prior)
        else f", which is worth about {wording.worth(scenario, prior)}."
    )
    if fit.targets.remark:
        text += f" {fit.targets.remark}"
    worst, width = _worst(fit), fit.targets.around[1] - fit.targets.around[0]
    if any(not abs(each.asked - each.achieved) < width / 20 for each in fit.comparisons if not each.probability):
        text += " This kind of distribution cannot meet them all."
    if worst > _POOR_FIT:
        text += f" The fit is poor: it misses one judgement by {number(100 * worst, 2)} percentage points."
    if outside > _TOO_MUCH_OUTSIDE:
        text += f" It puts {percent(outside, 2)} outside your extremes, so reconsider one or the other."
    return text


def _for_asked(scenario: Scenario) -> str:
    return f", for the {scenario.subject.quantity}" if len(scenario.family.judged_scales) > 1 else ""


def _feedback(scenario: Scenario, fit: Fit) -> Notes:
    is_accepted = records.is_accepted(scenario.group.draft)
    title = "You accepted these statements" if is_accepted else "Do you agree? If not, go back and change a judgement"
    return Notes(title, feedback.statements(scenario.subject.quantity, fit))


def _columns(records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def _axis(scenario: Scenario, steady: Steady, beliefs: list[Distribution]) -> Axis:
    """Covers the beliefs and the extremes."""
    title, support = wording.axis_title(scenario, scenario.subject.scale), scenario.model.support
    ends = [scenario[key] for key in (k.LOWEST, k.HIGHEST) if key in scenario]
    ends += scenario[k.BINS][0] if scenario[k.BINS] and k.BINS in method_of(scenario.group.draft).also_reads else ()
    is_ratio = scenario.model.is_ratio
    if ends and is_ratio:
        margin = (max(ends) / min(ends)) ** (1 / 20)
        ends = [min(ends) / margin, max(ends) * margin]
    elif ends:
        margin = (max(ends) - min(ends)) / 20
        ends = [min(ends) - margin, max(ends) + margin]
    if beliefs:
        covered = value_axis(title, beliefs, support, Steady(), zoomed=True, log=is_ratio)
        ends += [covered.low, covered.high]
    x = steady.axis_over(title, ends, support, log=is_ratio)
    return Axis(title, *support) if math.isfinite(support[1]) and x.high - x.low > 0.6 else x


def _chip_board(group: Group) -> tuple[Bars, Axis] | None:
    """The chips, and an axis that counts them, on which a density is the chips that it would put in a bin."""
    draft = group.draft
    if k.CHIPS not in method_of(draft).answers or not draft.bin_range:
        return None
    edges, chips = np.array(draft.bin_edges), np.array(draft.chips)
    top = 12 if chips.max() <= 10 else 22
    width = math.log(edges[1] / edges[0]) if group.family.model.is_ratio else edges[1] - edges[0]
    per = (float(chips.sum()) if np.count_nonzero(chips) > 2 else _USUAL_CHIPS) * max(width, 1e-100)
    bars = Bars(edges, chips, "likelihood", "Your chips" if chips.any() else "")
    return bars, Axis(k.CHIPS.label, 0, top, whole=True, per=per)


def _pad(scenario: Scenario, x: Axis, y: Axis) -> str:
    return pad(place_chips, x.straight.low, x.straight.high, y.high) if y.label == k.CHIPS.label else ""


def _extreme_rules(scenario: Scenario) -> list[Mark]:
    named = {k.LOWEST: "Lowest", k.HIGHEST: "Highest"}
    return [Rule(scenario[key], "ink", name) for key, name in named.items() if key in scenario]


def _chart(scenario: Scenario, prior: Distribution, fit: Fit, steady: Steady) -> Chart:
    group = scenario.group
    curves = [*experts.curves(group), Curve(fit.distribution, "prior", "solid", "Fit")]
    x, board = _axis(scenario, steady, [*experts.in_sight(group), fit.distribution]), _chip_board(group)
    marks: list[Mark] = [board[0]] if board else []
    lines, y = density_lines(curves, x, steady, on=board[1] if board else None)
    if fit.targets.shaded:
        marks.append(shaded(lines[-1], *fit.targets.shaded, x))
    height_at = lines[-1].value_at
    marks += [
        Rule(at, "prior", number(at), float(height_at(at))) for at in fit.targets.marked if height_at and at > x.low
    ]
    marks += [*experts.crowd(group, x, y), *lines, *_extreme_rules(scenario)]
    description = f"Density chart: the fit, {scenario.subject.name_of(prior)}"
    if group.draft.has_extremes:
        inside = probability_between(fit.distribution, *group.draft.extremes)
        description += f", with {percent(inside)} between the extremes"
    return Chart(description, x, y, marks, _pad(scenario, x, y))
