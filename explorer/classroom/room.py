"""A room at one moment."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from explorer.scenario import link
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Mixture

Stage = Literal["open", "locked", "revealed"]


def fingerprint(secret: str) -> str:
    """What is stored in place of a browser's secret."""
    return hashlib.sha256(secret.encode()).hexdigest()


@dataclass(frozen=True)
class Entry:
    id: int
    owner: str
    nickname: str
    parameters: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Room:
    """`link` holds the app, the names of things, the data, and the prior that students start from."""

    code: str
    owner: str
    question: str
    link: str
    stage: Stage
    revision: int
    entries: tuple[Entry, ...]

    @cached_property
    def scenario(self) -> Scenario:
        return link.parse(self.link)

    @cached_property
    def pool(self) -> Mixture:
        """Everyone's prior, with equal weights and in the order of `entries`."""
        return Mixture.of((1.0, self.scenario.family.kind.of(*entry.parameters)) for entry in self.entries)

    @cached_property
    def names(self) -> list[str]:
        """Those who share a nickname, or have none, are told apart by their place."""
        uses = Counter(entry.nickname for entry in self.entries)
        return [
            entry.nickname
            if entry.nickname and uses[entry.nickname] == 1
            else f"{entry.nickname or 'Anonymous'} {place}"
            for place, entry in enumerate(self.entries, 1)
        ]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {entry.owner: place for place, entry in enumerate(self.entries)}

    def place_of(self, owner: str) -> int | None:
        return self._places.get(owner)

    def seen_by(self, owner: str) -> object:
        """Changes whenever this person's page should: a student's does not with every submission."""
        if owner == self.owner or self.stage == "revealed":
            return self.revision
        place = self.place_of(owner)
        return self.stage, place is not None and self.entries[place]
