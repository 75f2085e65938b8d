"""Explore: prior, scaled likelihood and posterior, with their figures."""

from dataclasses import replace

from explorer.base.keys import Number
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.views.explore import controls, sheet, sweep
from explorer.views.view import View


def _range_ends(scenario: Scenario, _: bool) -> list[Number]:
    return [key for key in (k.RANGE_FROM, k.RANGE_TO) if scenario[k.RANGE] and key not in scenario]


EXPLORE = View(
    tab="explore",
    controls=controls.sections,
    sheet=sheet.show,
    from_analysis=sheet.show,
    sweep=sweep.over,
    may_use=_range_ends,
    has_own_numbers=False,
)
# In the full app, another module draws its own screen in place of this one.
CLASS = replace(EXPLORE, tab="class", from_analysis=None, sweep=None, may_use=lambda scenario, _: ())
