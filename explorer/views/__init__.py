"""Each view turns a scenario into controls and a sheet of plain data, for the page, figures and the report alike."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from explorer.charts.chart import Chart
from explorer.charts.steady import Steady
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import RANGE, Names, action
from explorer.scenario.analysis import Analysis
from explorer.scenario.family_keys import DATA, PRIOR
from explorer.scenario.given import names
from explorer.scenario.link_names import slots_of
from explorer.scenario.restating import ON_ASKED_SCALE
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.derivation import DERIVATION
from explorer.views.elicit import ELICIT
from explorer.views.explore import CLASS, EXPLORE
from explorer.views.gibbs import GIBBS
from explorer.views.groups.explore import EXPLORE_TWO
from explorer.views.groups.focus import for_chosen_group
from explorer.views.plan.curves import PLAN
from explorer.views.sheet import Sheet
from explorer.views.studies import STUDIES
from explorer.views.view import View
from explorer.views.whatif.questions import WHAT_IF

_JUDGING = replace(ELICIT, topic=(k.SOURCE, k.SOURCE.default))
# In the order of the report.
VIEWS = (
    EXPLORE,
    EXPLORE_TWO,
    _JUDGING,
    STUDIES,
    *map(for_chosen_group, (_JUDGING, STUDIES)),
    *WHAT_IF,
    *PLAN,
    DERIVATION,
    GIBBS,
    CLASS,
    *map(for_chosen_group, (DERIVATION, GIBBS)),
    replace(EXPLORE_TWO, tab=CLASS.tab),
)
_EXAMPLES = PRIOR | DATA | RANGE | names(*ON_ASKED_SCALE, k.REALISTIC_SURE, k.FUTURE, *k.UNKNOWN_SD)


@lru_cache(maxsize=8)
def view_of(scenario: Scenario) -> View:
    return next(view for view in VIEWS if view.groups == len(scenario.groups) and view.is_open(scenario))


def answered(scenario: Scenario) -> Sheet:
    return view_of(scenario).answered(scenario)


def charts_of(scenario: Scenario) -> Sequence[Chart]:
    """A view without a chart lends Explore's."""
    return answered(scenario).charts or explore_for(scenario).sheet(scenario, Steady()).charts


def sheet_on_page(
    scenario: Scenario, steady: Steady, examples: Mapping[str, Any], analysis: Analysis | None = None
) -> Sheet:
    sheet = view_of(scenario).shown(scenario, steady, examples, analysis)
    if sheet.problem and not sheet.charts:  # the prior and the data are the cause, so they are shown with it
        sheet.charts = explore_for(scenario).shown(scenario, steady, {}, None).charts[:1]
    return sheet


def explore_for(scenario: Scenario) -> View:
    return EXPLORE_TWO if scenario.has_two_groups else EXPLORE


def examples_on_page(state: State) -> dict[str, Any]:
    scenario = state.scenario
    return view_of(scenario).examples(scenario, requested=state.memory.example == scenario[k.METHOD])


def with_examples(scenario: Scenario, examples: Mapping[str, Any]) -> Scenario:
    """Return the scenario with these examples as its own values, and with an example prior as its own too."""
    accepted = link.changed(scenario, examples)
    for group in view_of(scenario).with_example_prior(scenario):
        owner = group.first if group.first and group.follows else group
        accepted = changes.with_prior_written_out(accepted.choosing(owner)).showing(group=scenario.get(k.GROUP))
    return accepted.checked()


def _keys_of_examples(state: State) -> Names:
    return names(*(slots_of(state.scenario)[name].key for name in examples_on_page(state)))


@action("accept", reads=_keys_of_examples, changes=_EXAMPLES, is_for_both=True)
def accept_examples(state: State, _: str) -> None:
    state.scenario, state.memory.example = with_examples(state.scenario, examples_on_page(state)), ""
