"""What the questions share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from explorer.base.keys import Number
from explorer.charts.axis import Axis
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import hypothetical_data
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.numerics.arrays import Array, Floats
from explorer.views import panels, wording
from explorer.views.controls import Controls, section
from explorer.views.sheet import Notes, Sheet
from explorer.views.view import ReportSection, View
from explorer.views.widgets import Hint, Section, Widget

_PURPOSE = Notes("", ("This is an exercise for before you collect data, not a way to tune a prior to real results.",))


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


def suppose_section(controls: Controls, *, supposed: bool, sized: bool) -> Section:
    """Unless the result is `supposed`, it is that of the data."""
    scenario = controls.scenario
    return section(
        "suppose",
        "Suppose",
        *controls.asked_scale(),
        controls.value_slider(k.SUPPOSE) if supposed else Hint(f"Using your data: {scenario.group.described}."),
        panels.size_slider(controls) if sized else None,
        controls.slider(k.SUPPOSE_SD) if supposed and scenario.family.data.sample_sd else None,
    )


def describe_hypothetical(scenario: Scenario) -> str:
    described = scenario.subject.describe(hypothetical_data(scenario.group))
    return described if scenario.group.observed else f"{described} (supposed)"


def spread_of(scenario: Scenario, posteriors: Distribution, count: int, tail: float) -> tuple[Array, Array, Array]:
    """The centre of each of `count` posteriors, and the interval with that `tail` either side, on the asked scale."""
    tails, scale = np.full(count, tail), scenario.subject.scale
    low, high = (scale.points(posteriors.quantile(tails, upper=upper != scale.falling)) for upper in (False, True))
    low = np.maximum(low, -1e150)
    return centre_of(scenario, posteriors, np.full(count, 0.5)), low, high


def centre_of(scenario: Scenario, belief: Distribution, half: Floats) -> Array:
    is_mean = wording.centre_name(scenario) == "mean"
    if is_mean and np.isfinite(mean := np.asarray(belief.mean)).all():
        return mean
    median = scenario.subject.scale.points(belief.quantile(half))  # which also stands in for a mean that does not exist
    return np.where(np.isfinite(mean), mean, median) if is_mean else median


def height_axis(scenario: Scenario, steady: Steady, values: list[float]) -> Axis:
    low, high = min(values), max(values)
    axis = steady.axis("height", low, high + (high - low) / 20, scenario.model.support)
    return replace(axis, label=wording.axis_title(scenario, scenario.subject.scale))
