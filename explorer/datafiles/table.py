"""The rows of a grid that are data, and the reason for leaving out each of the others."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles.cells import tidy
from explorer.datafiles.choices import (
    MOST_LISTED,
    NO_COLUMN,
    Answer,
    Choices,
    Places,
    Question,
    as_ranges,
    in_range,
    named_rows,
    some_of,
)
from explorer.datafiles.column import Column
from explorer.datafiles.grid import Grid


class Table:
    """A row is counted from the top of the grid, and a place among the `rows` that are kept. Both start at 0."""

    def __init__(self, grid: Grid, choices: Choices, header: int | None) -> None:
        self.grid = grid
        self.choices = choices
        self.header = header
        self.left_out: dict[str, np.ndarray] = {}  # rows, by reason
        self.confirmed = self.rows_among(choices.keep)  # for each row, whether the user has called it data
        self.missing = frozenset(map(tidy, choices.missing))
        self.kept = grid.filled.copy()
        self.headings = 0  # how many columns the header has
        names = list(grid.names)
        if header is not None:
            self.kept[header] = False
            names = grid.row(header)[: grid.lengths[header]]
            if _has_row_names(grid, header, choices):
                names.insert(0, "")
            self.headings = len(names)
        self.rows = np.flatnonzero(self.kept)
        if not len(self.rows):
            raise InputError("There are no rows of data.")
        names = [*names, *[""] * grid.width][: grid.width]
        self.columns = [Column(grid, index, name, self.kept) for index, name in enumerate(names)]
        self.numbers: dict[int, np.ndarray] = {}  # of the columns that have been read, by index

    @property
    def filled(self) -> list[Column]:
        return [column for column in self.columns if column.sample]

    @property
    def unused(self) -> list[Column]:
        return [column for column in self.filled if not column.role]

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def leave_out(self, rows: Places, reason: str) -> None:
        """Drop these rows. Columns are made anew, so one that was fetched before is out of date."""
        dropped = np.intersect1d(rows, self.rows).astype(int) if len(rows) else ()
        if not len(dropped):
            return
        self.left_out[reason] = np.union1d(self.left_out.get(reason, dropped), dropped)
        self.kept[dropped] = False
        self.numbers = {index: values[self.kept[self.rows]] for index, values in self.numbers.items()}
        self.rows = np.flatnonzero(self.kept)
        self.columns = list(map(replace, self.columns))
        if not len(self.rows):
            raise InputError(f"No row of data is left once those marked “{reason}” are left out.")

    def unconfirmed(self, rows: Places) -> np.ndarray:
        """Return those of the rows that are kept, but that the user has not called data."""
        rows = np.array(rows, int)
        return rows[self.kept[rows] & ~self.confirmed[rows]]

    def settle(self, rows: Places, choice: str, reason: str, message: str, answers: Mapping[str, Answer] = {}) -> None:
        """Leave out or keep rows that are in doubt, as the named choice says. If it is not made, ask."""
        verdict = getattr(self.choices, choice)
        if verdict == "skip":
            self.leave_out(rows, reason)
        elif verdict != "keep":
            them = "these rows" if len(rows) > 1 else "this row"
            verdicts = {f"Leave out {them}": {choice: "skip"}, f"Keep {them}": {choice: "keep"}}
            raise Question(message, {**verdicts, **answers}, rows)

    def refuse(self, column: Column, is_bad: np.ndarray, fault: str, answers: Mapping[str, Answer] = {}) -> None:
        """Name the first bad cell, if there is one, and offer the ways to do without it after these answers."""
        if not is_bad.any():
            return
        rows = self.rows[is_bad]
        text = self.text(int(is_bad.argmax()), column)
        ways = {**answers, f"{quoted(text) if text else 'An empty cell'} is missing": {"missing": (text,)}}
        if len(rows) <= min(MOST_LISTED, len(self.rows) / 2 + 1):
            ways[f"Leave out {named_rows(rows)}"] = {"skip": tuple(as_ranges(rows))}
        raise Question(f"Row {rows[0] + 1}, column {column.title}: {quoted(text)} {fault}.", ways, rows)

    def text(self, place: int, column: Column) -> str:
        return self.grid.row(int(self.rows[place]))[column.index]

    def rows_among(self, spans: Iterable[str]) -> np.ndarray:
        """Say for each row whether it is in the likes of "3-42". A minus sign in front takes rows out again."""
        chosen = np.zeros(self.grid.height, bool)
        for span in filter(None, map(str.strip, spans)):
            if not (rows := in_range(span.removeprefix("-"), self.grid.height)):
                raise InputError(f"Rows go by number, as in 3-42, not {quoted(span)}.")
            chosen[rows.start : rows.stop] = not span.startswith("-")
        return chosen

    def named(self, references: Iterable[str]) -> list[Column]:
        """Find columns by name, in any case, or by number or range. "#2" is the second, even if another is "2"."""
        found: list[Column] = []
        for reference in filter(str.strip, references):
            named = [column for column in self.columns if tidy(column.name) == tidy(reference)]
            if len(named) > 1:
                raise InputError(f"Two columns are called {quoted(reference)}. Give the number of the one you mean.")
            if not named and reference != NO_COLUMN:
                if not (places := in_range(reference.removeprefix("#"), len(self.columns))):
                    existing = some_of([column.title for column in self.columns])
                    raise InputError(f"There is no column {quoted(reference)}. The columns are {existing}.")
                named = self.columns[places.start : places.stop]
            found += named
        return list(dict.fromkeys(found))

    def reference(self, column: Column) -> str:
        """Return the column's name, if that is a sure way to find it, and otherwise its number."""
        namesakes = sum(tidy(other.name) == tidy(column.name) for other in self.columns)
        is_plain = namesakes == 1 and re.fullmatch(r"(?!none$)[^\W\d][^=]*", column.name)
        return column.name if is_plain else f"#{column.index + 1}"

    def references(self, columns: Sequence[Column]) -> tuple[str, ...]:
        """Refer to a few columns by name, and to many by ranges."""
        if len(columns) > 3:
            return tuple(f"#{span}" for span in as_ranges([column.index for column in columns]))
        return tuple(map(self.reference, columns))


def _has_row_names(grid: Grid, header: int, choices: Choices) -> bool:
    """Say whether the first column has no heading, as where R writes its row numbers."""
    if choices.ragged or header + 1 == grid.height:
        return choices.ragged == "names"
    below = grid.row(header + 1)[: grid.lengths[header + 1]]
    return len(below) == grid.lengths[header] + 1 and below[0] == "1" and bool(below[-1])
