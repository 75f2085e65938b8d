"""The prior justification: one HTML file, built from what was given."""

import base64
import datetime
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from explorer import views
from explorer.base.errors import InputError
from explorer.base.version import VERSION
from explorer.charts.axis import Steady
from explorer.charts.figure import render
from explorer.exports.methods import Origin, origin_of, sentences
from explorer.exports.sections import Section, included_sections, known_matters
from explorer.scenario import judgements, link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.views import elicit, explore, wording
from explorer.views.sheet import Notes, Sheet, Table
from explorer.views.table_html import table_html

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
    origin = origin_of(scenario)
    known = known_matters(scenario, chosen)
    parts = [_prior(scenario, known), *(part for section in chosen for part in _parts(section, scenario, origin))]
    names = {section.name for section in chosen}
    return _TEMPLATES.get_template("report.html").render(
        name=scenario.asked_name,
        rationale=scenario[k.RATIONALE],
        parts=parts,
        methods=" ".join(sentences(scenario, origin, names, known)) if "methods" in names else "",
        date=datetime.date.today().isoformat(),
        version=VERSION,
        address=address if address.startswith(("http://", "https://")) else "",
        link=link.write(scenario, leave_out=(k.ROOM.name, k.LESSON.name, k.STEP.name, k.ANSWER.name)),
    )


def _prior(scenario: Scenario, known: bool) -> Part:
    lead = f"The prior for the {scenario.parameter_name} is {scenario.prior}."
    if known:
        size, definition = wording.worth(scenario, scenario.prior), wording.sample_size_definition(scenario)
        lead += f" Its equivalent sample size is {size} ({definition})."
    shown = scenario.showing(posterior=scenario.observed, history=())
    return _part("The prior", explore.show(shown, Steady(), with_sample_size=known), lead)


def _parts(section: Section, scenario: Scenario, origin: Origin) -> Iterator[Part]:
    if section.name == "judgements":
        methods = sorted(judgements.methods_begun(scenario), key=lambda method: method != origin.method)
        for method in methods:
            title = f"{section.title}: {k.METHOD.options[method].lower()}" if len(methods) > 1 else section.title
            lead = "" if method == origin.method else _unused(scenario.showing(method=method))
            yield _answered(title, scenario.showing(view="elicit", method=method, experts=()), lead)
    elif section.name == "experts":
        lead = "" if origin.pooled else "These experts' fits were recorded, but the prior is not their pool."
        yield _part(section.title, elicit.panel(scenario, Steady()), lead)
    elif section.view:
        yield _answered(section.title, scenario.showing(**section.view), "", with_notes=True)


def _unused(scenario: Scenario) -> str:
    with suppress(InputError):
        fitted = str(judgements.fit(scenario).prior)
        if whose := [name for name, _, belief in scenario.experts if str(belief) == fitted]:
            return f"These are the judgements of {whose[-1]}."
    return "These judgements were recorded, but the prior is not their fit."


def _answered(title: str, scenario: Scenario, lead: str, *, with_notes: bool = False) -> Part:
    try:
        return _part(title, views.answered(scenario), lead, with_notes=with_notes)
    except InputError as error:
        said = judgements.as_stated(scenario) if scenario[k.VIEW] == "elicit" else ""
        return Part(title, f"{said} {error}".strip(), "", "", [], [])


def _part(title: str, sheet: Sheet, lead: str, *, with_notes: bool = False) -> Part:
    """The notes of What if and Plan define terms; those of the other views are about using the page."""
    figure = base64.b64encode(render(sheet.charts, "svg")).decode()
    tables = [Markup(table_html(block)) for block in sheet.blocks if isinstance(block, Table)]
    blocks = (block for block in sheet.blocks if with_notes and isinstance(block, Notes) and block.title)
    notes = [note for block in blocks for note in block.items]
    return Part(title, f"{lead} {sheet.sentence}".strip(), sheet.charts[0].description, figure, tables, notes)
