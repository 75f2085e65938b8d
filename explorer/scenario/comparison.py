"""What a scenario of two groups says about their contrast."""

import math
from dataclasses import dataclass

from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.equality import log_heights


def rule(scenario: Scenario) -> Conclusion:
    """With no threshold, it asks about any effect at all."""
    threshold = scenario.values.get(k.THRESHOLD.name, scenario.contrast.no_effect)
    return Conclusion(threshold, scenario[k.DIRECTION] == "above", scenario[k.CERTAINTY])


def beliefs(scenario: Scenario, side: str) -> tuple[Distribution, Distribution] | None:
    """Both groups' `prior` or `posterior`, unless either is improper."""
    first, second = (getattr(each, side) for each in scenario.groups)
    return (first, second) if first.proper and second.proper else None


def contrast_of(scenario: Scenario, side: str) -> Distribution | None:
    return scenario.contrast.of(*pair) if (pair := beliefs(scenario, side)) else None


def probability(scenario: Scenario, side: str) -> float | None:
    """Of the contrast being beyond the threshold."""
    pair = beliefs(scenario, side)
    return float(scenario.contrast.probability(rule(scenario), *pair)) if pair else None


@dataclass(frozen=True)
class Equality:
    """The logarithms of the contrast's heights at no effect, or else the reason why they give no Bayes factor."""

    log_before: float = math.nan
    log_after: float = math.nan
    reason: str = ""

    @property
    def log_factor(self) -> float:
        return self.log_after - self.log_before


def equality(scenario: Scenario) -> Equality:
    """Test whether the two groups are equal, against their priors."""
    priors, posteriors = beliefs(scenario, "prior"), beliefs(scenario, "posterior")
    if not priors:
        return Equality(reason="a group's prior is improper, so its height is arbitrary")
    if not posteriors:
        return Equality(reason="a group's prior gives its data no chance")
    before, after = log_heights(scenario.contrast, priors, posteriors)
    if before == -math.inf:
        return Equality(reason="the priors already rule out equal groups")
    if not before < math.inf:
        return Equality(reason=f"the priors give the {scenario.contrast.label.lower()} an infinite height at no effect")
    return Equality(before, after)
