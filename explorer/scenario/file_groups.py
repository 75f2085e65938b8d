"""Filling both groups from one file."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.model import Data


class Share(NamedTuple):
    name: str  # empty if the group keeps its own
    data: Data


def with_shares(scenario: Scenario, shares: Iterable[Share]) -> Scenario:
    """The first group's and then the second's. Each keeps its known value."""
    for name, data in shares:
        filled = changes.with_loaded(scenario, replace(data, known=scenario.data.known))
        scenario = link.changed(filled, {k.GROUP_NAME.name: name} if name else {}).b
    return scenario
