"""What a page sends. It carries the whole state, so any server process can answer it afresh."""

from typing import Annotated

from pydantic import BaseModel, Field

from explorer.datafiles.limits import MOST_STEPS
from explorer.scenario.state import Memory, Name, Short

Pixels = Annotated[int, Field(ge=100, le=6000)]
_Step = Annotated[list[Annotated[float, Field(allow_inf_nan=False)] | None], Field(min_length=4, max_length=6)]


class Request(BaseModel):
    """`edits` are in order: a key and its new text, or "do" and an action."""

    seq: int
    link: str
    edits: list[tuple[Name, Short]] = Field(default_factory=list, max_length=50)
    memory: Memory = Field(default_factory=Memory)
    size: tuple[Pixels, Pixels] = (900, 380)
    dragging: bool = False
    drawing: bool = False
    pointer: float | None = Field(default=None, ge=0, le=1)
    only_pointer: bool = False
    has_nothing: bool = False  # the browser holds no fragments, so send them all


UNREADABLE = Request(seq=0, link="")  # stands in for one; the browser counts from 1


# The browser sends each of the rest once for a connection, and when it changes.


class Identity(BaseModel):
    secret: Annotated[str, Field(pattern="^([0-9a-f]{32})?$")] = ""
    address: Annotated[str, Field(max_length=300)] = ""  # of this page, as the browser has it


class LessonFile(BaseModel):
    text: Annotated[str, Field(max_length=100_000)] = ""


class FileSteps(BaseModel):
    app: Name = ""
    steps: list[_Step] = Field(default_factory=list, max_length=MOST_STEPS)
