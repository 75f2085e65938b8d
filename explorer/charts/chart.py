"""A chart as plain data. Colours and strokes are named by meaning; each drawer has its own look for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from explorer.charts.axis import Axis
from explorer.stats.numerics.arrays import Array

SERIES = ("one", "two", "three", "four", "five")
Stroke = Literal["solid", "dashed", "dotted", "broad", "thin", "thin-dashed"]


@dataclass
class Stems:
    """Probabilities at single values."""

    x: Array
    y: Array
    nudge: float = 0  # pixels, so that two sets at the same values both show


@dataclass
class Line:
    """A discrete distribution has no points but its stems."""

    x: Array
    y: Array
    colour: str
    stroke: Stroke = "solid"
    label: str = ""
    opacity: float = 1.0
    value_at: Callable[[float], Array] | None = None  # exact, for the read-out under the pointer
    stems: Stems | None = None


@dataclass
class Bundle:
    """Many faint curves, one to each row of `x` and `y`."""

    x: Array
    y: Array
    colour: str
    opacity: float


@dataclass
class Band:
    """The area between two curves."""

    x: Array
    low: Array
    high: Array
    colour: str


@dataclass
class Bars:
    edges: Array
    heights: Array
    colour: str
    label: str = ""
    outline: bool = False

    def outline_points(self) -> tuple[Array, Array]:
        """Round each bar, or for an outline only over their tops."""
        if self.outline:
            return np.repeat(self.edges, 2), np.concatenate(([0], np.repeat(self.heights, 2), [0]))
        corners = np.column_stack((self.edges[:-1], self.edges[:-1], self.edges[1:], self.edges[1:]))
        return corners.ravel(), np.outer(self.heights, (0, 1, 1, 0)).ravel()


@dataclass
class Rule:
    """A vertical line at `at`, as high as `reach`; or a horizontal one."""

    at: float
    colour: str
    label: str = ""
    reach: float | None = None
    horizontal: bool = False


@dataclass
class Dot:
    x: float
    y: float
    colour: str
    label: str = ""


@dataclass
class Cell:
    """A unit square about (x, y), with text."""

    x: float
    y: float
    text: str
    filled: bool


@dataclass
class Handle:
    """Only on the page, where dragging it sends an action."""

    x: float
    y: float
    pad: str


Mark: TypeAlias = Line | Bundle | Band | Bars | Rule | Dot | Cell


@dataclass
class Chart:
    description: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    pad: str = ""  # the action that a stroke on it sends
    handles: Sequence[Handle] = ()
