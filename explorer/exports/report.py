"""The prior justification: one HTML file, built from what was given."""

import base64
import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from explorer.base.formatting import number
from explorer.base.version import VERSION
from explorer.charts.figure import render
from explorer.charts.steady import Steady
from explorer.exports.paragraph import sentences, unconfirmed
from explorer.exports.sections import PARAGRAPH, included_sections
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario
from explorer.views import wording
from explorer.views.explore import sheet as explore_sheet
from explorer.views.groups.explore import EXPLORE_TWO
from explorer.views.sheet import Notes, Row, Table
from explorer.views.table_html import table_html
from explorer.views.view import Passage

_OF_ONE = names(k.PINS, k.NEAREST, k.RANGE, k.NULL, k.QUANTILE)
_TEMPLATES = Environment(loader=PackageLoader("explorer.exports"), autoescape=True, undefined=StrictUndefined)


@dataclass
class Part:
    title: str
    text: str
    description: str
    figure: str
    tables: list[Markup]
    notes: list[str]


def report(scenario: Scenario, address: str) -> str:
    chosen = included_sections(scenario)
    passages = [_prior(each) for each in scenario.for_each_group]
    if scenario.has_two_groups:
        passages.append(Passage("The contrast", "", EXPLORE_TWO.sheet(scenario, Steady()), with_notes=True))
    passages += [each for section in chosen for each in section.passages(scenario)]
    return _TEMPLATES.get_template("report.html").render(
        name=scenario.subject.name_on(scenario.subject.named_scale),
        rationales={wording.for_group(each): each[k.RATIONALE] for each in scenario.for_each_group},
        parts=_without_repeats(map(_part, passages)),
        methods=" ".join(sentences(scenario, chosen)) if PARAGRAPH in chosen else "",
        unconfirmed=unconfirmed(scenario),
        date=datetime.date.today().isoformat(),
        version=VERSION,
        address=address if address.startswith(("http://", "https://")) else "",
        link=link.write(scenario, leave_out=names(k.LESSON, k.STEP, k.ANSWER)),
    )


def _prior(scenario: Scenario) -> Passage:
    group = scenario.group
    scale, stated = scenario.as_stated(group.prior)
    quantity = group.subject.name_on(scale)
    lead = f"The prior for the {quantity} is {stated}."
    if group.has_example_prior:
        lead = f"No prior for the {quantity} has been chosen. The app's example is {stated}."
    if group.analysis.sample_size(group.prior) is None:
        lead += f" {wording.no_sample_size(scenario)}"
    elif wording.has_sample_sizes(group):
        size, definition = wording.worth(scenario, group.prior), wording.sample_size_definition(scenario, group.prior)
        lead += f" Its equivalent sample size is {size} ({definition}){wording.by_elir(scenario, group.prior)}."
    hidden = _OF_ONE if scenario.has_two_groups else ()  # Pins and questions belong to the page of one group.
    shown = scenario.showing(posterior=group.observed, history=None, **dict.fromkeys(hidden))
    if k.SCALE not in scenario and not (shown.asked_range or k.NULL in shown):  # Those two are on the chart's scale.
        shown = shown.showing(scale=scenario.chosen_priors.scale.name)
    sheet = explore_sheet.show(shown, Steady())
    if group.form in group.priors.other_forms[:2]:  # It is drawn or discrete, so its name does not define it.
        points = [Row([number(value, 6), number(height, 6)]) for value, height in group[group.form.keys[0]]]
        sheet.blocks = [*sheet.blocks, Table("The prior's points, as given", ["Value", "Height"], points)]
    return Passage(f"The prior{wording.for_group(scenario)}", lead, sheet)


def _part(passage: Passage) -> Part:
    if not (sheet := passage.sheet):
        return Part(passage.title, passage.lead, "", "", [], [])
    figure = base64.b64encode(render(sheet.charts, "svg")).decode()
    tables = [Markup(table_html(block)) for block in sheet.blocks if isinstance(block, Table)]
    blocks = (block for block in sheet.blocks if passage.with_notes and isinstance(block, Notes) and block.title)
    notes = [note for block in blocks for note in block.items]
    text = f"{passage.lead} {sheet.sentence}".strip()
    return Part(passage.title, text, sheet.charts[0].description, figure, tables, notes)


def _without_repeats(parts: Iterable[Part]) -> list[Part]:
    """Plan's curves share a table and its notes."""
    found: list[Part] = []
    for part in parts:
        is_same = any(part.tables and (part.tables, part.notes) == (each.tables, each.notes) for each in found)
        found.append(replace(part, tables=[], notes=[]) if is_same and part.notes else part)
    return found
