"""Link keys that hold rows of numbers, which a page edits cell by cell."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, exact, quoted
from explorer.base.keys import NOT_GIVEN, Key, Number, Text, decimal

NumberRows = tuple[tuple[Any, ...], ...]  # floats, but for a component that is written out
Cells = list[list[str]]
_GROUPED = re.compile("-?[1-9][0-9]{0,2},[0-9]{3}")


@dataclass(frozen=True, eq=False)
class Rows(Key[NumberRows]):
    """As in `0.5:0.3,0.9:0.5`. An optional column can be empty, or after the second left off."""

    columns: tuple[Number, ...]
    most: int

    def read(self, text: str) -> NumberRows:
        rows = self.cells(text)
        if len(rows) > self.most:
            raise self._too_many(len(rows), text)
        return tuple(self._row(place, row, text) for place, row in enumerate(rows))

    def write(self, value: NumberRows) -> str:
        return self.joined([[_written(cell) for cell in row] for row in value])

    def cells(self, text: str) -> Cells:
        return [row.split(":") for row in text.split(",")] if text.strip() else []

    def joined(self, rows: Cells) -> str:
        return ",".join(":".join(row).rstrip(":") if len(self.columns) > 2 else ":".join(row) for row in rows)

    def column(self, row: Sequence[Any], index: int) -> Number | Text:
        return self.columns[index]

    def cell_label(self, place: int, index: int) -> str:
        return f"{capitalised(self.columns[index].label.removeprefix('Prior '))} {place + 1}"

    @property
    def pattern(self) -> str:
        return ":".join(column.name for column in self.columns)

    def _row(self, place: int, row: list[str], text: str) -> tuple[Any, ...]:
        if not min(len(self.columns), 2) <= len(row) <= len(self.columns):
            raise self._misshapen(place, text)
        return tuple(self._cell(place, *each, text) for each in zip_longest(self.columns, row))

    def _cell(self, place: int, column: Number, cell: str | None, text: str) -> float:
        if column.optional and not cell:
            return NOT_GIVEN
        if cell is None:
            raise self._misshapen(place, text)
        if not column.permits(value := decimal(cell)):
            raise self._outside(place, column, cell)
        return value

    def _outside(self, place: int, column: Number, cell: str) -> InputError:
        return self.refusal(f"entries whose {column.name} is {column.allowed}", cell)

    def _misshapen(self, place: int, text: str) -> InputError:
        return self.refusal(f"up to {self.most} entries of the form {self.pattern}, with commas between", text)

    def _too_many(self, count: int, text: str) -> InputError:
        return self._misshapen(self.most, text)


class Points(Rows):
    """A value with its weight or height. They may also come as two columns pasted from a spreadsheet."""

    def read(self, text: str) -> NumberRows:
        if not (points := super().read(text)):
            raise self.refusal(f"a list of {self.pattern}", text)
        return points

    def cells(self, text: str) -> Cells:
        lines = [line.split() for line in text.splitlines() if line.strip()]
        if ":" not in text and len(lines) > 1:
            # Two columns, perhaps under headings. A comma in one is a decimal mark, unless it could group thousands.
            lines = lines[not re.search("[0-9]", "".join(lines[0])) :]
            if all(len(line) == 2 and not line[0].endswith(",") for line in lines):
                return [
                    [cell if _GROUPED.fullmatch(cell) else cell.replace(",", ".") for cell in line] for line in lines
                ]
        return [re.split(r"\s*:\s*|\s+", row.strip()) for row in re.split("[,;\r\n]", text) if row.strip()]

    def _outside(self, place: int, column: Number, cell: str) -> InputError:
        wrong = f"the {column.name} of point {place + 1} must be {column.allowed}, not {quoted(cell)}"
        return InputError(f"{self.subject}: {wrong}.", self.name)

    def _misshapen(self, place: int, text: str) -> InputError:
        given = quoted(":".join(self.cells(text)[place]))
        return InputError(f"{self.subject}: point {place + 1} must be {self.pattern}, not {given}.", self.name)

    def _too_many(self, count: int, text: str) -> InputError:
        return InputError(f"{self.subject}: the limit is {self.most:,} points, and there are {count:,}.", self.name)


@dataclass(frozen=True, eq=False)
class Tagged(Rows):
    """One row after a word, as in `t:100:15:3`. `others` are the patterns of the words that share its key."""

    tag: str
    others: str = ""

    def suits(self, text: str) -> bool:
        return re.sub("[-_ ]", "", text.partition(":")[0].lower()) == self.tag

    def read(self, text: str) -> NumberRows:
        if not self.suits(text):
            raise self.refusal(self.others, text)
        return super().read(text)

    def cells(self, text: str) -> Cells:
        return [text.split(":")[1:]]

    def joined(self, rows: Cells) -> str:
        return ":".join([self.tag, *rows[0]])

    def cell_label(self, place: int, index: int) -> str:
        return self.columns[index].label

    def _outside(self, place: int, column: Number, cell: str) -> InputError:
        return self.refusal(f"{self.tag}:{self.pattern}, where {column.name} is {column.allowed}", cell)

    def _misshapen(self, place: int, text: str) -> InputError:
        return self.refusal(f"{self.tag}:{self.pattern}", text)


class Limits(Rows):
    """A low and a high end, as in `0.5:1`. One that is empty is no limit."""

    def read(self, text: str) -> NumberRows:
        [(low, high)] = ends = super().read(re.sub("(?i)[-+−]?(inf|∞)", "", text.replace(" ", "")))
        if low > high:
            raise InputError(f"{self.subject} must run upwards, not from {exact(low)} to {exact(high)}.", self.name)
        return () if math.isnan(low) and math.isnan(high) else ends

    def cells(self, text: str) -> Cells:
        return [(text or ":").split(":")]

    def cell_label(self, place: int, index: int) -> str:
        return self.columns[index].label

    @staticmethod
    def ends(value: NumberRows) -> tuple[float, float]:
        low, high = value[0] if value else (math.nan, math.nan)
        return -math.inf if math.isnan(low) else low, math.inf if math.isnan(high) else high

    def _misshapen(self, place: int, text: str) -> InputError:
        return self.refusal(f"{self.pattern}, of which either may be empty", text)


class Components(Rows):
    """Each is a weight and then either parameters, or an expression with brackets, which whoever uses it must read."""

    def cells(self, text: str) -> Cells:
        if "(" not in text:
            return super().cells(text)
        rows: list[str] = []
        depth = 0
        for piece in "".join(text.split()).split(","):
            rows.append(f"{rows.pop()},{piece}" if depth > 0 else piece)
            depth += piece.count("(") - piece.count(")")
        return [row.split(":") for row in rows]

    def column(self, row: Sequence[Any], index: int) -> Number | Text:
        return Text("", "", "", 60_000) if index and "(" in str(row[1]) else self.columns[index]

    def _row(self, place: int, row: list[str], text: str) -> tuple[Any, ...]:
        if len(row) == 2 and "(" in row[1]:
            return self._cell(place, self.columns[0], row[0], text), row[1]
        return super()._row(place, row, text)


@dataclass(frozen=True, eq=False)
class RowsOrText(Key[NumberRows | str]):
    """Rows, or else one expression with brackets."""

    rows: Rows

    def read(self, text: str) -> NumberRows | str:
        return "".join(text.split()) if "(" in text else self.rows.read(text)

    def write(self, value: NumberRows | str) -> str:
        return value if isinstance(value, str) else self.rows.write(value)


def table_of(key: Key[Any]) -> Rows | None:
    """How to edit it cell by cell, if it can be."""
    return key if isinstance(key, Rows) else key.rows if isinstance(key, RowsOrText) else None


def _written(cell: float | str) -> str:
    return cell if isinstance(cell, str) else "" if math.isnan(cell) else exact(cell)
