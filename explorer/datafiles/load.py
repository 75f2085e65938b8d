"""A file reduced to totals, or to a fitted prior, with an account of what was left out."""

from dataclasses import dataclass, field

import numpy as np

from explorer import actions, link
from explorer import settings as s
from explorer.datafiles import limits, summaries
from explorer.datafiles.choices import Choices, Question, as_ranges
from explorer.datafiles.column import titles
from explorer.datafiles.grid import Grid
from explorer.datafiles.head import table_of
from explorer.datafiles.roles import SIZES, Casting, Roles, having
from explorer.datafiles.table import Table
from explorer.datafiles.text import ALIGNED, read_text
from explorer.datafiles.values import LARGEST, RULES, Observations, Rule
from explorer.datafiles.workbook import SIGNATURES, Workbook
from explorer.errors import InputError
from explorer.formatting import counted, listed, number, quoted
from explorer.scenario import Scenario
from explorer.stats.elicit import fit_draws
from explorer.stats.model import Data
from explorer.stats.search import Real


@dataclass
class Loading:
    """Filled in stage by stage, so that a page can show how far a file got."""

    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    table: Table | None = None
    roles: Roles = field(default_factory=dict)
    observations: Observations | None = None
    values: Real = None
    sizes: Real = None
    places: Real = None
    said: str = ""

    def run(self, raw: bytes, scenario: Scenario, choices: Choices) -> Scenario:
        records = "draws" if choices.draws else scenario.family.records
        self.table = table_of(self._grid(raw, choices, records), choices)
        table = self._settle_rows(self.table)
        Casting(table, records, self.roles).assign()
        if choices.draws and not choices.rows:
            _check_one_parameter(table)
        self.observations = found = Observations(table, self.roles)
        self.values, self.sizes, self.places = found.read(records, RULES.get(records) or _draws_rule(scenario))
        if (choices.yes or choices.no) and not found.meanings:
            raise InputError("Yes and no apply to a column of outcomes or events, and none is in use.")
        if not len(self.values):
            raise InputError("Every cell in the chosen columns is missing.")

        if choices.draws:
            self.values = scenario.asked_scale.inverse(self.values)
            loaded = actions.with_prior(scenario, fit_draws(scenario.family.kind, self.values))
            self.said = f"{loaded.stated_prior}, with the mean and SD of {counted(len(self.values), 'values')}"
            self.said += "" if scenario.asked_scale.is_natural else f", each as a {scenario.parameter_name}"
        else:
            data = scenario.family.data_of(self.values, self.sizes, scenario.data.known)
            loaded = link.changed(actions.with_data(scenario, data), {s.POSTERIOR.name: True})
            self.said = scenario.describe(data)
            if known := scenario.family.known_key:
                self.said += f" ({known.label.replace('Known', 'known')} {number(data.known)})"
            if not having(self.roles, *SIZES):
                self.said += {"waits": ", with none censored", "counts": ", one for each count"}.get(records, "")
        self.said = "; ".join([self.said, *found.notes[:3]])
        return loaded

    def steps(self, scenario: Scenario) -> list[tuple[int, Data]]:
        """How many rows are in, and their totals, after each row; in a long file, after each few."""
        ends = np.append(np.flatnonzero(np.diff(self.places)) + 1, len(self.places))
        rows = np.unique(np.ceil(np.linspace(0, len(ends), limits.MOST_STEPS + 1)[1:]).astype(int))
        found: list[tuple[int, Data]] = []
        for count, start, end in zip(rows.tolist(), [0, *ends[rows - 1]], ends[rows - 1], strict=False):
            more = scenario.family.data_of(self.values[start:end], self.sizes[start:end], scenario.data.known)
            found.append((count, scenario.family.combine(found[-1][1], more) if found else more))
        return [*found[:-1], (len(ends), scenario.data)]

    @property
    def origin(self) -> str:
        used = titles(having(self.roles, *self.roles.values()))
        return f"{used} of sheet {quoted(self.sheet)}" if len(self.sheets) > 1 else used

    @property
    def left_out(self) -> list[str]:
        assert self.table and self.observations
        found = [counted(count, what) for what, count in self.observations.skipped.items() if count]
        found += [f"{_rows(rows)} ({reason})" for reason, rows in self.table.left_out.items()]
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

    def _settle_rows(self, table: Table) -> Table:
        choices = table.choices
        if not len(table.rows):
            raise InputError("There are no rows of data.")
        _check_worded_header(table)
        if not choices.rows and not (choices.draws and table.is_coda):
            self.table = table = table.without(summaries.footnotes(table), "notes")
            if choices.totals != "keep" and (doubts := summaries.suspects(table)):
                if not choices.totals or len(doubts) == len(table.rows):
                    raise _row_question(table, doubts)
                self.table = table = table.without(doubts, "not data")
        _check_row_lengths(table)
        return table


def _row_question(table: Table, doubts: dict[int, str]) -> Question:
    (first, evidence), others = next(iter(doubts.items())), list(doubts)[1:]
    message = f"Row {first + 1} {evidence}, so it may not be data" + (f"; nor may {_rows(others)}." if others else ".")
    them = "them" if others else "it"
    answers = {f"Leave {them} out": {"totals": "skip"}, f"Keep {them}": {"totals": "keep"}}
    if on_top := [row for place, row in enumerate(table.rows[:2].tolist()) if list(doubts)[: place + 1][-1] == row]:
        answers = {f"Row {on_top[-1] + 1} is the header": {"header": str(on_top[-1] + 1)}} | answers
    return Question(message, answers, doubts)


def _check_worded_header(table: Table) -> None:
    """Among nothing but words, a header is known only by not recurring, which a rare answer need not either."""
    is_guess = table.header is not None and not table.choices.header and not table.choices.columns
    if (
        is_guess
        and table.filled
        and all(each.kind == "text" for each in table.filled)
        and table.filled[-1].has_few_values(1)
    ):
        answers = {"It is a header": {"header": "yes"}, "It is data": {"header": "no"}}
        raise Question(f"Row {(table.header or 0) + 1} could be a header or data.", answers)


def _check_row_lengths(table: Table) -> None:
    """A separator inside a value, or a gap between spaces, shifts the cells after it."""
    grid, lengths = table.grid, table.grid.lengths[table.rows]
    usual = max(int(np.bincount(lengths).argmax()), 0 if table.header is None else int(grid.lengths[table.header]))
    if grid.separator in (" ", ALIGNED):
        odd = lengths != np.bincount(lengths).argmax()
    else:
        odd = (lengths > usual) & (table.header is not None or grid.separator == ",")
    for row in table.rows[odd].tolist():
        if grid.lengths[row] < usual or any(grid.row(row)[usual:]):
            answers = {"Leave out the row": {"rows": table.without([row], "").ranges}}
            raise Question(f"Row {row + 1} has {grid.lengths[row]} cells where the table has {usual}.", answers, [row])


def _check_one_parameter(table: Table) -> None:
    """A CODA file lists one parameter after another, with nothing between but the iteration starting again."""
    if table.is_coda:
        iterations = table.numbers(table.filled[0])
        blocks = np.split(table.rows, np.flatnonzero(iterations[1:] == iterations[0]) + 1)
        if len(blocks) > 1:
            spans = [f"{block[0] + 1}-{block[-1] + 1}" for block in blocks[:50]]
            raise Question(
                f"The iterations start again at row {blocks[1][0] + 1}, so the file may hold {len(blocks)} parameters. "
                "Its index file gives the rows of each.",
                {f"Rows {span}": {"rows": span} for span in spans},
                [block[0] for block in blocks[1:10]],
            )


def _draws_rule(scenario: Scenario) -> Rule:
    low, high = scenario.prior.support
    least = 1 / LARGEST if scenario.asked_scale.falling else -LARGEST
    return Rule(f"a possible {scenario.asked_name}", max(low, least), min(high, LARGEST))


def _rows(rows: np.ndarray | list[int]) -> str:
    spans = as_ranges(rows)
    return f"{len(rows):,} rows" if len(spans) > 4 else f"row{'s' if len(rows) > 1 else ''} {listed(spans)}"
