"""Names that tell a room's people apart."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

_UNSEEN_CATEGORIES = {"Cc", "Cf"}  # control and formatting characters
# Unicode files these as letters, marks or symbols, but they leave no ink.
_BLANKS = re.compile(
    "[\u115f\u1160\u3164\uffa0"  # Hangul fillers
    "\u2800\U0001d159"  # the blank Braille pattern and the null notehead
    "\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # joiners and variation selectors
)


def unlike(others: Iterable[str], nickname: str) -> str:
    """The first Sam is Sam, and the next is Sam (2)."""
    taken = {_as_seen(name) for name in others if name}
    if nickname:
        tries = (f"{nickname} ({number})" if number > 1 else nickname for number in count(1))
    else:
        tries = (f"Anonymous {number}" for number in count(len(taken) + 1))
    return next(name for name in tries if _as_seen(name) not in taken)


def is_visible(text: str) -> bool:
    """Say whether the text shows anything. An accent needs a letter to sit on."""
    return any(not unicodedata.category(character).startswith("M") for character in _as_seen(text))


def _as_seen(name: str) -> str:
    plain = _BLANKS.sub("", unicodedata.normalize("NFKC", name))
    seen = "".join(each for each in plain if unicodedata.category(each) not in _UNSEEN_CATEGORIES)
    return " ".join(seen.split()).casefold()
