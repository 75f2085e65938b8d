"""Comparing and planning two groups from Python, against published cases and closed forms."""

import math

import pytest
from pytest import approx
from scipy import stats

import explorer
from explorer import Beta, Discrete, Gamma, InputError, Mixture, Normal, compare, plan, update

FLAT = Beta(1, 1)
HOFF = "app=gamma&groups=2&shape=2&rate=1&count=217&units=111&b_shape=2&b_rate=1&b_count=66&b_units=44"


def test_hoffs_birth_rates():
    found = compare(update(Gamma(2, 1), count=217, units=111), update(Gamma(2, 1), count=66, units=44))
    assert [found.probability(), found.sf(0)] == approx([0.972560055] * 2, abs=1e-7)
    assert found.probability(direction="below") == approx(1 - 0.972560055, abs=1e-7)
    assert (found.mean, found.sd) == approx((219 / 112 - 68 / 45, math.sqrt(219 / 112**2 + 68 / 45**2)))
    assert found == compare(HOFF)


def test_a_link_gives_its_posteriors_and_its_question():
    found = compare(f"{HOFF}&contrast=ratio&threshold=1.2&direction=below")
    assert (found.first, found.second, found.contrast) == (Gamma(219, 112), Gamma(68, 45), "ratio")
    ratio = stats.betaprime(219, 68, scale=45 / 112)
    assert [found.probability(), found.probability(1.5, "above")] == approx([ratio.cdf(1.2), ratio.sf(1.5)])


def test_a_published_odds_ratio():
    summary = explorer.summarise(compare(Beta(10, 90), Beta(5, 95), "odds"), mass=0.9)
    assert (summary.mean, *summary.interval[0]) == approx((2.66853933, 0.870192354, 6.03093578))


def test_a_tie_is_not_beyond_the_threshold():
    found = compare(Discrete({0.5: 1, 0.8: 3}), Discrete({0.2: 1, 0.5: 1}))
    assert [found.probability(0.3), found.probability(0.3, "below")] == approx([3 / 8, 1 / 8])


def test_priors_of_different_ranges():
    # A uniform exceeds an exponential with probability 1 / e.
    for pair in ((FLAT, Gamma(1, 1), "ratio"), (FLAT, Gamma(1, 1), "difference")):
        assert compare(*pair).probability() == approx(1 / math.e)
    assert compare(Normal(0.5, 2), FLAT).probability() == approx(0.5)
    logs = compare(explorer.LogNormal(1, 0.3), explorer.LogNormal(0, 0.4), "ratio")
    assert logs.quantile(0.9) == approx(stats.lognorm(0.5, scale=math.e).ppf(0.9))


def test_a_plan_for_means_agrees_with_the_closed_form():
    """With flat priors it is the one-sided z test."""
    flat, study = Normal(0, math.inf), {"future": 40, "sigma": 10, "certainty": 0.975, "truth": 5, "b_truth": 0}
    found = plan(flat, flat, design=Normal(5, 2), b_design=Normal(0, 1), **study)
    error, z = math.sqrt(200 / 40), stats.norm.ppf(0.975)
    assert found.power == approx(stats.norm.sf(z * error, 5, error), abs=2e-5)
    assert found.assurance == approx(stats.norm.sf(z * error, 5, math.sqrt(5 + error**2)), abs=2e-5)
    assert found.false_positive_rate == approx(0.025, abs=2e-5)
    assert found.smallest(power=0.8) == (63, 63)  # 2 (1.96 + 0.8416)² / 0.5² = 62.8
    assert found.smallest(assurance=0.999) is None  # the chance that the difference is positive is 0.987
    assert plan(flat, flat, **study).assurance is None


def test_rbests_vignette():
    control = 0.25857963031791886
    found = plan(FLAT, FLAT, future=24, b_future=6, certainty=0.95, truth=control + 0.528526256, b_truth=control)
    assert (found.sizes, found.power) == ((24, 6), approx(0.8))


def test_carrying_on_is_planning_from_the_posteriors():
    carried = plan("groups=2&alpha=1&beta=1&successes=6&trials=9&b_alpha=2&b_beta=5&future=12&start=carry")
    assert carried == plan(Beta(7, 4), Beta(2, 5), future=12)


def test_the_app_says_what_a_rate_is_of():
    study = {"future": 15, "truth": 2, "b_truth": 1, "certainty": 0.95, "contrast": "ratio"}
    assert plan(Gamma(2, 1), Gamma(2, 1), **study).app == "gamma"
    found = plan(Gamma(0, 0), Gamma(0, 0), app="exponential", **study)  # which gives the F test
    assert found.power == approx(stats.f.sf(stats.f.ppf(0.95, 30, 30) / 2, 30, 30), abs=1e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare(FLAT), "A distribution such as"),
        (lambda: compare(FLAT, FLAT, "sum"), "difference"),
        (lambda: compare(FLAT, Gamma(2, 1), "odds"), "from 0 to 1"),
        (lambda: compare(Normal(1, 1), FLAT, "ratio"), "cannot be negative"),
        (lambda: compare(FLAT, Beta(0, 0)), "Group B .* improper"),
        (lambda: compare(explorer.NormalGamma(0, 1, 2, 2), FLAT), "compared only with another"),
        (lambda: compare("alpha=2&beta=3"), "groups=2"),
        (lambda: compare(HOFF, contrast="ratio"), "in the link"),
        (lambda: compare(FLAT, FLAT, "ratio").probability(0), "above 0"),
        (lambda: compare(FLAT, FLAT).probability(0, "up"), "above"),
        (lambda: update(compare(FLAT, FLAT), n=1, sample_mean=0, sigma=1), "cannot be used as a prior"),
        (lambda: Mixture.of([(1, compare(FLAT, FLAT))]), "cannot be used as a prior"),
        (lambda: plan(FLAT, FLAT), "needs future"),
        (lambda: plan(FLAT, FLAT, future=2.5), "whole"),
        (lambda: plan(FLAT, FLAT, future=500_000), "at most"),
        (lambda: plan(FLAT, FLAT, future=9, successes=3), "give the posteriors"),
        (lambda: plan(FLAT, FLAT, future=9, truth=0.4), "b_truth"),
        (lambda: plan(FLAT, FLAT, future=9, design=0.4), "A distribution such as"),
        (lambda: plan(FLAT, FLAT, future=9, app="precision"), "exponential"),
        (lambda: plan(Normal(0, 1), Normal(0, 1), future=9), "needs sigma"),
        (lambda: plan(HOFF, future=9), "in the link"),
        (lambda: plan(FLAT, FLAT, future=9).smallest(), "either"),
        (lambda: plan(FLAT, FLAT, future=9).smallest(power=0.8), "true values"),
        (lambda: plan(FLAT, FLAT, future=9).smallest(assurance=80), "assurance"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()
