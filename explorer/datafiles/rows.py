"""Which rows are read at all: those that the user chose, that the sheet shows, and whose cells are in line."""

import numpy as np

from explorer.base.formatting import capitalised
from explorer.datafiles.choices import Answer, Question, named_rows
from explorer.datafiles.column import titles
from explorer.datafiles.roles import HIDDEN
from explorer.datafiles.table import Table
from explorer.datafiles.text import ALIGNED

NOT_CHOSEN = "not chosen"  # as a reason for leaving out a row


def keep_numbered_rows(table: Table) -> None:
    """Keep the rows that `rows` has and `skip` has not."""
    is_chosen = table.rows_among((table.choices.rows or "1-").split(",")) & ~table.rows_among(table.choices.skip)
    table.leave_out(table.unconfirmed(np.flatnonzero(~is_chosen)), NOT_CHOSEN)


def settle_hidden_cells(table: Table) -> None:
    """Ask about the rows and columns that a workbook hides, or that its filter does."""
    rows = table.unconfirmed(table.grid.hidden_rows).tolist()
    columns = [column for column in table.columns if column.index in table.grid.hidden_columns and column.sample]
    if table.choices.hidden == "skip":
        for column in columns:
            column.role = HIDDEN
        table.leave_out(rows, "hidden")
    elif not table.choices.hidden and (rows or columns):
        hidden = [name(places) for name, places in ((named_rows, rows), (titles, columns)) if places]  # type: ignore
        answers = {"Use only what is shown": {"hidden": "skip"}, "Use what is hidden too": {"hidden": "keep"}}
        raise Question(f"The sheet hides {' and '.join(hidden)}.", answers, rows)


def settle_ragged_rows(table: Table) -> None:
    """Ask about rows whose cells may have shifted, as a separator inside a value or a gap between spaces makes them."""
    grid = table.grid
    lengths = grid.lengths[table.rows]
    usual = table.headings or int(lengths.max() - np.bincount(lengths)[::-1].argmax())
    is_ragged = np.zeros(len(lengths), bool)
    if table.headings or grid.separator in (",", " "):
        for column in table.columns[usual:]:
            is_ragged |= column.mapped(str.strip) != ""
    if grid.separator in (" ", ALIGNED):
        is_ragged |= lengths < usual
        is_ragged[-1] &= bool(table.headings)  # A bare list that wraps ends short.
    if not len(rows := table.unconfirmed(table.rows[is_ragged])):
        return
    answers: dict[str, Answer] = {}
    if (lengths == usual + 1).all():
        answers["The first column has no heading"] = {"ragged": "names"}
    if grid.separator == "\t":
        answers["Several tabs count as one"] = {"separator": "aligned"}
    message = f"{capitalised(named_rows(rows))} may have cells in the wrong columns: "
    message += f"the table has {usual}, but row {rows[0] + 1} has {grid.lengths[rows[0]]} cells."
    table.settle(rows, "ragged", "wrong number of cells", message, answers)
