"""What each column may hold, and the message when it does not."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np

from explorer.datafiles.cells import (
    CENSORED_WORDS,
    EVENT_WORDS,
    OUTCOME_WORDS,
    BadCell,
    Converter,
    Words,
    is_number,
)
from explorer.datafiles.roles import Roles
from explorer.datafiles.table import Run, Table
from explorer.errors import InputError
from explorer.formatting import counted, quoted
from explorer.scenario import Scenario

_LARGEST = 1e15


@dataclass(frozen=True)
class Rule:
    allowed: str
    low: float
    high: float
    whole: bool = False
    words: Words = field(default_factory=dict)


OUTCOME = Rule("0 or 1, yes or no, or true or false", 0, 1, True, OUTCOME_WORDS)
_EVENT = Rule("0 or 1, yes or no, or event or censored", 0, 1, True, EVENT_WORDS)
_CENSORED = replace(_EVENT, words=CENSORED_WORDS)
_WHOLE = Rule("a whole number, 0 or more", 0, _LARGEST, whole=True)
_AMOUNT = Rule("a number, 0 or more", 0, _LARGEST)
_ANY = Rule("a number", -_LARGEST, _LARGEST)


def rules_for(roles: Roles, records: str, scenario: Scenario) -> dict[int, Rule]:
    """For each column in use, the sizes last."""
    low, high = scenario.prior.support
    value_rule = {
        "outcomes": OUTCOME if roles.exposure is None else _WHOLE,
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


def checked_column(table: Table, run: Run, column: int, converter: Converter, rule: Rule) -> np.ndarray:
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


def is_coda(table: Table, roles: Roles) -> bool:
    return not table.has_header and len(table.names) == 2 and roles.values == (1,)


def one_chain(runs: Iterator[Run]) -> Iterator[Run]:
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


def check_flags(table: Table, column: int, flags: np.ndarray) -> None:
    """Skipping the gaps in a column that marks only one kind of wait would drop all of the other kind."""
    gaps = np.isnan(flags)
    if gaps.any() and len(np.unique(flags[~gaps])) == 1:
        raise InputError(
            f"Column {table.title(column)} marks only one kind of wait, and leaves {counted(int(gaps.sum()), 'cells')} "
            "empty. Empty means missing: give every wait a 0 or a 1."
        )


def check_sizes(table: Table, run: Run, roles: Roles, impossible: np.ndarray) -> None:
    if impossible.any():
        assert roles.exposure is not None
        place, which = np.argwhere(impossible)[0].tolist()
        row, column = run.rows[place], roles.values[which]
        raise InputError(
            f"Row {run.numbers[place]}, column {table.title(column)}: {quoted(str(row[column]))} cannot happen with "
            f"{quoted(str(row[roles.exposure]))} in column {table.title(roles.exposure)}."
        )
