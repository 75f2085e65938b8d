"""What a page sends. It carries the whole state, so any server process can answer it afresh."""

from typing import Annotated

from pydantic import BaseModel, Field

from explorer.datafiles.limits import MOST_STEPS
from explorer.scenario.link import LONGEST_LINK

Name = Annotated[str, Field(max_length=100)]
Short = Annotated[str, Field(max_length=LONGEST_LINK)]
# A file's rows so far, with their result, size, known value and what else is kept of them.
Step = Annotated[list[Annotated[float, Field(allow_inf_nan=False)] | None], Field(min_length=4, max_length=6)]
Pixels = Annotated[int, Field(ge=100, le=6000)]


class Memory(BaseModel):
    """What a page remembers that is not part of the scenario, and so not in its link."""

    apps: dict[Name, Short] = Field(default_factory=dict, max_length=20)  # the other apps' links
    aside: dict[Name, dict[Name, Short]] = Field(default_factory=dict, max_length=50)  # see State.set_aside
    carried: Short = ""  # the link before a change of form
    refused: dict[Name, Short] = Field(default_factory=dict, max_length=1200)  # by box, as typed
    opened: list[Name] | None = Field(default=None, max_length=50)
    playing: Name = ""
    example: Name = ""  # the elicitation method for which one was asked
    nickname: Short = ""
    code: Short = ""
    question: Short = ""
    published: tuple[float, ...] = Field(default=(), max_length=3)  # her room's data, as a lecturer last saw them
    previewing: bool = False  # data that she has typed in Class


class Request(BaseModel):
    """`edits` are in order: a key and its new text, or "do" and an action."""

    seq: int
    link: str
    edits: list[tuple[Name, Short]] = Field(default_factory=list, max_length=50)
    memory: Memory = Field(default_factory=Memory)
    size: tuple[Pixels, Pixels] = (900, 380)
    dragging: bool = False
    pointer: float | None = Field(default=None, ge=0, le=1)
    only_pointer: bool = False


class Belongings(BaseModel):
    """What a browser holds for its user, sent once for each connection and when it changes."""

    secret: Annotated[str, Field(pattern="^([0-9a-f]{32})?$")] = ""
    address: Annotated[str, Field(max_length=300)] = ""
    lesson_file: Annotated[str, Field(max_length=100_000)] = ""
    steps_app: Name = ""
    steps: list[Step] = Field(default_factory=list, max_length=MOST_STEPS)
