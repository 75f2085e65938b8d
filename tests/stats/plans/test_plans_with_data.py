"""Carrying on from the data, a wanted power, width at a true value, and the tipping band; each by a plain sum."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import explorer
from tests.pages import Page

PLAN = "alpha=4&beta=6&future=50&threshold=0.3&certainty=0.95&view=plan"


def convinces(size, alpha, beta):
    results = np.arange(size + 1)
    return results, stats.beta.sf(0.3, alpha + results, beta + size - results) >= 0.95


@pytest.mark.parametrize(
    ("start", "alpha", "beta", "said"),
    [("new", 4, 6, "new study of 50 trials, leaving out your data"), ("carry", 16, 14, "on top of your 12 successes")],
)
def test_with_data_the_user_chooses_and_the_sentence_says_which(start, alpha, beta, said):
    results, convincing = convinces(50, alpha, beta)
    wanted = stats.betabinom.pmf(results, 50, alpha, beta) @ convincing
    found = explorer.results(f"{PLAN}&successes=12&trials=20&start={start}")
    assert found["plan"]["assurance"] == approx(wanted)
    assert said in found["view"]["sentence"] and f"{wanted:.1%}" in found["view"]["sentence"]


def test_the_smallest_study_for_a_power():
    def power(size):
        results, convincing = convinces(size, 4, 6)
        return stats.binom.pmf(results, size, 0.5) @ convincing

    found = explorer.results(f"{PLAN}&curve=power&truth=0.5&power=0.9")["view"]["answers"]
    assert found["smallest_size"] == next(size for size in range(1, 200) if power(size) >= 0.9)


def test_width_at_a_true_value():
    results = np.arange(51)
    low, high = stats.beta.interval(0.95, 4 + results, 56 - results)
    found = explorer.results(f"{PLAN}&curve=width&width=0.2&width_at=truth&truth=0.1")["view"]["answers"]
    assert found["planned_width"] == approx(stats.binom.pmf(results, 50, 0.1) @ (high - low))


def test_an_assurance_out_of_reach_offers_the_design_prior():
    assert "Design with another prior" in Page(f"{PLAN}&assurance=0.9").text("sentence")


def test_convinced_is_where_the_band_crosses_the_threshold():
    view = explorer.results("alpha=4&beta=6&threshold=0.3&certainty=0.8&suppose=0.45&view=whatif")["view"]
    sizes, lows = (np.array(view["table"][name]) for name in ("size", "low"))
    assert lows == approx(stats.beta.ppf(0.2, 4 + 0.45 * sizes, 6 + 0.55 * sizes))
    at = view["answers"]["convinced_size"]
    assert (lows[sizes >= at] >= 0.3).all() and (lows[sizes <= at - 1] < 0.3).all()
