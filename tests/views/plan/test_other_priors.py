"""Plan sets other priors beside the one in use, and offers the smallest study as the planned one."""

import numpy as np
from pytest import approx
from scipy import special, stats

import explorer
from tests.pages import Page

PLAN = "view=plan&future=40&threshold=0.4&certainty=0.9"
STUDIES = "b_studies=23:107,12:44,19:51,9:39,39:139,6:20,9:78,10:35"
TRIAL = "groups=2&view=plan&curve=power&alpha=0.5&beta=1&future=24&threshold=0&certainty=0.95&truth=0.55&b_truth=0.25"


def answers(query):
    return explorer.results(query)["view"]["answers"]


def assurance(prior, design, size):
    counts = np.arange(size + 1)
    convinces = stats.beta.sf(0.4, prior[0] + counts, prior[1] + size - counts) >= 0.9
    return stats.betabinom.pmf(counts, size, *design) @ convinces


def test_each_pin_has_its_own_assurance_and_smallest_study():
    query = f"{PLAN}&alpha=5&beta=4&assurance=0.3&pins=1:4:6;1:1:9&pin_names=Sceptic;Cynic"
    found = answers(query)
    assert found["alternative_1_assurance"] == approx(assurance((4, 6), (4, 6), 40))
    reached = [assurance((4, 6), (4, 6), size) >= 0.3 for size in range(1, 200)]
    assert found["alternative_1_smallest_size"] == reached.index(True) + 1
    assert found["alternative_2_smallest_size"] is None
    assert "Sceptic" in Page(query).text("chart") and "Cynic" in Page(query).text("blocks")


def test_a_design_prior_gives_every_pin_the_same_data():
    found = answers(f"{PLAN}&alpha=5&beta=4&design=1:12:8&pins=1:4:6")
    assert found["alternative_1_assurance"] == approx(assurance((4, 6), (12, 8), 40))


def test_a_pin_that_cannot_plan_gives_its_reason_and_spares_the_rest():
    page = Page(f"{PLAN}&alpha=5&beta=4&pins=1:0:0;1:4:6")
    assert "leave the posterior improper" in page.text("blocks") and page.text("alerts") == ""
    assert "Pin 2" in page.text("chart")


def test_no_borrowing_is_the_plan_with_a_uniform_control():
    found, uniform = answers(f"{TRIAL}&{STUDIES}"), answers(f"{TRIAL}&b_alpha=1&b_beta=1")
    assert found["alternative_1_power"] == approx(uniform["planned_power"])
    assert found["alternative_1_smallest_size"] == uniform["smallest_size"] > found["smallest_size"]


def test_the_figures_of_other_priors_follow_a_drag():
    page = Page(f"{PLAN}&alpha=5&beta=4&pins=1:4:6").send(("future", "60"), dragging=True)
    assert f"{100 * assurance((4, 6), (4, 6), 60):.1f}%" in page.text("blocks")


def test_the_smallest_study_is_adopted_at_the_typed_allocation():
    page = Page(f"{TRIAL}&b_alpha=1&b_beta=1").type(allocation="2:1")
    first = int(answers(page.link)["smallest_size"])
    page.press(f"Use {first} and {(first + 1) // 2} as the planned sizes")
    assert (page.given()["future"], page.given()["allocation"]) == (str(first), "2:1")
    assert answers(page.link)["planned_power"] >= 0.8 and "as the planned size" not in page.text("sentence")


def test_a_robust_lifetime_is_analysed_robustly_and_predicted_by_its_stated_prior():
    query = "app=exponential&ask=lifetime&shape=5&rate=5000&view=plan&curve=width&width=500&future=30&robust=0.2"
    assert answers(query) == approx(answers(f"{query}&design=1:5:5000"))
    assert "without its vague component" in Page(query).text("sentence")


def test_a_prior_that_piles_up_at_an_end_keeps_that_weight():
    """A third of this prior is within 1e-16 of 1, and as much is within 1e-16 of 0."""
    found = answers("app=exponential&prior=logitnormal:0:76&view=plan&future=30&threshold=0.33")
    rates = special.expit(stats.norm.ppf((np.arange(200_000) + 0.5) / 200_000, 0, 76))
    expected = special.gammainc(30, rates * found["planned_critical"]).mean()
    assert found["planned_assurance"] == approx(expected, abs=1e-5)


def test_a_prior_on_a_tiny_scale_is_not_taken_for_a_pile():
    found = answers("app=normal&prior=logitnormal:-25:0.8&sigma=1e-15&view=plan&future=30&threshold=7e-12")
    assert found["planned_assurance"] == approx(stats.norm.sf(np.log(7e-12), -25, 0.8), abs=1e-4)


def test_the_detectable_mean_with_an_unknown_sd_is_the_t_tests():
    query = "app=normal-gamma&flat=1&view=plan&curve=effect&future=12&threshold=10&certainty=0.95&suppose_sd=2"
    shift = (answers(query)["detectable_truth"] - 10) / 2 * 12**0.5
    assert stats.nct.sf(stats.t.ppf(0.95, 11), 11, shift) == approx(0.8, abs=1e-5)
