"""The rows of a grid that are data, and the reason for leaving out each of the others."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.datafiles.cells import tidy
from explorer.datafiles.choices import NO_COLUMN, Choices, as_ranges, in_range
from explorer.datafiles.column import Column
from explorer.datafiles.grid import Grid

NO_LABEL, OTHER_LABEL = "no group label", "another group"  # as reasons for leaving out a row
_SERIAL_NAME = "|plot|day|week|month|year|trial|run|rep(licate)?|batch|lot|unit"
_LONGEST_TALLY = 12


@dataclass(frozen=True, eq=False)
class DataTable:
    """Rows count from 0. Those of `left_out`, by reason, have no row in common."""

    grid: Grid
    choices: Choices
    header: int | None
    names: Sequence[str]
    left_out: Mapping[str, np.ndarray] = field(default_factory=dict)

    def without(self, rows: Iterable[int] | np.ndarray, reason: str) -> "DataTable":
        rows = np.unique(np.array(rows if isinstance(rows, np.ndarray) else list(rows), int))
        rows = rows[self.kept[rows]]
        return replace(self, left_out={**self.left_out, reason: rows}) if len(rows) else self

    @cached_property
    def kept(self) -> np.ndarray:
        kept = self.grid.filled.copy()
        for rows in self.left_out.values():
            kept[rows] = False
        if self.header is not None:
            kept[self.header] = False
        return kept

    @cached_property
    def rows(self) -> np.ndarray:
        return np.flatnonzero(self.kept)

    @property
    def ranges(self) -> str:
        """The rows of data, as `Choices.rows` gives them. Blank ones make no break, nor do those of other groups."""
        chosen = self.kept.copy()
        for reason in self.left_out.keys() & {NO_LABEL, OTHER_LABEL}:
            chosen[self.left_out[reason]] = True
        first, last = np.flatnonzero(chosen)[[0, -1]] if chosen.any() else (0, -1)
        return ",".join(as_ranges(first + np.flatnonzero((chosen | ~self.grid.filled)[first : last + 1])))

    @cached_property
    def columns(self) -> list[Column]:
        missing = frozenset(map(tidy, self.choices.missing))
        return [Column(self.grid, index, name, self.kept, missing) for index, name in enumerate(self.names)]

    @cached_property
    def filled(self) -> list[Column]:
        return [column for column in self.columns if column.sample]

    @cached_property
    def ids(self) -> list[Column]:
        """By name, or as a first column of 1, 2, 3. In a short table of whole numbers that may be a tally's values."""
        found = [column for column in self.filled if column.is_named_id]
        if len(self.filled) > 1 and (first := self.filled[0]).counts_rows and first not in found:
            is_serial = first.is_named(_SERIAL_NAME) and (bool(first.name) or first.sample[0] in "01")
            is_long = len(first.steps) >= _LONGEST_TALLY and first.sample[0] != "0"
            could_be_tally = any(column.is_whole for column in self.filled[1:])
            if is_serial or is_long or (not could_be_tally and (first.sample[0] in "01" or len(first.steps) > 4)):
                return [first, *found]
        return found

    @property
    def is_coda(self) -> bool:
        """Iterations and values, with no header."""
        return self.header is None and len(self.filled) == 2 and self.filled[0].sample[0].isdecimal()

    def mark(self, column: Column) -> str:
        """The decimal mark, where anything tells."""
        return self.choices.decimal or column.mark or self._file_mark

    @cached_property
    def _file_mark(self) -> str:
        return next(filter(None, (column.mark for column in self.filled if column.kind == "number")), "")

    def numbers(self, column: Column) -> np.ndarray:
        if column.index not in self._numbers:
            self._numbers[column.index] = column.numbers(self.mark(column) or "point")
        return self._numbers[column.index]

    @cached_property
    def _numbers(self) -> dict[int, np.ndarray]:
        return {}

    def text(self, place: int, column: Column) -> str:
        """`place` counts among the rows of data."""
        return self.grid.row(int(self.rows[place]))[column.index]

    def cell(self, place: int, column: Column) -> str:
        """Where that text is, and what it says."""
        return f"Row {self.rows[place] + 1}, column {column.title}: {quoted(self.text(place, column))}"

    def leaving_out(self, row: int) -> dict[str, dict[str, str]]:
        """As an answer to a question."""
        return {"Leave out the row": {"rows": self.without([row], "").ranges}}

    def named(self, wanted: Iterable[str]) -> list[Column]:
        """By name, in any case; or by number or range. "#2" is the second, even if another is called 2."""
        found: list[Column] = []
        for name in filter(str.strip, wanted):
            named = [column for column in self.columns if tidy(column.name) == tidy(name)]
            if len(named) > 1:
                raise InputError(f"Two columns are called {quoted(name)}. Give the number of the one you mean.")
            if name != NO_COLUMN and not named:
                if not (places := in_range(name.removeprefix("#"), len(self.columns))):
                    titles = listed(column.title for column in self.columns[:12])
                    raise InputError(f"There is no column {quoted(name)}. The columns are {titles}.")
                named = [self.columns[place] for place in places]
            found += named
        return list(dict.fromkeys(found))

    def references(self, columns: Sequence[Column]) -> tuple[str, ...]:
        """The reverse: names for a few columns, and ranges for many."""
        if len(columns) > 3:
            return tuple(each if "-" in each else f"#{each}" for each in as_ranges([c.index for c in columns]))
        names = list(map(tidy, self.names))
        plain = [c for c in columns if names.count(tidy(c.name)) == 1 and re.match(r"(?!none$)[^\W\d]", c.name)]
        return tuple(column.name if column in plain else f"#{column.index + 1}" for column in columns)
