"""Phrases about a study that is still to come, for one group or two. What if and Plan share them."""

from collections.abc import Sequence

from explorer.base.formatting import capitalised, counted, number
from explorer.base.keys import Number
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario
from explorer.views import wording
from explorer.views.groups import wording as group_wording


def sizes(scenario: Scenario, amounts: Sequence[float]) -> str:
    """Return words such as "30 trials", "30 more trials in each group" or "40 trials for A and 20 for B"."""
    first = counted(amounts[0], scenario.subject.sizes)
    if scenario.is_carrying_on:
        first = first.replace(" ", " more ", 1)
    if len(amounts) == 1:
        return first
    if amounts[0] == amounts[1]:
        return f"{first} in each group"
    return group_wording.in_each(scenario, (first, number(amounts[1])))


def size_title(scenario: Scenario, group: Group) -> str:
    """Return the title of an axis or a column of this group's sizes."""
    title = capitalised(f"more {scenario.subject.sizes}" if scenario.is_carrying_on else scenario.subject.sizes)
    if not scenario.has_two_groups:
        return title
    return f"{title} in {'each group' if scenario.allocation == 1 else group.name}"


def claim(scenario: Scenario) -> str:
    return group_wording.claim(scenario) if scenario.has_two_groups else wording.claim(scenario)


def short_claim(scenario: Scenario) -> str:
    return group_wording.short_claim(scenario) if scenario.has_two_groups else wording.short_claim(scenario)


def convinced(scenario: Scenario) -> str:
    return f"{wording.stated_percent(scenario[k.CERTAINTY])} sure that {claim(scenario)}"


def of_each(scenario: Scenario, key: Number) -> str:
    """Return the value that each group was given for a key, as in "0.4" or "0.4 for A and 0.3 for B"."""
    values = [number(group[key], 6) for group in scenario.groups]
    return group_wording.in_each(scenario, values) if scenario.has_two_groups else values[0]
