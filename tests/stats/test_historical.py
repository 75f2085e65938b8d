"""The prior from earlier studies and the ELIR sample size, against published figures and plain integration."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import linalg, special, stats

import explorer
from explorer import Beta, Gamma, InputError, Mixture, Normal, from_studies

# The eight placebo arms of RBesT's vignette (Baeten and others, The Lancet, 2013).
TRIALS = {"successes": [23, 12, 19, 9, 39, 6, 9, 10], "trials": [107, 44, 51, 39, 139, 20, 78, 35]}
MAP = [(0.6167463, Beta(19.1916387, 57.7779318)), (0.3832537, Beta(3.5278745, 9.373598))]


def on_a_grid(log_likelihoods, z, heterogeneity, overall):
    """The probability of each z in a new study, with every integral a plain sum."""
    likelihoods, total = np.exp(log_likelihoods - log_likelihoods.max(0)), 0
    for tau in heterogeneity * (np.arange(90) + 0.5) / 12:
        kernel = stats.norm.pdf(z - z[0], 0, tau)
        kernel = linalg.toeplitz(kernel / (2 * kernel.sum() - kernel[0]))
        weights = (kernel @ likelihoods).prod(1) * stats.norm.pdf(z, *overall) * stats.norm.pdf(tau, 0, heterogeneity)
        total = total + kernel @ weights
    return total / total.sum()


def assert_describes(found, values, probabilities):
    mean = probabilities @ values
    sd = math.sqrt(probabilities @ (values - mean) ** 2)
    assert (found.mean, found.sd, found.prior.mean, found.prior.sd) == approx((mean, sd, mean, sd), rel=0.01)
    below = probabilities.cumsum() - probabilities / 2
    assert abs(found.prior.cdf(values) - below).max() == approx(found.fit_miss, abs=0.003)
    assert found.fit_miss < 0.03


def test_the_published_case():
    found = from_studies(**TRIALS)
    assert (found.mean, found.sd, found.tau_mean) == approx((0.258277543, 0.0874141809, 0.379460724), rel=1e-4)
    assert (found.prior.mean, found.prior.sd) == approx((0.258277543, 0.0874141809), rel=1e-4)
    assert from_studies(**TRIALS, heterogeneity=0).sd == approx(0.019, abs=1e-4)


@pytest.mark.parametrize(
    ("successes", "trials", "heterogeneity"),
    [
        ([7], [20], 1),
        ([0, 0, 0], [30, 50, 12], 1),
        ([10, 25], [10, 25], 0.5),
        ([3, 180, 40], [200, 200, 90], 0.25),
        ([1, 0, 4, 2, 0], [300, 120, 410, 95, 60], 1),
    ],
)
def test_probabilities(successes, trials, heterogeneity):
    z = np.linspace(-16, 16, 801)
    logs = stats.binom.logpmf(successes, trials, special.expit(z)[:, None])
    found = from_studies(successes=successes, trials=trials, heterogeneity=heterogeneity)
    assert_describes(found, special.expit(z), on_a_grid(logs, z, heterogeneity, (0, 2)))


@pytest.mark.parametrize(
    ("count", "units", "heterogeneity"),
    [([12, 30, 9, 22], [4, 7.5, 5, 6], 0.25), ([0, 3], [2, 9], 0.2), ([40], [1000], 0.2)],
)
def test_counts(count, units, heterogeneity):
    z = np.linspace(-12, 9, 901)
    logs = stats.poisson.logpmf(count, np.exp(z)[:, None] * units)
    found = from_studies(count=count, units=units, heterogeneity=heterogeneity, overall=(0, 3))
    assert_describes(found, np.exp(z), on_a_grid(logs, z, heterogeneity, (0, 3)))


@pytest.mark.parametrize("shift", [5, 1e6])
def test_means(shift):
    means, n, z = np.array([-1.2, 0.4, 2.1]), np.array([12, 40, 7]), np.linspace(-16, 16, 801)
    found = from_studies(sample_mean=means + shift, n=n, sigma=3)
    logs = stats.norm.logpdf(means, z[:, None], 3 / np.sqrt(n))
    assert_describes(found, z + shift, on_a_grid(logs, z, 1.5, (0, 1e6)))


def test_more_heterogeneity_widens_the_prior():
    sds = [from_studies(**TRIALS, heterogeneity=scale).prior.sd for scale in (0, 0.05, 0.2, 0.5, 1, 3)]
    assert sds == sorted(set(sds))


def test_one_study_of_counts_predicts_no_finite_sd():
    """The square of the rate grows as exp(4τ²), and τ's prior falls only as exp(−2τ²)."""
    assert from_studies(count=[9], units=[3]).sd == math.inf


def test_the_published_sample_sizes():
    robust = Mixture.of([*((0.8 * weight, part) for weight, part in MAP), (0.2, Beta(1, 1))])
    assert (explorer.elir(Mixture.of(MAP)), explorer.elir(robust)) == approx((36.8172725, 25.7309518), rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prior", "sigma", "density", "information", "edges"),
    [
        (
            Mixture.of([(0.7, Gamma(12, 4)), (0.3, Gamma(3, 0.8))]),
            None,
            lambda x: 0.7 * 4**12 * x**11 * mp.exp(-4 * x) / mp.gamma(12) + 0.3 * 0.8**3 * x**2 * mp.exp(-0.8 * x) / 2,
            lambda x: 1 / x,
            [1e-9, 1, 3, 6, 12, 60],
        ),
        (
            Mixture.of([(0.8, Normal(0, 1)), (0.2, Normal(1, 4))]),
            5,
            lambda x: 0.8 * mp.npdf(x, 0, 1) + 0.2 * mp.npdf(x, 1, 4),
            lambda x: 1 / 25,
            [-40, -6, -3, 0, 3, 6, 40],
        ),
    ],
)
def test_elir_agrees_with_its_definition(prior, sigma, density, information, edges):
    wanted = mp.quad(lambda x: -mp.diff(lambda at: mp.log(density(at)), x, 2) / information(x) * density(x), edges)
    assert explorer.elir(prior, sigma) == approx(float(wanted), rel=1e-4)


def test_elir_is_none_where_its_integral_diverges():
    assert explorer.elir(Mixture.of([(0.9, Beta(20, 60)), (0.1, Beta(0.5, 0.5))])) is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: from_studies(successes=[1, 2], trials=[5]), "same length"),
        (lambda: from_studies(successes=[9], trials=[5]), "Study 1 has more successes"),
        (lambda: from_studies(successes=[1, 2.5], trials=[5, 5]), "study 2"),
        (lambda: from_studies(successes=[], trials=[]), "needs the studies|must be"),
        (lambda: from_studies(successes=[1] * 101, trials=[5] * 101), "limit is 100"),
        (lambda: from_studies(sample_mean=[1], n=[5]), "sigma"),
        (lambda: from_studies(**TRIALS, heterogeneity=-1), "Heterogeneity"),
        (lambda: from_studies(**TRIALS, overall=(0, -2)), "whose sd is"),
        (lambda: explorer.elir(Mixture.of([(1, Normal(0, 1)), (1, Normal(0, 3))])), "sigma"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_fit_has_no_spike_that_the_prediction_lacks():
    prior = from_studies(successes=[14, 22], trials=[60, 85]).prior
    assert prior.pdf(1e-300) < 1 and explorer.elir(prior) > 0
