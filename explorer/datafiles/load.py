"""The chosen columns reduced to totals, or to a fitted prior."""

import csv
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np

from explorer import actions, link
from explorer import settings as s
from explorer.datafiles import limits
from explorer.datafiles.cells import BadCell, Converter, decimal_mark
from explorer.datafiles.choices import Choices
from explorer.datafiles.roles import Roles, assign
from explorer.datafiles.sources import sources
from explorer.datafiles.table import Run, Table, choose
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
            missing = self._read(table, roles, records, choices, scenario)
        except csv.Error:
            raise InputError(
                "The file has a quotation mark that is never closed, or a cell that is far too long."
            ) from None
        if not len(self.values):
            raise InputError("Every cell in the chosen columns is missing.")

        if choices.draws:
            loaded = actions.with_prior(scenario, fit_draws(scenario.family.kind, self.values))
            what = f"{loaded.stated_prior}, with the mean and SD of {counted(len(self.values), 'values')}"
        else:
            data = scenario.family.data_of(self.values, self.sizes, scenario.data.known)
            loaded = link.changed(actions.with_data(scenario, data), {s.POSTERIOR.name: True})
            what = scenario.describe(data)
            if known := scenario.family.known_key:
                what += f" ({known.label.replace('Known', 'known')} {number(data.known)}, from the scenario)"
        skipped = [
            counted(n, name) for n, name in ((missing, "missing cells"), (table.summary_rows, "total rows")) if n
        ]
        self.scenario, self.said = loaded, what + (f"; {listed(skipped)} skipped" if skipped else "")
        return loaded

    @property
    def origin(self) -> str:
        assert self.table and self.roles
        used = [*self.roles.values, *([] if self.roles.size is None else [self.roles.size])]
        titles = (
            listed(map(self.table.title, used))
            if len(used) < 8
            else f"{self.table.title(used[0])} and {len(used) - 1} more"
        )
        return f"column{'s' * (len(used) > 1)} {titles}" + f" of sheet {quoted(self.table.source.name)}" * bool(
            self.sheets
        )

    def _read(self, table: Table, roles: Roles, records: str, choices: Choices, scenario: Scenario) -> int:
        """Row by row and left to right, so that the values stay in the order they were recorded."""
        chosen = (cell for column in (*roles.values, roles.size) if column is not None for cell in table.cells(column))
        mark = choices.decimal or decimal_mark(chosen) or decimal_mark(cell for row in table.sample for cell in row)
        converter = Converter(mark, points_are_doubtful=table.source.separator == ";")
        low, high = scenario.prior.support
        value_rule = {
            "outcomes": _BINARY if roles.exposure is None else _WHOLE,
            "counts": _WHOLE,
            "waits": _AMOUNT,
            "measurements": _ANY,
            "draws": Rule(f"a possible {scenario.parameter_name}", max(low, -_LARGEST), min(high, _LARGEST)),
        }[records]
        size_rule = {"outcomes": _WHOLE, "counts": _AMOUNT}.get(records, _BINARY)
        all_values, all_sizes, missing, cells = [], [], 0, 0
        for run in table.runs():
            cells += len(run.rows) * len(roles.values)
            if cells > limits.MOST_CELLS:
                raise InputError(f"The chosen columns have more than the limit of {limits.MOST_CELLS:,} cells.")
            values = np.column_stack([_column(table, run, c, converter, value_rule) for c in roles.values])
            kept = ~np.isnan(values)
            missing += int(kept.size - kept.sum()) if len(table.names) > 1 else _filled_gaps(run, kept)
            if roles.size is not None:
                sizes = _column(table, run, roles.size, converter, size_rule)[:, None]
                missing += int(np.isnan(sizes).sum())
                kept &= ~np.isnan(sizes)
                if roles.exposure is not None:
                    _check_sizes(
                        table, run, roles, values > sizes if records == "outcomes" else (values > 0) & (sizes == 0)
                    )
                all_sizes.append(np.broadcast_to(sizes if roles.censored is None else 1 - sizes, values.shape)[kept])
            all_values.append(values[kept])
        self.values = np.concatenate([np.empty(0), *all_values])
        self.sizes = np.concatenate(all_sizes) if all_sizes else np.broadcast_to(1.0, self.values.shape)
        return missing


@dataclass(frozen=True)
class Rule:
    allowed: str
    low: float
    high: float
    whole: bool = False


_BINARY = Rule("0 or 1, yes or no, or true or false", 0, 1, whole=True)
_WHOLE = Rule("a whole number, 0 or more", 0, _LARGEST, whole=True)
_AMOUNT = Rule("a number, 0 or more", 0, _LARGEST)
_ANY = Rule("a number", -_LARGEST, _LARGEST)


def _column(table: Table, run: Run, column: int, converter: Converter, rule: Rule) -> np.ndarray:
    cells = list(map(itemgetter(column), run.rows))
    try:
        values = converter.numbers(cells, truth=rule is _BINARY)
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


def _filled_gaps(run: Run, kept: np.ndarray) -> int:
    """In a single column an empty cell is just a blank row."""
    return sum(bool(str(run.rows[place][0]).strip()) for place in np.flatnonzero(~kept).tolist())


def _check_sizes(table: Table, run: Run, roles: Roles, impossible: np.ndarray) -> None:
    if impossible.any():
        assert roles.exposure is not None
        place, which = np.argwhere(impossible)[0].tolist()
        row, column = run.rows[place], roles.values[which]
        raise InputError(
            f"Row {run.numbers[place]}, column {table.title(column)}: {quoted(str(row[column]))} cannot happen with "
            f"{quoted(str(row[roles.exposure]))} in column {table.title(roles.exposure)}."
        )
