"""A room at one moment."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from propcache.api import cached_property

from explorer.families.family import Family
from explorer.scenario import link
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture

Stage = Literal["open", "locked", "revealed"]


def fingerprint(secret: str) -> str:
    """What is stored in place of a browser's secret."""
    return hashlib.sha256(secret.encode()).hexdigest()


def as_entry(family: Family, prior: Distribution) -> str:
    return family.priors.any_form.keys[0].write(family.priors.packed(prior))


@dataclass(frozen=True)
class Entry:
    id: int
    owner: str
    nickname: str
    prior: str  # as a link holds a pin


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
        return Mixture.nested((1.0, self.prior_at(place)) for place in range(len(self.entries)))

    def prior_at(self, place: int) -> Distribution:
        priors = self.scenario.family.priors
        return priors.unpacked(priors.any_form.keys[0].read(self.entries[place].prior))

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
