"""Each view turns a scenario into a sheet of plain data, for the page, figures and the report alike."""

from collections.abc import Callable, Sequence

from explorer import settings as s
from explorer.charts.axis import Steady
from explorer.charts.chart import Chart
from explorer.errors import InputError
from explorer.scenario import Scenario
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


def show(scenario: Scenario, steady: Steady | None = None) -> Sheet:
    """A question with no answer gives a sheet that holds only the reason."""
    try:
        return _VIEWS[scenario[s.VIEW]](scenario, steady or Steady())
    except InputError as error:
        return Sheet(problem=str(error))


def answered(scenario: Scenario) -> Sheet:
    """Raises InputError where `show` would give only a reason."""
    return _VIEWS[scenario[s.VIEW]](scenario, Steady())


def charts_of(scenario: Scenario) -> Sequence[Chart]:
    """A view without a chart lends Explore's."""
    return answered(scenario).charts or explore.show(scenario, Steady()).charts
