"""The sections that a report can have, as the views declare them."""

from collections.abc import Iterable
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.base.formatting import listed
from explorer.base.keys import Flag
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.views import VIEWS
from explorer.views.view import Passage, ReportSection, View


@dataclass(frozen=True)
class OfferedSection:
    declared: ReportSection
    view: View | None = None

    @property
    def key(self) -> Flag:
        return self.declared.key

    def suits(self, scenario: Scenario) -> bool:
        return not self.view or self.view.groups == scenario.groups

    def lacks(self, scenario: Scenario) -> str:
        """What it needs that was not given; empty if nothing."""
        lacking = self.view.unanswered(scenario) if self.view else []
        return self.declared.lacks(scenario) or (listed(f"“{key.label}”" for key in lacking) if lacking else "")

    def is_included(self, scenario: Scenario) -> bool:
        if self.lacks(scenario):
            return False
        if self.key in scenario or self.declared.own_question:
            return scenario[self.key]
        assert self.view and self.view.topic
        key, value = self.view.topic
        return scenario[key] == value

    def passages(self, scenario: Scenario) -> Iterable[Passage]:
        if self.declared.passages:
            return self.declared.passages(scenario)
        try:
            return [Passage(self.key.label, "", self.view.answered(scenario), with_notes=True)] if self.view else []
        except InputError as error:
            return [Passage(self.key.label, str(error))]


PARAGRAPH = OfferedSection(ReportSection(k.REPORT["methods"]))
_SECTIONS = (*(OfferedSection(declared, view) for view in VIEWS for declared in view.report), PARAGRAPH)


def offered_sections(scenario: Scenario) -> list[OfferedSection]:
    return [section for section in _SECTIONS if section.suits(scenario)]


def included_sections(scenario: Scenario) -> list[OfferedSection]:
    return [section for section in offered_sections(scenario) if section.is_included(scenario)]


def known_matters(scenario: Scenario, included: Iterable[OfferedSection]) -> bool:
    """Whether a report speaks of the known value: it was given, or something in the report rests on its default."""
    rests_on_it = any(section.view and section.view.rests_on_known for section in included)
    rests_on_it |= scenario.form.takes_known
    return rests_on_it or scenario.observed or bool(scenario[k.ROBUST]) or not scenario.lacks_known
