"""The link keys that state a family's data."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import NOT_GIVEN, Key, Number
from explorer.base.row_keys import Limits
from explorer.stats.model import Data
from explorer.stats.tally import Tally

MOST_DATA = 1e9
_NO_KNOWN = Number("known", "Known value", 0, 0, 0)
SAMPLE_SD = Number("sample_sd", "Sample SD", NOT_GIVEN, 0, 1e16, slider=(0.1, 10, 0.1))


@dataclass(frozen=True, eq=False)
class DataKeys:
    """The key for each field of `Data` that the family has."""

    records: Literal["outcomes", "counts", "measurements", "waits", "estimates"]  # what a row of a file holds
    adding: Tally | None  # None where the data are not made of single observations
    result: Number
    size: Number
    known_sd: Number | None = None
    known_mean: Number | None = None
    sample_sd: Number | None = None
    measured: tuple[Number, ...] = ()  # for `measured_mean` and `measured_sd`, or for the second alone
    nested: bool = False  # The result counts part of the size, so they share one slider.
    interval: Limits | None = None  # which can stand in for the size

    @property
    def tally(self) -> Tally:
        if not self.adding:
            raise InputError("This app takes an estimate, so it reads no observations. Type or paste the figures.")
        return self.adding

    @property
    def row_kind(self) -> str:
        """What a row of a file holds. Where the data are not made of observations, no file of them is read."""
        _ = self.tally
        return self.records

    @property
    def has_whole_sizes(self) -> bool:
        return self.size.whole

    @property
    def needs_known_sd(self) -> bool:
        """Whether the data say nothing without it."""
        return self.known_sd in self.sufficient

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

    def entered(self, given: Mapping[str, Any]) -> Data:
        """Return the data that these values state, which may not be enough for an update yet."""
        known = given.get(self.known.name, self.known.default) if self.known else 0.0
        return self.data([given.get(key.name, key.default) for key in self.totals], known)

    def lacking(self, given: Mapping[str, Any], assumed: Container[str]) -> list[Key[Any]]:
        """Return what must still be given before the data can update anything."""
        needed = self.needed(given.get(self.size.name, 0))
        return [key for key in needed if key.name not in given and key.name not in assumed]

    def doubt(self, given: Mapping[str, Any]) -> str:
        """Return a question that must be settled before these values are used, if they raise one."""
        return ""

    def check(self, given: Mapping[str, Any]) -> None:
        """Raise InputError for keys that cannot be given together."""

    @property
    def written_keys(self) -> tuple[Number, Number, Number]:
        """The limits of the result, size and known value with which a written-out prior says that it was updated."""
        return self.result, self.size, self.known or _NO_KNOWN

    def written_data(self, result: float, size: float, known: float) -> Data:
        return self.data((result, size), known)

    def described(self, data: Data, given: Mapping[str, Any]) -> str:
        """Return the words that follow the result, to say how much it varies."""
        return f" and SD of {number(data.sample_sd, 6)}" if self.sample_sd and data.size > 1 else ""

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
