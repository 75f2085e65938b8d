"""What each column is for. A role is taken unasked only where nothing else could have it, or by its usual name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised
from explorer.datafiles.cells import tidy
from explorer.datafiles.choices import NO_COLUMN, Question
from explorer.datafiles.column import Column, titles
from explorer.datafiles.meanings import FATES, is_said
from explorer.datafiles.table import DataTable

Roles = dict[Column, str]  # each role is the name of the choice that gives it

# What can stand beside each kind of record.
ROLES = {
    "outcomes": {"columns": "Successes", "exposure": "Trials", "failures": "Failures", "frequency": "Frequency"},
    "counts": {"columns": "Counts", "exposure": "Exposure", "frequency": "Frequency"},
    "measurements": {"columns": "Values", "frequency": "Frequency"},
    "waits": {"columns": "Times", "event": "Event", "censored": "Censored", "frequency": "Frequency"},
    "draws": {"columns": "Draws"},
    "means": {"columns": "Mean", "exposure": "Sample size"},  # of earlier studies
}
_USUAL_NAMES = {
    "outcomes": {
        "columns": "success(es)?|outcome|detected|detections?|y|ch|history",
        "exposure": "trials|n|visits|attempts",
        "failures": "failures",
        "frequency": "freq|frequency",
    },
    "counts": {"columns": "counts?|events|y", "exposure": "exposure|units|effort"},
    "waits": {
        "columns": "times?|wait(ing)?([ _.]time)?|duration",
        "event": "events?|status|observed|died|dead|death|failed",
        "censored": "(is[ _.]?)?censored",
    },
}
SIZES = ("exposure", "failures", "event", "censored")  # at most one column has any of these
_MOST_VALUES = 6  # of a column of answers
_LONGEST_TALLY = 32


def having(roles: Roles, *names: str) -> list[Column]:
    return sorted((column for column, role in roles.items() if role in names), key=lambda column: column.index)


def usual_role(column: Column, records: str) -> str:
    return next((role for role, pattern in _USUAL_NAMES.get(records, {}).items() if column.is_named(pattern)), "")


def given_roles(table: DataTable, records: str) -> Roles:
    roles: Roles = {}
    for role in ("columns", "frequency", *SIZES):
        wanted = getattr(table.choices, role)
        columns = table.named([wanted] if isinstance(wanted, str) else wanted)
        if columns and role not in ROLES[records]:
            raise InputError(f"A file of {records} has no {role} column.")
        roles |= dict.fromkeys(columns, role)
    if len(having(roles, *SIZES)) > 1:
        raise InputError("Only one column can be the exposure, or say how each wait ended.")
    return roles


@dataclass
class Casting:
    """`assign` fills in `roles` as far as it can before it has to ask. They may start with the group's column."""

    table: DataTable
    records: str
    roles: Roles

    def assign(self) -> None:
        choices = self.table.choices
        given = given_roles(self.table, self.records)
        if both := [column for column in self.roles if column in given]:
            raise InputError(f"Column {both[0].title} cannot be both the groups' labels and their data.")
        self.roles |= given
        is_sized = any(getattr(choices, role) for role in SIZES)
        if not is_sized and len(sizes := self._sizes()) == 1:
            self.roles |= sizes
        if not choices.frequency:
            self.roles |= dict.fromkeys(self._usually("frequency", self._free), "frequency")
        if not choices.columns:
            self.roles |= dict.fromkeys(self._find_data(), "columns")
        if not self._data:
            raise InputError("No column is left for the data. Choose one.")
        doubts = [] if is_sized else list(self._possible_sizes())
        if not (choices.frequency or (is_sized and self.records == "outcomes")):
            doubts += [(column, "frequency") for column in self._possible_frequencies()]
        if doubts and len(self.table.rows) > (self.table.header is None):  # one bare row is a list
            for column in {column for column, role in doubts if self.roles.get(column) == role}:
                del self.roles[column]
            raise self._role_question(doubts)

    @property
    def _data(self) -> list[Column]:
        return having(self.roles, "columns")

    @property
    def _free(self) -> list[Column]:
        return [column for column in self.table.filled if column not in self.roles and column not in self.table.ids]

    @property
    def _spare(self) -> list[Column]:
        """With the data columns, where several were named and one may have been meant as something else."""
        return [*(self._data if len(self._data) > 1 and not _series(self._data) else ()), *self._free]

    def _usually(self, role: str, columns: list[Column]) -> list[Column]:
        return [column for column in columns if usual_role(column, self.records) == role]

    def _sizes(self) -> Roles:
        spare, data, yes = self._spare, self._data, self.table.choices.yes
        found = {column: role for role in SIZES for column in self._usually(role, spare)}
        found = {column: role for column, role in found.items() if column.is_numeric or role != "exposure"}
        if not found and self.records == "waits":
            few = (column for column in spare if column.has_few_values(_MOST_VALUES))
            return {each: "event" for each in few if set(map(tidy, each.sample)) <= FATES.keys() or is_said(each, yes)}
        if not found and self.records == "outcomes" and len(data) == 2 and data[1] in spare and not yes:
            return {data[1]: "exposure"} if _could_be_trials(data[1]) else {}  # as in --columns successes,trials
        return found

    def _find_data(self) -> list[Column]:
        table = self.table
        named = self._usually("columns", [column for column in table.filled if column not in self.roles])
        found = [column for column in table.filled if column in (*named, *self._free) and column.is_numeric]
        if self.records == "outcomes" and not having(self.roles, *SIZES):
            return self._find_outcomes(named, found)
        if self.records == "draws" and table.is_coda:
            return table.filled[1:]
        rivals = [column for column in found if column not in named]
        is_settled = having(self.roles, "frequency", *SIZES) or all(
            not each.counts_rows if self.records == "counts" else self._is_category(each) for each in rivals
        )
        if len(named) == 1 and named[0] in found and is_settled:
            return named
        if self.records == "outcomes" and not (table.choices.exposure or table.choices.failures):
            raise self._data_question(found)  # beside trials, the only other numbers may be ages or percentages
        return found if found and len(table.rows) == 1 and table.header is None else self._only(found)

    def _find_outcomes(self, named: list[Column], numeric: list[Column]) -> list[Column]:
        if self.table.grid.names and named:  # MARK's
            return named
        free = self._free
        coded = [column for column in free if column.is_binary or column.is_history]
        worded = [each for each in free if each not in (*coded, *numeric) and self._is_category(each)]
        found = [column for column in self.table.filled if column in (*numeric, *coded, *worded)]
        if said := [column for column in found if is_said(column, self.table.choices.yes)]:
            found = coded = said
        if series := _series(coded or worded):
            return [column for column in free if _stem(column) == _stem(series[0])]  # with any that hold a stray
        is_bare = self.table.header is None and not self.table.grid.names
        if found and is_bare and all(column.is_bits or column.is_history for column in found):
            return found
        is_sole_outcome = len(named) == 1 and named[0] in (*coded, *worded) and set(coded) <= set(named)
        return named if is_sole_outcome else self._only(found)

    def _only(self, found: list[Column]) -> list[Column]:
        """Even a sole candidate may be the IDs, or a yes or no, beside data that could not be read."""
        table = self.table
        if len(found) == 1:
            [column], others = found, [each for each in self._free if each not in found]
            is_id = column is table.filled[0] and len(column.steps) > 1 and others
            is_flag = column.is_bits and self.records in ("measurements", "waits") and len(table.filled) > 1
            if not (is_id or is_flag):
                return found
        raise self._data_question(found)

    def _data_question(self, found: list[Column]) -> InputError:
        table = self.table
        if not (found := found or [column for column in table.ids if column.is_numeric]):
            return InputError("No column of numbers, or of a few repeated answers, was found.")
        answers = {f"Column {column.title}": {"columns": table.references([column])} for column in found[:6]}
        if len(found) == 1:
            return Question(f"Column {found[0].title} is the only one of numbers, but may not be the data.", answers)
        together = [column for column in found if column.is_binary or self.records != "outcomes"]
        if len(together) > 1:
            label = "All of them" if together == found else f"The {len(together)} of yes and no"
            answers[label] = {"columns": table.references(together)}
        return Question(f"The {titles(found)} could each hold the data.", answers)

    def _possible_sizes(self) -> Iterator[tuple[Column, str]]:
        """Each column that may give the trials, the exposure or the events, with the role it would have."""
        data, spare = self._data, self._spare
        if sized := having(self.roles, *SIZES):  # by its name; but beside 0s and 1s an "n" may be a frequency
            yield from ((column, "exposure") for column in sized if self._are_answers and column.is_named("n"))
            return
        empty = [column for column in self.table.columns if not column.sample]
        yield from ((column, role) for role in SIZES for column in self._usually(role, empty))
        for column in spare:
            if self.records == "outcomes" and column.is_whole:
                is_batch = len(data) == 1 and column.has_few_values(2) and not column.is_named(".*year.*")
                are_totals = not (data[0].is_binary or self._are_answers or self.table.choices.yes)
                if data[0].is_bits if is_batch else are_totals:
                    yield from ((column, "exposure"), (column, "failures"))
            elif self.records == "counts" and column.is_numeric and not column.is_bits:
                if not any(cell.startswith("-") or (cell == "0" and column in data) for cell in column.sample):
                    yield column, "exposure"
            elif self.records == "waits" and column not in data[:1] and self._could_be_fates(column):
                yield from [(column, "event"), (column, "censored")][: 2 if column.is_bits else 1]

    def _could_be_fates(self, column: Column) -> bool:
        """A few values, any words but the labels, or something such as a date of death that only some rows have."""
        is_words = not column.is_numeric and column is not self.table.filled[0]
        return self._is_category(column) or (
            is_words and not column.has_few_values(1) and (not column.is_dates or column.has_gaps)
        )

    def _possible_frequencies(self) -> list[Column]:
        if "frequency" not in ROLES[self.records] or having(self.roles, "frequency"):
            return []
        if self.table.grid.names:  # MARK's groups and covariates
            return [column for column in self._free if all(map(str.isdecimal, column.sample))]
        named = [column for column in having(self.roles, "exposure") if self._are_answers and column.is_named("n")]
        whole = [column for column in self._free if column.is_whole]
        return named + [
            each for each in whole if self._is_tally or each.is_named("freq(uency)?|counts?|n|qty|quantity")
        ]

    @property
    def _are_answers(self) -> bool:
        return self.records == "outcomes" and all(x.is_bits or x.is_history or not x.is_numeric for x in self._data)

    @property
    def _is_tally(self) -> bool:
        """Whether each value, or each combination of answers, is listed once, in each group."""
        data, rows = self._data, self.table.rows.tolist() if len(self.table.rows) <= _LONGEST_TALLY else []
        group = having(self.roles, "group")
        if len(data) > 1 or len(rows) < 2 or not (self._are_answers or (group and _has_no_gaps(data[0]))):
            return len(data) == 1 and len(data[0].steps) > 1 and set(data[0].steps) == {1}
        columns = [*data, *group, *filter(self._is_category, (each for each in self._free if not each.is_whole))]
        return len({tuple(self.table.grid.row(row)[each.index] for each in columns) for row in rows}) == len(rows)

    def _role_question(self, doubts: list[tuple[Column, str]]) -> Question:
        labels, columns = ROLES[self.records], list(dict.fromkeys(column for column, _ in doubts))
        role = doubts[0][1]

        def choice(role: str, *references: str) -> dict[str, Any]:
            return {role: references if role == "frequency" else references[0]}

        answers = {f"{labels[x]}: {each.title}": choice(x, *self.table.references([each])) for each, x in doubts[:6]}
        if role == "frequency" and len(columns) > 1 and self.table.grid.names:
            answers["Add them all up"] = choice(role, *self.table.references(columns))
        absent = {"frequency" if x == "frequency" else role for _, x in doubts}
        answers["No such column"] = {
            name: value for x in sorted(absent) for name, value in choice(x, NO_COLUMN).items()
        }
        what = "say which waits ended in an event" if role == "event" else f"be the {labels[role].lower()}"
        return Question(f"{capitalised(titles(columns))} could {what}, which would change the totals.", answers)

    def _is_category(self, column: Column) -> bool:
        """Of a few values that recur. In a very short table they need not, unless they are its labels."""
        rows = len(self.table.rows)
        if column.is_dates or not column.has_few_values(_MOST_VALUES):
            return False
        if column.is_bits or len(self.table.filled) == 1:
            return True
        recur = column.has_few_values(rows - 1) or (rows < 4 and column is not self.table.filled[0])
        return recur and not column.has_few_values(1)


def _could_be_trials(column: Column) -> bool:
    is_failures = column.is_named("(.*[ _.])?(fail|miss|absen|dead|not?[ _.]|non|un).*")
    return column.is_whole and not (column.is_binary or is_failures)


def _has_no_gaps(column: Column) -> bool:
    """Whether its values are a run of three or more whole numbers, in any order."""
    numbers = {int(cell) for cell in column.sample if cell.isdecimal() and len(cell) < 20}
    return len(numbers) > 2 and max(numbers) - min(numbers) < len(numbers)


def _stem(column: Column) -> str:
    return re.sub(r"[\W_]*[0-9][\W\d_]*", "#", tidy(column.name))


def _series(columns: list[Column]) -> list[Column]:
    """These columns, if they are named alike but for a number, as visit1 and visit2 are."""
    stems, names = set(map(_stem, columns)), {tidy(column.name) for column in columns}
    return columns if len(stems) == 1 and "#" in min(stems) and len(names) == len(columns) > 1 else []
