"""The columns in use as observations, with every cell checked."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles import limits
from explorer.datafiles.choices import Question
from explorer.datafiles.column import Column
from explorer.datafiles.extremes import check_extremes, undo_running_totals
from explorer.datafiles.meanings import Meanings
from explorer.datafiles.numbers import AMOUNT, WHOLE, Allowed, checked, numbers_of, open_ended
from explorer.datafiles.roles import SIZES
from explorer.datafiles.table import Table
from explorer.datafiles.visits import counted_visits, visits_of
from explorer.scenario.group import Group
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array, Integers

_SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_WHICH_UNIT = "Which unit is your prior in? 1:30 is read as h:mm for days or hours, and otherwise as m:ss."


@dataclass
class Observations:
    """The arrays have an entry for each observation, in the order of the file."""

    values: Array
    sizes: Array  # trials, exposure, events, or the measurements behind a mean
    sds: Array  # of the measurements behind a mean
    frequencies: Array
    places: Integers  # among the table's rows

    def totals(self, group: Group, chosen: slice | np.ndarray = slice(None)) -> Data:
        values, frequencies = self.values[chosen], self.frequencies[chosen]
        keys = group.family.data
        if keys.records != "measurements":
            values = values * frequencies
        return keys.tally.data_of(values, self.sizes[chosen] * frequencies, group.entered, self.sds[chosen])


class CellReader:
    """It reads the columns that have roles, and notes what it made of them."""

    def __init__(self, table: Table, records: str) -> None:
        self._table = table
        self._records = records
        self.meanings: Meanings | None = None
        self.notes: list[str] = []
        self.skipped: Counter[str] = Counter()

    def read(self, allowed: Allowed, groups: np.ndarray) -> Observations:
        """Read every cell in use. `allowed` says what the data can be, and `groups` has each row's group."""
        table = self._table
        data = table.having("columns")
        if len(data) * len(table.rows) > limits.MOST_CELLS:
            raise InputError(f"The chosen columns hold more than the limit of {limits.MOST_CELLS:,} values.")
        if are_answers(table, self._records):
            values, sizes = self._outcomes(data)
        else:
            values, sizes = self._figures(data, allowed, groups)
        if (table.choices.yes or table.choices.no) and not self.meanings:
            raise InputError("Yes and no apply to a column of outcomes or events, and none is in use.")
        frequencies = np.ones(len(table.rows))
        if columns := table.having("frequency"):
            frequencies = np.sum([self._numbers(column, WHOLE) for column in columns], axis=0)
        sds = np.full(len(table.rows), np.nan if table.having("exposure") else 0.0)
        for column in table.having("sd"):
            sds = self._numbers(column, AMOUNT)
        is_paired = ~np.isnan(sizes + frequencies[:, None])
        self.skipped["missing cells"] += int(np.isnan(values).sum())
        self.skipped["unpaired values"] += int((~np.isnan(values) & ~is_paired).sum())
        is_used = ~np.isnan(values) & is_paired & (frequencies[:, None] > 0)
        is_used &= (sizes > 0) | (self._records == "waits")
        if not is_used.any():
            raise InputError("No trial is left to count." if self.meanings else "Every chosen cell is missing.")
        used = slice(None) if is_used.all() else is_used.ravel()  # A slice copies nothing.
        arrays = np.broadcast_arrays(values, sizes, sds[:, None], frequencies[:, None], np.arange(len(sds))[:, None])
        return Observations(*(array.ravel()[used] for array in arrays))

    def _outcomes(self, data: list[Column]) -> tuple[Array, Array]:
        """Return each row's successes and trials, as one column of each."""
        if all(column.is_history for column in data):
            visits = np.column_stack([visits_of(self._table, column) for column in data])
        else:
            self.meanings = Meanings(self._table, data)
            visits = np.column_stack(list(map(self.meanings.numbers, data)))
        is_trial = counted_visits(self._table, visits)
        missing = int(np.isnan(visits).sum())
        self.skipped["missing cells" if self.meanings else "missing visits"] += missing
        self.skipped["visits with no earlier detection"] += visits.size - missing - int(is_trial.sum())
        successes = (is_trial & (visits == 1)).sum(axis=1, keepdims=True, dtype=float)
        return successes, is_trial.sum(axis=1, keepdims=True, dtype=float)

    def _figures(self, data: list[Column], allowed: Allowed, groups: np.ndarray) -> tuple[Array, Array]:
        """Return the value and the size for each row and each column of data."""
        table = self._table
        values = np.column_stack([self._numbers(column, allowed) for column in data])
        if self._records == "counts" and values.all() and "" not in table.missing:
            self._settle_empty_counts(data, values)
        partner = next(iter(table.having(*SIZES)), None)
        sizes = self._sizes(partner) if partner else np.ones(len(table.rows))
        if not table.choices.extremes:
            check_extremes(table, data, groups, are_skewed=self._records != "measurements")
            if partner and partner.role == "exposure":
                check_extremes(table, [partner], groups, are_skewed=True)
        is_summed = self._records != "draws" and not table.choices.studies and not table.having("frequency")
        if is_summed and len(data) == 1:
            series = [values[:, 0], sizes] if partner and not self.meanings else [values[:, 0]]
            if undo_running_totals(table, groups, series):
                self.notes.append("each row counts as its change from the one before")
                table.refuse(data[0], (values[:, 0] < allowed.low) | (sizes < 0), "is less than the total before it")
        sizes = np.repeat(sizes[:, None], len(data), axis=1)
        for column, own, size in zip(data, values.T, sizes.T, strict=True):
            if self._records == "waits" and (is_open := open_ended(column)).any():
                table.refuse(column, is_open & (size > 0) & bool(partner), "is marked as censored, but has an event")
                size[is_open] = 0
                self.notes.append("times marked with + or > counted as censored")
            elif partner and partner.role == "failures" and self._records == "outcomes":
                size += np.nan_to_num(own)
            elif partner and partner.role == "exposure":
                is_impossible = own > size if self._records == "outcomes" else (abs(own) > 0) & (size == 0)
                has = table.text(int(is_impossible.argmax()), partner)
                table.refuse(column, is_impossible, f"cannot happen with {quoted(has)} in column {partner.title}")
        return values, sizes

    def _settle_empty_counts(self, data: list[Column], counts: Array) -> None:
        """A sheet on which no 0 is written may have its zeros left empty."""
        for column, own in zip(data, counts.T, strict=True):
            is_empty = column.mapped(str.strip) == ""
            if self._table.choices.empty:
                own[is_empty] = 0
            else:
                self._table.refuse(column, is_empty, "could be 0 or missing", {"An empty cell is 0": {"empty": "zero"}})

    def _sizes(self, partner: Column) -> Array:
        if partner.role in ("event", "censored"):
            self.meanings = Meanings(self._table, [partner])
            return self.meanings.numbers(partner).astype(float)
        return self._numbers(partner, AMOUNT if self._records == "counts" else WHOLE).copy()

    def _numbers(self, column: Column, allowed: Allowed) -> Array:
        values = numbers_of(self._table, column)
        if column.colons:
            if not (unit := self._table.choices.unit):
                answers = {f"Count in {unit}": {"unit": unit} for unit in _SECONDS}
                raise Question(f"Column {column.title} holds durations. {_WHICH_UNIT}", answers)
            form = "h:mm:ss"
            if column.colons == 1:
                form = "h:mm" if _SECONDS[unit] > 60 else "m:ss"
            values = values * (60 if form == "h:mm" else 1) / _SECONDS[unit]
            self.notes.append(f"column {column.title} is {form}, counted in {unit}")
        elif column.unit == "%" and allowed.high == 1:
            values = values / 100
        elif column.unit:
            self.notes.append(f"column {column.title} is in {column.unit}")
        if self._records != "waits" or column.role != "columns":
            self._table.refuse(column, open_ended(column) & ~np.isnan(values), "is only a lower bound")
        return checked(self._table, column, values, allowed)


def are_answers(table: Table, records: str) -> bool:
    """Say whether the data are outcomes of yes and no, and not numbers."""
    return records == "outcomes" and not table.having(*SIZES)
