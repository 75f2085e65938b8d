"""A range, a quantile and a single value, put to the prior and the pins."""

import csv
import io
import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from explorer import exports, results
from explorer.scenario import link
from explorer.stats.hypotheses import log_factors_by_width
from tests import oracle
from tests.pages import Page


def odds(p):
    return p / (1 - p)


def test_a_range_has_odds_and_a_bayes_factor_on_any_scale():
    before, after = (np.diff(stats.beta(*shapes).cdf([0.2, 0.5]))[0] for shapes in ((2, 3), (9, 6)))
    page = Page("alpha=2&beta=3&successes=7&trials=10&range=1&from=0.2&to=0.5")
    for scale in ("natural", "logit", "odds"):
        found = results(page.do(f"scale:{scale}").link)["range"]
        expected = {"prior": before, "posterior": after, "bayes_factor": odds(after) / odds(before)}
        assert {name: found[name] for name in expected} == approx(expected, rel=1e-6)
        shown = f"{before:.1%} {odds(before):.2f} to 1 {after:.1%} 1 to {1 / odds(after):.2f}"
        assert f"{shown} {expected['bayes_factor']:.4f}" in page.text("blocks")


def test_a_discrete_range_takes_in_its_ends_on_any_scale():
    page = Page("points=0.1:1,0.3:2,0.7:3,0.9:4&range=1&from=0.3&to=0.7")
    for scale in ("logit", "odds", "natural"):
        assert "inclusive" in page.do(f"scale:{scale}").text("sentence")
        assert results(page.link)["range"]["prior"] == approx(0.5)


def test_a_factor_beyond_a_double_keeps_its_digits():
    query = "alpha=1&beta=1&successes=9000&trials=10000&range=1&from=0.5&to=1&null=0.5"
    found = results(query)
    inside = mp.quad(lambda x: (2 * x) ** 9000 * (2 - 2 * x) ** 1000, [0.4, 0.499, 0.4999, 0.5]) / mp.mpf(2) ** 10000
    assert found["range"]["log_bayes_factor"] == approx(float(-mp.log(inside / mp.beta(9001, 1001))), rel=1e-9)
    assert found["test"]["log_bayes_factor"] == approx(float(oracle.beta_logpdf(9001, 1001, 0.5)), rel=1e-11)
    assert "e1596 times as likely under your prior" in Page(query).text("sentence")


def test_an_improper_prior_gives_no_factor_and_says_why():
    query = "alpha=0&beta=0&successes=3&trials=5&null=0.5&range=1&from=0.5&to=1"
    found = results(query)
    assert (found["test"]["bayes_factor"], found["test"]["posterior"], found["range"]["bayes_factor"]) == (None,) * 3
    assert found["range"]["posterior"] == approx(stats.beta(3, 2).sf(0.5))
    assert "no Bayes factor for θ = 0.5: the prior is improper" in Page(query).text("sentence")


def test_the_test_shows_its_heights_and_follows_its_weight():
    page = Page("alpha=1&beta=1&successes=20&trials=60&null=0.5&null_weight=0.9")
    assert "from 90% to 66.6%" in page.text("sentence")
    assert ">0.222<" in page.html("chart") and "Bayes factor for θ = 0.5 goes from" in page.html("chart")
    assert "These data are impossible if θ = 1" in page.type(null=1).text("sentence")
    assert not page.do("forget:null").given().keys() & {"null", "null_weight"}


@pytest.mark.parametrize(
    ("prior", "limits", "wider"),
    [
        ("mean=0.5&sd=2", (-math.inf, math.inf), lambda k: stats.norm(0.5, 2 * k)),
        ("prior=t:0.5:0.7:1", (-math.inf, math.inf), lambda k: stats.cauchy(0.5, 0.7 * k)),
        ("prior=uniform:-1:3", (-math.inf, math.inf), lambda k: stats.uniform(1 - 2 * k, 4 * k)),
        ("prior=halfnormal:2", (-math.inf, math.inf), lambda k: stats.halfnorm(scale=2 * k)),
        ("prior=t:0:0.7:1&truncate=0:", (0, math.inf), lambda k: stats.halfcauchy(scale=0.7 * k)),
    ],
)
def test_the_factor_moves_with_the_priors_width(prior, limits, wider):
    scenario, widths = link.parse(f"app=normal&{prior}&n=9&sample_mean=0.9"), np.array([0.1, 1, 4])
    found = log_factors_by_width(scenario.group.prior, scenario.model, scenario.group.data, 0, limits, widths)

    def marginal(peer):
        low, high = np.clip(peer.support(), -4, 6)
        return integrate.quad(lambda x: peer.pdf(x) * stats.norm.pdf(0.9, x, 1 / 3), low, high, epsrel=1e-10)[0]

    assert np.exp(found) == approx([stats.norm.pdf(0.9, 0, 1 / 3) / marginal(wider(k)) for k in widths], rel=1e-7)


def test_pins_have_names_and_get_the_same_answers():
    page = Page("alpha=1&beta=1&successes=3&trials=5&null=0.5&quantile=0.9").do("pin", "preset:jeffreys", "pin")
    page.send(("pin_names.1", "<Jeffreys>")).do("unpin:0", "preset:strong")
    [pin] = results(page.link)["pins"]
    assert pin["name"] == "<Jeffreys>" and "&lt;Jeffreys&gt;" in page.html("chart")
    assert pin["quantile"]["posterior"] == approx(stats.beta(3.5, 2.5).ppf(0.9))
    assert pin["test"]["bayes_factor"] == approx(stats.binom.pmf(3, 5, 0.5) / stats.betabinom.pmf(3, 5, 0.5, 0.5))
    against = stats.betabinom.pmf(3, 5, 0.5, 0.5) / stats.betabinom.pmf(3, 5, 15, 45)
    assert f"<Jeffreys> {stats.betabinom.pmf(3, 5, 0.5, 0.5):.4f} {against:.3f}" in page.text("blocks")


@pytest.mark.parametrize(("asked", "low", "high"), [("3:6", 3, 6), (":2", 0, 2), ("4:4", 4, 4), ("2.5:99", 3, 10)])
def test_predictions_are_a_press_away_and_give_the_chance_of_a_range(asked, low, high):
    page = Page("prior=uniform:0:1&successes=3&trials=5").do("show:ask")
    assert 'data-do="view:whatif question:predict"' in page.html("controls")
    page.do("view:whatif", "question:predict").type(future=10, results_range=asked)
    expected = stats.betabinom.pmf(np.arange(low, high + 1), 10, 4, 3).sum()
    assert results(page.link)["view"]["answers"]["posterior_range"] == approx(expected)
    assert f"{100 * expected:#.3g}% after" in page.text("sentence")


def test_a_lifetime_is_tested_as_a_lifetime_and_the_csv_has_the_answers():
    page = Page("app=exponential&shape=3&rate=15000&events=7&time=42000&scale=lifetime&null=4000&quantile=0.1")
    expected = stats.gamma.pdf(1 / 4000, 10, scale=1 / 57000) / stats.gamma.pdf(1 / 4000, 3, scale=1 / 15000)
    *_, row = csv.DictReader(io.StringIO(exports.export(page.scenario, "csv").decode()))
    assert (float(row["null_bayes_factor"]), float(row["quantile"])) == approx(
        (expected, stats.invgamma.ppf(0.1, 10, scale=57000))
    )
    assert page.do("scale:log").given()["null"] == "0.00025"
    assert results(page.link)["test"]["bayes_factor"] == approx(expected)


def test_a_value_that_the_prior_has_too_is_also_set_against_the_others():
    sentence = Page("points=0.2:0.1,0.5:0.25,0.8:0.65&successes=1&trials=6&null=0.5").text("sentence")
    assert "apart from the 25% that your prior itself gives" in sentence
    assert f"other values, the Bayes factor is {odds(0.367603811) * 3:.2f}" in sentence
