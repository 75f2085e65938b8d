"""Each view turns a scenario into a sheet of plain data, for the page, figures and the report alike."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number
from explorer.charts.axis import Steady
from explorer.charts.chart import Chart
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.examples import unanswered
from explorer.scenario.scenario import Scenario
from explorer.views import derivation, elicit, explore, gibbs, plan, whatif
from explorer.views.sheet import Sheet

_VIEWS: dict[str, Callable[[Scenario, Steady], Sheet]] = {
    "explore": explore.show,
    "elicit": elicit.show,
    "whatif": whatif.show,
    "plan": plan.show,
    "derivation": derivation.show,
    "gibbs": gibbs.show,
    "class": explore.show,  # the page replaces it once the class's priors are revealed
}


def show(scenario: Scenario, steady: Steady, examples: Mapping[str, Any]) -> Sheet:
    """For the screen, where `examples` stand in. A question with no answer gives a sheet that holds the reason."""
    try:
        return _sheet(link.changed(scenario, examples) if examples else scenario, steady)
    except InputError as error:
        return Sheet(problem=str(error))


def answered(scenario: Scenario) -> Sheet:
    """For whatever is taken out: only from what was given. Raises InputError with the reason if that is too little."""
    if lacking := unanswered(scenario):
        wanted = listed(f"“{key.label}” ({key.name})" for key in lacking)
        raise InputError(f"An example is never exported, so this view needs your own value for {wanted}.")
    sheet = _sheet(scenario, Steady())
    if sheet.problem or sheet.unfinished:
        raise InputError(sheet.problem or sheet.sentence)
    return sheet


def charts_of(scenario: Scenario) -> Sequence[Chart]:
    """A view without a chart lends Explore's."""
    return answered(scenario).charts or explore.show(scenario, Steady()).charts


def _sheet(scenario: Scenario, steady: Steady) -> Sheet:
    sheet = _VIEWS[scenario[k.VIEW]](scenario, steady)
    if scenario.lacks_known and scenario[k.VIEW] in ("whatif", "plan"):
        sheet.sentence += f" That is with the default known SD of {number(scenario.data.known)}."
    return sheet
