"""The named numbers that a lesson can check or quote, such as `posterior.mean` or `prior.between(0.1, 0.5)`."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from explorer import views
from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.base.keys import Number
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution, probability_between
from explorer.stats.summary import summarise

_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?"
_CURVE = re.compile(rf"(prior|likelihood|posterior|scaled_prior)\.(\w+)(?:\(\s*({_NUMBER})\s*,\s*({_NUMBER})\s*\))?")
_CHECK = re.compile(rf"\s*([\w.]+(?:\([^()]*\))?)\s*(<=|>=|<|>|=)\s*([\w.-]+)\s*(?:(?:±|\+-)\s*({_NUMBER})\s*)?")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

_CURVES: dict[str, Callable[[Scenario], Distribution]] = {
    "prior": lambda scenario: scenario.prior,
    "likelihood": lambda scenario: scenario.group.likelihood(),
    "posterior": lambda scenario: scenario.posterior,
    "scaled_prior": lambda scenario: scenario.scale.view(scenario.prior),
}
_FIGURES = ("mean", "sd", "median", "mode", "low", "high", "proper", "sample_size", "between(a, b)")


def quantity(scenario: Scenario, name: str) -> float | str:
    """NaN where it is undefined for now. Raises InputError for a name that means nothing."""
    if found := _CURVE.fullmatch(name):
        if found[1] == "likelihood" and not scenario.observed:
            _of_curve(scenario, scenario.family.priors.example, found)  # only to check the name
            return math.nan
        return _of_curve(scenario, _CURVES[found[1]](scenario), found)
    if name == "data_share":
        share = scenario.group.data_share if scenario.observed else None
        return math.nan if share is None else share
    if name == "pins":
        return len(scenario.pins)
    if name == k.SURE.name:
        return scenario.sureness(scenario.method.sure or k.MODE_SURE)
    if name in scenario.keys:
        key = scenario.keys[name]
        value = scenario[key] if key in scenario else views.view_of(scenario).examples(scenario).get(name, key.default)
        return float(value) if isinstance(key, Number) else key.write(value)
    if any(name == key.name for form in scenario.family.priors.forms.values() for key in form.keys):
        return math.nan  # a key of another form
    raise InputError(f"{quoted(name)} is not a link key, data_share, or a figure such as posterior.mean.")


def _of_curve(scenario: Scenario, belief: Distribution, found: re.Match[str]) -> float:
    figure, names = found[2], scenario.model.kind.parameter_names
    if figure == "between" and found[3]:
        return probability_between(belief, float(found[3]), float(found[4])) if belief.proper else math.nan
    if figure not in (*_FIGURES, *names):
        raise InputError(f"{quoted(found[0])}: after the dot comes {listed((*names, *_FIGURES), 'or')}.")
    if figure == "proper":
        return float(belief.proper)
    if figure == "sample_size":
        size = scenario.group.sample_size(belief)
        return math.nan if found[1] == "scaled_prior" or size is None else size
    if figure not in _FIGURES:
        return float(belief.parameters.get(figure, math.nan))
    summary = summarise(belief, scenario[k.MASS], scenario[k.INTERVAL])
    pieces, modes = summary.interval or [(math.nan, math.nan)], summary.modes or ()
    others = {"mode": modes[0] if len(modes) == 1 else None, "low": pieces[0][0], "high": pieces[-1][1]}
    value = others[figure] if figure in others else getattr(summary, figure)
    return math.nan if value is None else value


@dataclass(frozen=True)
class Criterion:
    name: str
    comparison: str
    target: str
    tolerance: float

    @classmethod
    def parse(cls, text: str) -> "Criterion":
        found = _CHECK.fullmatch(text)
        if not found:
            raise InputError(f"The check {quoted(text)} must look like “trials = 5” or “prior.mean = 0.3 ± 0.01”.")
        return cls(found[1], found[2], found[3], float(found[4] or 1e-9))

    def holds(self, scenario: Scenario) -> bool:
        value = quantity(scenario, self.name)
        if isinstance(value, str):
            return value == self.target
        target = float(self.target) if re.fullmatch(_NUMBER, self.target) else quantity(scenario, self.target)
        if isinstance(target, str):
            raise InputError(f"{self.name} is a number, so it cannot be compared with {self.target}.")
        if self.comparison == "=":
            return abs(value - target) <= self.tolerance * (1 + 1e-9)
        return _COMPARISONS[self.comparison](value, target)
