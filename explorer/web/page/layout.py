"""A sheet and the page's navigation as HTML fragments, each named after the slot it fills."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any

from explorer import views
from explorer.base.formatting import number
from explorer.charts import svg
from explorer.charts.chart import Chart
from explorer.families import FAMILIES
from explorer.families.family import Family
from explorer.scenario import drafts
from explorer.scenario import link_keys as k
from explorer.scenario.actions.eliciting import adopt
from explorer.scenario.actions.groups import choosing
from explorer.scenario.actions.page import open_view, zoom
from explorer.scenario.family_keys import own_views
from explorer.scenario.link_names import name_in_link
from explorer.scenario.origin import KINDS
from explorer.scenario.scenario import Scenario
from explorer.views import wording
from explorer.views.elicit import ELICIT
from explorer.views.explore import CLASS
from explorer.views.sheet import Block, Notes, Offer, Sheet, Table
from explorer.views.table_html import table_html
from explorer.views.view import View, labelled
from explorer.views.widgets import Button
from explorer.web.page.templating import macro
from explorer.web.page.widget_html import Fragments, emit

Size = tuple[int, int]
_WIDE = 640  # from here, explorer.css puts two charts in a row
_IN_HEADER = 3


def navigation(scenario: Scenario) -> Fragments:
    return _navigation(scenario.family, views.view_of(scenario))


@lru_cache(maxsize=128)
def _navigation(family: Family, view: View) -> Fragments:
    # Siblings share the entry of the first.
    families = [each for each in FAMILIES.values() if each.name not in each.siblings[1:]]
    current = family.siblings[0] if family.siblings else family.name
    names = {name: label for name, label in k.VIEW.options.items() if name != CLASS.tab} | own_views(family)
    tabs = {open_view.order(name): label for name, label in names.items()}
    topic = view.topic if view.topic and (view.topic[0] is not k.SOURCE or family.priors.earlier) else (None, "")
    twin = family.twin if family not in families[:_IN_HEADER] else ""  # which stands for it in the header
    return {
        "apps": macro("page", "apps")(families[:_IN_HEADER], families[_IN_HEADER:], current, own_views, twin),
        "tabs": macro("page", "tabs")(tabs, view.order, *topic),
    }


def chart_sizes(count: int, size: Size) -> list[Size]:
    """Two charts share the stage. With more, the first has it and the rest go beside or below."""
    width, height = size
    if count == 2:
        return [(width // 2, height)] * 2 if width >= _WIDE else [size] * 2
    return [size, *[(width // 2 if width >= _WIDE else width, 170)] * (count - 1)]


def _in_order(sheet: Sheet, size: Size) -> Sequence[Chart]:
    return sheet.charts[::-1] if sheet.leads_with_last and size[0] < _WIDE else sheet.charts


def sheet_fragments(sheet: Sheet, size: Size, *, swept: bool) -> Fragments:
    """While the first chart is `swept`, the browser draws it."""
    charts = list(zip(_in_order(sheet, size), chart_sizes(len(sheet.charts), size), strict=False))
    on_stage = 2 if len(charts) == 2 and size[0] >= _WIDE else 1
    slots = {"more-charts": charts[on_stage:], **({} if swept and on_stage == 1 else {"chart": charts[:on_stage]})}
    fragments = {
        **{slot: "".join(svg.draw(chart, *each) for chart, each in drawn) for slot, drawn in slots.items()},
        "offer": emit(_zoom_button(sheet.zoom), {}) if sheet.zoom else "",
        "sentence": escape(sheet.sentence) + (f" {emit(_offer_button(sheet.offer), {})}" if sheet.offer else ""),
        "blocks": "".join(f'<div id="block-{place}" data-slot></div>' for place in range(len(sheet.blocks))),
    }
    return fragments | {f"block-{place}": _block(block) for place, block in enumerate(sheet.blocks)}


def read_out(sheet: Sheet, size: Size, pointer: float | None) -> str:
    if pointer is None or not sheet.charts:
        return ""
    width, height = chart_sizes(len(sheet.charts), size)[0]
    place = min(int(pointer * size[0] / width), size[0] // width - 1)
    values = svg.read_out(_in_order(sheet, size)[place], width, height, pointer * size[0] / width - place)
    return "<span></span>" * place + values + "<span></span>" * (size[0] // width - 1 - place)


def alerts(problems: list[str], prompt: str, *, dismissible: bool) -> str:
    """A `prompt` says what comes next, where nothing is wrong."""
    return macro("page", "alerts")(problems[:5], prompt, dismissible) if problems or prompt else ""


def notices(scenario: Scenario, examples: Mapping[str, Any]) -> str:
    """Say what on the page is only an example, and what in Elicit is not yet the prior."""
    return _example_notice(scenario, examples) + "".join(map(_draft_notice, scenario.for_each_group))


def _example_notice(scenario: Scenario, examples: Mapping[str, Any]) -> str:
    if examples and ELICIT.is_open(scenario):
        return macro("page", "examples")("These judgements are not yours", True)
    said = [f"{labelled(scenario, name)} {number(value, 6)}" for name, value in examples.items()]
    groups = views.view_of(scenario).with_example_prior(scenario)
    is_shared = len(groups) == 2 and groups[1].follows
    for group in groups[:1] if is_shared else groups:
        whose = "" if is_shared else wording.for_group(scenario.choosing(group))
        defaults = [key for key in group.form.keys if key not in group]
        if len(defaults) < len(group.form.keys):
            said += [f"{key.label}{whose} {number(group[key], 6)}" for key in defaults]
        elif name_in_link(group.place, defaults[0].name) not in examples:
            said.append(f"Prior{whose} {group.prior}")
    return macro("page", "examples")(", ".join(said), False) if said else ""


def _draft_notice(scenario: Scenario) -> str:
    group = scenario.group
    is_being_made = scenario[k.VIEW] == ELICIT.tab and not (group.origin or group.rests_on_studies)
    if is_being_made or CLASS.is_open(scenario) or scenario[k.LESSON] or not (kind := drafts.unused(scenario)):
        return ""
    source = KINDS.get(kind, "earlier studies")
    text = f"The {source} in Elicit give a different prior{wording.for_group(scenario)} from the one in use."
    order = adopt.order(kind)
    return macro("page", "unused_draft")(text, f"{choosing(group)} {order}" if scenario.has_two_groups else order)


def _offer_button(offer: Offer) -> Button:
    return Button(offer.label, offer.order, "quiet")


def _zoom_button(curve: str) -> Button:
    return Button("Zoom out" if curve == k.ZOOM.default else "Zoom to the peak", zoom.order(curve))


def _block(block: Block) -> str:
    if isinstance(block, Table):
        return table_html(block)
    return _notes(block) if isinstance(block, Notes) else macro("page", "step")(block)


@lru_cache(maxsize=64)
def _notes(notes: Notes) -> str:
    return macro("page", "notes")(notes)
