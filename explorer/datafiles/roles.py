"""What each column means. Only a sole candidate or a plain name is taken without asking."""

import re
from dataclasses import dataclass

from explorer.datafiles.cells import FATE_WORDS, is_binary, tidy, value
from explorer.datafiles.choices import Ambiguous, Choices
from explorer.datafiles.table import Table
from explorer.errors import InputError
from explorer.formatting import listed

_LABELS = re.compile(
    r"|unnamed: 0|(row|site|subject|patient|sample|unit|obs)?[ _.]?(id|no\.?|names?)?|index|\.?(iteration|chain|draw)"
)
_VALUES = {
    "outcomes": re.compile(r"success(es)?|outcome|detected|detections?|y"),
    "counts": re.compile(r"counts?|events|y"),
    "waits": re.compile(r"times?|wait(ing)?([ _.]time)?|duration"),
}
_SIZES = {"outcomes": re.compile(r"trials|n|visits|attempts"), "counts": re.compile(r"exposure|units|effort")}
_EVENT = re.compile(r"events?|status|observed|died|dead|death|failed")
_CENSORED = re.compile(r"(is[ _.]?)?censored")


@dataclass(frozen=True)
class Roles:
    values: tuple[int, ...]
    exposure: int | None = None
    event: int | None = None
    censored: int | None = None

    @property
    def size(self) -> int | None:
        return next((column for column in (self.exposure, self.event, self.censored) if column is not None), None)

    @property
    def used(self) -> tuple[int, ...]:
        return self.values if self.size is None else (*self.values, self.size)


def assign(table: Table, records: str, choices: Choices) -> Roles:
    """`records` is what a row holds, as a family declares it, or "draws"."""
    exposure, event, censored = (
        table.column(n) if n else None for n in (choices.exposure, choices.event, choices.censored)
    )
    if exposure is not None and records not in _SIZES:
        raise InputError("An exposure column goes only with counts or successes.")
    if (choices.event or choices.censored) and (records != "waits" or (choices.event and choices.censored)):
        raise InputError("Only waiting times have censoring, in one column: either event or censored.")
    roles = Roles(tuple(dict.fromkeys(map(table.column, choices.columns))), exposure, event, censored)
    if roles.size in roles.values:
        raise InputError(f"Column {table.title(roles.size or 0)} cannot have two roles.")
    if records == "waits" and roles.size is None and (fate := _fate_column(table)) is not None:
        event, censored = (None, fate) if _named(table, fate, _CENSORED) else (fate, None)
        roles = Roles(tuple(column for column in roles.values if column != fate), None, event, censored)
    chosen = list(roles.values) or _suggest(table, records, roles.size)
    if roles.size is None and len(chosen) == 2:
        return _split_pair(table, records, *chosen) or Roles(tuple(chosen))
    return Roles(tuple(chosen), exposure, event, censored)


def _fate_column(table: Table) -> int | None:
    """A column of words that says how each wait ended. Passing it over would make every wait an event."""
    for column in range(len(table.names)):
        words = {tidy(cell) for cell in table.cells(column) if not is_binary(cell) or tidy(cell) in FATE_WORDS}
        named = _named(table, column, _EVENT) or _named(table, column, _CENSORED)
        if (words & FATE_WORDS.keys() and len(words) <= 6) or (named and column not in table.value_columns):
            return column
    return None


def _suggest(table: Table, records: str, size: int | None) -> list[int]:
    found = [column for column in table.value_columns if column != size]
    found = [column for column in found if not _is_label(table, column)] or found
    roles = (_VALUES.get(records), _SIZES.get(records), _EVENT, _CENSORED)
    in_use = [column for column in found if table.cells(column) or any(_named(table, column, role) for role in roles)]
    if len(in_use) == 1 and not _series(table, found):
        return in_use
    named = [column for column in found if _named(table, column, _VALUES.get(records))]
    partners = (_EVENT, _CENSORED) if records == "waits" else (_SIZES.get(records),)
    paired = [column for column in found if any(_named(table, column, pattern) for pattern in partners)]
    if len(named) == 1 and (size is not None or len(paired) == 1):
        return named + paired * (size is None)
    if records == "outcomes" and size is None:
        binary = [column for column in found if _mostly_binary(table, column)]
        series = _series(table, found)
        if len(named) == 1 and named[0] in binary and len(series) < 2:
            return named
        if len(series) > 1 and set(series) <= set(binary) and not _has_strays(table, series, binary):
            return series
        if binary == found and not table.has_header:
            return found
    if not found:
        raise InputError("No column is left for the values.")
    titles = listed([*map(table.title, found[:10]), *["more"] * (len(found) > 10)])
    raise Ambiguous(f"The columns {titles} could each hold the data. Choose the columns.", "columns")


def _split_pair(table: Table, records: str, first: int, second: int) -> Roles | None:
    """Two columns may be values with their sizes, and not two columns of values."""
    for values, other in ((first, second), (second, first)):
        if _named(table, other, _SIZES.get(records)):
            return Roles((values,), exposure=other)
        if records == "waits" and _named(table, other, _EVENT):
            return Roles((values,), event=other)
        if records == "waits" and _named(table, other, _CENSORED):
            return Roles((values,), censored=other)
    if records == "waits":
        for other in (second, first):
            if _mostly_binary(table, other):
                raise Ambiguous(
                    f"In column {table.title(other)}, a 1 could mean an event or a censored wait. "
                    "Choose it as the event column or as the censored column.",
                    "event",
                )
    if records == "outcomes" and len(_series(table, [first, second])) < 2 and not _mostly_binary(table, second):
        if any(word in tidy(table.names[second]) for word in ("fail", "miss", "absen")):
            raise InputError(f"Column {table.title(second)} looks like failures. Give the trials instead.")
        return Roles((first,), exposure=second)
    return None


def _named(table: Table, column: int, pattern: re.Pattern[str] | None) -> bool:
    return bool(pattern and pattern.fullmatch(tidy(table.names[column])))


def _mostly_binary(table: Table, column: int) -> bool:
    """A stray cell is then reported, where otherwise its column would be passed over."""
    cells = table.cells(column)
    return sum(not is_binary(cell) for cell in cells) <= (len(cells) > 2) + len(cells) // 20


def _series(table: Table, columns: list[int]) -> list[int]:
    """The columns named alike but for a number, as visit1 and visit2 are, if there is just one such set."""
    stems: dict[str, list[int]] = {}
    for column in columns:
        if (stem := re.sub(r"[ _.]*[0-9]+", "#", tidy(table.names[column]))).count("#"):
            stems.setdefault(stem, []).append(column)
    sets = [members for members in stems.values() if len(members) > 1]
    sets = [members for members in sets if any(_mostly_binary(table, column) for column in members)] or sets
    return sets[0] if len(sets) == 1 else []


def _has_strays(table: Table, series: list[int], binary: list[int]) -> bool:
    """Whether another column, such as "Visit4 (night)", may belong with the series."""
    word = re.sub(r"[^a-z].*", "", tidy(table.names[series[0]]))
    others = (tidy(table.names[column]) for column in binary if column not in series and table.cells(column))
    return any(re.search("[0-9]", name) or (len(word) > 2 and word in name) for name in others)


def _is_label(table: Table, column: int) -> bool:
    if table.has_header:
        return bool(_LABELS.fullmatch(tidy(table.names[column]))) and (
            bool(table.names[column]) or _counts(table, column, 1)
        )
    return _counts(table, column, 5)


def _counts(table: Table, column: int, at_least: int) -> bool:
    """Whether it is the first column and, like row names, only ever rises."""
    numbers = [value(cell, "point") or 0 for cell in table.cells(column)]
    if column != table.value_columns[0] or len(numbers) < at_least:
        return False
    return table.has_header or numbers == [numbers[0] + step for step in range(len(numbers))]
