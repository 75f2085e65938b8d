"""A view of one group, for whichever of the two is chosen."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorer.base.keys import Key, Number
from explorer.charts.steady import Steady
from explorer.scenario.scenario import Scenario
from explorer.scenario.sides import other_name
from explorer.views.controls import Controls, section
from explorer.views.groups.controls import chooser, of_chosen
from explorer.views.sheet import Sheet
from explorer.views.view import Passage, ReportSection, View
from explorer.views.widgets import Widget


def for_chosen_group(view: View) -> View:
    def controls(controls: Controls) -> list[Widget]:
        return [section("whose", "Group", chooser(controls, "Group")), *of_chosen(controls, view.controls)]

    def sheet(scenario: Scenario, steady: Steady) -> Sheet:
        found = view.sheet(scenario.chosen, steady)
        found.sentence = found.sentence and f"{scenario.chosen.group_name}: {found.sentence}"
        return found

    def needs(scenario: Scenario) -> list[Number]:
        chosen = scenario.chosen  # whose planned size may be the other's
        lacking = [key for key in view.needs(chosen) if math.isnan(chosen[key]) or not (key.optional or key in chosen)]
        is_second = scenario.chosen is not scenario
        return [scenario.number_key(replace(key, name=other_name(key.name))) if is_second else key for key in lacking]

    def may_use(scenario: Scenario, requested: bool) -> list[Key[Any]]:
        named = str if scenario.chosen is scenario else other_name
        return [scenario.keys[named(key.name)] for key in view.may_use(scenario.chosen, requested)]

    report = tuple(map(_for_each_group, view.report))
    return replace(
        view, groups=2, controls=controls, sheet=sheet, needs=needs, may_use=may_use, from_curves=None, report=report
    )


def _for_each_group(section: ReportSection) -> ReportSection:
    def lacks(scenario: Scenario) -> str:
        return section.lacks(scenario) and section.lacks(scenario.b)

    def passages(scenario: Scenario) -> Iterator[Passage]:
        for each in scenario.both:
            for passage in section.passages(each) if section.passages and not section.lacks(each) else ():
                yield replace(passage, title=f"{passage.title}, for {each.group_name}")

    return replace(section, lacks=lacks, passages=passages)
