"""The names that a scenario's values have in a link. Boxes and lessons go by the same names.

A link is flat, so the second group's names begin with `b_`. Nothing outside this file and `link.py` relies on that.
"""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

from explorer.base.formatting import listed, quoted
from explorer.base.keys import Key
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.scenario import link_keys as k
from explorer.scenario.family_keys import OF_A_GROUP, keys_of
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario

PREFIXES = ("", "b_")  # by the group's place
_ANY_SHAPE = {"drawn", "points", "prior", "quantiles", *names(*k.ANY_SHAPE)}


class Slot(NamedTuple):
    """Where in a scenario a name leads."""

    place: int | None  # of the group, unless the groups share the value
    key: Key[Any]
    named: Key[Any]  # the same key under its name in the link, which its messages then give


def slots_of(scenario: Scenario) -> dict[str, Slot]:
    """Return the slot for every name, in the order in which they are written."""
    return _slots(scenario.family, *(group.form for group in scenario.groups))


@cache
def _slots(family: Family, *forms: Form) -> dict[str, Slot]:
    slots = {}
    for place, form in enumerate(forms):
        for name, key in keys_of(family, form, has_two_groups=place == 1).items():
            in_link = name_in_link(place, name)
            named = key if in_link == name else replace(key, name=in_link)
            slots[in_link] = Slot(place if name in OF_A_GROUP else None, key, named)
    return slots


def name_in_link(place: int, box: str) -> str:
    """Return the name of a key, or of one of its cells, for the group at this place."""
    return PREFIXES[place] + box if place and key_name(box) in OF_A_GROUP else box


def key_name(box: str) -> str:
    """A box is named after its key, and in a list also after its row and column: `judged.2.1`."""
    return box.partition(".")[0]


def locate(scenario: Scenario, name: str) -> tuple[Scenario, Key[Any]]:
    """Return the key that a name stands for, and the scenario with that key's group chosen."""
    place, key, _ = slots_of(scenario)[name]
    return scenario if place is None else scenario.choosing(scenario.groups[place]), key


def own_texts(texts: Mapping[str, str], place: int) -> dict[str, str]:
    """Return the texts whose names begin as this group's do, without that beginning."""
    prefix = PREFIXES[place]
    return {name.removeprefix(prefix): text for name, text in texts.items() if name.startswith(prefix)}


def why_misplaced(name: str, scenario: Scenario, place: int = 0) -> str:
    """Explain a name that has no slot."""
    family, form, own_name = scenario.family, scenario.groups[place].form, name.removeprefix(PREFIXES[1])
    is_seconds = own_name != name and own_name in OF_A_GROUP
    if scenario.has_two_groups and is_seconds:
        return f"Group B: {why_misplaced(own_name, scenario, 1)}"
    if family.contrasts and (is_seconds or name in names(*k.OF_TWO_GROUPS)):
        return f"{name} is for two groups. Add groups=2."
    ways = dict.fromkeys(" with ".join(key.name for key in other.keys) for other in family.priors.forms.values())
    if name in family.priors.key_names:
        given = listed(key.name for key in form.keys)
        return f"{name} cannot be combined with {given}. State the prior as {listed(ways, 'or')}."
    if family.model.has_nuisance and name in _ANY_SHAPE:
        return f"{name} needs a known SD (app={family.twin}): here one prior covers the mean and the SD together."
    near = get_close_matches(name[:40], sorted({*keys_of(family), *family.priors.key_names}), 1, 0.75)
    data = listed(key.name for key in family.data.stated)
    hint = f"Did you mean {near[0]}?" if near else f"Its prior is {listed(ways, 'or')}; its data are {data}."
    return f"{quoted(name)} is not a key of the {family.name} app. {hint}"
