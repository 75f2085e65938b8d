"""The study that a scenario supposes or plans, within the limits of what can be worked out."""

from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array
from explorer.stats.planning import Study, largest_study
from explorer.stats.predictive import MOST_RESULT
from explorer.stats.updating import has_closed_form


@dataclass(frozen=True)
class Planned:
    """The study at its planned size. `critical` is None where no result would convince."""

    study: Study
    size: float
    boundary: Array
    critical: float | None
    assurance: float

    @property
    def always_convinces(self) -> bool:
        low, high = self.study.model.result_range(self.size)
        return self.critical == (low if self.study.upwards else high)

    def power(self, value: float) -> float:
        return float(self.study.power(value, [self.size], self.boundary)[0])


def planning_priors(scenario: Scenario) -> tuple[Distribution, Distribution]:
    """The one to be updated, and the one that generates the data. Carrying on, both have seen the data so far."""
    if scenario[k.START] != "carry" or not scenario.observed:
        return scenario.prior, scenario.design_prior
    design = scenario.group.with_prior(scenario.design_prior).posterior if scenario[k.DESIGN] else scenario.posterior
    if scenario.prior.has_atoms and not scenario.posterior.proper:
        raise InputError("This prior gives the data no chance, so there is nothing to carry on from.")
    return scenario.posterior, design


def study_of(scenario: Scenario, *, at_truth: bool = False) -> Study:
    """`at_truth`, the data come from the true value."""
    (analysis, design), known = planning_priors(scenario), scenario.supposed[0]
    design = scenario.model.certain(scenario.natural(k.TRUTH), known) if at_truth else design
    return scenario.family.study(scenario.model, analysis, design, scenario.conclusion, known)


def planned(scenario: Scenario, *, at_truth: bool = False) -> Planned:
    study = study_of(scenario, at_truth=at_truth)
    sizes = np.array([planned_size(scenario)])
    boundary = study.critical(sizes)
    critical = float(boundary[0]) if study.possible(boundary, sizes)[0] else None
    return Planned(study, float(sizes[0]), boundary, critical, float(study.assurance(sizes, boundary)[0]))


def planned_size(scenario: Scenario) -> float:
    size = checked_size(scenario, scenario[k.FUTURE], scenario.prior, scenario.design_prior)
    if k.THRESHOLD in scenario and not scenario.b_form:
        _check_countable(
            scenario, scenario.natural(k.THRESHOLD), size + (scenario.group.sample_size(scenario.prior) or 0)
        )
    return size


def width_study(scenario: Scenario) -> Study:
    return study_of(scenario, at_truth=scenario[k.WIDTH_AT] == "truth")


def smallest_for_width(scenario: Scenario) -> int | None:
    study, scale = width_study(scenario), scenario.asked_scale
    # With a known SD, how large the mean is has no bearing on the width.
    if not (scenario.family.data.needs_known or np.isfinite(scale.view(study.design).sd)):
        raise InputError(
            f"Under {study.design} the {scenario.asked_name} has too heavy a tail for an expected width. "
            "Use a stronger prior, or a design prior."
        )
    checked_size(scenario, 1, scenario.prior, scenario.design_prior)
    return study.smallest_for_width(scenario[k.WIDTH], scenario[k.MASS], scale)


def checked_size(scenario: Scenario, size: float, *priors: Distribution) -> float:
    if size > (limit := largest_study(scenario.model, *priors)):
        raise InputError(
            f"With this many components the planned size (future) can be at most {number(limit)}. "
            "Reduce the mixture to one distribution to plan a larger study."
        )
    for prior in priors:
        if prior.proper and has_closed_form(prior, scenario.model):
            _check_countable(scenario, float(prior.quantile(1e-9, upper=True)), size)
    return size


def hypothetical_data(scenario: Scenario) -> Data:
    """The scenario's data if it has any; otherwise the planned study coming out as supposed."""
    if scenario.observed:
        return scenario.data
    size, model = scenario[k.FUTURE], scenario.model
    _check_countable(scenario, scenario.natural(k.SUPPOSE), size)
    result = float(model.result_at(scenario.natural(k.SUPPOSE), size))
    return Data(float(round(result)) if model.discrete else result, size, scenario.supposed[0])


def _check_countable(scenario: Scenario, value: float, size: float) -> None:
    if scenario.model.discrete and scenario.model.result_at(value, size) > MOST_RESULT / 1000:
        raise InputError("That takes counts past the limit of 9e12. Lower the planned size (future) or the threshold.")
