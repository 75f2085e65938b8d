"""Exercises from first courses, as links. Each figure is the published one, or worked to more digits where noted."""

import math

import numpy as np
import pytest
from pytest import approx

from explorer import results


def probabilities(entry):
    return [probability for _, probability in entry["points"]]


def test_kasparov():
    """Johnson, Ott and Dogucu, Bayes Rules!, chapter 2: 0.617, 0.368, 0.015 and 0.0637, from a rounded likelihood."""
    found = results("points=0.2:0.1,0.5:0.25,0.8:0.65&successes=1&trials=6")
    assert probabilities(found["posterior"]) == approx([0.616736854, 0.367603811, 0.0156593342], rel=1e-8)
    assert math.exp(found["log_marginal_likelihood"]) == approx(0.0637575)
    assert found["prior"]["sample_size"] is None


def test_dining_preferences():
    """Albert and Hu, Probability and Bayesian Modeling, chapter 7."""
    found = results("points=0.3:1,0.4:1,0.5:2,0.6:2,0.7:1,0.8:1&successes=12&trials=20&range=1&from=0.6&to=1")
    assert probabilities(found["posterior"]) == approx([0.005, 0.046, 0.31, 0.463, 0.147, 0.029], abs=5e-4)
    assert found["range"]["posterior"] == approx(0.639469613)


def test_spike_and_slab():
    """JASP's Learn Bayes module, binomial testing."""
    found = results("alpha=1&beta=1&successes=20&trials=60&null=0.5")["test"]
    assert (1 / found["bayes_factor"], found["posterior"]) == approx((4.50883912997303, 0.181526448024068), rel=1e-11)


def test_the_euro():
    """Downey, Think Bayes, chapter 10, on its grid; and with a uniform prior."""
    grid, data = ",".join(f"{x / 100}:1" for x in range(101) if x != 50), "successes=140&trials=250&null=0.5"
    assert results(f"points={grid}&{data}")["test"]["bayes_factor"] == approx(2.142596851801358, rel=1e-11)
    assert results(f"prior=uniform:0:1&{data}")["test"]["bayes_factor"] == approx(2.09765261, rel=1e-8)


def test_the_euro_under_a_triangle():
    """Downey, Think Bayes, chapter 18, on its grid; and drawn."""
    grid, data = ",".join(f"{x / 100}:{min(x, 100 - x)}" for x in range(101)), "successes=140&trials=250"
    assert math.exp(results(f"points={grid}&{data}")["log_marginal_likelihood"]) == approx(0.007008842590059087)
    drawn = results(f"drawn=0:0,0.5:1,1:0&{data}")
    assert (math.exp(drawn["log_marginal_likelihood"]), drawn["posterior"]["mean"]) == approx(
        (0.00700829275, 0.557439548), rel=1e-8
    )


@pytest.mark.parametrize(
    ("mean", "published"), [(110, (105.2921, 5.841676)), (125, (118.0841, 7.885174)), (140, (135.4134, 7.973498))]
)
def test_iq_under_a_t_prior(mean, published):
    """Albert, Bayesian Computation with R, section 3.4."""
    found = results(f"app=normal&prior=t:100:6.849349:2&n=4&sigma=15&sample_mean={mean}")["posterior"]
    assert (found["mean"], found["sd"]) == approx(published, rel=5e-7)


def test_midge_wings():
    """Hoff, A First Course in Bayesian Statistical Methods, chapter 5. Its interval was from draws."""
    wings = np.array([1.64, 1.7, 1.72, 1.74, 1.82, 1.82, 1.82, 1.9, 2.08])
    data = f"n=9&sample_mean={wings.mean()}&sample_sd={wings.std(ddof=1)}"
    found = results(f"app=normal-gamma&mean=1.9&mean_size=1&shape=0.5&rate=0.005&{data}")["posterior"]
    assert (found["mean"], found["parameters"]["rate"] / found["parameters"]["shape"]) == approx((1.814, 0.015324))
    assert found["interval"] == [approx([1.72677754, 1.90122246], rel=1e-8)]


def test_five_more_goals():
    """Downey, Think Bayes, chapter 8, where a grid that ends at 10 gives 0.0929."""
    asked = f"view=whatif&question=predict&future={67 / 90}&results_range=5:"
    found = results(f"app=gamma&shape=1.4&rate=1&count=2&units={23 / 90}&{asked}")
    assert found["view"]["answers"]["posterior_range"] == approx(0.0943557137, rel=1e-8)
