"""A caller's prior and data as a scenario, checked as a link's would be."""

from collections.abc import Mapping

from explorer.api.arguments import finite
from explorer.api.distributions import Distribution, ingredients, integrable, is_joint
from explorer.api.ranges import usable_over
from explorer.base.errors import InputError
from explorer.base.formatting import exact, listed
from explorer.base.keys import Key
from explorer.families import FAMILIES, notation
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution as Belief
from explorer.stats.distributions.reweighted import Updated


class _Held(Key[Belief | None]):
    """Holds the prior itself: a link would round it, and cannot name every kind in every app."""

    def read(self, text: str) -> Belief:
        raise NotImplementedError

    def write(self, value: Belief | None) -> str:
        return notation.written(value) if value else ""


_PRIOR = _Held("prior", "Prior", None)
_AS_IT_IS = Form("given", "Given", (_PRIOR,), lambda prior: prior)


def scenario_of(prior: Distribution, data: Mapping[str, float], **others: float) -> Scenario:
    """The data's names choose the app; with none, the prior does. `others` are more of a link's keys."""
    belief = integrable(prior)
    family = _named_by(data, belief) if data else _homes(belief)[0]
    usable = usable_over(notation.possible(belief, family.model), family.model.support)
    values = {_PRIOR.name: usable, k.POSTERIOR.name: bool(data)}
    if not (data or _is_own(family, belief)):
        values[k.NAME.name] = "Value"  # nothing says what it is a prior for
    texts = {name: exact(finite(name, value)) for name, value in {**data, **others}.items()}
    scenario = link.edit(Scenario(family, _AS_IT_IS, values), texts).strict()
    scenario.check_data_are_whole()
    return scenario


def _named_by(data: Mapping[str, float], belief: Belief) -> Family:
    for family in _able(belief):
        needed = {key.name for key in family.data.sufficient if key is not family.data.spread}
        if needed <= data.keys() <= {key.name for key in family.data.stated}:
            return family
    options = "; or ".join(listed(key.name for key in family.data.sufficient) for family in _homes(belief))
    hint = " An unknown SD needs a NormalGamma." if "sample_sd" in data and not is_joint(belief) else ""
    raise InputError(f"The data for {belief} are {options}. You gave {listed(data)}.{hint}")


def _able(belief: Belief) -> list[Family]:
    return [family for family in FAMILIES.values() if family.model.has_nuisance == is_joint(belief)]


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
