"""Plan's controls, and the record that makes a curve into a view."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from explorer.base.keys import Number
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.actions.prior import design_from_prior
from explorer.scenario.scenario import Scenario
from explorer.views import panels, wording
from explorer.views.compare_panel import compare_section
from explorer.views.controls import Controls, section
from explorer.views.groups import controls as of_two
from explorer.views.prior_panel import prior_section, row_boxes
from explorer.views.sheet import Sheet
from explorer.views.view import ReportSection, View
from explorer.views.widgets import Button, Hint, Widget

Widgets = Callable[[Controls], Iterable[Widget | None]]


def curve(
    name: str,
    controls: Widgets,
    show: Callable[[Scenario, Steady], Sheet],
    needs: Sequence[Number],
    report: ReportSection,
) -> View:
    return View(
        "plan",
        controls,
        show,
        (k.CURVE, name),
        needs=lambda _: needs,
        example_shares={k.THRESHOLD: 0.2},  # low enough that a study has a fair chance
        rests_on_known=True,
        with_sd="The convincing result, power and false-positive rate are for an SD of",
        report=(report,),
    )


def sections(
    controls: Controls, *aims: Widget | None, with_truths: Sequence[int] = (), has_rule: bool = True
) -> Iterator[Widget | None]:
    """`with_truths` gives the places of the groups whose true values the curve uses."""
    scenario = controls.scenario

    def of_one(each: Controls) -> Iterator[Widget]:
        yield panels.size_slider(each)
        yield from panels.unit_se(each)
        if each.scenario.group.place in with_truths:
            yield each.value_slider(k.TRUTH)
        sd = k.SUPPOSE_SD if scenario.family.data.sample_sd else scenario.family.data.known_sd
        if scenario.has_two_groups and sd:
            yield each.slider(sd)

    start = controls.pick(k.START, quiet=True) if scenario.groups_with_data else None
    if scenario.has_two_groups:
        both = of_two.allocation_box(controls), of_two.control_pick(controls)
        yield section(
            "study", "The study", start, *controls.asked_scale(), *of_two.of_each(controls, of_one), *both, *aims
        )
        yield of_two.rule_section(controls)
        yield of_two.priors_section(controls, robust=True)
    else:
        yield section("study", "The study", start, *controls.asked_scale(), *of_one(controls), *aims)
        yield panels.conclusion_section(controls) if has_rule else None
        yield prior_section(controls, robust=True)
        yield panels.known_section(controls)
    title = f"Design with another prior{wording.for_group(scenario)}"
    yield controls.folded("design", title, partial(_design, controls))
    yield compare_section(controls)
    yield panels.names_section(controls)


def _design(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    if scenario[k.DESIGN]:
        yield Hint(f"The data come from {scenario.group.design_prior}; the prior above analyses them.")
        yield from row_boxes(controls, scenario.keys[k.DESIGN.name])
        yield Button("Use one prior for both", design_from_prior.order())
    else:
        yield Hint("Let what you believe generate the data, then set the prior that a sceptic would analyse them with.")
        yield Button("Keep this prior as the design prior", design_from_prior.order(1))
