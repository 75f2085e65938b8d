"""Names that tell a room's people apart."""

import unicodedata
from collections.abc import Iterable
from itertools import count


def unlike(others: Iterable[str], nickname: str) -> str:
    """The first Sam is Sam, and the next is Sam (2)."""
    taken = {_as_seen(name) for name in others if name}
    if nickname:
        tries = (f"{nickname} ({number})" if number > 1 else nickname for number in count(1))
    else:
        tries = (f"Anonymous {number}" for number in count(len(taken) + 1))
    return next(name for name in tries if _as_seen(name) not in taken)


def _as_seen(name: str) -> str:
    return "".join(filter(str.isprintable, unicodedata.normalize("NFKC", name))).casefold()
