"""Fits with the named kinds, and within hard limits."""

import math

import pytest
from pytest import approx
from scipy import special, stats

from explorer import exports
from explorer.scenario import fitting, link
from tests.pages import Page

CHANCES = (0.05, 0.25, 0.5, 0.75, 0.95)


def judged(quantile):
    return "view=elicit&judged=" + ",".join(f"{p}:{quantile(p)}" for p in CHANCES)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "kind", "quantile", "parameters"),
    [
        ("normal", "t", stats.t(3, 170, 8).ppf, (170, 8, 3)),
        ("gamma", "lognormal", stats.lognorm(1.2, scale=math.exp(-9)).ppf, (-9, 1.2)),
        ("gamma", "halfnormal", stats.halfnorm(scale=40).ppf, (40,)),
        ("beta", "logitnormal", lambda p: special.expit(stats.norm(-1, 2.5).ppf(p)), (-1, 2.5)),
        ("beta", "uniform", stats.uniform(0.2, 0.5).ppf, (0.2, 0.7)),
    ],
)
def test_the_kind_that_made_the_quantiles_fits_best_and_is_recovered(app, kind, quantile, parameters):
    page = Page(f"app={app}&{judged(quantile)}")
    said = page.scenario.group.draft
    assert next(iter(fitting.rivals(said, fitting.fit(said)))) == kind
    assert "Which kind fits best" in page.text("blocks")
    tag, *found = page.type(fit=kind).do("use_fit").given()["prior"].split(":")
    assert (tag, [*map(float, found)]) == (kind, approx(parameters, rel=1e-6))
    assert "It was elicited by stating quantiles" in exports.export(page.scenario, "html").decode()


@pytest.mark.parametrize(
    "answers",
    [
        "method=mode&likely={mode}&bound={high}&mode_sure=0.95",
        "method=interval&lower={low}&upper={high}&interval_sure=0.9",
        "method=moments&judged_mean={mean}&judged_sd={sd}",
    ],
)
def test_every_method_fits_a_named_kind(answers):
    peer = stats.lognorm(0.6, scale=math.exp(2))
    given = answers.format(
        mode=math.exp(2 - 0.36), low=peer.ppf(0.05), high=peer.ppf(0.95), mean=peer.mean(), sd=peer.std()
    )
    found = fitting.fit(link.parse(f"app=gamma&fit=lognormal&{given}").group.draft).prior
    assert found.parameters == approx({"mu": 2, "sigma": 0.6}, rel=1e-5)


def test_hard_limits_are_kept_and_the_fit_is_made_within_them():
    page = Page(f"app=normal&lowest=0&highest=9&hard=1&{judged(stats.truncnorm(-0.5, 4, 1, 2).ppf)}")
    used = page.do("use_fit").given()
    assert (float(used["mean"]), float(used["sd"]), used["truncate"]) == (approx(1), approx(2), "0:9")


def test_hard_limits_on_a_lifetime_cut_the_rate():
    page = Page("app=exponential&view=elicit&ask=lifetime&lowest=2&highest=20&hard=1&judged=0.25:5,0.75:10")
    prior = page.do("use_fit").scenario.group.prior
    assert (prior.support, prior.cdf(0.1), prior.cdf(0.2)) == ((0.05, 0.5), approx(0.25), approx(0.75))


def test_a_lifetime_is_judged_as_an_inverse_gamma():
    page = Page(f"app=exponential&ask=lifetime&{judged(stats.invgamma(5, scale=800).ppf)}").do("use_fit")
    assert page.scenario.group.prior.parameters == approx({"shape": 5, "rate": 800}, rel=1e-6)
    assert "the mean lifetime is 200 on average" in page.text("sentence").replace("200.0", "200")


def test_chips_go_on_the_chart_and_can_be_used_as_they_are():
    page = Page("view=elicit&method=roulette&lowest=0.2&highest=0.6&chips=0,0,0,0")
    page.stroke((0.25, 1.2)).stroke((0.45, 2.9), (0.55, 2.9))
    assert page.given()["chips"] == "1,0,3,3"
    prior = page.do("use_chips").scenario.group.prior
    assert [prior.cdf(x) for x in (0.3, 0.4, 0.45, 0.6)] == approx([1 / 7, 1 / 7, 2.5 / 7, 1])
    assert "used without a fit" in exports.export(page.scenario, "html").decode()


def test_the_next_expert_places_chips_on_the_chart_too():
    page = Page("view=elicit&method=roulette&lowest=0&highest=0.04&chips=6,9,5,0").do("add_expert")
    page.type(lowest=0, highest=0.04)
    assert page.stroke((0.002, 2.9)).given()["chips"].startswith("3,0")


def test_experts_keep_their_own_kinds():
    page = Page(f"app=gamma&{judged(stats.lognorm(1).ppf)}&fit=lognormal").do("add_expert")
    page.type(fit="conjugate", judged="0.25:1,0.75:2").do("add_expert", "show:experts")
    page.send(("experts.0.0", "3")).do("use_pool:mixture")
    (first, lognormal), (_, gamma) = Page(page.link).scenario.group.prior.components
    assert (first, lognormal.mean, gamma.tag) == (0.75, approx(math.exp(0.5)), "gamma")
    assert "linear pool of 2 experts" in exports.export(page.scenario, "html").decode()
