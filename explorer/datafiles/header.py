"""Where a table's data begin and end: below any title and the header, and above any notes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles.cells import NUMERIC, kind_of, shape_of, tidy
from explorer.datafiles.choices import Choices, Question, in_range
from explorer.datafiles.grid import Grid
from explorer.datafiles.table import Table

Row = Sequence[str]
_LOWEST_HEADER = 40  # rows from the top
_COMMENT = re.compile(r"\n#(?: .*|#.*)?(?=\n)")
_NOTE = re.compile(r"\W.* .*|\w+: .*|.{40,}")


def table_of(grid: Grid, choices: Choices) -> Table:
    """Find the header, and leave out comments, titles and notes."""
    has_comments = grid.separator and any("#" in text for _, text in grid.runs(0))
    comments = [row for row in grid.find(0, _COMMENT, ["\n#"]) if grid.lengths[row] == 1] if has_comments else []
    has_cells = grid.filled.copy()
    has_cells[comments] = False
    top = {row: grid.row(row) for row in np.flatnonzero(has_cells)[: 2 * _LOWEST_HEADER].tolist()}
    if not top:
        raise InputError("The file is empty.")
    width = max(map(_width, top.values()))
    first = next(row for row, cells in top.items() if _width(cells) > 1 or width < 2 or any(map(_is_value, cells)))
    header = None
    if choices.header.isdecimal() and (rows := in_range(choices.header, grid.height)):
        header = rows.start
    elif choices.header not in ("", "yes", "no"):
        raise InputError(f"The header must be yes, no or the number of its row, not {quoted(choices.header)}.")
    elif choices.header != "no" and not grid.names:
        header = _found_header(top, first if choices.header else None)
    table = Table(grid, choices, header)
    table.leave_out(comments, "comments")
    table.leave_out(table.unconfirmed(range(first if header is None else header)), "title")
    table.leave_out(table.unconfirmed(_notes(table)), "notes")
    return table


def check_first_row(table: Table) -> None:
    """Ask about a first row that was taken for data but is unlike the rest, or for a header among nothing but words."""
    if table.choices.header or table.choices.rows or table.grid.names:
        return
    first, *others = map(table.grid.row, table.rows[:_LOWEST_HEADER].tolist())
    if table.header is None:
        row = int(table.rows[0])
        is_doubtful = bool(others) and (_counts_up(first) or _looks(first) not in map(_looks, others))
    else:
        row = table.header
        is_doubtful = len(first) == 1 and not _is_value(first[0]) and table.columns[0].variety == 1
    if is_doubtful:
        answers = {"It is the header": {"header": str(row + 1)}, "It is data": {"header": "no"}}
        raise Question(f"Row {row + 1} could be the header or a row of data.", answers, [row])


def _found_header(top: Mapping[int, Row], default: int | None) -> int | None:
    """Return the widest row of headings that has no row of values as wide as itself above it."""
    lower = list(islice(top.values(), len(top) // 2, None))
    table_width = max(map(_width, lower))
    value_kinds = {}  # the usual kind of cell, in each column that holds values
    for index, column in enumerate(zip(*lower, strict=True)):
        kinds = Counter(kind_of(cell) for cell in column if _is_value(cell))
        if kinds and 2 * kinds.total() >= sum(kind_of(cell) != "gap" for cell in column):
            value_kinds[index] = kinds.most_common(1)[0][0]

    def are_headings(cells: Row) -> bool:
        # A heading is not one of its own column's answers.
        if set(value_kinds.values()) <= {"flag"} or len(cells) == 1:
            pairs = (pair for other in top.values() if other is not cells for pair in zip(cells, other, strict=True))
            if any(tidy(mine) == tidy(theirs) != "" for mine, theirs in pairs):
                return False
        if not value_kinds:
            return not any(map(_is_value, cells))
        words = sum(kind_of(cells[index]) != usual and _is_word(cells[index]) for index, usual in value_kinds.items())
        return 0 < words >= sum(kind_of(cells[index]) == usual for index, usual in value_kinds.items())

    ranks: dict[int, tuple[int, bool]] = {}
    widest_values = 0
    for row, cells in islice(top.items(), min(_LOWEST_HEADER, len(top) - 1)):
        width = _width(cells)
        if not are_headings(cells):
            if ranks and 2 * max(ranks.values())[0] > table_width:
                break
            if not value_kinds or any(map(_is_value, cells)):
                widest_values = max(widest_values, width)
            continue
        is_title = width == 1 and " " in "".join(cells) and (row - 1 in top or not ranks)
        if width > widest_values and 3 * width >= table_width and not (is_title and table_width > 1):
            ranks[row] = width, not is_title
    return max(ranks, key=ranks.__getitem__, default=default)


def _notes(table: Table) -> list[int]:
    """Return the last rows, in a table of several columns, that hold only a phrase which is set apart."""
    phrases = []
    count = 0
    for row in table.rows[:0:-1][:_LOWEST_HEADER].tolist():
        cells = table.grid.row(row)
        text = "".join(cells)
        if _width(cells) > 1 or len(cells) == 1 or kind_of(text) != "text":
            break
        phrases.append(row)
        if _NOTE.fullmatch(text) or not table.grid.filled[row - 1]:
            count = len(phrases)
    return phrases[:count]


def _counts_up(cells: Row) -> bool:
    """Say whether a row's numbers run like the visits 1, 2, 3, 1, 2, 3 or the years 2019, 2020."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 5]
    in_order = all(second in (1, first + 1) for first, second in pairwise(numbers))
    return len(numbers) > 1 and in_order and numbers[1] > 1


def _looks(cells: Row) -> list[bool]:
    """Return the same list for rows that are alike: whether each cell is a word, or is a number that cannot be read."""
    return [kind_of(cell) == "garbled" or (kind_of(cell) == "text" and "0" not in shape_of(cell)) for cell in cells]


def _is_word(cell: str) -> bool:
    """Say whether the cell could be a heading, as "1st visit" and a date could."""
    return kind_of(cell) in ("text", "flag", "date") or bool(re.search("[a-z]{2} |[0-9] [a-z]{4}", cell))


def _is_value(cell: str) -> bool:
    return kind_of(cell) in (*NUMERIC, "flag")


def _width(cells: Row) -> int:
    return sum(map(bool, cells))
