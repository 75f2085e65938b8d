"""The tipping point, for one group or two. Expected values come from SciPy's distributions and plain sums."""

import re
from itertools import count

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

import explorer
from explorer import exports
from explorer.scenario import link
from tests.pages import Page

STUDIES = "23:107,12:44,19:51,9:39"


def view(query):
    return explorer.results(f"{query}&view=whatif")["view"]


def first(holds):
    return next(filter(holds, count(1)))


def lognormal_posterior(rates, median, value, size):
    """Return the probabilities of a grid of rates, under a lognormal prior with a sigma of 0.5."""
    logs = stats.lognorm.logpdf(rates, 0.5, scale=median) + stats.gamma.logpdf(rates, value * size + 1, scale=1 / size)
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


@pytest.mark.parametrize(("threshold", "value"), [(500, 550), (500, 505), (50_000, 50_100), (3_000_000, 3_001_000)])
def test_a_large_rate_with_a_prior_that_is_not_conjugate(threshold, value):
    mu = round(np.log(threshold), 1)
    rates = threshold + threshold**0.5 * np.linspace(-10, 12, 220_001)

    def holds(size):
        return lognormal_posterior(rates, np.exp(mu), value, size)[rates > threshold].sum() >= 0.9

    found = view(f"app=gamma&prior=lognormal:{mu}:0.5&threshold={threshold}&suppose={value}")
    assert found["answers"]["convinced_size"] == first(holds)


def test_large_rates_in_two_groups():
    rates = np.linspace(380, 640, 26_001)

    def holds(size):
        own, other = (lognormal_posterior(rates, np.exp(6.2), value, size) for value in (510, 500))
        return own @ (other.cumsum() - other / 2) >= 0.9

    priors = "prior=lognormal:6.2:0.5&b_prior=lognormal:6.2:0.5"
    found = view(f"app=gamma&groups=2&{priors}&threshold=0&suppose=510&b_suppose=500")
    assert found["answers"]["convinced_size"] == first(holds)


def test_the_sentence_gives_the_size_at_which_the_search_stopped():
    sentence = view("app=gamma&prior=lognormal:6.2:0.5&threshold=500&suppose=450")["sentence"]
    assert "No study of up to 1e7 units" in sentence


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("alpha=1&beta=1&suppose=0&threshold=0.05&direction=below", lambda n: 0.95 ** (n + 1) <= 0.05),
        ("alpha=1&beta=1&suppose=1&threshold=0.95", lambda n: 0.95 ** (n + 1) <= 0.05),
        ("drawn=0:1,1:1&suppose=0&threshold=0.05&direction=below", lambda n: 0.95 ** (n + 1) <= 0.05),
        ("app=gamma&shape=1&rate=2&suppose=0&threshold=0.1&direction=below", lambda n: np.exp(-(2 + n) / 10) <= 0.05),
    ],
)
def test_results_that_are_all_alike(query, holds):
    assert view(f"{query}&certainty=0.95")["answers"]["convinced_size"] == first(holds)


def test_a_ratio_with_no_events_in_one_group():
    def holds(size):  # The first posterior is exponential, so this is the second's Laplace transform at half its rate.
        return 1 - 1.5 ** -(1 + 0.2 * size) >= 0.9

    priors = "shape=1&rate=1&b_shape=1&b_rate=1"
    found = view(f"app=gamma&groups=2&{priors}&suppose=0&b_suppose=0.2&contrast=ratio&threshold=0.5&direction=below")
    assert found["answers"]["convinced_size"] == first(holds)
    assert "at 0 for A and 0.2 for B, after" in found["sentence"]


def test_every_question_and_the_report_take_a_supposed_zero():
    query = "alpha=2&beta=8&suppose=0&future=20&threshold=0.1&direction=below&report_map=1"
    assert view(f"{query}&question=predict")["answers"]["conflict_at_most"] == approx(stats.betabinom.pmf(0, 20, 2, 8))
    table = view(f"{query}&question=strength")["table"]
    strengths = np.array(table["strength"])
    assert table["probability"] == approx(stats.beta.cdf(0.1, 0.2 * strengths, 0.8 * strengths + 20))
    report = exports.export(link.parse(query), "html").decode()
    assert report.count("0 successes in 20 trials (supposed)") >= 3


def test_the_slider_reaches_zero_only_for_counts():
    def slider_starts_at_zero(query):
        return bool(re.search(r'id="range-suppose"[^>]* min="0"', Page(query).html("controls")))

    assert slider_starts_at_zero("alpha=1&beta=1&view=whatif")
    assert not slider_starts_at_zero("app=exponential&shape=1&rate=1&view=whatif")
    assert "strictly between" in Page("app=exponential&view=whatif&suppose=0").text("alerts")


def test_data_are_left_out_or_carried_on_from_and_the_page_says_which():
    def size_from(alpha, beta):
        return first(lambda n: stats.beta.sf(0.4, alpha + 0.6 * n, beta + 0.4 * n) >= 0.9)

    page = Page("alpha=2&beta=8&successes=5&trials=10&view=whatif&suppose=0.6&threshold=0.4")
    assert f"After {size_from(2, 8)} trials" in page.text("sentence")
    assert "a new study, leaving out your data" in page.text("sentence")
    assert "Carry on from the data" in page.text("controls")
    sentence = page.type(start="carry").text("sentence")
    assert f"the posterior so far after 20 more trials. After {size_from(7, 13)} more trials" in sentence
    assert "carries on from your data: 5 successes in 10 trials" in sentence
    assert "More trials planned" in page.text("controls")
    assert "More trials planned" in page.do("view:plan").text("controls")


def test_two_groups_carry_on_at_their_allocation():
    def holds(size):
        own = stats.beta(7 + 0.5 * size, 5 + 0.5 * size)
        other = stats.beta(2 + 0.3 * size / 2, 2 + 0.7 * size / 2)
        return integrate.quad(lambda x: own.pdf(x) * other.cdf(x), 0, 1)[0] >= 0.9

    given = "alpha=1&beta=1&successes=6&trials=10&b_alpha=2&b_beta=2&suppose=0.5&b_suppose=0.3"
    found, size = view(f"groups=2&{given}&threshold=0&allocation=2:1&start=carry"), first(holds)
    assert [found["answers"][name] for name in ("equal_weight_size", "b_equal_weight_size")] == [12, 4]
    assert f"after {size} more trials for A and {-(-size // 2)} for B" in found["sentence"]


def test_each_pin_has_its_own_tipping_point():
    query = "alpha=4&beta=6&suppose=0.5&threshold=0.35&pins=1:15:45;1:30:10;points([0.1],[1])&pin_names=Sceptic;Keen"
    found, page = view(query), Page(f"{query}&view=whatif")
    size = first(lambda n: stats.beta.sf(0.35, 15 + n / 2, 45 + n / 2) >= 0.9)
    assert found["answers"]["alternative_1_convinced_size"] == size
    assert found["table"]["alternative_1"][0] == "Sceptic"
    rows = f"Sceptic Convinced after {size} 60 Keen Already convinced 40 Pin 3 Not convinced by 1e9 none"
    assert rows in page.text("blocks")
    assert "Sceptic" in page.text("chart")


def test_a_prior_that_gives_no_answer_says_why_in_its_row():
    page = Page("alpha=1&beta=1&suppose=0&threshold=0.1&direction=below&pins=points([1],[1])&view=whatif")
    assert "gives such data no chance" in page.text("blocks")
    assert "After 21 trials" in page.text("sentence")  # 0.9 to the power of 22 is the first below 0.1.


def test_earlier_studies_are_compared_with_no_borrowing():
    query = f"groups=2&alpha=1&beta=1&b_studies={STUDIES}&suppose=0.45&b_suppose=0.25&threshold=0"
    found = view(query)

    def holds(size):
        own, other = (stats.beta(1 + value * size, 1 + (1 - value) * size) for value in (0.45, 0.25))
        return integrate.quad(lambda x: own.pdf(x) * other.cdf(x), 0, 1)[0] >= 0.9

    assert found["table"]["alternative_1"][0] == "No borrowing (B)"
    assert found["answers"]["alternative_1_convinced_size"] == first(holds)


def test_pins_are_made_and_removed_beside_the_tipping_point():
    page = Page("groups=2&alpha=2&beta=2&b_alpha=1&b_beta=3&view=whatif&group=b").do("show:compare")
    assert "Pin 1 (B)" in page.press("Pin this prior for B").text("blocks")
    assert "Pin 1" not in page.press("Unpin 1").text("blocks")
