"""Tails of the beta-binomial. SciPy's cost O(k) for each value and lose the far upper tail."""

import math
from functools import lru_cache

import numpy as np

from explorer.base.pacing import checkpoint
from explorer.stats.distributions.beta import Beta, LogitBeta
from explorer.stats.numerics.arrays import Array, Floats, Integers

_LONGEST_TABLE = 1_000_000
_TERMS_PER_INTEGRAL = 20_000  # about where one integral becomes cheaper than the sum
_STEPS_PER_INTEGRAL = 2000  # the same for a walk, against integrals that are done together
_LONGEST_WALK = 200_000
_UNDERFLOW = -745.0
_NORMAL_REACH = 39  # SDs, at which a normal density underflows


def at_least(prior: Beta, successes: Floats, trials: Floats) -> Array:
    """P(X ≥ successes), exact to rounding far into the tail. A stack of priors runs along the last axis."""
    successes = np.clip(np.ceil(successes), 0, np.add(trials, 1))
    most = min(_LONGEST_TABLE / np.size(prior.alpha), _TERMS_PER_INTEGRAL * np.size(successes))
    if np.size(trials) == 1 and np.max(trials) <= most:
        tails, starts, firsts, lasts = _tables(
            tuple(np.ravel(prior.alpha)), tuple(np.ravel(prior.beta)), int(np.max(trials))
        )
        found = tails[starts + successes.astype(int).clip(firsts, lasts) - firsts]
        return found if np.ndim(prior.alpha) else found.reshape(successes.shape)[()]
    if np.ndim(prior.alpha):
        shapes = np.broadcast(prior.alpha, prior.beta)
        return np.stack([at_least(Beta(*each), successes[..., 0], np.asarray(trials)[..., 0]) for each in shapes], -1)
    failures = np.asarray(trials - successes + 1)  # so many would rule it out
    tails, open_ = np.array(successes <= 0, float), (successes > 0) & (failures > 0)
    if open_.any():
        counts = np.array((np.asarray(successes)[open_], failures[open_]))
        steps = np.diff(counts)
        is_path = (steps >= 0).all() and 0 < steps.sum() <= min(_STEPS_PER_INTEGRAL * steps.shape[1], _LONGEST_WALK)
        tails[open_] = _walk(prior, *counts) if is_path and np.ndim(trials) else _integrals(prior, *counts)
    return tails[()]


@lru_cache(maxsize=8)
def _tables(
    alphas: tuple[float, ...], betas: tuple[float, ...], trials: int
) -> tuple[Array, Integers, Integers, Integers]:
    """End to end; with where each starts, and its first and last count."""
    firsts, tables = zip(*(_table(alpha, beta, trials) for alpha, beta in zip(alphas, betas, strict=True)), strict=True)
    lengths = np.array([len(table) for table in tables])
    return np.concatenate(tables), lengths.cumsum() - lengths, np.array(firsts), np.array(firsts) + lengths - 1


def _table(alpha: float, beta: float, trials: int) -> tuple[int, Array]:
    """The first count whose chance does not underflow, and the tails from there until they are 0."""
    total = alpha + beta
    sd = math.sqrt(trials * alpha * beta * (total + trials) / (total + 1)) / total
    mean, reach = int(trials * alpha / total), 4000 + int(_NORMAL_REACH * sd)
    while True:
        checkpoint()
        first, last = max(mean - reach, 0), min(mean + reach, trials)
        k = np.arange(first, last, dtype=float)
        log_ratios = np.log((trials - k) * (alpha + k) / ((k + 1) * (beta + (trials - k - 1))))
        logs = np.append(0, np.cumsum(log_ratios))
        logs -= logs.max()
        highest = max(logs[0] if first else _UNDERFLOW, logs[-1] if last < trials else _UNDERFLOW)
        if highest <= _UNDERFLOW:
            break
        reach = int(reach * max(2, 1.2 * _UNDERFLOW / min(highest, -1)))
    low, high = np.flatnonzero(logs > _UNDERFLOW)[[0, -1]]
    sums = np.cumsum(np.exp(logs[low : high + 1])[::-1])[::-1]
    return first + int(low), np.append(sums / sums[0], 0)


def _integrals(prior: Beta, successes: Array, failures: Array) -> Array:
    """The successes come before the failures exactly when a Beta(successes, failures) falls below the parameter.

    On the logit scale, the narrower density times the other's tail is smooth and log-concave,
    so once its peak is found the trapezoid rule converges geometrically.
    """
    own = np.array([[prior.alpha], [prior.beta]])
    is_sharp = LogitBeta(successes, failures).sd < LogitBeta(prior.alpha, prior.beta).sd
    narrow = LogitBeta(*np.where(is_sharp, (failures, successes), own))  # mirrored, so that either needs a lower tail
    wide = LogitBeta(*np.where(is_sharp, own[::-1], (successes, failures)))
    low, high = narrow.mean - 40 * narrow.sd, narrow.mean + 40 * narrow.sd
    members = np.arange(len(successes))
    for points in (41, 161 if np.max(narrow.sd) > 0.1 else 49):
        z = np.linspace(low, high, points)
        values = narrow.pdf(z) * wide.cdf(z)
        kept = values >= 1e-16 * values.max(0)
        first, last = kept.argmax(0), points - 1 - kept[::-1].argmax(0)
        low, high = z[np.maximum(first - 1, 0), members], z[np.minimum(last + 1, points - 1), members]
    return np.minimum(values.sum(0) * (z[1] - z[0]), 1.0)


def _walk(prior: Beta, successes: Array, failures: Array) -> Array:
    """With one more success or failure, the tail changes by a single term, and that term by a simple ratio."""
    a, b, s, f = prior.alpha, prior.beta, successes[0], failures[0]
    runs = np.column_stack((np.diff(successes), np.diff(failures))).astype(int)
    raised = np.tile((True, False), len(runs)).repeat(runs.ravel())
    total, hits = s + f + np.arange(len(raised)), s + raised.cumsum() - raised
    count = np.where(raised, hits, total - hits)
    log_ratios = np.log((np.where(raised, a, b) + count) * total / ((a + b + total) * count))
    posterior = Beta(a + s, b + f)
    at = min(posterior.mean, 1 - 1e-16)
    first = Beta(s, f).logpdf(at) + prior.logpdf(at) - posterior.logpdf(at) + np.log(at * (1 - at))
    changes = np.exp(first + np.append(0, log_ratios[:-1].cumsum())) / np.where(raised, -count, count)
    moved = np.append(0, changes.cumsum())[(successes + failures - s - f).astype(int)]
    return np.clip(at_least(prior, s, s + f - 1) + moved, 0, 1)
