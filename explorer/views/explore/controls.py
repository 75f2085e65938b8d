"""Explore's controls: the prior and the data, with the rest folded away."""

from collections.abc import Iterator

from explorer.scenario import link_keys as k
from explorer.scenario.actions.data import clear_data, go_to_row, observe, simulate, undo
from explorer.scenario.actions.page import change_scale, forget_question, open_question, open_view
from explorer.scenario.actions.prior import posterior_as_prior
from explorer.scenario.actions.switching import switch_asked_scale
from explorer.scenario.file_rows import RowByRow
from explorer.scenario.scenario import Scenario
from explorer.stats.model import Data
from explorer.views.compare_panel import compare_section
from explorer.views.controls import Controls
from explorer.views.panels import data_section, names_section, play_button
from explorer.views.prior_panel import prior_section
from explorer.views.widgets import Button, Hint, Pick, Widget, row


def sections(controls: Controls) -> list[Widget | None]:
    carry_on = Button("Use posterior as prior", posterior_as_prior.order(), enabled=controls.scenario.group.observed)
    sequence = controls.folded("sequence", "One observation at a time", lambda: _sequence(controls))
    return [
        prior_section(controls, with_scale=True),
        data_section(controls),
        controls.folded("ask", "Questions: a range, a test", lambda: _questions(controls)),
        controls.folded("display", "Interval, scale and zoom", lambda: _display(controls)),
        compare_section(controls, beside_pin=carry_on),
        sequence if controls.scenario.family.data.adding else None,
        names_section(controls),
    ]


def _display(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    yield controls.pick(k.INTERVAL, quiet=True)
    yield controls.slider(k.MASS)
    yield controls.check(k.SHADE)
    if len(scenario.family.scales) > 1:
        yield _scale_pick(scenario)
    yield controls.pick(k.ZOOM)


def _scale_pick(scenario: Scenario) -> Pick:
    """A scale that people think in, such as the SD, is then used throughout. Any other is only the chart's."""
    thought_in = scenario.options(k.ASK) if scenario.family.priors.other_scales else {}
    labels = scenario.options(k.SCALE)
    orders = {name: (switch_asked_scale if name in thought_in else change_scale).order(name) for name in labels}
    options = tuple((orders[name], label) for name, label in labels.items())
    return Pick("do", k.SCALE.label, options, orders[scenario[k.SCALE]])


def _questions(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    yield controls.check(k.RANGE)
    if scenario[k.RANGE]:
        yield from (controls.value_slider(key, scenario.scale) for key in (k.RANGE_FROM, k.RANGE_TO))
    yield controls.value_slider(k.NULL, scenario.spoken_scale)
    if k.NULL in scenario:
        yield controls.slider(k.NULL_WEIGHT)
    yield controls.slider(k.QUANTILE)
    asked = {"Remove the test": k.NULL, "Remove the quantile": k.QUANTILE}
    if buttons := [
        Button(label, forget_question.order(key.name), "quiet") for label, key in asked.items() if key in scenario
    ]:
        yield row(*buttons)
    if scenario.group.observed:
        yield Button("Predict the next results", f"{open_view.order('whatif')} {open_question.order('predict')}")


def _sequence(controls: Controls) -> Iterator[Widget]:
    state = controls.state
    family, group = state.scenario.family, state.scenario.group
    if not family.data.adding:
        return
    yield from _file_steps(controls)
    if family.data.nested:
        yield row(
            Button("Add a success", observe.order(1), repeats=True),
            Button("Add a failure", observe.order(0), repeats=True),
        )
    else:
        known = family.data.known_mean
        if known:
            yield controls.box(known)
        yield row(controls.box(k.OBSERVATION), Button("Add", observe.order(), "primary", repeats=True))
        if known and group.observed and not family.data.tally.restated(group.data, Data(0, 0)):
            total, about = family.data.result.label.lower(), known.label.lower()
            yield Hint(f"The {total} was typed, so it stays as it is when the {about} changes.")
    yield controls.value_slider(k.TRUTH)
    if family.data.sample_sd:
        yield controls.slider(k.SUPPOSE_SD, "True SD")
    yield row(
        Button("Simulate one", simulate.order(), repeats=True),
        play_button(controls, simulate.order()),
        controls.box(k.SEED),
    )
    yield row(
        Button("Undo", undo.order(), enabled=bool(group.history), repeats=True),
        Button("Clear data", clear_data.order(), enabled=family.model.observed(group.entered)),
    )


def _file_steps(controls: Controls) -> Iterator[Widget]:
    steps = RowByRow(controls.state)
    if not len(steps):
        return
    rows, taken = steps.rows(len(steps)), steps.taken
    if taken is None:
        yield Button(f"Start again on your file's {rows:,} rows", f"{clear_data.order()} {go_to_row.order('next')}")
        return
    yield Hint(f"From your file: {steps.rows(taken):,} of {rows:,} rows added.")
    yield row(
        Button(
            "Next row" if rows == len(steps) else "Next rows",
            go_to_row.order("next"),
            enabled=taken < len(steps),
            repeats=True,
        ),
        play_button(controls, go_to_row.order("next"), "rows"),
        Button("Back", go_to_row.order("back"), enabled=taken > 0, repeats=True),
    )
