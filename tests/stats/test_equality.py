"""Two means with unknown SDs, and the Bayes factor for no difference between two groups."""

import math

import mpmath as mp
import pytest
from pytest import approx
from scipy import stats

from explorer import results
from tests.pages import Page

MEANS = "app=normal-gamma&groups=2&n=36&sample_mean=1.173&sample_sd=0.2&b_n=32&b_sample_mean=1.013&b_sample_sd=0.24"


def factor(query):
    return results(f"groups=2&contrast_test=1&{query}")["contrast"]["test"]["bayes_factor"]


def test_two_means_each_have_their_own_sd():
    found = results(f"{MEANS}&flat=1&b_flat=1")
    assert found["contrast"]["probability"] == approx(0.9975269, rel=1e-7)
    assert found["b"]["sigma"]["posterior"]["median"] == approx(0.24 * (31 / stats.chi2.median(31)) ** 0.5)


def test_the_second_group_stays_when_the_sd_becomes_unknown():
    page = Page("app=normal&groups=2&n=9&sample_mean=3&sigma=1&b_n=7&b_sample_mean=2&b_sigma=2").do("twin:normal-gamma")
    assert [page.given()[name] for name in ("sample_sd", "b_sample_sd", "b_n")] == ["1", "2", "7"]


def test_a_plan_says_that_it_takes_the_sds_as_known():
    page = Page(f"{MEANS}&flat=1&b_flat=1&view=plan&curve=power&future=30&truth=1.1&b_truth=1&certainty=0.975")
    assert "takes the SDs as known" in page.text("sentence")
    power = stats.norm.sf(stats.norm.ppf(0.975) - 0.1 / math.sqrt((0.2**2 + 0.24**2) / 30))
    assert results(f"{page.link}&threshold=0")["view"]["answers"]["planned_power"] == approx(power, abs=1e-4)


def test_no_difference_between_two_proportions():
    query = "alpha=1&beta=1&b_alpha=1&b_beta=1&successes=424&trials=777&b_successes=5416&b_trials=9072"
    assert factor(query) == approx(0.4497446, rel=1e-7)


@pytest.mark.parametrize(("contrast", "of_value", "of_rest"), [("difference", 0, 0), ("ratio", 1, 0), ("odds", 1, 1)])
def test_each_contrast_has_its_own_ratio_of_heights(contrast, of_value, of_rest):
    def height(a, b, other_a, other_b):
        """The Jacobian is x ** of_value * (1 - x) ** of_rest."""
        joint = mp.beta(a + other_a - 1 + of_value, b + other_b - 1 + of_rest)
        return joint / (mp.beta(a, b) * mp.beta(other_a, other_b))

    query = f"alpha=2&beta=3&b_alpha=1.5&b_beta=4&successes=9&trials=20&b_successes=4&b_trials=25&contrast={contrast}"
    assert factor(query) == approx(float(height(11, 14, 5.5, 25) / height(2, 3, 1.5, 4)), rel=1e-7)
    assert contrast.replace("odds", "odds ratio") in Page(f"groups=2&contrast_test=1&{query}").text("sentence")


def test_no_difference_between_two_means():
    query = "app=normal&mean=0&sd=2&b_mean=1&b_sd=2&sigma=4&n=4&sample_mean=3&b_n=12&b_sample_mean=0"
    after = stats.norm.pdf(0, 1.5 - 0.25, math.sqrt(2 + 1))
    assert factor(query) == approx(after / stats.norm.pdf(0, -1, math.sqrt(8)), rel=1e-7)


def test_discrete_priors_compare_the_probabilities_of_a_tie():
    query = "points=0.2:1,0.6:1&b_points=0.2:1,0.6:1&successes=1&trials=1&b_successes=1&b_trials=1"
    assert factor(query) == approx((0.25**2 + 0.75**2) / 0.5)


def test_an_improper_prior_has_no_factor_and_says_why():
    test = results(f"{MEANS}&flat=1&b_flat=1&contrast_test=1")["contrast"]["test"]
    assert test["bayes_factor"] is None and "improper" in test["reason"]


@pytest.mark.parametrize(("truth", "is_tiny"), [(2, True), (1.05, False)])
def test_a_tiny_plan_says_that_it_is_too_small_to_estimate_the_sds(truth, is_tiny):
    page = Page(f"{MEANS}&flat=1&b_flat=1&view=plan&curve=power&future=30&truth={truth}&b_truth=1")
    assert ("needs several more" in page.text("sentence")) == is_tiny
