"""Kinds of link key. A key is declared once and drives validation, the link and its control."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

from explorer.base.errors import InputError
from explorer.base.formatting import exact, listed, number, quoted

T = TypeVar("T")

NOT_GIVEN = math.nan  # the default of a number that only the user can supply

_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_UNWRITABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # in XML or UTF-8
DECIMAL = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Key(ABC, Generic[T]):
    name: str
    label: str
    default: T

    @abstractmethod
    def read(self, text: str) -> T:
        """Raises InputError with the key's name and what it allows."""

    @abstractmethod
    def write(self, value: T) -> str: ...

    def suits(self, text: str) -> bool:
        """Where several keys share a name, whether the text is this one's."""
        return True

    def refusal(self, allowed: str, text: str) -> InputError:
        given = f"not {quoted(text)}" if text.strip() else "but it is empty"
        return InputError(f"{self.subject} must be {allowed}, {given}.", self.name)

    @property
    def subject(self) -> str:
        """For a message that suits both the page and a link."""
        return self.label if self.label.lower().startswith(self.name) else f"{self.label} ({self.name})"


@dataclass(frozen=True, eq=False)
class Number(Key[float]):
    low: float
    high: float
    _: KW_ONLY
    whole: bool = False
    exclusive: bool = False  # the ends themselves are not allowed
    or_zero: bool = False  # 0 is allowed although `low` is above it
    slider: tuple[float, float, float] = (0, 1, 0.01)  # start, end, step
    follows_limit: float = 0  # the slider ends at this multiple of the "Upper limits" slider

    @property
    def optional(self) -> bool:
        return math.isnan(self.default)

    @property
    def allowed(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        low, high = number(self.low), number(self.high)
        span = f"strictly between {low} and {high}" if self.exclusive else f"from {low} to {high}"
        return f"0, or {kind} {span}" if self.or_zero else f"{kind} {span}"

    def permits(self, value: float) -> bool:
        inside = self.low < value < self.high if self.exclusive else self.low <= value <= self.high
        return (inside and (not self.whole or value == int(value))) or (self.or_zero and value == 0)

    def read(self, text: str) -> float:
        value = decimal(text)
        if not self.permits(value):
            raise self.refusal(self.allowed, text)
        return value

    def read_or(self, text: str, fallback: float) -> float:
        value = decimal(text)
        return value if self.permits(value) else fallback

    def write(self, value: float) -> str:
        return "" if math.isnan(value) else exact(value)


@dataclass(frozen=True, eq=False)
class Choice(Key[str]):
    options: Mapping[str, str]  # value: label

    def read(self, text: str) -> str:
        value = text.strip().lower()
        if value not in self.options:
            raise self.refusal(listed(filter(None, self.options), "or"), text)
        return value

    def write(self, value: str) -> str:
        return value


class Flag(Key[bool]):
    def read(self, text: str) -> bool:
        value = text.strip().lower()
        if value not in ("1", "0", "true", "false"):
            raise self.refusal("1 or 0", text)
        return value in ("1", "true")

    def write(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True, eq=False)
class Text(Key[str]):
    longest: int = 60
    lines: bool = False

    def read(self, text: str) -> str:
        text = _UNWRITABLE.sub("", _LINE_BREAK.sub("\n", text)).strip()
        if len(text) > self.longest:
            raise InputError(
                f"{self.subject} can have at most {self.longest:,} characters, and has {len(text):,}.", self.name
            )
        return text if self.lines else text.replace("\t", " ").replace("\n", " ")

    def write(self, value: str) -> str:
        return value


@dataclass(frozen=True, eq=False)
class Several(Key[tuple[T, ...]]):
    """Values of another key, with semicolons between."""

    each: Key[T]
    most: int

    def read(self, text: str) -> tuple[T, ...]:
        items = text.split(";") if text.strip() else []
        if len(items) > self.most:
            raise self.refusal(f"at most {self.most} entries, with semicolons between", text)
        values = tuple(self.each.read(item) for item in items)
        return values if any(values) else ()

    def write(self, value: tuple[T, ...]) -> str:
        return ";".join(self.each.write(item).replace(";", ",") for item in value)


def decimal(text: str) -> float:
    """NaN, which no key permits, for anything but a plain decimal number."""
    text = text.strip().replace("−", "-")
    return float(text) + 0.0 if DECIMAL.fullmatch(text) else math.nan
