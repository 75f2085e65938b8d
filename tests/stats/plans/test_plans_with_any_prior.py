"""What if and Plan under priors that have to be summed or integrated."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

import explorer
from explorer.scenario import link
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.beta import Beta
from explorer.stats.tipping import Tipping
from tests.designs import one_group, smallest
from tests.pages import Page
from tests.priors import ONE_PARAMETER, hidden


@pytest.mark.slow
@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize("name", ONE_PARAMETER)
def test_integrating_gives_the_conjugate_plan(name, above):
    model, prior = ONE_PARAMETER[name].model, ONE_PARAMETER[name].priors.example
    conclusion = Conclusion(float(prior.quantile(0.2 if above else 0.8)), above, 0.97)
    exact, found = (one_group(model, each, each, conclusion, 2) for each in (prior, hidden(prior)))
    sizes = np.append(np.arange(1.0, 60), [300, 777, 10_000])
    assert found.critical(sizes) == approx(exact.critical(sizes), rel=1e-6, nan_ok=True)
    assert found.chances(sizes) == approx(exact.chances(sizes), abs=1e-7)
    assert smallest(found, 0.68) == smallest(exact, 0.68)
    assert found.expected_widths([3, 40, 900], 0.9) == approx(exact.expected_widths([3, 40, 900], 0.9), rel=1e-4)
    value = float(prior.quantile(0.97 if above else 0.03))
    tips = [Tipping(model, each, value, 2) for each in (prior, hidden(prior))]
    assert found.probability((value,), sizes) == approx(exact.probability((value,), sizes), abs=1e-7)
    assert tips[1].equal_weight() == approx(tips[0].equal_weight(), rel=1e-6)


def summed(*points):
    return lambda function: sum(weight * function(x) for x, weight in points)


def integrated(density, *edges):
    return lambda function: integrate.quad_vec(lambda x: density(x) * function(x), 0, 1, points=edges, epsrel=1e-11)[0]


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.95])
@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize(
    ("query", "average"),
    [
        ("points=0.2:1,0.5:2,0.8:1", summed((0.2, 0.25), (0.5, 0.5), (0.8, 0.25))),
        (
            "points=0:1,0.5:1&robust=0.5",
            lambda f: summed((0, 0.25), (0.5, 0.25))(f) + integrated(lambda x: 0.5, 0.1, 0.5, 0.95)(f),
        ),
        (
            "drawn=0.2:1,0.4:1,0.4:0,0.7:0,0.7:4,0.9:4",
            integrated(lambda x: (0.2 < x < 0.4) + 4 * (0.7 < x < 0.9), 0.1, 0.2, 0.4, 0.5, 0.7, 0.9, 0.95),
        ),
    ],
    ids=["discrete", "mixed", "gap"],
)
def test_a_plan_agrees_with_listing_every_result(query, average, above, threshold):
    scenario, n, results = link.parse(query), 25, np.arange(26)
    chances = average(lambda x: stats.binom.pmf(results, n, x))
    beyond = average(lambda x: stats.binom.pmf(results, n, x) * (x > threshold if above else x < threshold))
    convinces = beyond / chances >= 0.9
    study = one_group(scenario.model, scenario.group.prior, scenario.group.prior, Conclusion(threshold, above, 0.9))
    [critical] = study.critical([n])
    assert list(results >= critical if above else results <= critical) == list(convinces)
    assert study.chances([n]) == approx(chances[convinces].sum(), abs=1e-9)


def test_the_tipping_point_says_when_a_prior_never_gives_way():
    page = Page("alpha=2&beta=2&truncate=:0.3&view=whatif&suppose=0.9&threshold=0.5")
    assert "never let the mean get even halfway" in page.text("sentence")
    assert "No study of up to a billion trials" in page.text("sentence")


def test_a_prior_with_no_mean_has_equal_weight_where_its_median_is_halfway():
    query = "app=normal&prior=t:0:1:1&sigma=2&view=whatif&suppose=3&threshold=1"
    size = explorer.results(query)["view"]["answers"]["equal_weight_size"]

    def product(x):
        return stats.cauchy.pdf(x) * stats.norm.pdf(3, x, 2 / size**0.5)

    assert integrate.quad(product, -np.inf, 1.5)[0] == approx(integrate.quad(product, 1.5, np.inf)[0], rel=1e-6)
    assert "where the posterior median is halfway" in Page(query).text("blocks")


def test_sensitivity_says_whose_priors_it_varies():
    page = Page("points=0.2:1,0.8:1&successes=2&trials=3&view=whatif&question=strength&threshold=0.5")
    assert "These are beta priors, since yours has no sample size to vary; yours itself gives 80" in page.text(
        "sentence"
    )


@pytest.mark.parametrize(("above", "threshold", "target"), [(False, 0.0016, 0.7), (True, 0.0006, 0.62)])
def test_a_rare_event_needs_a_large_study_which_is_found(above, threshold, target):
    model, prior, conclusion = ONE_PARAMETER["beta"].model, Beta(2, 2000), Conclusion(threshold, above, 0.9)
    exact, found = (smallest(one_group(model, each, each, conclusion), target).first for each in (prior, hidden(prior)))
    assert found == exact > 5000
