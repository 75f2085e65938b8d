"""The prior that someone's judgements give."""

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
from explorer.families.family import Family
from explorer.families.named.kind import STRAIGHT_LINE, Kind
from explorer.families.named.uniform import UNIFORM
from explorer.scenario import link_keys as k
from explorer.scenario.judgements import Judgements, Unfinished
from explorer.scenario.methods import METHODS, Comparison, Targets, method_of
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import RootInverseGamma
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.distributions.truncated import truncated
from explorer.stats.elicit import fit_quantiles
from explorer.stats.placing import best_placed
from explorer.stats.rescaling import as_natural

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


def fit(said: Judgements) -> Fit:
    floor, ceiling = said.family.model.support
    for key in (k.LOWEST, k.HIGHEST):
        if said[key] < floor or said[key] > ceiling:
            edge = f"below {number(floor)}" if said[key] < floor else f"above {number(ceiling)}"
            raise InputError(f"{key.subject} is {number(said[key])}, but no value can be {edge}.")
    return _fit_as(said, method_of(said).read(said), said[k.FIT])


def rivals(said: Judgements, chosen: Fit) -> dict[str, Fit]:
    """By the choice's name and best first, where the judgements are enough to tell kinds apart."""
    if not chosen.targets.can_rank or said.family.model.has_nuisance:
        return {}
    found = {said[k.FIT]: chosen}
    for name in suited_kinds(said).keys() - found.keys():
        with suppress(InputError):
            found[name] = _fit_as(said, chosen.targets, name)
    return dict(sorted(found.items(), key=lambda each: (round(squared_error(each[1]), 12), each[0])))


def squared_error(found: Fit) -> float:
    return float(np.square(found.targets.misses(found.distribution)).sum())


def fitted_kinds(family: Family) -> dict[str, str]:
    """Return the label of each kind of distribution that can be fitted, by its name in a link."""
    own = family.model.kind.tag
    return {k.FIT.default if tag == own else tag: kind.label for tag, kind in family.priors.named.items()}


def suited_kinds(said: Judgements) -> dict[str, str]:
    """With their labels. One that spills over the parameter's range needs hard limits, as it has to be cut."""
    priors = said.family.priors.on(said.scale)
    (floor, ceiling), (low, high) = priors.model.support, _limits(said)
    suited = {}
    for name, label in fitted_kinds(said.family).items():
        if name == k.FIT.default:
            suited[name] = priors.named[priors.kind.tag].label
            continue
        kind = priors.named[name]
        fits_in = kind is UNIFORM or (floor <= kind.line.low and kind.line.high <= ceiling)
        reaches = kind.line.low <= max(floor, said.extremes[0]) and ceiling <= kind.line.high
        is_suited = reaches and (fits_in or math.isfinite(high - low)) and name != priors.kind.tag
        if is_suited or name == said[k.FIT]:
            suited[name] = label
    return suited


def is_exact(said: Judgements) -> bool:
    """Whether the fit is the conjugate kind's own, and not one by least squares."""
    return said[k.FIT] == k.FIT.default and not said[k.HARD] and not said.family.model.has_nuisance


def _fit_as(said: Judgements, targets: Targets, name: str) -> Fit:
    priors, scale = said.family.priors, said.scale
    if is_exact(said.showing(fit=name)):
        assert issubclass(scale.kind, Elicitable)
        found = targets.solve(scale.kind)
        return Fit(priors.within_limits(priors.model.kind.of(*found.parameters.values())), found, targets)
    kinds = priors.on(scale).named
    kind = _with_judged_sd(said) if priors.model.has_nuisance else kinds.get(name) or kinds[scale.kind.tag]
    (floor, ceiling), (low, high) = priors.model.support, _limits(said)

    def build(centre: float, spread: float, tidy: Callable[[float], float] = float) -> Distribution:
        if not kind.permits(values := tuple(map(tidy, kind.placed(centre, spread)))):
            raise InputError(f"No {kind.label} distribution within the limits fits these judgements.")
        return truncated(kind.build(*values), max(low, floor), min(high, ceiling))

    with np.errstate(all="ignore"):
        left, right = np.sort(kind.line.z(np.array(targets.around))).tolist()
    if not 0 < right - left < math.inf:
        raise InputError(f"A {kind.label} distribution cannot take the values in these judgements.")
    centre, spread = best_placed(build, targets.misses, (left + right) / 2, (right - left) / 2)
    fitted = build(centre, spread, lambda value: rounded(value, 8, spread=1e3 * spread))
    prior = as_natural(scale, fitted)
    of_sd = [
        Comparison(f"Chance of an SD below {number(said[key], 6)}", p, float(Joint(prior).sd.cdf(said[key])))
        for key, p in _SD_CHANCES.items()
        if priors.model.has_nuisance
    ]
    return Fit(prior, fitted, targets, of_sd)


def _limits(said: Judgements) -> tuple[float, float]:
    """The hard ones, on the scale of the questions."""
    if not said[k.HARD]:
        return -math.inf, math.inf
    if k.LOWEST not in said and k.HIGHEST not in said:
        raise Unfinished("Hard limits need a lowest value, a highest, or both.")
    return said.extremes


def _with_judged_sd(said: Judgements) -> Kind:
    """The SD's judgements give the shape and rate, and so the degrees of freedom of the mean's t."""
    of_sd = fit_quantiles(RootInverseGamma, zip(_SD_CHANCES.values(), said.needed(*_SD_CHANCES), strict=True))
    shape, rate, priors = float(of_sd.shape), float(of_sd.rate), said.family.priors
    return Kind(
        priors.model.kind.tag,
        "normal-gamma",
        priors.parameters,
        priors.model.kind.of,
        STRAIGHT_LINE,
        lambda centre, spread: (centre, rate / shape / spread**2, shape, rate),
    )


def is_begun(said: Judgements) -> bool:
    """Say whether the chosen method has any answer."""
    answered: dict[Key[Any], bool] = {k.JUDGED: bool(said.points), k.CHIPS: any(said.chips)}
    return any(answered.get(key, key in said) for key in method_of(said).answers)


def by_each_method(said: Judgements) -> list[Judgements]:
    """Return the judgements with each method chosen that has been begun, starting with the one that is chosen."""
    others = (said.showing(method=name) for name in METHODS if name != said[k.METHOD])
    return [each for each in (said, *others) if is_begun(each)]


def keys_read(said: Judgements) -> set[str]:
    keys: list[Key[Any]] = [k.ASK, k.METHOD, k.LOWEST, k.HIGHEST, k.HARD, k.FIT, k.SD_LOW, k.SD_HIGH]
    return {key.name for key in (*keys, *method_of(said).asks, *method_of(said).also_reads)}


def as_stated(said: Judgements) -> str:
    """The chosen method's judgements in a sentence, for where they have no fit to stand beside."""
    keys = [key for key in (k.LOWEST, k.HIGHEST, *method_of(said).answers, k.SD_LOW, k.SD_HIGH) if key in said]
    answers = [f"{key.label}: {key.write(said[key]).replace(',', ', ')}" for key in keys if key is not k.JUDGED]
    return f"{'; '.join([*answers, *method_of(said).also_said(said)])}."
