"""A file reduced to totals, or to a fitted prior, with an account of what was left out."""

from dataclasses import dataclass, field

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number, quoted
from explorer.datafiles import limits, rows, summaries
from explorer.datafiles.choices import Choices
from explorer.datafiles.column import titles
from explorer.datafiles.grid import Grid
from explorer.datafiles.head import table_of
from explorer.datafiles.roles import SIZES, Casting, Roles, having
from explorer.datafiles.table import DataTable
from explorer.datafiles.text import read_text
from explorer.datafiles.values import LARGEST, RULES, Observations, Rule
from explorer.datafiles.workbook import SIGNATURES, Workbook
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.elicit import fit_draws
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array, Integers


@dataclass
class Loading:
    """Filled in stage by stage, so that a page can show how far a file got."""

    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    table: DataTable | None = None
    roles: Roles = field(default_factory=dict)
    observations: Observations | None = None
    values: Array = field(default_factory=lambda: np.empty(0))
    sizes: Array = field(default_factory=lambda: np.empty(0))
    places: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    said: str = ""

    def run(self, raw: bytes, scenario: Scenario, choices: Choices) -> Data | Distribution:
        """The scenario says what the file is for, and what things are called."""
        records = "draws" if choices.draws else scenario.family.data.records
        self.table = table_of(self._grid(raw, choices, records), choices)
        table = self._settle_rows(self.table)
        Casting(table, records, self.roles).assign()
        if choices.draws and not choices.rows:
            rows.check_one_parameter(table)
        self.observations = found = Observations(table, self.roles)
        self.values, self.sizes, self.places = found.read(records, RULES.get(records) or _draws_rule(scenario))
        if (choices.yes or choices.no) and not found.meanings:
            raise InputError("Yes and no apply to a column of outcomes or events, and none is in use.")
        if not len(self.values):
            raise InputError("Every cell in the chosen columns is missing.")

        if choices.draws:
            if scenario.model.has_nuisance:
                raise InputError(
                    "Values of the mean alone do not give a prior for the SD. Use the app with a known SD."
                )
            self.values = scenario.asked_scale.inverse(self.values)
            loaded: Data | Distribution = fit_draws(scenario.model.kind, self.values)
            self.said = f"{loaded}, with the mean and SD of {counted(len(self.values), 'values')}"
            self.said += "" if scenario.asked_scale.is_natural else f", each as a {scenario.parameter_name}"
        else:
            loaded = data = scenario.model.data_of(self.values, self.sizes, scenario.data.known)
            self.said = scenario.describe(data)
            if known := scenario.family.data.known:
                self.said += f" ({known.label[0].lower()}{known.label[1:]} {number(data.known)})"
            if not having(self.roles, *SIZES):
                self.said += {"waits": ", with none censored", "counts": ", one for each count"}.get(records, "")
        self.said = "; ".join([self.said, *found.notes[:3]])
        return loaded

    def steps(self, scenario: Scenario) -> list[tuple[int, Data]]:
        """How many rows are in, and their totals, after each row; in a long file, after each few."""
        ends = np.append(np.flatnonzero(np.diff(self.places)) + 1, len(self.places))
        counts = np.unique(np.ceil(np.linspace(0, len(ends), limits.MOST_STEPS + 1)[1:]).astype(int))
        found: list[tuple[int, Data]] = []
        for count, start, end in zip(counts.tolist(), [0, *ends[counts - 1]], ends[counts - 1], strict=False):
            more = scenario.model.data_of(self.values[start:end], self.sizes[start:end], scenario.data.known)
            found.append((count, scenario.model.combine(found[-1][1], more) if found else more))
        return [*found[:-1], (len(ends), scenario.data)]

    @property
    def origin(self) -> str:
        used = titles(having(self.roles, *self.roles.values()))
        return f"{used} of sheet {quoted(self.sheet)}" if len(self.sheets) > 1 else used

    @property
    def left_out(self) -> list[str]:
        assert self.table and self.observations
        found = [counted(count, what) for what, count in self.observations.skipped.items() if count]
        found += [f"{rows.named_rows(out)} ({reason})" for reason, out in self.table.left_out.items()]
        if unused := [each for each in self.table.columns if each not in self.roles and (each.name or each.sample)]:
            found.append(titles(unused))
        if others := [quoted(name) for name in self.sheets if name != self.sheet]:
            found.append(f"sheet {others[0]}" if len(others) == 1 else counted(len(others), "other sheets"))
        return [*found, *filter(None, [self.table.grid.beyond])]

    def _grid(self, raw: bytes, choices: Choices, records: str) -> Grid:
        if len(raw) > limits.MOST_BYTES:
            raise InputError(limits.TOO_LARGE)
        if raw.startswith(SIGNATURES):
            workbook = Workbook(raw)
            self.sheets = workbook.names
            self.sheet = workbook.chosen(choices)
            return workbook.grid(self.sheet, choices)
        if choices.sheet:
            raise InputError("Only a workbook has sheets; this file is text.")
        return read_text(raw, choices, fractions=records not in ("outcomes", "counts"))

    def _settle_rows(self, table: DataTable) -> DataTable:
        choices = table.choices
        if not len(table.rows):
            raise InputError("There are no rows of data.")
        rows.check_worded_header(table)
        if not choices.rows and not (choices.draws and table.is_coda):
            self.table = table = table.without(summaries.footnotes(table), "notes")
            if choices.totals != "keep" and (doubts := summaries.suspects(table)):
                if not choices.totals or len(doubts) == len(table.rows):
                    raise rows.row_question(table, doubts)
                self.table = table = table.without(doubts, "not data")
        rows.check_row_lengths(table)
        return table


def _draws_rule(scenario: Scenario) -> Rule:
    low, high = scenario.model.support
    least = 1 / LARGEST if scenario.asked_scale.falling else -LARGEST
    return Rule(f"a possible {scenario.asked_name}", max(low, least), min(high, LARGEST))
