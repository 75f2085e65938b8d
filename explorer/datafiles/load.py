"""A file reduced to totals, studies or a fitted prior, with an account of what was used and what was left out."""

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number, quoted, uncapitalised
from explorer.datafiles.choices import NO_COLUMN, Choices, named_rows, some_of
from explorer.datafiles.column import titles
from explorer.datafiles.grid import Grid
from explorer.datafiles.groups import Sharing, have_own_priors
from explorer.datafiles.header import check_first_row, table_of
from explorer.datafiles.labels import check_one_kind, keep_chosen_rows
from explorer.datafiles.numbers import ANY_NUMBER, LARGEST, WHOLE, Allowed
from explorer.datafiles.observations import CellReader, Observations, are_answers
from explorer.datafiles.picking import Picker
from explorer.datafiles.programs import keep_only_draws
from explorer.datafiles.roles import HIDDEN, SIZES, records_of, roles_for
from explorer.datafiles.rows import keep_numbered_rows, settle_hidden_cells, settle_ragged_rows
from explorer.datafiles.summaries import settle_summaries
from explorer.datafiles.table import Table
from explorer.datafiles.text import read_text
from explorer.datafiles.workbook import SIGNATURES, Workbook
from explorer.families.study_list import MOST_STUDIES, Studies, Study, as_name
from explorer.scenario import studies
from explorer.scenario.group import Group, Share
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.elicit import fit_draws
from explorer.stats.model import Data

Loaded = Data | Distribution | list[Share] | Studies  # totals, a fit to draws, each group's share, or studies

NO_VALUE = "nothing to count"  # as a reason for leaving out a row
_TIME = Allowed("a time of 0 or more, written as 30+ if it is censored at 30")
_ALLOWED = {"outcomes": WHOLE, "counts": WHOLE, "waits": _TIME, "measurements": ANY_NUMBER}
_MOST_NAMED_COLUMNS = 60


class Loading:
    """The reading of one file. It is filled in stage by stage, so that the dialog can show how far a file got."""

    table: Table
    observations: Observations
    groups: np.ndarray  # for each of the table's rows, 0 or 1

    def __init__(self, scenario: Scenario, choices: Choices) -> None:
        self.scenario = scenario
        self.choices = choices
        self.records = records_of(scenario, choices)
        self.roles = roles_for(self.records, choices, has_two_groups=scenario.has_two_groups)
        self.sheets: list[str] = []
        self.sheet = ""
        self.sharing: Sharing | None = None
        self.cells: CellReader | None = None
        self.place = "ab".index(choices.into) if choices.into else scenario.group.place  # of a lone group to fill
        self.summary = ""

    def run(self, raw: bytes) -> Loaded:
        _check_choices(self.scenario, self.choices)
        self.table = table = table_of(self._grid(raw), self.choices)
        keep_numbered_rows(table)
        settle_hidden_cells(table)
        keep_only_draws(table)
        check_first_row(table)
        settle_ragged_rows(table)
        keep_chosen_rows(table)
        Picker(table, self.records, self.roles).assign()
        if self.choices.studies and not (len(table.having("columns")) == len(table.having(*SIZES)) == 1):
            result, size = (uncapitalised(self.roles[role].label) for role in ("columns", "exposure"))
            raise InputError(f"Each study needs two columns of numbers: one for its {result} and one for its {size}.")
        if self.records != "draws":
            settle_summaries(table, are_numbers=not are_answers(table, self.records))
        check_one_kind(table, self.records)
        self._share_out()
        self.cells = CellReader(table, self.records)
        self.observations = self.cells.read(_ALLOWED.get(self.records) or self._possible_draws(), self.groups)

        loaded: Loaded
        if self.choices.draws:
            loaded = self._fit()
        elif self.choices.studies:
            loaded = self._studies()
        elif self.sharing and all(self.sharing.chosen):
            loaded = self._shares(self.sharing)
        else:
            loaded, self.summary = self._totals(self.scenario.groups[self.place], slice(None))
        if self.scenario.has_two_groups and not isinstance(loaded, list):
            filled, other = self.scenario.groups[self.place], self.scenario.groups[1 - self.place]
            self.summary = f"for group {filled.name} only: {self.summary}; group {other.name} stays as it is"
        self.summary = "; ".join([self.summary, *dict.fromkeys(self.cells.notes[:3])])
        return loaded

    @property
    def used_rows(self) -> np.ndarray:
        return self.table.rows[np.unique(self.observations.places)]

    @property
    def used(self) -> str:
        """Every column and row that went into the result."""
        parts = [
            f"{titles(columns, _MOST_NAMED_COLUMNS)} as the {uncapitalised(role.label)}"
            for name, role in self.roles.items()
            if (columns := self.table.having(name))
        ]
        sheet = f" of sheet {quoted(self.sheet)}" if len(self.sheets) > 1 else ""
        return f"{', '.join(parts)}, in {named_rows(self.used_rows)}{sheet}"

    @property
    def left_out(self) -> list[str]:
        assert self.cells
        table = self.table
        found = [counted(count, what) for what, count in self.cells.skipped.items() if count]
        reasons = table.left_out | {NO_VALUE: np.setdiff1d(table.rows, self.used_rows, assume_unique=True)}
        found += [f"{named_rows(rows)} ({reason})" for reason, rows in reasons.items() if len(rows)]
        if unused := [column for column in table.having("", HIDDEN) if column.name or column.sample]:
            found.append(titles(unused))
        if len(self.sheets) > 1:
            found.append(counted(len(self.sheets) - 1, "other sheets"))
        return [*found, *filter(None, [table.grid.beyond])]

    def _grid(self, raw: bytes) -> Grid:
        if raw.startswith(SIGNATURES):
            workbook = Workbook(raw, self.choices)
            self.sheets = workbook.names
            self.sheet = workbook.chosen_sheet()
            return workbook.grid(self.sheet)
        if self.choices.sheet:
            raise InputError("Only a workbook has sheets; this file is text.")
        return read_text(raw, self.choices, fractions=self.records not in ("outcomes", "counts"))

    def _share_out(self) -> None:
        self.groups = np.zeros(len(self.table.rows), np.int8)
        if columns := self.table.having("group"):
            self.sharing = Sharing(self.table, columns[0], self.scenario)
            self.groups = self.sharing.share_out(self.place)
            self.place = 0 if self.sharing.chosen[0] else 1
        elif any(self.choices.labels):
            raise InputError("Labels apply to a column of groups, and none is in use.")

    def _totals(self, group: Group, chosen: slice | np.ndarray) -> tuple[Data, str]:
        """Return the totals of the chosen observations, and say them in words."""
        keys = group.family.data
        data = self.observations.totals(group, chosen)
        if self.records == "measurements" and not keys.known_sd and data.size > 1 and np.isnan(data.measured_sd):
            raise InputError("With an unknown SD, each mean needs its sample SD. Choose a column of SDs, not of SEs.")
        words = group.subject.describe(data)
        if keys.known and not group.lacks(keys.known):
            words += f" ({uncapitalised(keys.known.label)} {number(group[keys.known])})"
        if self.records == "counts" and not self.table.having(*SIZES):
            words += ", one for each count"
        if self.records == "waits" and self.observations.sizes[chosen].all():
            words += ", with none censored"
        return data, words

    def _shares(self, sharing: Sharing) -> list[Share]:
        shares, parts = [], []
        for group, label in zip(self.scenario.groups, sharing.chosen, strict=True):
            own = self.groups[self.observations.places] == group.place
            if not own.any():
                raise InputError(f"Every value labelled {quoted(label)} is missing.")
            data, words = self._totals(group, own)
            name = sharing.new_name(group)
            shares.append(Share(name, data))
            prior = f", whose prior is {group.prior}" if have_own_priors(self.scenario) else ""
            parts.append(f"{quoted(label)} to group {'AB'[group.place] if name else group.name}{prior}: {words}")
        self.summary = "; ".join(parts)
        return shares

    def _studies(self) -> Studies:
        """Return a study for each row, within the limits that studies have in a link."""
        found, table = self.observations, self.table
        if len(found.values) > MOST_STUDIES:
            raise InputError(f"The limit is {MOST_STUDIES} studies, and there are {len(found.values):,} rows.")
        key = studies.offered(self.scenario.family).keys[0]
        names = ["".join(as_name(table.text(place, each)) for each in table.having("names")) for place in found.places]
        read = key.read(key.write(tuple(map(Study, found.values.tolist(), found.sizes.tolist(), names))))
        described = [self.scenario.subject.describe(Data(each.result, each.size)) for each in read]
        self.summary = f"{studies.counted(len(read))}: {some_of(described, 2)}"
        return read

    def _possible_draws(self) -> Allowed:
        low, high = self.scenario.model.support
        least = 1 / LARGEST if self.scenario.subject.scale.falling else -LARGEST
        return Allowed(f"a possible {self.scenario.subject.quantity}", max(low, least), min(high, LARGEST))

    def _fit(self) -> Distribution:
        subject = self.scenario.subject
        fit = fit_draws(self.scenario.model.kind, subject.scale.inverse(self.observations.values))
        self.summary = f"{fit}, with the mean and SD of {counted(len(self.observations.values), 'values')}"
        if not subject.scale.is_natural:
            self.summary += f", each as a {subject.parameter}"
        return fit


def _check_choices(scenario: Scenario, choices: Choices) -> None:
    splits = choices.group not in ("", NO_COLUMN) or any(choices.labels)
    if not scenario.has_two_groups and (splits or choices.into == "b"):
        has_one = f"The {scenario.family.title} app has only one group."
        raise InputError("That is for two groups. Add groups=2 to the link." if scenario.family.contrasts else has_one)
    if choices.draws and choices.studies:
        raise InputError("A file holds draws or earlier studies, not both.")
    if choices.draws and scenario.model.has_nuisance:
        raise InputError("Values of the mean alone do not give a prior for the SD. Use the app with a known SD.")
    if choices.studies:
        studies.offered(scenario.family)
