"""Cells as numbers. Missing is NaN, never zero."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from explorer.datafiles.choices import Ambiguous
from explorer.formatting import quoted

Cell = Any  # text, or from a workbook also a number, a truth value or a date

_MISSING = {"", "na", "n/a", "n.a.", "nan", "#n/a", "<na>", "null", "none", "missing", ".", "-", "–", "—", "?", "\\n"}


def _coded(ones: str, zeros: str) -> dict[str, float]:
    return dict.fromkeys(ones.split(","), 1.0) | dict.fromkeys(zeros.split(","), 0.0)


Words = Mapping[str, float]
_YES_OR_NO = _coded("yes,y,true,t", "no,n,false,f")
_ENDED = "event,failed,failure,fail,died,dead,death,observed,uncensored"
_UNENDED = "censored,suspended,suspension,alive,survived,running,still running,ongoing,lost,withdrawn"
OUTCOME_WORDS = _YES_OR_NO | _coded("success,present,detected", "failure,absent,not detected")
FATE_WORDS = _coded(_ENDED, _UNENDED)
EVENT_WORDS = _YES_OR_NO | FATE_WORDS
CENSORED_WORDS = _YES_OR_NO | _coded(_UNENDED, _ENDED)

_TOTAL_LABEL = re.compile(
    r"(\w+[ -]){0,2}((sub)?totals?|sum|mean|average|median)\b.{0,14}|(overall|all \w+s|gesamt|(zwischen)?summe)\W*"
)
TOTAL_STEMS = ("total", "sum", "mean", "average", "overall", "gesamt")  # for a quick look through many cells
_SPOILED_NUMBER = re.compile(r"[-+<>~=]?\s*[.,]?[0-9][0-9.,]*\W*\w?")
_AS_NAN = dict.fromkeys(("", "NA", "N/A", "."), "nan")


def _pattern(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}([{grouping} '’\u00a0\u202f][0-9]{{3}})+"
    return re.compile(rf"[-+]?(({whole})([{mark}][0-9]*)?|[{mark}][0-9]+)(e[-+]?[0-9]+)?")


_NUMBER = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_TO_PLAIN = {"point": str.maketrans("", "", ", '’\u00a0\u202f"), "comma": str.maketrans(",", ".", ". '’\u00a0\u202f")}


def tidy(cell: Cell) -> str:
    return str(cell).strip().lower().replace("−", "-")


def is_missing(cell: Cell) -> bool:
    return tidy(cell) in _MISSING


def is_number(cell: Cell) -> bool:
    return isinstance(cell, int | float) or bool(_marks(cell))


def is_value(cell: Cell) -> bool:
    return tidy(cell) in OUTCOME_WORDS or is_number(cell)


def is_binary(cell: Cell) -> bool:
    return tidy(cell) in OUTCOME_WORDS or any(value(cell, mark) in (0, 1) for mark in _NUMBER)


def is_spoiled_number(cell: Cell) -> bool:
    """Such as "<5", "500+" or "3o"."""
    return bool(_SPOILED_NUMBER.fullmatch(tidy(cell)[:100]))


def is_total_label(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) < 60 and bool(_TOTAL_LABEL.fullmatch(tidy(cell)))


def value(cell: Cell, mark: str, words: Words = MappingProxyType({})) -> float | None:
    """None where the cell is neither missing nor readable."""
    if isinstance(cell, int | float):
        return float(cell) if words or not isinstance(cell, bool) else None
    text = tidy(cell)
    if text in _MISSING:
        return math.nan
    if _NUMBER[mark].fullmatch(text):
        return float(text.translate(_TO_PLAIN[mark]))
    return words.get(text)


def _marks(cell: Cell) -> list[str]:
    """The decimal marks under which it is a number."""
    text = tidy(cell)
    return [mark for mark, pattern in _NUMBER.items() if len(text) < 100 and pattern.fullmatch(text)]


def decimal_mark(cells: Iterable[Cell]) -> str:
    """From the first number that can be read only one way, as 0,435 can and 1,286 cannot."""
    texts = (cell for cell in cells if isinstance(cell, str) and ("," in cell or "." in cell))
    return next((marks[0] for marks in map(_marks, texts) if len(marks) == 1), "")


class BadCell(Exception):
    def __init__(self, place: int) -> None:
        self.place = place


class Converter:
    """Holds one decimal mark for the whole file."""

    def __init__(self, mark: str, *, points_are_doubtful: bool) -> None:
        self.mark = mark
        self._points_are_doubtful = points_are_doubtful

    def numbers(self, cells: Sequence[Cell], words: Words) -> np.ndarray:
        if not self.mark:
            self._settle_mark(set(cells))
        if len(set(cells[:100])) > 30 and (plain := self._plain_numbers(cells)) is not None:
            return plain
        values = {cell: value(cell, self.mark or "point", words) for cell in set(cells)}
        if None in values.values():
            raise BadCell(next(place for place, cell in enumerate(cells) if values[cell] is None))
        return np.fromiter(map(values.__getitem__, cells), float, len(cells))

    def _settle_mark(self, distinct: set[Cell]) -> None:
        marked = sorted(cell for cell in distinct if isinstance(cell, str) and ("," in cell or "." in cell))
        self.mark = decimal_mark(marked)
        doubtful = None if self.mark else next(filter(_marks, marked), None)
        if doubtful and (self._points_are_doubtful or any("," in cell and _marks(cell) for cell in marked)):
            digits = doubtful.strip().replace(".", ",")
            raise Ambiguous(
                f"{quoted(doubtful)} could be {digits.replace(',', '.')} or {digits.replace(',', '')}, and nothing "
                "else in the file says which. Choose the decimal mark.",
                "decimal",
            )
        self.mark = self.mark or "point" * bool(doubtful)

    def _plain_numbers(self, cells: Sequence[Cell]) -> np.ndarray | None:
        """The quick way, for a run in which every cell is an ordinary number or plainly missing."""
        try:
            if not isinstance(cells[0], str):
                return np.array(cells, float) if set(map(type, cells)) <= {float, int} else None
            joined = "\0".join(cells)
            if "_" in joined or (self.mark == "comma" and "." in joined):
                return None
            texts = joined.replace(",", ".").split("\0") if self.mark == "comma" else cells
            try:
                return np.fromiter(map(float, texts), float, len(cells))
            except ValueError:
                return np.fromiter(map(float, map(_AS_NAN.get, texts, texts)), float, len(cells))
        except (ValueError, TypeError):
            return None
