"""The Bayes factor for no difference between two groups, in words and on the contrast's chart."""

import math
from collections.abc import Iterator

from explorer.base.formatting import from_log, number
from explorer.charts.chart import Dot
from explorer.scenario.comparison import Equality
from explorer.scenario.scenario import Scenario
from explorer.views.groups import wording

NOTE = (
    "The Bayes factor for no difference is the posterior's height over the prior's, where the contrast shows no effect "
    "(the Savage–Dickey ratio). Each contrast gives equal groups a different prior for their common value, so each "
    "has its own Bayes factor."
)


def claim(scenario: Scenario) -> str:
    return f"the {wording.contrast_name(scenario)} is exactly {number(scenario.contrast.no_effect)}"


def sentence(scenario: Scenario, test: Equality) -> str:
    if test.reason:
        return f"There is no Bayes factor for no difference: {test.reason}."
    if not scenario.groups_with_data:
        return f"Add data to test whether {claim(scenario)}."
    if math.isinf(test.log_factor):
        return f"These data are impossible if {claim(scenario)}."
    favoured = "no difference" if test.log_factor >= 0 else "a difference"
    return (
        f"The Bayes factor for no difference, meaning that {claim(scenario)}, is {from_log(test.log_factor, 3)}: "
        f"the data favour {favoured} by {from_log(abs(test.log_factor), 3)} to 1."
    )


def dots(scenario: Scenario, test: Equality) -> Iterator[Dot]:
    """Mark the two heights whose ratio it is. Beside single values the axis is of probability, so there are none."""
    if test.reason or any(group.prior.has_atoms for group in scenario.groups):
        return
    heights = {"prior": test.log_before, "posterior": test.log_after}
    for side in ("prior", "posterior") if scenario.groups_with_data else ("prior",):
        if math.isfinite(log := heights[side]):
            yield Dot(scenario.contrast.no_effect, math.exp(min(log, 700)), side, from_log(log, 3))
