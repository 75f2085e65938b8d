"""A caller's prior and data as a scenario, checked as a link's would be."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from explorer.api.arguments import finite, numbers
from explorer.api.distributions import Distribution, integrable, is_joint
from explorer.api.ranges import usable_over
from explorer.base.errors import InputError
from explorer.base.formatting import exact, listed
from explorer.base.keys import Choice, Key
from explorer.base.row_keys import Limits
from explorer.families import FAMILIES, notation
from explorer.families.effect import EFFECT
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.families.ratio import RATIO
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.given import apart_from, names
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution as Belief
from explorer.stats.distributions.distribution import ingredients
from explorer.stats.distributions.reweighted import Updated


class _Held(Key[Belief | None]):
    """Holds the prior itself: a link would round it, and cannot name every kind in every app."""

    def read(self, text: str) -> Belief:
        raise NotImplementedError

    def write(self, value: Belief | None) -> str:
        return notation.written(value) if value else ""


_PRIOR = _Held("prior", "Prior", None)
_AS_IT_IS = Form("given", "Given", (_PRIOR,), lambda prior: prior)


def scenario_of(prior: Distribution, data: Mapping[str, Any], **others: float) -> Scenario:
    """The data's names choose the app; with none, the prior does. `others` are more of a link's keys."""
    belief = integrable(prior)
    if "estimate" in data:
        if is_joint(belief):
            raise InputError("An estimate's SE is taken as known, so its prior cannot be a NormalGamma.")
        family = effect_family(data.get(link.APP.name), belief)
        data = apart_from(data, names(link.APP))
    else:
        family = _named_by(data, belief) if data else _homes(belief)[0]
    values = {_PRIOR.name: _usable(belief, family), k.POSTERIOR.name: bool(data)}
    if not (data or _is_own(family, belief)):
        values[k.NAME.name] = "Value"  # nothing says what it is a prior for
    scenario = edited(Scenario.blank(family, _AS_IT_IS).with_values(values), {**data, **others})
    scenario.group.check_data_are_whole()
    return scenario


def effect_family(app: object, belief: Belief | None = None) -> Family:
    """Return the app for an estimate. Unless it is named, the prior must show whether the estimate is a ratio."""
    if app is not None:
        return FAMILIES[_chosen(replace(link.APP, options={name: name for name in EFFECT.siblings}), app)]
    if belief and _is_own(RATIO, belief) and belief.support[0] >= 0:
        return RATIO
    if belief and belief.support[0] < 0:
        return EFFECT
    raise InputError('Say what was estimated, with app="effect" for a difference or app="ratio".', link.APP.name)


def scenario_of_two(
    first: Distribution, second: Distribution | None, contrast: str, app: str | None = None
) -> Scenario:
    """Unless the `app` is named, it is the first that suits both priors and has that contrast."""
    beliefs = [integrable(first), integrable(second)]
    if is_joint(beliefs[0]) != is_joint(beliefs[1]):
        raise InputError("A NormalGamma covers a mean and an SD together, so it is compared only with another.")
    able = {name: family for name, family in FAMILIES.items() if family.contrasts}
    contrasts = {each.name: each.label for family in able.values() for each in family.contrasts}
    contrast = _chosen(replace(k.CONTRAST, options=contrasts), contrast)
    if app is None:
        homes = [family for family in _homes(beliefs[0]) if family in _homes(beliefs[1])]
        suited = [family for family in homes if any(each.name == contrast for each in family.contrasts)]
        if not suited:
            needed = "from 0 to 1" if contrast == "odds" else "that cannot be negative"
            raise InputError(
                f"The {contrasts[contrast].lower()} is of values {needed}, unlike those of {first} and {second}. "
                "Truncate them, or use the difference.",
                k.CONTRAST.name,
            )
        family = suited[0]
    else:
        suited_names = [family.name for family in _able(beliefs[0]) if family.contrasts]
        family = able[_chosen(replace(link.APP, options={name: name for name in suited_names}), app)]
    scenario = Scenario.blank(family, _AS_IT_IS, _AS_IT_IS)
    for place, belief in enumerate(beliefs):
        scenario = scenario.with_values({_PRIOR.name: _usable(belief, family)}, place=place)
    return edited(scenario, {k.CONTRAST.name: contrast})


def link_of_two(text: str) -> Scenario:
    if not (scenario := link.parse(text)).has_two_groups:
        raise InputError("This link has one group. Add groups=2, or read it with explorer.results.", k.GROUPS.name)
    return scenario


def edited(scenario: Scenario, given: Mapping[str, Any]) -> Scenario:
    """With a caller's values for some of a link's keys."""

    def written(name: str, value: Any) -> str:
        key = scenario.keys.get(name)  # No choice is the second group's.
        if isinstance(key, Limits):
            return ":".join(map(exact, numbers(name, value).flat))
        return _chosen(key, value) if isinstance(key, Choice) else exact(finite(name, value))

    return link.edit(scenario, {name: written(name, value) for name, value in given.items()}).strict()


def _chosen(key: Choice, given: object) -> str:
    return key.read(given if isinstance(given, str) else repr(given))


def _usable(belief: Belief, family: Family) -> Belief:
    return usable_over(notation.possible(belief, family.model), family.model.support)


def _named_by(data: Mapping[str, float], belief: Belief) -> Family:
    for family in _able(belief):
        needed = {key.name for key in family.data.sufficient if key is not family.data.sample_sd}
        if needed <= data.keys() <= {key.name for key in family.data.stated}:
            return family
    options = "; or ".join(listed(key.name for key in family.data.sufficient) for family in _homes(belief))
    hint = " An unknown SD needs a NormalGamma." if "sample_sd" in data and not is_joint(belief) else ""
    raise InputError(f"The data for {belief} are {options}. You gave {listed(data)}.{hint}")


def _able(belief: Belief) -> list[Family]:
    """Return the apps of raw data that can take it. An app for an estimate is chosen only by that name."""
    of_raw_data = (family for family in FAMILIES.values() if family.data.adding)
    return [family for family in of_raw_data if family.model.has_nuisance == is_joint(belief)]


def _homes(belief: Belief) -> list[Family]:
    """The apps whose range holds it: its own first, and then the narrowest."""

    def spills(family: Family) -> bool:
        low, high = family.model.support
        return any(part.support[0] < low or part.support[1] > high for _, part in belief.components)

    able = _able(belief)
    holding = [family for family in able if not spills(family)] or able
    return sorted(holding, key=lambda family: not _is_own(family, belief))


def _is_own(family: Family, belief: Belief) -> bool:
    return any(
        family.model.is_conjugate(each) or (isinstance(each, Updated) and each.model is family.model)
        for each in ingredients(belief)
    )
