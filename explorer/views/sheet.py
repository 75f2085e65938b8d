"""What a view shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from explorer.charts.chart import Chart


@dataclass
class Row:
    """The first cell names the row. A row that is short of cells stretches its last one."""

    cells: Sequence[str]
    colour: str = ""


@dataclass
class Table:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Row]
    of_curves: bool = False  # a row for each curve, which a narrow page turns into a column
    caption_shown: bool = True


@dataclass(frozen=True)
class Notes:
    title: str
    items: tuple[str, ...]


@dataclass
class Formula:
    """LaTeX, which never holds users' text."""

    in_symbols: str
    in_numbers: str = ""


@dataclass
class Step:
    """One stage of a derivation."""

    title: str
    text: str
    formulas: Sequence[Formula]


@dataclass(frozen=True)
class Offer:
    """The obvious next step, and the action that takes it."""

    label: str
    order: str


Block: TypeAlias = Table | Notes | Step


@dataclass
class Sheet:
    charts: Sequence[Chart] = ()
    sentence: str = ""
    blocks: Sequence[Block] = ()
    numbers: Mapping[str, Sequence[float | str | None]] = field(default_factory=dict)  # columns, for export
    answers: Mapping[str, float | None] = field(default_factory=dict)  # the single figures, for export
    problem: str = ""
    unfinished: bool = False  # the sentence asks for more, and nothing is answered yet
    is_provisional: bool = False  # its slow curves wait for the end of a drag
    leads_with_last: bool = False  # on a phone, where only one chart stays in sight
    zoom: str = ""  # a zoom worth offering on the chart itself
    offer: Offer | None = None  # a button after the sentence
