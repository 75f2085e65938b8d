"""A file reduced to totals, or to a fitted prior, with an account of what was left out."""

from dataclasses import dataclass, field

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number, quoted
from explorer.datafiles import grouping, limits, rows, study_columns, summaries
from explorer.datafiles.choices import NO_COLUMN, Choices
from explorer.datafiles.column import Column, titles
from explorer.datafiles.grid import Grid
from explorer.datafiles.head import table_of
from explorer.datafiles.labels import UNLABELLED, Label, Labels, have_own_priors
from explorer.datafiles.roles import SIZES, Casting, Roles, having
from explorer.datafiles.table import NO_LABEL, OTHER_LABEL, DataTable
from explorer.datafiles.text import read_text
from explorer.datafiles.values import LARGEST, RULES, Observations, Rule
from explorer.datafiles.workbook import SIGNATURES, Workbook
from explorer.families.study_list import MOST_STUDIES, Studies, Study, as_name
from explorer.scenario import link_keys as k
from explorer.scenario import studies
from explorer.scenario.group import Group, Share
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.elicit import fit_draws
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Array, Integers

Loaded = Data | Distribution | list[Share] | Studies  # totals, a fit to draws, each group's share, or studies


def records_of(scenario: Scenario, choices: Choices) -> str:
    """What a row of the file holds."""
    own = scenario.family.data.records
    return "draws" if choices.draws else "means" if choices.studies and own == "measurements" else own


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
    labels: Labels | None = None
    sides: list[Label | None] = field(default_factory=lambda: [None, None])  # each group's label
    is_for_second: bool = False  # where it fills only one group
    said: str = ""

    def run(self, raw: bytes, scenario: Scenario, choices: Choices) -> Loaded:
        """The scenario says what the file is for, and what things are called."""
        _check_group_choices(scenario, choices)
        self.is_for_second = choices.into == "b" if choices.into else scenario.group.place == 1
        records = records_of(scenario, choices)
        self.table = table_of(self._grid(raw, choices, records), choices)
        table = self._without_notes(self.table)
        group, is_sure = None, True
        if scenario.has_two_groups and not (choices.draws or choices.studies):
            names = [each.name for each in scenario.groups if k.GROUP_NAME in each]
            group, is_sure = grouping.group_column(table, records, names)
        table = self._settle_rows(table, group)
        codes: Integers = np.zeros(len(table.rows), np.int64)
        if group:
            table, codes = self._share_out(table, table.columns[group.index], scenario)
            self.roles = {(group := table.columns[group.index]): "group"}
        elif any(choices.labels):
            raise InputError("Labels apply to a column of groups, and none is in use.")
        if choices.studies:
            study_columns.assign(table, records, studies.offered(scenario.family).keys[0], self.roles)
        else:
            Casting(table, records, self.roles).assign()
        if not is_sure:
            grouping.check_no_rival(table, self.roles, group)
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
            self.values = scenario.subject.scale.inverse(self.values)
            loaded: Loaded = fit_draws(scenario.model.kind, self.values)
            self.said = f"{loaded}, with the mean and SD of {counted(len(self.values), 'values')}"
            self.said += "" if scenario.subject.scale.is_natural else f", each as a {scenario.subject.parameter}"
        elif choices.studies:
            loaded = self._studies(scenario, table)
        elif all(self.sides):
            loaded = self._shares(scenario, codes[self.places])
        else:
            target = scenario.groups[self.is_for_second]
            loaded = scenario.model.data_of(self.values, self.sizes, target.entered)
            self.said = self._described(target, loaded)
        if scenario.has_two_groups and not all(self.sides):
            filled, other = scenario.groups[:: -1 if self.is_for_second else 1]
            self.said = f"for group {filled.name} only: {self.said}; group {other.name} stays as it is"
        self.said = "; ".join([self.said, *found.notes[:3]])
        return loaded

    def steps(self, scenario: Scenario) -> list[tuple[int, Data]]:
        """How many rows are in, and their totals, after each row; in a long file, after each few."""
        ends = np.append(np.flatnonzero(np.diff(self.places)) + 1, len(self.places))
        counts = np.unique(np.ceil(np.linspace(0, len(ends), limits.MOST_STEPS + 1)[1:]).astype(int))
        found: list[tuple[int, Data]] = []
        for count, start, end in zip(counts.tolist(), [0, *ends[counts - 1]], ends[counts - 1], strict=False):
            more = scenario.model.data_of(self.values[start:end], self.sizes[start:end], scenario.group.entered)
            found.append((count, scenario.model.combine(found[-1][1], more) if found else more))
        return [*found[:-1], (len(ends), scenario.group.entered)]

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

    def _without_notes(self, table: DataTable) -> DataTable:
        if not len(table.rows):
            raise InputError("There are no rows of data.")
        rows.check_worded_header(table)
        self.table = table if _are_rows_given(table) else table.without(summaries.footnotes(table), "notes")
        return self.table

    def _settle_rows(self, table: DataTable, group: Column | None) -> DataTable:
        choices = table.choices
        if not _are_rows_given(table) and choices.totals != "keep" and (doubts := summaries.suspects(table, group)):
            if not choices.totals or len(doubts) == len(table.rows):
                raise rows.row_question(table, doubts)
            self.table = table = table.without(doubts, "not data")
        rows.check_row_lengths(table)
        return table

    def _share_out(self, table: DataTable, column: Column, scenario: Scenario) -> tuple[DataTable, Integers]:
        """Only the rows of the groups, and the code of each one's label."""
        self.roles, self.labels = {column: "group"}, (labels := Labels(column, table.choices))
        labels.check_gaps()
        self.sides = labels.for_groups(scenario, self.is_for_second)
        self.is_for_second = not self.sides[0]
        are_used = np.isin(labels.codes, [label.code for label in self.sides if label])
        unlabelled, others = table.rows[labels.codes == UNLABELLED], table.rows[~are_used]
        self.table = table.without(unlabelled, NO_LABEL).without(others, OTHER_LABEL)
        return self.table, labels.codes[are_used]

    def _shares(self, scenario: Scenario, codes: Integers) -> list[Share]:
        assert self.labels
        shares, parts = [], []
        for letter, each, label in zip("AB", scenario.groups, filter(None, self.sides), strict=True):
            if not (own := codes == label.code).any():
                raise InputError(f"Every value labelled {quoted(label.text)} is missing.")
            data = scenario.model.data_of(self.values[own], self.sizes[own], each.entered)
            name = self.labels.new_name(label, each.name, is_given=k.GROUP_NAME in each)
            shares.append(Share(name, data))
            prior = f", whose prior is {each.prior}" * have_own_priors(scenario)
            parts.append(f"{quoted(label.text)} to group {letter if name else each.name}{prior}: ")
            parts[-1] += self._described(each, data)
        self.said = "; ".join(parts)
        return shares

    def _studies(self, scenario: Scenario, table: DataTable) -> Studies:
        """Within the limits that they have in a link."""
        if len(self.values) > MOST_STUDIES:
            raise InputError(f"The limit is {MOST_STUDIES} studies, and there are {len(self.values):,} rows.")
        key, named = studies.offered(scenario.family).keys[0], having(self.roles, "names")
        names = [as_name(table.text(place, named[0])) if named else "" for place in self.places.tolist()]
        found = key.read(key.write(tuple(map(Study, self.values.tolist(), self.sizes.tolist(), names))))
        each = [scenario.subject.describe(Data(result, size)) for result, size, _ in found]
        shown = each if len(each) < 4 else [*each[:2], f"and {len(each) - 2} more"]
        self.said = f"{studies.counted(len(found))}: {'; '.join(shown)}"
        return found

    def _described(self, group: Group, data: Data) -> str:
        said, keys = group.subject.describe(data), group.family.data
        if keys.known and not group.lacks(keys.known):
            said += f" ({keys.known.label[0].lower()}{keys.known.label[1:]} {number(group[keys.known])})"
        if not having(self.roles, *SIZES):
            said += {"waits": ", with none censored", "counts": ", one for each count"}.get(keys.records, "")
        return said


def _are_rows_given(table: DataTable) -> bool:
    return bool(table.choices.rows) or (table.choices.draws and table.is_coda)


def _check_group_choices(scenario: Scenario, choices: Choices) -> None:
    splits = choices.group not in ("", NO_COLUMN) or any(choices.labels)
    if not scenario.has_two_groups and (splits or choices.into == "b"):
        has_one = f"The {scenario.family.title} app has only one group."
        raise InputError("That is for two groups. Add groups=2 to the link." if scenario.family.contrasts else has_one)
    if choices.draws and choices.studies:
        raise InputError("A file holds draws or earlier studies, not both.")
    if choices.studies:
        studies.offered(scenario.family)
    elif choices.names:
        raise InputError("A column of names is for earlier studies.")
    if splits and (choices.draws or choices.studies):
        what = "Draws" if choices.draws else "Earlier studies"
        raise InputError(f"{what} give one group's prior at a time. Choose its columns or its rows.")


def _draws_rule(scenario: Scenario) -> Rule:
    low, high = scenario.model.support
    least = 1 / LARGEST if scenario.subject.scale.falling else -LARGEST
    return Rule(f"a possible {scenario.subject.quantity}", max(low, least), min(high, LARGEST))
