"""The four-step question, a mean with an interval, and the average of experts' quantiles."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer import results
from tests.pages import Page

FOUR_STEPS = "view=elicit&method=four_step&realistic_low={}&realistic_high={}&best_guess={}&realistic_sure={}"


def fitted(query, action="use_fit"):
    return results(Page(query).do(action).link)["prior"]["parameters"]


def test_four_step_answers_are_stretched_about_the_best_guess():
    assert "0.421 to 0.764" in Page(FOUR_STEPS.format(0.45, 0.75, 0.65, 0.7)).text("sentence")


def test_symmetric_four_step_answers_give_the_normal_with_that_80_per_cent_interval():
    found = fitted("app=normal&" + FOUR_STEPS.format(4, 16, 10, 0.96))
    assert found == approx({"mean": 10, "sd": 5 / stats.norm.ppf(0.9)}, rel=1e-4)


def test_a_stretch_never_leaves_the_range():
    found = fitted(FOUR_STEPS.format(0.02, 0.5, 0.3, 0.5))
    assert 0 < stats.beta.ppf(0.1, *found.values()) < 0.2


def test_a_best_guess_outside_the_interval_is_refused():
    assert "must lie between" in Page(FOUR_STEPS.format(0.2, 0.4, 0.5, 0.8)).text("alerts", "sentence")


def test_a_beta_from_a_mean_and_an_interval():
    found = fitted("view=elicit&method=mean_interval&interval_mean=0.27&mean_lower=0.2&mean_upper=0.35&mean_sure=0.99")
    assert found == approx({"alpha": 62.37261, "beta": 168.63706}, rel=1e-4)


@pytest.mark.parametrize(("app", "peer"), [("gamma", lambda a, b: stats.gamma(a, scale=1 / b)), ("normal", stats.norm)])
def test_a_fit_has_the_mean_and_the_probability_that_were_given(app, peer):
    query = f"app={app}&view=elicit&method=mean_interval&interval_mean=5&mean_lower=2&mean_upper=11&mean_sure=0.9"
    found = peer(*fitted(query).values())
    assert (found.mean(), np.ptp(found.cdf([2, 11]))) == approx((5, 0.9), rel=1e-4)


def test_the_average_of_normal_quantiles_has_the_average_mean_and_sd():
    found = fitted("app=normal&view=elicit&experts=1:0:1,3:8:5", "use_pool:averaged")
    assert found == approx({"mean": 6, "sd": 4}, rel=1e-4)


def test_the_averaged_prior_is_narrower_than_the_pool_and_is_recorded_as_such():
    start = "view=elicit&experts=1:4:16,1:16:4"
    pooled, averaged = (Page(start).do(action) for action in ("use_pool", "use_pool:averaged"))
    assert averaged.scenario.group.prior.sd < pooled.scenario.group.prior.sd / 2
    assert averaged.given()["origin"] == "averaged"


def test_the_record_has_the_four_answers_as_they_were_given():
    page = Page(FOUR_STEPS.format(0.5, 0.9, 0.8, 0.6)).do("add_expert")
    assert "0.5 to 0.9, best guess 0.8, 60% sure Standardised: chance below 0.4" in page.text("blocks")


def test_four_step_answers_wait_on_the_scale_that_they_were_given_for():
    page = Page("app=exponential&ask=lifetime&" + FOUR_STEPS.format(5, 40, 15, 0.6)).do("ask:natural")
    assert "best_guess" not in page.given() and page.do("ask:lifetime").given()["realistic_high"] == "40"
