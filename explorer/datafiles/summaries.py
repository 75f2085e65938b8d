"""Rows that may describe other rows, as totals and means do. Their labels or their numbers raise the question."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.base.formatting import quoted
from explorer.datafiles.cells import kind_of, shape_of
from explorer.datafiles.choices import named_rows
from explorer.datafiles.column import Column
from explorer.datafiles.numbers import numbers_of, parsed
from explorer.datafiles.rows import NOT_CHOSEN
from explorer.datafiles.table import Table
from explorer.stats.numerics.arrays import Array

_MEAN = "mean|average|avg|mittelwert|moyenne"
_WORD = rf"\w*totals?|\w*summe|sum|{_MEAN}|median|overall|pooled|combined|\w*gesamt|all|both"
_SUMMARY_LABEL = re.compile(rf"\n([^\n]{{0,30}}\b({_WORD})\b[^\n]{{0,20}}|m(ax|in)(imum)?\.?|sem?|st\.? ?dev)(?=\n)")
# Searching for these is quicker, and every match of the pattern has one of them.
_STEMS = ("tot", "sum", "mean", "av", "median", "all", "both", "pool", "comb", "gesamt", "moy", "\nm", "\nse", "dev")
_NO_DIGIT = re.compile(r"\n[^0-9\n]{0,40}+(?=\n)")
_LONGEST_LABEL = 30
_FOOT = 8  # rows, which is where statistics stand
_LONGEST_BLOCK = 2000  # rows to a subtotal
_FEWEST_STEPS = 12  # of the last digit across the data; a value then equals their mean by chance one time in 12 at most
_UNEXPLAINED = 8  # A row that is no known statistic, such as an interval, counts so much against the rest.
_BY_CHANCE = 0.02  # A match that is likelier than this among ordinary data raises no question.


def settle_summaries(table: Table, *, are_numbers: bool) -> None:
    """Ask about the rows that may be summaries. `are_numbers` says that the data are not outcomes of yes and no."""
    labels = _RowLabels(table)
    # Among outcomes, a tally's Total could pass for one more value.
    doubts = dict(labels.odd_rows([] if are_numbers else table.having("columns")[:1]))
    if are_numbers:
        # The column that varies most is the one in which a match is least likely by chance.
        columns = table.having("columns", "exposure", "failures")
        column = max(columns, key=lambda each: (len(set(each.sample)), each.role))
        findings = list(_by_arithmetic(table, table.rows, numbers_of(table, column), labels))
        if NOT_CHOSEN in table.left_out:  # A subtotal still adds up the rows that the user has left out.
            whole = replace(column, kept=table.kept.copy())
            whole.kept[table.left_out[NOT_CHOSEN]] = True
            findings[:0] = _by_arithmetic(table, np.flatnonzero(whole.kept), parsed(table, whole), labels)
        # One answer covers every row in doubt, so a match that may be chance joins them only if it has one of them.
        for found in findings:
            if not doubts or doubts.keys() & found.keys():
                doubts = found | doubts
    # Whatever follows the only mean, such as its SD or its interval, is a statistic too.
    means = [row for row, evidence in doubts.items() if re.search(_MEAN, evidence.lower())]
    if len(means) == 1 and means[0] in table.rows[len(table.rows) // 3 :][-_FOOT:]:
        later = table.rows[table.rows > means[0]].tolist()
        doubts = {row: "follows a mean" for row in later if not labels.is_numbered(row)} | doubts
    data = [column.index for column in table.having("columns")]
    rows = table.unconfirmed(sorted(doubts)).tolist()
    if rows := [row for row in rows if any(kind_of(table.grid.row(row)[index]) != "gap" for index in data)]:
        message = f"Row {rows[0] + 1} {doubts[rows[0]]}, so it may not be data"
        message += f"; nor may {named_rows(rows[1:])}." if rows[1:] else "."
        first_is_data = {f"Row {rows[0] + 1} is data": {"keep": (str(rows[0] + 1),)}}
        table.settle(rows, "totals", "summary", message, first_is_data if rows[1:] else {})


class _RowLabels:
    """The columns of short labels. If the first of them names each row, a row that it names otherwise stands out."""

    def __init__(self, table: Table) -> None:
        self._table = table
        spare = [column for column in table.having("", "group", "names") if column.sample]
        worded = [column for column in spare if not column.is_numeric or (column.is_unique and not column.index)]
        self._columns = [column for column in worded if len(column.sample[0]) <= _LONGEST_LABEL][:4]
        self._names = self._columns[0] if self._columns and self._columns[0].is_unique else None
        shapes = Counter(map(shape_of, self._names.sample) if self._names else ())
        self._numbered = {shape for shape in shapes if "0" in shape and 2 * shapes[shape] > max(shapes.total(), 2)}

    def name(self, row: int) -> str:
        return self._table.grid.row(row)[self._names.index] if self._names else ""

    def is_numbered(self, row: int) -> bool:
        return shape_of(self.name(row)) in self._numbered

    def odd_rows(self, also: list[Column]) -> Iterator[tuple[int, str]]:
        """Yield each row that has a label such as Total, or that lacks the name which the others have."""
        table, grid = self._table, self._table.grid
        searched = self._columns + also
        found = {row: column for column in searched for row in grid.find(column.index, _SUMMARY_LABEL, _STEMS)}
        if self._names and self._numbered:
            found |= dict.fromkeys(grid.find(self._names.index, _NO_DIGIT), self._names)
        elif self._names and all(map(self.name, table.rows[:2].tolist())):
            found |= {row: self._names for row in table.rows[-_FOOT:].tolist() if not self.name(row)}
        for row in table.unconfirmed(sorted(found)).tolist():
            label = grid.row(row)[found[row].index]
            yield row, f"is labelled {quoted(label)}" if label else "has no label"


def _by_arithmetic(table: Table, rows: np.ndarray, values: Array, labels: _RowLabels) -> Iterator[dict[int, str]]:
    """Yield sets of rows whose values are sums of the rows beside them, and then statistics of all the rest."""
    is_figure = np.isfinite(values)
    rows, values = rows[is_figure], values[is_figure]
    if len(values) < 3:
        return
    # A name in words, or a blank row above, makes a match at the foot more telling.
    is_apart = len(labels.name(rows[-1])) > 2 or not table.grid.filled[rows[-3] : rows[-1]].all()
    searches = (
        (1, _sums(values, is_apart=is_apart)),
        (-1, _sums(values[::-1], is_apart=is_apart)),
        (1, _last_statistics(values, _BY_CHANCE * (1 + 9 * is_apart))),
        (-1, _last_statistics(values[::-1], _BY_CHANCE / 10) if len(values) < _LONGEST_BLOCK else {}),
    )
    for order, names in searches:
        found = {int(rows[::order][place]): f"equals the {name} of other rows" for place, name in names.items()}
        yield {row: found[row] for row in found if not labels.is_numbered(row) and not table.confirmed[row]}


def _sums(values: Array, *, is_apart: bool) -> dict[int, str]:
    """Return the places of values that are sums of those before them, in a way that is unlikely by chance."""
    # A grand total is half of all that is above it, since the subtotals repeat their rows.
    has_grand_total = np.isclose(3 * values[-1], values.sum(), rtol=1e-9, atol=0)
    for found in ([], [len(values) - 1])[: 1 + has_grand_total]:
        last = len(values) - 1 - len(found)
        while last > 0 and (terms := _terms(values, last)):
            found.append(last)
            last -= terms + 1
        if last < 0 and 2 * len(found) < len(values) and (np.count_nonzero(values) > 3 or is_apart):
            return dict.fromkeys(found, "sum")
    found = []
    for place in np.argsort(values)[-_FOOT:].tolist() if len(values) < _LONGEST_BLOCK else [int(values.argmax())]:
        terms = _terms(values, place)
        # Some run of small whole numbers adds up to nearly any value, but the run from the top seldom does.
        run = values[place - terms : place]
        if terms > 2 and run.min() > 0 and values[place] >= _step(run) * (10 if terms == place else 50 * terms):
            found.append(place)
    return dict.fromkeys(found, "sum")


def _terms(values: Array, place: int) -> int:
    """Return how many values just before this place add up to its value, or 0 if no run of them does."""
    sums = np.cumsum(values[max(place - _LONGEST_BLOCK, 0) : place][::-1])
    matches = np.flatnonzero(np.isclose(sums, values[place], rtol=1e-9, atol=0))
    return int(matches[-1]) + 1 if len(matches) and values[place] else 0


def _last_statistics(values: Array, most_chance: float) -> dict[int, str]:
    """Return the run of last values that are statistics of those before them, and unlikely by chance."""
    best = {}
    for start in range(len(values) - 1, max(len(values) - _FOOT, 2), -1):
        above = values[:start]
        mean = above.mean()
        sd = np.sqrt(max(np.einsum("i,i", above, above) - start * mean**2, 0) / (start - 1))  # with no copy made
        statistics = {"mean": mean, "sum": mean * start, "SD": sd, "count": start}
        statistics |= {"standard error": sd / start**0.5, "median": np.median(above[:_LONGEST_BLOCK])}
        statistics |= {"least": above.min(), "greatest": above.max()}
        spread = np.ptp(np.percentile(above[:_LONGEST_BLOCK], [10, 90]))
        found: dict[int, str] = {}
        chance = 1.0
        for place, value in enumerate(values[start:], start):
            step = _step(np.append(value, above[:_FOOT]))
            names = [name for name, each in statistics.items() if abs(each - value) <= 0.5001 * step]
            # Several statistics lie among the data, whereas a value outside their range is rare in itself.
            targets = 4 if statistics["least"] <= value <= statistics["greatest"] else 4 / start
            if names and value:  # A zero changes no sum, so it could join any run.
                found[place] = names[0]
                chance *= min(targets * step / max(spread, abs(value - mean), step) + np.mean(above == value), 1)
            else:
                chance *= _UNEXPLAINED
        # A last row is far more often the mean than any other statistic, so a coarser match tells.
        is_mean = found == {len(values) - 1: "mean"} and step * _FEWEST_STEPS < spread
        if start in found and (is_mean or chance < most_chance):
            best = found
            most_chance = min(chance, most_chance) / 20  # A longer run has to be far less likely still.
    return best


def _step(values: Array) -> float:
    """Return the power of ten, 1 at most, to which the first of these values are rounded."""
    first = values[:200]
    return 10.0 ** -next((digits for digits in range(9) if np.allclose(first, first.round(digits), 1e-13, 0)), 9)
