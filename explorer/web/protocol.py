"""What a page sends. It carries the whole state, so any server process can answer it afresh."""

from typing import Annotated

from pydantic import BaseModel, Field

from explorer.link import LONGEST_LINK

Name = Annotated[str, Field(max_length=100)]
Short = Annotated[str, Field(max_length=LONGEST_LINK)]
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
    row: int = Field(default=0, ge=0, le=1_000_000)  # how many of a file's rows have been added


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
    rows: list[tuple[Annotated[float, Field(allow_inf_nan=False)], ...]] = Field(default_factory=list, max_length=1000)
