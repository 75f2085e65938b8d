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
from explorer.exports.paragraph import sentences
from explorer.exports.sections import PARAGRAPH, included_sections, known_matters
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.origin import origin_of
from explorer.scenario.scenario import Scenario
from explorer.views import wording
from explorer.views.curves import Curves
from explorer.views.explore import sheet as explore_sheet
from explorer.views.groups.explore import EXPLORE_TWO
from explorer.views.sheet import Notes, Row, Table
from explorer.views.table_html import table_html
from explorer.views.view import Passage

_OF_ONE = {key.name for key in (k.PINS, k.NEAREST, k.RANGE, k.NULL, k.QUANTILE)}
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
    groups = scenario.both if scenario.b_form else (scenario,)
    origins = [origin_of(each) for each in groups]
    known = known_matters(scenario, chosen)
    passages = [_prior(each, known) for each in groups]
    passages += (
        [Passage("The contrast", "", EXPLORE_TWO.sheet(scenario, Steady()), with_notes=True)] if scenario.b_form else []
    )
    passages += [each for section in chosen for each in section.passages(scenario)]
    return _TEMPLATES.get_template("report.html").render(
        name=scenario.asked_name,
        rationale=scenario[k.RATIONALE],
        parts=_without_repeats(map(_part, passages)),
        methods=" ".join(sentences(scenario, origins, chosen, known)) if PARAGRAPH in chosen else "",
        date=datetime.date.today().isoformat(),
        version=VERSION,
        address=address if address.startswith(("http://", "https://")) else "",
        link=link.write(scenario, leave_out=(k.LESSON.name, k.STEP.name, k.ANSWER.name)),
    )


def _prior(scenario: Scenario, known: bool) -> Passage:
    lead = f"The prior for the {scenario.parameter_name} is {scenario.prior}."
    if scenario.group.sample_size(scenario.prior) is None:
        lead += f" {wording.no_sample_size(scenario)}"
    elif known:
        size, definition = (
            wording.worth(scenario, scenario.prior),
            wording.sample_size_definition(scenario, scenario.prior),
        )
        lead += f" Its equivalent sample size is {size} ({definition}){wording.by_elir(scenario, scenario.prior)}."
    shown = scenario.showing(posterior=scenario.observed, history=())
    if scenario.b_form:  # pins and questions belong to the page of one group
        shown = replace(shown, values={name: value for name, value in shown.values.items() if name not in _OF_ONE})
    sheet = explore_sheet.show(shown, Steady(), Curves.of(shown), with_sample_size=known)
    if scenario.form in scenario.family.priors.other_forms[:2]:  # drawn or discrete, which its name does not define
        points = [Row([number(value, 6), number(height, 6)]) for value, height in scenario[scenario.form.keys[0]]]
        sheet.blocks = [*sheet.blocks, Table("The prior's points, as given", ["Value", "Height"], points)]
    return Passage(f"The prior for {scenario.group_name}" if scenario.b_form else "The prior", lead, sheet)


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
