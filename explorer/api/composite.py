"""The priors that are made from others."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.api.arguments import finite, limit
from explorer.api.distributions import Distribution, Moments, OtherSides, as_prior, integrable, is_joint, public
from explorer.api.ranges import usable_over
from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.scenario import link_keys as k
from explorer.stats.distributions import mixture, truncated
from explorer.stats.distributions.distribution import Distribution as Belief
from explorer.stats.numerics.arrays import Array


@dataclass(frozen=True)
class Mixture(Moments, OtherSides, tags=[mixture.Mixture.tag]):
    """`parts` are pairs of a weight and a proper distribution. The weights are scaled to sum to 1."""

    parts: tuple[tuple[float, Distribution], ...]

    def __post_init__(self) -> None:
        try:
            parts = [(weight, part) for weight, part in self.parts]
        except (TypeError, ValueError):
            raise InputError("A mixture takes pairs of a weight and a distribution.") from None
        weights = np.array([finite("A weight", weight, least=0) for weight, _ in parts])
        if not weights.any():
            raise InputError("A mixture needs a component with a weight above 0.")
        for _, part in parts:
            if not isinstance(part, Distribution) or not part.proper:
                raise InputError(f"A component must be a proper distribution, not {quoted(str(part))}.")
            if is_joint(as_prior(part)) != is_joint(parts[0][1].belief):
                raise InputError(
                    f"{parts[0][1]} and {part} cannot be mixed: a NormalGamma covers a mean and an SD together, "
                    "so it mixes only with others of its kind."
                )
        weights /= weights.max()  # so that their sum cannot overflow
        scaled = tuple(zip((weights / math.fsum(weights)).tolist(), (part for _, part in parts), strict=True))
        pooled = mixture.Mixture.of((share, part.belief) for share, part in scaled)
        self._hold(usable_over(pooled, pooled.stack.support), [scaled])

    @classmethod
    def of(cls, parts: Iterable[tuple[float, Distribution]]) -> Self:
        return cls(parts)  # type: ignore[arg-type]

    @classmethod
    def _fields_of(cls, belief: Belief) -> Iterable[object]:
        return [tuple((weight, public(part)) for weight, part in belief.components)]

    @property
    def weights(self) -> Array:
        return np.array([weight for weight, _ in self.parts])


@dataclass(frozen=True)
class Truncated(Moments, tags=[truncated.Truncated.tag]):
    """`prior` within hard limits, which are included. An end that is left out, None or infinite is no limit."""

    prior: Distribution
    low: float
    high: float

    def __init__(self, prior: Distribution, low: float | None = None, high: float | None = None) -> None:
        if is_joint(whole := integrable(prior)):
            raise InputError(f"{prior} cannot be truncated: it covers a mean and an SD together.")
        low, high = map(limit, k.TRUNCATE.columns, (low, high), (-math.inf, math.inf))
        if low > high:
            raise InputError(f"low ({low:g}) must not be above high ({high:g}).", "low", "high")
        self._hold(truncated.truncated(whole, low, high).active, [prior, low, high])
