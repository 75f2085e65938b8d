"""The controls that the views share: prior, data, and the folded sections of Explore."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from explorer.base.keys import Key, Number, Rows
from explorer.families.family import Family, Form
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Mixture
from explorer.web.controls import Controls, section
from explorer.web.file_rows import Steps
from explorer.web.widgets import Button, Hint, Pick, Section, Widget, row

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
    scenario = controls.state.scenario
    family, form = scenario.family, scenario.form
    current = next((name for name, preset in family.presets.items() if preset.prior == scenario.stated_prior), "")
    return section(
        "prior",
        "Prior",
        _forms(family, form),
        *(controls.slider(key) for key in form.keys if isinstance(key, Number)),
        *(widget for key in form.keys if isinstance(key, Rows) for widget in row_boxes(controls, key)),
        Button("Reduce to one distribution", "reduce") if isinstance(scenario.stated_prior, Mixture) else None,
        controls.slider(k.ROBUST) if robust or k.ROBUST in scenario else None,
        _presets(family, current),
        _carry(controls),
    )


@cache
def _forms(family: Family[Any], chosen: Form) -> Pick:
    options = tuple((f"form:{form.name}", form.label) for form in dict.fromkeys((*family.stated_forms, chosen)))
    return Pick("do", "Parameters", options, f"form:{chosen.name}", "list", quiet=True)


@cache
def _presets(family: Family[Any], chosen: str) -> Pick:
    options = tuple((f"preset:{name}", f"{preset.label}: {preset.prior}") for name, preset in family.presets.items())
    return Pick("do", "Presets", (("", "Presets…"), *options), chosen and f"preset:{chosen}", "menu", quiet=True)


def row_boxes(controls: Controls, key: Key[Any]) -> Iterator[Widget]:
    assert isinstance(key, Rows)
    rows = len(controls.state.scenario[key])
    if rows > _EDITABLE_ROWS:
        yield Hint(f"{rows} {key.label.lower()}.")
        return
    for place in range(rows):
        yield row(*(controls.cell(key, place, index) for index in range(len(key.columns))))


def _carry(controls: Controls) -> Widget | None:
    scenario, carried = controls.state.scenario, controls.state.memory.carried
    if not carried:
        return None
    earlier = link.read(carried).scenario
    prior = earlier.stated_prior
    if earlier.family is not scenario.family or isinstance(prior, Mixture) or prior == scenario.stated_prior:
        return None
    if scenario.form.express(prior) is None:
        return Hint(f"{prior} cannot be stated as {scenario.form.label}.")
    return Button(f"Carry over {prior}", "carry")


def data_section(controls: Controls, *, plain: bool = False) -> Section:
    """A `plain` one is for the views that always show the posterior."""
    family = controls.state.scenario.family
    keys = family.sufficient_keys
    return section(
        "data",
        "Data",
        *([controls.pair(*keys)] if family.nested else map(controls.slider, keys)),
        row(None if plain else controls.check(k.POSTERIOR), Button("Load a file…", "#data", "quiet")),
        controls.slider(k.LIMIT),
    )


def explore_sections(controls: Controls) -> list[Widget]:
    return [
        prior_section(controls),
        data_section(controls),
        controls.folded("display", "Interval, scale and zoom", lambda: _display(controls)),
        controls.folded("compare", "Compare priors", lambda: _compare(controls)),
        controls.folded("sequence", "One observation at a time", lambda: _sequence(controls)),
        names_section(controls),
    ]


def _display(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    yield controls.pick(k.INTERVAL, quiet=True)
    yield controls.slider(k.MASS)
    yield controls.check(k.SHADE)
    if len(scenario.family.scales) > 1:
        yield controls.converting_pick(k.SCALE)
    yield controls.pick(k.ZOOM)
    yield controls.check(k.RANGE)
    if scenario[k.RANGE]:
        yield from (controls.value_slider(key, scenario.scale) for key in (k.RANGE_FROM, k.RANGE_TO))


def _compare(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    yield row(
        Button("Pin this prior", "pin", enabled=len(scenario.pins) < k.MOST_PINS),
        Button("Use posterior as prior", "posterior_as_prior", enabled=scenario.observed),
    )
    for place, pin in enumerate(scenario.pins):
        yield row(Hint(f"Pin {place + 1}: {pin}", "item"), remove(f"unpin:{place}", f"Unpin {place + 1}"))


def _sequence(controls: Controls) -> Iterator[Widget]:
    state = controls.state
    family = state.scenario.family
    yield from _file_steps(controls)
    if family.nested:
        yield row(
            Button("Add a success", "observe:1", repeats=True), Button("Add a failure", "observe:0", repeats=True)
        )
    else:
        known = None if family.needs_known else family.known_key
        yield row(controls.box(known) if known else None, controls.box(k.OBSERVATION), Button("Add", "observe"))
        if known and state.scenario.observed and not family.with_known(state.scenario.data, 0):
            total, about = family.result_key.label.lower(), known.label.lower()
            yield Hint(f"The {total} was typed, so it stays as it is when the {about} changes.")
    yield controls.value_slider(k.TRUTH)
    yield row(Button("Simulate one", "simulate", repeats=True), play_button(controls, "simulate"), controls.box(k.SEED))
    yield row(
        Button("Undo", "undo", enabled=bool(state.scenario.history), repeats=True),
        Button("Clear data", "clear_data", enabled=state.scenario.observed),
    )


def _file_steps(controls: Controls) -> Iterator[Widget]:
    steps = Steps(controls.state)
    if not len(steps):
        return
    rows, taken = steps.rows(len(steps)), steps.taken
    if taken is None:
        yield Button(f"Start again on your file's {rows:,} rows", "clear_data row:next")
        return
    yield Hint(f"From your file: {steps.rows(taken):,} of {rows:,} rows added.")
    yield row(
        Button("Next row" if rows == len(steps) else "Next rows", "row:next", enabled=taken < len(steps), repeats=True),
        play_button(controls, "row:next", "rows"),
        Button("Back", "row:back", enabled=taken > 0, repeats=True),
    )


def names_section(controls: Controls) -> Section:
    words = controls.state.scenario.family.words
    return controls.folded(
        "names",
        "Names and rationale",
        lambda: (
            controls.box(k.NAME, controls.state.scenario.asked_name),
            row(controls.box(k.RESULTS, words.results), controls.box(k.SIZES, words.sizes)),
            controls.box(k.RATIONALE, "Why this prior? Sources, earlier studies, who was asked."),
            Button("Prior justification…", "#report"),
        ),
    )


def play_button(controls: Controls, action: str, what: str = "") -> Button:
    if controls.state.memory.playing == action:
        return Button("Pause", "play")
    return Button(f"Play {what}".strip(), f"play:{action}")


def remove(action: str, spoken: str, confirm: str = "") -> Button:
    return Button("✕", action, "quiet", spoken=spoken, confirm=confirm)
