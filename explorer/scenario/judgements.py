"""One person's judgements, whichever method fits them."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number, rounded, uncapitalised
from explorer.base.keys import Key, Number
from explorer.families.family import Family
from explorer.scenario import link_keys as k
from explorer.scenario.given import Given, Values, merged
from explorer.stats import elicit
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.drawn import Drawn
from explorer.stats.rescaling import as_natural
from explorer.stats.scales import Scale


class Unfinished(InputError):
    """Nothing is wrong, but more judgements are needed. The message asks for them."""


@dataclass(frozen=True)
class Judgements(Given):
    """The values are those of `link_keys.OF_JUDGEMENTS`."""

    family: Family
    values: Values

    def showing(self, **values: object) -> "Judgements":
        return Judgements(self.family, merged(self.values, values))

    @property
    def scale(self) -> Scale:
        return self.family.scale_named(self[k.ASK])

    @property
    def extremes(self) -> tuple[float, float]:
        """An extreme that is not given rules nothing out."""
        return self.values.get(k.LOWEST.name, -math.inf), self.values.get(k.HIGHEST.name, math.inf)

    @property
    def has_extremes(self) -> bool:
        return k.LOWEST in self and k.HIGHEST in self

    @property
    def points(self) -> list[elicit.Point]:
        """The quantiles that have been answered."""
        return sorted((chance, value) for chance, value in self[k.JUDGED] if not math.isnan(value))

    @property
    def chips(self) -> list[float]:
        return [count for (count,) in self[k.CHIPS]]

    @property
    def bin_range(self) -> tuple[float, ...] | None:
        """The extremes as they were when the chips were placed."""
        if k.BINS in self:
            return self[k.BINS][0]
        return self.extremes if self.has_extremes else None

    @property
    def bin_edges(self) -> list[float]:
        low, high = self.bin_range or self.needed(k.LOWEST, k.HIGHEST)
        if not self.family.model.is_ratio:
            return np.linspace(low, high, len(self.chips) + 1).tolist()
        return np.geomspace(low, high, len(self.chips) + 1).tolist()

    def sureness(self, key: Number) -> float:
        return self.get(key) or self[k.SURE]

    def needed(self, *keys: Key[float]) -> list[float]:
        """Return these keys' values, or ask for those that have not been given."""
        if lacking := [key for key in keys if key not in self]:
            wanted = listed(f"“{key.label}”" for key in lacking)
            raise Unfinished(f"A fit needs {wanted}.", *(key.name for key in lacking))
        return [self[key] for key in keys]

    def histogram(self) -> Distribution:
        """Return the chips themselves as a prior."""
        if self.family.model.has_nuisance:
            raise InputError("Chips for the mean are not a prior for the SD too. Use their fit.")
        edges = [rounded(edge, 13) for edge in self.bin_edges]
        if not any(self.chips):
            raise Unfinished("Place some chips first.")
        heights = self.chips
        if self.family.model.is_ratio:  # The bins widen in proportion to where they are.
            heights = [rounded(count * edges[0] / edge, 10) for count, edge in zip(heights, edges, strict=False)]
        steps = Drawn(tuple(np.repeat(edges, 2)[1:-1].tolist()), tuple(np.repeat(heights, 2).tolist()))
        return as_natural(self.scale, steps)

    def check(self) -> None:
        if any(low >= high for low, high in self[k.BINS]):
            raise InputError("bins must run upwards.", k.BINS.name)
        check_order(self, k.LOWEST, k.HIGHEST)
        ends = [self[k.LOWEST], self[k.HIGHEST], *(low for low, _ in self[k.BINS])]
        if self.family.model.is_ratio and any(end <= 0 for end in ends):
            keys = k.LOWEST.name, k.HIGHEST.name, k.BINS.name
            raise InputError("A ratio is judged on a log axis, so its plausible extremes must be above 0.", *keys)
        check_order(self, k.SD_LOW, k.SD_HIGH)

    def check_within_extremes(self, *values: float) -> None:
        low, high = self.extremes
        for value in values:
            if not low <= value <= high:
                side = f"below the lowest, {number(low, 6)}" if value < low else f"above the highest, {number(high, 6)}"
                raise InputError(
                    f"These judgements contradict each other: {number(value, 6)} lies outside your plausible "
                    f"extremes, {side}."
                )


def check_order(part: Given, low: Number, high: Number) -> None:
    if part[low] >= part[high]:
        raise InputError(
            f"{low.label} ({low.name}={number(part[low])}) must be below "
            f"{uncapitalised(high.label)} ({high.name}={number(part[high])}).",
            low.name,
            high.name,
        )
