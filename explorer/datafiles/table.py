"""Finding the table in a source: what is title, what is header, and where the values are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from explorer.datafiles import limits
from explorer.datafiles.cells import (
    Cell,
    is_binary,
    is_missing,
    is_number,
    is_spoiled_number,
    is_total_label,
    is_value,
    tidy,
    value,
)
from explorer.datafiles.choices import Ambiguous, Choices
from explorer.datafiles.sources import SAMPLE_ROWS, Rows, Source
from explorer.errors import InputError
from explorer.formatting import listed, quoted

_RUN = 2000
_SAMPLE_CELLS = 60_000
_SPOILED = re.compile(r"^#|^-?inf|(^|\s)\d")
LABEL_COLUMNS = 4  # where a row of totals would say so


@dataclass(frozen=True)
class Run:
    """Consecutive rows of the body, each as wide as the table, and their row numbers in the file."""

    rows: Sequence[Sequence[Cell]]
    numbers: Sequence[int]


@dataclass
class Table:
    source: Source
    names: list[str]  # empty where a column has none
    has_header: bool
    sample: list[list[Cell]]
    first_row: int  # of the body, counted from 0
    value_columns: list[int]
    head: list[Sequence[Cell]]
    rest: Rows

    def title(self, column: int) -> str:
        return quoted(self.names[column]) if self.names[column] else str(column + 1)

    def column(self, name: str) -> int:
        named = [place for place, own in enumerate(self.names) if tidy(own) == tidy(name) and own]
        if len(named) > 1:
            raise InputError(f"Two columns are called {quoted(name)}. Give the number of the one you mean.")
        if named:
            return named[0]
        if (digits := re.fullmatch(r"#?([0-9]{1,5})", name.strip())) and 1 <= int(digits[1]) <= len(self.names):
            return int(digits[1]) - 1
        titles = listed(self.title(place) for place in range(min(len(self.names), 12)))
        raise InputError(f"There is no column {quoted(name)}. The columns are {titles}.")

    def cells(self, column: int) -> list[Cell]:
        return [row[column] for row in self.sample if not is_missing(row[column])]

    def runs(self) -> Iterator[Run]:
        """The body, once, without its blank rows."""
        rows, start = [*self.head[self.first_row :], *islice(self.rest, _RUN)], self.first_row + 1
        while rows:
            if start + len(rows) > limits.MOST_ROWS + 100:
                raise InputError(f"The file has more than the limit of {limits.MOST_ROWS:,} rows.")
            if (run := self._squared(rows, start)).rows:
                yield run
            rows, start = list(islice(self.rest, _RUN)), start + len(rows)

    def _squared(self, rows: list[Sequence[Cell]], start: int) -> Run:
        width = len(self.names)
        if set(map(len, rows)) == {width} and (width == 1 or all(map(any, rows))) and not _is_blank(rows[-1]):
            return Run(rows, range(start, start + len(rows)))
        kept, numbers = [], []
        for number, row in enumerate(rows, start):
            if len(row) > width and not _is_blank(row[width:]):
                raise InputError(
                    f"Row {number} has {len(row)} cells where the table has {width}. Is a separator inside a value?"
                )
            if not _is_blank(row):
                kept.append(row if len(row) == width else [*row, *[""] * width][:width])
                numbers.append(number)
        return Run(kept, numbers)


def choose(sources: list[Source], choices: Choices) -> Table:
    names = listed(quoted(source.name) for source in sources[:12]) if sources else "none"
    if choices.sheet:
        if not all(source.name for source in sources):
            raise InputError("Only a workbook has sheets; this file is text.")
        sources = [source for source in sources if tidy(source.name) == tidy(choices.sheet)]
        if not sources:
            raise InputError(f"There is no sheet {quoted(choices.sheet)}. The sheets are {names}.")
    tables = list(islice(filter(None, (_find(source, choices) for source in sources)), 4))
    tables = [table for table in tables if len(table.sample) > 1] or tables
    if len(tables) > 1:
        found = listed(quoted(table.source.name) for table in tables)
        raise Ambiguous(f"The sheets {found} each hold data. Choose the sheet.", "sheet")
    if not tables:
        raise InputError("No column of numbers, or of yes and no, was found.")
    return tables[0]


def _find(source: Source, choices: Choices) -> Table | None:
    rest = source.rows()
    head: list[Sequence[Cell]] = []
    filled: list[tuple[int, Sequence[Cell]]] = []
    for row in islice(rest, limits.MOST_ROWS):
        if len(row) > limits.MOST_COLUMNS:
            raise InputError(f"The file has more than the limit of {limits.MOST_COLUMNS:,} columns.")
        if not _is_blank(row):
            filled.append((len(head), row))
        head.append(row)
        if len(filled) >= min(SAMPLE_ROWS, _SAMPLE_CELLS // max(len(row), 1)):
            break
    with_values = [row for _, row in filled if any(map(is_number, row))] or [
        r for _, r in filled if any(map(is_value, r))
    ]
    if not with_values:
        return None
    widths = sorted(map(_used_width, with_values))
    width = widths[-1] if len(set(map(len, with_values))) == 1 else widths[len(widths) // 2]
    width = max(width, sorted(map(len, with_values))[len(widths) // 2])
    padded = [(place, [*row, *[""] * width][:width]) for place, row in filled]
    lower = [row for _, row in padded[min(len(padded) // 2, 8) :]]
    value_columns = [
        column
        for column in range(width)
        if (cells := [row[column] for row in lower if not is_missing(row[column])])
        and (2 * sum(map(is_value, cells)) >= len(cells) or _are_spoiled_numbers(cells))
    ]
    if not value_columns:
        return None

    header = _header(filled, padded, value_columns, width, choices)
    if header is None:
        body = [(place, row) for place, row in padded]
        start = next((n for n, (_, row) in enumerate(body) if not _is_title(row, value_columns)), 0)
        body, names = body[start:], [""] * width
    else:
        body, written = padded[header + 1 :], filled[header][1]
        names = [_name(cell) for cell in written]
        if len(names) == width - 1 and body and not _is_blank(body[0][1][-1:]):
            names.insert(0, "")  # R leaves the row names out of the header
        names = [*names, *[""] * width][: max(width, _used_width(names))]
    if not body:
        return None
    sample = [[*row, *[""] * (len(names) - width)] for _, row in body]
    sample = [row for row in sample if not any(map(is_total_label, row[:LABEL_COLUMNS]))] or sample
    # A named column whose first rows are all missing may still hold values further down.
    empty = (c for c, name in enumerate(names) if name and all(is_missing(row[c]) for row in sample))
    return Table(source, names, header is not None, sample, body[0][0], sorted({*value_columns, *empty}), head, rest)


def _header(
    filled: list[tuple[int, Sequence[Cell]]],
    padded: list[tuple[int, list[Cell]]],
    value_columns: list[int],
    width: int,
    choices: Choices,
) -> int | None:
    """Its place among the filled rows: the widest row of words above the first row of values."""

    def is_words(place: int) -> bool:
        row, below = padded[place][1], padded[place + 1 : place + 30]
        shifted = ["", *row] if len(filled[place][1]) == width - 1 else row
        words = [c for c in value_columns if _is_word(shifted[c], [other[c] for _, other in below])]
        return bool(words) and (2 * len(words) >= len(value_columns) or not any(map(is_number, row)) or _counts_up(row))

    # Rows that are all narrower than a later row of words are a title, even with numbers in them.
    spread = [sum(not _is_blank([cell]) for cell in row) for _, row in padded]
    opening = range(1, min(len(padded) - 1, 12))
    above = next((place for place in opening if spread[place] > max(spread[:place]) and is_words(place)), 0)
    while above < len(padded) and (is_words(above) or _is_title(padded[above][1], value_columns)):
        above += 1
    worded = [place for place in range(above) if is_words(place)]
    if choices.header == "no":
        return None
    if worded:
        widest = [place for place in worded if spread[place] == max(spread[other] for other in worded)]
        if spread[widest[0]] > 1:
            return widest[0]
        if len(value_columns) == 1 or width <= 2:
            return _lone_header([padded[place] for place in widest], choices, widest)
    if above >= len(padded) - 1:
        return None
    first, below = padded[above][1], [row for _, row in padded[above + 1 :]]
    if choices.header == "yes":
        return above
    if not _counts_up(first):
        return None
    if all(is_binary(row[c]) or is_missing(row[c]) for row in below for c in value_columns[1:]):
        return above
    raise Ambiguous(
        f"Row {padded[above][0] + 1} counts upwards, so it could be a header or data. Say whether it is a header.",
        "header",
    )


def _lone_header(rows: list[tuple[int, list[Cell]]], choices: Choices, places: list[int]) -> int:
    """Two lone cells in a row are a title and a header, or a header and a spoiled value. The second
    reading is taken where it is plausible, since that gives a message and not a value passed over."""
    texts = [tidy(" ".join(map(str, row))) for _, row in rows]
    if len(rows) == 1 or rows[-1][0] - rows[-2][0] > 1 or texts[-1] in map(tidy, choices.columns):
        return places[-1]
    return places[-2] if " " not in texts[-2] or _SPOILED.search(texts[-1]) else places[-1]


def _are_spoiled_numbers(cells: list[Cell]) -> bool:
    return any(map(is_number, cells)) and all(is_number(cell) or is_spoiled_number(cell) for cell in cells)


def _is_word(cell: Cell, below: list[Cell]) -> bool:
    """A spoiled number is not one; "y" or "n" above numbers is."""
    if is_missing(cell) or is_number(cell) or is_spoiled_number(cell):
        return False
    return not is_value(cell) or all(is_number(other) or is_missing(other) for other in below)


def _is_title(row: Sequence[Cell], value_columns: list[int]) -> bool:
    """Text with nothing at all where the values go, or one lone cell in a wider table."""
    cells = [cell for cell in row if not _is_blank([cell])]
    if len(value_columns) > 1 and len(cells) == 1 and not is_value(cells[0]) and not is_missing(cells[0]):
        return True
    labelled = (
        len(cells) == 2 and isinstance(cells[0], str) and (cells[0].strip().endswith(":") or len(value_columns) > 3)
    )
    return (labelled and not is_value(cells[0])) or _is_blank([row[column] for column in value_columns])


def _counts_up(row: Sequence[Cell]) -> bool:
    """As the visits 1, 2, 3 or the years 2019, 2020 do."""
    numbers = [value(cell, "point") or 0 for cell in row if is_number(cell)]
    enough = (len(numbers) > 2 and numbers[0] == 1) or (len(numbers) > 1 and 1900 < numbers[0] < 2100)
    return enough and all(second == first + 1 for first, second in pairwise(numbers))


def _is_blank(row: Sequence[Cell]) -> bool:
    return not any(not isinstance(cell, str) or cell.strip() for cell in row)


def _used_width(row: Sequence[Cell]) -> int:
    return next((place for place in range(len(row), 0, -1) if not _is_blank(row[place - 1 : place])), 0)


def _name(cell: Cell) -> str:
    return " ".join(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).split())
