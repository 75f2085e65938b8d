"""Numbers as people read them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from explorer.base.nouns import singular

SMALLEST = 1e-300
_SYMBOL = re.compile(r"\w+[A-Z]|(?:[µμ]?[b-df-hj-np-tv-xz]+|[α-ω]|ha|mol|mmol)(?![^\W\d_])")


@lru_cache(maxsize=2048)  # most figures are the same from one frame to the next
def number(value: float, digits: int = 4, *, spread: float | None = None) -> str:
    """`digits` significant digits; more where needed to resolve `spread` or to differ from 1."""
    size = abs(value)
    if size == 0:
        return "0"
    if size < SMALLEST:
        return "< 1e-300"
    if size > 1 / SMALLEST:
        return "> 1e300" if value > 0 else "< −1e300"
    if size < 1e15 and value == int(value) and (size < 1e7 or value % 1e4):
        return format(int(value), "," if size >= 1e4 else "").replace("-", "−")
    if 0.99 < value < 1:
        digits = max(digits, 1 - math.floor(math.log10(1 - value)))
    if spread and 0 < spread < size:
        digits = max(digits, 2 + math.floor(math.log10(size)) - math.floor(math.log10(spread)))
    digits = min(digits, 16)
    if 1 <= size < 1e7:
        whole_digits = math.floor(math.log10(size)) + 1
        if digits <= whole_digits:
            return number(round(value))
    text = f"{size:#.{digits}g}"
    if abs(float(text) - size) <= 1e-13 * size:  # Only a number that was rounded keeps its trailing zeros.
        text = f"{size:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    sign, mantissa = "−" if value < 0 else "", mantissa.removesuffix(".")
    return f"{sign}{mantissa}e{int(exponent)}" if exponent else sign + mantissa


def from_log(log: float, digits: int = 4) -> str:
    """A probability or a ratio, which is often beyond a double while its logarithm is not."""
    if not log < math.inf:
        return "infinite" if log > 0 else "undefined"
    if log == -math.inf or abs(log) < 690:
        return number(rounded(math.exp(log), 12), digits)
    exponent, rest = divmod(log / math.log(10), 1)
    if (mantissa := rounded(10**rest, digits if abs(log) < 1e8 else 1)) == 10:
        mantissa, exponent = 1, exponent + 1
    return f"{number(mantissa, digits)}e{int(exponent)}"


def percent(probability: float, digits: int = 3) -> str:
    """A percentage that reads 0% or 100% only when it is exactly that."""
    if 0 < probability < 1e-6:
        return "< 0.0001%"
    if 1 - 1e-6 < probability < 1:
        return "> 99.9999%"
    gap = 100 * (1 - probability) if 0.99 < probability < 1 else None
    return number(100 * probability, digits, spread=gap) + "%"


def chance(probability: float, digits: int = 3) -> str:
    """A probability that is never truly 0 or 1, though floating point may have made it so."""
    return percent(uncertain(probability), digits)


def a_chance(probability: float) -> str:
    """As in "an 80.1% chance"."""
    text = chance(probability)
    if not text[0].isdigit():
        return f"a chance of {text}"
    return f"{'an' if text.startswith(('8', '11', '18')) else 'a'} {text} chance"


def uncertain(probability: float) -> float:
    return min(max(probability, SMALLEST), 1 - 1e-12)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e")


def rounded(value: float, digits: int, *, spread: float | None = None) -> float:
    """`value` to `digits` significant digits of itself, or of `spread` where that is finer."""
    size = min(abs(value), spread or math.inf)
    if not 0 < size < math.inf:
        return float(value)
    return round(float(value), digits - 1 - math.floor(math.log10(size)))


def round_up(value: float, steps: Iterable[float] = (1, 2, 5, 10)) -> float:
    """The least step times a power of ten that is at least the positive `value`."""
    exponent = math.floor(math.log10(value))
    step = next(step for step in steps if step * 10.0**exponent >= value * (1 - 1e-9))
    return float(f"{step}e{exponent}")


def listed(words: Iterable[str], joint: str = "and") -> str:
    *first, last = words
    return f"{', '.join(first)} {joint} {last}" if first else last


def counted(amount: float, plural: str) -> str:
    """'1 trial', '3 successes'."""
    return f"{number(amount)} {singular(plural) if amount == 1 else plural}"


def quoted(text: str) -> str:
    """Someone's text inside a one-line message."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[:200]).split())
    return f"“{line if len(line) <= 40 else line[:39] + '…'}”"


def in_its_place(name: str) -> str:
    """Without a left-to-right mark, two Arabic or Hebrew names with only a sign between them would change places."""
    return name + "\u200e" * (not name.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in name))


def capitalised(text: str) -> str:
    """Unless it starts with a symbol, such as "pH", "kg" or "λ", which would then be another."""
    return text if _SYMBOL.match(text) else text[:1].upper() + text[1:]


def uncapitalised(label: str) -> str:
    """For the middle of a sentence, where "Known SD" is "known SD", and "SE" stays as it is."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]
