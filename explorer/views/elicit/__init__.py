"""Elicit: from someone's judgements, or a panel's, to a prior."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from explorer.base.errors import InputError
from explorer.base.keys import Key
from explorer.charts.steady import Steady
from explorer.scenario import fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.origin import Origin, origin_of
from explorer.scenario.scenario import Scenario
from explorer.views.elicit import controls, feedback, sheet
from explorer.views.view import Passage, ReportSection, View


def _example_judgements(scenario: Scenario, requested: bool) -> list[Key[Any]]:
    """They would anchor an expert, so they come only on request, and never beside real ones."""
    if not requested or scenario.method in fitting.methods_begun(scenario):
        return []
    ends: list[Key[Any]] = [k.LOWEST, k.HIGHEST]
    if scenario.model.has_nuisance and k.SD_LOW not in scenario and k.SD_HIGH not in scenario:
        ends += [k.SD_LOW, k.SD_HIGH]
    return [*(key for key in ends if key not in scenario), *scenario.method.answers]


def _judgement_passages(scenario: Scenario) -> Iterator[Passage]:
    origin = origin_of(scenario)
    methods = sorted(fitting.methods_begun(scenario), key=lambda method: method is not origin.method)
    heading = k.REPORT["judgements"].label
    for method in methods:
        judged = scenario.showing(method=method.name)
        title = f"{heading}: {method.label.lower()}" if len(methods) > 1 else heading
        as_given = "" if origin.is_fit else "The chips themselves are the prior. The fit below was not used."
        lead = " ".join(filter(None, (_whose(judged), as_given if method is origin.method else _why_unused(judged))))
        try:
            found = ELICIT.answered(sheet.without_panel(judged))
        except InputError as error:
            yield Passage(title, f"{_whose(judged)} {fitting.as_stated(judged)} {error}".lstrip())
        else:
            yield Passage(title, lead, found)
            if records.is_accepted(judged):
                said = feedback.statements(judged.asked_name, fitting.fit(judged))
                yield Passage("The feedback that was accepted", " ".join(said))


def _whose(scenario: Scenario) -> str:
    if not (whose := records.being_edited(scenario)):
        return ""
    name = records.name_of(scenario, whose)
    if records.has_unsaved_changes(scenario):
        return f"These are changes to the judgements of {name}, which have not been saved."
    return f"These are the judgements of {name}."


def _why_unused(scenario: Scenario) -> str:
    if records.being_edited(scenario):
        return ""
    with suppress(InputError):
        # In a link that keeps only fits, the last expert's judgements are still in the boxes.
        fitted = str(fitting.fitted_prior(scenario))
        whose = [name for name, _, belief in scenario.experts if str(belief) == fitted]
        if whose and k.EXPERT_JUDGEMENTS not in scenario:
            return f"These are the judgements of {whose[-1]}."
    return "These judgements were recorded, but the prior is not their fit."


def _expert_passages(scenario: Scenario) -> Iterator[Passage]:
    title = k.REPORT["experts"].label if k.CONSENSUS not in scenario else "The experts and their consensus"
    yield Passage(title, _what_is_used(scenario, origin_of(scenario)), sheet.panel(scenario, Steady()))


def _what_is_used(scenario: Scenario, origin: Origin) -> str:
    prior = "prior, before its vague component," if scenario[k.ROBUST] else "prior"
    has_consensus = k.CONSENSUS in scenario
    if origin.consensus:
        return f"The {prior} is the fit to the group's consensus{', and not the pool' if scenario.experts else ''}."
    if origin.expert:
        return f"The {prior} is the fit to the judgements of {origin.expert}."
    if origin.pooled:
        return f"The {prior} is the experts' linear pool{', and not the consensus' if has_consensus else ''}."
    if has_consensus:
        return f"The {prior} is {'neither the pool nor' if scenario.experts else 'not'} the consensus."
    return f"These experts' fits were recorded, but the {prior} is not their pool."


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
            lacks=lambda scenario: "" if records.has_any(scenario) else "experts in Elicit",
            passages=_expert_passages,
        ),
    ),
)
