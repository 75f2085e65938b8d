"""The link keys that state a family's data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from propcache.api import cached_property

from explorer.base.keys import NOT_GIVEN, Number
from explorer.stats.model import Data

MOST_DATA = 1e9
SAMPLE_SD = Number("sample_sd", "Sample SD", NOT_GIVEN, 0, 1e16, slider=(0.1, 10, 0.1))


@dataclass(frozen=True, eq=False)
class DataKeys:
    records: Literal["outcomes", "counts", "measurements", "waits"]  # what a row of a file holds
    result: Number
    size: Number
    known: Number | None = None
    needs_known: bool = False  # it enters the update itself, and so what a prior is worth
    kept: tuple[Number, ...] = ()  # for `Data.kept`
    spread: Number | None = None  # the one of those that enters the update, as `Data.known`
    nested: bool = False  # the result counts part of the size, so they share one slider

    @cached_property
    def stated(self) -> tuple[Number, ...]:
        """In the order in which people say them."""
        totals = (self.result, self.size) if self.result.whole else (self.size, self.result)
        return (*totals, third) if (third := self.known or self.spread) else totals

    @cached_property
    def sufficient(self) -> tuple[Number, ...]:
        """Those that the update depends on."""
        return self.stated if self.needs_known or self.spread else self.stated[:2]

    @cached_property
    def totals(self) -> tuple[Number, ...]:
        """Those that change with every observation."""
        return self.result, self.size, *self.kept

    def data(self, totals: Sequence[float], known: float) -> Data:
        result, size, *kept = map(float, totals)
        if self.spread:
            known = kept[0] if size > 1 and not math.isnan(kept[0]) else 0.0
        return Data(result, size, float(known), tuple(kept))

    def values(self, data: Data) -> dict[str, float]:
        values = {self.result: data.result, self.size: data.size, self.known or self.spread: data.known}
        return {key.name: values[key] for key in self.stated}


def count_key(name: str, label: str, *, follows_limit: float = 1) -> Number:
    return Number(name, label, 0, 0, MOST_DATA, whole=True, slider=(0, 10, 1), follows_limit=follows_limit)


def amount_key(name: str, label: str, default: float = 0, *, follows_limit: float = 1) -> Number:
    """A quantity in the user's own units, which may be of any order of magnitude."""
    return Number(name, label, default, 1e-15, 1e15, or_zero=True, slider=(0, 10, 0.1), follows_limit=follows_limit)
