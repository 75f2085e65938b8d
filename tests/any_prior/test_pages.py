"""A new kind of prior, through everything that the page does with one."""

import csv
import io

import pytest
from pytest import approx
from scipy import stats

import explorer
from explorer import exports
from explorer.base.errors import InputError
from tests.pages import Page
from tests.test_shake import assert_sound

CUT = "distribution=cut(beta(2,3),0.3,0.9)"
PRIORS = {
    "beta": f"{CUT}&successes=3&trials=12",
    "gamma": "distribution=cut(gamma(2,1),1,inf)&count=3&units=2",
    "normal": "distribution=student(0,1,1)&n=3&sample_mean=2",
    "precision": "distribution=cut(gamma(2,1),0.5,4)&n=4&sum_squares=3&robust=0.2",
    "exponential": "distribution=cut(gamma(2,4),0,1)&events=3&time=9",
}


def cut_mean(a, b):
    """Of a beta distribution between 0.3 and 0.9."""
    inside = [stats.beta(shape, b).cdf(0.9) - stats.beta(shape, b).cdf(0.3) for shape in (a + 1, a)]
    return a / (a + b) * inside[0] / inside[1]


@pytest.mark.parametrize("app", PRIORS)
def test_explore_on_every_scale_with_both_intervals(app):
    page = Page(f"app={app}&{PRIORS[app]}&posterior=1&shade=1").do("pin")
    for scale in page.scenario.family.scales:
        for interval in ("equal", "hdi"):
            assert_sound(page.do(f"scale:{scale.name}").type(interval=interval).send(pointer=0.5), (scale, interval))
            assert not page.text("alerts") and "Pin 1" in page.text("blocks")


@pytest.mark.parametrize("question", ["tipping", "predict", "strength", "map"])
@pytest.mark.parametrize("app", PRIORS)
def test_what_if(app, question):
    page = Page(f"app={app}&{PRIORS[app]}&view=whatif&question={question}&future=8")
    assert_sound(page, question)
    assert page.text("sentence") or (app == "normal" and "t(0, 1, 1) has no" in page.text("alerts"))


@pytest.mark.parametrize(("app", "threshold"), [("beta", 0.3), ("normal", 0.5)])
def test_a_plan_agrees_with_the_conjugate_one(app, threshold):
    whole = {"beta": "beta(4,6)", "normal": "normal(1,1.5)"}[app]
    ends = {"beta": "0,1", "normal": "-inf,inf"}[app]
    asked = f"app={app}&future=20&threshold={threshold}"
    exact, found = (
        explorer.results(f"{asked}&distribution={text}")["plan"] for text in (whole, f"cut({whole},{ends})")
    )
    assert found == approx(exact, rel=1e-7)


def test_plan_draws_and_states_its_limit():
    page = Page(f"{CUT}&view=plan&future=20&threshold=0.4")
    assert "would make you 90% sure" in page.text("sentence")
    assert "at most 100" in page.type(future=500).text("alerts")


def test_the_posterior_becomes_the_prior_exactly_and_survives_the_link():
    page = Page(PRIORS["beta"]).do("posterior_as_prior").type(successes=4, trials=5).do("posterior_as_prior")
    assert "trials" not in page.given() and not page.text("alerts")
    assert Page(page.link).scenario.prior.mean == approx(cut_mean(9, 13), rel=1e-8)
    assert "Beta(" in page.do("reduce").text("blocks") and "distribution" not in page.given()


def test_it_can_be_the_design_prior():
    page = Page(f"{CUT}&view=plan&curve=critical&future=20&threshold=0.4").do("design_from_prior:1", "preset:uniform")
    assert page.scenario.design_prior.mean == approx(cut_mean(2, 3))
    assert "The data come from Beta(2, 3) cut" in page.do("show:design").text("controls")


def test_a_room_takes_it_beside_a_conjugate_prior():
    host = Page("view=class", secret="f").type(my_question="Q?").do("open_room")
    room = f"room={host.given()['room']}"
    Page(f"{room}&{CUT}", secret="1").type(my_nickname="Ann").do("submit")
    Page(f"{room}&alpha=1&beta=9", secret="2").do("submit")
    host.do("stage:revealed").type(successes=6, trials=10).do("publish", "download_room")
    assert "Ann predicted the data best" in host.text("sentence")
    ann, other = csv.DictReader(io.StringIO(host.reply["download"][1]))
    assert (ann["prior_alpha"], float(ann["posterior_mean"]), other["posterior_alpha"]) == (
        "",
        approx(cut_mean(8, 7)),
        "7",
    )


def test_exports_give_its_figures_or_say_why_not():
    scenario = Page(PRIORS["beta"]).scenario
    assert explorer.results(PRIORS["beta"])["posterior"]["mean"] == approx(cut_mean(5, 12), rel=1e-8)
    for format in ("csv", "html"):
        assert "Beta(2, 3) cut to 0.3–0.9" in exports.export(scenario, format).decode()
    with pytest.raises(InputError, match="needs a beta prior"):
        exports.export(scenario, "stan")
    assert "needs a beta prior" in Page(f"{CUT}&view=derivation").text("alerts")
