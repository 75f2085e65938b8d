"""The prior justification: one HTML file, built from the views that apply."""

import base64
import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from explorer import __version__, link, views
from explorer import settings as s
from explorer.charts.figure import render
from explorer.examples import example, is_answered
from explorer.exports.methods import POOLED, origin_of, sentences
from explorer.scenario import Scenario
from explorer.views import wording
from explorer.views.sheet import Notes, Table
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
    scenario = _with_method_used(scenario)
    return _TEMPLATES.get_template("report.html").render(
        name=scenario.asked_name,
        rationale=scenario[s.RATIONALE],
        parts=list(_parts(scenario)),
        methods=" ".join(sentences(scenario)),
        date=datetime.date.today().isoformat(),
        version=__version__,
        address=address if address.startswith(("http://", "https://")) else "",
        link=link.write(scenario, leave_out=(s.ROOM.name, s.LESSON.name, s.STEP.name, s.ANSWER.name)),
    )


def _with_method_used(scenario: Scenario) -> Scenario:
    """After fitting the prior, someone may have glanced at another method and its example answers."""
    if scenario[s.METHOD] and not origin_of(scenario):
        for method in s.METHOD.options:
            if is_answered(scenario, method) and origin_of(tried := link.changed(scenario, {s.METHOD.name: method})):
                return tried
    return scenario


def _parts(scenario: Scenario) -> Iterator[Part]:
    def part(title: str, lead: str = "", **changes: Any) -> Part:
        return _part(title, link.changed(scenario, changes), lead)

    yield part("The prior", _worth(scenario), view="explore", posterior=scenario.observed, history=None)
    method = scenario[s.METHOD]
    if scenario.experts or (method and (origin_of(scenario) or is_answered(scenario, method))):
        yield part("The judgements and their fit", _unused(scenario), view="elicit")
    supposed = scenario.observed or s.SUPPOSE in scenario
    if scenario.prior.proper:
        # Without the supposed value that the view would invent as an example.
        sized = link.changed(scenario, {s.FUTURE.name: scenario.values.get(s.FUTURE.name, example(scenario, s.FUTURE))})
        asked = replace(sized, values={**sized.values, s.VIEW.name: "whatif", s.QUESTION.name: "predict"})
        yield _part("What the prior predicts", asked)
    if s.SUPPOSE in scenario and s.THRESHOLD in scenario:
        yield part("The tipping point", view="whatif", question="tipping")
    if supposed and s.THRESHOLD in scenario:
        yield part("Sensitivity to the prior", view="whatif", question="strength")
    if scenario.has_plan:
        yield part("The study plan", view="plan", curve="assurance")
        if (curve := scenario[s.CURVE]) != "assurance":
            yield part(f"The study plan: {s.CURVE.options[curve].lower()}", view="plan")


def _part(title: str, scenario: Scenario, lead: str = "") -> Part:
    sheet = views.show(scenario)
    if sheet.problem:
        return Part(title, sheet.problem, "", "", [], [])
    figure = base64.b64encode(render(sheet.charts, "svg")).decode()
    tables = [Markup(table_html(block)) for block in sheet.blocks if isinstance(block, Table)]
    defines_terms = scenario[s.VIEW] in ("whatif", "plan")  # the other views' notes are about using the page
    blocks = (block for block in sheet.blocks if defines_terms and isinstance(block, Notes) and block.title)
    notes = [note for block in blocks for note in block.items]
    return Part(title, f"{lead} {sheet.sentence}".strip(), sheet.charts[0].description, figure, tables, notes)


def _unused(scenario: Scenario) -> str:
    origin = origin_of(scenario)
    if len(scenario.experts) > 1 and POOLED not in origin:
        return "These experts' fits were recorded, but the prior above is not their pool."
    return "" if origin else "These judgements were recorded, but the prior above is not their fit."


def _worth(scenario: Scenario) -> str:
    size = wording.worth(scenario, scenario.prior)
    definition = wording.sample_size_definition(scenario)
    prior = f"The prior for the {scenario.parameter_name} is {scenario.prior}"
    return f"{prior}. Its equivalent sample size is {size} ({definition})."
