"""What Plan's curves share: the study, and the sizes at which it is drawn."""

import numpy as np

from explorer.base.formatting import capitalised
from explorer.charts.axis import Axis, Steady
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.search import Real
from explorer.stats.planning import Study
from explorer.views.sheet import Notes

_POINTS = 50
_EVERY_SIZE_UP_TO = 1500  # so that the teeth are the true ones


def study_of(scenario: Scenario) -> Study:
    return Study(scenario.family, scenario.prior, scenario.design_prior, scenario.conclusion, scenario.data.known)


def design_name(scenario: Scenario) -> str:
    return f"the design prior {scenario.design_prior}" if scenario[k.DESIGN] else "the prior"


def sizes_shown(
    scenario: Scenario, study: Study, size: float, steady: Steady, *, also: float = 0, points: int = _POINTS
) -> tuple[Axis, Real]:
    """They include `size`, and reach past `also` unless it is far off."""
    reach = max(2 * size, min(1.25 * also, 20 * size), 10)
    most = min(steady.limits("plan size", 0, reach)[1], study.limit)
    axis = Axis(capitalised(scenario.sizes_name), 0, most, whole=True)
    if most <= (_EVERY_SIZE_UP_TO if scenario.family.discrete and points == _POINTS else points):
        return axis, np.union1d(np.arange(1, most + 1), [size])
    return axis, np.unique(np.append(np.ceil(most * np.linspace(0.01, 1, points) ** 1.5), size))


def plan_notes(scenario: Scenario, notes: list[str]) -> Notes:
    left_out = ["The plan starts from the prior, and leaves out the data so far."] if scenario.observed else []
    return Notes("Notes", (*notes, *left_out))
