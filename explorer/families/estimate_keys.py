"""The link keys of a published estimate, which comes with its standard error or its 95% confidence interval."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number, rounded
from explorer.base.keys import NOT_GIVEN, Key, Number
from explorer.base.row_keys import Limits
from explorer.families.data_keys import DataKeys
from explorer.stats.estimates import Interval, interval_around, is_off_centre, middle_of, se_of
from explorer.stats.model import Data

_ANY_SIZE = Number("size", "Size", 1, 1e-60, 1e60)


def interval_key(estimate: Number) -> Limits:
    low = replace(estimate, name="low", label="95% CI from")
    high = replace(estimate, name="high", label="95% CI to")
    return Limits("ci", "95% confidence interval", (), (low, high), 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimateKeys(DataKeys):
    """`result` is the estimate, `size` is its SE, and `known_sd` is the SE that one event or participant gives.

    The data's size is the number of those events or participants. Until that SE is given, the study counts as one.
    """

    interval: Limits
    known_sd: Number
    is_ratio: bool  # The SEs are then of the logarithm.

    @cached_property
    def stated(self) -> tuple[Number, ...]:
        return self.result, self.size

    @cached_property
    def with_units(self) -> tuple[Number, ...]:
        return self.result, self.size, self.known_sd

    @property
    def has_whole_sizes(self) -> bool:
        return True

    def entered(self, given: Mapping[str, Any]) -> Data:
        ends = self.ends(given)
        se = se_of(ends, self.is_ratio) if ends else given.get(self.size.name, NOT_GIVEN)
        return self.data((given.get(self.result.name, NOT_GIVEN), se), given.get(self.known_sd.name, NOT_GIVEN))

    def ends(self, given: Mapping[str, Any]) -> Interval | None:
        """Return the interval, once it has two different ends."""
        low, high = Limits.ends(given.get(self.interval.name, ()))
        return (low, high) if 0 < high - low < math.inf else None

    def lacking(self, given: Mapping[str, Any], assumed: Container[str]) -> list[Key[Any]]:
        spread: Key[Any] = self.interval if self.interval.name in given else self.size
        has_spread = self.ends(given) or self.size.name in given
        if self.result.name not in given:
            return [self.result] if spread.name in given else []
        return [] if has_spread else [spread]

    def doubt(self, given: Mapping[str, Any]) -> str:
        estimate, ends = given.get(self.result.name), self.ends(given)
        if estimate is None or not ends or not is_off_centre(estimate, ends, self.is_ratio):
            return ""
        middle = number(middle_of(ends, self.is_ratio), 3, spread=ends[1] - ends[0])
        scale, kind = (" on the log scale", "a difference") if self.is_ratio else ("", "a ratio")
        se = number(se_of(ends, self.is_ratio), 3)
        return (
            f"The estimate, {number(estimate, 6)}, is far from the middle of its interval{scale}, which is {middle}. "
            f"Is a figure mistyped, or is this {kind}? If the figures are right, give the standard error in place of "
            f"the interval, whose width implies {se}."
        )

    def check(self, given: Mapping[str, Any]) -> None:
        if self.interval.name in given and self.size.name in given:
            raise InputError("Give the standard error (se) or the interval (ci), and not both.", "se", "ci")
        low, high = Limits.ends(given.get(self.interval.name, ()))
        if high - low < math.inf and not self.size.permits(se_of((low, high), self.is_ratio)):
            raise InputError(f"That interval implies a standard error that is not {self.size.allowed}.", "ci")

    def data(self, totals: Sequence[float], known: float) -> Data:
        estimate, se = totals
        if math.isnan(estimate + se):
            return Data(0.0, 0.0, known_sd=1.0 if math.isnan(known) else known)
        return Data(estimate, 1.0, se) if math.isnan(known) else Data(estimate, (known / se) ** 2, known)

    def totals_of(self, data: Data) -> tuple[float, ...]:
        return (data.result, data.known_sd / math.sqrt(data.size)) if data.size else (NOT_GIVEN, NOT_GIVEN)

    def values(self, data: Data) -> dict[str, float]:
        return {key.name: value for key, value in zip(self.stated, self.totals_of(data), strict=True)}

    @property
    def written_keys(self) -> tuple[Number, Number, Number]:
        return self.result, _ANY_SIZE, self.known_sd

    def written_data(self, result: float, size: float, known: float) -> Data:
        return Data(result, size, known)

    def described(self, data: Data, given: Mapping[str, Any]) -> str:
        """Say how uncertain the estimate is, in the way that it was given."""
        if ends := self.ends(given):
            return f" (95% CI {number(ends[0], 6)} to {number(ends[1], 6)})"
        se = number(data.known_sd / math.sqrt(data.size), 4)
        return f" (SE of its logarithm {se})" if self.is_ratio else f" (SE {se})"

    def other_way(self, given: Mapping[str, Any]) -> dict[Key[Any], Any]:
        """Return the changes that turn an interval into a standard error, or a standard error into an interval."""
        estimate, se = given.get(self.result.name), given.get(self.size.name)
        changes: dict[Key[Any], Any] = {self.size: None, self.interval: None}
        if ends := self.ends(given):
            changes[self.size] = rounded(se_of(ends, self.is_ratio), 7)
        elif estimate is not None and se is not None:
            low, high = interval_around(estimate, se, self.is_ratio)
            if low == high:
                raise InputError("That standard error is too small beside the estimate to give an interval.")
            # Fewer digits than the SE has, so that an interval comes back as it was typed.
            decimals = 4 - math.floor(math.log10(min(high - low, low) if self.is_ratio else high - low))
            changes[self.interval] = ((round(low, decimals) + 0.0, round(high, decimals) + 0.0),)
        return changes
