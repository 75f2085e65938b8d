"""The distributions that a lesson can name, such as the `posterior` in `posterior.mean`."""

from collections.abc import Callable

from explorer.base.errors import InputError
from explorer.scenario import comparison, fitting, studies
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import checked_size
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.predictive import Predictive

Curve = Callable[[Scenario], Distribution | None]  # None, or an InputError, where the page has no such thing just now


def _likelihood(scenario: Scenario) -> Distribution | None:
    return scenario.group.analysis.likelihood(scenario.family.natural_scale) if scenario.group.observed else None


def _of_second(curve: Curve) -> Curve:
    return lambda scenario: curve(scenario.for_each_group[1]) if scenario.has_two_groups else None


def _contrast(side: str) -> Curve:
    return lambda scenario: comparison.contrast_of(scenario, side) if scenario.has_two_groups else None


def _sd(side: str) -> Curve:
    def curve(scenario: Scenario) -> Distribution | None:
        belief = getattr(scenario.group, side)
        return Joint(belief).sd if scenario.model.has_nuisance and belief.proper else None

    return curve


def _at_estimate(scenario: Scenario) -> Distribution | None:
    estimate = scenario.group.analysis.estimate if scenario.group.observed and not scenario.model.has_nuisance else None
    return None if estimate is None else Discrete.of([estimate], [1])


OF_PARAMETER: dict[str, Curve] = {
    "prior": lambda scenario: scenario.group.prior,
    "likelihood": _likelihood,
    "posterior": lambda scenario: scenario.group.posterior,
    "b_prior": _of_second(lambda scenario: scenario.group.prior),
    "b_likelihood": _of_second(_likelihood),
    "b_posterior": _of_second(lambda scenario: scenario.group.posterior),
    "fit": lambda scenario: fitting.fit(scenario.group.draft).prior,
    "new_study": lambda scenario: studies.analysis(scenario).prior,
}
CURVES: dict[str, Curve] = {
    **OF_PARAMETER,
    "scaled_prior": lambda scenario: scenario.scale.view(scenario.group.prior),
    "contrast_prior": _contrast("prior"),
    "contrast_posterior": _contrast("posterior"),
    "sd_prior": _sd("prior"),
    "sd_posterior": _sd("posterior"),
}
# What each prediction of the planned study's result is made from.
PREDICTIONS: dict[str, Curve] = {
    "prior_prediction": CURVES["prior"],
    "prediction": CURVES["posterior"],
    "plug_in": _at_estimate,
}


def curve_of(scenario: Scenario, name: str) -> Distribution | None:
    try:
        return (CURVES | PREDICTIONS)[name](scenario)
    except InputError:
        return None


def prediction_of(scenario: Scenario, name: str) -> Predictive | None:
    belief = curve_of(scenario, name)
    if belief is None or not belief.proper or k.FUTURE not in scenario:
        return None
    try:
        size = checked_size(scenario.model, scenario.group.planned_size, belief)
    except InputError:
        return None
    return Predictive(scenario.model, belief, size, scenario.group.data.known_sd)
