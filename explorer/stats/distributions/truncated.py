"""Any distribution within hard limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.drawn import Uniform
from explorer.stats.distributions.integrated import Integrated
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.numerics.arrays import Array, Floats, clipped


@dataclass(frozen=True)
class Truncated(Integrated):
    """Made by `truncated`. It uses the whole's formulas, unless the limits are so far out that they lose digits."""

    whole: Distribution
    low: float
    high: float

    tag = "truncated"

    def __str__(self) -> str:
        low, high = (number(end, 6) for end in self.support)
        cuts_low, cuts_high = self.low > self.whole.support[0], self.high < self.whole.support[1]
        kept = f"from {low} to {high}" if cuts_low and cuts_high else f"above {low}" if cuts_low else f"below {high}"
        return f"{self.whole}, {kept}"

    @cached_property
    def support(self) -> tuple[float, float]:
        return max(self.low, self.whole.support[0]), min(self.high, self.whole.support[1])

    @property
    def parameters(self) -> dict[str, Floats]:
        return dict(self.whole.parameters)

    @property
    def allowed(self) -> Array:
        pieces = self.whole.allowed.clip(*self.support)
        return pieces[pieces[:, 0] < pieces[:, 1]]

    @cached_property
    def breaks(self) -> Sequence[float]:
        low, high = self.support
        return [x for x in (self.low, *self.whole.breaks, self.high) if low <= x <= high and math.isfinite(x)]

    @cached_property
    def landmarks(self) -> Array:
        return self.whole.landmarks if self.whole.proper else np.empty(0)

    def log_shape(self, x: Array) -> Array:
        return self.whole.logpdf(x)

    @cached_property
    def _mass(self) -> float:
        """0 where the whole's formulas cannot give it."""
        mass = self.whole.between(*self.support) if self.whole.proper else 0.0
        return mass if mass > 1e-9 and mass > 1e-5 * min(self._outside) else 0.0

    @cached_property
    def _outside(self) -> tuple[float, float]:
        return float(self.whole.cdf(self.support[0])), float(self.whole.sf(self.support[1]))

    @cached_property
    def log_area(self) -> Floats:
        return math.log(self._mass) if self._mass else self.quadrature.log_area

    @property
    def heavy_tailed(self) -> bool:
        return self.whole.heavy_tailed and math.isinf(self.support[1] - self.support[0])

    def cdf(self, x: Floats) -> Array:
        return self._tail(x, upper=False) if self._mass else super().cdf(x)

    def sf(self, x: Floats) -> Array:
        return self._tail(x, upper=True) if self._mass else super().sf(x)

    def _tail(self, x: Floats, *, upper: bool) -> Array:
        from_above, at_end = self._start(upper)
        inside = clipped(x, *self.support)
        share = abs((self.whole.sf if from_above else self.whole.cdf)(inside) - at_end) / self._mass
        return np.where(inside == self.support[not upper], 1.0, np.minimum(share, 1))[()]

    def _start(self, upper: bool) -> tuple[bool, float]:
        """Whether the whole's upper tail is the smaller at that end, and its size there."""
        if self._outside[upper] < 0.5:
            return upper, self._outside[upper]
        return not upper, float((self.whole.cdf if upper else self.whole.sf)(self.support[upper]))

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        if not self._mass:
            return super().quantile(p, upper=upper)
        from_above, at_end = self._start(upper)
        tail = at_end + (1 if from_above == upper else -1) * self._mass * np.asarray(p)
        return self.whole.quantile(np.clip(tail, 0, 1), upper=from_above).clip(*self.support)


def truncated(whole: Distribution, low: float, high: float) -> Distribution:
    """Both limits are included. Raises InputError if nothing lies between them."""
    found, log_share = truncated_with_share(whole, low, high)
    if log_share == -math.inf:
        raise InputError(f"{whole} has no weight between those limits, so nothing would be left of it.")
    return found


def truncated_with_share(whole: Distribution, low: float, high: float) -> tuple[Distribution, float]:
    """With the logarithm of the share that is kept, which is right however small it is."""
    if low <= whole.support[0] and whole.support[1] <= high:
        return whole, 0.0
    if isinstance(whole, Discrete):
        logs = np.where((low <= whole.values) & (whole.values <= high), whole.logs, -math.inf)
        return Discrete.scaled(whole.values, logs), float(np.logaddexp.reduce(logs))
    if isinstance(whole, Uniform) and (start := max(low, whole.values[0])) < (end := min(high, whole.values[1])):
        return Uniform.of(start, end), math.log((end - start) / (whole.values[1] - whole.values[0]))
    if isinstance(whole, Mixture):
        cut = [(part, *truncated_with_share(part, low, high)) for _, part in whole.components]
        # A component with nothing left stays as it was, with no weight, so that the others keep their places.
        parts = [kept if share > -math.inf else part for part, kept, share in cut]
        with np.errstate(divide="ignore", invalid="ignore"):
            logs = np.where(whole.weights > 0, np.log(whole.weights) + [share for *_, share in cut], -math.inf)
        if (log_share := float(np.logaddexp.reduce(logs))) == -math.inf:
            return whole, log_share
        return Mixture.nested(zip(np.exp(logs - log_share).tolist(), parts, strict=True)), log_share
    found = Truncated(whole, low, high)
    if isinstance(whole, Truncated) and len(found.allowed):
        found = Truncated(whole.whole, max(low, whole.low), min(high, whole.high))
    if not len(found.allowed):
        return whole, -math.inf
    log_share = float(found.log_area - (whole.log_area if isinstance(whole, Truncated) and whole.proper else 0))
    return found, min(log_share, 0.0) if whole.proper else log_share
