"""What data make of a prior. Their names are a link's, and choose the model."""

import math

from explorer.api.distributions import Distribution, public
from explorer.api.given import scenario_of
from explorer.base.errors import InputError
from explorer.scenario import questions
from explorer.scenario.group import Group


def update(prior: Distribution, **data: float) -> Distribution:
    """The posterior: `update(prior, successes=3, trials=5)`."""
    group = scenario_of(prior, data).group
    if prior.proper and not group.posterior.proper:
        raise _lacking("posterior", group)
    return public(group.posterior) if group.observed else prior


def log_marginal_likelihood(prior: Distribution, **data: float) -> float:
    """The logarithm of the data's probability, or density, averaged over the prior."""
    group = scenario_of(prior, data).group
    if group.log_marginal is None:
        raise _lacking("marginal likelihood", group)
    return group.log_marginal


def bayes_factor(prior: Distribution, null: float, **data: float) -> float:
    """For the single value `null`, against the prior: above 1, the data favour that value."""
    scenario = scenario_of(prior, data, null=null)
    factor = questions.of_value(scenario, scenario.group).bayes_factor
    if math.isnan(factor) or not scenario.posterior.proper:
        raise _lacking("Bayes factor", scenario.group)
    return factor


def _lacking(wanted: str, group: Group) -> InputError:
    return InputError(f"There is no {wanted} under {group.prior}: {questions.why_no_factor(group)}.")
