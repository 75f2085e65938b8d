"""A column's cells as numbers. NaN is a missing cell, and infinity one that cannot be read."""

import re
from typing import NamedTuple

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles import cells
from explorer.datafiles.cells import MISSING, tidy
from explorer.datafiles.choices import Question
from explorer.datafiles.column import Column
from explorer.datafiles.table import Table
from explorer.stats.numerics.arrays import Array

LARGEST = 1e15
_AS_NAN = dict.fromkeys(("", "NA", "N/A"), "nan")
_MARK_OR_GROUP = re.compile(r"[0-9]+([.,])[0-9]{3}")
_OPEN_END = re.compile(r"\+(?![0-9.,])|>")
_PERCENTAGE = r"[^0-9]*(%|\bpercent|\bpct).*"  # as a heading; not "Responders (50% better)"
_FEW_VALUES = 30  # in a sample; with no more, it is quicker to read each different text once


class Allowed(NamedTuple):
    words: str
    low: float = 0
    high: float = LARGEST
    whole: bool = False


WHOLE = Allowed("a whole number, 0 or more", whole=True)
AMOUNT = Allowed("a number, 0 or more")
ANY_NUMBER = Allowed("a number", -LARGEST)


def numbers_of(table: Table, column: Column) -> Array:
    """Read the column without judging it. A duration is in the unit of its last part, and "30+" is 30."""
    if column.index not in table.numbers:
        table.numbers[column.index] = parsed(table, column)
    return table.numbers[column.index]


def open_ended(column: Column) -> np.ndarray:
    """Say for each row whether it gives only a lower bound, as "30+" and ">30" do."""
    if any(("+" in text or ">" in text) and _OPEN_END.search(text) for text in column.texts()):
        return column.mapped(lambda text: bool(_OPEN_END.search(text)))
    return np.zeros(1, bool)


def checked(table: Table, column: Column, values: Array, allowed: Allowed) -> Array:
    """Return the column's values, or ask about the first that is not allowed."""
    is_bad = (values < allowed.low) | (values > allowed.high)
    if allowed.whole:
        if column.unit == "%" or column.is_named(_PERCENTAGE):
            raise InputError(f"Column {column.title} holds percentages, but the numbers that were counted are needed.")
        with np.errstate(invalid="ignore"):
            is_bad |= abs(values - values.round()) > 1e-9  # A spreadsheet leaves the likes of 7.000000000000001.
        values = values.round()
    fault = f"is not {'a duration written like the others' if column.colons else allowed.words}"
    if column.unit:
        fault += f", in {column.unit}"
    if column.mark == "comma":
        fault += ", with a decimal comma"
    table.refuse(column, is_bad, fault)
    return values


def _decimal_mark(table: Table, column: Column) -> str:
    """Return the mark that the column or its neighbours show. Ask if 1.286 could as well be a thousand and more."""
    if mark := table.choices.decimal or column.mark:
        return mark
    if not (marked := next(filter(None, map(_MARK_OR_GROUP.search, column.marked_texts())), None)):
        return "point"
    is_mixed = not all(marked[1] in cell for cell in column.sample if cells.kind_of(cell) == "number")
    if not table.grid.separator and marked[1] == ".":  # A workbook's numbers are written with a point.
        return "point"
    if mark := next(filter(None, (other.mark for other in table.filled if other.kinds["number"])), ""):
        return mark
    if marked[1] == "." and not is_mixed and table.grid.separator not in (";", "\t"):
        return "point"
    small = f"{float(marked[0].replace(',', '.')):g}"
    large = marked[0].replace(marked[1], "")
    own, other = ("point", "comma") if marked[1] == "." else ("comma", "point")
    message = f"In column {column.title}, {quoted(marked[0])} could be {small} with a decimal {own}, or else {large}."
    raise Question(message, {f"It is {small}": {"decimal": own}, f"It is {large}": {"decimal": other}})


def parsed(table: Table, column: Column) -> Array:
    """Read the column afresh, in whichever rows it keeps."""
    mark = _decimal_mark(table, column)

    def one(cell: str) -> float:
        if tidy(cell) in MISSING or tidy(cell) in table.missing:
            return np.nan
        bare = cell.strip().removesuffix("+").removeprefix(">").strip()
        return cells.duration(bare, column.colons) if column.colons else cells.number(bare, mark, column.unit)

    def run(text: str) -> Array:
        plain = None if column.unit else _plain_numbers(text, mark)
        return np.array(list(map(one, text.split("\n")))) if plain is None else plain

    if len(set(column.sample)) <= _FEW_VALUES or column.colons:
        values = column.mapped(one)
    else:
        values = np.concatenate(list(map(run, column.texts())))
    codes = [code for text in table.missing if np.isfinite(code := cells.number(text, mark))]
    values[np.isin(values, codes)] = np.nan
    return values


def _plain_numbers(text: str, mark: str) -> Array | None:
    """Read a run of cells the quick way, or return None unless each is an ordinary number or plainly missing."""
    if "_" in text or (mark == "comma" and "." in text):
        return None
    run = (text.replace(",", ".") if mark == "comma" else text).split("\n")
    for texts in (run, map(_AS_NAN.get, run, run)):
        try:
            return np.fromiter(map(float, texts), float, len(run))
        except ValueError:
            continue
    return None
