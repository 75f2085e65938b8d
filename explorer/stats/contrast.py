"""How one group's parameter compares with another's: their difference, their ratio, or the ratio of their odds."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.base.errors import InputError
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.beta import Beta, BetaPrime
from explorer.stats.distributions.difference import Difference, Exponentiated, Shifted, Side
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.gamma import Gamma, InverseGamma
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.numerics.arrays import Array, Floats
from explorer.stats.numerics.quadrature import BEYOND_REACH
from explorer.stats.scales import LOG, LOGIT, Scale

_MOST_PAIRS = 50_000
Moments = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Contrast:
    """A difference on `scale`; unless that is the natural one, its exponential. `at_zero` is the scale on which
    two values are compared with no margin, where those within 1e-16 of an end can still be told apart."""

    name: str
    label: str
    formula: str  # {0} and {1} are the groups
    scale: Scale
    at_zero: Scale

    @property
    def is_ratio(self) -> bool:
        return not self.scale.is_natural

    @property
    def no_effect(self) -> float:
        return float(self.is_ratio)

    @property
    def support(self) -> tuple[float, float]:
        low, high = self.scale.kind.support
        return (0.0, math.inf) if self.is_ratio else (low - high, high - low)

    def between(self, first: float, second: float) -> float:
        gap = self.scale.point(first) - self.scale.point(second)
        return math.exp(min(gap, 700)) if self.is_ratio else gap

    def opposite(self, value: float) -> float:
        """Return the contrast of the second group to the first, where that of the first to the second is `value`."""
        return 1 / value if self.is_ratio else -value

    def first_at(self, value: float, second: Floats) -> Array:
        """The first group's parameter, where the contrast has this value. It may be impossible."""
        with np.errstate(all="ignore"):
            return self.scale.inverse(self.scale.transform(np.asarray(second)) + self.gap(value))

    def of(self, first: Distribution, second: Distribution) -> Distribution:
        """Both must be proper."""
        parts = [(float(p * q), self._of_parts(a, b)) for p, a in _parts(first) for q, b in _parts(second)]
        return Mixture.nested(parts) if len(parts) > 1 else parts[0][1]

    def probability(self, conclusion: Conclusion, first: Distribution, second: Distribution) -> Array:
        """Of the contrast being beyond the threshold. Either may be a stack."""
        gap = self.gap(conclusion.threshold)
        scale = self.scale if gap else self.at_zero
        total: Array = np.zeros(())
        for p, a in _parts(first):
            for q, b in _parts(second):
                if isinstance(a, Discrete) and isinstance(b, Discrete):
                    beyond = _pairs(a, b, self.scale if gap else None) - gap
                    is_beyond = beyond > 1e-12 if conclusion.above else beyond < -1e-12
                    found = ((a.probabilities @ is_beyond) * b.probabilities).sum(-1)
                else:
                    found = Conclusion(gap, conclusion.above, 0).probability(_gap_between(a, b, scale))
                total = total + p * q * found
        if np.isnan(total).any():
            raise InputError(BEYOND_REACH)
        return np.minimum(total, 1)

    def in_logs(self, ratio: Distribution) -> Distribution:
        """One that `of` gave."""
        if isinstance(ratio, Mixture):
            return Mixture.nested((weight, self.in_logs(part)) for weight, part in ratio.components)
        return ratio.log if isinstance(ratio, Exponentiated) else LOG.view(ratio)

    def gap(self, value: float) -> float:
        """Return the difference on `scale` at which the contrast has this value."""
        return math.log(value) if self.is_ratio else value

    def _of_parts(self, first: Distribution, second: Distribution) -> Distribution:
        for belief in (first, second) if self.is_ratio else ():
            if not np.isfinite(self.scale.view(belief).atoms.values[belief.atoms.probabilities > 0]).all():
                raise InputError(
                    f"The {self.label.lower()} is undefined where a group's value is exactly at an end of its range. "
                    "Use the difference, or take that value out of the prior."
                )
        if isinstance(first, Discrete) and isinstance(second, Discrete):
            logs, gaps = np.add.outer(first.logs, second.logs), _pairs(first, second, self.scale)
            gaps = gaps[logs > -math.inf]
            rounded = [float(f"{value:.11g}") for value in (np.exp(gaps) if self.is_ratio else gaps.round(13)).tolist()]
            values, places = np.unique(rounded, return_inverse=True)
            return Discrete.of(values.tolist(), np.bincount(places, np.exp(logs[logs > -math.inf])).tolist())
        gap = _gap_between(first, second, self.scale)
        if not self.is_ratio:
            return gap
        (top, top_sd), (bottom, bottom_sd) = self._moments(first, 1), self._moments(second, -1)
        if math.isinf(top * bottom):
            return Exponentiated(gap, (math.inf, math.inf))
        return Exponentiated(gap, (top * bottom, math.hypot(top_sd * bottom, bottom_sd * top, top_sd * bottom_sd)))

    def _moments(self, belief: Distribution, power: int) -> Moments:
        """Of the parameter or its odds, or with a `power` of -1 of their reciprocal."""
        if belief.is_mixture:
            weights, parts = zip(*belief.active.components, strict=True)
            means, sds = np.array([self._moments(part, power) for part in parts]).T
            if not np.isfinite(sds).all():
                return float(weights @ means), math.inf
            return float(weights @ means), math.sqrt(weights @ (sds**2 + (means - weights @ means) ** 2))
        belief, is_odds = belief.components[0][1], self.scale is LOGIT
        if power > 0 and not is_odds:
            return float(belief.mean), float(belief.sd)
        if isinstance(belief, Beta | Gamma):
            first, second = belief.parameters.values()
            shapes = (first, second)[:: power if isinstance(belief, Beta) else 1]
            closed = (BetaPrime if isinstance(belief, Beta) else InverseGamma)(*shapes)
            # The reciprocal of a probability is one more than the odds against it.
            return float(closed.mean) + (isinstance(belief, Beta) and not is_odds), float(closed.sd)

        def of(x: Array) -> Array:
            return (x / (1 - x) if is_odds else x) ** power

        return _discrete_moments(belief, of) if belief.has_atoms else belief.quadrature.moments(of)


def _discrete_moments(belief: Distribution, of: Callable[[Array], Array]) -> Moments:
    values, probabilities = (each[belief.atoms.probabilities > 0] for each in belief.atoms)
    mean = float(probabilities @ of(values))
    return mean, math.sqrt(probabilities @ (of(values) - mean) ** 2)


def _parts(belief: Distribution) -> list[tuple[Floats, Distribution]]:
    """Its atoms and its density, as far as it has each, with their shares."""
    if not isinstance(belief, Mixture):
        return [(1.0, belief)]
    if belief.weights.ndim > 1:  # a stack with atoms has been split so already
        members = getattr(belief.stack, "members", ())
        return list(zip(belief.weights.T, members, strict=True)) if members else [(1.0, belief)]
    values, probabilities = belief.atoms
    if not len(values):
        return [(1.0, belief.active)]
    share, points = float(probabilities.sum()), Discrete.of(values.tolist(), probabilities.tolist())
    return [(share, points), (1 - share, smooth)] if (smooth := belief.continuous) and share < 1 else [(1.0, points)]


@np.errstate(all="ignore")
def _pairs(first: Discrete, second: Discrete, scale: Scale | None) -> Array:
    if len(first.values) * len(second.values) > _MOST_PAIRS:
        raise InputError(f"Two discrete priors can have at most {_MOST_PAIRS:,} pairs of values. Use a coarser grid.")
    return np.subtract.outer(*(scale.transform(each.values) if scale else each.values for each in (first, second)))


def _gap_between(first: Distribution, second: Distribution, scale: Scale) -> Distribution:
    if isinstance(first, Discrete) or isinstance(second, Discrete):
        points, smooth, sign = (second, first, 1) if isinstance(second, Discrete) else (first, second, -1)
        assert isinstance(points, Discrete)
        kept = np.atleast_2d(points.probabilities).any(0) | ~points.probabilities.any()  # if the data are impossible
        with np.errstate(divide="ignore"):
            values = scale.transform(points.values[kept]).clip(-1e150, 1e150)
        return Shifted(scale.view(smooth), values, points.probabilities[..., kept], sign)
    return Difference(Side(scale.view(first)), Side(scale.view(second)))


def contrasts(natural: Scale, log: Scale | None = None, logit: Scale | None = None) -> tuple[Contrast, ...]:
    """Those that a parameter with these scales has."""
    at_zero = logit or log or natural
    found = [Contrast("difference", "Difference", "{0} − {1}", natural, at_zero)]
    found += [Contrast("ratio", "Ratio", "{0} / {1}", log, at_zero)] if log else []
    found += [Contrast("odds", "Odds ratio", "{0} to {1}", logit, at_zero)] if logit else []
    return tuple(found)
