"""One way to state a prior."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorer.base.keys import Flag, Key, Number
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.parametric import Parametric

Values = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Form:
    """`build` takes the keys' values, and `express` gives them back for a prior that it can state exactly.

    `start` gives values in the region of another prior, for when the form is first chosen.
    """

    name: str
    label: str
    keys: tuple[Key[Any], ...]
    build: Callable[..., Distribution]
    express: Callable[[Any], Values | None] = lambda prior: None
    start: Callable[[Distribution], Values] | None = None
    takes_sigma: bool = False  # `build` takes the known SD last

    @property
    def is_fixed(self) -> bool:
        """Whether it states just one prior, and so has no controls."""
        return isinstance(self.keys[0], Flag)


def natural_form(name: str, label: str, kind: type[Parametric], keys: tuple[Number, ...]) -> Form:
    return Form(name, label, keys, kind.of, lambda prior: tuple(prior.parameters.values()))


def _moments(prior: Distribution) -> Values | None:
    return (prior.mean, prior.sd) if prior.proper and math.isfinite(prior.sd) else None


def moments_form(build: Callable[[float, float], Distribution], mean: Number, sd: Number) -> Form:
    return Form("moments", "Mean + SD", (mean, sd), build, _moments)


def shape_key(name: str, label: str, default: float, *, follows_limit: float = 0) -> Number:
    return Number(name, label, default, 1e-4, 1e10, or_zero=True, slider=(0, 10, 0.1), follows_limit=follows_limit)
