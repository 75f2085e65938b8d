"""A published difference or ratio, against worked cases and mpmath."""

import math

import mpmath as mp
import pytest
from pytest import approx
from scipy import stats

import explorer
from explorer import InputError, results
from explorer.exports import export
from explorer.families import FAMILIES
from tests.pages import Page

TRIAL = "estimate=0.76&ci=0.63:0.9"
Z = stats.norm.ppf(0.975)


def test_a_sceptic_and_an_enthusiast_read_a_hazard_ratio():
    sceptic = results(f"app=ratio&median=1&log_sd=0.19133&{TRIAL}&range=1&from=0&to=1")
    assert sceptic["posterior"]["median"] == approx(0.7994611, rel=1e-7)
    assert sceptic["posterior"]["interval"][0] == approx([0.6805389, 0.9391645], rel=1e-7)
    assert sceptic["range"]["posterior"] == approx(0.9967731, rel=1e-7)
    enthusiast = results(f"app=ratio&median=0.73&log_sd=0.19133&{TRIAL}&range=1&from=0&to=1")
    assert enthusiast["posterior"]["median"] == approx(0.7543753, rel=1e-7)
    assert enthusiast["range"]["posterior"] == approx(0.9996984, rel=1e-7)


def test_the_assurance_of_a_survival_trial():
    query = "app=ratio&median=0.7&log_sd=0.282843&unit_se=2&future=381&threshold=1&direction=below&certainty=0.975"
    plan = results(query)["plan"]
    assert (plan["critical"], plan["assurance"]) == approx((0.8463793, 0.7360486), rel=1e-6)


def test_the_eight_schools_as_earlier_studies():
    prior = results("app=effect&studies=28:15,8:10,-3:16,7:11,-1:9,1:11,18:10,12:18&heterogeneity=10")["prior"]
    assert (prior["mean"], prior["sd"]) == approx((7.85963, 7.7037), rel=1e-4)


def test_studies_of_a_ratio_are_those_of_a_difference_in_logarithms():
    studies = [(0.76, 0.09), (0.9, 0.2), (0.55, 0.3)]
    of_ratios = ",".join(f"{ratio}:{se}" for ratio, se in studies)
    of_logs = ",".join(f"{math.log(ratio)}:{se}" for ratio, se in studies)
    elicit = "view=elicit&source=studies&earlier_heterogeneity=0.25"
    ratio = results(f"app=ratio&{elicit}&earlier={of_ratios}")["view"]["answers"]
    effect = results(f"app=effect&{elicit}&earlier={of_logs}")["view"]["answers"]
    for name in ("new_low", "new_high", "overall_low", "overall_median", "overall_high"):
        assert math.log(ratio[name]) == approx(effect[name], abs=1e-4)


def test_with_no_heterogeneity_the_overall_mean_is_the_fixed_effect():
    found = results("app=effect&view=elicit&source=studies&earlier=2:1,5:2&earlier_heterogeneity=0")["view"]["answers"]
    assert (found["overall_mean"], found["overall_sd"]) == approx((2.6, 1.25**-0.5), rel=1e-4)


PRIORS = {
    "app=effect&prior=t:0:1.5:3": (lambda x: (1 + x**2 / 1.5**2 / 3) ** -2, -mp.inf),
    "app=effect&prior=halft:2:1": (lambda x: 1 / (1 + x**2 / 4), 0),
    "app=effect&prior=exponential:0.7": (lambda x: mp.exp(-0.7 * x), 0),
    "app=effect&prior=invgamma:2.5:3": (lambda x: x**-3.5 * mp.exp(-3 / x), 0),
    "app=ratio&median=1.2&log_sd=0.6": (lambda x: mp.npdf(mp.log(x), mp.log(1.2), 0.6) / x, 0),
    "app=ratio&flat=1": (lambda x: 1 / x, 0),
    "app=ratio&prior=halfnormal:2": (lambda x: mp.exp(-(x**2) / 8), 0),
    "app=ratio&prior=invgamma:3:2": (lambda x: x**-4 * mp.exp(-2 / x), 0),
}


@pytest.mark.parametrize("query", PRIORS)
def test_the_posterior_agrees_with_mpmath(query):
    prior, floor = PRIORS[query]
    place = mp.log if "ratio" in query else mp.mpf

    def area(function, end=mp.inf):
        edges = [floor, *(edge for edge in (0.5, 1, 2, 4, 9) if edge < end), end]
        with mp.workdps(15):
            return mp.quad(lambda x: function(x) * prior(x) * mp.npdf(place(1.8), place(x), 0.4), edges)

    found, total = results(f"{query}&estimate=1.8&se=0.4")["posterior"], area(lambda x: 1)
    mean = area(lambda x: x) / total
    assert found["mean"] == approx(float(mean), rel=1e-7)
    assert found["sd"] == approx(float(mp.sqrt(area(lambda x: (x - mean) ** 2) / total)), rel=1e-7)
    for end, below in zip(found["interval"][0], (0.025, 0.975), strict=True):
        assert float(area(lambda x: 1, end) / total) == approx(below, rel=1e-7)


def test_a_tested_ratio_is_a_ratio():
    found = results("app=ratio&median=1&log_sd=0.5&estimate=0.76&se=0.1&null=1")["test"]["bayes_factor"]
    at_null, overall = stats.norm.pdf(math.log(0.76), 0, [0.1, math.hypot(0.1, 0.5)])
    assert found == approx(at_null / overall, rel=1e-9)


@pytest.mark.parametrize(("app", "worthwhile", "no_effect"), [("ratio", 0.73, 1), ("ratio", 1.5, 1), ("effect", -4, 0)])
def test_the_sceptic_and_the_enthusiast_each_give_five_per_cent_to_the_others_centre(app, worthwhile, no_effect):
    page = Page(f"app={app}").type(worthwhile=worthwhile).do("sceptics", "sceptics")
    assert page.given()["pin_names"] == "Sceptical;Enthusiastic"
    place = math.log if app == "ratio" else float
    for pin, centre, other in zip(
        results(page.link)["pins"], (no_effect, worthwhile), (worthwhile, no_effect), strict=True
    ):
        mean, sd = pin["prior"]["parameters"].values()
        assert mean == approx(place(centre))
        assert stats.norm.sf(abs(place(other) - mean) / sd) == approx(0.05)


def test_a_worthwhile_effect_is_needed_and_must_be_an_effect():
    assert "Give the worthwhile effect" in Page("app=ratio").do("sceptics").text("alerts")
    assert "must differ from 1" in Page("app=ratio&worthwhile=1").do("sceptics").text("alerts")


@pytest.mark.parametrize("query", ["app=effect&estimate=2.1&ci=1.1:4", "app=ratio&estimate=0.67&ci=0.63:0.9"])
def test_an_estimate_far_from_the_middle_of_its_interval_is_asked_about(query):
    page = Page(f"{query}&posterior=1")
    assert "far from the middle" in page.text("alerts") and not page.scenario.group.observed
    with pytest.raises(InputError, match="far from the middle"):
        results(query)
    page.press("The figures are right: use the SE")
    assert page.scenario.group.observed and not page.text("alerts")


def test_an_interval_becomes_its_standard_error_and_back():
    page = Page("app=effect&estimate=2&ci=0:4").do("uncertainty:se")
    assert float(page.given()["se"]) == approx(2 / Z, rel=1e-5)
    assert page.do("uncertainty:ci").given()["ci"] == "0:4"


def test_an_interval_goes_along_to_the_ratio_and_a_standard_error_does_not():
    assert Page(f"app=effect&{TRIAL}").do("sibling:ratio").given()["ci"] == "0.63:0.9"
    page = Page("app=effect&estimate=0.76&se=0.07").do("sibling:ratio")
    assert "se" not in page.given() and page.do("sibling:effect").given()["se"] == "0.07"


def test_a_size_is_never_counted_without_the_se_of_one_participant():
    found = results("app=effect&mean=0&sd=2&estimate=3&se=1&future=50&threshold=0")
    assert found["prior"]["sample_size"] is None and "SE from one participant" in found["plan"]["reason"]
    page = Page("app=ratio&view=plan").press("Use 2, for a hazard ratio with equal groups")
    assert page.given()["unit_se"] == "2"


SE = math.log(0.9 / 0.63) / (2 * Z)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("0.76 (0.63 to 0.90)", ""),
        ("Leeds 2019: 0.76 (95% CI 0.63–0.90)", "Leeds 2019"),
        ("2019\t0.76\t0.63\t0.90", "2019"),
        ("Leeds, 0.76, 0.63, 0.90", "Leeds"),
        ("0·76 (0·63–0·90)", ""),
        ("Leeds: HR 0.76; 95% CI, 0.63 to 0.90; P=0.003", "Leeds"),
        ("Leeds 0.76 [0.63, 0.90] 34.2%", "Leeds"),
        ("Leeds 0.76 [0.63, 0.90]", "Leeds"),
        (f"Leeds 2019: 0.76 (SE {SE})", "Leeds 2019"),
        (f"2019 : 0.76 : {SE}", "2019"),
    ],
)
def test_a_study_is_read_as_papers_and_sheets_give_it(line, name):
    page = Page("app=ratio&view=elicit&source=studies").type(earlier=f"{line}\n0.8 : 0.2")
    table = results(page.link)["view"]["table"]
    assert (table["name"][0], table["estimate"][0], table["se"][0]) == (name, approx(0.76), approx(SE))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0.76 (0.8 to 0.9)", "within its interval"),
        ("0.64 (0.63 to 0.9)", "far from the middle"),
        ("Leeds 0,76 0,09", "no comma"),
        ("Total: 0.76 (0.63 to 0.90)", "add up the others"),
        ("Smith 2015 0.82", "an estimate with no SE"),
        ("0.76 ± 0.09", "may be an SE, an SD"),
        ("-0.27 : 0.09", "must be a number from"),
    ],
)
def test_a_study_that_could_be_misread_is_refused(line, cause):
    page = Page("app=ratio&view=elicit&source=studies").type(earlier=line)
    assert cause in page.text("alerts") and "earlier" not in page.given()


def test_a_year_names_a_study_in_any_app():
    found = results("view=elicit&source=studies&earlier=2018:12:44,2019:9:39")["view"]["table"]
    assert (found["name"], found["successes"]) == (["2018", "2019"], [12, 9])


@pytest.mark.parametrize(("studies", "conflicts"), [("47:177413", True), ("14:60,22:75,9:52", False)])
def test_a_conflict_with_the_overall_means_prior_is_said(studies, conflicts):
    sentence = Page(f"view=elicit&source=studies&earlier={studies}").text("sentence")
    assert ("conflict with the overall mean's prior" in sentence) == conflicts


def test_python_takes_an_estimate_and_asks_what_it_is_of():
    posterior = explorer.update(explorer.LogNormal(0, 0.19133), estimate=0.76, ci=(0.63, 0.9))
    assert posterior.quantile(0.5) == approx(0.7994611, rel=1e-7)
    assert explorer.update(explorer.Normal(0, 2), estimate=3, se=1).mean == approx(2.4)
    with pytest.raises(InputError, match="Say what was estimated"):
        explorer.update(explorer.HalfNormal(1), estimate=0.76, se=0.1)


def test_an_estimate_that_looks_like_a_year_survives_its_link():
    page = Page("app=effect&view=elicit&source=studies&earlier_heterogeneity=100").type(
        earlier="2015 (SE 300)\n1700:200"
    )
    assert results(page.link)["view"]["table"]["estimate"] == [2015, 1700]


@pytest.mark.parametrize("form", [form.name for form in FAMILIES["ratio"].priors.other_forms])
def test_every_kind_of_prior_opens_on_an_axis_near_it(form):
    axis = Page("app=ratio").do(f"form:{form}").painter._sheet.charts[0].x
    assert 1e-4 < axis.low < 1 <= axis.high < 100


def test_a_stroke_on_the_log_axis_draws_where_it_was_made():
    prior = Page("app=ratio").do("form:drawn").stroke((0.5, 0), (0.7, 0.5), (1, 0), (3.3, 0)).scenario.group.prior
    assert prior.support[1] < 10 and prior.cdf(1) > 0.7


def test_the_worthwhile_effect_sets_the_side_of_a_benefit_and_is_reported():
    page = Page(f"app=ratio&median=1&log_sd=0.3&{TRIAL}&worthwhile=0.75").do("sceptics")
    assert page.given()["direction"] == "below"
    assert "0.75 as the worthwhile effect" in export(page.scenario, "html").decode()
    assert "worthwhile" not in export(page.type(worthwhile=0.5).scenario, "html").decode().partition("worthwhile=")[0]
    assert "on top of your estimate" in Page(f"{page.link}&view=plan&start=carry&unit_se=2").text("sentence")


@pytest.mark.parametrize(
    "before", ["worthwhile=1.25", "worthwhile=1.25&threshold=1", "worthwhile=1.25&direction=above"]
)
def test_the_side_of_a_benefit_follows_the_pinned_pair(before):
    page = Page(f"app=ratio&{TRIAL}&{before}").do("sceptics").type(worthwhile=0.8)
    assert "P(ρ > 1)" in page.text() and "for another worthwhile effect" in page.text("section-compare")
    assert "P(ρ < 1)" in page.do("sceptics").text() and "for another worthwhile effect" not in page.text(
        "section-compare"
    )
    assert page.type(worthwhile=1.25).do("sceptics").given().get("direction", "above") == "above"


@pytest.mark.parametrize("unit_se", ["", "&unit_se=2", "&unit_se=7"])
def test_a_robust_prior_for_a_ratio_does_not_depend_on_the_plan(unit_se):
    prior = Page(f"app=ratio&median=1&log_sd=0.2&robust=0.2{unit_se}").scenario.group.prior
    assert prior.sf(math.e) == approx(0.8 * stats.norm.sf(1 / 0.2) + 0.2 * stats.norm.sf(1 / 2))


@pytest.mark.parametrize("form", ["drawn", "points"])
@pytest.mark.parametrize("median", [0.02, 1, 40])
def test_a_drawn_or_discrete_ratio_starts_where_the_prior_was(form, median):
    prior = Page(f"app=ratio&median={median}&log_sd=0.5").do(f"form:{form}").scenario.group.prior
    assert prior.quantile(0.5) == approx(median, rel=0.05)


def test_a_grid_of_ratios_is_even_on_the_log_axis():
    page = Page("app=ratio&points=1:1&span=0.25:4&grid=5").do("grid")
    assert list(page.scenario.group.prior.atoms.values) == [0.25, 0.5, 1, 2, 4]
    assert Page("app=ratio&points=1:1000,2:1").do("form:drawn").scenario.group.prior.cdf(1) == approx(0.5, abs=0.25)
