"""What earlier studies predict for a new one, when each has its own true value. By quadrature.

On a link scale z, the studies' values are Normal(mu, tau). mu has a normal prior and tau a half-normal one.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property
from scipy import special

from explorer.base.errors import InputError
from explorer.base.pacing import checkpoint
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.numerics.arrays import Array

_TAUS, _POINTS = 24, 161
_STEPS = np.linspace(-3, 3, 41)
_MUS, _MU_WIDTHS = _STEPS * (1 + _STEPS**2 / 6), (1 + _STEPS**2 / 2) * (_STEPS[1] - _STEPS[0])  # in SDs
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(9)
_NEGLIGIBLE = 26.0  # in log density
_MOST_STEPS = 200
_LARGEST_LOG = 1e13  # beyond it, rounding hides the differences that matter
TOO_FAR = "These studies are too far apart for their precision, or too far from the overall mean's prior."


@dataclass(frozen=True)
class Link:
    """A study's log likelihood is result × z − size × cumulant(z)."""

    name: str
    cumulant: Callable[[Array], Array]
    value: Callable[[Array], Array]  # its slope, which is the parameter
    variance: Callable[[Array], Array]  # and that one's
    start: Callable[[Array, Array], Array]  # z near a study's estimate
    matching: Callable[[Array, Array], Parametric]  # the conjugate distributions with these means and variances
    widest: Callable[[Array], Array]  # the greatest variance, at each mean, of those whose density is finite
    ends: tuple[float, float]  # of z, within which floats can tell the values apart
    stride: float = 2.0  # Newton's longest safe step


def _beta(mean: Array, variance: Array) -> Beta:
    size = np.maximum(mean * (1 - mean) / variance - 1, 1e-3)
    return Beta(np.maximum(mean * size, 1e-4), np.maximum((1 - mean) * size, 1e-4))


LOGIT_LINK = Link(
    "logit",
    lambda z: np.maximum(z, 0) + np.log1p(np.exp(-abs(z))),
    special.expit,
    lambda z: special.expit(z) * special.expit(-z),
    lambda result, size: np.log((result + 0.5) / (size - result + 0.5)),
    _beta,
    lambda mean: mean * (1 - mean) / (1 + 1 / np.minimum(mean, 1 - mean)),
    (-200, 33),
)
LOG_LINK = Link(
    "log",
    np.exp,
    np.exp,
    np.exp,
    lambda result, size: np.log((result + 0.5) / size),
    lambda mean, variance: Gamma(mean**2 / variance, mean / variance),
    np.square,
    (-200, 100),
)
IDENTITY_LINK = Link(
    "natural",
    lambda z: z * z / 2,
    np.asarray,
    np.ones_like,
    np.divide,
    lambda mean, variance: Normal(mean, np.sqrt(variance)),
    lambda mean: mean + math.inf,
    (-math.inf, math.inf),
    math.inf,
)


@dataclass(frozen=True)
class Tabled:
    """A density at rising points `z`, and the share of the probability that each point stands for."""

    z: Array
    density: Array
    shares: Array

    @cached_property
    def below(self) -> Array:
        """The trapezium rule with its end correction, as the points are evenly spaced on their own scale."""
        return np.maximum.accumulate(np.cumsum(self.shares) - self.shares / 2 - np.gradient(self.shares) / 12)


@dataclass(frozen=True)
class Prediction:
    new: Tabled  # the true value in a new study
    overall: Tabled  # mu
    taus: Array
    tau_shares: Array


@dataclass(frozen=True)
class MetaAnalysis:
    link: Link
    results: Array
    sizes: Array
    heterogeneity: float  # the scale of tau's prior
    overall: tuple[float, float]  # the mean and SD of mu's

    @np.errstate(over="ignore", under="ignore")
    def predict(self) -> Prediction:
        taus, widths = self._tau_nodes()
        centre, spread, z, _ = self._modes(taus)
        mus = centre[:, None] + spread[:, None] * _MUS
        logs = self._log_marginals(mus, taus, z).sum(-1) + self._log_priors(mus, taus[:, None])
        weights = np.exp(logs - logs.max()) * _MU_WIDTHS * (spread * widths)[:, None]
        weights /= weights.sum()
        new, overall = (self._spread_out(mus, spread, each, weights) for each in (taus, 0 * taus))
        return Prediction(new, overall, taus, weights.sum(1))

    @property
    def surprise(self) -> float:
        """How many SDs the studies' average is from what mu's prior expects, roughly. It is 0 under a flat prior."""
        mean, sd = self.overall
        estimates = self.link.start(self.results, self.sizes)
        variances = 1 / self._slopes(estimates)[1] + self.heterogeneity**2
        average = np.average(estimates, weights=1 / variances)
        return float(abs(average - mean) / math.hypot(sd, np.sum(1 / variances) ** -0.5))

    def _log_priors(self, mu: Array, tau: Array) -> Array:
        mean, sd = self.overall
        return -(np.square((mu - mean) / sd) + np.square(tau / (self.heterogeneity or 1))) / 2

    def _log_likelihoods(self, z: Array) -> Array:
        return self.results * z - self.sizes * self.link.cumulant(z)

    def _slopes(self, z: Array) -> tuple[Array, Array]:
        return self.results - self.sizes * self.link.value(z), self.sizes * self.link.variance(z)

    def _modes(self, taus: Array) -> tuple[Array, Array, Array, Array]:
        """For each tau: the most likely mu and its SD, the studies' values, and Laplace's log density of tau."""
        (mean, sd), variance = self.overall, np.square(taus)[:, None]
        z = self.link.start(self.results, self.sizes) + 0 * variance
        for _ in range(_MOST_STEPS):
            checkpoint()
            slope, curve = self._slopes(z)
            kept = 1 / (1 + curve * variance)
            precision = sd**-2 + (curve * kept).sum(1)
            mu = (mean * sd**-2 + ((curve * z + slope) * kept).sum(1)) / precision
            pull = (curve * (z - mu[:, None]) + slope) * kept
            step = mu[:, None] + variance * pull - z
            z = z + step.clip(-self.link.stride, self.link.stride)
            if (np.square(step) * (curve + precision[:, None])).max() < 1e-4:
                break
        each = self._log_likelihoods(z) - variance * pull**2 / 2 + np.log(kept) / 2
        return mu, precision**-0.5, z, each.sum(1) + self._log_priors(mu, taus) - np.log(precision) / 2

    def _tau_nodes(self) -> tuple[Array, Array]:
        """Over the range that matters, which is far out in the prior's tail if the studies insist."""
        if not self.heterogeneity:
            return np.zeros(1), np.ones(1)
        estimates = self.link.start(self.results, self.sizes)
        finest = min(self.heterogeneity, float(self._slopes(estimates)[1].max() + 1e-300) ** -0.5) / 2
        apart = max(float(np.ptp(estimates)), abs(estimates[0] - self.overall[0]) * math.isfinite(self.overall[1]))
        low, high = 0.0, math.asinh((9 * self.heterogeneity + apart) / finest)
        for _ in range(8):
            steps = np.linspace(low, high, _TAUS + 1)
            logs = self._modes(finest * np.sinh(steps))[3] + np.log(np.cosh(steps))
            if not abs(logs.max()) < _LARGEST_LOG:
                raise InputError(TOO_FAR)
            first, last = np.flatnonzero(logs > logs.max() - _NEGLIGIBLE)[[0, -1]]
            low, high = steps[max(first - 1, 0)], steps[min(last + 1, _TAUS)]
            if last - first > _TAUS / 3:
                break
        steps = low + (high - low) * (np.arange(_TAUS) + 0.5) / _TAUS
        return finest * np.sinh(steps), np.cosh(steps)

    def _log_marginals(self, mus: Array, taus: Array, near: Array) -> Array:
        """Of each study at each tau and mu, by Gauss–Hermite about its own mode. z is mu + tau × u."""
        mu, tau = mus[..., None], taus[:, None, None]
        slope, curve = self._slopes(near[:, None])
        u = tau * (curve * (near[:, None] - mu) + slope) / (1 + curve * tau**2)
        longest = self.link.stride / np.maximum(tau, 1e-100)
        for _ in range(_MOST_STEPS):
            checkpoint()
            slope, curve = self._slopes((mu + tau * u).clip(*self.link.ends))
            precision = 1 + curve * tau**2
            step = (tau * slope - u) / precision
            u = u + step.clip(-longest, longest)
            if (np.square(step) * precision).max() < 1e-2:
                break
        width = precision**-0.5
        at = u + width * _NODES[:, None, None, None]
        terms = self._log_likelihoods(mu + tau * at) + (_NODES[:, None, None, None] ** 2 - at * at) / 2
        top = np.maximum(terms.max(0), -1e300)
        return top + np.log(np.tensordot(_WEIGHTS, np.exp(terms - top), 1) * width + 1e-300)

    def _spread_out(self, mus: Array, spread: Array, taus: Array, weights: Array) -> Tabled:
        """The sum of a normal curve for each node, on points that are closest where it is sharpest."""
        by_tau = weights.sum(1) + 1e-300
        means = (weights * mus).sum(1) / by_tau
        variances = (weights * np.square(mus - means[:, None])).sum(1) / by_tau
        # Curves narrower than the gaps between nodes are widened, and drawn together to keep the variance.
        added = np.maximum(np.square(0.8 * spread[:, None] * _MU_WIDTHS) - np.square(taus)[:, None], 0)
        shrink = np.sqrt(np.maximum(1 - (weights * added).sum(1) / by_tau / (variances + 1e-300), 0))
        used = weights > 1e-13
        centres = (means[:, None] + (mus - means[:, None]) * shrink[:, None])[used]
        sds, weights = np.sqrt(np.square(taus)[:, None] + added)[used], weights[used]
        reach = sds * np.sqrt(2 * np.log(np.maximum(weights * 1e11, 1)))
        middle, core = float(weights @ centres), 1 / float(by_tau @ (variances + taus**2 + 1e-300) ** -0.5)
        low, high = np.clip([(centres - reach).min(), (centres + reach).max()], *self.link.ends)
        steps = np.linspace(math.asinh((low - middle) / core), math.asinh((high - middle) / core), _POINTS)
        z = middle + core * np.sinh(steps)
        density = np.exp(np.square((z[:, None] - centres) / sds) / -2) @ (weights / sds) / math.sqrt(2 * math.pi)
        shares = density * np.cosh(steps)
        return Tabled(z, density, shares / shares.sum())
