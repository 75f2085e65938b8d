"""What a scenario of two groups says about their contrast."""

from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.distribution import Distribution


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
