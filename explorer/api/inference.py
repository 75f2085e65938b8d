"""What data make of a prior. Their names are a link's, and choose the model."""

import math
from typing import Any

from explorer.api.distributions import Distribution, public
from explorer.api.given import scenario_of
from explorer.base.errors import InputError
from explorer.scenario import questions
from explorer.scenario.analysis import Analysis


def update(prior: Distribution, **data: Any) -> Distribution:
    """The posterior: `update(prior, successes=3, trials=5)`."""
    analysis = scenario_of(prior, data).group.analysis
    if prior.proper and not analysis.posterior.proper:
        raise _lacking("posterior", analysis)
    return public(analysis.posterior) if analysis.observed else prior


def log_marginal_likelihood(prior: Distribution, **data: Any) -> float:
    """The logarithm of the data's probability, or density, averaged over the prior."""
    analysis = scenario_of(prior, data).group.analysis
    if analysis.log_marginal is None:
        raise _lacking("marginal likelihood", analysis)
    return analysis.log_marginal


def bayes_factor(prior: Distribution, null: float, **data: Any) -> float:
    """For the single value `null`, against the prior: above 1, the data favour that value."""
    scenario = scenario_of(prior, data, null=null)
    group = scenario.group
    factor = questions.of_value(scenario, group.analysis).bayes_factor
    if math.isnan(factor) or not group.posterior.proper:
        raise _lacking("Bayes factor", group.analysis)
    return factor


def _lacking(wanted: str, analysis: Analysis) -> InputError:
    return InputError(f"There is no {wanted} under {analysis.prior}: {questions.why_no_factor(analysis)}.")
