"""Each group owns what was given for it, and nothing of one turns up in the other."""

import pytest
from pytest import approx
from scipy import stats

import explorer
from explorer import exports
from explorer.scenario import link
from tests.pages import Page

STUDIES = "-51:74,-49:166,-36:328"


def test_each_group_keeps_its_own_known_sd_and_its_prior_from_studies():
    page = Page("app=normal&view=elicit&source=studies").type(sigma=88, earlier=STUDIES).do("use_studies", "add_group")
    before = explorer.results(page.link)["b"]
    after = explorer.results(page.type(sigma=40).link)
    assert (after["data"]["sigma"], after["b"]["data"]["sigma"]) == (40, 88)
    assert after["b"]["prior"] == before["prior"] != after["prior"]


def test_a_released_link_lends_the_second_group_the_firsts_known_sd_but_only_once():
    page = Page("app=normal&groups=2&sigma=88")
    assert (page.box("b_sigma"), page.type(sigma=40).box("b_sigma")) == ("88", "88")


def test_a_known_sd_for_the_first_group_is_not_the_seconds():
    page = Page("app=normal").do("add_group").type(sigma=15, b_n=10, b_sample_mean=98)
    assert page.reconnect().send().box("b_sigma") == ""
    assert "Now give the known SD for B" in page.text("alerts")


def test_the_second_group_follows_the_firsts_prior_until_it_has_its_own():
    page = Page("app=normal").do("add_group").type(mean=100, sd=15)
    page.type(n=25, sample_mean=105, sigma=15, b_n=25, b_sample_mean=98, b_sigma=15)
    assert "B has the same prior as A" in page.text("controls")
    assert explorer.results(page.link)["contrast"]["posterior"]["mean"] == approx(7 * 25 / 26)

    assert page.do("group:b").box("b_mean") == "100"
    page.type(b_sd=5).type(mean=90)
    assert "same prior" not in page.text("controls")
    assert explorer.results(page.link)["b"]["prior"]["parameters"] == {"mean": 100, "sd": 5}


def test_a_released_link_keeps_the_second_groups_opening_prior():
    query = "app=normal&groups=2&mean=100&sd=15"
    for address in (query, Page(query).type(future=20).link):
        assert explorer.results(address)["b"]["prior"]["parameters"] == {"mean": 0, "sd": 1}


def test_pins_a_test_and_a_rationale_go_with_their_group():
    own = {"pins": "1:5:5", "pin_names": "Sceptic", "null": "0.5", "quantile": "0.9", "rationale": "From the pilot"}
    page = Page("alpha=2&beta=3&successes=7&trials=10").type(**own).do("add_group").type(b_successes=1, b_trials=9)
    given = page.do("exchange_groups", "remove_group").given()
    assert given["trials"] == "9" and not given.keys() & own.keys()
    given = page.do("add_group", "exchange_groups", "remove_group").given()
    assert given["trials"] == "10" and own.items() <= given.items()


def test_the_report_gives_each_group_its_own_rationale():
    page = Page("groups=2&group_name=Drug").type(rationale="Pilot", b_rationale="Registry").do("exchange_groups")
    report = exports.export(page.scenario, "html").decode()
    assert "Rationale for Drug</h2><blockquote>Pilot" in report and "Rationale for A</h2><blockquote>Registry" in report


def test_a_prior_that_followed_keeps_the_record_of_its_making_after_an_exchange():
    page = Page("groups=2&view=elicit&judged=0.25:0.3,0.5:0.4,0.75:0.5").do("use_fit", "exchange_groups")
    first, second = link.parse(page.link).groups
    assert first.origin and first.origin == second.origin


def test_the_chosen_group_stays_chosen_through_an_exchange():
    page = Page("groups=2&alpha=4&beta=7&group_name=Drug&b_group_name=Placebo").do("group:b", "exchange_groups")
    assert page.scenario.group.name == "Placebo"
    assert page.do("exchange_groups").scenario.group.name == "Placebo"


def test_exchanging_mirrors_the_claim_where_there_is_no_threshold():
    page = Page("app=normal&groups=2&flat=1&b_flat=1&sigma=1&n=2&sample_mean=1.85&b_n=2&b_sample_mean=0")
    wanted = f"{stats.norm.cdf(1.85):.1%}"
    assert f"above 0 is {wanted}" in page.text("sentence")
    assert f"below 0 is {wanted}" in page.do("exchange_groups").text("sentence")


def test_a_removed_group_comes_back_on_the_scale_that_is_now_asked():
    page = Page("app=exponential&groups=2&b_truth=0.25").do("remove_group", "ask:lifetime", "add_group")
    assert page.given()["b_truth"] == "4"


@pytest.mark.parametrize("view", ["explore", "gibbs"])
def test_the_sd_of_measurements_goes_when_their_totals_are_typed_over(view):
    page = Page("app=normal&mean=170&sd=20&sigma=7")
    for value in (171, 171.2, 171.4):
        page.type(observation=value).do("observe")
    assert float(page.do(f"view:{view}").given()["sample_sd"]) == approx(0.2)
    assert page.type(n=50).do("view:gibbs").box("sample_sd") == ""
    assert "Sample SD" in page.text("examples")
    assert float(page.back().given()["sample_sd"]) == approx(0.2)


def test_an_sd_that_is_typed_for_the_sampler_stays_while_the_totals_are_typed():
    page = Page("app=normal&view=gibbs").type(sample_sd=7).type(n=50).type(sample_mean=170)
    assert page.box("sample_sd") == "7"
