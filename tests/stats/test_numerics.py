"""The planner's general routines, on functions whose values and averages are known."""

import numpy as np
from pytest import approx
from scipy import stats

from explorer.stats.numerics.averages import averages
from explorer.stats.numerics.following import followed


def test_curves_are_followed_through_a_corner_from_few_points():
    along, curves = np.tile(np.linspace(0, 3, 2000), 2), np.repeat([0, 1], 2000)
    exact, evaluated = np.where(curves == 0, np.sin(along), abs(along - 1.234)), []

    def evaluate(places, _):
        evaluated.extend(places)
        return exact[places]

    assert followed(evaluate, along, curves, lambda _, errors, __: errors < 1e-6) == approx(exact, abs=1e-6)
    assert len(evaluated) == len(set(evaluated)) < 400


def test_an_average_is_right_across_a_jump():
    def figures(points, _, __):
        return np.array([points > 0.321, points**2], float)

    edges = [np.linspace(-6, 6, 61)]
    found = averages(figures, lambda x, _: stats.norm.cdf(x), edges, lambda so_far: so_far * 0 + 1e-7, whole=False)
    assert found[:, 0] == approx([stats.norm.sf(0.321), 1], abs=1e-4)
    assert found[0, 0] == approx(stats.norm.sf(0.321), abs=1e-6)


def test_whole_numbers_two_apart_are_summed_exactly():
    counts, figure = np.arange(21), np.random.default_rng(0).random(21)
    found = averages(
        lambda points, _, __: figure[None, points.astype(int)],
        lambda points, _: stats.binom.cdf(points, 20, 0.1),
        [np.arange(0.0, 21, 2)],
        lambda so_far: so_far * 0 + 1,
        whole=True,
    )
    assert found[0, 0] == approx(stats.binom.pmf(counts, 20, 0.1) @ figure, abs=1e-14)
