"""Which column has which role. The user's pick stands as it is, and whatever else could change the totals is asked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.base.formatting import capitalised, listed, uncapitalised
from explorer.datafiles.cells import tidy
from explorer.datafiles.choices import NO_COLUMN, Answer, Question
from explorer.datafiles.column import Column, titles
from explorer.datafiles.roles import ALL_ROLES, GROUP, HIDDEN, HISTORY, SHARED, SIZES, VISIT, Roles
from explorer.datafiles.table import Table

Pick = dict[Column, str]  # each column's role

_MOST_OFFERED = 12
_LONGEST_TALLY = 40  # rows
# A heading such as this only ever raises a question.
_SE = r"(.*[\W_])?(s\.?e\.?m?|std?\.? ?err(or)?|standard error)([\W_].*)?"
_OF_A_TALLY = r"freq(uency)?|counts?|number|.*(%|percent).*"
_HOW_MANY = (
    r"(.*[\W_])?(n|no|num|number|freq|frequency|count|qty|quantity|total|trials|size|inspected|tested|units"
    r"|events|deaths|failures)([\W_].*)?"
)


@dataclass
class Picker:
    """It gives the table's columns their roles, out of those that this kind of file has."""

    table: Table
    records: str
    roles: Roles

    def assign(self) -> None:
        self._take_choices()
        if not (self.table.choices.columns or self._data):
            self._find_data()
        if not self._data:
            raise InputError("No column is chosen for the data. Choose one.")
        if labels := self._possible_groups():
            message = f"Which column says what group each row is in? It could be {titles(labels)}."
            raise self._question(message, [{column: "group"} for column in labels], "All rows are one group")
        if picks := list(self._partners()):
            columns = list(dict.fromkeys(column for pick in picks for column in pick))
            message = f"{capitalised(titles(columns))} could change the totals. Which of these is true?"
            raise self._question(message, picks, "None: use only the chosen columns")
        words = [column for column in self.table.unused if not column.is_numeric]
        if self._is_open("names") and words:  # A study's name changes no figure.
            max(words, key=lambda column: column.is_named(self.roles["names"].headings)).role = "names"

    @property
    def _data(self) -> list[Column]:
        return self.table.having("columns")

    @property
    def _takes_words(self) -> bool:
        return self.records == "outcomes" and not self.table.choices.studies

    def _is_open(self, role: str) -> bool:
        """Say whether the role, with any that could stand in its place, has been neither given nor ruled out."""
        rivals = SIZES if role in SIZES else (role,)
        is_chosen = any(getattr(self.table.choices, rival) for rival in rivals)
        return role in self.roles and not is_chosen and not self.table.having(*rivals)

    def _take_choices(self) -> None:
        for role in ALL_ROLES:
            chosen = getattr(self.table.choices, role)
            columns = self.table.named(chosen if role in SHARED else [chosen])
            if columns and role not in self.roles:
                raise InputError(f"A file of {self.records}, read in this way, has no {role} column.")
            for column in columns:
                if column.role == "columns" and role == "group":
                    raise InputError(f"Column {column.title} cannot be both the groups' labels and their data.")
                if column.role != HIDDEN:
                    column.role = role
        for rivals in (SIZES, ("sd",), ("group",)):
            if len(columns := self.table.having(*rivals)) > 1:
                raise InputError(f"Only one column can have that role, not {titles(columns)}.")

    def _find_data(self) -> None:
        """Give every column that could matter a role, if the file leaves no choice. Otherwise ask."""
        table = self.table
        candidates = list(filter(self._could_be_data, table.unused))
        labels = [column for column in self._possible_groups() if [column] != candidates]
        pick = self._by_heading([*candidates, *labels])
        is_sure = True
        if len(labels := [column for column in labels if column not in pick]) == 1 and "group" not in pick.values():
            pick[labels[0]] = "group"
            is_sure = labels[0] not in candidates
        rest = [column for column in dict.fromkeys([*candidates, *labels]) if column not in pick]
        is_bare = table.header is None and (len(table.rows) == 1 or all(column.is_bits for column in rest))
        if "columns" not in pick.values() and (len(rest) == 1 or is_bare) and set(rest) <= set(candidates):
            # The only numbers beside the trials may be ages, a first column that rises may be ring numbers, and 0s
            # and 1s beside other columns may be a flag.
            are_serial = rest == table.filled[:1] and any(column.rises for column in rest)
            are_flags = not self._takes_words and all(column.is_bits for column in rest)
            if set(pick.values()) & set(SIZES) or (rest != table.filled and (are_serial or are_flags)):
                raise self._data_question({}, candidates)
            pick |= dict.fromkeys(rest, "columns")
            rest = []
        data = [column for column in pick if pick[column] == "columns"]
        # Beside 0s and 1s, an "n" may be the trials or a frequency.
        is_sure &= not (self._takes_words and "exposure" in pick.values() and all(column.is_bits for column in data))
        if not (data and is_sure) or (rest and not table.grid.names):
            raise self._data_question(pick if data else {}, candidates)
        for column, role in pick.items():
            column.role = role

    def _by_heading(self, columns: list[Column]) -> Pick:
        """Give each role that is open to the first column whose heading goes with it. Visits share one role."""
        pick: Pick = {}
        for role, (_, headings, _) in self.roles.items():
            named = [column for column in columns if headings and column.is_named(headings) and column not in pick]
            visits = [column for column in named if column.is_named(VISIT)]
            is_taken = role in SIZES and (len(pick) > 1 or set(pick.values()) & set(SIZES))
            is_needless = role in SIZES and self._takes_words and any(map(_lists_outcomes, pick))
            if self._is_open(role) and not (is_taken or is_needless):
                pick |= dict.fromkeys(visits or named[:1], role)
        return pick

    def _could_be_data(self, column: Column) -> bool:
        if column.is_id or column.is_numeric:
            return not column.is_id
        if self.records == "waits":  # A date of death, which only some rows have, says as much as a 0 or a 1.
            return column.is_category or column.has_gaps
        stands_alone = all(other is column or other.is_named(_OF_A_TALLY) for other in self.table.filled)
        return self._takes_words and (column.is_category or stands_alone)

    def _possible_groups(self) -> list[Column]:
        if not self._is_open("group"):
            return []
        return [
            column
            for column in self.table.unused
            if column.is_named(GROUP.headings)
            or (column.variety > 1 and (column.is_category or (len(self.table.rows) < 7 and not column.is_numeric)))
        ]

    def _partners(self) -> Iterator[Pick]:
        """Yield each role that an unused column could have beside the data."""
        data = self._data
        spare = sorted((column for column in self.table.unused if not column.is_id), key=lambda column: column.rises)
        is_mark = bool(self.table.grid.names) and self._is_open("frequency")
        if is_mark and len(spare) > 1:  # MARK has a frequency for each group.
            yield {column: "frequency" for column in spare if all(map(str.isdecimal, column.sample))}
        if len(data) > 1 and data not in _series(data) and not data[-1].is_bits:
            spare.insert(0, data[-1])  # as in --columns successes,trials
        is_tally = self._is_tally()
        are_totals = self.records == "outcomes" and data[0].is_whole and not data[0].is_history
        if are_totals and data[0].is_category and data[0].variety <= 3:  # These are codes, such as 1 and 2.
            are_totals = False
        takes_any_size = are_totals or self.records == "counts" or self.table.choices.studies
        is_sized = bool(self.table.having("exposure", "failures"))
        roles = list(filter(self._is_open, (*SIZES, "sd", "frequency")))
        for column in spare:
            could_count = column.is_whole and (is_tally or column.is_named(_HOW_MANY))
            if takes_any_size:
                could_be_size = column.is_numeric and not column.is_bits
            else:
                could_be_size = could_count and len(data) == 1 and data[0].is_numeric and not data[0].is_history
            could_be = {
                "exposure": could_be_size,
                "failures": could_be_size,
                "event": column.is_category or (column.has_gaps and not column.is_numeric),
                "censored": column.is_bits,
                "sd": is_sized and column.is_numeric and not (self.table.choices.studies or column.is_named(_SE)),
                "frequency": is_mark or (could_count and not is_sized),
            }
            yield from ({column: role} for role in roles if could_be[role])

    def _is_tally(self) -> bool:
        """Say whether the rows could list values with how often each occurred: they are few, and have no names."""
        table, first = self.table, self._data[0]
        if len(table.rows) > _LONGEST_TALLY:
            return False
        are_named = any(column.is_id or column.names_each_row for column in table.unused)
        is_scale = self.records == "outcomes" or first.rises or not first.is_unique
        return len(table.rows) < 3 or (is_scale and not are_named)

    def _data_question(self, suggested: Pick, candidates: list[Column]) -> InputError:
        usable = [column for column in self.table.unused if column.is_numeric or self._takes_words]
        likely = [column for column in usable if column in candidates] or usable
        if not likely:
            return InputError("No column of numbers was found.")
        picks = [suggested]
        if not (self.table.choices.studies or self.table.choices.draws):
            # A visit with the same outcome in every row is no candidate by itself, but belongs with the others.
            outcomes = {value for column in likely for value in column.values}
            alike = _series([column for column in usable if column.values.keys() <= outcomes])
            picks += [dict.fromkeys(columns, "columns") for columns in alike]
        likely.sort(key=lambda column: column.is_bits != self._takes_words)
        picks += [{column: "columns"} for column in likely]
        what = uncapitalised(self.roles["columns"].label)
        return self._question(
            f"Choose the {what}. The file leaves a choice among {titles(candidates or likely)}.", picks
        )

    def _question(self, message: str, picks: Sequence[Pick], refusal: str = "") -> Question:
        """Offer these picks and, if `refusal` labels it, the answer that no column has any of their roles."""
        answers = dict(map(self._answer, filter(None, picks[:_MOST_OFFERED])))
        if refusal and not self.table.choices.studies:
            first_size = next(role for role in self.roles if role in SIZES)
            roles = {first_size if role in SIZES else role for pick in picks for role in pick.values()}
            answers[refusal] = {role: (NO_COLUMN,) if role in SHARED else NO_COLUMN for role in sorted(roles)}
        return Question(message, answers)

    def _answer(self, pick: Pick) -> tuple[str, Answer]:
        parts = []
        choices: dict[str, str | tuple[str, ...]] = {}
        for role in dict.fromkeys(pick.values()):
            columns = [column for column in pick if pick[column] == role]
            references = self.table.references(columns)
            choices[role] = references if role in SHARED else references[0]
            names = listed(column.title for column in columns)
            if len(references) < len(columns) and len(references) == 1:
                names = f"{columns[0].title} to {columns[-1].title}"
            parts.append(f"{self.roles[role].label}: {'' if names[0] == '“' else 'column '}{names}")
        meaning = self.roles[role].meaning if len(parts) == 1 else ""
        return "; ".join(parts) + (meaning and f" ({meaning})"), choices


def _lists_outcomes(column: Column) -> bool:
    """Say whether it has words or histories, which need no column of trials. By itself, 101 could be a number."""
    if column.is_history:
        return column.is_named(HISTORY) or any(cell.startswith("0") for cell in column.sample)
    return not column.is_numeric


def _series(columns: list[Column]) -> list[list[Column]]:
    """Return each set of columns whose headings are alike but for a number, as Visit 1 and Visit 2 are."""
    by_stem = defaultdict(list)
    for column in columns:
        by_stem[re.sub(r"[\W_]*[0-9][\W\d_]*", "#", tidy(column.name)) or "#"].append(column)
    return [alike for stem, alike in by_stem.items() if "#" in stem and len(alike) > 1]
