"""A view of one group, for whichever of the two is chosen."""

import math
from dataclasses import replace

from explorer.base.keys import Number
from explorer.charts.steady import Steady
from explorer.scenario.scenario import Scenario
from explorer.scenario.sides import other_name
from explorer.views.controls import Controls, section
from explorer.views.groups.controls import chooser, of_chosen
from explorer.views.sheet import Sheet
from explorer.views.view import View
from explorer.views.widgets import Widget


def for_chosen_group(view: View) -> View:
    def controls(controls: Controls) -> list[Widget]:
        return [section("whose", "Group", chooser(controls, "Group")), *of_chosen(controls, view.controls)]

    def sheet(scenario: Scenario, steady: Steady) -> Sheet:
        found = view.sheet(scenario.chosen, steady)
        found.sentence = found.sentence and f"{scenario.chosen.group_name}: {found.sentence}"
        return found

    def needs(scenario: Scenario) -> list[Number]:
        lacking = [key for key in view.needs(scenario.chosen) if math.isnan(scenario.chosen[key])]
        is_second = scenario.chosen is not scenario
        return [scenario.number_key(replace(key, name=other_name(key.name))) if is_second else key for key in lacking]

    return replace(view, groups=2, controls=controls, sheet=sheet, needs=needs, from_curves=None)
