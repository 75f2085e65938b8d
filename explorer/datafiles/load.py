"""The chosen columns reduced to totals, or to a fitted prior."""

import csv
from dataclasses import dataclass, field

import numpy as np

from explorer import actions, link
from explorer import settings as s
from explorer.datafiles import limits
from explorer.datafiles.cells import Converter, decimal_mark
from explorer.datafiles.choices import Choices
from explorer.datafiles.roles import Roles, assign
from explorer.datafiles.rules import OUTCOME, check_flags, check_sizes, checked_column, is_coda, one_chain, rules_for
from explorer.datafiles.sources import sources
from explorer.datafiles.table import Run, Table, choose
from explorer.datafiles.totals import Totals
from explorer.errors import InputError
from explorer.formatting import counted, listed, number, quoted
from explorer.scenario import Scenario
from explorer.stats.elicit import fit_draws
from explorer.stats.search import Real

FIRST_ROWS = 1000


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
            what += f", each as a {scenario.parameter_name}" * (not scenario.asked_scale.is_natural)
        else:
            data = scenario.family.data_of(self.values, self.sizes, scenario.data.known)
            loaded = link.changed(actions.with_data(scenario, data), {s.POSTERIOR.name: True})
            what = scenario.describe(data)
            if known := scenario.family.known_key:
                what += f" ({known.label.replace('Known', 'known')} {number(data.known)})"
            if roles.size is None:
                what += {"waits": ", with none censored", "counts": ", one for each count"}.get(records, "")
        self.scenario, self.said = loaded, what + _skipped(missing, sorted(totals.skipped))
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
        rules = rules_for(roles, records, scenario)
        parts, missing, cells = [np.empty((0, len(rules)))], 0, 0
        runs = totals.without(table.runs())
        for run in one_chain(runs) if records == "draws" and is_coda(table, roles) else runs:
            cells += len(run.rows) * len(roles.values)
            if cells > limits.MOST_CELLS:
                raise InputError(f"The chosen columns have more than the limit of {limits.MOST_CELLS:,} cells.")
            part = np.column_stack(
                [checked_column(table, run, column, converter, rule) for column, rule in rules.items()]
            )
            gaps = np.isnan(part)
            missing += int(gaps.sum()) if len(table.names) > 1 else _filled_gaps(run, gaps)
            if roles.exposure is not None:
                values, sizes = part[:, :-1], part[:, -1:]
                check_sizes(table, run, roles, values > sizes if records == "outcomes" else (values > 0) & (sizes == 0))
            parts.append(part)
        rows = np.concatenate(parts)
        del parts
        summed = rows if roles.exposure is not None else rows[:, : len(roles.values)]
        if records != "draws" and OUTCOME not in rules.values():
            rows = rows[: len(rows) - totals.unlabelled(summed)]

        values = rows[:, : len(roles.values)]
        kept = ~np.isnan(values)
        sizes = np.broadcast_to(1.0, (len(rows), 1))
        if roles.size is not None:
            sizes = rows[:, -1:] if roles.censored is None else 1 - rows[:, -1:]
            if roles.exposure is None:
                check_flags(table, roles.size, rows[kept.any(1), -1])
            kept &= ~np.isnan(sizes)
        self.values = values[kept]
        self.sizes = np.broadcast_to(1.0, self.values.shape) if roles.size is None else (sizes * kept)[kept]
        return missing


def _skipped(missing: int, total_rows: list[int]) -> str:
    parts = [counted(missing, "missing cells")] if missing else []
    if len(total_rows) > 6:
        parts.append(f"totals in {counted(len(total_rows), 'rows')}")
    elif total_rows:
        parts.append(f"totals in row{'s' * (len(total_rows) > 1)} {listed(map(str, total_rows))}")
    return f"; {listed(parts)} skipped" if parts else ""


def _filled_gaps(run: Run, gaps: np.ndarray) -> int:
    """In a single column an empty cell is just a blank row."""
    return sum(bool(str(run.rows[place][0]).strip()) for place in np.flatnonzero(gaps).tolist())
