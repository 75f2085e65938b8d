"""The controls for a panel: adding, editing and ordering its experts, and its consensus."""

from collections.abc import Iterator

from explorer.base.row_keys import Rows
from explorer.scenario import drafts, fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.actions.experts import (
    add_consensus,
    add_expert,
    cancel_edit,
    drop_consensus,
    drop_expert,
    edit_expert,
    kept_for,
    raise_expert,
    save_expert,
)
from explorer.scenario.panel import CONSENSUS
from explorer.scenario.scenario import Scenario
from explorer.views import panels
from explorer.views.controls import Controls, section
from explorer.views.widgets import Button, Hint, Widget, row

_LISTED_EXPERTS = 12  # and any others whose judgements are kept


def edit_notice(scenario: Scenario) -> Iterator[Widget]:
    group = scenario.group
    if not (whose := group.being_edited):
        return
    draft = records.read_or_blank(scenario[k.DRAFT], group.draft)
    is_waiting = fitting.by_each_method(draft) or any(
        key in draft for key in (k.LOWEST, k.HIGHEST, k.SD_LOW, k.SD_HIGH)
    )
    yield section(
        "editing",
        f"Editing the judgements of {group.panel.name_of(whose)}",
        None if group.panel.text_of(whose) else Hint("Only a fit was kept. Saving judgements replaces it."),
        Hint("What was in the boxes is kept, and comes back when you save or cancel.") if is_waiting else None,
    )


def save_or_cancel(controls: Controls) -> Widget:
    ask = "Discard these changes? Back undoes that." if drafts.has_unsaved_changes(controls.scenario.group) else ""
    return row(
        Button("Save the changes", save_expert.order(), "primary", not controls.examples, confirm=_losing(controls)),
        Button("Cancel", cancel_edit.order(), confirm=ask),
    )


def experts(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    panel = scenario.group.panel
    key, edited = scenario.keys[k.EXPERTS.name], scenario.group.being_edited
    assert isinstance(key, Rows)
    can_add, ask = not (controls.examples or edited), _losing(controls)
    yield Button("Add this fit as an expert", add_expert.order(), enabled=can_add, confirm=ask)
    yield Hint("That keeps their judgements, and empties the boxes for the next expert.")
    if not panel.is_empty:
        yield controls.check(k.HIDE_EXPERTS)
    said = [expert.said for expert in panel.experts]
    listed = [place for place, text in enumerate(said) if text or place < _LISTED_EXPERTS]
    for place in listed:
        name, whose = panel.experts[place].name, str(place + 1)
        yield row(controls.text_box(f"expert_names.{place}", f"Name {whose}", name), controls.cell(key, place, 0))
        yield row(
            _edit(whose, edited, f"expert {whose}"),
            Button("Move up", raise_expert.order(place), "quiet", place > 0, f"Move up expert {whose}"),
            panels.remove(drop_expert.order(place), f"Remove expert {whose}")._replace(enabled=whose != edited),
        )
    if len(said) > len(listed):
        yield Hint(f"And {len(said) - len(listed)} more.")
    if k.CONSENSUS in scenario:
        yield row(
            Hint("The group's consensus", "item"),
            _edit(CONSENSUS, edited, "the consensus"),
            panels.remove(drop_consensus.order(), "Remove the consensus")._replace(enabled=edited != CONSENSUS),
        )
    elif panel.experts:
        yield Button("Record this fit as the consensus", add_consensus.order(), enabled=can_add, confirm=ask)
        yield Hint("For one set of judgements that the group agrees on, once they have seen each other's.")


def _edit(whose: str, edited: str, spoken: str) -> Button:
    if whose == edited:
        return Button("Being edited above", edit_expert.order(whose), "quiet", enabled=False)
    return Button("Edit", edit_expert.order(whose), spoken=f"Edit {spoken}")


def _losing(controls: Controls) -> str:
    """A record is on one scale, so it cannot hold what was left on another."""
    scales = [scale.label for scale in controls.scenario.family.judged_scales if kept_for(controls.state, scale.name)]
    if not scales:
        return ""
    return f"The answers kept for {' and '.join(scales)} do not convert, so they will be dropped. Back undoes that."
