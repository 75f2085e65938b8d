"""The prior that a scenario's judgements give."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number, rounded
from explorer.base.keys import Key
from explorer.families import named
from explorer.families.named import Named
from explorer.scenario import link_keys as k
from explorer.scenario.judgements import Unfinished, chip_counts, extremes, given, judged_points
from explorer.scenario.methods import METHODS, Comparison, Method, Targets
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import RootInverseGamma
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.distributions.truncated import truncated
from explorer.stats.elicit import fit_quantiles
from explorer.stats.placing import best_placed

_SD_CHANCES = {k.SD_LOW: 0.05, k.SD_HIGH: 0.95}


@dataclass(frozen=True)
class Fit:
    prior: Distribution  # on the family's own scale
    distribution: Distribution  # on that of the questions
    targets: Targets
    of_sd: Sequence[Comparison] = ()

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [*self.targets.compare(self.distribution), *self.of_sd]

    @cached_property
    def landmarks(self) -> list[float]:
        """For the feedback: the values with 1 chance in 20 beyond them, and the tertiles between."""
        return self.distribution.quantile(np.array([0.05, 1 / 3, 2 / 3, 0.95])).tolist()


def fit(scenario: Scenario) -> Fit:
    floor, ceiling = scenario.model.support
    for key in (k.LOWEST, k.HIGHEST):
        if scenario[key] < floor or scenario[key] > ceiling:
            edge = f"below {number(floor)}" if scenario[key] < floor else f"above {number(ceiling)}"
            raise InputError(f"{key.subject} is {number(scenario[key])}, but no value can be {edge}.")
    return _fit_as(scenario, scenario.method.read(scenario), scenario[k.FIT])


def fitted_prior(scenario: Scenario) -> Distribution:
    return fit(scenario).prior


def rivals(scenario: Scenario, chosen: Fit) -> dict[str, Fit]:
    """By the choice's name and best first, where the judgements are enough to tell kinds apart."""
    if not chosen.targets.can_rank or scenario.model.has_nuisance:
        return {}
    found = {scenario[k.FIT]: chosen}
    for name in suited_kinds(scenario).keys() - found.keys():
        with suppress(InputError):
            found[name] = _fit_as(scenario, chosen.targets, name)
    return dict(sorted(found.items(), key=lambda each: (round(squared_error(each[1]), 12), each[0])))


def squared_error(found: Fit) -> float:
    return float(np.square(found.targets.misses(found.distribution)).sum())


def suited_kinds(scenario: Scenario) -> dict[str, str]:
    """With their labels. One that spills over the parameter's range needs hard limits, as it has to be cut."""
    priors, (floor, ceiling), (low, high) = scenario.family.priors, scenario.model.support, _limits(scenario)
    suited = {}
    for name, label in scenario.options(k.FIT).items():
        kind = priors.named.get(name)
        if kind and not scenario.asked_scale.is_natural:
            is_suited = kind is named.LOGNORMAL  # the only one that keeps its form on the other scales
        elif kind:
            fits_in = kind is named.UNIFORM or (floor <= kind.line.low and kind.line.high <= ceiling)
            reaches = kind.line.low <= max(floor, extremes(scenario)[0]) and ceiling <= kind.line.high
            is_suited = reaches and (fits_in or math.isfinite(high - low))
        if not kind or is_suited or name == scenario[k.FIT]:
            suited[name] = label
    return suited


def is_exact(scenario: Scenario) -> bool:
    """Whether the fit is the conjugate kind's own, and not one by least squares."""
    return scenario[k.FIT] == k.FIT.default and not scenario[k.HARD] and not scenario.model.has_nuisance


def _fit_as(scenario: Scenario, targets: Targets, name: str) -> Fit:
    priors, scale = scenario.family.priors, scenario.asked_scale
    if is_exact(scenario.showing(fit=name)):
        assert issubclass(scale.kind, Elicitable)
        found = targets.solve(scale.kind)
        return Fit(priors.within_limits(priors.model.kind.of(*found.parameters.values())), found, targets)
    kind = _with_judged_sd(scenario) if priors.model.has_nuisance else priors.named.get(name)
    kind = kind or priors.named[priors.model.kind.tag]
    (floor, ceiling), (low, high) = priors.model.support, _limits(scenario)

    def build(centre: float, spread: float, tidy: Callable[[float], float] = float) -> Distribution:
        if not kind.permits(values := tuple(map(tidy, kind.placed(centre, spread)))):
            raise InputError(f"No {kind.label} distribution within the limits fits these judgements.")
        return truncated(kind.build(*values), max(low, floor), min(high, ceiling))

    with np.errstate(all="ignore"):
        left, right = np.sort(kind.line.z(np.array([*map(scale.natural_point, targets.around)]))).tolist()
    if not 0 < right - left < math.inf:
        raise InputError(f"A {kind.label} distribution cannot take the values in these judgements.")
    centre, spread = best_placed(
        build, lambda each: targets.misses(scale.view(each)), (left + right) / 2, (right - left) / 2
    )
    prior = build(centre, spread, lambda value: rounded(value, 8, spread=1e3 * spread))
    of_sd = [
        Comparison(f"Chance of an SD below {number(scenario[key], 6)}", p, float(Joint(prior).sd.cdf(scenario[key])))
        for key, p in _SD_CHANCES.items()
        if priors.model.has_nuisance
    ]
    return Fit(prior, scale.view(prior), targets, of_sd)


def _limits(scenario: Scenario) -> tuple[float, float]:
    """The hard ones, on the family's own scale."""
    if not scenario[k.HARD]:
        return -math.inf, math.inf
    if k.LOWEST not in scenario and k.HIGHEST not in scenario:
        raise Unfinished("Hard limits need a lowest value, a highest, or both.")
    if (scale := scenario.asked_scale).is_natural:
        return extremes(scenario)
    low, high = sorted(rounded(scale.natural_point(max(end, 0)), 12) for end in extremes(scenario))
    return low, high


def _with_judged_sd(scenario: Scenario) -> Named:
    """The SD's judgements give the shape and rate, and so the degrees of freedom of the mean's t."""
    of_sd = fit_quantiles(RootInverseGamma, zip(_SD_CHANCES.values(), given(scenario, *_SD_CHANCES), strict=True))
    shape, rate, priors = float(of_sd.shape), float(of_sd.rate), scenario.family.priors
    return Named(
        priors.model.kind.tag,
        "normal-gamma",
        priors.parameters,
        priors.model.kind.of,
        named.T.line,
        lambda centre, spread: (centre, rate / shape / spread**2, shape, rate),
    )


def methods_begun(scenario: Scenario) -> list[Method]:
    """Those with any answer given, the chosen one first."""
    answered: dict[Key[Any], bool] = {k.JUDGED: bool(judged_points(scenario)), k.CHIPS: any(chip_counts(scenario))}
    begun = (method for method in METHODS.values() if any(answered.get(key, key in scenario) for key in method.answers))
    return sorted(begun, key=lambda method: method is not scenario.method)


def keys_read(scenario: Scenario) -> set[str]:
    keys: list[Key[Any]] = [k.ASK, k.METHOD, k.LOWEST, k.HIGHEST, k.HARD, k.FIT, k.SD_LOW, k.SD_HIGH]
    return {key.name for key in (*keys, *scenario.method.asks, *scenario.method.also_reads)}


def as_stated(scenario: Scenario) -> str:
    """The chosen method's judgements in a sentence, for where they have no fit to stand beside."""
    keys = [key for key in (k.LOWEST, k.HIGHEST, *scenario.method.answers, k.SD_LOW, k.SD_HIGH) if key in scenario]
    said = [f"{key.label}: {key.write(scenario[key]).replace(',', ', ')}" for key in keys if key is not k.JUDGED]
    return f"{'; '.join([*said, *scenario.method.also_said(scenario)])}."
