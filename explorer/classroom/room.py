"""A room at one moment."""

import hashlib
from dataclasses import dataclass
from typing import Literal, NamedTuple

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.sharing import shared
from explorer.families.family import Family
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture

Stage = Literal["prepared", "open", "locked", "revealed"]
MOST_PARTS = 6  # of a mixture that is submitted


def fingerprint(secret: str) -> str:
    """What is stored in place of a browser's secret."""
    return hashlib.sha256(secret.encode()).hexdigest()


def can_be_submitted(prior: Distribution) -> bool:
    return prior.proper and len(Mixture.of([(1, prior)]).components) <= MOST_PARTS


def as_entry(family: Family, prior: Distribution) -> str:
    return family.priors.any_form.keys[0].write(family.priors.packed(prior))


def _from_entry(family: Family, prior: str) -> Distribution:
    return family.priors.unpacked(family.priors.any_form.keys[0].read(prior))


@shared(most=16)
def _pool(family: Family, priors: tuple[str, ...]) -> Mixture:
    """The pool outlasts a change of the question's stage or data, with all that has been worked out for it."""
    return Mixture.nested((1.0, _from_entry(family, prior)) for prior in priors)


class Entry(NamedTuple):
    id: int
    owner: str
    prior: str  # as a link holds a pin
    said: str = ""  # the judgements that it was fitted to, as a link holds an expert's
    is_late: bool = False  # it came after the data were published


class Progress(NamedTuple):
    """Through what everyone was sent to."""

    turn: int = 0
    is_done: bool = False
    answer: int = 0  # the first that was given, counted from 1


class Member(NamedTuple):
    nickname: str = ""  # as typed
    name: str = ""  # as shown, from their first prior on
    removed_from: int = 0  # a question's id, until they submit again
    progress: Progress = Progress()


@dataclass(frozen=True)
class Question:
    """`link` holds the app, the names of things, the range, the data, and the prior that students start from."""

    id: int
    text: str
    link: str
    stage: Stage
    round: int
    repeats: int | None  # the id of the round before
    revision: int
    entries: tuple[Entry, ...]

    def __hash__(self) -> int:
        """Equal questions are one key for shared work, and this spares hashing every entry."""
        return hash((self.id, self.revision))

    @property
    def title(self) -> str:
        return self.text if self.round == 1 else f"{self.text} (round {self.round})"

    @cached_property
    def scenario(self) -> Scenario:
        return link.parse(self.link)

    @cached_property
    def pool(self) -> Mixture:
        """Everyone's prior, with equal weights and in the order of `entries`."""
        return _pool(self.scenario.family, tuple(entry.prior for entry in self.entries))

    def can_be_answered_by(self, scenario: Scenario) -> bool:
        return scenario.family is self.scenario.family and not scenario.has_two_groups and not scenario[k.LESSON]

    def prior_at(self, place: int) -> Distribution:
        return _from_entry(self.scenario.family, self.entries[place].prior)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {entry.owner: place for place, entry in enumerate(self.entries)}

    def place_of(self, owner: str) -> int | None:
        return self._places.get(owner)


@dataclass(frozen=True, eq=False)
class Room:
    """Its `turn` goes up whenever the class is moved: to a question, or to the link that was `sent`."""

    code: str
    owner: str
    revision: int
    turn: int
    sent: str
    unfolded: str  # the sections of controls that go with that link
    question: Question  # the current one
    questions: tuple[Question, ...]
    members: dict[str, Member]  # by owner, in the order in which they came

    def question_numbered(self, id: int | None) -> Question | None:
        return next((question for question in self.questions if question.id == id), None)

    def existing_question(self, id: int) -> Question:
        """Return the question that a button names, or raise InputError if it has been removed since."""
        if question := self.question_numbered(id):
            return question
        raise InputError("That question has been removed.")

    @cached_property
    def sent_scenario(self) -> Scenario:
        return link.parse(self.sent)

    @property
    def round_before(self) -> Question | None:
        return self.question_numbered(self.question.repeats)

    @cached_property
    def names(self) -> dict[str, str]:
        return {owner: member.name for owner, member in self.members.items()}

    @cached_property
    def first_rounds(self) -> list[Question]:
        """A further round whose round before has been removed takes that round's place."""
        firsts = [question for question in self.questions if not self.question_numbered(question.repeats)]
        return sorted(firsts, key=lambda question: question.repeats or question.id)

    def number_of(self, question: Question) -> int:
        """A further round has its question's."""
        before = self.question_numbered(question.repeats)
        return self.number_of(before) if before else self.first_rounds.index(question) + 1

    def entries_of(self, owner: str) -> list[Entry]:
        """In the current question, and then in its round before."""
        rounds = filter(None, (self.question, self.round_before))
        return [each.entries[place] for each in rounds if (place := each.place_of(owner)) is not None]

    def names_in(self, question: Question) -> list[str]:
        return [self.names[entry.owner] for entry in question.entries]

    @cached_property
    def arrivals(self) -> list[Progress]:
        """Of those who have reached what was sent."""
        return [member.progress for member in self.members.values() if member.progress.turn == self.turn]

    @cached_property
    def _revealed(self) -> list[tuple[int, int]]:
        return [(question.id, question.revision) for question in self.questions if question.stage == "revealed"]

    def seen_by(self, owner: str, *, is_host: bool) -> object:
        """Changes whenever this person's page should: a student's does not with every submission."""
        if is_host:
            return self.revision
        place = self.question.place_of(owner)
        own = place is not None and (self.question.entries[place], self.names[owner])
        return self.turn, self.question.text, self.question.stage, self._revealed, own
