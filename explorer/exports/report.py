"""The prior justification: one HTML file, built from the views that apply."""

import base64
import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from explorer import __version__, judgements, link, views
from explorer import settings as s
from explorer.charts.figure import render
from explorer.errors import InputError
from explorer.examples import example, is_answered
from explorer.formatting import chance, counted, listed, number, percent, rounded
from explorer.scenario import Scenario
from explorer.stats.mixture import Belief
from explorer.stats.summary import summarise
from explorer.views import wording
from explorer.views.plan import convincing_result, planned
from explorer.views.sheet import Notes, Table
from explorer.views.table_html import table_html

_TEMPLATES = Environment(loader=PackageLoader("explorer.exports"), autoescape=True, undefined=StrictUndefined)
_POOLED = "the linear pool"
_HOW = {
    "quantiles": "quantiles",
    "mode": "the most likely value and a tail probability",
    "interval": "an interval, by maximum entropy",
    "moments": "a mean and standard deviation",
    "roulette": "a histogram of chips (the roulette method)",
}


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
        methods=" ".join(_methods(scenario)),
        date=datetime.date.today().isoformat(),
        version=__version__,
        address=address if address.startswith(("http://", "https://")) else "",
        link=link.write(scenario, leave_out=(s.ROOM.name, s.LESSON.name, s.STEP.name, s.ANSWER.name)),
    )


def _with_method_used(scenario: Scenario) -> Scenario:
    """After fitting the prior, someone may have glanced at another method and its example answers."""
    if scenario[s.METHOD] and not _origin(scenario):
        for method in s.METHOD.options:
            if is_answered(scenario, method) and _origin(tried := link.changed(scenario, {s.METHOD.name: method})):
                return tried
    return scenario


def _parts(scenario: Scenario) -> Iterator[Part]:
    def part(title: str, lead: str = "", **changes: Any) -> Part:
        return _part(title, link.changed(scenario, changes), lead)

    yield part("The prior", _worth(scenario), view="explore", posterior=scenario.observed, history=None)
    method = scenario[s.METHOD]
    if scenario.experts or (method and (_origin(scenario) or is_answered(scenario, method))):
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
    if _is_planned(scenario):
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
    origin = _origin(scenario)
    if len(scenario.experts) > 1 and _POOLED not in origin:
        return "These experts' fits were recorded, but the prior above is not their pool."
    return "" if origin else "These judgements were recorded, but the prior above is not their fit."


def _worth(scenario: Scenario) -> str:
    size = counted(rounded(wording.sample_size(scenario, scenario.prior), 3), scenario.sizes_name)
    definition = wording.sample_size_definition(scenario)
    prior = f"The prior for the {scenario.parameter_name} is {scenario.prior}"
    return f"{prior}. Its equivalent sample size is {size} ({definition})."


def _is_planned(scenario: Scenario) -> bool:
    return s.THRESHOLD in scenario and s.FUTURE in scenario


def _origin(scenario: Scenario) -> str:
    """How the stated prior came about, if the scenario itself shows it."""
    family, stated = scenario.family, scenario.stated_prior

    def is_stated(belief: Any) -> bool:
        ours, theirs = np.ravel(family.to_rows(stated)), np.ravel(family.to_rows(belief))
        return ours.shape == theirs.shape and bool(np.allclose(ours, theirs, rtol=1e-4, atol=0))

    if scenario.form.name == "quantiles":
        points = listed(f"{percent(p)} below {number(x, 6)}" for p, x in scenario[scenario.form.keys[0]])
        return f"It was fitted to the judgements {points}."
    if scenario.experts:
        pool = judgements.pooled(scenario).active
        if is_stated(pool) or is_stated(family.reduced(pool)):
            matched = "" if is_stated(pool) else ", reduced to one distribution with the same mean and SD"
            return f"It is {_POOLED} of {counted(len(pool.parts), 'experts')}' fitted judgements{matched}."
    try:
        if scenario[s.METHOD] and is_stated(judgements.fit(scenario).prior):
            how = _HOW[scenario[s.METHOD]]
            return f"It was elicited by stating plausible extremes and then {how}, for the {scenario.asked_name}."
    except InputError:
        pass  # the judgements' own section gives the reason
    return ""


def _methods(scenario: Scenario) -> Iterator[str]:
    prior = scenario.prior
    stated = scenario.stated_prior
    order = (
        ""
        if len(scenario.family.to_rows(stated)) > 3
        else f" (parameters: {listed(scenario.family.kind.parameter_names)})"
    )
    scale = scenario.asked_scale
    yield f"We used {stated}{order} as the prior for the {scenario.parameter_name}."
    if scale.name != "natural":
        yield f"The {scenario.asked_name} is {scale.axis.rpartition(', ')[2].format(scenario.parameter_name)}."
    if origin := _origin(scenario):
        yield origin
    if scenario[s.ROBUST]:
        vague = scenario.family.vague(float(stated.mean), scenario.data.known)
        yield f"For robustness it was mixed with a vague component, {vague}, of weight {number(scenario[s.ROBUST])}."
    if prior.proper:
        yield (
            f"The prior gives {_figures(scenario, prior)}, and has an equivalent sample size of "
            f"{number(wording.sample_size(scenario, prior), 3)} ({wording.sample_size_definition(scenario)})."
        )
    else:
        yield "This prior is improper."
    yield f"The likelihood is {scenario.family.words.likelihood.format(known=number(scenario.data.known, 6))}."
    if _is_planned(scenario):
        yield from _plan(scenario)
    if scenario.observed and scenario.posterior.proper:
        yield (
            f"With the data, {scenario.describe(scenario.data)}, the posterior is {scenario.posterior}, which gives "
            f"{_figures(scenario, scenario.posterior)}."
        )
        if s.THRESHOLD in scenario:
            verdict = "reaches" if scenario.conclusion.holds(scenario.posterior) else "falls short of"
            yield (
                f"The posterior probability that {wording.claim(scenario)} is "
                f"{chance(float(scenario.conclusion.probability(scenario.posterior)), 4)}, which {verdict} the "
                f"{wording.stated_percent(scenario[s.CERTAINTY])} required."
            )


def _figures(scenario: Scenario, belief: Belief) -> str:
    summary = summarise(scenario.asked_scale.view(belief), scenario[s.MASS], scenario[s.INTERVAL])
    name = wording.centre_name(scenario)
    kind = "highest-density" if scenario[s.INTERVAL] == "hdi" else "equal-tailed"
    return (
        f"the {scenario.asked_name} a {name} of {wording.figure(summary, name, getattr(summary, name), 3)} and a "
        f"{wording.stated_percent(scenario[s.MASS])} {kind} interval of {wording.interval_text(summary, 3)}"
    )


def _plan(scenario: Scenario) -> Iterator[str]:
    yield (
        f"We will conclude that {wording.claim(scenario)} if the posterior probability of that is at least "
        f"{wording.stated_percent(scenario[s.CERTAINTY])}."
    )
    try:
        plan = planned(scenario)
    except InputError:
        return  # the plan's own section gives the reason
    source = f"the design prior {scenario.design_prior}" if scenario[s.DESIGN] else "the prior"
    size = counted(plan.size, scenario.sizes_name)
    if plan.critical is None:
        yield f"No result of the planned {size} can meet this rule."
    else:
        yield (
            f"In the planned {size}, {convincing_result(scenario, plan)} will meet this rule, which under {source} "
            f"has probability {chance(plan.assurance)} (the assurance)."
        )
