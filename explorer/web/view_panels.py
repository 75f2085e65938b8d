"""The controls of each view, its own questions first."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from explorer.base.formatting import number, round_up
from explorer.base.keys import NOT_GIVEN, Choice, Number, Rows
from explorer.scenario import judgements
from explorer.scenario import link_keys as k
from explorer.scenario.examples import plausible_range
from explorer.web import panels
from explorer.web.controls import Controls, Span, round_span, section
from explorer.web.widgets import Button, Chips, Hint, Section, Slider, Widget, row

# The choice that sits under the tabs, in the views that have one.
SUBJECTS: dict[str, Choice] = {"whatif": k.QUESTION, "plan": k.CURVE}
_LISTED_EXPERTS = 12


def _elicit(controls: Controls) -> list[Widget]:
    scenario = controls.state.scenario
    in_room, begun = bool(scenario[k.ROOM]), scenario[k.METHOD] in judgements.methods_begun(scenario)
    sections: list[Widget] = [
        section(
            "extremes",
            "1. The extremes",
            Hint("First, what would astonish you? Give values that the truth is almost surely between."),
            *controls.asked_scale(),
            row(controls.box(k.LOWEST), controls.box(k.HIGHEST)),
        ),
        section(
            "judgements",
            "2. Your judgements",
            row(
                controls.pick(k.METHOD, "menu", quiet=True),
                None if in_room else Button("Show an example", "example:1", "quiet", enabled=not begun),
            ),
            *_judgements(controls),
        ),
        section(
            "use",
            "3. Checkbox it, then use it",
            *_worth(controls),
            *_uses(len(scenario.experts) > 1, own=not controls.examples),
        ),
        controls.folded("experts", "Pool several experts", lambda: _experts(controls)),
        panels.names_section(controls),
    ]
    return sections[:2] if in_room else sections  # in a room, the fit is submitted


def _worth(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    if scenario.family.needs_known and (key := scenario.family.known_key):
        yield controls.number_box(key.name, key.label, key, scenario.values.get(key.name, NOT_GIVEN))
        yield Hint(f"That of one measurement. Give it to see how many {scenario.sizes_name} the fit is worth.")


def _uses(pooled: bool, *, own: bool) -> list[Widget]:
    if not pooled:
        return [Button("Use as the prior", "use_fit", "primary", enabled=own)]
    return [
        Button("Use the pool as the prior", "use_pool:mixture", "primary"),
        row(Button("As one distribution", "use_pool:single"), Button("Only this fit", "use_fit", enabled=own)),
    ]


def _judgements(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    method, support = scenario[k.METHOD], scenario.family.flat.support
    low, high = plausible_range(scenario)
    if math.isfinite(support[1]) and not judgements.has_extremes(scenario):
        low, high = support
    span = round_span(low, high)

    def between(key: Number) -> Slider:
        return controls.slider(key, span=lambda: span)

    if method == "quantiles":
        yield Hint("For each chance, give the value that the truth has that chance of being below.")
        yield from _quantiles(controls, span)
    elif method == "mode":
        yield from (between(k.LIKELY), controls.slider(k.MODE_SURE), controls.pick(k.SIDE), between(k.BOUND))
    elif method == "interval":
        yield Hint("The fit is the least informative distribution that agrees (maximum entropy).")
        yield from (between(k.LOWER), between(k.UPPER), controls.slider(k.INTERVAL_SURE))
    elif method == "moments":
        yield between(k.JUDGED_MEAN)
        yield controls.slider(k.JUDGED_SD, span=lambda: (span[2] / 2, (high - low) / 2, span[2] / 2))
    elif bins_span := judgements.bin_range(scenario):
        low, high = bins_span
        yield Hint("Stack chips in proportion to how likely each range is.")
        edges = [number(edge, 3, spread=(high - low) / 10) for edge in judgements.chip_edges(scenario)]
        bins = zip(pairwise(edges), judgements.chip_counts(scenario), strict=True)
        ends = (edges[0], number((low + high) / 2, 3, spread=high - low), edges[-1])
        yield Chips(k.CHIPS.name, tuple((f"{a} to {b}", int(count)) for (a, b), count in bins), ends)
        if bins_span != judgements.extremes(scenario):
            yield Hint("The chips stay where you put them. Clear them for bins between your new extremes.")
        yield Button("Clear the chips", "clear_chips", "quiet", enabled=any(judgements.chip_counts(scenario)))
    else:
        yield Hint("The chips go in bins between your extremes, so give those first.")


def _quantiles(controls: Controls, span: Span) -> Iterator[Widget]:
    rows = controls.examples.get(k.JUDGED.name) or controls.state.scenario[k.JUDGED]
    for place, (_, value) in enumerate(rows):
        chance, box = (controls.cell(k.JUDGED, place, index) for index in (0, 1))
        yield controls.placed(box, (k.JUDGED, place), lambda: span, value, replace(chance, quiet=True))
    shortcuts = (("Quartiles", "quartiles"), ("Tertiles", "tertiles"), ("5% and 95%", "tails"))
    yield row(*(Button(label, f"quantile_shortcut:{name}") for label, name in shortcuts))
    yield row(
        Button("Add a quantile", "add_quantile", "quiet"),
        Button("Remove the last", f"drop_quantile:{len(rows) - 1}", "quiet", enabled=len(rows) > 2),
    )


def _experts(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    key = scenario.keys[k.EXPERTS.name]
    assert isinstance(key, Rows)
    yield Button("Add this fit as an expert", "add_expert", enabled=not controls.examples)
    for place, (name, _, _) in enumerate(scenario.experts[:_LISTED_EXPERTS]):
        yield row(
            controls.text_box(f"expert_names.{place}", f"Name {place + 1}", name),
            controls.cell(key, place, 0),
            panels.remove(f"drop_expert:{place}", f"Remove expert {place + 1}"),
        )
    if len(scenario.experts) > _LISTED_EXPERTS:
        yield Hint(f"And {len(scenario.experts) - _LISTED_EXPERTS} more.")


def _conclusion(controls: Controls) -> Section:
    return section(
        "conclusion",
        "What would convince you",
        controls.pick(k.DIRECTION, quiet=True),
        controls.value_slider(k.THRESHOLD),
        controls.slider(k.CERTAINTY),
        Hint("What if, Plan and the report share this rule, and the planned size."),
    )


def _planned_size(controls: Controls) -> Slider:
    return controls.slider(k.FUTURE, f"Planned {controls.state.scenario.sizes_name}")


def _whatif(controls: Controls) -> list[Widget]:
    scenario = controls.state.scenario
    question = scenario[k.QUESTION]
    supposed = question == "tipping" or not scenario.observed
    sections = [
        section(
            "suppose",
            "Suppose",
            *controls.asked_scale(),
            controls.value_slider(k.SUPPOSE)
            if supposed
            else Hint(f"Using your data: {scenario.describe(scenario.data)}."),
            _planned_size(controls) if supposed or question == "predict" else None,
        ),
        None if question == "predict" else _conclusion(controls),
        panels.prior_section(controls, robust=True),
        _known(controls) if question == "tipping" else panels.data_section(controls, plain=True),
        panels.names_section(controls),
    ]
    return list(filter(None, sections))


def _known(controls: Controls) -> Section | None:
    family = controls.state.scenario.family
    key = family.known_key
    return section("known", "Measurements", controls.slider(key)) if key and family.needs_known else None


def _plan(controls: Controls) -> list[Widget]:
    scenario = controls.state.scenario

    def width_span() -> Span:
        step = round_up(controls.examples.get(k.WIDTH.name, scenario[k.WIDTH]) / 50)
        return step, 150 * step, step

    aims: dict[str, Callable[[], list[Widget]]] = {
        "assurance": lambda: [controls.slider(k.ASSURANCE)],
        "critical": list,
        "power": lambda: [controls.value_slider(k.TRUTH)],
        "width": lambda: [controls.slider(k.WIDTH, span=width_span), controls.slider(k.MASS)],
    }
    sections = [
        section("study", "The study", *controls.asked_scale(), _planned_size(controls), *aims[scenario[k.CURVE]]()),
        None if scenario[k.CURVE] == "width" else _conclusion(controls),
        panels.prior_section(controls, robust=True),
        _known(controls),
        controls.folded("design", "Design with another prior", partial(_design, controls)),
        panels.names_section(controls),
    ]
    return list(filter(None, sections))


def _design(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    if scenario[k.DESIGN]:
        yield Hint(f"The data come from {scenario.design_prior}; the prior above analyses them.")
        yield from panels.row_boxes(controls, scenario.keys[k.DESIGN.name])
        yield Button("Use one prior for both", "design_from_prior")
    else:
        yield Hint("Let what you believe generate the data, then set the prior that a sceptic would analyse them with.")
        yield Button("Keep this prior as the design prior", "design_from_prior:1")


def _derivation(controls: Controls) -> list[Widget]:
    return [panels.prior_section(controls), panels.data_section(controls, plain=True)]


def _gibbs(controls: Controls) -> list[Widget]:
    scenario = controls.state.scenario
    family = scenario.family
    return [
        section(
            "sampler",
            "Sampler",
            row(
                Button("Step", "draw:1", "primary", repeats=True),
                panels.play_button(controls, "draw:1"),
                Button("Run 2,000", "draw:2000"),
            ),
            row(Button("Start again", "draw"), controls.box(k.SEED)),
        ),
        panels.prior_section(controls),
        section("precision", "Prior on the precision", *map(controls.slider, (k.PRECISION_SHAPE, k.PRECISION_RATE))),
        section("sample", "Data", *map(controls.slider, (family.size_key, family.result_key, k.SAMPLE_SD))),
    ]


PANELS: dict[str, Callable[[Controls], list[Widget]]] = {
    "explore": panels.explore_sections,
    "elicit": _elicit,
    "whatif": _whatif,
    "plan": _plan,
    "derivation": _derivation,
    "gibbs": _gibbs,
}
