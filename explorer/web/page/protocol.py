"""What a page sends. It carries the whole state, so any server process can answer it afresh."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from explorer.scenario.file_rows import MOST_STEPS
from explorer.scenario.state import Memory, Name, Short

Pixels = Annotated[int, Field(ge=100, le=6000)]
_Step = Annotated[list[Annotated[float, Field(allow_inf_nan=False)] | None], Field(min_length=4, max_length=6)]


_Finite = Annotated[float, Field(allow_inf_nan=False)]
_MOST_STOPS = 1001


class Track(NamedTuple):
    """A slider, as the browser has it."""

    key: Name
    low: _Finite
    high: _Finite
    step: Annotated[float, Field(gt=1e-100, lt=1e100)]

    @property
    def size(self) -> int:
        """0 if it has too many stops to send."""
        gaps = (self.high - self.low) / self.step + 1e-6
        return int(gaps) + 1 if 0 < gaps < _MOST_STOPS else 0

    @property
    def stops(self) -> list[float]:
        """Rounded, since a browser counts its steps in decimals."""
        digits = 6 - math.floor(math.log10(self.step))
        return (np.round(self.low + self.step * np.arange(self.size), digits) + 0.0).tolist()


class Request(BaseModel):
    """`edits` are in order: a key and its new text, or "do" and an action."""

    seq: int
    id: Name = ""  # random, and kept if the request has to be sent again
    link: str
    edits: list[tuple[Name, Short]] = Field(default_factory=list, max_length=50)
    memory: Memory = Field(default_factory=Memory)
    size: tuple[Pixels, Pixels] = (900, 380)
    dragging: bool = False
    drawing: bool = False
    typed: bool = False  # a number, so the sliders are fitted to it
    pointer: float | None = Field(default=None, ge=0, le=1)
    only_pointer: bool = False  # and perhaps sweeps
    sweep: list[Track] = Field(default_factory=list, max_length=2)
    swept: bool = False  # the browser is drawing the chart itself
    axes: dict[Short, tuple[_Finite, _Finite]] = Field(default_factory=dict, max_length=10)  # that it has moved to
    has_nothing: bool = False  # the browser holds no fragments, so send them all


UNREADABLE = Request(seq=0, link="")  # stands in for one; the browser counts from 1


# The browser sends each of the rest once for a connection, and when it changes.


class Identity(BaseModel):
    secret: Annotated[str, Field(pattern="^([0-9a-f]{32})?$")] = ""
    keys: list[Annotated[str, Field(pattern="^[0-9a-f]{32}$")]] = Field(default_factory=list, max_length=20)
    address: Annotated[str, Field(max_length=300)] = ""  # of this page, as the browser has it


class LessonFile(BaseModel):
    text: Annotated[str, Field(max_length=100_000)] = ""


class FileSteps(BaseModel):
    app: Name = ""
    steps: list[_Step] = Field(default_factory=list, max_length=MOST_STEPS)
