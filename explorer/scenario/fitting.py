"""The prior that a scenario's judgements give."""

from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import Key
from explorer.scenario import link_keys as k
from explorer.scenario.judgements import chip_counts, judged_points
from explorer.scenario.methods import METHODS, Fit, Method
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.parametric import Elicitable, Parametric


def fit(scenario: Scenario) -> tuple[Parametric, Fit]:
    """The prior on the family's own scale, and the fit on the scale of the questions."""
    kind = scenario.asked_scale.kind
    assert issubclass(kind, Elicitable)
    floor, ceiling = kind.support
    for key in (k.LOWEST, k.HIGHEST):
        if scenario[key] < floor or scenario[key] > ceiling:
            edge = f"below {number(floor)}" if scenario[key] < floor else f"above {number(ceiling)}"
            raise InputError(f"{key.subject} is {number(scenario[key])}, but no value can be {edge}.")
    found = scenario.method.fit(scenario, kind)
    prior = scenario.model.kind.of(*found.distribution.parameters.values())
    scenario.family.priors.within_limits(prior)
    return prior, found


def fitted_prior(scenario: Scenario) -> Parametric:
    return fit(scenario)[0]


def methods_begun(scenario: Scenario) -> list[Method]:
    """Those with any answer given, the chosen one first."""
    answered: dict[Key[Any], bool] = {k.JUDGED: bool(judged_points(scenario)), k.CHIPS: any(chip_counts(scenario))}
    begun = (method for method in METHODS.values() if any(answered.get(key, key in scenario) for key in method.answers))
    return sorted(begun, key=lambda method: method is not scenario.method)


def keys_read(scenario: Scenario) -> set[str]:
    keys: list[Key[Any]] = [k.ASK, k.METHOD, k.LOWEST, k.HIGHEST, *scenario.method.asks, *scenario.method.also_reads]
    return {key.name for key in keys}


def as_stated(scenario: Scenario) -> str:
    """The chosen method's judgements in a sentence, for where they have no fit to stand beside."""
    keys = [key for key in (k.LOWEST, k.HIGHEST, *scenario.method.answers) if key in scenario]
    said = [f"{key.label}: {key.write(scenario[key]).replace(',', ', ')}" for key in keys if key is not k.JUDGED]
    return f"{'; '.join([*said, *scenario.method.also_said(scenario)])}."
