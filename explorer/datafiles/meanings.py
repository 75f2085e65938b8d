"""Which of a column's values mean yes, no or missing. One answer settles one value."""

from dataclasses import dataclass

import numpy as np

from explorer.base.formatting import quoted
from explorer.datafiles.cells import FATES, MISSING, OUTCOMES, UNREADABLE, bit, tidy
from explorer.datafiles.choices import Answer, some_of
from explorer.datafiles.column import Column
from explorer.datafiles.table import Table

_AS_NUMBER = {"yes": 1, "no": 0, "missing": np.nan, "": UNREADABLE}


@dataclass
class Meaning:
    text: str
    count: int = 0
    means: str = ""  # "yes", "no" or "missing", or empty while that is in question


class Meanings:
    """The values of columns of outcomes or of events. `found` has them in the order in which they are first met."""

    def __init__(self, table: Table, columns: list[Column]) -> None:
        self._table = table
        self._role = columns[0].role
        self.found: dict[str, Meaning] = {}
        for column in columns:
            texts, codes = column.coded
            for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
                self.found.setdefault(_key(text), Meaning(text.strip())).count += count
        choices = table.choices
        given = {_key(text): means for means in ("missing", "no", "yes") for text in getattr(choices, means)}
        usual = self._usual(given)
        # Naming a yes withdraws the usual ones, so an answer that adds one names these too.
        self.usual_yeses = tuple(self.found[key].text for key in self.found if usual.get(key) == "yes")
        for key, meaning in self.found.items():
            meaning.means = given.get(key) or usual.get(key) or choices.others
        # A tick sheet marks only one kind of result, and leaves the other empty.
        marked = {meaning.means for meaning in self.found.values()} - {"missing"}
        is_one_sided = marked == {"yes"} or (marked == {"no"} and self._role != "columns")
        if is_one_sided and "" in self.found and "" not in given:
            self.found[""].means = ""

    def numbers(self, column: Column) -> np.ndarray:
        """Return 1, 0 or NaN for each row, or ask about the first value that is still in question."""
        numbers = column.mapped(lambda text: np.float32(_AS_NUMBER[self.found[_key(text)].means]))
        if (is_unknown := np.isinf(numbers)).any():
            what = "a success" if self._role == "columns" else "an event"
            marks = [meaning for meaning in self.found.values() if meaning.means != "missing"]
            values = some_of([quoted(meaning.text) if meaning.text else "empty" for meaning in marks], 8)
            text = self._table.text(int(is_unknown.argmax()), column)
            fault = f"could be {what} or not. The values are {values}"
            if column.is_numeric and self._role == "columns":
                fault += ". If they are numbers of successes, the trials must be chosen, in a column of their own"
            self._table.refuse(column, column.mapped(_key) == _key(text), fault, self._answers(text, marks, what))
        return numbers

    def _usual(self, given: dict[str, str]) -> dict[str, str]:
        """Return the meanings that need no question, unless the user's answers or the other values cast doubt."""
        words = OUTCOMES if self._role == "columns" else FATES
        flags = ("yes", "no") if self._role == "censored" else ("no", "yes")
        marks = self.found.keys() - MISSING - self._table.missing
        usual = {key: words[key] for key in marks & words.keys()}
        usual |= {key: flags[flag] for key in marks if (flag := bit(key)) is not None}
        # Beside 2 and with no 0, 1 is only a code; and beside S and with no T, F may stand for failed.
        if len(usual) < len(marks) and len(set(usual.values())) < 2:
            usual = {key: means for key, means in usual.items() if len(key) > 1}
        if any({means, given.get(key)} == {"yes", "no"} for key, means in usual.items()):
            usual = {}
        if self._table.choices.yes:
            usual = {key: means for key, means in usual.items() if means == "no"}
        return usual | dict.fromkeys(MISSING, "missing")

    def _answers(self, text: str, marks: list[Meaning], what: str) -> dict[str, Answer]:
        unknown = [meaning.text for meaning in marks if not meaning.means]
        if len(unknown) == len(marks) == 2:
            return {
                f"{quoted(yes)} is {what}, and {quoted(no)} is not": {"yes": (yes,), "no": (no,)}
                for yes, no in (unknown, unknown[::-1])
            } | {f"{quoted(text)} is {what}; ask about the other": {"yes": (text,)}}
        name = quoted(text) if text else "An empty cell"
        answers: dict[str, Answer] = {f"{name} is {what}": {"yes": (*self.usual_yeses, text)}}
        answers[f"{name} is not"] = {"no": (text,)}
        if len(unknown) > 3:
            answers |= {f"Every other value is {what}": {"others": "yes"}, "No other value is": {"others": "no"}}
        return answers


def _key(text: str) -> str:
    """Return the same key for a value however it is written, as 2 and 2.0 are."""
    key = tidy(text)
    if key[:1].isdecimal():
        return key.removesuffix(".0") if bit(key) is None else str(bit(key))
    return key
