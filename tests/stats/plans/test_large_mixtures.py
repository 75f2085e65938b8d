"""Plans under pools and rare-event mixtures, against SciPy's distributions summed over components and results."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

from explorer.families import FAMILIES
from explorer.scenario import link
from explorer.scenario.planning import Plan
from explorer.stats import beta_binomial
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.normal import Normal
from tests.designs import one_group, smallest

BETA, GAMMA, NORMAL, WAITS = (FAMILIES[name].model for name in ("beta", "gamma", "normal", "exponential"))


def pool(count, least=2, most=30):
    rng = np.random.default_rng(count)
    first = np.exp(rng.uniform(np.log(least), np.log(most), count))
    return rng.dirichlet(np.ones(count)), first, first * rng.uniform(0.7, 4, count)


def counted(model, a, b, k, n):
    """Each component's chance of the count, and its posterior."""
    if model is BETA:
        return stats.betabinom.pmf(k, n, a, b), stats.beta(a + k, b + n - k)
    return stats.nbinom.pmf(k, a, b / (b + n)), stats.gamma(a + k, scale=1 / (b + n))


@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize("shapes", [(2, 30), (0.05, 3), (300, 30_000), (1e8, 1e9)])
@pytest.mark.parametrize("model", [BETA, GAMMA])
def test_a_pools_counts_match_enumeration(model, shapes, above):
    w, a, b = pool(30, *shapes)
    prior, sizes = Mixture(w, model.kind(a, b)), np.array([20, 57, 200])
    study = one_group(model, prior, prior, Conclusion(0.36, above, 0.8))
    for n, critical, assurance in zip(sizes, study.critical(sizes), study.chances(sizes), strict=True):
        k = np.arange(n + 1 if model is BETA else 60 * n if shapes[0] < 1 else 3 * n + 30)
        chances, after = counted(model, a, b, k[:, None], n)
        holds = (chances * (after.sf if above else after.cdf)(0.36)) @ w >= 0.8 * (chances @ w)
        seen = chances @ w > 1e-200
        assert (holds == (k >= critical if above else k <= critical))[seen].all()
        unconvinced, convinced = (chances @ w)[~holds].sum(), (chances @ w)[holds].sum()
        assert assurance == approx(1 - unconvinced if above else convinced, abs=1e-6 if shapes[0] < 1e8 else 1e-4)


def test_a_tie_still_counts_under_a_pool():
    shapes = np.arange(2.0, 12)
    prior = Mixture(np.full(10, 0.1), Beta(shapes, shapes[::-1]))
    sizes = np.arange(2, 200, 2)
    assert (one_group(BETA, prior, prior, Conclusion(0.5, True, 0.5)).critical(sizes) == sizes / 2).all()


@pytest.mark.parametrize("sigma", [2, 1e5])
def test_a_pools_convincing_mean(sigma):
    w, means, _ = pool(80)
    sds = np.linspace(1, 4, 80)
    prior, sizes = Mixture(w, Normal(means, sds)), np.array([1, 40])
    study = one_group(NORMAL, prior, prior, Conclusion(12, True, 0.9), sigma)
    for n, critical, assurance in zip(sizes, study.critical(sizes), study.chances(sizes), strict=True):
        variances = sds**2 + sigma**2 / n
        predicted = stats.norm(means, variances**0.5)
        after = stats.norm(means + (critical - means) * sds**2 / variances, sds * sigma / (n * variances) ** 0.5)
        assert special.softmax(np.log(w) + predicted.logpdf(critical)) @ after.sf(12) == approx(0.9, abs=1e-6)
        assert assurance == approx(w @ predicted.sf(critical), abs=1e-6)


@pytest.mark.parametrize("count", [10, 80])
@pytest.mark.parametrize("model", [BETA, GAMMA])
def test_a_pools_expected_width_matches_enumeration(model, count):
    w, a, b = pool(count)
    n, expected = 12, 0
    for k in range(n + 1 if model is BETA else 120):
        chances, after = counted(model, a, b, k, n)
        shares = w * chances / (w @ chances)
        low, high = (
            optimize.brentq(lambda x, p, s, d: s @ d.cdf(x) - p, 0, 50, (p, shares, after)) for p in (0.05, 0.95)
        )
        expected += w @ chances * (high - low)
    prior = Mixture(w, model.kind(a, b))
    assert one_group(model, prior, prior, Conclusion(0.3, True, 0.9)).expected_widths([n], 0.9) == approx(
        [expected], 2e-5
    )


@pytest.mark.parametrize(("a", "b"), [(2, 40_000), (40_000, 0.5), (0.5, 0.5), (3e4, 7e4), (0.2, 3)])
def test_tails_from_a_table_that_leaves_out_what_underflows(a, b):
    n = 100_000
    expected = np.append(stats.betabinom.pmf(np.arange(n, -1, -1), n, a, b).cumsum()[::-1], 0)
    found = beta_binomial.at_least(Beta(a, b), np.arange(n + 2), n)
    is_close = abs(found - expected) <= np.maximum(1e-8 * expected, 1e-300)  # `approx` would take them one at a time.
    assert is_close.all(), np.flatnonzero(~is_close)


@pytest.mark.parametrize(("a", "b", "rate"), [(2, 40_000, 1e-4), (40_000, 2, 1 - 1e-4), (3, 7, 0.35)])
@pytest.mark.parametrize("step", [1, 7, 900, 30_000])
def test_tails_along_a_curve(a, b, rate, step):
    trials = 5000 + step * np.arange(6.0)
    successes = np.ceil(rate * trials)
    expected = [stats.betabinom.pmf(np.arange(k, n + 1), n, a, b).sum() for k, n in zip(successes, trials, strict=True)]
    assert beta_binomial.at_least(Beta(a, b), successes, trials) == approx(expected, abs=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize(("above", "threshold", "target"), [(True, 6e-4, 0.6), (False, 2.5e-3, 0.62)])
def test_the_smallest_study_on_long_teeth(above, threshold, target):
    w, a, b = np.array([0.3, 0.7]), np.array([1.0, 3]), np.array([900.0, 1500])
    n, k = np.arange(1, 12_000)[:, None, None], np.arange(40)[:, None]
    chances, after = counted(BETA, a, b, k, np.maximum(n, 40))
    holds = (chances * (after.sf if above else after.cdf)(threshold)) @ w >= 0.9 * (chances @ w)
    reached = (1 - (chances @ w * ~holds).sum(1) if above else (chances @ w * holds).sum(1)) >= target
    for mirrored in (False, True):
        prior = Mixture(w, Beta(b, a) if mirrored else Beta(a, b))
        conclusion = Conclusion(1 - threshold if mirrored else threshold, above != mirrored, 0.9)
        found = smallest(one_group(BETA, prior, prior, conclusion), target)
        assert (found.first, found.steady) == (reached.argmax() + 1, np.flatnonzero(~reached)[-1] + 2), mirrored
        assert 300 < found.first < found.steady, mirrored


@pytest.mark.slow
def test_memory_does_not_grow_with_sizes_times_components():
    rare = Mixture(np.full(4, 0.25), Beta(np.array([2, 3, 1, 5]), np.array([4e4, 6e4, 3e4, 9e4])))
    w, a, b = pool(500)
    many = Mixture(w, Beta(a, b))
    tracemalloc.start()
    smallest(one_group(BETA, rare, rare, Conclusion(2e-5, True, 0.9)), 0.7)
    one_group(BETA, many, many, Conclusion(0.3, True, 0.9)).expected_widths([100, 200, 300, 400], 0.95)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6


def test_the_expected_width_under_components_far_apart_is_the_sum_over_every_result():
    size, parts = 1500, ((0.37, 3, 600), (0.63, 400, 500))
    results, wanted = np.arange(size + 1), 0
    for weight, alpha, beta in parts:  # each result leaves all the weight on one of them
        low, high = stats.beta.ppf([[0.025], [0.975]], alpha + results, beta + size - results)
        wanted += weight * stats.betabinom.pmf(results, size, alpha, beta) @ (high - low)
    study = Plan(link.parse("mixture=0.37:3:600,0.63:400:500&width=0.1")).design
    assert study.expected_widths([size], 0.95)[0] == approx(wanted, rel=1e-4)
