"""What the questions share, for one group or two: their controls, phrases and axes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.base.formatting import counted, number
from explorer.base.keys import Number
from explorer.charts.axis import Axis
from explorer.charts.chart import Rule
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import hypothetical_data
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array, Floats
from explorer.views import panels, study_wording, wording
from explorer.views.controls import Controls, section
from explorer.views.groups import controls as group_controls
from explorer.views.groups import wording as group_wording
from explorer.views.prior_panel import prior_section
from explorer.views.sheet import Notes, Sheet
from explorer.views.view import ReportSection, View
from explorer.views.widgets import Hint, Widget

_PURPOSE = Notes("", ("This is an exercise for before you collect data, not a way to tune a prior to real results.",))
_FARTHEST = 1e150  # An axis can still be laid out to here.


def question(
    name: str,
    controls: Callable[[Controls], Iterable[Widget | None]],
    show: Callable[[Scenario, Steady], Sheet],
    needs: Callable[[Scenario], Sequence[Number]],
    report: ReportSection,
    with_sd: str = "",
) -> View:
    def sheet(scenario: Scenario, steady: Steady) -> Sheet:
        found = show(scenario, steady)
        return replace(found, blocks=[*found.blocks, _PURPOSE])

    return View(
        "whatif",
        controls,
        sheet,
        (k.QUESTION, name),
        needs=needs,
        rests_on_known=True,
        with_sd=with_sd,
        report=(report,),
    )


# Controls.


def sections(
    controls: Controls, of_group: Callable[[Controls], Iterable[Widget]], lead: Widget | None = None
) -> Iterator[Widget]:
    """Yield the sections for what is supposed of each group, for the conclusion and for the priors."""
    if controls.scenario.has_two_groups:
        yield section("suppose", "Suppose", lead, *controls.asked_scale(), *group_controls.of_each(controls, of_group))
        yield group_controls.rule_section(controls)
        yield group_controls.priors_section(controls, robust=True)
    else:
        yield section("suppose", "Suppose", lead, *controls.asked_scale(), *of_group(controls))
        yield panels.conclusion_section(controls)
        yield prior_section(controls, robust=True)


def supposed_study(controls: Controls) -> Iterator[Widget]:
    yield controls.value_slider(k.SUPPOSE)
    yield panels.size_slider(controls)
    if controls.scenario.family.data.sample_sd:
        yield controls.slider(k.SUPPOSE_SD)
    yield from panels.unit_se(controls)


def data_or_supposed_study(controls: Controls) -> Iterable[Widget]:
    group = controls.scenario.group
    if not group.observed:
        return supposed_study(controls)
    return [Hint(f"Using your data: {group.described}."), *panels.unit_se(controls)]


# Phrases.


def describe_hypothetical(scenarios: Sequence[Scenario]) -> str:
    """Describe the data of the group that is chosen in each scenario, or those that are supposed in their place."""
    phrases = [_described(each.group) for each in scenarios]
    text = group_wording.in_each(scenarios[0], phrases) if len(phrases) > 1 else phrases[0]
    return text if all(each.group.observed for each in scenarios) else f"{text} (supposed)"


def _described(group: Group) -> str:
    if group.observed:
        return group.described
    text = group.subject.describe(hypothetical_data(group))
    return f"{text} from {counted(group.planned_size, group.subject.sizes)}" if group.family.data.interval else text


# Figures and axes.


def spread_of(scenario: Scenario, posteriors: Distribution, count: int, tail: float) -> tuple[Array, Array, Array]:
    """Return the centres of `count` posteriors, and the ends that leave that `tail` outside, on the asked scale."""
    tails, scale = np.full(count, tail), scenario.subject.scale
    low = scale.points(posteriors.quantile(tails, upper=scale.falling))
    high = scale.points(posteriors.quantile(tails, upper=not scale.falling))
    return centre_of(scenario, posteriors, np.full(count, 0.5)), np.maximum(low, -_FARTHEST), high


def spread_cells(scenario: Scenario, posteriors: Distribution, count: int, tail: float) -> Iterator[tuple[str, str]]:
    """Yield each centre and interval of `spread_of` as a table gives them."""
    for centre, low, high in zip(*spread_of(scenario, posteriors, count, tail), strict=True):
        middle, start, end = (number(value, spread=high - low) for value in (centre, low, high))
        yield middle, f"{start} to {end}"


def centre_of(scenario: Scenario, belief: Distribution, half: Floats) -> Array:
    """Return the mean where it exists and the scale is the parameter's own, and otherwise the median."""
    scale = scenario.subject.scale
    if scenario.subject.is_centred_on_median:
        return scale.points(belief.quantile(half))
    mean = np.asarray(belief.mean)
    return mean if np.isfinite(mean).all() else np.where(np.isfinite(mean), mean, belief.quantile(half))


def height_axis(scenario: Scenario, steady: Steady, values: list[float]) -> Axis:
    title = wording.axis_title(scenario, scenario.subject.scale)
    if scenario.model.is_ratio:
        return steady.axis_over(title, values, scenario.model.support, 1 / 40, log=True)
    low, high = min(values), max(values)
    return replace(steady.axis("height", low, high + (high - low) / 20, scenario.model.support), label=title)


def probability_axis(scenario: Scenario) -> Axis:
    return Axis(study_wording.short_claim(scenario), 0, 1.02, percent=True)


def certainty_rule(scenario: Scenario) -> Rule:
    return Rule(scenario[k.CERTAINTY], "ink", "Certainty", horizontal=True)


def threshold_rule(scenario: Scenario) -> Rule:
    return Rule(scenario[k.THRESHOLD], "ink", "Threshold", horizontal=True)
