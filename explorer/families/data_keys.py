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
    """The key for each field of `Data` that the family has."""

    records: Literal["outcomes", "counts", "measurements", "waits"]  # what a row of a file holds
    result: Number
    size: Number
    known_sd: Number | None = None
    known_mean: Number | None = None
    sample_sd: Number | None = None
    measured: tuple[Number, ...] = ()  # for `measured_mean` and `measured_sd`, or for the second alone
    nested: bool = False  # The result counts part of the size, so they share one slider.

    @property
    def known(self) -> Number | None:
        """The constant that the model takes as known."""
        return self.known_sd or self.known_mean

    @cached_property
    def stated(self) -> tuple[Number, ...]:
        """In the order in which people say them."""
        totals = (self.result, self.size) if self.result.whole else (self.size, self.result)
        return (*totals, third) if (third := self.known or self.sample_sd) else totals

    @cached_property
    def sufficient(self) -> tuple[Number, ...]:
        """Those that the update depends on."""
        return tuple(key for key in self.stated if key is not self.known_mean)

    @cached_property
    def totals(self) -> tuple[Number, ...]:
        """Those that change with every observation."""
        return self.result, self.size, *self.measured

    @cached_property
    def with_units(self) -> tuple[Number, ...]:
        """Those in the user's own units, whose boxes are empty until they are given."""
        return tuple(key for key in self.stated if key is not self.size and self.records == "measurements")

    def needed(self, size: float) -> list[Number]:
        """Return the keys with units that the update needs from a study of this size."""
        spare = self.known_mean, self.sample_sd if size == 1 else None
        return [key for key in self.with_units if size and key not in spare]

    def data(self, totals: Sequence[float], known: float) -> Data:
        result, size, *measured = map(float, totals)
        *_, mean, sd = math.nan, math.nan, *measured
        has_sample_sd = self.sample_sd and size > 1 and not math.isnan(sd)
        return Data(
            result,
            size,
            known_sd=known if self.known_sd else 0.0,
            sample_sd=sd if has_sample_sd else 0.0,
            known_mean=known if self.known_mean else 0.0,
            measured_mean=mean,
            measured_sd=sd,
        )

    def totals_of(self, data: Data) -> tuple[float, ...]:
        """Return the value of each key in `totals`."""
        measured = data.measured_mean, data.measured_sd
        return data.result, data.size, *measured[len(measured) - len(self.measured) :]

    def values(self, data: Data) -> dict[str, float]:
        """Return the value of each key in `stated`, by name."""
        values = {
            self.result: data.result,
            self.size: data.size,
            self.known_sd: data.known_sd,
            self.known_mean: data.known_mean,
            self.sample_sd: data.sample_sd,
        }
        return {key.name: values[key] for key in self.stated}


def count_key(name: str, label: str, *, follows_limit: float = 1) -> Number:
    return Number(name, label, 0, 0, MOST_DATA, whole=True, slider=(0, 10, 1), follows_limit=follows_limit)


def amount_key(name: str, label: str, default: float = 0, *, follows_limit: float = 1) -> Number:
    """A quantity in the user's own units, which may be of any order of magnitude."""
    return Number(name, label, default, 1e-15, 1e15, or_zero=True, slider=(0, 10, 0.1), follows_limit=follows_limit)
