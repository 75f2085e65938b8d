import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.scenario.link import parse
from explorer.views.gibbs import problem

DATA = "app=normal&view=gibbs&n=8&sample_mean=2&sample_sd=1.5"


def by_grid(prior_density, shape, rate):
    """The joint posterior from the measurements' own densities."""
    values = np.random.default_rng(0).normal(size=8)
    values = 2 + 1.5 * (values - values.mean()) / values.std(ddof=1)
    mean, sd = np.meshgrid(np.linspace(-8, 12, 801), np.linspace(0.2, 20, 1500))
    joint = prior_density(mean) * sd ** (-2 * (shape - 1)) * np.exp(-rate / sd**2) * sd**-3.0
    for value in values:
        joint *= stats.norm.pdf(value, mean, sd)
    return mean[0], sd[:, 0], joint / joint.sum()


def quantiles(points, masses, p):
    return np.interp(p, np.cumsum(masses) - masses / 2, points)


@pytest.mark.random
@pytest.mark.parametrize(
    ("prior", "density", "shape", "rate"),
    [
        ("mean=0&sd=1", stats.norm.pdf, 1, 1),
        ("flat=1", np.ones_like, 0, 0),
        ("mixture=0.7:0:0.5,0.3:3:1", lambda x: 0.7 * stats.norm.pdf(x, 0, 0.5) + 0.3 * stats.norm.pdf(x, 3), 2, 3),
    ],
)
def test_the_exact_answer_and_the_sampler_match_a_grid(prior, density, shape, rate):
    model = problem(parse(f"{DATA}&{prior}&precision_shape={shape}&precision_rate={rate}"))
    means, sds, joint = by_grid(density, shape, rate)
    p = np.array([0.1, 0.5, 0.9])
    assert model.mean_marginal.quantile(p) == approx(quantiles(means, joint.sum(0), p), abs=2e-3)
    assert model.sd_quantile(p) == approx(quantiles(sds, joint.sum(1), p), abs=2e-3)
    cell = (means[1] - means[0]) * (sds[1] - sds[0])
    assert model.joint_density(means[380:400], sds[90:100]) * cell == approx(joint[90:100, 380:400], rel=1e-3)
    path = model.sample(12_000, seed=3)[2::2]
    assert np.quantile(path[:, 0], p) == approx(quantiles(means, joint.sum(0), p), abs=0.12)
    assert np.quantile(path[:, 1] ** -0.5, p) == approx(quantiles(sds, joint.sum(1), p), abs=0.08)


def test_a_run_repeats_and_extends():
    model = problem(parse(DATA))
    assert np.array_equal(model.sample(20, seed=5)[:11], model.sample(10, seed=5))
    assert not np.array_equal(model.sample(10, seed=6), model.sample(10, seed=5))
