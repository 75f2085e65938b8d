import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.base.errors import InputError
from explorer.stats import elicit
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma, InverseGamma, RootInverseGamma
from explorer.stats.distributions.normal import Normal


def sweep():
    """Known distributions, rare events among them, each with SciPy's version."""
    rng = np.random.default_rng(4)
    for a, b, mean in zip(
        10 ** rng.uniform(0.1, 3, 25), 10 ** rng.uniform(0.1, 6, 25), rng.normal(0, 1e3, 25), strict=True
    ):
        yield Beta(a, b), stats.beta(a, b)
        yield Beta(b, a), stats.beta(b, a)
        yield Gamma(a, b), stats.gamma(a, scale=1 / b)
        yield InverseGamma(a, b), stats.invgamma(a, scale=b)
        yield Normal(mean, a / b), stats.norm(mean, a / b)


def recovers(fit, truth, rel=1e-5):
    return fit.parameters == approx(truth.parameters, rel=rel)


@pytest.mark.slow
@pytest.mark.parametrize("probabilities", [(0.5, 0.9), (0.25, 0.5, 0.75), (0.05, 0.3, 0.6, 0.99)])
def test_quantile_fits_recover_known_parameters(probabilities):
    for truth, peer in sweep():
        fit = elicit.fit_quantiles(type(truth), zip(probabilities, peer.ppf(probabilities), strict=True))
        assert recovers(fit, truth), (fit, truth)


def test_mode_fits_recover_known_parameters():
    for truth, peer in sweep():
        upper = isinstance(truth, Beta) and truth.alpha > truth.beta
        p = 0.02 if upper else 0.98
        assert recovers(elicit.fit_mode(type(truth), truth.modes[0], peer.ppf(p), p), truth), truth


def test_interval_fits_hold_their_mass_and_are_no_narrower_than_a_known_answer():
    for truth, peer in list(sweep())[:40]:
        low, high = peer.ppf([0.03, 0.93])
        fit = elicit.fit_interval(type(truth), low, high, 0.9)
        assert fit.between(low, high) == approx(0.9, abs=1e-7)
        assert fit.entropy >= peer.entropy() - 1e-6


def test_moments_on_the_variance_and_sd_scales():
    assert recovers(InverseGamma.from_moments(2, 1), InverseGamma(6, 10))
    fit = RootInverseGamma.from_moments(3, 0.7)
    draws = np.random.default_rng(1).gamma(fit.shape, 1 / fit.rate, 1_000_000) ** -0.5
    assert (draws.mean(), draws.std()) == approx((3, 0.7), rel=5e-3)


def test_a_rare_event():
    assert recovers(elicit.fit_quantiles(Beta, [(0.5, 0.001), (0.9, 0.0011)]), Beta(175.19, 174685), 2e-5)


def test_probabilities_0_and_1_only_mark_the_extremes():
    points = zip((0, 0.5, 0.6, 0.8, 1), (0, 0.25, 0.5, 0.75, 1), strict=True)
    assert recovers(elicit.fit_quantiles(Beta, points), Beta(0.349007, 0.572467))


def test_three_quartiles_are_fitted_by_least_squares():
    fit = elicit.fit_quantiles(Gamma, [(0.25, 0.5), (0.5, 1), (0.75, 2.5)])
    assert recovers(fit, Gamma(0.894197, 0.523621))
    assert fit.cdf(np.array([0.5, 1, 2.5])) == approx([0.278606, 0.461643, 0.767747], abs=1e-6)


def test_chips_are_fitted_through_the_cdf():
    edges = np.linspace(0, 1, 11)
    assert recovers(elicit.fit_chips(Beta, edges, np.diff(stats.beta.cdf(edges, 3, 5))), Beta(3, 5))


@pytest.mark.parametrize(
    ("fit", "reason"),
    [
        (lambda: elicit.fit_quantiles(Beta, [(0.5, 0.4), (0.9, 0.3)]), "contradict"),
        (lambda: elicit.fit_quantiles(Beta, [(0.5, 0.4), (0.5, 0.5)]), "contradict"),
        (lambda: elicit.fit_quantiles(Beta, [(0.5, 0.4), (0.9, 1.3)]), "between 0 and 1"),
        (lambda: elicit.fit_quantiles(Gamma, [(0.5, 4)]), "at least two"),
        (lambda: elicit.fit_quantiles(Beta, [(0.5, 0.4), (0.9, 0.4 + 1e-12)]), "too narrow"),
        (lambda: elicit.fit_mode(Beta, 0.2, 0.6, 0.5), "more than 60"),
        (lambda: elicit.fit_mode(Normal, 0, 1, 0.3), "more than 50"),
        (lambda: elicit.fit_interval(Beta, 0, 1, 0.9), "Every possible value"),
        (lambda: elicit.fit_interval(Gamma, 3, 2, 0.9), "run upwards"),
        (lambda: elicit.fit_draws(Beta, np.array([0.2, 1.5])), "between 0 and 1"),
    ],
)
def test_impossible_judgements_get_the_reason(fit, reason):
    with pytest.raises(InputError, match=reason):
        fit()
