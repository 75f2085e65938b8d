"""What the What if and Plan views take for granted, checked in one place."""

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Belief
from explorer.stats.model import Data
from explorer.stats.planning import largest_study
from explorer.stats.predictive import MOST_RESULT
from explorer.views import wording


def planned_size(scenario: Scenario, *beliefs: Belief) -> float:
    size = scenario[k.FUTURE]
    check_size(scenario, size, *beliefs)
    if scenario[k.VIEW] == "plan" and k.THRESHOLD in scenario:
        _check_countable(scenario, scenario.natural(k.THRESHOLD), size + wording.sample_size(scenario, scenario.prior))
    return size


def check_size(scenario: Scenario, size: float, *beliefs: Belief) -> None:
    if size > (limit := largest_study(*beliefs)):
        raise InputError(
            f"With this many components the planned size (future) can be at most {number(limit)}. "
            "Reduce the mixture to one distribution to plan a larger study."
        )
    for belief in beliefs:
        if belief.proper:
            _check_countable(scenario, float(belief.quantile(1e-9, upper=True)), size)


def hypothetical_data(scenario: Scenario) -> Data:
    """The scenario's data if it has any; otherwise the planned study coming out as supposed."""
    if scenario.observed:
        return scenario.data
    size, family = scenario[k.FUTURE], scenario.family
    _check_countable(scenario, scenario.natural(k.SUPPOSE), size)
    result = family.result_at(scenario.natural(k.SUPPOSE), size)
    return Data(float(round(result)) if family.discrete else result, size, scenario.data.known)


def describe_hypothetical(scenario: Scenario) -> str:
    return scenario.describe(hypothetical_data(scenario)) + " (supposed)" * (not scenario.observed)


def _check_countable(scenario: Scenario, value: float, size: float) -> None:
    if scenario.family.discrete and scenario.family.result_at(value, size) > MOST_RESULT / 1000:
        raise InputError("That takes counts past the limit of 9e12. Lower the planned size (future) or the threshold.")
