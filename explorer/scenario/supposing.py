"""The study that a scenario supposes or plans, within the limits of what can be worked out."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.model import AnyModel, Data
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


def supposed_sd(group: Group) -> tuple[float, str]:
    """Return the SD for a study that is still to come, and where it comes from if it was not given as that."""
    if not group.family.data.sample_sd or k.SUPPOSE_SD in group:
        return group.get(k.SUPPOSE_SD) or group.data.known_sd, ""
    if group.data.sample_sd:
        return group.data.sample_sd, "as in your data"
    if group.design_prior.proper and 1e-15 < (sd := float(Joint(group.design_prior).sd.quantile(0.5))) < 1e15:
        return sd, "the design prior's median" if k.DESIGN in group else "the prior's median"
    return math.nan, ""


def planning_priors(scenario: Scenario) -> tuple[Distribution, Distribution]:
    """The one to be updated, and the one that generates the data. Carrying on, both have seen the data so far."""
    group = scenario.group
    if scenario[k.START] != "carry" or not group.observed:
        return group.prior, group.design_prior
    if group.prior.has_atoms and not group.posterior.proper:
        raise InputError("This prior gives the data no chance, so there is nothing to carry on from.")
    design = group.analysis.with_prior(group.design_prior) if k.DESIGN in group else group.analysis
    return group.posterior, design.posterior


def study_of(scenario: Scenario, *, at_truth: bool = False) -> Study:
    """`at_truth`, the data come from the true value."""
    (analysis, design), sigma = planning_priors(scenario), supposed_sd(scenario.group)[0]
    design = scenario.model.certain(scenario.group.natural(k.TRUTH), sigma) if at_truth else design
    return scenario.family.study(scenario.model, analysis, design, scenario.conclusion, sigma)


def planned(scenario: Scenario, *, at_truth: bool = False) -> Planned:
    study = study_of(scenario, at_truth=at_truth)
    sizes = np.array([planned_size(scenario)])
    boundary = study.critical(sizes)
    critical = float(boundary[0]) if study.possible(boundary, sizes)[0] else None
    return Planned(study, float(sizes[0]), boundary, critical, float(study.assurance(sizes, boundary)[0]))


def planned_size(scenario: Scenario) -> float:
    """Return the size of a study of one group, once it is known to be within the limits."""
    group = scenario.group
    size = checked_size(scenario.model, group.planned_size, group.prior, group.design_prior)
    if k.THRESHOLD in scenario:
        worth = group.analysis.sample_size(group.prior) or 0
        _check_countable(scenario.model, scenario.conclusion.threshold, size + worth)
    return size


def width_study(scenario: Scenario) -> Study:
    return study_of(scenario, at_truth=scenario[k.WIDTH_AT] == "truth")


def smallest_for_width(scenario: Scenario) -> int | None:
    study, scale = width_study(scenario), scenario.subject.scale
    # With a known SD, how large the mean is has no bearing on the width.
    if not (scenario.family.data.known_sd or np.isfinite(scale.view(study.design).sd)):
        raise InputError(
            f"Under {study.design} the {scenario.subject.quantity} has too heavy a tail for an expected width. "
            "Use a stronger prior, or a design prior."
        )
    checked_size(scenario.model, 1, scenario.group.prior, scenario.group.design_prior)
    return study.smallest_for_width(scenario[k.WIDTH], scenario[k.MASS], scale)


def checked_size(model: AnyModel, size: float, *priors: Distribution) -> float:
    if size > (limit := largest_study(model, *priors)):
        raise InputError(
            f"With this many components the planned size (future) can be at most {number(limit)}. "
            "Reduce the mixture to one distribution to plan a larger study."
        )
    for prior in priors:
        if prior.proper and has_closed_form(prior, model):
            _check_countable(model, float(prior.quantile(1e-9, upper=True)), size)
    return size


def hypothetical_data(group: Group) -> Data:
    """Return the group's data if it has any, and otherwise the planned study coming out as supposed."""
    if group.observed:
        return group.data
    model, value, (sd, _) = group.family.model, group.natural(k.SUPPOSE), supposed_sd(group)
    _check_countable(model, value, group.planned_size)
    result = float(model.result_at(value, group.planned_size))
    return Data(float(round(result)) if model.discrete else result, group.planned_size, known_sd=sd, sample_sd=sd)


def _check_countable(model: AnyModel, value: float, size: float) -> None:
    if model.discrete and model.result_at(value, size) > MOST_RESULT / 1000:
        raise InputError("That takes counts past the limit of 9e12. Lower the planned size (future) or the threshold.")
