import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import stats

import explorer
from explorer import Beta, Gamma, InputError, Mixture, Normal

PEERS = [
    (Beta(2, 3), stats.beta(2, 3)),
    (Gamma(9, 3), stats.gamma(9, scale=1 / 3)),
    (Normal(1, 2), stats.norm(1, 2)),
    (Mixture.of([(1, Beta(2, 3)), (3, Beta(2, 3))]), stats.beta(2, 3)),
]
JUNK = [None, "1", math.nan, math.inf, -math.inf, -1, 0, 1, 0.3, 1e-320, 1e308, 10**400, 2j, [], [0.2, 0.4], {}, Beta]
CALLS = [
    (Beta, 2, 3),
    (Gamma, 2, 3),
    (Normal, 2, 3),
    *((kind.from_moments, 0.3, 0.1) for kind in (Beta, Gamma, Normal)),
    (Mixture.of, [(1, Beta(2, 3))]),
    (lambda weight, part: Mixture.of([(weight, part), (1, Beta(1, 1))]), 1, Beta(2, 3)),
    *((getattr(ours, method), 0.5) for ours, _ in PEERS for method in ("pdf", "cdf", "sf", "quantile")),
    (lambda prior, count: explorer.update(prior, successes=count, trials=5), Beta(2, 3), 1),
    (explorer.summarise, Beta(2, 3), 0.9, "hdi"),
    (lambda kind, p, x: explorer.fit_quantiles(kind, [(p, x), (0.9, 0.5)]), Gamma, 0.5, 0.3),
    (explorer.fit_quantiles, Beta, [[0.5, 0.3], [0.9, 0.5]]),
    *((explorer.fit_mode, kind, 0.2, 0.5, 0.9) for kind in (Beta, Gamma, Normal)),
    *((explorer.fit_interval, kind, 0.2, 0.5, 0.9) for kind in (Beta, Gamma, Normal)),
    (explorer.results, "app=gamma"),
    (lambda prior, ax: explorer.plot(prior, Figure().subplots() if ax is None else ax), Beta(2, 3), None),
]


@pytest.mark.parametrize(("ours", "peer"), PEERS, ids=lambda each: type(each).__name__)
def test_methods_take_lists_and_agree_with_scipy_beyond_the_support(ours, peer):
    x, p = [-math.inf, -1, 0, 0.1, 0.9, 1, 4], [[0, 0.1], [0.9, 1]]
    for method in ("pdf", "cdf", "sf"):
        assert getattr(ours, method)(x) == approx(getattr(peer, method)(x))
        assert isinstance(getattr(ours, method)(Fraction(1, 2)), float)
    assert ours.quantile(p) == approx(peer.ppf(p))
    assert ours.quantile(p, upper=True) == approx(peer.isf(p))
    assert (ours.mean, ours.sd) == approx((peer.mean(), peer.std()))
    assert pickle.loads(pickle.dumps(ours)) == ours


@pytest.mark.parametrize(
    ("attempt", "named"),
    [
        (lambda: Mixture.of([(1, Beta(2, 3)), (1, explorer.NormalGamma(0, 1, 3, 3))]), "cannot be mixed"),
        (lambda: Mixture.of([(2, Beta(2, 3)), (-1, Beta(1, 1))]), "weight must be .* 0 or more"),
        (lambda: Mixture.of([(1, Beta(2, 3)), (1, Beta(0, 0))]), "proper"),
        (lambda: Normal(0, -1), "sd must be above 0"),
        (lambda: Beta(math.nan, 2), "alpha must be"),
        (lambda: Gamma(1, -2), "rate must be"),
        (lambda: explorer.fit_mode(Normal, 3, 5, 1), "below must lie strictly"),
        (lambda: explorer.fit_interval(Gamma, 2, 5, 0), "mass must lie strictly"),
        (lambda: Beta(0, 0).mean, "improper"),
        (lambda: Gamma(1, 0).quantile(0.5), "improper"),
        (lambda: Normal(0, math.inf).cdf(1), "improper"),
        (lambda: Normal(0, 1).quantile(2), "from 0 to 1"),
        (lambda: explorer.plot("app=beta", trials=3), "put trials in the link"),
    ],
)
def test_bad_input_is_named(attempt, named):
    with pytest.raises(InputError, match=named):
        attempt()


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__qualname__)
def test_any_argument_gives_an_answer_or_an_input_error(call):
    function, *good = call
    function(*good)
    refused = 0
    for place in range(len(good)):
        for junk in JUNK:
            try:
                answer = function(*good[:place], junk, *good[place + 1 :])
            except InputError:
                refused += 1
            else:
                assert "nan" not in repr(answer), junk
    assert refused >= 5 * len(good)


def test_an_improper_prior_updates_and_numpy_integers_do_not_overflow():
    assert explorer.update(Beta(0, 0), successes=3, trials=5) == Beta(3, 2)
    assert explorer.update(Normal(0, math.inf), n=4, sample_mean=2, sigma=1) == Normal(2, 0.5)
    assert Beta(np.int32(1_100_000), np.int32(1_100_000)).sd ** 2 == approx(0.25 / 2_200_001)


def test_a_plot_that_needs_examples_says_so():
    assert "future=30" in explorer.plot("view=plan&threshold=0.3", Figure().subplots()).get_title()
    assert not explorer.plot("view=plan&threshold=0.3&future=30", Figure().subplots()).get_title()


@pytest.mark.parametrize("only", [Beta(0.5, 0.7), Beta(0.01, 0.01), Beta(2, 3)], ids=str)
def test_a_mixture_of_one_has_its_components_highest_density_region(only):
    alone, mixed = (explorer.summarise(each, 0.9, "hdi").interval for each in (only, explorer.Mixture.of([(1, only)])))
    assert mixed == alone
