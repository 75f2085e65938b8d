"""Derivation: Bayes' theorem worked through, in symbols and with the current numbers."""

from explorer.charts.steady import Steady
from explorer.scenario.scenario import Scenario
from explorer.stats.updating import has_closed_form
from explorer.views import panels
from explorer.views.derivation import any_prior, conjugate
from explorer.views.prior_panel import prior_section
from explorer.views.sheet import Sheet
from explorer.views.view import View


def show(scenario: Scenario, steady: Steady) -> Sheet:
    return (conjugate if has_closed_form(scenario.group.prior, scenario.model) else any_prior).show(scenario)


DERIVATION = View(
    tab="derivation",
    controls=lambda controls: (prior_section(controls, with_scale=True), panels.data_section(controls, plain=True)),
    sheet=show,
    has_own_numbers=False,
)
