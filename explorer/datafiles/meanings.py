"""Which of a column's values mean yes, no or missing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.datafiles.cells import MISSING, MISSING_WORDS, bit, tidy
from explorer.datafiles.choices import Choices, Question
from explorer.datafiles.column import Column
from explorer.datafiles.table import DataTable

# Words that say themselves what they mean. One value that is not among them makes the column a question.
OUTCOMES = {"success": 1, "present": 1, "detected": 1, "failure": 0, "absent": 0, "not detected": 0}
FATES = dict.fromkeys(("event", "failed", "failure", "died", "dead", "death"), 1) | dict.fromkeys(
    ("censored", "suspended", "alive", "survived"), 0
)
MOST_LISTED = 20
_MEANS = {"yes": 1.0, "no": 0.0, "missing": np.nan}


@dataclass
class Meaning:
    text: str
    count: int
    means: str  # "yes", "no", "missing", or empty while that is in question


def is_said(column: Column, values: Iterable[str]) -> bool:
    wanted = set(map(tidy, values))
    return bool(wanted) and not wanted.isdisjoint(map(tidy, column.coded[0]))


def listed_meanings(columns: list[Column], role: str, choices: Choices) -> dict[str, Meaning]:
    """By tidied text, in the order in which they are first met."""
    said = {tidy(text): means for means in ("missing", "no", "yes") for text in getattr(choices, means)}
    said |= {str(bit(text)): means for text, means in said.items() if text[:1].isdigit() and bit(text) is not None}

    def means(text: str) -> str:
        flag = bit(text)
        if given := said.get(text) or (said.get(str(flag)) if text[:1].isdigit() else None):
            return given
        if text in MISSING:
            return "" if text == "none" and not choices.yes else "missing"
        if choices.yes:
            return "" if choices.no else "no"
        flag = (OUTCOMES if role == "columns" else FATES).get(text) if flag is None else flag ^ (role == "censored")
        return "" if flag is None else ("no", "yes")[flag]

    found: dict[str, Meaning] = {}
    for column in columns:
        texts, codes = column.coded
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
            found.setdefault(tidy(text), Meaning(text.strip(), 0, means(tidy(text)))).count += count
    if choices.no and not choices.yes and all(each.means != "yes" for each in found.values()):
        rest = [each for text, each in found.items() if not each.means and text not in MISSING]
        if len(rest) == 1 or set(map(tidy, choices.no)) <= MISSING:  # the other of two answers, or any entry at all
            for each in rest:
                each.means = "yes"
    return found


def check_meanings(table: DataTable, columns: list[Column], meanings: dict[str, Meaning], what: str) -> None:
    """`what` is what a yes stands for."""
    choices, marks = table.choices, [each for each in meanings.values() if each.means != "missing"]
    if unknown := {text for text, meaning in meanings.items() if not meaning.means}:
        column, place = min(_first(columns, unknown), key=lambda found: found[1])
        first = table.text(place, column)
        yes = tuple(each.text for each in marks if each.means == "yes")
        answers: dict[str, Any] = {f"{quoted(first)} is {what}": {"yes": (*yes, first)}}
        if len(marks) == 2:  # in R's 1 and 2, the 1 is not what it seems
            answers = {f"{quoted(each.text)} is {what}": {"yes": (each.text,), "no": ()} for each in marks}
            marks[0].means = marks[1].means = ""
        elif yes and len(unknown) == 1:
            answers["It is not"] = {"yes": yes, "no": ()}
        if len(marks) > MOST_LISTED and (blanks := tuple(text for text in meanings if text in MISSING)):
            answers = {f"Any entry is {what}": {"no": blanks}}
        elif len(marks) > 2:
            answers["It is missing"] = {"missing": (*choices.missing, first)}
            if meanings[tidy(first)].count == 1:
                answers |= table.leaving_out(table.rows[place])
        values = listed([*(quoted(each.text) for each in marks[:8]), *(["the rest"] if len(marks) > 8 else [])])
        message = f"{table.cell(place, column)} is not 0 or 1. Say what means {what} among {values}."
        raise Question(message, answers, [table.rows[place]])
    kinds = {each.means for each in marks}
    if choices.yes and "yes" not in kinds and len(marks) > 1:
        raise InputError(f"No cell of column {columns[0].title} is {quoted(choices.yes[0])}.")
    # A tick sheet marks only one of the two, and leaves the other empty.
    sure = MISSING_WORDS | set(map(tidy, choices.missing))
    gaps = [each for text, each in meanings.items() if each.means == "missing" and text not in sure]
    if gaps and len(kinds) == 1 and (kinds == {"yes"} or what == "an event"):
        [marked], texts = kinds, tuple(each.text for each in gaps)
        other = {marked: tuple(each.text for each in marks), "no" if marked == "yes" else "yes": texts}
        answers = {
            f"It is {'not ' if marked == 'yes' else ''}{what}": other,
            "It is missing": {"missing": (*choices.missing, *texts)},
        }
        for each in gaps:
            each.means = ""
        gap = quoted(texts[0]) if texts[0] else "an empty cell"
        raise Question(f"Column {columns[0].title} marks only one kind of result, so {gap} may be the other.", answers)


def flags(column: Column, meanings: dict[str, Meaning]) -> np.ndarray:
    return column.mapped(lambda text: _MEANS[meanings[tidy(text)].means])


def _first(columns: list[Column], wanted: set[str]) -> Iterable[tuple[Column, int]]:
    for column in columns:
        if (found := column.mapped(lambda text: tidy(text) in wanted)).any():
            yield column, int(found.argmax())
