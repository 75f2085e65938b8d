"""The controls that the views share: the prior, the data, the decision rule and the names."""

from collections.abc import Iterable
from typing import Any

from explorer.base.keys import Key, Number
from explorer.scenario import link_keys as k
from explorer.scenario.actions.page import play
from explorer.scenario.actions.switching import switch_twin
from explorer.scenario.scenario import Scenario
from explorer.views import effect_panel, wording
from explorer.views.controls import Controls, section
from explorer.views.widgets import Box, Button, Hint, Pick, Section, Slider, Widget, row

_SECTION_KEYS: dict[str, tuple[Key[Any], ...]] = {
    "ask": (k.RANGE, k.QUANTILE, k.NULL),
    "display": (k.MASS, k.INTERVAL, k.SHADE, k.SCALE),
    "compare": (k.PINS, k.WORTHWHILE),
    "sequence": (k.HISTORY,),
    "experts": (k.EXPERTS, k.CONSENSUS),
    "design": (k.DESIGN,),
}


def sections_in_use(scenario: Scenario) -> list[str]:
    """A folded section starts open when the link sets one of its keys."""
    return [
        name
        for name, keys in _SECTION_KEYS.items()
        if any(key in scenario and scenario[key] != key.default for key in keys)
    ]


def data_section(controls: Controls, *, plain: bool = False) -> Section:
    """A `plain` one is for the views that always show the posterior."""
    load = Button("Load a file…", "#data", "quiet") if controls.reads_files else None
    is_estimate = bool(controls.scenario.family.data.interval)
    return section(
        "data",
        "Data",
        *(effect_panel.estimate(controls) if is_estimate else totals(controls)),
        row(None if plain else controls.check(k.POSTERIOR), load),
        None if is_estimate else controls.slider(k.LIMIT),
    )


def totals(controls: Controls) -> list[Widget]:
    data = controls.scenario.family.data
    return [controls.pair(*data.sufficient)] if data.nested else [_datum(controls, key) for key in data.sufficient]


def _datum(controls: Controls, key: Number) -> Slider:
    family, slider = controls.scenario.family, controls.slider(key)
    if (
        not family.twin
        or key is not family.data.sufficient[-1]
        or controls.state.is_prior_wanted
        or controls.scenario.group.first
    ):
        return slider
    sides = (
        {"Known": family.twin, "Unknown": family.name}
        if family.data.sample_sd
        else {"Known": family.name, "Unknown": family.twin}
    )
    options = tuple((switch_twin.order(app), label) for label, app in sides.items())
    return slider._replace(switch=Pick("do", "The SD is", options, switch_twin.order(family.name), quiet=True))


def names_section(controls: Controls) -> Section:
    def contents() -> tuple[Widget | None, ...]:
        scenario, words = controls.scenario, controls.scenario.family.words
        results = controls.box(k.RESULTS, words.results * (not words.result_is_amount))
        sizes = controls.box(k.SIZES, words.sizes)
        return (
            _name_box(controls),
            *((sizes, results) if words.result_is_amount else (results, sizes)),
            Hint(wording.names_in_use(scenario)),
            *(_rationale_box(controls.for_group(group)) for group in scenario.groups),
            Button("Prior justification…", "#report") if controls.has_files else None,
        )

    return controls.folded("names", "Names and rationale", contents)


def _name_box(controls: Controls) -> Box:
    subject = controls.scenario.subject
    box = controls.box(k.NAME, subject.quantity)
    return box._replace(label=f"Name of the {subject.named_scale.label.lower()}") if k.NAME_OF in subject else box


def _rationale_box(controls: Controls) -> Box:
    box = controls.box(k.RATIONALE, "Why this prior? Sources, earlier studies, who was asked.")
    return box._replace(label=box.label + wording.for_group(controls.scenario))


def conclusion_section(controls: Controls) -> Section:
    sharing = "What if, Plan and the report" if controls.has_files else "What if and Plan"
    return section(
        "conclusion",
        "What would convince you",
        controls.pick(k.DIRECTION, quiet=True),
        controls.value_slider(k.THRESHOLD),
        controls.slider(k.CERTAINTY),
        Hint(f"{sharing} share this rule, and the planned size."),
    )


def size_slider(controls: Controls) -> Slider:
    """Return the slider for the planned size. Until the second group has its own, it shows the one that follows."""
    scenario, group = controls.scenario, controls.scenario.group
    label = f"More {scenario.subject.sizes} planned" if scenario.is_carrying_on else f"Planned {scenario.subject.sizes}"
    slider = controls.slider(k.FUTURE, label)
    if not group.first or slider.box.text:
        return slider
    size = group.size_at(controls.examples.get(k.FUTURE.name, group.first.planned_size) * scenario.allocation)
    hint = "same" if scenario.allocation == 1 else k.FUTURE.write(size)
    return controls.placed(slider.box._replace(hint=hint), k.FUTURE, lambda: slider.span, size)


def known_section(controls: Controls) -> Section | None:
    family = controls.scenario.family
    if family.data.interval:  # Its control is beside the planned size.
        return None
    key = k.SUPPOSE_SD if family.data.sample_sd else family.data.known_sd
    return section("known", "Measurements", controls.slider(key)) if key else None


def unit_se(controls: Controls) -> Iterable[Widget]:
    """Return the control for what one event or participant is worth, where the data are an estimate."""
    return effect_panel.unit_se(controls) if controls.scenario.family.data.interval else ()


def play_button(controls: Controls, order: str, what: str = "") -> Button:
    if controls.state.memory.playing == order:
        return Button("Pause", play.order())
    return Button(f"Play {what}".strip(), play.order(order))


def remove(action: str, spoken: str, confirm: str = "") -> Button:
    return Button("✕", action, "quiet", spoken=spoken, confirm=confirm)
