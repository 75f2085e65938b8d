import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.normal import Normal
from explorer.stats.intervals import equal_tailed, highest_density
from explorer.stats.summary import summarise
from tests import oracle


def test_a_u_shape_has_two_pieces():
    pieces = highest_density(Beta(0.5, 0.5), 0.95)
    assert np.ravel(pieces) == approx([0, 0.460770452136, 0.539229547864, 1], abs=1e-11)


def test_j_shapes_start_at_their_end_and_a_flat_density_gives_the_centre():
    assert highest_density(Beta(1, 4), 0.9) == [(0, approx(1 - 0.1**0.25))]
    assert highest_density(Beta(3, 1), 0.9) == [(approx(0.1 ** (1 / 3)), 1)]
    assert highest_density(Gamma(1, 2), 0.95) == [(0, approx(-np.log(0.05) / 2))]
    assert highest_density(Beta(1, 1), 0.8) == [(approx(0.1), approx(0.9))]
    assert not summarise(Beta(1, 4), 0.9, "hdi").unresolved


@pytest.mark.parametrize("mass", [0.5, 0.95, 0.999])
@pytest.mark.parametrize(
    ("kind", "a", "b"),
    [
        (Beta, 18, 47),
        (Beta, 1.3, 1e6),
        (Beta, 1000, 9090),
        (Beta, 3e8, 7e8),
        (Beta, 0.3, 0.4),
        (Gamma, 13, 7),
        (Gamma, 1.2, 1e-3),
        (Gamma, 1e9, 1e6),
    ],
)
def test_the_cuts_agree_with_mpmath(kind, a, b, mass):
    cdf, logpdf = (oracle.beta_cdf, oracle.beta_logpdf) if kind is Beta else (oracle.gamma_cdf, oracle.gamma_logpdf)
    pieces = highest_density(kind(a, b), mass)
    low, high = pieces[0] if len(pieces) == 1 else (pieces[0][1], pieces[1][0])
    inside = mass if len(pieces) == 1 else 1 - mass
    # One Newton step on the two defining equations measures the error in each cut.
    densities = [mp.exp(logpdf(a, b, x)) for x in (low, high)]
    slopes = [mp.diff(lambda t, x=x: logpdf(a, b, x * t), 1) for x in (low, high)]
    jacobian = mp.matrix([[-densities[0] * low, densities[1] * high], [-slopes[0], slopes[1]]])
    residual = mp.matrix([cdf(a, b, high) - cdf(a, b, low) - inside, logpdf(a, b, high) - logpdf(a, b, low)])
    assert mp.norm(mp.lu_solve(jacobian, residual), mp.inf) < 1e-8


@given(st.floats(-3, 6), st.floats(-3, 6), st.floats(0.01, 0.999))
def test_the_highest_density_region_is_never_longer(log_a, log_b, mass):
    for density in (Beta(10**log_a, 10**log_b), Gamma(10**log_a, 10**log_b)):
        shortest, central = (np.diff(find(density, mass)).sum() for find in (highest_density, equal_tailed))
        assert 0 <= shortest <= central * (1 + 1e-7) + 1e-15


def test_mixture_quantile_that_rbest_once_missed():
    mixture = Mixture.of([(0.8, Normal(-1, 1)), (0.2, Normal(4, 1))])
    assert mixture.quantile(0.95) == approx(4.67448983774, rel=1e-11)


@pytest.mark.parametrize(
    "parts",
    [
        [(0.5, (20, 80)), (0.5, (80, 20))],
        [(0.8, (15, 45)), (0.2, (0.5, 0.5))],
        [(0.9, (300, 700)), (0.1, (2, 2))],
        [(0.3, (2, 30)), (0.4, (40, 40)), (0.3, (9, 1))],
    ],
)
def test_a_mixtures_region_and_modes_match_a_fine_grid(parts):
    mixture = Mixture.of((weight, Beta(*shapes)) for weight, shapes in parts)
    edges = np.linspace(0, 1, 200_001)
    cells = np.diff(sum(weight * stats.beta.cdf(edges, *shapes) for weight, shapes in parts))
    order = np.argsort(-cells)
    inside = np.zeros(len(cells) + 2, bool)
    inside[1 + order[np.cumsum(cells[order]) <= 0.9]] = True
    assert np.ravel(highest_density(mixture, 0.9)) == approx(edges[np.flatnonzero(np.diff(inside))], abs=3e-5)
    padded = np.pad(cells, 1)
    assert mixture.modes == approx(edges[:-1][(cells > 1e-9) & (cells > padded[:-2]) & (cells > padded[2:])], abs=3e-5)


def test_a_flat_component_does_not_drown_the_ranking():
    mixture = Mixture.of([(0.8, Beta(3000, 7000)), (0.2, Beta(1, 1))])
    [(low, high)] = highest_density(mixture, 0.95)
    assert high - low == approx(0.75)
    assert stats.beta.logpdf(low, 3000, 7000) == approx(stats.beta.logpdf(high, 3000, 7000), rel=1e-6)
    assert mixture.modes == approx((2999 / 9998,))


def test_a_component_of_weight_zero_changes_nothing():
    mixture = Mixture.of([(1, Beta(15, 45)), (0, Beta(0.5, 0.5))])
    mixed, alone = summarise(mixture, 0.9, "hdi"), summarise(Beta(15, 45), 0.9, "hdi")
    assert (mixed.modes, mixed.interval) == (alone.modes, alone.interval)
    assert (mixed.mean, mixed.sd, mixed.median) == approx((alone.mean, alone.sd, alone.median))


@given(st.floats(0.01, 0.99), st.lists(st.floats(-0.5, 4), min_size=4, max_size=4), st.floats(0.3, 0.99))
def test_a_mixtures_region_holds_its_mass(weight, logs, mass):
    a, b, c, d = (10**x for x in logs)
    for kind, peer in ((Beta, stats.beta.cdf), (Gamma, lambda x, a, b: stats.gamma.cdf(x, a, scale=1 / b))):
        mixture = Mixture.of([(weight, kind(a, b)), (1 - weight, kind(c, d))])
        for find in (highest_density, equal_tailed):
            ends = np.array(find(mixture, mass))
            held = np.diff(weight * peer(ends, a, b) + (1 - weight) * peer(ends, c, d)).sum()
            assert held == approx(mass, abs=2e-5)


@pytest.mark.parametrize("crowd", [19, 20, 499])
@pytest.mark.parametrize("peak", [-10_000, 10_000])
def test_a_narrow_peak_beside_a_crowd_is_cut_at_the_crowds_level(crowd, peak):
    parameters = [*((mean % 20, 1000) for mean in range(crowd)), (peak, 0.001)]
    pieces = highest_density(Mixture.of((1, Normal(*each)) for each in parameters), 0.95)
    ends, (means, sds) = np.ravel(pieces), np.transpose(parameters)
    heights = stats.norm.pdf(ends[:, None], means, sds).mean(1)
    assert len(pieces) == 2 and heights == approx(heights[0], rel=1e-6)
    assert np.diff(stats.norm.cdf(ends[:, None], means, sds).mean(1))[::2].sum() == approx(0.95, abs=1e-9)


@pytest.mark.random
@pytest.mark.parametrize("seed", range(5))
def test_every_peak_of_a_large_mixture_is_found(seed):
    rng = np.random.default_rng(seed)
    means, sds = rng.uniform(0, 100, 60), 10 ** rng.uniform(-2, 1, 60)
    mixture = Mixture.of((1, Normal(*each)) for each in zip(means, sds, strict=True))
    x = np.linspace(-40, 140, 180_001)
    heights = stats.norm.pdf(x[:, None], means, sds).mean(1)
    order = np.argsort(-heights)
    inside = np.zeros(len(x), bool)
    inside[order[np.cumsum(heights[order]) * 0.001 <= 0.9]] = True
    assert np.ravel(highest_density(mixture, 0.9)) == approx(x[np.flatnonzero(np.diff(inside))], abs=0.01)
