"""Elicit's controls, in the order in which an expert should meet them."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from explorer.base.formatting import number
from explorer.base.keys import Choice, Number
from explorer.scenario import fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.eliciting import (
    accept_feedback,
    add_quantile,
    clear_chips,
    drop_quantile,
    quantile_shortcut,
    show_example,
    use_chips,
    use_consensus,
    use_fit,
    use_pool,
    withdraw_acceptance,
)
from explorer.scenario.examples import plausible_range
from explorer.scenario.judgements import Unfinished
from explorer.scenario.methods import method_of
from explorer.scenario.scenario import Scenario
from explorer.views import panels
from explorer.views.compare_panel import groups_section
from explorer.views.controls import Controls, Span, round_span, section
from explorer.views.elicit import panel_controls
from explorer.views.widgets import Button, Chips, Hint, Pick, Widget, row


def sections(controls: Controls) -> list[Widget | None]:
    scenario = controls.scenario
    is_wanted, begun = controls.state.is_prior_wanted, fitting.is_begun(scenario.group.draft)
    steps: list[Widget | None] = [
        section(
            "extremes",
            "1. The extremes",
            Hint("First, what would astonish you? Give values that the truth is almost surely between."),
            *controls.asked_scale(),
            row(controls.box(k.LOWEST), controls.box(k.HIGHEST)),
            controls.check(k.HARD) if k.HARD.name in scenario.keys else None,
        ),
        section(
            "judgements",
            "2. Your judgements",
            row(
                controls.pick(k.METHOD, "menu", quiet=True),
                None if is_wanted else Button("Show an example", show_example.order(1), "quiet", enabled=not begun),
            ),
            *_judgements(controls),
            *_kind(controls),
        ),
        section(
            "use",
            "3. Check it, then use it",
            *_worth(controls),
            *_agreement(scenario, own=begun and not controls.examples),
            *_uses(controls, begun=begun),
            _use_chips(scenario),
        ),
        controls.folded("experts", "Pool several experts", lambda: panel_controls.experts(controls)),
        groups_section(controls),
        panels.names_section(controls),
    ]
    if is_wanted:  # Whoever wants the fit offers the way to use it.
        return steps[:2]
    return [*panel_controls.edit_notice(scenario), *steps]


def _kind(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    if scenario.model.has_nuisance:
        yield Hint("And how much do single measurements vary? Give SDs that you are 90% sure the true one is between.")
        yield row(controls.box(k.SD_LOW), controls.box(k.SD_HIGH))
        return
    with suppress(Unfinished):
        options = tuple(
            (name, f"Fit with: {label}") for name, label in fitting.suited_kinds(scenario.group.draft).items()
        )
        yield Pick(controls.name_of(k.FIT.name), k.FIT.label, options, scenario[k.FIT], "menu")


def _use_chips(scenario: Scenario) -> Widget | None:
    if k.CHIPS not in method_of(scenario.group.draft).answers or scenario.model.has_nuisance:
        return None
    return Button("Use the chips as they are", use_chips.order(), enabled=any(scenario.group.draft.chips))


def _worth(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    if key := scenario.family.data.known_sd:
        yield controls.box(key)
        what = "That of one measurement. " if scenario.family.data.needs_known_sd else ""
        yield Hint(f"{what}Give it to see how many {scenario.subject.sizes} the fit is worth.")


def _agreement(scenario: Scenario, *, own: bool) -> Iterator[Widget]:
    if records.is_accepted(scenario.group.draft):
        yield row(Hint("Feedback accepted.", "item"), Button("Withdraw", withdraw_acceptance.order(), "quiet"))
        return
    if k.AGREED in scenario:
        yield Hint("The judgements have changed since the feedback was accepted, so that has lapsed.")
    yield Button("I agree with the feedback statements", accept_feedback.order(), enabled=own)


def _uses(controls: Controls, *, begun: bool) -> list[Widget]:
    scenario, own = controls.scenario, not controls.examples
    panel = scenario.group.panel
    if scenario.group.being_edited:
        return [panel_controls.save_or_cancel(controls)]
    only_this = Button("Only this fit", use_fit.order(), enabled=own and begun)
    uses: list[Widget] = []
    if (consensus := panel.consensus) and consensus.belief:
        uses.append(Button("Use the consensus as the prior", use_consensus.order(), "primary"))
    look = "" if uses else "primary"
    if len(panel.experts) > 1:
        as_one = Button("As one distribution", use_pool.order("single"))
        pool = Button("Use the pool as the prior", use_pool.order("mixture"), look)
        averaged = Button(
            "Use the average of their quantiles", use_pool.order("averaged"), enabled=bool(panel.averaged)
        )
        return [*uses, pool, row(as_one, only_this), averaged]
    if panel.experts and not begun:
        return [*uses, Button("Use the expert's fit as the prior", use_pool.order("mixture"), look)]
    return [*uses, only_this] if uses else [Button("Use as the prior", use_fit.order(), look, enabled=own)]


def _judgements(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    draft = scenario.group.draft
    method, support = method_of(draft), scenario.model.support
    low, high = plausible_range(scenario)
    if math.isfinite(support[1]) and not draft.has_extremes:
        low, high = support
    span = round_span(low, high)
    if method.hint:
        yield Hint(method.hint)
    if principle := method.principles[not fitting.is_exact(draft)]:
        yield Hint(f"Many distributions agree with that. The fit is chosen {principle}.")
    for key in method.asks:
        if key is k.JUDGED:
            yield from _quantiles(controls, span)
        elif key is k.CHIPS:
            yield from _chips(controls)
        elif key is k.JUDGED_SD:
            yield controls.slider(k.JUDGED_SD, span=lambda: (span[2] / 2, (high - low) / 2, span[2] / 2))
        elif isinstance(key, Number):
            yield controls.slider(key, span=(lambda: span) if key in k.JUDGEMENTS else None)
        elif isinstance(key, Choice):
            yield controls.pick(key)


def _chips(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    draft = scenario.group.draft
    if not (bins_span := draft.bin_range):
        yield Hint("The chips go in bins between your extremes, so give those first.")
        return
    low, high = bins_span
    yield Hint("Stack chips in proportion to how likely each range is, here or on the chart.")
    edges = [number(edge, 3, spread=(high - low) / 10) for edge in draft.bin_edges]
    bins = zip(pairwise(edges), draft.chips, strict=True)
    middle = math.sqrt(low * high) if scenario.model.is_ratio else (low + high) / 2
    ends = (edges[0], number(middle, 3, spread=high - low), edges[-1])
    yield Chips(controls.name_of(k.CHIPS.name), tuple((f"{a} to {b}", int(count)) for (a, b), count in bins), ends)
    if bins_span != draft.extremes:
        yield Hint("The chips stay where you put them. Clear them for bins between your new extremes.")
    yield Button("Clear the chips", clear_chips.order(), "quiet", enabled=any(draft.chips))


def _quantiles(controls: Controls, span: Span) -> Iterator[Widget]:
    rows = controls.example(k.JUDGED, None) or controls.scenario[k.JUDGED]
    for place, (_, value) in enumerate(rows):
        chance, box = (controls.cell(k.JUDGED, place, index) for index in (0, 1))
        yield controls.placed(box, (k.JUDGED, place), lambda: span, value, chance._replace(quiet=True))
    shortcuts = (("Quartiles", "quartiles"), ("Tertiles", "tertiles"), ("5% and 95%", "tails"))
    yield row(*(Button(label, quantile_shortcut.order(name)) for label, name in shortcuts))
    yield row(
        Button("Add a quantile", add_quantile.order(), "quiet"),
        Button("Remove the last", drop_quantile.order(len(rows) - 1), "quiet", enabled=len(rows) > 2),
    )
