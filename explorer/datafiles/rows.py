"""The questions about which rows are the data."""

import numpy as np

from explorer.datafiles.choices import Question, as_ranges
from explorer.datafiles.table import Table
from explorer.datafiles.text import ALIGNED
from explorer.formatting import listed


def row_question(table: Table, doubts: dict[int, str]) -> Question:
    (first, evidence), others = next(iter(doubts.items())), list(doubts)[1:]
    message = f"Row {first + 1} {evidence}, so it may not be data" + (
        f"; nor may {named_rows(others)}." if others else "."
    )
    them = "them" if others else "it"
    answers = {f"Leave {them} out": {"totals": "skip"}, f"Keep {them}": {"totals": "keep"}}
    if on_top := [row for place, row in enumerate(table.rows[:2].tolist()) if list(doubts)[: place + 1][-1] == row]:
        answers = {f"Row {on_top[-1] + 1} is the header": {"header": str(on_top[-1] + 1)}} | answers
    return Question(message, answers, doubts)


def check_worded_header(table: Table) -> None:
    """Among nothing but words, a header is known only by not recurring, which a rare answer need not either."""
    is_guess = table.header is not None and not table.choices.header and not table.choices.columns
    if (
        is_guess
        and table.filled
        and all(each.kind == "text" for each in table.filled)
        and table.filled[-1].has_few_values(1)
    ):
        answers = {"It is a header": {"header": "yes"}, "It is data": {"header": "no"}}
        raise Question(f"Row {(table.header or 0) + 1} could be a header or data.", answers)


def check_row_lengths(table: Table) -> None:
    """A separator inside a value, or a gap between spaces, shifts the cells after it."""
    grid, lengths = table.grid, table.grid.lengths[table.rows]
    usual = max(int(np.bincount(lengths).argmax()), 0 if table.header is None else int(grid.lengths[table.header]))
    if grid.separator in (" ", ALIGNED):
        odd = lengths != np.bincount(lengths).argmax()
    else:
        odd = (lengths > usual) & (table.header is not None or grid.separator == ",")
    for row in table.rows[odd].tolist():
        if grid.lengths[row] < usual or any(grid.row(row)[usual:]):
            answers = {"Leave out the row": {"rows": table.without([row], "").ranges}}
            raise Question(f"Row {row + 1} has {grid.lengths[row]} cells where the table has {usual}.", answers, [row])


def check_one_parameter(table: Table) -> None:
    """A CODA file lists one parameter after another, with nothing between but the iteration starting again."""
    if table.is_coda:
        iterations = table.numbers(table.filled[0])
        blocks = np.split(table.rows, np.flatnonzero(iterations[1:] == iterations[0]) + 1)
        if len(blocks) > 1:
            spans = [f"{block[0] + 1}-{block[-1] + 1}" for block in blocks[:50]]
            raise Question(
                f"The iterations start again at row {blocks[1][0] + 1}, so the file may hold {len(blocks)} parameters. "
                "Its index file gives the rows of each.",
                {f"Rows {span}": {"rows": span} for span in spans},
                [block[0] for block in blocks[1:10]],
            )


def named_rows(rows: np.ndarray | list[int]) -> str:
    spans = as_ranges(rows)
    return f"{len(rows):,} rows" if len(spans) > 4 else f"row{'s' if len(rows) > 1 else ''} {listed(spans)}"
