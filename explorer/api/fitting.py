"""A distribution from judgements, and the figures that describe one."""

from typing import TypeVar

import numpy as np

from explorer.api.arguments import Pairs, finite, pairs, probability
from explorer.api.distributions import Distribution, belief_of
from explorer.api.parametric import Beta, Gamma, Normal, Single
from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.stats import elicit, summary
from explorer.stats.distributions.parametric import Elicitable

K = TypeVar("K", bound=Single)


def summarise(belief: Distribution, mass: float = 0.95, interval: str = "equal") -> summary.Summary:
    """Moments, median, modes and the equal-tailed (`"equal"`) or highest-density (`"hdi"`) interval."""
    if not isinstance(interval, str) or interval not in ("equal", "hdi"):
        raise InputError("interval must be equal or hdi.", "interval")
    return summary.summarise(belief_of(belief), probability("mass", mass), interval)


def fit_quantiles(kind: type[K], points: Pairs) -> K:
    """From pairs of a probability and the value with that much below it. Exact for two; least squares for more."""
    found = elicit.fit_quantiles(_fitted(kind), pairs("points", points, "a probability and a value"))
    return kind(*found.parameters.values())


@np.errstate(over="ignore")
def fit_mode(kind: type[K], mode: float, bound: float, below: float) -> K:
    """The widest distribution with this mode and probability `below` under `bound`."""
    found = elicit.fit_mode(_fitted(kind), finite("mode", mode), finite("bound", bound), probability("below", below))
    return kind(*found.parameters.values())


def fit_interval(kind: type[K], low: float, high: float, mass: float) -> K:
    """The distribution of greatest entropy with `mass` between `low` and `high`."""
    found = elicit.fit_interval(_fitted(kind), finite("low", low), finite("high", high), probability("mass", mass))
    return kind(*found.parameters.values())


def _fitted(kind: type[Single]) -> type[Elicitable]:
    if not any(kind is each for each in (Beta, Gamma, Normal)):
        raise InputError(f"kind must be Beta, Gamma or Normal itself, not {quoted(repr(kind))}.", "kind")
    return kind.kind
