"""The questions about which rows are the data."""

import numpy as np

from explorer.base.formatting import counted, listed
from explorer.datafiles.choices import Question, as_ranges
from explorer.datafiles.table import DataTable
from explorer.datafiles.text import ALIGNED

_MOST_PARAMETERS = 50


def row_question(table: DataTable, doubts: dict[int, str]) -> Question:
    (first, evidence), others = next(iter(doubts.items())), list(doubts)[1:]
    message = f"Row {first + 1} {evidence}, so it may not be data" + (
        f"; nor may {named_rows(others)}." if others else "."
    )
    them = "them" if others else "it"
    answers = {f"Leave {them} out": {"totals": "skip"}, f"Keep {them}": {"totals": "keep"}}
    if on_top := [row for place, row in enumerate(table.rows[:2].tolist()) if list(doubts)[: place + 1][-1] == row]:
        answers = {f"Row {on_top[-1] + 1} is the header": {"header": str(on_top[-1] + 1)}} | answers
    return Question(message, answers, doubts)


def check_worded_header(table: DataTable) -> None:
    """Among nothing but words, a header is known only by not recurring, which a rare answer need not either."""
    is_guess = table.header is not None and not table.choices.header and not table.choices.columns
    if (
        is_guess
        and table.filled
        and all(each.kind in ("text", "flag") for each in table.filled)
        and table.filled[-1].has_few_values(1)
    ):
        answers = {"It is a header": {"header": "yes"}, "It is data": {"header": "no"}}
        raise Question(f"Row {(table.header or 0) + 1} could be a header or data.", answers)


def check_row_lengths(table: DataTable) -> None:
    """A separator inside a value, or a gap between spaces, shifts the cells after it."""
    grid, lengths = table.grid, table.grid.lengths[table.rows]
    common = int(lengths.max() - np.bincount(lengths)[::-1].argmax())
    usual = max(common, 0 if table.header is None else int(grid.lengths[table.header]))
    if grid.separator in (" ", ALIGNED):
        odd = lengths != common
        odd[-1] &= table.header is not None or lengths[-1] > common  # a list that wraps ends short
    else:
        odd = (lengths > usual) & (table.header is not None or grid.separator == ",")
    for row in table.rows[odd].tolist():
        if grid.lengths[row] < usual or any(grid.row(row)[usual:]):
            cells = counted(int(grid.lengths[row]), "cells")
            raise Question(f"Row {row + 1} has {cells} where the table has {usual}.", table.leaving_out(row), [row])


def check_one_parameter(table: DataTable) -> None:
    """CODA lists one parameter after another, with the iteration starting again. Other files name each row's."""
    groups: dict[str, np.ndarray] = {}
    if table.is_coda:
        iterations = table.numbers(table.filled[0])
        blocks = np.split(table.rows, np.flatnonzero(iterations[1:] == iterations[0])[:_MOST_PARAMETERS] + 1)
        groups = {f"Rows {block[0] + 1}-{block[-1] + 1}": block for block in blocks[:_MOST_PARAMETERS]}
        evidence = f"The iterations start again at row {blocks[:2][-1][0] + 1} (the index file says what each run is)"
    for column in table.filled:
        if column.kind == "text" and 2 * len(set(column.sample)) <= len(column.sample) and not groups:
            names, codes = column.coded
            groups = {
                name: table.rows[codes == code] for code, name in enumerate(names[:_MOST_PARAMETERS]) if len(names) > 1
            }
            evidence = f"Column {column.title} names several things"
    if len(groups) > 1:
        spans = {name: as_ranges(rows) for name, rows in groups.items()}
        answers = {name: {"rows": ",".join(each)} for name, each in spans.items() if len(each) <= _MOST_PARAMETERS}
        answers["They are all of one"] = {"rows": table.ranges}
        starts = [rows[0] for rows in groups.values()]
        raise Question(f"{evidence}, so the file may hold several parameters.", answers, starts[1:])


def named_rows(rows: np.ndarray | list[int]) -> str:
    spans = as_ranges(rows)
    return f"{len(rows):,} rows" if len(spans) > 4 else f"row{'s' if len(rows) > 1 else ''} {listed(spans)}"
