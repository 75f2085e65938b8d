"""Elicit: from someone's judgements, or a panel's, to a prior."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from explorer.base.errors import InputError
from explorer.base.keys import Key
from explorer.charts.steady import Steady
from explorer.scenario import fitting
from explorer.scenario import link_keys as k
from explorer.scenario.origin import Origin
from explorer.scenario.scenario import Scenario
from explorer.views.elicit import controls, sheet
from explorer.views.view import Passage, ReportSection, View


def _example_judgements(scenario: Scenario, requested: bool) -> list[Key[Any]]:
    """They would anchor an expert, so they come only on request, and never beside real ones."""
    if not requested or scenario.method in fitting.methods_begun(scenario):
        return []
    ends: list[Key[Any]] = [k.LOWEST, k.HIGHEST]
    if scenario.model.has_nuisance and k.SD_LOW not in scenario and k.SD_HIGH not in scenario:
        ends += [k.SD_LOW, k.SD_HIGH]
    return [*(key for key in ends if key not in scenario), *scenario.method.answers]


def _judgement_passages(scenario: Scenario, origin: Origin) -> Iterator[Passage]:
    methods = sorted(fitting.methods_begun(scenario), key=lambda method: method is not origin.method)
    heading = k.REPORT["judgements"].label
    for method in methods:
        judged = scenario.showing(method=method.name)
        title = f"{heading}: {method.label.lower()}" if len(methods) > 1 else heading
        as_given = "" if origin.is_fit else "The chips themselves are the prior. The fit below was not used."
        lead = as_given if method is origin.method else _why_unused(judged)
        try:
            yield Passage(title, lead, ELICIT.answered(judged.showing(experts=())))
        except InputError as error:
            yield Passage(title, f"{fitting.as_stated(judged)} {error}")


def _why_unused(scenario: Scenario) -> str:
    with suppress(InputError):
        fitted = str(fitting.fitted_prior(scenario))
        if whose := [name for name, _, belief in scenario.experts if str(belief) == fitted]:
            return f"These are the judgements of {whose[-1]}."
    return "These judgements were recorded, but the prior is not their fit."


def _expert_passages(scenario: Scenario, origin: Origin) -> Iterator[Passage]:
    lead = "" if origin.pooled else "These experts' fits were recorded, but the prior is not their pool."
    yield Passage(k.REPORT["experts"].label, lead, sheet.panel(scenario, Steady()))


ELICIT: View = View(
    tab="elicit",
    controls=controls.sections,
    sheet=sheet.show,
    rests_on_data=False,
    may_use=_example_judgements,
    report=(
        ReportSection(
            k.REPORT["judgements"],
            lacks=lambda scenario: "" if fitting.methods_begun(scenario) else "judgements in Elicit",
            passages=_judgement_passages,
        ),
        ReportSection(
            k.REPORT["experts"],
            lacks=lambda scenario: "" if scenario.experts else "experts in Elicit",
            passages=_expert_passages,
        ),
    ),
)
