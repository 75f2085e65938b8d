"""The difference of two independent distributions, and its exponential."""

import math
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.stats.distributions.distribution import Distribution, WithMoments
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.convolution import Convolution
from explorer.stats.numerics.nearby import invert_near
from explorer.stats.numerics.search import invert
from explorer.stats.numerics.turns import Turn, find_turns

_PROBITS = np.array([-6.3, -5, -4, -3.2, -2.5, -1.8, -1.2, -0.6])
_PROBITS = np.concatenate((_PROBITS, [0], -_PROBITS[::-1]))
_TOWARDS_END = 4.0 ** -np.arange(1.0, 27)[:, None]
_FEW = 6  # components that get edges of their own
_NEAR_ZERO, _SAME_HEIGHT = 1e-7, 1e-9  # in SDs, and in the log density; the integral resolves neither


@dataclass(frozen=True, eq=False)
class Side:
    """One of the two, with the edges of cells on which it is smooth. A stack has a column of them for each member."""

    belief: Distribution

    @cached_property
    def _quantiles(self) -> Array:
        """At the probits; for a mixture, each component's along a further axis."""
        belief, p = self.belief, special.ndtr(_PROBITS)[:, None]
        if isinstance(belief, Mixture) and belief.weights.shape[-1] <= _FEW:
            belief, p = belief.stack, p[..., None]
        with np.errstate(all="ignore"):
            found = belief.rough_quantile(p, False)
        return found.reshape(len(p), found.shape[1], -1).clip(-1e100, 1e100)

    @cached_property
    def edges(self) -> Array:
        quantiles = _merged(self._quantiles)
        low, high = quantiles.min(0), quantiles.max(0)
        fixed = np.array(self.belief.breaks, float)[:, None]
        if len(self.belief.breaks) == 0 and self._quantiles.shape[1:] == (1, 1) and self.belief.is_mixture:
            fixed = self.belief.landmarks[:, None]
        pieces = [quantiles, np.clip(fixed, low, high)]
        # Towards an end that it crowds up to, each cell is a quarter of the one before.
        for end, far, near in zip(self.belief.support, (high, low), self._quantiles[[3, -4]], strict=True):
            if math.isfinite(end):
                steps = _TOWARDS_END[(_TOWARDS_END * abs(far - end) > abs(near - end).min(-1)).any(1)]
                pieces.append(np.clip(end + steps * (far - end), low, high))
        return np.sort(np.concatenate(pieces), axis=0)

    @cached_property
    def is_steep(self) -> bool:
        ends = np.array([end for end in self.belief.support if math.isfinite(end)])
        return bool(len(ends)) and bool((self.belief.logpdf(ends[:, None]) == math.inf).any())

    @cached_property
    @np.errstate(all="ignore")
    def _kernels(self) -> list[tuple[Parametric, float]]:
        """Its few components with their constants, where rounding allows that quicker form."""
        belief, found = self.belief, []
        is_plain = belief.weights.ndim == 1 if isinstance(belief, Mixture) else isinstance(belief, Parametric)
        if not is_plain or any(map(np.ndim, belief.parameters.values())) or len(belief.components) > _FEW:
            return []
        for weight, part in belief.active.components:
            if not isinstance(part, Parametric) or not abs(kernel := part.log_kernel(np.asarray(part.mean))) < 1e5:
                return []
            found.append((part, math.log(weight) + float(part.logpdf(part.mean) - kernel)))
        return found if all(part.support == belief.support for part, _ in found) else []

    def logpdf(self, x: Floats) -> Array:
        low, high = self.belief.support
        if not self._kernels:
            return np.where((low <= x) & (x <= high), self.belief.logpdf(x), -math.inf)
        logs = np.array([part.log_kernel(np.asarray(x)) + constant for part, constant in self._kernels])
        total = logs.max(0)
        if len(logs) > 1:
            total += np.log(np.exp(np.maximum(logs - total, -50)).sum(0))
        return np.where((low < x) & (x < high), np.fmax(total, -math.inf), -math.inf)

    def cdf(self, x: Floats) -> Array:
        return self.belief.cdf(x)

    def sf(self, x: Floats) -> Array:
        return self.belief.sf(x)

    def about(self, probit: Floats) -> Array:
        """Roughly the quantile, for placing a search."""
        place = np.interp(probit, _PROBITS, np.arange(len(_PROBITS)))
        before, members = np.minimum(place, len(_PROBITS) - 2).astype(int), np.arange(self._quantiles.shape[1])
        weights = self.belief.weights if self._quantiles.shape[2] > 1 and isinstance(self.belief, Mixture) else 1.0
        table = (self._quantiles * weights).sum(-1)
        return table[before, members] + (place - before) * np.diff(table, axis=0)[before, members]


def _merged(quantiles: Array) -> Array:
    """The components' quantiles in one column for each member, less those that another's stand in for."""
    if quantiles.shape[2] == 1:
        return quantiles[..., 0]
    gaps = np.diff(quantiles, axis=0)
    reach = np.minimum(np.concatenate((gaps[:1], gaps)), np.concatenate((gaps, gaps[-1:]))) * 0.7
    points, reach = (np.moveaxis(each, -1, 0).reshape(-1, quantiles.shape[1]) for each in (quantiles, reach))
    order = points.argsort(0)
    points, reach = np.take_along_axis(points, order, 0), np.take_along_axis(reach, order, 0)
    last = points[0]
    for row in range(1, len(points) - 1):
        is_kept = points[row] - last > reach[row]
        last, points[row] = np.where(is_kept, points[row], last), np.where(is_kept, points[row], points[-1])
    points.sort(0)
    return points[: (points < points[-1]).sum(0).max() + 1]


@dataclass(frozen=True, eq=False)
class Difference(Distribution):
    """First − second, both with densities. Of stacks, it gives only the tails at one value."""

    first: Side
    second: Side

    @cached_property
    def support(self) -> tuple[float, float]:
        (low, high), (other_low, other_high) = self.first.belief.support, self.second.belief.support
        return low - other_high, high - other_low

    @property
    def heavy_tailed(self) -> bool:
        return self.first.belief.heavy_tailed or self.second.belief.heavy_tailed

    @property
    def mean(self) -> Floats:
        means = self.first.belief.mean, self.second.belief.mean
        return means[0] - means[1] if np.isfinite(means[0] + means[1]).all() else math.inf

    @property
    def sd(self) -> Floats:
        return np.hypot(self.first.belief.sd, self.second.belief.sd)

    @cached_property
    def breaks(self) -> list[float]:
        """Where two hard ends meet. Only the sharpest corners are there, so a drawn prior's are left out."""
        first, second = (_hard_ends(side.belief) for side in (self.first, self.second))
        return sorted({one - other for one in first for other in second})

    @cached_property
    def _is_flipped(self) -> bool:
        """The integral runs over a mixture, whose tails are dear; else over the narrower, for the fewest cells."""
        if self.first.belief.is_mixture != self.second.belief.is_mixture:
            return self.first.belief.is_mixture
        first, second = (np.median(side.about(1) - side.about(-1)) for side in (self.first, self.second))
        return bool(first < second)

    @cached_property
    def _convolution(self) -> Convolution:
        x, y = (self.second, self.first) if self._is_flipped else (self.first, self.second)
        is_smooth = isinstance(x.belief, Parametric) and np.isinf(x.belief.support).all() and not x.belief.heavy_tailed
        return Convolution(x, y, bool(is_smooth) and x.edges.shape[1] > 1)

    def _tail(self, z: Floats, upper: bool) -> Array:
        at = np.clip(z, -1e150, 1e150) * (-1 if self._is_flipped else 1)
        found = self._convolution.tail(at.ravel(), upper=upper != self._is_flipped)
        return found.reshape(at.shape)[()] if found.size == at.size else found

    def cdf(self, x: Floats) -> Array:
        return self._tail(x, False)

    def sf(self, x: Floats) -> Array:
        return self._tail(x, True)

    @np.errstate(divide="ignore")
    def logpdf(self, x: Floats) -> Array:
        at, is_steep = np.clip(x, -1e150, 1e150), self.first.is_steep or self.second.is_steep
        density = self._convolution.density(at.ravel() * (-1 if self._is_flipped else 1), is_steep=is_steep)
        return np.log(density).reshape(at.shape)[()]

    def about(self, probit: Floats) -> Array:
        """Roughly the quantile: the two sides' reaches add like SDs."""
        first, second = self.first.about(0), self.second.about(0)
        reach = np.hypot(self.first.about(probit) - first, self.second.about(np.negative(probit)) - second)
        return first - second + np.sign(probit) * reach

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        probit = special.ndtri(np.ravel(p)) * (-1 if upper else 1)
        spread = np.maximum(self.about(probit + 0.5) - self.about(probit - 0.5), 1e-300)
        limits = self.first.edges[0] - self.second.edges[-1], self.first.edges[-1] - self.second.edges[0]
        found = invert_near(
            lambda z, _: self._tail(z, upper), np.ravel(p), self.about(probit), spread, limits, rising=not upper
        )
        if (is_noise := abs(found) < 1e-8 * spread).any():  # as the median of two like groups is
            found[is_noise & (abs(self._tail(0.0, upper) - np.ravel(p)) < 1e-7)] = 0
        return found.reshape(np.shape(p))[()]

    @cached_property
    def landmarks(self) -> Array:
        return self.about(np.linspace(-4, 4, 7))

    def grid_points(self) -> Array:
        """Across each pair of peaks."""
        if not (self.first.belief.parameters and self.second.belief.parameters):
            tails = np.array([0.003, 0.997])
            first, second = (side.belief.quantile(tails).clip(-1e100, 1e100) for side in (self.first, self.second))
            even = np.linspace(first[0] - second[1], first[1] - second[0], 41)
            peaks = np.subtract.outer(*(np.array(side.belief.modes[:4]) for side in (self.first, self.second)))
            return np.concatenate((even, peaks.ravel(), self.about(np.linspace(-5, 5, 15))))
        return self.about(np.linspace(-5.5, 5.5, 15))

    @cached_property
    def turns(self) -> list[Turn]:
        """Two equal priors have their peak at 0, where the search's rounding noise would show as a figure."""
        return [turn._replace(at=0.0) if self._is_as_high_at_zero(turn.at) else turn for turn in _turns(self)]

    def _is_as_high_at_zero(self, at: float) -> bool:
        if not 0 < abs(at) < _NEAR_ZERO * self.sd:
            return False
        at_zero, there = self.logpdf(np.array([0, at]))
        return math.isclose(at_zero, there, abs_tol=_SAME_HEIGHT)


@dataclass(frozen=True, eq=False)
class Exponentiated(WithMoments):
    """A ratio, from the difference of two logarithms. Its moments are known by other means."""

    log: Distribution
    moments: tuple[float, float] = (math.nan, math.nan)

    heavy_tailed = True

    @property
    def support(self) -> tuple[float, float]:
        low, high = self.log.support
        return math.exp(low), math.exp(high) if high < 700 else math.inf

    @cached_property
    def breaks(self) -> list[float]:
        return [math.exp(at) for at in self.log.breaks if abs(at) < 700]

    @np.errstate(all="ignore")
    def logpdf(self, x: Floats) -> Array:
        at = np.log(np.clip(x, 1e-300, 1e300))
        return np.where(np.less(x, 0), -math.inf, self.log.logpdf(at) - at)[()]

    def cdf(self, x: Floats) -> Array:
        return self.log.cdf(special.xlogy(1, np.maximum(x, 0)))

    def sf(self, x: Floats) -> Array:
        return self.log.sf(special.xlogy(1, np.maximum(x, 0)))

    @np.errstate(over="ignore")
    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        return np.exp(self.log.quantile(p, upper=upper))

    def grid_points(self) -> Array:
        return np.exp(self.log.grid_points().clip(-600, 600))

    @cached_property
    def turns(self) -> list[Turn]:
        """The first and last stand for the ends of the range, where the convolution has no cells left."""
        return _turns(self)


def _turns(belief: Distribution) -> list[Turn]:
    """A density that is itself an integral is dear, and smooth only to about 1e-7, so the search is a light one."""
    grid = np.unique(np.append(belief.grid_points(), belief.breaks).clip(*belief.support))
    grid = grid[np.append(True, np.diff(grid) > 1e-5 * np.minimum(abs(grid[1:]), np.ptp(grid)))]
    if not (turns := find_turns(belief.logpdf, grid, belief.breaks, zoom=(9, 2), noise=1e-6)):
        return []
    first, *inner, last = turns
    low, high = belief.support
    return [
        first._replace(at=first.at if first.level else low, is_peak=first.is_peak and low > -math.inf),
        *inner,
        last._replace(at=last.at if last.level else high, is_peak=last.is_peak and high < math.inf),
    ]


def _hard_ends(belief: Distribution) -> list[float]:
    return [end for end in belief.support if math.isfinite(end) and belief.logpdf(end).max() > -math.inf]


@dataclass(frozen=True, eq=False)
class Shifted(Distribution):
    """A distribution with a density, less each of some values with their probabilities; or those less it."""

    smooth: Distribution
    values: Array
    probabilities: Array
    sign: int  # of the smooth one

    @cached_property
    def support(self) -> tuple[float, float]:
        ends = [self.sign * (end - value) for end in self.smooth.support for value in self.values[[0, -1]].tolist()]
        return min(ends), max(ends)

    @property
    def mean(self) -> Floats:
        return self.sign * (self.smooth.mean - self.probabilities @ self.values)

    @property
    def sd(self) -> Floats:
        spread = self.probabilities @ np.square(self.values - self.probabilities @ self.values)
        return np.sqrt(np.square(self.smooth.sd) + spread)

    @property
    def heavy_tailed(self) -> bool:
        return self.smooth.heavy_tailed

    @cached_property
    def breaks(self) -> list[float]:
        corners = np.subtract.outer(_hard_ends(self.smooth), self.values).ravel() * self.sign
        return np.unique(corners).tolist() if len(corners) < 100 else []

    def _at(self, x: Floats) -> Array:
        """With the values along the first axis, so that a stack keeps the last."""
        return np.add.outer(self.values, self.sign * np.atleast_1d(x))

    def _averaged(self, each: Array, x: Floats) -> Array:
        weights = np.moveaxis(np.atleast_2d(self.probabilities), -1, 0)
        total = (each * weights.reshape(len(weights), *[1] * (each.ndim - 2), -1)).sum(0)
        return total.reshape(np.shape(x))[()] if total.size == np.size(x) else total

    @np.errstate(all="ignore")
    def logpdf(self, x: Floats) -> Array:
        at, (low, high) = self._at(x), self.smooth.support
        return np.log(self._averaged(np.where((low <= at) & (at <= high), self.smooth.pdf(at), 0), x))

    def cdf(self, x: Floats) -> Array:
        return np.minimum(self._averaged((self.smooth.cdf if self.sign > 0 else self.smooth.sf)(self._at(x)), x), 1)

    def sf(self, x: Floats) -> Array:
        return np.minimum(self._averaged((self.smooth.sf if self.sign > 0 else self.smooth.cdf)(self._at(x)), x), 1)

    def quantile(self, p: Floats, *, upper: bool = False) -> Array:
        own = self.sign * self.smooth.quantile(p, upper=upper == (self.sign > 0))
        low, high = np.sort(-self.sign * self.values[[0, -1]])
        return invert(self.sf if upper else self.cdf, p, own + low, own + high, rising=not upper)
