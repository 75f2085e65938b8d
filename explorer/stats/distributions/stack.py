"""Many distributions as one, along the last axis: by arrays of parameters where possible, or else in a loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from propcache.api import cached_property

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats

D = TypeVar("D", bound=Distribution)


@dataclass(frozen=True, eq=False)
class Looped(Distribution):
    members: Sequence[Distribution]

    @property
    def support(self) -> tuple[float, float]:
        lows, highs = zip(*(member.support for member in self.members), strict=True)
        return min(lows), max(highs)

    @property
    def proper(self) -> bool:
        return all(member.proper for member in self.members)

    @property
    def heavy_tailed(self) -> bool:
        return any(member.heavy_tailed for member in self.members)

    @property
    def breaks(self) -> Sequence[float]:
        return sorted({point for member in self.members for point in member.breaks})

    @cached_property
    def mean(self) -> Array:
        return np.stack(np.broadcast_arrays(*(member.mean for member in self.members)), -1)

    @property
    def sd(self) -> Array:
        return np.array([member.sd for member in self.members])

    def logpdf(self, x: Floats) -> Array:
        return self._each(lambda member, x: member.logpdf(x), x)

    def cdf(self, x: Floats) -> Array:
        return self._each(lambda member, x: member.cdf(x), x)

    def below(self, x: Floats) -> Array:
        return self._each(lambda member, x: member.below(x), x)

    def sf(self, x: Floats) -> Array:
        return self._each(lambda member, x: member.sf(x), x)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return self._each(lambda member, p: member.quantile(p, upper=upper), p)

    def _each(self, method: Callable[[Distribution, Array], Array], argument: Floats) -> Array:
        columns = np.add(argument, np.zeros(len(self.members)))
        results = (method(member, columns[..., place]) for place, member in enumerate(self.members))
        return np.stack(np.broadcast_arrays(*results), -1)


def stacked(members: Sequence[Distribution]) -> Distribution:
    first = members[0]
    if isinstance(first, Parametric) and not first.breaks and all(type(member) is type(first) for member in members):
        return first.of(*np.array([list(member.parameters.values()) for member in members]).T)
    return Looped(members)


def as_column(members: Sequence[D]) -> D:
    """They must be of one kind, which has a formula."""
    first = members[0]
    assert isinstance(first, Parametric)
    return first.of(*np.array([member.arguments for member in members]).T[..., None])


def unstacked(stack: Distribution, count: int) -> Sequence[Distribution]:
    if isinstance(stack, Looped):
        return stack.members
    assert isinstance(stack, Parametric)
    columns = (np.broadcast_to(np.ravel(values), count).tolist() for values in stack.parameters.values())
    return [stack.of(*values) for values in zip(*columns, strict=True)]
