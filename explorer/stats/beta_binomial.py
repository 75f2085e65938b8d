"""Tails of the beta-binomial. SciPy's cost O(k) for each value and lose the far upper tail."""

from functools import lru_cache

import numpy as np

from explorer.stats.distributions.beta import Beta, LogitBeta
from explorer.stats.numerics.arrays import Array, Floats

_LONGEST_TABLE = 1_000_000
_TERMS_PER_INTEGRAL = 20_000  # about where one integral becomes cheaper than the sum


def at_least(prior: Beta, successes: Floats, trials: Floats) -> Array:
    """P(X ≥ successes), exact to rounding far into the tail."""
    successes = np.clip(np.ceil(successes), 0, np.add(trials, 1))
    if not np.ndim(trials):
        if trials <= min(_LONGEST_TABLE, _TERMS_PER_INTEGRAL * np.size(successes)):
            return _table(float(prior.alpha), float(prior.beta), int(trials))[successes.astype(int)]
        return np.reshape([_integral(prior, k, float(trials)) for k in np.ravel(successes)], np.shape(successes))
    trials = np.asarray(trials, float)
    if len(trials) > 1 and (np.diff(trials) == 1).all() and np.isin(np.diff(successes), (0, 1)).all():
        return _walk(prior, successes, trials)
    return np.array([at_least(prior, k, n) for k, n in zip(successes, trials, strict=True)])


@lru_cache(maxsize=8)
def _table(alpha: float, beta: float, trials: int) -> Array:
    k = np.arange(trials, dtype=float)
    log_ratios = np.log((trials - k) * (alpha + k) / ((k + 1) * (beta + (trials - k - 1))))
    logs = np.append(0, np.cumsum(log_ratios))
    tails = np.cumsum(np.exp(logs - logs.max())[::-1])[::-1]
    return np.append(tails / tails[0], 0)


def _integral(prior: Beta, successes: float, trials: float) -> float:
    """X ≥ k exactly when a Beta(k, n-k+1) falls below the parameter.

    On the logit scale, the narrower density times the other's tail is smooth and log-concave,
    so once its peak is found the trapezoid rule converges geometrically.
    """
    if not 0 < successes <= trials:
        return float(successes <= 0)
    parameter, order = LogitBeta(prior.alpha, prior.beta), LogitBeta(successes, trials - successes + 1)
    narrow, tail = (order, parameter.sf) if order.sd < parameter.sd else (parameter, order.cdf)
    low, high = narrow.mean - 40 * narrow.sd, narrow.mean + 40 * narrow.sd
    for points in (41, 161 if narrow.sd > 0.1 else 49):
        z = np.linspace(low, high, points)
        values = narrow.pdf(z) * tail(z)
        kept = np.flatnonzero(values >= 1e-16 * values.max())
        low, high = z[max(int(kept[0]) - 1, 0)], z[min(int(kept[-1]) + 1, points - 1)]
    return min(float(values.sum() * (z[1] - z[0])), 1.0)


def _walk(prior: Beta, successes: Array, trials: Array) -> Array:
    """Along consecutive study sizes, each tail differs from the one before by a single term."""
    a, b = prior.alpha, prior.beta
    raised = np.diff(successes) == 1
    n = trials[:-1]
    k = np.where(raised, successes[:-1], successes[:-1] - 1)
    possible = (k >= 0) & (k <= n)
    k = np.clip(k, 0, n)
    posterior = Beta(a + k, b + (n - k))
    at = np.minimum(posterior.mean, 1 - 1e-16)
    log_chance = Beta(k + 1, n - k + 1).logpdf(at) - np.log1p(n) + prior.logpdf(at) - posterior.logpdf(at)
    change = np.exp(log_chance) * possible * np.where(raised, -(b + (n - k)), a + k) / (a + b + n)
    return np.clip(at_least(prior, successes[0], trials[0]) + np.append(0, np.cumsum(change)), 0, 1)
