"""The controls of each view, its own questions first."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from explorer import judgements
from explorer import settings as s
from explorer.formatting import number, round_up
from explorer.keys import Choice, Number
from explorer.web import panels
from explorer.web.controls import Controls, Span, round_span, section
from explorer.web.widgets import Box, Button, Chips, Hint, Section, Slider, Widget, row

# The choice that sits under the tabs, in the views that have one.
SUBJECTS: dict[str, Choice] = {"whatif": s.QUESTION, "plan": s.CURVE}
_LISTED_EXPERTS = 12


def _elicit(controls: Controls) -> list[Widget]:
    scenario = controls.state.scenario
    sections: list[Widget] = [
        section(
            "extremes",
            "1. The extremes",
            Hint("First, what would astonish you? Give values that the truth is almost surely between."),
            controls.asked_scale(),
            row(controls.box(s.LOWEST), controls.box(s.HIGHEST)),
        ),
        section(
            "judgements", "2. Your judgements", controls.pick(s.METHOD, "menu", quiet=True), *_judgements(controls)
        ),
        section("use", "3. Check it, then use it", *_uses(len(scenario.experts) > 1)),
        controls.folded("experts", "Pool several experts", lambda: _experts(controls)),
        panels.names_section(controls),
    ]
    return sections[:2] if scenario[s.ROOM] else sections  # in a room, the fit is submitted


def _uses(pooled: bool) -> list[Widget]:
    if not pooled:
        return [Button("Use as the prior", "use_fit", "primary")]
    return [
        Button("Use the pool as the prior", "use_pool:mixture", "primary"),
        row(Button("As one distribution", "use_pool:single"), Button("Only this fit", "use_fit")),
    ]


def _judgements(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    low, high, method = scenario[s.LOWEST], scenario[s.HIGHEST], scenario[s.METHOD]
    span = round_span(low, high)

    def between(key: Number) -> Slider:
        return controls.slider(key, span=lambda: span)

    if method == "quantiles":
        yield Hint("For each chance, give the value that the truth has that chance of being below.")
        yield from _quantiles(controls, span)
    elif method == "mode":
        yield from (between(s.LIKELY), controls.slider(s.SURE), controls.pick(s.SIDE), between(s.BOUND))
    elif method == "interval":
        yield Hint("The fit is the least informative distribution that agrees (maximum entropy).")
        yield from (between(s.LOWER), between(s.UPPER), controls.slider(s.SURE))
    elif method == "moments":
        yield between(s.JUDGED_MEAN)
        yield controls.slider(s.JUDGED_SD, span=lambda: (span[2] / 2, (high - low) / 2, span[2] / 2))
    else:
        yield Hint("Stack chips in proportion to how likely each range is.")
        edges = [number(edge, 3, spread=(high - low) / 10) for edge in judgements.chip_edges(scenario)]
        bins = zip(pairwise(edges), scenario[s.CHIPS], strict=True)
        ends = (edges[0], number((low + high) / 2, 3, spread=high - low), edges[-1])
        yield Chips(s.CHIPS.name, tuple((f"{a} to {b}", int(count)) for (a, b), (count,) in bins), ends)


def _quantiles(controls: Controls, span: Span) -> Iterator[Widget]:
    rows = [cells for cells in controls.cells(s.JUDGED) if len(cells) == 2]
    for place, (p, text) in enumerate(rows):
        value = s.LOWEST.read_or(text, span[0])
        held = controls.span((s.JUDGED, place), lambda: span, value)
        lead = Box(f"judged.{place}.0", f"Chance {place + 1}", p, quiet=True)
        yield Slider(f"judged.{place}.1", f"Value {place + 1}", text, value, held, lead=lead)
    shortcuts = (("Quartiles", "quartiles"), ("Tertiles", "tertiles"), ("5% and 95%", "tails"))
    yield row(*(Button(label, f"quantile_shortcut:{name}") for label, name in shortcuts))
    yield row(
        Button("Add a quantile", "add_quantile", "quiet"),
        Button("Remove the last", f"drop_quantile:{len(rows) - 1}", "quiet", enabled=len(rows) > 2),
    )


def _experts(controls: Controls) -> Iterator[Widget]:
    experts = controls.state.scenario.experts
    yield Button("Add this fit as an expert", "add_expert")
    for place, ((name, _, _), cells) in enumerate(
        zip(experts[:_LISTED_EXPERTS], controls.cells(s.EXPERTS), strict=False)
    ):
        yield row(
            Box(f"expert_names.{place}", f"Name {place + 1}", name, "text"),
            Box(f"experts.{place}.0", f"Weight {place + 1}", cells[0]),
            panels.remove(f"drop_expert:{place}", f"Remove expert {place + 1}"),
        )
    if len(experts) > _LISTED_EXPERTS:
        yield Hint(f"And {len(experts) - _LISTED_EXPERTS} more.")


def _conclusion(controls: Controls) -> Section:
    return section(
        "conclusion",
        "What would convince you",
        controls.pick(s.DIRECTION, quiet=True),
        controls.value_slider(s.THRESHOLD),
        controls.slider(s.CERTAINTY),
    )


def _planned_size(controls: Controls) -> Slider:
    return controls.slider(s.FUTURE, f"Planned {controls.state.scenario.sizes_name}")


def _whatif(controls: Controls) -> list[Widget]:
    scenario = controls.state.scenario
    question = scenario[s.QUESTION]
    supposed = question == "tipping" or not scenario.observed
    sections = [
        section(
            "suppose",
            "Suppose",
            controls.asked_scale(),
            controls.value_slider(s.SUPPOSE)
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
    return section("known", "Measurements", controls.slider(key)) if key and key in family.sufficient_keys else None


def _plan(controls: Controls) -> list[Widget]:
    scenario = controls.state.scenario

    def width_span() -> Span:
        step = round_up(scenario[s.WIDTH] / 50)
        return step, 150 * step, step

    aims: dict[str, Callable[[], list[Widget]]] = {
        "assurance": lambda: [controls.slider(s.ASSURANCE)],
        "critical": list,
        "power": lambda: [controls.value_slider(s.TRUTH)],
        "width": lambda: [controls.slider(s.WIDTH, span=width_span), controls.slider(s.MASS)],
    }
    sections = [
        section("study", "The study", controls.asked_scale(), _planned_size(controls), *aims[scenario[s.CURVE]]()),
        _conclusion(controls),
        panels.prior_section(controls, robust=True),
        _known(controls),
        controls.folded("design", "Design with another prior", partial(_design, controls)),
        panels.names_section(controls),
    ]
    return list(filter(None, sections))


def _design(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    if scenario[s.DESIGN]:
        yield Hint(f"The data come from {scenario.design_prior}; the prior above analyses them.")
        yield from panels.row_boxes(controls, scenario.keys[s.DESIGN.name])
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
                Button("Step", "draw:1", "primary"),
                panels.play_button(controls, "draw:1"),
                Button("Run 2,000", "draw:2000"),
            ),
            row(Button("Start again", "draw"), controls.box(s.SEED)),
        ),
        panels.prior_section(controls),
        section("precision", "Prior on the precision", *map(controls.slider, (s.PRECISION_SHAPE, s.PRECISION_RATE))),
        section("sample", "Data", *map(controls.slider, (family.size_key, family.result_key, s.SAMPLE_SD))),
    ]


PANELS: dict[str, Callable[[Controls], list[Widget]]] = {
    "explore": panels.explore_sections,
    "elicit": _elicit,
    "whatif": _whatif,
    "plan": _plan,
    "derivation": _derivation,
    "gibbs": _gibbs,
}
