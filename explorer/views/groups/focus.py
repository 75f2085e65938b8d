"""A view of one group, for whichever of the two is chosen."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.charts.steady import Steady
from explorer.scenario.scenario import Scenario
from explorer.views.controls import Controls, section
from explorer.views.groups.controls import chooser
from explorer.views.sheet import Sheet
from explorer.views.view import Passage, ReportSection, View
from explorer.views.widgets import Widget


def for_chosen_group(view: View) -> View:
    def controls(controls: Controls) -> list[Widget | None]:
        return [section("whose", "Group", chooser(controls, "Group")), *view.controls(controls)]

    def sheet(scenario: Scenario, steady: Steady) -> Sheet:
        found = view.sheet(scenario, steady)
        found.sentence = found.sentence and f"{scenario.group.name}: {found.sentence}"
        return found

    report = tuple(map(_for_each_group, view.report))
    return replace(view, groups=2, is_of_chosen_group=True, controls=controls, sheet=sheet, report=report)


def _for_each_group(section: ReportSection) -> ReportSection:
    def lacks(scenario: Scenario) -> str:
        first, second = map(section.lacks, scenario.for_each_group)
        return first and second

    def passages(scenario: Scenario) -> Iterator[Passage]:
        for each in scenario.for_each_group:
            for passage in section.passages(each) if section.passages and not section.lacks(each) else ():
                yield replace(passage, title=f"{passage.title}, for {each.group.name}")

    return replace(section, lacks=lacks, passages=passages)
