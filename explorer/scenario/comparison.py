"""What a scenario of two groups says about their contrast, and the study that it plans."""

import math
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import planning_priors
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.two_groups import MOST_EACH, Arm, Trial, TwoArms

_MOST_COMPONENTS = 10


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


def arms(scenario: Scenario, *, planning: bool) -> TwoArms:
    found = []
    for group in scenario.groups:
        priors = planning_priors(scenario.choosing(group)) if planning else (group.prior, group.prior)
        if len(priors[0].components) > _MOST_COMPONENTS:
            raise InputError(f"For this, a group's prior can have at most {_MOST_COMPONENTS} components. Reduce it.")
        found.append(Arm(scenario.model, *priors, group.data.known_sd))
        if planning:
            found[-1].check()
    return TwoArms(found[0], found[1], scenario.contrast, rule(scenario))


def allocation(scenario: Scenario) -> float:
    """The second group's size for each one of the first's."""
    first, second = scenario.groups
    ratio = second.planned_size / first.planned_size
    return 1.0 if math.isnan(ratio) else ratio


def trial(scenario: Scenario, two_arms: TwoArms, size: float) -> Trial:
    """With that size in the first group, at the planned allocation."""
    second = size * allocation(scenario)
    second = max(round(second), 1) if scenario.family.data.size.whole else second
    if max(size, second) > MOST_EACH:
        raise InputError(f"With two groups the planned size (future) can be at most {number(MOST_EACH)} in each.")
    return Trial(two_arms, (size, float(second)))


def largest_size(scenario: Scenario) -> int:
    return int(MOST_EACH / max(allocation(scenario), 1))


def truths(scenario: Scenario) -> tuple[float, float] | None:
    first, second = (group.natural(k.TRUTH) for group in scenario.groups)
    return None if math.isnan(first + second) else (first, second)


def at_threshold(scenario: Scenario, second: float) -> tuple[float, float] | None:
    """True values at which the contrast is exactly the threshold, if there are any with that second."""
    first = float(scenario.contrast.first_at(rule(scenario).threshold, second))
    low, high = scenario.model.support
    return (first, second) if low < first < high else None


@dataclass(frozen=True)
class PlannedTrial:
    """None is what the scenario does not give enough for."""

    trial: Trial
    assurance: float | None
    power: float | None
    false_positive: float | None
    control: float | None  # the second group's true value, at which that rate is


def planned_trial(scenario: Scenario) -> PlannedTrial:
    two_arms = arms(scenario, planning=True)
    first, second = scenario.groups
    study, design = trial(scenario, two_arms, first.planned_size), two_arms.second.design
    control = second.natural(k.TRUTH) if k.TRUTH in second else None
    control = scenario.model.centre(design) if control is None and design.proper else control
    wanted: dict[str, tuple[float | None, float | None] | None] = {
        "assurance": (None, None) if design.proper and two_arms.first.design.proper else None,
        "power": truths(scenario),
        "false_positive": None if control is None else at_threshold(scenario, control),
    }
    asked = {name: pair for name, pair in wanted.items() if pair}
    found = dict(zip(asked, study.chances(list(asked.values())), strict=True)) if asked else {}
    return PlannedTrial(study, found.get("assurance"), found.get("power"), found.get("false_positive"), control)
