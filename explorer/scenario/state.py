"""A page's scenario and memory, as one request's edits are applied to them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from annotated_types import MaxLen

from explorer.base.errors import InputError
from explorer.families.form import Form
from explorer.scenario import link
from explorer.scenario.scenario import Scenario

T = TypeVar("T")
Name = Annotated[str, MaxLen(100)]
Short = Annotated[str, MaxLen(link.LONGEST_LINK)]


@dataclass
class Memory:
    """What a page remembers that is not part of the scenario, and so not in its link. The browser holds it."""

    apps: Annotated[dict[Name, Short], MaxLen(20)] = field(default_factory=dict)  # the other apps' links
    aside: Annotated[dict[Name, dict[Name, Short]], MaxLen(200)] = field(default_factory=dict)  # see State.set_aside
    carried: Short = ""  # the link before a change of form
    refused: Annotated[dict[Name, Short], MaxLen(1200)] = field(default_factory=dict)  # by box, as typed
    opened: Annotated[list[Name], MaxLen(50)] | None = None
    playing: Name = ""
    example: Name = ""  # the elicitation method for which one was asked
    modules: Annotated[dict[Name, Any], MaxLen(5)] = field(default_factory=dict)  # which only their owners read


@dataclass
class State:
    scenario: Scenario
    memory: Memory
    services: Sequence[object] = ()  # what other modules lend to actions, and their own state
    problems: list[InputError] = field(default_factory=list)  # with the link, or the latest actions
    refusals: list[InputError] = field(default_factory=list)  # why the boxes in `memory.refused` are
    download: tuple[str, str] | None = None  # a file's name and text

    # What the request says of the page.
    request_id: str = ""  # the same again if the request is repeated, as after a dropped connection
    is_new: bool = False  # opened from a link, and not reloaded or reconnected
    is_being_edited: bool = False  # the request has edits, or is part of a drag

    # What another module says of it.
    is_prior_wanted: bool = False  # so controls that lead away from one prior in this app are left out
    was_moved: bool = False  # to another scenario, and not by its own user
    move_waits: bool = False  # until a request comes that has no edits

    def find(self, kind: type[T]) -> T | None:
        return next((service for service in self.services if isinstance(service, kind)), None)

    def service(self, kind: type[T]) -> T:
        if (found := self.find(kind)) is None:
            raise InputError("This page does not offer that.")
        return found

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input becomes a message, and stops anything that is playing."""
        try:
            yield
        except InputError as error:
            self.problems, self.memory.playing = [*self.problems, error], ""

    def set_aside(self, label: str, texts: Mapping[str, str]) -> None:
        """Keep texts for when the user comes back to a form, a scale or an app."""
        self.memory.aside.pop(shelf := f"{self.scenario.family.name}/{label}", None)
        if texts:
            self.memory.aside[shelf] = dict(texts)

    def aside(self, label: str) -> dict[str, str]:
        return self.memory.aside.get(f"{self.scenario.family.name}/{label}", {})

    def own(self, label: str) -> str:
        """Return the label for something that the chosen group sets aside for itself."""
        return f"{self.scenario.group.place}/{label}"

    def shelf_of(self, form: Form) -> str:
        """Return the label for the values that the chosen group has left in a form."""
        scale = self.scenario.family.priors.having(form).stated_for
        return self.own(f"{form.name} for the {scale.name}" if scale else form.name)

    def forget_forms(self) -> None:
        """For a fresh start, in which the other ways of stating the prior must not bring back earlier values."""
        family = self.scenario.family
        for scale in family.judged_scales:
            for form in family.priors.on(scale).offered_forms:
                self.set_aside(self.shelf_of(form), {})

    def exchange_aside(self) -> None:
        """What each group has set aside goes with it to its new place."""
        shelves = {}
        for shelf, texts in self.memory.aside.items():
            match shelf.split("/", 2):
                case [self.scenario.family.name as app, "0" | "1" as place, label]:
                    shelf = f"{app}/{1 - int(place)}/{label}"
            shelves[shelf] = texts
        self.memory.aside = shelves


def check_fits(scenario: Scenario) -> None:
    if not link.fits(scenario):
        raise InputError(
            f"That would make the link longer than its limit of {link.LONGEST_LINK:,} characters, so it was not "
            "done. Remove a pin or some experts, or shorten the rationale."
        )
