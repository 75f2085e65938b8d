"""Numbers as people type them in a box. A link takes only plain decimals."""

import re

from explorer.base.errors import InputError
from explorer.base.formatting import exact, quoted, rounded
from explorer.base.keys import DECIMAL, Number

_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]*,[0-9]*(e[-+]?[0-9]+)?")
_GROUPED = re.compile(r"([-+]?[1-9][0-9]{0,2}([,. '’])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]*))?")
_RATIO = re.compile(r"(.+?) ?(?:/| in ) ?(.+)")
_LONGEST = 100


def as_meant(text: str, key: Number, *, is_share: bool) -> str:
    """A plain decimal for `1,5`, `10 000`, `25%` or `1/20000`; anything else as it was, for its key to judge.

    Raises InputError where the key allows two readings. `is_share` says that 25% can only be 0.25.
    """
    tidy = " ".join(text.lower().replace("−", "-").split())
    if len(tidy) > _LONGEST:
        return text
    if tidy.endswith("%"):
        stated = _readings(tidy[:-1].strip(), whole=False)
        readings = [rounded(value / 100, 14) for value in stated] + ([] if is_share else stated)
    elif ratio := _RATIO.fullmatch(tidy):
        above, below = _readings(ratio[1], whole=True), _readings(ratio[2], whole=True)
        readings = [rounded(top / bottom, 12) for top in above for bottom in below if bottom]
    else:
        readings = _readings(tidy, whole=key.whole)
    allowed = [exact(value) for value in dict.fromkeys(readings) if key.permits(value)]
    if len(allowed) > 1:
        message = f"{key.label}: {quoted(text)} could be {allowed[0]} or {allowed[1]}. Type the one you mean."
        raise InputError(message, key.name)
    return allowed[0] if allowed else text


def _readings(text: str, *, whole: bool) -> list[float]:
    """The page itself writes 1.500 for one and a half, and 1,500 for a count; each is doubtful for the other."""
    grouped = _GROUPED.fullmatch(text)
    thousands = [float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")] if grouped else []
    if DECIMAL.fullmatch(text):
        return [float(text), *(thousands if whole else [])]
    if _DECIMAL_COMMA.fullmatch(text) and DECIMAL.fullmatch(pointed := text.replace(",", ".")):
        return thousands if whole and thousands else [float(pointed), *thousands]
    return thousands
