"""What someone can say about a file, and how the reader asks when it needs to know."""

import csv
import io
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted

NO_COLUMN = "none"
_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:([-–])\s*([0-9]{1,9})?)?\s*")


@dataclass(frozen=True)
class Choices:
    """Each is the command's option of the same name. What is left empty is worked out, or asked."""

    sheet: str = ""
    separator: Literal["", "comma", "semicolon", "tab", "space", "none"] = ""
    header: str = ""  # "yes", "no", or its row
    rows: str = ""  # ranges; one with a minus sign in front is taken out again
    totals: Literal["", "skip", "keep"] = ""  # the rows that may be summaries
    columns: tuple[str, ...] = ()  # names, numbers or ranges
    exposure: str = ""  # the units, or the trials, behind each row
    failures: str = ""
    event: str = ""
    censored: str = ""
    frequency: tuple[str, ...] = ()  # how many times each row occurred
    group: str = ""  # the column of labels
    names: str = ""  # the column of earlier studies' names
    labels: tuple[str, ...] = ()  # the first group's and the second's; an empty one leaves its group alone
    unlabelled: Literal["", "skip", "above"] = ""  # the rows with no label
    into: Literal["", "a", "b"] = ""  # the group that a file of only one is for
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: Literal["", "point", "comma"] = ""
    unit: Literal["", "days", "hours", "minutes", "seconds"] = ""  # of durations
    draws: bool = False  # the values are of the parameter itself, to fit a prior to
    studies: bool = False  # each row is an earlier study


class Question(InputError):
    """Each of `answers`, by its label, holds the choices that would settle it. `rows` count from 0."""

    def __init__(self, message: str, answers: Mapping[str, Mapping[str, Any]], rows: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.answers, self.rows = answers, list(rows)


def as_options(choices: Mapping[str, Any]) -> str:
    """As they are typed in a shell."""
    words = []
    for name, value in choices.items():
        if value:
            words += (
                [f"--{name}"] if value is True else [f"--{name}", value if isinstance(value, str) else joined(value)]
            )
    return shlex.join(words)


def joined(items: Sequence[str]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="").writerow(items)
    return text.getvalue()


def split(text: str) -> tuple[str, ...]:
    """A list with commas between, and quotes round any item that has one."""
    return tuple(next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])) or ("",)


def in_range(text: str, last: int) -> range | None:
    """The places, from 0, that "3", "3-42" or "3-" stands for."""
    if not (found := _RANGE.fullmatch(text)):
        return None
    start, end = int(found[1]), int(found[3] or last) if found[2] else int(found[1])
    if not 1 <= start <= min(end, last):
        raise InputError(f"{quoted(text)} is outside the file, which has 1 to {last:,}.")
    return range(start - 1, min(end, last))


def as_ranges(places: Iterable[int] | np.ndarray) -> list[str]:
    """The reverse, for places in rising order."""
    numbers = np.array(places) + 1
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1) if len(numbers) else []
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
