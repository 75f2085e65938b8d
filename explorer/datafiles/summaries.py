"""Rows among the data that may not be data: totals, statistics, notes and further headers."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
from propcache.api import cached_property

from explorer.base.formatting import quoted
from explorer.datafiles.cells import kind_of
from explorer.datafiles.column import Column
from explorer.datafiles.head import counts_up
from explorer.datafiles.table import DataTable
from explorer.stats.sample import Sample

_FOOT, _MOST_COLUMNS, _LONGEST_LABEL = 12, 8, 30
_STEMS = ("total", "sum", "mean", "average", "median", "overall", "gesamt", "\nall ")
_WORDS = r"(sub)?totals?|(zwischen)?summe|sum|mean|average|median|overall|gesamt|all \w+s"  # they only raise a question
_TELLING_WORD = re.compile(rf"\n[^\n]{{0,30}}\b({_WORDS})\b[^\n]{{0,14}}(?=\n)")
_NO_DIGIT = re.compile(r"\n *+[^0-9\n]{1,40}+(?=\n)")


def footnotes(table: DataTable) -> list[int]:
    """Last rows of one phrase, which stands where the labels do, or apart from the data."""
    found = []
    for place in table.rows[:0:-1][:_FOOT].tolist():
        [(index, text), *others] = [each for each in enumerate(table.grid.row(place)) if each[1]] or [(0, "")]
        column = table.columns[index]
        is_label = (
            len(table.filled) > 1 and column is table.filled[0] and (column in table.ids or column.kind == "text")
        )
        is_apart = not table.grid.filled[place - 1] or bool(re.match(r"\W|\w+:", text))
        if others or kind_of(text) != "text" or " " not in text or not (is_label or is_apart):
            break
        found.append(place)
    return found


def suspects(table: DataTable, group: Column | None = None) -> dict[int, str]:
    """By row, with the evidence. `group` is the column that says which group each row is in."""
    chosen = table.named((*table.choices.columns, table.choices.exposure))
    labels = [each for each in table.filled[:3] if each in table.ids or (each.kind == "text" and not each.is_history)]
    labels = [column for column in labels if len(column.sample[0]) <= _LONGEST_LABEL]
    labels = [each for each in labels if each is table.filled[0] or each in table.ids or not each.is_numeric]
    labels = [column for column in labels if column not in chosen and len(table.filled) > 1]
    label = _Labels(table, labels[0], are_groups=labels[0] is group) if labels else None
    found = dict(label.odd_rows(labels[:2])) if label else {}
    for place in table.rows[: min(2, len(table.rows) - 1)].tolist():
        row = table.grid.row(place)
        is_numbered = counts_up(row) and (table.header is None or not (label and label.fits(place)))
        if is_numbered or sum(each.kind != "text" and kind_of(row[each.index]) == "text" for each in table.filled) > 1:
            found |= dict.fromkeys(table.rows[table.rows <= place].tolist(), "could be a header")
    if not (label and label.fits(int(table.rows[-1]))):
        numeric = [each for each in chosen or table.filled if each.is_numeric and (chosen or each not in table.ids)]
        found |= _statistics(table, numeric[:_MOST_COLUMNS], found, label)
    return dict(sorted(found.items()))


class _Labels:
    """The first column of names or IDs. Where they are numbered, one with no digit stands apart."""

    def __init__(self, table: DataTable, column: Column, *, are_groups: bool) -> None:
        self._table, self._column, self._are_groups = table, column, are_groups
        shapes = list(map(_shape, column.sample[: max(len(column.sample) // 2, 3)]))
        [(self._shape, count)] = Counter(shapes).most_common(1)
        self._numbered = "0" in self._shape and count > 1 and 5 * count >= 3 * len(shapes) and not are_groups

    def text(self, place: int) -> str:
        return self._table.grid.row(place)[self._column.index]

    def fits(self, place: int) -> bool:
        return self._numbered and _shape(self.text(place)) == self._shape

    def odd_rows(self, columns: list[Column]) -> Iterator[tuple[int, str]]:
        table, grid = self._table, self._table.grid
        found = {place: column for column in columns[::-1] for place in grid.find(column.index, _TELLING_WORD, _STEMS)}
        found = {place: column for place, column in found.items() if column is self._column or not self.fits(place)}
        if self._numbered:
            found |= dict.fromkeys(grid.find(self._column.index, _NO_DIGIT), self._column)
        for place, column in sorted(found.items()):
            if table.kept[place] and sum(map(bool, row := grid.row(place))) > 1:
                yield place, f"is labelled {quoted(row[column.index])}"
        # A label is often left out under the first row of its group, so only a full column makes a gap telling.
        ends = table.rows[: min(len(table.rows), 100)].tolist()
        if not self._are_groups and all(map(self.text, ends[2 : max(len(ends) // 2, 2) + 1])):
            for edge in (table.rows[:2], table.rows[: -_FOOT - 1 : -1]):
                for place in edge.tolist():
                    if self.text(place):
                        break
                    if any(kind_of(cell) != "missing" for cell in grid.row(place)):
                        yield place, "has no label"


def _shape(label: str) -> str:
    """The same for A1 and B12, and another for "P1-P4"."""
    return re.sub(r"[^\W\d]", "a", re.sub("[0-9]+", "0", label))


def _statistics(table: DataTable, columns: list[Column], odd: dict[int, str], label: _Labels | None) -> dict[int, str]:
    """The shortest run of last rows that all describe the rows above, one of them too well for chance."""
    foot = table.rows[max(len(table.rows) - _FOOT, 2) :].tolist()
    figures = [_Figures(table, column, foot) for column in columns]

    def is_worded(at: int) -> bool:
        return label is not None and not 0 < len(label.text(foot[at])) < 3

    def statistic(at: int, start: int, *, telling: bool) -> str:
        """The one that at least half of a row's numbers are."""
        filled = [each for each in figures if np.isfinite(each.foot[at])]
        for name in dict.fromkeys(name for each in filled for name in each.matches(at, start, telling, is_worded(at))):
            if 2 * sum(name in each.matches(at, start, False, True) for each in filled) >= len(filled):
                return name
        return ""

    for start in reversed(range(len(foot))):
        names = {at: statistic(at, start, telling=True) for at in range(start, len(foot))}
        if not (told := [at for at, name in names.items() if name]):
            continue
        names = {at: name or statistic(at, start, telling=False) for at, name in names.items()}
        others = [at for at, name in names.items() if not name and any(np.isfinite(each.foot[at]) for each in figures)]
        # Data can follow a subtotal, but not a mean.
        is_sure = any(names[at] == "mean" and (foot[at] in odd or "SD" in names.values()) for at in told)
        begins = start in told or (names[start] and (label is None or is_worded(start)))
        if begins and (is_sure or all(foot[at] in odd for at in others)):
            found = {foot[at]: f"equals the {name} of the rows above" for at, name in names.items() if name}
            return dict.fromkeys((foot[at] for at in others), "follows a summary") | found
    return {}


class _Figures:
    """One column's last values, and the statistics of what is above any of them."""

    def __init__(self, table: DataTable, column: Column, foot: list[int]) -> None:
        self._values = table.numbers(column)
        self._cut = len(self._values) - len(foot)
        self.foot = self._values[self._cut :]
        decimals = [_decimals(table.grid.row(place)[column.index]) for place in foot]
        self._steps = [10.0**-count for count in decimals]
        usual = max(map(_decimals, column.sample[: max(len(column.sample) // 2, 1)]))
        self._apart = [
            count > usual or not table.grid.filled[place - 1] for count, place in zip(decimals, foot, strict=True)
        ]
        is_wide = len(first := _finite(self._values[:100])) and np.ptp(first) > 100  # or a whole mean would be chance
        self.slack = 1e-9 * abs(self.foot) + [step / 2 if step < 1 or is_wide else 0 for step in self._steps]

    @cached_property
    def _body(self) -> tuple[Sample, int]:
        values = _finite(self._values[: self._cut])
        return Sample.of(values) if len(values) else Sample(0, 0, 0), int(np.count_nonzero(values))

    def matches(self, at: int, start: int, telling: bool, is_worded: bool) -> list[str]:
        """The statistics of the rows above `start` that a value is; if `telling`, only those unlikely by chance."""
        (sample, terms), more = self._body, _finite(self.foot[:start])
        sample, terms = sample + Sample.of(more) if len(more) else sample, terms + int(np.count_nonzero(more))
        total, spread = sample.n * sample.mean, sample.sd
        found = {"sum": total, "mean": sample.mean, "SD": spread, "count": sample.n}
        found["population SD"] = spread * (1 - 1 / max(sample.n, 1)) ** 0.5
        if not telling and sample.n > 1:
            above = _finite(self._values[: self._cut + start])
            found |= {"least": above.min(), "greatest": above.max(), "median": np.median(above)}
            found |= {"variance": spread**2, "standard error": spread / sample.n**0.5}
        elif sample.n <= 2 - is_worded or not spread > 1e-9 * abs(sample.mean):
            found = {"sum": total}
        elif not (
            is_worded
            or self._apart[at]
            or 15 * self._steps[at] < spread
            or abs(self.foot[at] - sample.mean) > 3 * spread
        ):
            found = {"sum": total}  # one of a few likely values is the mean, SD or count too often by chance
        # In 2, 3, 5 the sum is chance, unless the row has a label or all else is 0 or 1.
        if telling and terms < (2 if is_worded or sample.n > terms == round(total, 9) else 3):
            del found["sum"]
        return [name for name, value in found.items() if abs(value - self.foot[at]) <= self.slack[at]]


def _decimals(cell: str) -> int:
    return len(found[1]) if (found := re.search(r"[.,]([0-9]{1,20})\D*$", cell)) else 0


def _finite(values: np.ndarray) -> np.ndarray:
    return values[abs(values) < 1e100]
