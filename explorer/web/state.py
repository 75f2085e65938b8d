"""A page's scenario and memory, as one request's edits are applied to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from explorer.base.errors import InputError
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.examples import examples_for
from explorer.scenario.scenario import Scenario
from explorer.web.page.protocol import Belongings, Memory


@dataclass
class State:
    scenario: Scenario
    memory: Memory
    belongings: Belongings
    problems: list[InputError] = field(default_factory=list)  # with the link, or the latest actions
    refusals: list[InputError] = field(default_factory=list)  # why the boxes in `memory.refused` are
    is_new: bool = False  # opened from a link, and not reloaded or reconnected
    download: tuple[str, str] | None = None  # a file's name and text

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input becomes a message, and stops anything that is playing."""
        try:
            yield
        except InputError as error:
            self.problems, self.memory.playing = [*self.problems, error], ""

    @property
    def examples(self) -> dict[str, Any]:
        return examples_for(self.scenario, of_judgements=self.memory.example == self.scenario[k.METHOD])

    def set_aside(self, label: str, texts: dict[str, str]) -> None:
        """For when the user comes back to a form, a scale or an app."""
        self.memory.aside.pop(name := f"{self.scenario.family.name}/{label}", None)
        if texts:
            self.memory.aside[name] = texts

    def aside(self, label: str) -> dict[str, str]:
        return self.memory.aside.get(f"{self.scenario.family.name}/{label}", {})


def key_name(box: str) -> str:
    """A box is named after its key, and in a list also its row and column: `judged.2.1`."""
    return box.partition(".")[0]


def check_fits(scenario: Scenario) -> None:
    if not link.fits(scenario):
        raise InputError(
            f"That would make the link longer than its limit of {link.LONGEST_LINK:,} characters, so it was not "
            "done. Remove a pin or some experts, or shorten the rationale."
        )
