"""The chosen columns reduced to totals, or to a fitted prior."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np

from explorer import actions, link
from explorer import settings as s
from explorer.datafiles import limits
from explorer.datafiles.cells import (
    CENSORED_WORDS,
    EVENT_WORDS,
    OUTCOME_WORDS,
    BadCell,
    Converter,
    Words,
    decimal_mark,
    is_number,
)
from explorer.datafiles.choices import Choices
from explorer.datafiles.roles import Roles, assign
from explorer.datafiles.sources import sources
from explorer.datafiles.table import Run, Table, choose
from explorer.datafiles.totals import Totals
from explorer.errors import InputError
from explorer.formatting import counted, listed, number, quoted
from explorer.scenario import Scenario
from explorer.stats.elicit import fit_draws
from explorer.stats.search import Real

FIRST_ROWS = 1000
_LARGEST = 1e15


@dataclass
class Loading:
    """Filled in stage by stage, so that a page can show how far a file got."""

    sheets: list[str] = field(default_factory=list)
    table: Table | None = None
    roles: Roles | None = None
    values: Real = None
    sizes: Real = None
    scenario: Scenario | None = None
    said: str = ""

    def run(self, raw: bytes, scenario: Scenario, choices: Choices) -> Scenario:
        records = "draws" if choices.draws else scenario.family.records
        try:
            found = sources(raw, choices, fractions=records not in ("outcomes", "counts"))
            self.sheets = [source.name for source in found if source.name]
            self.table = table = choose(found, choices)
            self.roles = roles = assign(table, records, choices)
            totals = Totals(len(table.names), roles.used, choices.totals)
            missing = self._read(table, roles, totals, records, choices.decimal, scenario)
        except csv.Error:
            raise InputError(
                "The file has a quotation mark that is never closed, or a cell that is far too long."
            ) from None
        if not len(self.values):
            raise InputError("Every cell in the chosen columns is missing.")

        if choices.draws:
            self.values = scenario.asked_scale.inverse(self.values)
            loaded = actions.with_prior(scenario, fit_draws(scenario.family.kind, self.values))
            what = f"{loaded.stated_prior}, with the mean and SD of {counted(len(self.values), 'values')}"
            what += f", each as a {scenario.parameter_name}" * (scenario.asked_scale.name != "natural")
        else:
            data = scenario.family.data_of(self.values, self.sizes, scenario.data.known)
            loaded = link.changed(actions.with_data(scenario, data), {s.POSTERIOR.name: True})
            what = scenario.describe(data)
            if known := scenario.family.known_key:
                what += f" ({known.label.replace('Known', 'known')} {number(data.known)})"
            if roles.size is None:
                what += {"waits": ", with none censored", "counts": ", one for each count"}.get(records, "")
        skipped = [counted(missing, "missing cells")] * bool(missing)
        if rows := sorted(totals.skipped):
            many = len(rows) > 6
            skipped.append(
                f"totals in {counted(len(rows), 'rows')}"
                if many
                else f"totals in row{'s' * (len(rows) > 1)} {listed(map(str, rows))}"
            )
        self.scenario, self.said = loaded, what + (f"; {listed(skipped)} skipped" if skipped else "")
        return loaded

    @property
    def origin(self) -> str:
        assert self.table and self.roles
        used = self.roles.used
        titles = (
            listed(map(self.table.title, used))
            if len(used) < 8
            else f"{self.table.title(used[0])} and {len(used) - 1} more"
        )
        return f"column{'s' * (len(used) > 1)} {titles}" + f" of sheet {quoted(self.table.source.name)}" * bool(
            self.sheets
        )

    def _read(self, table: Table, roles: Roles, totals: Totals, records: str, mark: str, scenario: Scenario) -> int:
        """Keeps the values in the order they were recorded, and gives the number of missing cells."""
        mark = mark or decimal_mark(cell for column in roles.used for cell in table.cells(column))
        mark = mark or decimal_mark(cell for row in table.sample for cell in row)
        converter = Converter(mark, points_are_doubtful=table.source.separator == ";")
        rules = _rules(roles, records, scenario)
        parts, missing, cells = [np.empty((0, len(rules)))], 0, 0
        last_numbers: list[int] = []
        runs = totals.without(table.runs())
        for run in _one_chain(runs) if records == "draws" and _is_coda(table, roles) else runs:
            cells += len(run.rows) * len(roles.values)
            if cells > limits.MOST_CELLS:
                raise InputError(f"The chosen columns have more than the limit of {limits.MOST_CELLS:,} cells.")
            part = np.column_stack([_column(table, run, column, converter, rule) for column, rule in rules.items()])
            gaps = np.isnan(part)
            missing += int(gaps.sum()) if len(table.names) > 1 else _filled_gaps(run, gaps)
            if roles.exposure is not None:
                values, sizes = part[:, :-1], part[:, -1:]
                _check_sizes(
                    table, run, roles, values > sizes if records == "outcomes" else (values > 0) & (sizes == 0)
                )
            parts.append(part)
            last_numbers = [*last_numbers, *run.numbers[-2:]][-2:]
        rows = np.concatenate(parts)
        del parts
        summed = rows if roles.exposure is not None else rows[:, : len(roles.values)]
        if records != "draws" and _OUTCOME not in rules.values():
            rows = rows[: len(rows) - totals.unlabelled(summed, last_numbers)]

        values = rows[:, : len(roles.values)]
        kept = ~np.isnan(values)
        sizes = np.broadcast_to(1.0, (len(rows), 1))
        if roles.size is not None:
            sizes = rows[:, -1:] if roles.censored is None else 1 - rows[:, -1:]
            if roles.exposure is None:
                _check_flags(table, roles.size, rows[kept.any(1), -1])
            kept &= ~np.isnan(sizes)
        self.values = values[kept]
        self.sizes = np.broadcast_to(1.0, self.values.shape) if roles.size is None else (sizes * kept)[kept]
        return missing


@dataclass(frozen=True)
class Rule:
    allowed: str
    low: float
    high: float
    whole: bool = False
    words: Words = field(default_factory=dict)


_OUTCOME = Rule("0 or 1, yes or no, or true or false", 0, 1, True, OUTCOME_WORDS)
_EVENT = Rule("0 or 1, yes or no, or event or censored", 0, 1, True, EVENT_WORDS)
_CENSORED = replace(_EVENT, words=CENSORED_WORDS)
_WHOLE = Rule("a whole number, 0 or more", 0, _LARGEST, whole=True)
_AMOUNT = Rule("a number, 0 or more", 0, _LARGEST)
_ANY = Rule("a number", -_LARGEST, _LARGEST)


def _rules(roles: Roles, records: str, scenario: Scenario) -> dict[int, Rule]:
    """For each column in use, the sizes last."""
    low, high = scenario.prior.support
    value_rule = {
        "outcomes": _OUTCOME if roles.exposure is None else _WHOLE,
        "counts": _WHOLE,
        "waits": _AMOUNT,
        "measurements": _ANY,
        "draws": Rule(
            f"a possible {scenario.asked_name}",
            max(low, 1 / _LARGEST if scenario.asked_scale.falling else -_LARGEST),
            min(high, _LARGEST),
        ),
    }[records]
    size_rule = {"outcomes": _WHOLE, "counts": _AMOUNT}.get(records, _EVENT if roles.censored is None else _CENSORED)
    return {column: size_rule if column == roles.size else value_rule for column in roles.used}


def _column(table: Table, run: Run, column: int, converter: Converter, rule: Rule) -> np.ndarray:
    cells = list(map(itemgetter(column), run.rows))
    try:
        values = converter.numbers(cells, rule.words)
        bad = (values < rule.low) | (values > rule.high) | (rule.whole & (values > np.floor(values)))
        if bad.any():
            raise BadCell(int(bad.argmax()))
    except BadCell as error:
        cell = str(cells[error.place])
        marked = converter.mark and {"point": ",", "comma": "."}[converter.mark] in cell
        note = f" The file's decimal mark is a {converter.mark}." if marked else ""
        raise InputError(
            f"Row {run.numbers[error.place]}, column {table.title(column)}: {quoted(cell)} is not {rule.allowed}.{note}"
        ) from None
    return values


def _is_coda(table: Table, roles: Roles) -> bool:
    return not table.has_header and len(table.names) == 2 and roles.values == (1,)


def _one_chain(runs: Iterator[Run]) -> Iterator[Run]:
    """A CODA file lists one parameter after another, with nothing between but the iteration starting again."""
    first = None
    for run in runs:
        for place, row in zip(run.numbers, run.rows, strict=True):
            if row[0] == first and is_number(first):
                raise InputError(
                    f"At row {place} the first column starts again, so the file may hold several parameters. "
                    "Keep one, or give the columns headings if all the rows are of one."
                )
            first = row[0] if first is None else first
        yield run


def _check_flags(table: Table, column: int, flags: np.ndarray) -> None:
    """Skipping the gaps in a column that marks only one kind of wait would drop all of the other kind."""
    gaps = np.isnan(flags)
    if gaps.any() and len(np.unique(flags[~gaps])) == 1:
        raise InputError(
            f"Column {table.title(column)} marks only one kind of wait, and leaves {counted(int(gaps.sum()), 'cells')} "
            "empty. Empty means missing: give every wait a 0 or a 1."
        )


def _filled_gaps(run: Run, gaps: np.ndarray) -> int:
    """In a single column an empty cell is just a blank row."""
    return sum(bool(str(run.rows[place][0]).strip()) for place in np.flatnonzero(gaps).tolist())


def _check_sizes(table: Table, run: Run, roles: Roles, impossible: np.ndarray) -> None:
    if impossible.any():
        assert roles.exposure is not None
        place, which = np.argwhere(impossible)[0].tolist()
        row, column = run.rows[place], roles.values[which]
        raise InputError(
            f"Row {run.numbers[place]}, column {table.title(column)}: {quoted(str(row[column]))} cannot happen with "
            f"{quoted(str(row[roles.exposure]))} in column {table.title(roles.exposure)}."
        )
