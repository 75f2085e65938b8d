"""The chosen columns as observations, with every cell checked."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import exact, quoted
from explorer.datafiles import limits
from explorer.datafiles.cells import MISSING, tidy
from explorer.datafiles.choices import NO_COLUMN, Question
from explorer.datafiles.column import Column
from explorer.datafiles.meanings import Meaning, check_meanings, flags, listed_meanings
from explorer.datafiles.roles import SIZES, Roles, having
from explorer.datafiles.table import DataTable
from explorer.stats.numerics.arrays import Array, Integers

LARGEST = 1e15
_SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_CODES_FOR_MISSING = (-99, -999, -9999)
_MARK_OR_GROUP = re.compile(r"[0-9]+([.,])[0-9]{3}")


@dataclass(frozen=True)
class Rule:
    allowed: str
    low: float = 0
    high: float = LARGEST
    whole: bool = False


_WHOLE, _AMOUNT = Rule("a whole number, 0 or more", whole=True), Rule("a number, 0 or more")
RULES = {"outcomes": _WHOLE, "counts": _WHOLE, "waits": _AMOUNT, "measurements": Rule("a number", -LARGEST)}
RULES["means"] = RULES["measurements"]


@dataclass
class Observations:
    """Filled in by `read`. Each has a value, a size (its trials, exposure or events) and its place among the rows."""

    table: DataTable
    roles: Roles
    meanings: dict[str, Meaning] = field(default_factory=dict)
    unit: str = ""  # in which durations are counted
    notes: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def read(self, records: str, rule: Rule) -> tuple[Array, Array, Integers]:
        """In the order of the file, without what is missing."""
        data, rows = having(self.roles, "columns"), len(self.table.rows)
        _check_count(len(data) * rows)
        partner = next(iter(having(self.roles, *SIZES)), None)
        row_sizes, are_flags = self._sizes(partner, records), records == "outcomes" and not partner
        if are_flags:
            self._settle([column for column in data if not column.is_history], "columns", "a success")
        width = len(data) if records in ("measurements", "draws") else 1  # of the rest, only a row's sum matters
        values, sizes = np.zeros((2, rows, width))
        for place, column in enumerate(data):
            value, size = self._outcomes(column) if are_flags else (self._numbers(column, rule), row_sizes)
            if partner and self.roles[partner] == "failures":
                size = size + np.nan_to_num(value)
            elif partner and self.roles[partner] == "exposure":
                impossible = value > size if records == "outcomes" else (abs(value) > 0) & (size == 0)
                has = quoted(self.table.text(int(impossible.argmax()), partner))
                fault = f"cannot happen with {has} in column {partner.title}"
                self._refuse(impossible, column, fault, may_be_missing=False)
            gaps, unsized = np.isnan(value), np.isnan(size)
            self.skipped["missing cells"] += int(gaps.sum()) + (int(unsized.sum()) if not place else 0)
            self.skipped["unpaired values"] += int((unsized & ~gaps).sum())
            values[:, place % width] += np.where(gaps | unsized, 0, value)
            sizes[:, place % width] += np.where(gaps | unsized, 0, size)
        used = (values != 0) | (sizes != 0)
        found = values[used], sizes[used], np.flatnonzero(used) // width
        if not (frequencies := having(self.roles, "frequency")):
            return found
        times = np.sum([self._numbers(column, _WHOLE) for column in frequencies], axis=0)
        self._refuse(np.isnan(times) & used.any(1), frequencies[0], "is not a frequency")
        _check_count(np.sum(times := times[found[2]]))
        return found[0].repeat(times := times.astype(int)), found[1].repeat(times), found[2].repeat(times)

    def _sizes(self, partner: Column | None, records: str) -> np.ndarray:
        if not partner:
            return np.ones(len(self.table.rows))
        if self.roles[partner] in ("exposure", "failures"):
            return self._numbers(partner, _AMOUNT if records == "counts" else _WHOLE)
        if self._counts_events(partner):
            return self._numbers(partner, _WHOLE)
        self._settle([partner], self.roles[partner], "an event")
        return flags(partner, self.meanings)

    def _counts_events(self, column: Column) -> bool:
        """As a table of each group's events and total time does. Codes for an event go no higher than 2."""
        choices = self.table.choices
        is_plural = self.roles[column] == "event" and column.is_named("events|deaths|failures")
        if not (is_plural and having(self.roles, "group")) or choices.yes or choices.no:
            return False
        return column.is_whole and bool((self.table.numbers(column) > 2).any())

    def _settle(self, columns: list[Column], role: str, what: str) -> None:
        self.meanings = listed_meanings(columns, role, self.table.choices)
        if columns:
            check_meanings(self.table, columns, self.meanings, what)

    def _outcomes(self, column: Column) -> tuple[np.ndarray, np.ndarray]:
        if not column.is_history:
            return flags(column, self.meanings), np.ones(len(self.table.rows))
        texts, codes = column.coded
        visits = Counter(map(len, column.sample)).most_common(1)[0][0]
        histories = ["." * visits if tidy(text) in MISSING | column.missing else text.strip() for text in texts]
        is_bad = np.array([not re.fullmatch(f"[01.-]{{{visits}}}", history) for history in histories])
        self._refuse(is_bad[codes], column, f"is not a history of {visits} visits, each 0, 1, . or -")
        seen, unseen = (np.array([history.count(mark) for history in histories], float)[codes] for mark in "10")
        self.skipped["missing visits"] += int(visits * len(codes) - (seen + unseen).sum())
        return seen, seen + unseen

    def _numbers(self, column: Column, rule: Rule) -> np.ndarray:
        table = self.table
        _check_mark(table, column)
        values = table.numbers(column)
        if column.kind == "duration":
            # 1:30 is one and a half of whichever is asked for, hours or minutes.
            self.unit = self.unit or table.choices.unit or ("hours" if column.colons == 1 else _fitting_unit(values))
            form = "h:mm:ss" if column.colons > 1 else "h:mm" if _SECONDS[self.unit] > 60 else "m:ss"
            values = values * (60 if form == "h:mm" else 1) / _SECONDS[self.unit]
            self.notes.append(f"column {column.title} is {form}, counted in {self.unit}")
        elif column.unit == "%" and rule.high == 1:
            values = values / 100
        elif column.unit:
            self.notes.append(f"column {column.title} is in {column.unit}")
        if rule.whole:  # a spreadsheet's arithmetic leaves the likes of 7.000000000000001
            with np.errstate(invalid="ignore"):
                values = np.where(abs(values - values.round()) < 1e-9, values.round(), values)
        bad = (values < rule.low) | (values > rule.high) | (rule.whole & (values > np.floor(values)))
        _check_for_code(table, column, values)
        if rule.whole and "none" not in column.missing and any("none" in text.lower() for text in column.texts()):
            self._refuse(column.mapped(lambda text: tidy(text) == "none"), column, "could be 0")
        bad |= rule.whole and column.unit == "%"
        allowed = "a duration written like the others" if column.kind == "duration" else rule.allowed
        self._refuse(bad, column, f"is not {allowed}" + (f", in {column.unit}" if column.unit else ""))
        return values

    def _refuse(self, bad: np.ndarray, column: Column, fault: str, *, may_be_missing: bool = True) -> None:
        if bad.any():
            table, place = self.table, int(bad.argmax())
            text, mark = table.text(place, column), table.mark(column)
            note = f" The decimal mark is a {mark}." if mark and ("." if mark == "comma" else ",") in text else ""
            answers: dict[str, Any] = table.leaving_out(table.rows[place])
            if re.fullmatch(r">.*|.*\+", text):
                note += " For a censored wait, write the number alone and add a column of events."
            if may_be_missing:
                answers = {f"{quoted(text)} is missing": {"missing": (*table.choices.missing, text)}} | answers
            raise Question(f"{table.cell(place, column)} {fault}.{note}", answers, [table.rows[place]])


def _check_count(cells: float) -> None:
    if cells > limits.MOST_CELLS:
        raise InputError(f"The chosen columns hold more than the limit of {limits.MOST_CELLS:,} values.")


def _fitting_unit(seconds: np.ndarray) -> str:
    longest = seconds[np.isfinite(seconds)].max(initial=0)
    return "hours" if longest >= 3600 else "minutes" if longest >= 60 else "seconds"


def _check_for_code(table: DataTable, column: Column, values: np.ndarray) -> None:
    below = values[values < 0]
    if not table.choices.missing and len(below) and below[0] in _CODES_FOR_MISSING and (below == below[0]).all():
        place = int((values < 0).argmax())
        answers = {"It is missing": {"missing": (exact(below[0]),)}, "It is a value": {"missing": (NO_COLUMN,)}}
        raise Question(f"{table.cell(place, column)} could be a code for missing.", answers, [table.rows[place]])


def _check_mark(table: DataTable, column: Column) -> None:
    """Between commas, or in a column of nothing else, 1.286 has a decimal point. Elsewhere it may be thousands."""
    if column.kind not in ("number", "measure") or table.mark(column):
        return
    marked = next(filter(None, map(_MARK_OR_GROUP.search, column.marked_texts())), None)
    separator = table.grid.separator
    mixed = separator not in (",", "") and not all("." in cell for cell in column.sample)
    if marked and (marked[1] == "," or separator in (";", "\t") or mixed):
        small, large = marked[0].replace(",", "."), marked[0].replace(marked[1], "")
        own, other = ("point", "comma") if marked[1] == "." else ("comma", "point")
        readings = f"{float(small):g} with a decimal {own}, or else {large}"
        message = f"In column {column.title}, {quoted(marked[0])} could be {readings}."
        raise Question(message, {f"{float(small):g}": {"decimal": own}, large: {"decimal": other}})
