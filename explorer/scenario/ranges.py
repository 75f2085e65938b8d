"""The scale of a problem: a prior to start from, and how far its sliders should reach."""

import math
from contextlib import suppress
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import number, rounded
from explorer.base.keys import Key, Number
from explorer.families.form import Form, Values
from explorer.families.priors import Preset
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.lognormal import LogNormal
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.parametric import Elicitable
from explorer.stats.peaks import peak_and_width

_PLACES = ("mode", "mean", "median", "sample_mean", "estimate")  # keys that are values of the parameter


def natural_range(group: Group) -> tuple[float, float] | None:
    """The extremes, as values of the family's own parameter. An SD of 0 is taken as a small one."""
    if not group.draft.has_extremes:
        return None
    (low, high), scale = group.draft.extremes, group.subject.scale
    floor, ceiling = scale.kind.support
    if low <= 0 and scale.falling:
        low = high / 10
    low, high = max(low, floor), min(high, ceiling)
    if low >= high:
        return None
    low, high = sorted(map(scale.natural_point, (low, high)))
    return low, high


def preset_prior(group: Group, name: str) -> Distribution:
    """One that has units takes a typical value and SD from the user's extremes, or else from her data."""
    preset = group.family.priors.presets[name]
    if isinstance(preset, Preset):
        return preset.prior
    if ends := natural_range(group):
        centre, sd = sum(ends) / 2, (ends[1] - ends[0]) / 4
    elif group.observed and (likelihood := group.analysis.likelihood(group.family.natural_scale)).proper:
        centre, sd = group.family.model.centre(likelihood), group.data.known_sd or group.data.sample_sd
    else:
        raise InputError(
            "What is weakly informative depends on your units. Give your data first, or the plausible extremes in "
            "Elicit."
        )
    return preset.build(rounded(centre, 2, spread=10 * sd), sd)


def weak_prior(group: Group) -> Distribution | None:
    """Return the weakly informative prior on the group's own scale, if the app needs a scale and there is one."""
    with suppress(InputError):
        if not isinstance(group.family.priors.presets["weak"], Preset):
            return preset_prior(group, "weak")
    return None


def starting_broadly(scenario: Scenario) -> Scenario:
    """With a prior across the extremes, in round numbers and the app's opening form."""
    (low, high), (floor, ceiling) = scenario.group.draft.extremes, scenario.subject.scale.kind.support
    if low < floor or high > ceiling:
        allowed = f"from {number(floor)} to {number(ceiling)}" if ceiling < float("inf") else f"above {number(floor)}"
        raise InputError(
            f"The {scenario.subject.quantity} is {allowed}, so its range cannot be {number(low)} to {number(high)}."
        )
    scale = scenario.subject.scale
    form = scenario.family.priors.on(scale).offered_forms[0]
    values = form.express(scale.view(_across(scenario, low, high)))
    assert values
    stated = in_round_numbers(form, values, 2, high - low)
    return scenario.changed({**stated, k.TRUNCATE: None, k.ROBUST: None}, form)


def in_round_numbers(form: Form, values: Values, digits: int, spread: float) -> dict[Key[Any], float]:
    """A value of the parameter keeps the digits that resolve the `spread`."""
    return {
        key: rounded(float(value), digits, spread=spread if key.name in _PLACES else None)
        for key, value in zip(form.keys, values, strict=True)
    }


def reach(scenario: Scenario, key: Number) -> tuple[float, float] | None:
    """Enough for a broad belief, or a narrow one anywhere between the extremes. None where the usual range serves."""
    group = scenario.group
    if key is scenario.family.data.result and key.follows_limit:
        return _of_total(scenario, key)
    if not (ends := natural_range(group)):
        return _around(scenario, key) if key.name in _PLACES and key.low < 0 else None
    scale = group.priors.scale if key in group.form.keys else scenario.family.natural_scale
    if key.name in _PLACES:
        low, high = sorted(map(scale.point, ends))
        return low, high
    if key not in group.form.keys:
        return None
    low, high = group.draft.extremes
    quarter, values = (high - low) / 4, []
    for start, end, spare in ((0, 4, 2), (0, 1, 1), (1.5, 2.5, 1), (3, 4, 1)):
        with suppress(InputError):
            prior = scale.view(_across(scenario, low + start * quarter, low + end * quarter))
            values += (
                [spare * stated[group.form.keys.index(key)]]
                if (stated := group.priors.values_in(group.form, prior))
                else []
            )
    return (0, float(max(values))) if values else None


def _of_total(scenario: Scenario, key: Number) -> tuple[float, float] | None:
    """Twice what the prior expects of a study as large as the size's slider goes, where that is far from the usual."""
    if scenario.family.data.nested or not (found := peak_and_width(scenario.group.stated_prior)):
        return None
    expected = float(scenario.model.result_at(found[0] or found[1], k.LIMIT.default))
    usual = key.follows_limit * k.LIMIT.default
    is_far = expected > 2 * usual or (expected < usual / 50 and not key.whole)
    return (0, 2 * expected) if is_far and key.permits(round(2 * expected) or expected) else None


def _around(scenario: Scenario, key: Number) -> tuple[float, float] | None:
    """For a mean, whose 0 is nowhere special: a few SDs either side, of the prior or of one measurement."""
    peak, width = peak_and_width(scenario.group.stated_prior) or (0.0, 0.0)
    width = width if math.isfinite(width) else abs(peak)
    own_sd = scenario.values.get(scenario.family.data.sufficient[-1].name, 0.0)
    centre = scenario.values.get(key.name, peak)
    if key in scenario and key not in scenario.group.form.keys and own_sd:
        width = min(width, 2 * own_sd)  # a vague prior says nothing of where the data will be
    width, (low, high, step) = max(width, own_sd) or 1.0, key.slider
    return None if low <= centre <= high and step <= width <= high else (centre - 4 * width, centre + 4 * width)


def _across(scenario: Scenario, low: float, high: float) -> Distribution:
    mean, sd, kind = (low + high) / 2, (high - low) / 4, scenario.subject.scale.kind
    if scenario.model.is_ratio:
        return LogNormal(math.log(low * high) / 2, math.log(high / low) / 4)
    if not issubclass(kind, Elicitable):  # the SD is unknown too, and is guessed to be of the same order
        assert scenario.family.priors.counterpart
        return scenario.family.priors.counterpart(Normal(mean=mean, sd=sd), sd)
    return scenario.model.kind.of(*kind.from_moments(mean, sd).parameters.values())
