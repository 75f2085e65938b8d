"""A page is a function of its link, so pages that show the same link on the same axes share one sheet."""

from collections.abc import Hashable, Mapping
from typing import Any

from explorer import views
from explorer.base.sharing import shared
from explorer.charts.steady import Steady
from explorer.scenario import link
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.views.sheet import Sheet


def shared_sheet(scenario: Scenario, steady: Steady, examples: Mapping[str, Any], analysis: Analysis | None) -> Sheet:
    """Return the sheet, and leave the page's axes as working it out would have left them."""
    sheet, axes, last_made = _sheet_and_axes(scenario, steady, examples, analysis)
    steady.held, steady.last_made = dict(axes), last_made
    return sheet


def _what_it_rests_on(scenario: Scenario, steady: Steady, examples: Mapping[str, Any], _: Analysis | None) -> Hashable:
    return link.write(scenario), tuple(steady.held.items()), tuple(examples.items())


@shared(most=32, key=_what_it_rests_on)
def _sheet_and_axes(
    scenario: Scenario, steady: Steady, examples: Mapping[str, Any], analysis: Analysis | None
) -> tuple[Sheet, Mapping[str, tuple[float, float]], dict[str, Any]]:
    sheet = views.sheet_on_page(scenario, steady, examples, analysis)
    return sheet, dict(steady.held), steady.last_made
