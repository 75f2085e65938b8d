import itertools
import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate

from explorer.base.errors import InputError
from explorer.stats.distributions.beta import Beta, BetaPrime, LogitBeta
from explorer.stats.distributions.gamma import Gamma, InverseGamma, LogGamma, RootInverseGamma
from explorer.stats.distributions.normal import Normal
from explorer.stats.summary import summarise
from tests import oracle

SHAPES = [1e-3, 0.37, 1, 2.5, 1000, 1e6, 1e9]


def assert_is_quantile(cdf, x, p, unresolved):
    """Within 1e-8 of the true quantile, or rightly said to be beyond floating point."""
    if unresolved:
        assert cdf(1e-300) >= p if x == 0 else cdf(1 - mp.mpf(2) ** -52) <= p
    else:
        assert cdf(mp.mpf(x) * (1 - 1e-8)) <= p <= cdf(mp.mpf(x) * (1 + 1e-8))


def assert_quantiles(summary, cdf):
    [(low, high)] = summary.interval
    for name, x, p in ((0, low, 0.025), ("median", summary.median, 0.5), (1, high, 0.975)):
        assert_is_quantile(cdf, x, p, name in summary.unresolved)


@pytest.mark.slow
@pytest.mark.parametrize(("a", "b"), list(itertools.product(SHAPES, SHAPES)))
def test_beta_summary_agrees_with_mpmath(a, b):
    summary = summarise(Beta(a, b))
    total = mp.mpf(a) + b
    assert summary.mean == approx(float(a / total), rel=1e-12)
    assert summary.sd == approx(float(mp.sqrt(a * mp.mpf(b) / total**2 / (total + 1))), rel=1e-12)
    assert_quantiles(summary, lambda x: oracle.beta_cdf(a, b, x))


@pytest.mark.parametrize(("shape", "rate"), list(itertools.product([*SHAPES, 1e7], [1e-3, 7, 1e9])))
def test_gamma_summary_agrees_with_mpmath(shape, rate):
    assert_quantiles(summarise(Gamma(shape, rate)), lambda x: oracle.gamma_cdf(shape, rate, x))


@pytest.mark.parametrize(("a", "b"), [(1.6, 3.4), (0.5, 1e9), (3e8, 7e8), (2e4, 1.5)])
def test_log_densities_keep_their_digits(a, b):
    beta, gamma = Beta(a, b), Gamma(a, b)
    x, y = beta.mean - beta.sd / 3, gamma.mean + gamma.sd
    assert beta.logpdf(x) == approx(float(oracle.beta_logpdf(a, b, x)), abs=1e-9)
    assert gamma.logpdf(y) == approx(float(oracle.gamma_logpdf(a, b, y)), abs=1e-9)


def test_cases_that_scipy_gets_wrong():
    assert Beta(1000, 9090).quantile(0.975) == approx(0.105012844764, rel=1e-10)
    assert Beta(1000, 1e9).quantile(np.array([0.025, 0.975])) == approx([9.389721086e-7, 1.062920055e-6], rel=1e-9)
    assert Beta(1100000, 1100000).sd ** 2 == approx(1.13636e-7, rel=1e-5)
    assert Gamma(1e9, 1).cdf(1e9 - 4.6 * math.sqrt(1e9)) == approx(2.11030058e-6, rel=1e-8)
    assert Gamma(1e9, 1).sf(1e9 - 4.6 * math.sqrt(1e9)) == approx(1 - 2.11030058e-6, rel=1e-12)
    assert "median" in summarise(Beta(1e-4, 10.0001)).unresolved


@pytest.mark.parametrize(
    ("shapes", "modes"),
    [((0.8, 5.8), (0,)), ((5, 0.5), (1,)), ((0.8, 0.8), (0, 1)), ((1, 1), ()), ((1, 3), (0,)), ((1, 0.5), (1,))],
)
def test_modes_at_the_ends(shapes, modes):
    assert Beta(*shapes).modes == modes


def test_the_sd_that_wiqid_gets_wrong():
    assert Beta(1.9, 3.1).sd == approx(0.198, abs=5e-4)


def test_an_improper_distribution_has_no_figures():
    for improper in (Beta(0, 0), Beta(0, 5), Gamma(1, 0), Gamma(0, 3), Normal(0, math.inf)):
        summary = summarise(improper)
        assert (summary.proper, summary.mean, summary.interval) == (False, None, None)


def test_impossible_moments_are_explained():
    with pytest.raises(InputError, match=r"sd must be below 0\.4"):
        Beta.from_moments(0.2, 0.45)


@pytest.mark.parametrize(
    ("transformed", "source", "transform"),
    [
        (LogitBeta(2.5, 0.7), Beta(2.5, 0.7), lambda x: math.log(x / (1 - x))),
        (BetaPrime(2.5, 7), Beta(2.5, 7), lambda x: x / (1 - x)),
        (LogGamma(0.6, 3), Gamma(0.6, 3), math.log),
        (InverseGamma(6, 3), Gamma(6, 3), lambda x: 1 / x),
        (RootInverseGamma(4, 3), Gamma(4, 3), lambda x: x**-0.5),
        (RootInverseGamma(700, 500), Gamma(700, 500), lambda x: x**-0.5),
    ],
)
def test_a_change_of_scale_carries_the_jacobian(transformed, source, transform):
    def expected(function):
        return integrate.quad(lambda p: function(transform(float(source.quantile(p)))), 0, 1, limit=200)[0]

    mean = expected(lambda z: z)
    assert transformed.mean == approx(mean, rel=1e-6)
    assert transformed.sd**2 == approx(expected(lambda z: (z - mean) ** 2), rel=1e-5)
    ends = sorted(transform(float(source.quantile(p))) for p in (0.1, 0.9))
    assert transformed.quantile(np.array([0.1, 0.9])) == approx(ends, rel=1e-9)
    assert integrate.quad(transformed.pdf, *ends)[0] == approx(0.8, rel=1e-8)
    [mode] = transformed.modes
    assert transformed.pdf(mode) > max(transformed.pdf(mode + side * transformed.sd / 1000) for side in (-1, 1))


def test_the_uniform_prior_is_bell_shaped_on_the_logit_scale_and_haldanes_is_flat():
    assert LogitBeta(1, 1).sd == approx(math.pi / math.sqrt(3))
    assert np.ptp(LogitBeta(0, 0).logpdf(np.linspace(-9, 9, 7))) == 0


def test_heavy_tails_have_no_moments():
    assert (summarise(InverseGamma(0.8, 1)).mean, summarise(InverseGamma(1.5, 1)).sd) == (None, None)
    assert summarise(BetaPrime(2, 1.5)).mean == approx(4)


def test_logit_quantiles_survive_where_the_probability_underflows():
    z = float(LogitBeta(1e-3, 2).quantile(0.025))
    assert z < -3000
    assert float(mp.betainc(1e-3, 2, 0, mp.exp(z), regularized=True)) == approx(0.025, rel=1e-9)


@given(st.floats(-3, 9), st.floats(-3, 9), st.floats(0.001, 0.999))
def test_quantiles_rise_and_stay_in_range(log_a, log_b, p):
    for kind in (Beta, Gamma, LogitBeta, LogGamma, BetaPrime, InverseGamma):
        density = kind(10**log_a, 10**log_b)
        low, high = density.quantile(np.array([p / 2, p]))
        assert density.support[0] <= low <= high <= density.support[1]


def test_a_quantile_needs_a_probability():
    with pytest.raises(InputError, match="from 0 to 1"):
        Beta(2, 3).quantile(1.5)


@pytest.mark.parametrize("shape", [1.1e5, 3e7, 2e11, 5e12])
@pytest.mark.parametrize("z", [-25, -4.1, 4.1, 9])
def test_far_tails_of_a_huge_gamma(shape, z):
    x, step = shape + z * shape**0.5, shape**0.5 / z
    with mp.workdps(50):
        a = mp.mpf(shape)

        def log_density(t):
            return (a - 1) * mp.log(t) - t - mp.loggamma(a)

        top = log_density(mp.mpf(x))
        area = mp.quad(lambda t: mp.exp(log_density(t) - top), [x + step * k for k in (0, 2, 6, 15, 45)])
        expected = float(abs(area) * mp.exp(top))
    gamma = Gamma(shape, 1)
    near, far = (gamma.sf, gamma.cdf) if z > 0 else (gamma.cdf, gamma.sf)
    assert near(x) == approx(expected, rel=1e-8, abs=0)
    assert far(x) == approx(1 - expected, rel=1e-12)
