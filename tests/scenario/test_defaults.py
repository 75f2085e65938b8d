"""A default never carries a unit, and a convention is never reported as a decision."""

import html
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import explorer
from explorer import InputError, exports, views
from explorer.exports import report
from explorer.families import FAMILIES
from explorer.scenario import link
from tests.pages import Page

HEIGHTS = {"n": 25, "sample_mean": 175, "sigma": 7}


@pytest.fixture(autouse=True)
def without_figures(monkeypatch):
    monkeypatch.setattr(report, "render", lambda *_: b"")


def reported(address):
    text = exports.export(link.parse(address), "html").decode().partition("To reproduce this")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())


def ticked(page):
    return re.findall(r'id="check-report_(\w+)"[^>]* data-text="1"', page.do("show:report").html("report-choices"))


@pytest.mark.parametrize(
    ("app", "asked", "rest"),
    [
        ("normal", "the sample mean and the known SD", {"sample_mean": 3, "sigma": 2}),
        ("normal-gamma", "the sample mean and the sample SD", {"sample_mean": 3, "sample_sd": 2}),
        ("precision", "the sum of squares", {"sum_squares": 30}),
    ],
)
def test_a_size_alone_is_no_data(app, asked, rest):
    page = Page(f"app={app}&posterior=1").type(n=25)
    for each in (page, Page(page.link)):
        assert f"Now give {asked}." in each.text("alerts") and each.text("sentence").startswith("Before any data")
        assert {each.box(name) for name in rest} == {""}
    with pytest.raises(InputError, match="The data need"):
        explorer.results(page.link)
    assert page.type(**rest).text("alerts") == "" and page.text("sentence").startswith("After")
    assert "Now give" in page.type(**dict.fromkeys(rest, "")).text("alerts")


def test_a_released_link_keeps_the_figures_of_its_defaults():
    query = "app=normal&mean=5&sd=2&n=4"
    for address in (query, Page(query).link, Page(query).type(mass=0.9).link):
        assert explorer.results(address)["posterior"]["mean"] == approx(5 / 17)
    assert "known SD of 1 (the app's default" in reported(query)
    assert "assurance" in explorer.results("app=normal&view=plan&threshold=0&future=30")["view"]["table"]


def test_measurements_for_a_precision_wait_for_the_known_mean():
    page = Page("app=precision").type(observation=102).do("observe")
    assert "Give “Known mean” first" in page.text("alerts") and "n" not in page.given()
    assert page.type(known_mean=100).do("observe").given()["sum_squares"] == "4"


def test_a_plan_for_a_mean_has_only_an_example_until_the_known_sd_is_given():
    page = Page("app=normal&mean=8&sd=3&view=plan").type(threshold=5, future=30)
    assert "Known SD 3" in page.text("examples")
    with pytest.raises(InputError, match="Known SD"):
        exports.export(link.parse(page.link), "csv")
    assert explorer.results(page.link)["plan"]["assurance"] is None


@pytest.mark.parametrize(
    ("app", "typed", "left", "shown"),
    [
        ("normal&sigma=15", "mean", "sd", "Prior SD 1"),
        ("normal&sigma=15", "sd", "mean", "Prior mean 0"),
        ("gamma", "mode", "rate", "Prior rate"),
    ],
)
def test_the_rest_of_a_prior_with_units_is_an_example_until_it_is_given(app, typed, left, shown):
    page = Page(f"app={app}").type(**{typed: 12}).do("view:plan").type(threshold=10, future=30)
    assert link.pairs(page.link)[left] == ""
    for each in (page, Page(page.link)):
        assert shown in each.text("examples")
    assert "We used" not in reported(page.link)
    with pytest.raises(InputError, match="your own prior"):
        exports.export(link.parse(page.link), "csv")
    assert "We used" in reported(page.do("accept").link) and page.given()[typed] == "12"


def test_a_released_link_with_half_a_prior_keeps_the_default_for_the_rest():
    query = "app=normal&mean=120&sigma=15&view=plan&threshold=120&future=30"
    for address in (query, Page(query).type(mean=121).type(mean=120).link, Page(query).do("add_group").link):
        assert "We used Normal(120, SD 1)" in reported(address)


@pytest.mark.parametrize("app", FAMILIES)
def test_choosing_how_to_state_a_prior_is_not_choosing_one(app):
    forms = FAMILIES[app].priors.offered_forms
    for form in (each for each in forms[1:] if not each.is_fixed):
        page = Page(f"app={app}").do(f"form:{form.name}")
        assert link.parse(page.link).group.form is form
        assert "We used" not in reported(page.link)
        assert "Prior" in page.do("view:derivation").text("examples")


def test_the_report_names_the_conventions_behind_a_prior_from_studies():
    draft = "app=normal&view=elicit&source=studies&earlier=131:40,127:55,135:30&sigma=14"
    usual = reported(Page(draft).do("use_studies").link)
    assert "half-normal with scale 7" in usual
    assert "We left the overall mean's prior and the prior for the SD between studies at the app's convention" in usual
    own = reported(Page(draft).type(earlier_heterogeneity=7).do("use_studies").link)
    assert "We left the overall mean's prior at the app's convention" in own


@pytest.mark.parametrize("known", ["", "&sigma=1", "&n=3&sample_mean=9"])
def test_the_vague_component_of_a_wide_normal_prior_is_wider_still(known):
    own, vague = explorer.results(f"app=normal&mean=8&sd=4.68&robust=0.2{known}")["prior"]["components"]
    assert vague["parameters"] == approx({"mean": 8, "sd": 2 * own["parameters"]["sd"]})


def test_the_vague_component_is_worth_one_observation_where_that_is_wider():
    vague = explorer.results("app=normal&mean=8&sd=4.68&robust=0.2&sigma=88")["prior"]["components"][-1]
    assert vague["parameters"] == {"mean": 8, "sd": 88}


SPREADS = {
    "beta": ("alpha", "beta", lambda alpha, beta: stats.beta.std(alpha, beta)),
    "normal": ("mean", "sd", lambda mean, sd: sd),
    **dict.fromkeys(("gamma", "exponential", "precision"), ("shape", "rate", lambda shape, rate: shape**0.5 / rate)),
}


@given(st.sampled_from(list(SPREADS)), st.floats(-2, 3), st.floats(-2, 3))
def test_a_vague_component_is_never_narrower_than_its_prior(app, first_power, second_power):
    first, second, sd_of = SPREADS[app]
    query = f"app={app}&{first}={10**first_power}&{second}={10**second_power}&robust=0.2"
    own, vague = (each["parameters"] for each in explorer.results(query)["prior"]["components"])
    assert sd_of(**vague) > sd_of(**own) or own == vague == {"alpha": 1, "beta": 1}


def test_a_prior_that_no_component_could_be_wider_than_says_so():
    assert "no vague component could be wider" in Page("app=gamma&prior=lognormal:0:9&robust=0.2").text("alerts")


@pytest.mark.parametrize("order", ["twin:normal-gamma", "app:normal-gamma"])
def test_an_unknown_sd_starts_from_the_reference_prior(order):
    page = Page("app=normal").do(order).type(n=9, sample_mean=1.8, sample_sd=0.13)
    wanted = 0.13 * math.sqrt(8 / stats.chi2.median(8))
    assert explorer.results(page.link)["sigma"]["posterior"]["median"] == approx(wanted)


def test_the_sampler_starts_from_the_reference_prior_for_the_precision():
    page = Page("app=normal&flat=1").do("view:gibbs").type(n=25, sample_mean=1.75, sample_sd=0.07, sigma=0.07)
    wanted = 0.07 * math.sqrt(24 / stats.chi2.median(24))
    assert explorer.results(page.link)["view"]["answers"]["exact_sd_median"] == approx(wanted, rel=1e-4)

    released = "app=normal&flat=1&view=gibbs&n=25&sample_mean=1.75&sample_sd=0.07"
    wanted = stats.gamma.median(13, scale=1 / (1 + 12 * 0.07**2)) ** -0.5
    assert explorer.results(released)["view"]["answers"]["exact_sd_median"] == approx(wanted, rel=1e-4)


@pytest.mark.parametrize(
    ("app", "data", "estimate"),
    [
        ("normal", HEIGHTS, 175),
        ("normal-gamma", {"n": 25, "sample_mean": 175, "sample_sd": 7}, 175),
        ("gamma", {"count": 1500, "units": 3}, 500),
        ("exponential", {"events": 30, "time": 0.003}, 10_000),
        ("precision", {"n": 25, "sum_squares": 0.125}, 200),
    ],
)
def test_a_weakly_informative_prior_is_on_the_users_own_scale(app, data, estimate):
    page = Page(f"app={app}").do("preset:weak")
    assert "depends on your units" in page.text("alerts") and page.link == f"app={app}"
    page.type(**data).do("preset:weak")
    assert explorer.results(page.link)["posterior"]["mean"] == approx(estimate, rel=0.02)


def test_a_weakly_informative_prior_can_come_from_the_extremes():
    prior = Page("app=normal&lowest=150&highest=190").do("preset:weak").scenario.group.prior
    assert (prior.mean, prior.sd) == (170, 50)


@pytest.mark.parametrize(
    ("query", "what"),
    [
        ("app=normal&mean=0&sd=5&n=25&sample_mean=175&sigma=7", "a sample mean this high"),
        ("alpha=45&beta=15&successes=2&trials=20", "a result this low"),
        ("app=normal-gamma&n=9&sample_mean=0.2&sample_sd=0.13", "an SD this small"),
        ("app=normal&groups=2&mean=100&sd=15&sigma=15&b_n=25&b_sample_mean=98", "a sample mean this high"),
    ],
)
def test_explore_says_when_the_data_conflict_strongly_with_the_prior(query, what):
    assert f"conflict strongly with the prior, which gave {what} a chance" in Page(query).text("sentence")


@given(st.integers(0, 40), st.sampled_from([(2, 3), (30, 10), (0.5, 9)]))
def test_a_conflict_is_a_tail_of_less_than_one_in_a_thousand(successes, shapes):
    predicted = stats.betabinom(40, *shapes)
    tail = min(predicted.cdf(successes), predicted.sf(successes - 1))
    sentence = Page(f"alpha={shapes[0]}&beta={shapes[1]}&successes={successes}&trials=40").text("sentence")
    assert ("conflict strongly" in sentence) == (tail < 0.001)


def test_outside_explore_the_opening_prior_is_an_example():
    page = Page("view=elicit").type(judged="0.25:0.5,0.75:0.7").do("view:whatif").type(suppose=0.8, threshold=0.5)
    assert "Example Prior Beta(1.6, 3.4)" in page.text("examples") and "Adopt the draft" in page.text("examples")
    assert "your prior" not in page.text("sentence").lower()
    with pytest.raises(InputError, match="your own prior"):
        exports.export(link.parse(page.link), "csv")
    for address in (page.link, page.do("view:explore").link):
        text = reported(address)
        assert "We used" not in text and "The tipping point" not in text and "The judgements and their fit" in text

    page.do("view:whatif").press("Use as mine")
    assert "We used Beta(1.6, 3.4)" in reported(page.link) and "your prior" in page.text("sentence")


def test_only_a_question_that_was_worked_on_starts_ticked():
    page = Page("alpha=3&beta=7&view=whatif").type(suppose=0.8, threshold=0.5, future=40)
    assert ticked(page.do("view:explore")) == ["tipping", "methods"]
    assert ticked(page.type(truth=0.7)) == ["tipping", "methods"]
    assert not re.search("assurance of|power of", reported(page.link), re.IGNORECASE)
    assert ticked(page.do("view:plan")) == ["tipping", "plan", "methods"]  # which she is looking at
    assert ticked(page.type(curve="power").type(future=50).do("view:explore")) == ["tipping", "power", "methods"]
    assert ticked(page.type(report_power=0, report_map=1).do("view:plan").type(future=60)) == [
        "tipping",
        "map",
        "methods",
    ]


def test_a_released_link_keeps_its_sections():
    page = Page("alpha=3&beta=7&suppose=0.8&threshold=0.5&future=40")
    sections = ["predictions", "tipping", "strength", "plan", "methods"]
    assert ticked(page) == ticked(page.type(alpha=4)) == ticked(page.type(truth=0.7)) == sections


def test_conventions_are_shown_to_be_confirmed_and_until_then_are_called_conventions():
    page = Page("alpha=3&beta=7&view=plan&curve=power").type(threshold=0.3, truth=0.5, future=40).do("show:report")
    boxes = re.findall(r'id="box-(\w+)-again"[^>]* data-text="([^"]*)"', page.html("report-choices"))
    assert boxes == [("mass", "0.95"), ("certainty", "0.9"), ("power", "0.8")]
    assert "not chosen for this study: the 95% level of the intervals, the certainty of 90% and" in reported(page.link)
    assert "certainty of" not in reported(page.type(certainty=0.975).link)
    assert "convention" not in reported(page.press("Confirm these values").link)
    assert (page.given()["certainty"], page.given()["power"]) == ("0.975", "0.8")


@pytest.mark.parametrize(("mean", "sd"), [(172, 8), (1.72, 0.07)])
def test_until_a_prior_is_chosen_gibbs_shows_one_on_the_scale_of_the_data(mean, sd):
    page = Page("app=normal").type(n=30, sample_mean=mean).do("view:gibbs").type(sample_sd=sd)
    assert "Prior mean" in page.text("examples") and "Normal(0" not in page.text("examples")
    answers = views.answered(page.press("Use as mine").scenario).answers
    # Under reference priors, the variance is a scaled inverse chi-square.
    assert answers["exact_sd_median"] == approx(sd * (29 / stats.chi2(29).median()) ** 0.5, rel=1e-3)
    assert answers["exact_mean_median"] == approx(mean, abs=sd / 100)


def test_leaving_the_reference_prior_starts_on_the_scale_of_the_data():
    page = Page("app=normal").do("twin:normal-gamma").type(n=30, sample_mean=172, sample_sd=8)
    page.do(f"form:{page.scenario.family.priors.offered_forms[0].name}")
    assert page.scenario.group.posterior.mean == approx(172, abs=0.1) and "conflict" not in page.text("sentence")


def test_the_report_says_when_a_prior_took_its_scale_from_the_data():
    page = Page("app=normal").type(n=30, sample_mean=172, sigma=8).do("preset:weak")
    assert "scale taken from the data themselves" in reported(page.link)
    assert "scale taken from" not in reported(page.type(sd=12).link)


def test_the_report_says_when_a_link_left_the_sample_mean_to_its_default():
    assert "That sample mean is the app's default" in reported("app=normal&mean=170&sd=10&n=25&sigma=3")
