"""What the user can say about a file, and how the reader asks when it needs to know."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted

NO_COLUMN = "none"
ALL_ROWS = "all"
MOST_LISTED = 20  # values, labels or runs of rows in one message
_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:([-–])\s*([0-9]{1,9})?)?\s*")

Verdict = Literal["", "skip", "keep"]  # on rows that are in doubt
Answer = Mapping[str, Any]
Places = Sequence[int] | np.ndarray  # of rows or columns, counted from 0


@dataclass(frozen=True)
class Choices:
    """Each field is the command's option of the same name, which docs/data.md explains."""

    sheet: str = ""
    separator: Literal["", "comma", "semicolon", "tab", "space", "aligned", "none"] = ""
    header: str = ""
    draws: bool = False
    studies: bool = False

    rows: str = ""
    where: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    hidden: Verdict = ""
    ragged: Literal["", "skip", "keep", "names"] = ""
    totals: Verdict = ""
    extremes: Literal["", "keep"] = ""

    columns: tuple[str, ...] = ()
    exposure: str = ""
    failures: str = ""
    event: str = ""
    censored: str = ""
    sd: str = ""
    frequency: tuple[str, ...] = ()
    names: str = ""
    group: str = ""

    labels: tuple[str, ...] = ()
    unlabelled: Literal["", "skip", "above"] = ""
    into: Literal["", "a", "b"] = ""

    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    others: Literal["", "yes", "no"] = ""
    missing: tuple[str, ...] = ()
    empty: Literal["", "zero"] = ""
    decimal: Literal["", "point", "comma"] = ""
    unit: Literal["", "days", "hours", "minutes", "seconds"] = ""
    running: Literal["", "yes", "no"] = ""
    occupied: Literal["", "yes", "unknown"] = ""
    histories: Literal["", "visits", "deaths", "survivals"] = ""


class Question(InputError):
    """The reader would have to guess. Each of `answers` has a label, and the choices that would settle it."""

    def __init__(self, message: str, answers: Mapping[str, Answer], rows: Places = ()) -> None:
        super().__init__(message)
        self.answers = answers
        self.rows = rows


def in_range(text: str, last: int) -> range | None:
    """Return the places that "3", "3-42" or "3-" stands for, or None for any other text."""
    if not (found := _RANGE.fullmatch(text)):
        return None
    start = int(found[1])
    end = min(int(found[3] or last), last) if found[2] else start
    if not 1 <= start <= end <= last:
        raise InputError(f"{quoted(text)} is outside the file, which has 1 to {last:,}.")
    return range(start - 1, end)


def as_ranges(places: Places) -> list[str]:
    """Write places, which must be in rising order, as the likes of "3" and "5-42"."""
    numbers = np.array(places, int) + 1
    starts = numbers[np.diff(numbers, prepend=-1) > 1].tolist()
    ends = numbers[np.diff(numbers, append=-1) != 1].tolist()
    return [f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=True)]


def some_of(names: Sequence[str], most: int = MOST_LISTED) -> str:
    """List the first few names, and count the rest."""
    if len(names) > most + 1:
        return listed([*names[:most], f"{len(names) - most:,} more"])
    return listed(names)


def named_rows(rows: Places) -> str:
    spans = as_ranges(rows)
    if len(spans) > MOST_LISTED:
        return f"{len(rows):,} rows between row {rows[0] + 1} and row {rows[-1] + 1}"
    return f"{'rows' if len(rows) > 1 else 'row'} {listed(spans)}"
