"""What one cell can be. Missing is NaN, never zero."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

UNREADABLE = math.inf
MISSING_WORDS = frozenset(("na", "n/a", "n.a.", "nan", "#n/a", "<na>", "null", "missing", "?", "\\n"))
MISSING = MISSING_WORDS | {"", ".", "-", "–", "—", "none"}  # which on a tick sheet may mean no
FLAGS = {"yes": 1, "y": 1, "true": 1, "t": 1, "no": 0, "n": 0, "false": 0, "f": 0}
Kind = Literal["missing", "number", "duration", "measure", "spoiled", "flag", "text"]
NUMERIC: tuple[Kind, ...] = ("number", "duration", "measure", "spoiled")

_SPACES = " '’\u00a0\u202f"
_DURATION = re.compile(r"[0-9]{1,6}(:[0-5][0-9]){1,2}([.,][0-9]+)?")
_MEASURE = re.compile(rf"([$€£¥]?)\s*([-+]?[.,]?[0-9][0-9.,{_SPACES}]*?)\s*((?:[^\W\d_]|[%‰°$€£¥])\S{{0,12}})?")
_SPOILED = re.compile(
    r"[<>~≤≥]=?\s*[-+.,]?[0-9].*|[0-9][0-9.,]*\s*[+*?]|#[^ 0-9]{3}.*|[0-9:]+ ?[ap]m|err:[0-9]+|[-+]?inf(inity)?"
)
_BIT = re.compile(r"[01]([.,]0+)?(e[-+]?0+)?")


def _number_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}([{grouping}{_SPACES}][0-9]{{3}})+"
    return re.compile(rf"[-+]?(({whole})([{mark}][0-9]*)?|[{mark}][0-9]+)(e[-+]?[0-9]+)?")


def _telling_pattern(mark: str, other: str) -> re.Pattern[str]:
    """Finds what can be read only one way, as 0,435 and 1.286,5 can and 1,286 cannot."""
    not_a_group = r"(?![0-9]{3}(?![0-9eE]))"
    no_group_before = r"(?<![0-9].)|(?<=[0-9]{4}.)|(?<=(?<![0-9])0.)"
    return re.compile(rf"[{mark}](?=[0-9])({not_a_group}|{no_group_before})|[{other}][0-9]{{3}}[.,][0-9]")


_NUMBER = {"point": _number_pattern(".", ","), "comma": _number_pattern(",", ".")}
_TELLING = {"point": _telling_pattern(".", ","), "comma": _telling_pattern(",", ".")}
_TO_PLAIN = {"point": str.maketrans("", "", "," + _SPACES), "comma": str.maketrans(",", ".", "." + _SPACES)}


def tidy(cell: str) -> str:
    return cell.strip().lower().replace("−", "-")


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    """A `measure` carries its unit, as "23.1 g" does; "<5" and "#DIV/0!" are `spoiled`."""
    text = tidy(cell)
    if text in MISSING:
        return "missing"
    if len(text) > 60:
        return "text"
    if any(pattern.fullmatch(text) for pattern in _NUMBER.values()):
        return "number"
    if _DURATION.fullmatch(text):
        return "duration"
    if _SPOILED.fullmatch(text):
        return "spoiled"
    return "measure" if unit_of(cell) else "flag" if text in FLAGS else "text"


def unit_of(cell: str) -> str:
    found = _MEASURE.fullmatch(cell.strip().replace("−", "-")[:60])
    is_number = found and any(pattern.fullmatch(found[2]) for pattern in _NUMBER.values())
    return found[1] or found[3] or "" if found and is_number else ""


def bit(cell: str) -> int | None:
    """0 or 1, however it is commonly written."""
    text = tidy(cell)
    return int(text[0]) if _BIT.fullmatch(text) else FLAGS.get(text)


def number(cell: str, mark: str, unit: str = "") -> float:
    text = tidy(cell)
    if text in MISSING:
        return math.nan
    if unit:
        bare = text.removeprefix(tidy(unit)).removesuffix(tidy(unit))
        text = bare.strip() if bare != text else ""
    return float(text.translate(_TO_PLAIN[mark])) if _NUMBER[mark].fullmatch(text) else UNREADABLE


def sixtieths(cell: str, colons: int) -> float:
    """A duration in the unit of its last part."""
    text = tidy(cell)
    if not _DURATION.fullmatch(text) or text.count(":") != colons:
        return math.nan if text in MISSING else UNREADABLE
    return sum(float(part) * 60**place for place, part in enumerate(reversed(text.replace(",", ".").split(":"))))


def decimal_mark(texts: Iterable[str]) -> str:
    """From the first number in them that can be read only one way."""
    for text in texts:
        if found := [(each.start(), mark) for mark, pattern in _TELLING.items() if (each := pattern.search(text))]:
            return min(found)[1]
    return ""
