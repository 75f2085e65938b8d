"""What Plan's curves share: their controls, and the sizes at which they are drawn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from explorer.base.formatting import capitalised, counted
from explorer.base.keys import Number
from explorer.charts.axis import Axis
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.actions.prior import design_from_prior
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array
from explorer.stats.planning import Study
from explorer.views import panels
from explorer.views.controls import Controls, section
from explorer.views.prior_panel import prior_section, row_boxes
from explorer.views.sheet import Sheet
from explorer.views.view import ReportSection, View
from explorer.views.widgets import Button, Hint, Widget

OFFER = "A more hopeful belief could reach it (“Design with another prior”)."
_POINTS = 50
_EVERY_SIZE_UP_TO = 1500  # so that the teeth are the true ones


def curve(
    name: str,
    controls: Callable[[Controls], Iterable[Widget | None]],
    show: Callable[[Scenario, Steady], Sheet],
    needs: Sequence[Number],
    report: ReportSection,
    with_sd: str = "The convincing result, power and false-positive rate are for an SD of",
) -> View:
    return View(
        "plan",
        controls,
        show,
        (k.CURVE, name),
        needs=lambda _: needs,
        example_shares={k.THRESHOLD: 0.2},  # low enough that a study has a fair chance
        rests_on_known=True,
        with_sd=with_sd,
        report=(report,),
    )


def sections(controls: Controls, *aims: Widget | None, has_rule: bool = True) -> Iterator[Widget | None]:
    yield section("study", "The study", start(controls), *controls.asked_scale(), panels.size_slider(controls), *aims)
    yield panels.conclusion_section(controls) if has_rule else None
    yield prior_section(controls, robust=True)
    yield panels.known_section(controls)
    yield controls.folded("design", "Design with another prior", partial(design, controls))
    yield panels.names_section(controls)


def start(controls: Controls) -> Widget | None:
    scenario = controls.scenario
    has_data = any(group.observed for group in scenario.groups)
    return controls.pick(k.START, quiet=True) if has_data else None


def in_study(scenario: Scenario, size: float) -> str:
    """With data there are two kinds of study, and this says which."""
    if not scenario.group.observed:
        return counted(size, scenario.subject.sizes)
    if scenario[k.START] == "carry":
        so_far = scenario.group.described.removeprefix("a ")
        return f"{counted(size, scenario.subject.sizes)} on top of your {so_far}"
    return f"a new study of {counted(size, scenario.subject.sizes)}, leaving out your data"


def design(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    if scenario[k.DESIGN]:
        yield Hint(f"The data come from {scenario.group.design_prior}; the prior above analyses them.")
        yield from row_boxes(controls, scenario.keys[k.DESIGN.name])
        yield Button("Use one prior for both", design_from_prior.order())
    else:
        yield Hint("Let what you believe generate the data, then set the prior that a sceptic would analyse them with.")
        yield Button("Keep this prior as the design prior", design_from_prior.order(1))


def design_name(scenario: Scenario) -> str:
    is_updated = scenario.group.observed and scenario[k.START] == "carry"
    if scenario[k.DESIGN]:
        return f"the design prior {scenario.group.design_prior}" + ", updated by the data" * is_updated
    return "the posterior so far" if is_updated else "the prior"


def sizes_shown(
    scenario: Scenario, study: Study, size: float, steady: Steady, *, also: float = 0, points: int = _POINTS
) -> tuple[Axis, Array]:
    """They include `size`; and `also`, unless it is far off."""
    reach = max(2 * size, min(1.25 * also, 20 * size), 10)
    most = min(steady.limits("plan size", 0, reach)[1], study.limit)
    axis = Axis(capitalised(scenario.subject.sizes), 0, most, whole=True)
    if most <= (_EVERY_SIZE_UP_TO if scenario.model.discrete and points == _POINTS else points):
        return axis, np.union1d(np.arange(1, most + 1), [size])
    spaced = np.ceil(most * np.linspace(0.01, 1, points) ** 1.5)
    corners = study.corners(most) if points == _POINTS else ()
    return axis, np.unique([*spaced, *corners, size, also if 0 < also <= most else size])
