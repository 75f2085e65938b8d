"""A column's labels, which sort the rows into kinds, and keeping the rows of one kind."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles.cells import MISSING, tidy
from explorer.datafiles.choices import ALL_ROWS, MOST_LISTED, Answer, Question, named_rows, some_of
from explorer.datafiles.column import Column, titles
from explorer.datafiles.observations import are_answers
from explorer.datafiles.roles import SIZES
from explorer.datafiles.table import Table

UNLABELLED = -1
NOT_WANTED = "not the chosen value"  # as a reason for leaving out a row
_MOST_OFFERED = 2  # columns; the rest are offered once one of these is chosen


def folded(text: str) -> str:
    """Return the same text for labels that differ only in case, spaces or Unicode normalisation."""
    return "".join(tidy(text).casefold().split())


class Labels:
    """`texts` are the labels as they are first written, and `codes` gives each row's place among them."""

    def __init__(self, table: Table, column: Column, wanted: Sequence[str] = ()) -> None:
        self.column = column
        self.texts: list[str] = []
        self._table = table
        self._codes: dict[str, int] = {}
        # "NA" is a label if it is asked for.
        self._gaps = set(map(folded, MISSING | table.missing)) - set(map(folded, filter(None, wanted)))
        self.codes = column.mapped(self._add)

    def _add(self, cell: str) -> int:
        key = folded(cell)
        if key not in self._gaps and key not in self._codes:
            self._codes[key] = len(self.texts)
            self.texts.append(" ".join(cell.split()))
        return self._codes.get(key, UNLABELLED)

    @property
    def listed(self) -> str:
        return some_of(list(map(quoted, self.texts)) or ["none"], 8)

    def code_of(self, text: str) -> int:
        if folded(text) not in self._codes:
            raise InputError(f"Column {self.column.title} has no label {quoted(text)}. It has {self.listed}.")
        return self._codes[folded(text)]

    def settle_gaps(self) -> None:
        """Ask about empty cells, since merged cells leave a label on only the first of their rows."""
        choice = self._table.choices.unlabelled
        is_empty = self.column.mapped(lambda cell: not cell.strip())
        if choice == "above":
            self.codes = self.codes[np.maximum.accumulate(np.where(is_empty, 0, np.arange(len(is_empty))))]
        elif not choice and is_empty.any() and not is_empty[0]:
            rows = self._table.rows[is_empty]
            answers = {"Use the label above": {"unlabelled": "above"}, "Leave them out": {"unlabelled": "skip"}}
            raise Question(f"Column {self.column.title} is empty in {named_rows(rows)}.", answers, rows)


def keep_chosen_rows(table: Table) -> None:
    """Keep the rows that `where` names: those with any of the values given for a column, in every such column."""
    wanted: dict[Column, list[str]] = defaultdict(list)
    for condition in table.choices.where:
        name, equals, value = condition.partition("=")
        if equals and len(columns := table.named([name])) == 1:
            wanted[columns[0]].append(value)
        elif condition != ALL_ROWS:
            raise InputError(f"Choose rows by one column and a value, as in arm=placebo, not {quoted(condition)}.")
    is_kept = np.ones(len(table.rows), bool)
    for column, values in wanted.items():
        labels = Labels(table, column, values)
        labels.settle_gaps()
        is_kept &= np.isin(labels.codes, list(map(labels.code_of, values)))
    table.leave_out(table.rows[~is_kept], NOT_WANTED)


def check_one_kind(table: Table, records: str) -> None:
    """Ask which rows are wanted, where an unused column sorts them into kinds that may not belong together."""
    if ALL_ROWS in table.choices.where:
        return
    kinds = [column for column in table.having("", "names") if _sorts_rows(table, column, records)]
    if kinds and are_answers(table, records) and any(column.names_each_row for column in table.unused):
        # Different subjects' outcomes are pooled across covariates, but a yes or a no may say which of them count.
        kinds = [column for column in kinds if column.is_bits and not column.is_numeric]
    if not kinds:
        return
    kinds.sort(key=lambda column: column.variety)
    answers: dict[str, Answer] = {}
    for column in kinds[:_MOST_OFFERED]:
        for text in Labels(table, column).texts[:MOST_LISTED]:
            label = f"Only {quoted(text)} in {column.title}"
            answers[label] = {"where": (f"{table.reference(column)}={text}",)}
    message = f"The rows differ in {titles(kinds)}, so they may not belong together. Which rows do you want?"
    if are_answers(table, records):
        message += " If they are repeat visits, using them all assumes that every site is occupied."
    raise Question(message, {"All of these rows": {"where": (ALL_ROWS,)}, **answers})


def _sorts_rows(table: Table, column: Column, records: str) -> bool:
    """A label that recurs makes a kind. So does any label of draws, or of totals, since two totals may overlap."""
    if column.variety < 2 or column.kinds["date"]:
        return False
    if column.is_numeric:
        return bool(column.name) and records != "draws" and column.is_category and not column.is_unique
    are_totals = records in ("outcomes", "measurements") and table.having(*SIZES) and not table.choices.studies
    return bool(are_totals) or records == "draws" or not column.is_unique
