"""Elicit: from someone's judgements, or a panel's, to a prior."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import uncapitalised
from explorer.base.keys import Key
from explorer.charts.steady import Steady
from explorer.scenario import drafts, fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.given import names
from explorer.scenario.group import Group
from explorer.scenario.judgements import Judgements
from explorer.scenario.methods import method_of
from explorer.scenario.panel import CONSENSUS, Panel
from explorer.scenario.provenance import expert_who_said, true_origin
from explorer.scenario.scenario import Scenario
from explorer.views.elicit import controls, feedback, sheet
from explorer.views.view import Passage, ReportSection, View


def _example_judgements(scenario: Scenario, requested: bool) -> list[Key[Any]]:
    """They would anchor an expert, so they come only on request, and never beside real ones."""
    if not requested or fitting.is_begun(scenario.group.draft):
        return []
    ends: list[Key[Any]] = [k.LOWEST, k.HIGHEST]
    if scenario.model.has_nuisance and k.SD_LOW not in scenario and k.SD_HIGH not in scenario:
        ends += [k.SD_LOW, k.SD_HIGH]
    return [*(key for key in ends if key not in scenario), *method_of(scenario.group.draft).answers]


def _holding(scenario: Scenario, record: Judgements | Panel) -> Scenario:
    """Return the scenario with nothing in Elicit but this record."""
    emptied = k.OF_A_PANEL if isinstance(record, Panel) else (*k.OF_JUDGEMENTS, *k.OF_A_PANEL)
    return scenario.showing(**{**dict.fromkeys(names(*emptied, k.EDITING)), **record.values})


def _judgements_listed(scenario: Scenario) -> list[tuple[Judgements, str]]:
    """Return the prior's record if it has one of judgements, and otherwise the draft, by each method with a remark."""
    group = scenario.group
    origin, listed, found = true_origin(group), group.draft, []
    if origin and isinstance(origin.record, Judgements):
        listed = origin.record
        remark = "The chips themselves are the prior. The fit below was not used." if origin.kind == "chips" else ""
        found.append((listed, remark))
    for said in fitting.by_each_method(listed):
        if not drafts.is_in_use(scenario, said):
            found.append((said, _whose(group) or _why_unused(scenario, said)))
    return found


def _judgement_passages(scenario: Scenario) -> Iterator[Passage]:
    listed, heading = _judgements_listed(scenario), k.REPORT["judgements"].label
    for said, remark in listed:
        title = f"{heading}: {uncapitalised(method_of(said).label)}" if len(listed) > 1 else heading
        try:
            found = ELICIT.answered(_holding(scenario, said))
        except InputError as error:
            yield Passage(title, f"{_whose(scenario.group)} {fitting.as_stated(said)} {error}".lstrip())
            continue
        yield Passage(title, remark, found)
        if records.is_accepted(said):
            statements = feedback.statements(scenario.subject.name_on(said.scale), fitting.fit(said))
            yield Passage("The feedback that was accepted", " ".join(statements))


def _whose(group: Group) -> str:
    if not (whose := group.being_edited):
        return ""
    name = group.panel.name_of(whose)
    if drafts.has_unsaved_changes(group):
        return f"These are changes to the judgements of {name}, which have not been saved."
    return f"These are the judgements of {name}."


def _why_unused(scenario: Scenario, said: Judgements) -> str:
    with suppress(InputError):
        # In a link that keeps only fits, the last expert's judgements are still in the boxes.
        fitted = str(fitting.fit(said).prior)
        whose = [expert.name for expert in scenario.group.panel.experts if str(expert.belief) == fitted]
        if whose and k.EXPERT_JUDGEMENTS not in scenario:
            return f"These are the judgements of {whose[-1]}."
    return "These judgements were recorded, but the prior is not their fit."


def _panel_listed(scenario: Scenario) -> Panel | None:
    """Return the panel that made the prior, or else the one in Elicit, unless that made the other group's."""
    group = scenario.group
    origin, panel = true_origin(group), group.panel
    if origin and isinstance(origin.record, Panel):
        return origin.record
    return None if panel.is_empty or (drafts.is_in_use(scenario, panel) and not group.origin) else panel


def _expert_passages(scenario: Scenario) -> Iterator[Passage]:
    if panel := _panel_listed(scenario):
        title = "The experts and their consensus" if k.CONSENSUS in panel else k.REPORT["experts"].label
        yield Passage(title, _what_is_used(scenario.group, panel), sheet.panel(_holding(scenario, panel), Steady()))


def _what_is_used(group: Group, panel: Panel) -> str:
    prior = "prior, before its vague component," if group[k.ROBUST] else "prior"
    origin, has_consensus = true_origin(group), k.CONSENSUS in panel
    if origin and origin.kind == CONSENSUS:
        return f"The {prior} is the fit to the group's consensus{', and not the pool' if panel.experts else ''}."
    if origin and origin.kind == "averaged":
        return f"The {prior} is the fit to the average of the experts' quantiles, and not their linear pool."
    if origin and isinstance(origin.record, Panel):
        return f"The {prior} is the experts' linear pool{', and not the consensus' if has_consensus else ''}."
    if origin and isinstance(origin.record, Judgements) and (name := expert_who_said(panel, origin.record)):
        return f"The {prior} is the fit to the judgements of {name}."
    if has_consensus:
        return f"The {prior} is {'neither the pool nor' if panel.experts else 'not'} the consensus."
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
            lacks=lambda scenario: "" if _judgements_listed(scenario) else "judgements in Elicit",
            passages=_judgement_passages,
        ),
        ReportSection(
            k.REPORT["experts"],
            lacks=lambda scenario: "" if _panel_listed(scenario) else "experts in Elicit",
            passages=_expert_passages,
        ),
    ),
)
