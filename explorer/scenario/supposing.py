"""The study that a scenario supposes, within the limits of what can be worked out."""

import math

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.model import AnyModel, Data
from explorer.stats.plans.design import MOST_STUDY
from explorer.stats.predictive import MOST_RESULT
from explorer.stats.updating import has_closed_form

_FEW_COMPONENTS = 4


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


def largest_predicted(prior: Distribution) -> int:
    """Return the largest study whose results can be predicted. The work grows with the prior's components."""
    components = len(prior.components)
    return MOST_STUDY if components <= _FEW_COMPONENTS else 10 ** int(math.log10(MOST_STUDY / components))


def checked_size(model: AnyModel, size: float, *priors: Distribution) -> float:
    if size > (limit := min(map(largest_predicted, priors))):
        raise InputError(
            f"With this many components the planned size (future) can be at most {number(limit)}. "
            "Reduce the mixture to one distribution to predict a larger study."
        )
    check_predicted_counts(model, size, *priors)
    return size


def check_predicted_counts(model: AnyModel, size: float, *priors: Distribution) -> None:
    for prior in priors:
        if prior.proper and has_closed_form(prior, model):
            check_countable(model, float(prior.quantile(1e-9, upper=model.rising)), size)


def hypothetical_data(group: Group) -> Data:
    """Return the group's data if it has any, and otherwise the planned study coming out as supposed."""
    if group.observed:
        return group.data
    model, value, (sd, _) = group.family.model, group.natural(k.SUPPOSE), supposed_sd(group)
    check_countable(model, value, group.planned_size)
    result = float(model.result_at(value, group.planned_size))
    return Data(float(round(result)) if model.discrete else result, group.planned_size, known_sd=sd, sample_sd=sd)


def check_countable(model: AnyModel, value: float, size: float) -> None:
    if model.discrete and model.result_at(value, size) > MOST_RESULT / 1000:
        raise InputError("That takes counts past the limit of 9e12. Lower the planned size (future) or the threshold.")
