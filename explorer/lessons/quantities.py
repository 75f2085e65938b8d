"""The named numbers that a lesson can check or quote, such as `posterior.mean` or `prior.between(0.1, 0.5)`."""

import math
import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from explorer import views
from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.base.keys import Key, Number
from explorer.base.row_keys import Limits
from explorer.lessons.curves import CURVES, OF_PARAMETER, PREDICTIONS, curve_of, prediction_of
from explorer.scenario import link_keys as k
from explorer.scenario import questions
from explorer.scenario.link_names import locate, slots_of
from explorer.scenario.methods import method_of
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution, probability_between
from explorer.stats.summary import summarise
from explorer.stats.updating import log_evidence_at

NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?"
NAME = r"[\w.]+(?:\([^(){}]*\))?"
_CALL = re.compile(rf"(\w+)(?:\(\s*({NUMBER})\s*(?:,\s*({NUMBER})\s*)?\))?")
_CHANCES = ("between(a, b)", "above(a)", "below(a)", "at(a)")
_PLACES = ("mean", "median", "mode", "low", "high")
_OF_CURVE = (*_PLACES, "sd", "width", "proper", "sample_size", "values", *_CHANCES)
_OF_PREDICTION = ("median", "low", "high", "asked", *_CHANCES)
_ANY = -math.inf, math.inf


class Figure(NamedTuple):
    """NaN where it is undefined for now."""

    value: float
    digits: int = 3
    spread: float | None = None  # of its distribution, which the digits must resolve


def _data_share(scenario: Scenario) -> float:
    share = scenario.group.analysis.data_share if scenario.group.observed else None
    return math.nan if share is None else share


def _evidence(scenario: Scenario) -> float:
    log = scenario.group.analysis.log_marginal
    return math.nan if log is None else math.exp(min(log, 700))


def _bayes_factor(scenario: Scenario) -> float:
    return questions.of_value(scenario, scenario.group.analysis).bayes_factor if k.NULL in scenario else math.nan


def _null_after(scenario: Scenario) -> float:
    return questions.of_value(scenario, scenario.group.analysis).after if k.NULL in scenario else math.nan


def _vague_after(scenario: Scenario) -> float:
    return float(scenario.group.posterior.components[-1][0]) if scenario[k.ROBUST] else 0.0


def _likelihood_at(scenario: Scenario, value: float) -> float:
    group = scenario.group
    low, high = scenario.model.support
    if not (group.observed and group.prior.proper and low <= value <= high):
        return math.nan
    with np.errstate(all="ignore"):
        return float(np.exp(log_evidence_at(value, group.prior, scenario.model, group.data)))


# Each with the most that it can be. None is below 0.
_SINGLE: dict[str, tuple[Callable[[Scenario], float], float]] = {
    "data_share": (_data_share, 1),
    "pins": (lambda scenario: len(scenario.group.pins), k.MOST_PINS),
    "judgements": (lambda scenario: len(scenario.group.draft.points), math.inf),
    "evidence": (_evidence, math.inf),
    "bayes_factor": (_bayes_factor, math.inf),
    "null_after": (_null_after, 1),
    "vague_after": (_vague_after, 1),
}


def quantity(scenario: Scenario, name: str) -> float | str:
    """NaN where it is undefined for now. Raises InputError for a name that means nothing."""
    found = figure(scenario, name)
    return found if isinstance(found, str) else found.value


def figure(page: Scenario, name: str) -> Figure | str:
    """A name is of the first group unless it says otherwise, whichever group is chosen on the page."""
    scenario = page.choosing(page.groups[0])
    curve, _, rest = name.partition(".")
    if rest and curve in CURVES:
        return _of_curve(scenario, curve, *_call(name, (*scenario.model.kind.parameter_names, *_OF_CURVE)))
    if rest and curve in PREDICTIONS:
        return _of_prediction(scenario, curve, *_call(name, _OF_PREDICTION))
    if (found := _CALL.fullmatch(name)) and found[1] == "likelihood_at" and found[2] and not found[3]:
        return Figure(_likelihood_at(scenario, float(found[2])))
    if name in _SINGLE:
        return Figure(_SINGLE[name][0](scenario))
    if name == k.SURE.name:
        return Figure(scenario.group.draft.sureness(method_of(scenario.group.draft).sure or k.MODE_SURE), 6)
    if name in slots_of(page):
        own, key = locate(page, name)
        value = own[key] if key in own else views.view_of(page).examples(page).get(name, key.default)
        return Figure(float(value), 10) if isinstance(key, Number) else key.write(value)
    if name in scenario.family.priors.key_names:
        return Figure(math.nan)  # a key of another form
    known = [*CURVES, *PREDICTIONS] if rest else [*slots_of(scenario), *_SINGLE]
    near = get_close_matches(curve[:40], known, 1, 0.75)
    hint = f" Did you mean {near[0]}?" if near else ""
    raise InputError(f"{quoted(name)} is not a link key, data_share, or a figure such as posterior.mean.{hint}")


def possible_range(scenario: Scenario, name: str) -> tuple[float, float]:
    """Of a number, whatever is done on the page."""
    curve, _, rest = name.partition(".")
    if name in _SINGLE:
        return 0, _SINGLE[name][1]
    if rest.partition("(")[0] in ("between", "above", "below", "at") or rest in ("proper", "asked"):
        return 0, 1
    if rest in ("sd", "width", "sample_size", "values"):
        return 0, math.inf
    if rest:
        return scenario.model.support if rest in _PLACES and curve in OF_PARAMETER else _ANY
    candidates = *scenario.family.priors.keys, link_key(scenario, name)
    keys = [key for key in candidates if isinstance(key, Number) and key.name == name]
    if not keys:
        return _ANY
    return min(0 if key.or_zero else key.low for key in keys), max(key.high for key in keys)


def link_key(scenario: Scenario, name: str) -> Key[Any] | None:
    slot = slots_of(scenario).get(name)
    return slot.named if slot else None


def _call(name: str, allowed: tuple[str, ...]) -> tuple[str, tuple[float, float] | None]:
    """What comes after the dot; and for a probability, the range that it is of."""
    found = _CALL.fullmatch(name.partition(".")[2])
    if not found or found[1] + ("(a, b)" if found[3] else "(a)" if found[2] else "") not in allowed:
        raise InputError(f"{quoted(name)}: after the dot comes {listed(dict.fromkeys(allowed), 'or')}.")
    if not found[2]:
        return found[1], None
    first, last = float(found[2]), float(found[3] or found[2])
    return found[1], (-math.inf if found[1] == "below" else first, math.inf if found[1] == "above" else last)


def _of_curve(scenario: Scenario, curve: str, wanted: str, ends: tuple[float, float] | None) -> Figure:
    belief = curve_of(scenario, curve)
    if belief is None:
        return Figure(math.nan)
    if ends:
        return Figure(probability_between(belief, *ends) if belief.proper else math.nan)
    if wanted == "proper":
        return Figure(float(belief.proper))
    if wanted == "values":
        return Figure(len(belief.atoms.values))
    if wanted == "sample_size":
        size = scenario.group.analysis.sample_size(belief) if curve in OF_PARAMETER else None
        return Figure(math.nan if size is None else size)
    if wanted not in _OF_CURVE:
        return Figure(float(belief.parameters.get(wanted, math.nan)), 5)
    return _summarised(scenario, belief, wanted)


def _summarised(scenario: Scenario, belief: Distribution, wanted: str) -> Figure:
    summary = summarise(belief, scenario[k.MASS], scenario[k.INTERVAL])
    pieces, modes = summary.interval or [(math.nan, math.nan)], summary.modes or ()
    low, high = pieces[0][0], pieces[-1][1]
    others = {"mode": modes[0] if len(modes) == 1 else None, "low": low, "high": high, "width": high - low}
    value = others[wanted] if wanted in others else getattr(summary, wanted)
    return Figure(math.nan if value is None else value, spread=summary.spread if wanted in _PLACES else None)


def _of_prediction(scenario: Scenario, name: str, wanted: str, ends: tuple[float, float] | None) -> Figure:
    predictive, mass = prediction_of(scenario, name), scenario[k.MASS]
    if wanted == "asked" and k.RESULT_RANGE in scenario:
        ends = Limits.ends(scenario[k.RESULT_RANGE])
    if not predictive or (wanted == "asked" and not ends):
        return Figure(math.nan)
    if ends:
        return Figure(predictive.between(*ends))
    low, median, high = predictive.quantile(np.array([(1 - mass) / 2, 0.5, (1 + mass) / 2])).tolist()
    return Figure({"low": low, "median": median, "high": high}[wanted], spread=high - low)
