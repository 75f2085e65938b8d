"""A sheet's cells as text, with the row and column numbers that they have in the file."""

import re
from array import array
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, zip_longest

import numpy as np

from explorer.base.errors import InputError
from explorer.datafiles import limits

Run = list[Sequence[str]]  # consecutive rows
_RUN = 300  # few enough rows to come and go without waking the garbage collector


def in_runs(rows: Iterator[Sequence[str]]) -> Iterator[Run]:
    """The rows before a fault are given too, so that the fault's own row can be named."""
    for count in chain([20], repeat(_RUN)):  # few at first, in case they are very wide
        run: Run = []
        try:
            run.extend(islice(rows, count))
        finally:
            if run:
                yield run
        if len(run) < count:
            return


class Grid:
    """A run of a column is kept as one string, a cell to a line, which takes a tenth of the memory of the cells.

    `names` are those that a format gives its columns, and `beyond` says what else the file holds.
    """

    def __init__(self, runs: Iterable[Run], separator: str = "", names: Sequence[str] = (), beyond: str = "") -> None:
        self.separator, self.names, self.beyond = separator, names, beyond
        self.height = self.width = 0
        self.hidden_rows: list[int] = []
        self.hidden_columns: set[int] = set()
        self._starts: list[int] = []
        self._runs: list[list[str]] = []
        self._opened: tuple[int, list[list[str]]] = (-1, [])
        lengths, filled = array("h"), bytearray()
        for run in runs:
            sizes = set(map(len, run))
            self._starts.append(self.height)
            self.height += len(run)
            self.width = max(self.width, *sizes)
            self._check_size()
            lengths.extend(array("h", sizes) * len(run) if len(sizes) == 1 else map(len, run))
            columns = list(zip(*run, strict=True) if len(sizes) == 1 else zip_longest(*run, fillvalue=""))
            self._runs.append(list(map("\n".join, columns)))
            filled.extend(b"\1" * len(run) if columns and all(columns[0]) else map(any, run))
        self.lengths, self.filled = np.array(lengths), np.array(filled, bool)  # each row's cells, and whether any is

    def _check_size(self) -> None:
        if self.width > limits.MOST_COLUMNS:
            raise InputError(f"The file has more than the limit of {limits.MOST_COLUMNS:,} columns.")
        if self.height > limits.MOST_ROWS + 100:
            raise InputError(f"The file has more than the limit of {limits.MOST_ROWS:,} rows.")
        if self.height * self.width > limits.MOST_BYTES:
            raise InputError(f"The file spans more than the limit of {limits.MOST_BYTES:,} cells.")

    def runs(self, column: int) -> Iterator[tuple[range, str]]:
        for start, end, run in zip(self._starts, [*self._starts[1:], self.height], self._runs, strict=False):
            yield range(start, end), run[column] if column < len(run) else "\n" * (end - start - 1)

    def row(self, place: int) -> list[str]:
        run = bisect(self._starts, place) - 1
        if self._opened[0] != run:
            self._opened = run, [text.split("\n") for text in self._runs[run]]
        cells = [column[place - self._starts[run]].strip() for column in self._opened[1]]
        return cells + [""] * (self.width - len(cells))

    def find(self, column: int, pattern: re.Pattern[str], stems: Sequence[str] = ("",)) -> Iterator[int]:
        """The rows where a cell, in lower case and after a line break, matches. Runs with no stem are passed over."""
        for places, text in self.runs(column):
            text = f"\n{text.lower()}\n"
            place, counted = places.start - 1, 0
            has_stem = any(stem[-1:] in text and stem in text for stem in stems)  # One letter is far quicker to seek.
            for found in pattern.finditer(text) if has_stem else ():
                place, counted = place + text.count("\n", counted, found.start() + 1), found.start() + 1
                yield place
