"""A prior carries the record that made it, and Elicit's boxes are a draft."""

import html
import re

import pytest
from pytest import approx

from explorer import exports
from explorer.exports import report
from explorer.scenario import link
from tests.pages import Page

SIX_STUDIES = "23:107,12:44,19:51,9:39,39:139,6:20"
QUARTILES = "0.25:0.2,0.5:0.3,0.75:0.4"


@pytest.fixture(autouse=True)
def without_figures(monkeypatch):
    monkeypatch.setattr(report, "render", lambda *_: b"")


def reported(page):
    """The report's words, without the link at its end."""
    text = exports.export(link.parse(page.link), "html").decode().partition("To reproduce this")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())


def pooled():
    page = Page("view=elicit&method=moments&successes=3&trials=9").do("show:experts")
    for mean in (0.2, 0.5):
        page.type(judged_mean=mean, judged_sd=0.05).do("add_expert")
    return page.do("use_pool:mixture")


def test_studies_are_listed_under_the_group_whose_prior_they_made():
    page = Page("view=elicit&source=studies").type(earlier=SIX_STUDIES).do("use_studies", "add_group")
    text = reported(page.type(group_name="Treatment", b_group_name="Control").do("preset:uniform"))
    assert "The earlier studies, for Control" in text and "The earlier studies, for Treatment" not in text
    assert "Adopt the draft" not in page.text("examples")


def test_judgements_are_listed_under_the_group_whose_prior_they_made():
    page = Page("view=elicit").type(judged=QUARTILES).do("use_fit", "add_group", "preset:uniform")
    text = reported(page)
    assert "their fit, for B" in text and "their fit, for A" not in text and text.count("elicited by stating") == 1


def test_trying_another_method_changes_nothing_in_the_record():
    page = Page("view=elicit").type(judged=QUARTILES).do("agree", "use_fit", "view:elicit")
    before = reported(page)
    assert "elicited by stating quantiles" in before and "were accepted" in before
    assert reported(page.type(lowest=0.05, highest=0.8, method="roulette")) == before


def test_an_acceptance_after_the_fit_was_used_joins_the_record():
    page = Page("view=elicit").type(judged=QUARTILES).do("use_fit", "view:elicit")
    assert "were accepted" in reported(page.do("agree"))
    assert "were accepted" not in reported(page.do("disagree"))


def test_a_change_of_scale_keeps_the_judgements_and_the_name():
    page = Page("app=exponential&view=elicit&method=moments").do("ask:lifetime")
    page.type(name="battery life", judged_mean=2000, judged_sd=500).do("use_fit", "view:whatif", "ask:natural")
    text = reported(page)
    assert "Prior justification: battery life" in text and "The judgements and their fit" in text
    assert "elicited by stating a mean and standard deviation, for the battery life" in text
    assert "If your data put the rate of events at" in page.text("sentence")
    assert "Name of the mean lifetime" in page.do("show:names").text("controls")
    assert "name_of" not in page.do("ask:lifetime").given() and page.given()["name"] == "battery life"


@pytest.mark.parametrize("view", ["elicit", "explore", "whatif", "plan", "derivation"])
def test_a_changed_draft_is_pointed_out_wherever_the_prior_is_used_and_one_action_adopts_it(view):
    page = pooled().do("view:elicit")
    assert "Adopt the draft" not in page.text("examples")
    page.type(**{"experts.1.0": 3}).do(f"view:{view}")
    assert page.scenario.group.prior.mean == approx(0.35) and "experts in Elicit" in page.text("examples")
    assert "Expert 2 50%" in reported(page)

    page.press("Adopt the draft")
    assert page.scenario.group.prior.mean == approx(0.425) and "Adopt the draft" not in page.text("examples")
    assert "Expert 2 75%" in reported(page)
    assert page.back().scenario.group.prior.mean == approx(0.35)


def test_the_second_groups_draft_is_adopted_for_the_second_group():
    page = Page("groups=2&alpha=2&beta=2&b_alpha=1&b_beta=1&b_method=moments&b_judged_mean=0.3&b_judged_sd=0.1")
    first, second = page.press("Adopt the draft").scenario.groups
    assert (first.prior.mean, second.prior.mean) == approx((0.5, 0.3))


@pytest.mark.parametrize("edit", [("do", "preset:uniform"), ("do", "posterior_as_prior"), ("mixture.0.0", "9")])
def test_replacing_the_prior_removes_its_record_and_back_restores_it(edit):
    page = pooled().send(edit)
    assert "origin" not in page.link and "is the linear pool" not in reported(page)
    assert "is the linear pool of 2" in reported(page.back())


def test_the_record_goes_along_when_the_same_prior_is_stated_in_another_way():
    page = Page("view=elicit").type(judged=QUARTILES).do("use_fit").type(judged="0.25:0.5,0.75:0.6")
    assert "elicited by" not in reported(page.do("form:moments"))
    assert "Chance below 0.3 " in reported(page.do("carry"))
    assert "Chance below 0.3 " in reported(page.do("form:drawn", "form:shapes"))


def test_a_link_from_before_records_were_kept_gets_the_one_that_gives_its_prior():
    page = Page("alpha=6&beta=14&method=moments&judged_mean=0.3&judged_sd=0.1")
    assert "elicited by stating a mean and standard deviation" in reported(page.type(judged_mean=0.6))


def test_a_record_that_does_not_give_the_prior_is_not_reported_as_its_origin():
    page = Page("alpha=2&beta=2&method=moments&judged_mean=0.3&judged_sd=0.1&origin=judgements")
    assert "elicited by" not in reported(page) and "Adopt the draft" in page.text("examples")
    assert "must be judgements, chips" in Page("origin=guess").text("alerts")


def test_the_report_holds_the_record_and_not_a_later_draft():
    page = Page("view=elicit").type(lowest=0.05, highest=0.8, judged=QUARTILES).do("use_fit", "view:elicit")
    text = reported(page.type(highest=0.5, method="moments", judged_mean=0.6, judged_sd=0.1))
    assert "stating plausible extremes and then quantiles" in text and "contradict" not in text
