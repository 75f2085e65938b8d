"""The controls that the views share: the prior, the data, the decision rule and the names."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from explorer.base.keys import Key, Number
from explorer.families.family import Family
from explorer.families.priors import Form
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.page import play
from explorer.scenario.actions.prior import reduce_prior, use_preset
from explorer.scenario.actions.switching import carry, switch_form
from explorer.scenario.scenario import Scenario
from explorer.views.controls import Controls, section
from explorer.views.widgets import Button, Hint, Pick, Section, Slider, Widget, row

_SECTION_KEYS: dict[str, tuple[Key[Any], ...]] = {
    "display": (k.MASS, k.INTERVAL, k.SHADE, k.SCALE, k.RANGE),
    "compare": (k.PINS,),
    "sequence": (k.HISTORY,),
    "experts": (k.EXPERTS,),
    "design": (k.DESIGN,),
}
_EDITABLE_ROWS = 6


def sections_in_use(scenario: Scenario) -> list[str]:
    """A folded section starts open when the link sets one of its keys."""
    return [name for name, keys in _SECTION_KEYS.items() if any(scenario[key] != key.default for key in keys)]


def prior_section(controls: Controls, *, robust: bool = False) -> Section:
    scenario = controls.scenario
    family, form, stated = scenario.family, scenario.form, scenario.stated_prior
    current = next((name for name, preset in family.priors.presets.items() if preset.prior == stated), "")
    return section(
        "prior",
        "Prior",
        _forms(family, form),
        *(controls.slider(key) for key in form.keys if isinstance(key, Number)),
        *(widget for key in form.keys for widget in row_boxes(controls, key)),
        Hint(str(stated), "item") if form is family.priors.any_form else None,
        None if scenario.model.is_conjugate(stated) else Button("Reduce to one distribution", reduce_prior.order()),
        controls.slider(k.ROBUST) if robust or k.ROBUST in scenario else None,
        _presets(family, current),
        _carry(controls),
    )


@cache
def _forms(family: Family, chosen: Form) -> Pick:
    options = tuple(
        (switch_form.order(form.name), form.label) for form in dict.fromkeys((*family.priors.offered_forms, chosen))
    )
    return Pick("do", "Parameters", options, switch_form.order(chosen.name), "list", quiet=True)


@cache
def _presets(family: Family, chosen: str) -> Pick:
    options = tuple(
        (use_preset.order(name), f"{preset.label}: {preset.prior}") for name, preset in family.priors.presets.items()
    )
    return Pick("do", "Presets", (("", "Presets…"), *options), chosen and use_preset.order(chosen), "menu", quiet=True)


def row_boxes(controls: Controls, key: Key[Any]) -> Iterator[Widget]:
    """For a key that holds rows of numbers just now."""
    if not (table := key.table) or isinstance(rows := controls.scenario[key], str):
        return
    if len(rows) > _EDITABLE_ROWS:
        yield Hint(f"{len(rows)} {key.label.lower()}.")
        return
    for place in range(len(rows)):
        yield row(*(controls.cell(table, place, index) for index in range(len(table.columns))))


def _carry(controls: Controls) -> Widget | None:
    scenario, carried = controls.scenario, controls.state.memory.carried
    if not carried:
        return None
    earlier = link.read(carried).scenario
    prior = earlier.stated_prior
    if (
        earlier.family is not scenario.family
        or not scenario.model.is_conjugate(prior)
        or prior == scenario.stated_prior
    ):
        return None
    if scenario.form.express(prior) is None:
        return Hint(f"{prior} cannot be stated as {scenario.form.label}.")
    return Button(f"Carry over {prior}", carry.order())


def data_section(controls: Controls, *, plain: bool = False) -> Section:
    """A `plain` one is for the views that always show the posterior."""
    family = controls.scenario.family
    keys = family.data.sufficient
    load = Button("Load a file…", "#data", "quiet") if controls.has_files else None
    return section(
        "data",
        "Data",
        *([controls.pair(*keys)] if family.data.nested else map(controls.slider, keys)),
        row(None if plain else controls.check(k.POSTERIOR), load),
        controls.slider(k.LIMIT),
    )


def names_section(controls: Controls) -> Section:
    words = controls.scenario.family.words
    return controls.folded(
        "names",
        "Names and rationale",
        lambda: (
            controls.box(k.NAME, controls.scenario.asked_name),
            row(controls.box(k.RESULTS, words.results), controls.box(k.SIZES, words.sizes)),
            controls.box(k.RATIONALE, "Why this prior? Sources, earlier studies, who was asked."),
            Button("Prior justification…", "#report") if controls.has_files else None,
        ),
    )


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
    return controls.slider(k.FUTURE, f"Planned {controls.scenario.sizes_name}")


def known_section(controls: Controls) -> Section | None:
    family = controls.scenario.family
    key = family.data.known
    return section("known", "Measurements", controls.slider(key)) if key and family.data.needs_known else None


def play_button(controls: Controls, order: str, what: str = "") -> Button:
    if controls.state.memory.playing == order:
        return Button("Pause", play.order())
    return Button(f"Play {what}".strip(), play.order(order))


def remove(action: str, spoken: str, confirm: str = "") -> Button:
    return Button("✕", action, "quiet", spoken=spoken, confirm=confirm)
