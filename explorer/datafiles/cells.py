"""What the text of one cell can be. A missing number is NaN, and never zero."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

UNREADABLE = math.inf
MISSING = frozenset(("", "na", "n/a", "n.a.", "nan", "#n/a", "<na>"))
FLAGS = {"yes": 1, "y": 1, "true": 1, "t": 1, "no": 0, "n": 0, "false": 0, "f": 0}
# These words say for themselves what they mean, as outcomes and as the ends of waits.
OUTCOMES = dict.fromkeys(("success", "present", "detected"), "yes")
OUTCOMES |= dict.fromkeys(("failure", "absent", "not detected"), "no")
FATES = dict.fromkeys(("event", "failed", "failure", "died", "dead", "death"), "yes")
FATES |= dict.fromkeys(("censored", "suspended", "alive", "survived"), "no")
Kind = Literal["gap", "number", "duration", "measure", "garbled", "flag", "date", "text"]
NUMERIC: tuple[Kind, ...] = ("number", "duration", "measure", "garbled")

# These say nothing of what their column holds. They are not missing until the user says so.
_PLACEHOLDERS = frozenset((".", "-", "–", "—", "?", "null", "missing"))
_LONGEST_VALUE = 60
_SPACES = " '’\u00a0\u202f"
_DATE = re.compile(r"[0-9]{1,4}([-/.])\w{1,3}\1[0-9]{2}([0-9]{2})?(?![0-9]).*")
_DURATION = re.compile(r"[0-9]{1,6}(:[0-5][0-9]){1,2}([.,][0-9]+)?")
_MEASURE = re.compile(rf"([$€£¥]?)\s*([-+]?[.,]?[0-9][0-9.,{_SPACES}]*?)\s*((?:[^\W\d_]|[%‰°$€£¥])\S{{0,12}})?")
_GARBLED = re.compile(r"[(<>~≤≥= ]*[-+.,]?[0-9].*|#[^ 0-9]{3}.*|err:[0-9]+|[-+]?inf(inity)?")
_BIT = re.compile(r"[01]([.,]0+)?(e[-+]?0+)?")


def _number_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}([{grouping}{_SPACES}][0-9]{{3}})+"
    return re.compile(rf"[-+]?(({whole})([{mark}][0-9]*)?|[{mark}][0-9]+)(e[-+]?[0-9]+)?")


def _telling_pattern(mark: str, other: str) -> re.Pattern[str]:
    """Match a number that can be read only one way, as 0,435 and 1.286,5 can and 1,286 cannot."""
    not_a_group = r"(?![0-9]{3}(?![0-9eE]))"
    no_group_before = r"(?<![0-9].)|(?<=[0-9]{4}.)|(?<=(?<![0-9])0.)"
    return re.compile(rf"[{mark}](?=[0-9])({not_a_group}|{no_group_before})|[{other}][0-9]{{3}}[.,][0-9]")


_NUMBER = {"point": _number_pattern(".", ","), "comma": _number_pattern(",", ".")}
_TELLING = {"point": _telling_pattern(".", ","), "comma": _telling_pattern(",", ".")}
_TO_PLAIN = {"point": str.maketrans("", "", "," + _SPACES), "comma": str.maketrans(",", ".", "." + _SPACES)}


def tidy(cell: str) -> str:
    """Return the same text for cells that differ only in case, outer spaces or Unicode normalisation."""
    return unicodedata.normalize("NFC", cell.strip().lower()).replace("−", "-")


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    """Classify a cell. A measure carries its unit, as "23.1 g" does; "<5" and "#DIV/0!" are garbled numbers."""
    text = tidy(cell)
    if text in MISSING or text in _PLACEHOLDERS:
        return "gap"
    if len(text) > _LONGEST_VALUE:
        return "text"
    if _is_number(text):
        return "number"
    if text in FLAGS:
        return "flag"
    if _DATE.fullmatch(text):
        return "date"
    if _DURATION.fullmatch(text):
        return "duration"
    if unit_of(cell):
        return "measure"
    return "garbled" if _GARBLED.fullmatch(text) else "text"


def shape_of(cell: str) -> str:
    """Return the same text for A1 and B12, and another for "P1-P4"."""
    return re.sub(r"[^\W\d]+", "a", re.sub("[0-9]+", "0", cell))


def unit_of(cell: str) -> str:
    found = _MEASURE.fullmatch(cell.strip().replace("−", "-")[:_LONGEST_VALUE])
    if found and _is_number(found[2]):
        return found[1] or found[3] or ""
    return ""


def _is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


def bit(cell: str) -> int | None:
    """Return 0 or 1, however it is commonly written, or None for any other cell."""
    text = tidy(cell)
    return int(text[0]) if _BIT.fullmatch(text) else FLAGS.get(text)


def number(cell: str, mark: str, unit: str = "") -> float:
    """Read a number that has this decimal mark and, if one is given, this unit."""
    text = tidy(cell)
    bare = text.removeprefix(tidy(unit)).removesuffix(tidy(unit)).strip()
    if (unit and bare == text) or not _NUMBER[mark].fullmatch(bare):
        return UNREADABLE
    return float(bare.translate(_TO_PLAIN[mark]))


def duration(cell: str, colons: int) -> float:
    """Read the likes of 1:30 in the unit of its last part."""
    if not _DURATION.fullmatch(cell) or cell.count(":") != colons:
        return UNREADABLE
    parts = reversed(cell.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))


def decimal_mark(texts: Iterable[str]) -> str:
    """Return the mark of the first number that can be read only one way, or nothing if there is none."""
    for text in texts:
        if found := [(each.start(), mark) for mark, pattern in _TELLING.items() if (each := pattern.search(text))]:
            return min(found)[1]
    return ""
