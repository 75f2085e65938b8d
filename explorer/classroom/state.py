"""What one page remembers about its class. None of it is part of the scenario."""

from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import MaxLen

from explorer.classroom.store import MOST_QUESTIONS
from explorer.scenario.state import Name, Short

OWN_BOX = "my_"  # begins the name of each box for a nickname, a room's code or a question
MOST_BOXES = 20
MOST_DRAFTS = 3  # since every request carries them

Texts = Annotated[dict[Name, Short], MaxLen(MOST_BOXES)]


@dataclass
class UnpublishedData:
    """What a lecturer has in one question's data boxes, by link key."""

    accepted: Texts
    refused: Texts


@dataclass
class ClassState:
    """The room's code is in the page's address, and the browser holds the rest.

    A change replaces a field, and never edits its dictionary, so that a shallow copy keeps the state as it was.
    """

    room: Name = ""
    typed: Texts = field(default_factory=dict)  # by the name of the box, without its prefix
    turn: Name = ""  # the last of the room's moves that the page has followed
    stage: Name = ""  # and the stage that the question had reached

    # A student's.
    answering: int = 0  # the question that the scenario was begun for
    drafts: Annotated[dict[int, Short], MaxLen(MOST_DRAFTS)] = field(default_factory=dict)  # links, by question

    # A lecturer's.
    unpublished: Annotated[dict[int, UnpublishedData], MaxLen(MOST_QUESTIONS)] = field(default_factory=dict)
    rewording: int = 0  # the question whose text is being changed
    address: Name = ""  # of the server, as chosen for the QR code

    def text(self, box: str, otherwise: str = "") -> str:
        """Return what was typed in one of the class's own boxes, named without its prefix."""
        return self.typed.get(box, otherwise)

    def fill(self, box: str, text: str) -> None:
        newest_last = [*self.typed.items(), (box, text)]
        self.typed = dict(newest_last[-MOST_BOXES:])

    def forget(self, *boxes: str) -> None:
        self.typed = {name: text for name, text in self.typed.items() if name not in boxes}
