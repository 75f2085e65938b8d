"""The sections that a report can have, as the views declare them, and which of them it starts with."""

from collections.abc import Iterable
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.base.keys import Flag, Number
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.views import VIEWS
from explorer.views.view import Passage, ReportSection, View

_NAMES = {key: name for name, key in k.REPORT.items()}


@dataclass(frozen=True)
class OfferedSection:
    declared: ReportSection
    view: View | None = None

    @property
    def key(self) -> Flag:
        return self.declared.key

    @property
    def is_question(self) -> bool:
        """Questions share their values, so having those of one does not show that the user asked it."""
        return self.view is not None and self.view.rests_on_known

    def lacks(self, scenario: Scenario) -> str:
        """Say what it needs that was not given, if anything."""
        return self.declared.lacks(scenario) or (self.view.lacks(scenario) if self.view else "")

    def is_included(self, scenario: Scenario) -> bool:
        if self.lacks(scenario):
            return False
        if self.key in scenario or not (self.view and self.view.topic and self.is_question):
            return scenario[self.key]
        if k.WORKED_ON in scenario:
            return self.view.is_open(scenario) or _NAMES[self.key] in scenario[k.WORKED_ON].split(";")
        topic, own = self.view.topic
        return self.declared.own_question or scenario[topic] == own

    def passages(self, scenario: Scenario) -> Iterable[Passage]:
        if self.declared.passages:
            return self.declared.passages(scenario)
        try:
            return [Passage(self.key.label, "", self.view.answered(scenario), with_notes=True)] if self.view else []
        except InputError as error:
            return [Passage(self.key.label, str(error))]


PARAGRAPH = OfferedSection(ReportSection(k.REPORT["methods"]))
_SECTIONS = tuple(OfferedSection(declared, view) for view in VIEWS for declared in view.report)


def offered_sections(scenario: Scenario) -> list[OfferedSection]:
    return [*(each for each in _SECTIONS if each.view and each.view.groups == len(scenario.groups)), PARAGRAPH]


def included_sections(scenario: Scenario) -> list[OfferedSection]:
    return [section for section in offered_sections(scenario) if section.is_included(scenario)]


def noting_work(before: Scenario, after: Scenario) -> Scenario:
    """Return the edited scenario with the open question among those that were worked on."""
    if after[k.VIEW] == k.VIEW.default and (k.WORKED_ON in after or k.THRESHOLD not in after):
        return after  # Nothing in Explore adds a question to the report before there is a threshold.
    questions = [section for section in offered_sections(after) if section.is_question]
    worked = [
        section
        for section in questions
        if section.view and section.view.is_open(before) and section.view.is_open(after)
    ]
    if before == after or not (worked or k.THRESHOLD in after):
        return after
    if k.WORKED_ON not in before:  # The link that the page opened with keeps the sections that it had.
        worked += [section for section in questions if section.is_included(before)]
    names = {*before[k.WORKED_ON].split(";"), *(_NAMES[section.key] for section in worked)}
    return after.changed({k.WORKED_ON: ";".join(name for name in k.REPORT if name in names) or "none"})


def conventions(scenario: Scenario) -> list[Number]:
    """Return the keys with a conventional default whose values the report will state."""
    included, group = included_sections(scenario), scenario.group
    keys = [k.MASS]
    is_decided = group.observed and not scenario.has_two_groups
    if k.THRESHOLD in scenario and (is_decided or any(section.is_question for section in included)):
        keys.append(k.CERTAINTY)
    if k.NULL in scenario and not scenario.has_two_groups:
        keys.append(k.NULL_WEIGHT)
    keys += (key for section in included for key in section.declared.conventions)
    return list(dict.fromkeys(keys))
