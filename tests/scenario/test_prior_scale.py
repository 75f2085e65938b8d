"""A prior that is stated for an SD, a variance or a lifetime."""

import csv
import io

import mpmath as mp
import pytest
from pytest import approx
from scipy import stats

from explorer import exports, results
from explorer.classroom.download import as_csv
from tests.pages import Page, own_store

HOST = "f" * 32
SQUARES = "app=precision&n=10&sum_squares=25"


def test_a_half_normal_prior_on_an_sd():
    found = results(f"{SQUARES}&prior=halfnormal:1&prior_scale=sd&scale=sd&range=1&from=0&to=1.5")["range"]
    assert (found["prior"], found["posterior"]) == approx((0.8663856, 0.4782874), rel=1e-7)


DENSITIES = {
    "halfnormal:2": lambda x: mp.exp(-(x**2) / 8),
    "halft:2.5:3": lambda x: (1 + x**2 / 2.5**2 / 3) ** -2,
    "halft:1:1": lambda x: 1 / (1 + x**2),
    "exponential:0.5": lambda x: mp.exp(-x / 2),
    "invgamma:2:3": lambda x: x**-3 * mp.exp(-3 / x),
    "gamma:2:1": lambda x: x * mp.exp(-x),
    "lognormal:0.3:0.8": lambda x: mp.npdf(mp.log(x), 0.3, 0.8) / x,
}
# The link, the likelihood of the quantity on that scale, and the power of it that gives the parameter.
SCALES = {
    "sd": (SQUARES, lambda sd: sd**-10 * mp.exp(-12.5 / sd**2), -2),
    "variance": (SQUARES, lambda variance: variance**-5 * mp.exp(-12.5 / variance), -1),
    "lifetime": ("app=exponential&events=4&time=9", lambda lifetime: lifetime**-4 * mp.exp(-9 / lifetime), -1),
}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("prior", DENSITIES)
def test_the_posterior_agrees_with_mpmath(prior, scale):
    query, likelihood, power = SCALES[scale]

    def area(function, *edges):
        with mp.workdps(15):
            return mp.quad(lambda x: function(x) * DENSITIES[prior](x) * likelihood(x), [0, 1, 2, *edges])

    found = results(f"{query}&prior={prior}&prior_scale={scale}&scale={scale}&range=1&from=0&to=2")
    total = area(lambda x: 1, 5, mp.inf)
    assert found["range"]["posterior"] == approx(float(area(lambda x: 1) / total), rel=1e-7)
    assert found["posterior"]["mean"] == approx(float(area(lambda x: x**power, 5, mp.inf) / total), rel=1e-7)


def test_a_typed_mean_is_of_the_scale_that_was_chosen():
    page = Page("app=exponential").do("ask:lifetime").type(mean=2000, sd=500)
    assert "Prior mean of the lifetime" in page.text("controls")
    shape, rate = results(page.link)["prior"]["parameters"].values()
    assert stats.invgamma.stats(shape, scale=rate) == approx((2000, 500**2))


def test_a_link_with_no_prior_scale_states_the_parameters_prior():
    assert results("app=exponential&mean=2000&sd=500&scale=lifetime&ask=lifetime")["prior"]["mean"] == approx(2000)


@pytest.mark.parametrize(
    "prior", ["shape=4&rate=7", "prior=lognormal:0.2:0.5", "points=0.25:1,4:3", "prior=halfnormal:2"]
)
def test_turning_to_a_scale_and_back_leaves_the_prior_as_it_was(prior):
    page = Page(f"{SQUARES}&{prior}")
    before = results(page.link)["posterior"]
    for scale in ("sd", "variance", "natural"):
        after = results(page.do(f"ask:{scale}").link)["posterior"]
        assert (after["mean"], after["sd"]) == approx((before["mean"], before["sd"]), rel=1e-5)


def test_a_named_fit_is_of_the_scale_that_was_asked_about():
    judged = f"0.5:{stats.halfnorm.ppf(0.5, scale=3)},0.9:{stats.halfnorm.ppf(0.9, scale=3)}"
    given = Page(f"app=precision&view=elicit&ask=sd&fit=halfnormal&judged={judged}").do("use_fit").given()
    assert (given["prior"], given["prior_scale"]) == ("halfnormal:3", "sd")


def test_the_report_says_which_quantity_has_the_prior():
    page = Page(f"{SQUARES}&prior=halfnormal:1&prior_scale=sd&scale=sd&ask=sd")
    assert "for the SD" in exports.export(page.scenario, "html").decode()


def test_a_students_lifetime_stays_a_lifetime():
    host = Page("app=exponential&view=class&ask=lifetime", secret=HOST).type(my_question="How long?").do("open_room")
    code = host.given()["room"]
    student = Page(f"room={code}", secret="1").type(mean=15, sd=3).do("submit")
    assert "Prior mean of the lifetime" in student.text("controls")
    assert "Mean lifetime" in host.catch_up().do("stage:revealed").text("chart")
    [row] = (row for row in csv.DictReader(io.StringIO(as_csv(own_store().owned(code, HOST)))) if row["nickname"])
    assert (float(row["prior_lifetime_mean"]), float(row["prior_lifetime_sd"])) == approx((15, 3))
    host.do("pool_room")
    assert not host.text("alerts") and "mean lifetime a mean of 15" in host.text("sentence")


def test_a_pole_at_zero_is_the_mode():
    page = Page(f"{SQUARES}&prior=halfnormal:10&prior_scale=sd&scale=variance")
    assert page.scenario.scale.view(page.scenario.group.prior).modes == (0,)


def test_a_discrete_priors_table_has_the_values_that_were_given():
    page = Page("app=exponential&points=10:1,15:2,20:1&scale=lifetime&prior_scale=lifetime")
    assert "Mean lifetime Prior 10 0.25 15 0.5 20 0.25" in page.text("blocks")


def test_a_density_that_is_level_at_zero_has_its_mode_there():
    """The reciprocal of a half-Cauchy lifetime is half-Cauchy too."""
    assert Page("app=exponential&prior=halft:1500:1&prior_scale=lifetime").scenario.group.prior.modes == (0,)


def test_each_component_of_a_mixture_names_its_scale():
    page = Page("app=exponential&scale=lifetime&ask=lifetime&mixture=0.5:13:12000,0.5:3:3000")
    assert "Inverse-gamma(13, 12000) for the lifetime" in page.text()
