"""The questions that a scenario puts to its curves: a range, and a single value."""

import math

from explorer.scenario import link_keys as k
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.hypotheses import Odds, point_odds, range_odds


def range_ends(scenario: Scenario, shown: Distribution) -> tuple[float, float]:
    """On another scale a discrete value has no short decimal, so an end that is all but on one takes it in."""
    assert scenario.asked_range
    low, high = scenario.asked_range
    if scenario.scale.is_natural or not shown.has_atoms:
        return low, high
    low, high = (end + side * 1e-6 * abs(end) if math.isfinite(end) else end for end, side in ((low, -1), (high, 1)))
    return low, high


def of_range(scenario: Scenario, analysis: Analysis) -> Odds:
    prior = scenario.scale.view(analysis.prior)
    posterior = scenario.scale.view(analysis.posterior) if analysis.observed else prior
    return range_odds(prior, posterior, *range_ends(scenario, prior))


def of_value(scenario: Scenario, analysis: Analysis) -> Odds:
    return point_odds(analysis.log_factor(scenario.tested), scenario[k.NULL_WEIGHT])


def why_no_factor(analysis: Analysis) -> str:
    if not analysis.prior.proper:
        return "the prior is improper, so its height is arbitrary"
    if not analysis.posterior.proper:
        return "the prior gives these data no chance" if analysis.prior.has_atoms else "the posterior is improper"
    return "the prior is already certain"
