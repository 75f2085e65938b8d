"""Differences, ratios and odds ratios, against mpmath."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

from explorer.base.errors import InputError
from explorer.families import FAMILIES
from explorer.scenario import link
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.summary import summarise
from tests import oracle

DIFFERENCE, RATIO, ODDS = FAMILIES["beta"].contrasts
PAIRS = {
    "ordinary": ((4, 3), (2, 9)),
    "flat": ((1, 1), (1, 1)),
    "U-shaped": ((0.5, 0.5), (0.3, 0.6)),
    "nearly all at the ends": ((0.1, 0.1), (0.2, 3)),
    "very narrow": ((3e6, 7e6), (3.001e6, 7e6)),
    "very unequal": ((0.5, 1.5), (2e7, 6e7)),
    "unequal the other way": ((40, 1e6), (0.7, 0.8)),
    "rare": ((0.5, 2e4), (3.5, 3e4)),
}


def beta_below(first, second, first_at):
    """P(A ≤ first_at(B)), over the logit of B. SciPy's betainc is itself tested against mpmath."""
    a, b = map(mp.mpf, second)
    centre, sd = mp.log(a / b), mp.sqrt(mp.psi(1, a) + mp.psi(1, b))
    constant = mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)

    def integrand(z):
        at = min(max(first_at(1 / (1 + mp.exp(-z))), 0), 1)
        below = special.betainc(*first, float(at)) if at < 0.5 else special.betaincc(*first[::-1], float(1 - at))
        return mp.exp(constant + a * z - (a + b) * mp.log1p(mp.exp(z))) * below

    def where(value):
        low, high = mp.mpf(-200), mp.mpf(60)
        for _ in range(70):
            middle = (low + high) / 2
            low, high = (middle, high) if first_at(1 / (1 + mp.exp(-middle))) < value else (low, middle)
        return low

    marks = [0, *stats.beta(*first).ppf([1e-9, 0.02, 0.5, 0.98, 1 - 1e-9]), 1]
    with mp.workdps(30):
        edges = sorted({*(centre + sd * step for step in (-40, -12, -4, -1, 0, 1, 4, 12, 40)), *map(where, marks)})
    return float(oracle.quadrature(integrand, edges, digits=10, maxdegree=4))


FIRST_AT = {
    DIFFERENCE: lambda value: lambda b: b + value,
    RATIO: lambda value: lambda b: b * value,
    ODDS: lambda value: lambda b: value * b / (1 - b + value * b),
}


@pytest.mark.slow
@pytest.mark.parametrize("contrast", FIRST_AT, ids=lambda contrast: contrast.name)
@pytest.mark.parametrize(("first", "second"), PAIRS.values(), ids=PAIRS)
def test_quantiles_and_probabilities_agree_with_mpmath(first, second, contrast):
    found = contrast.of(Beta(*first), Beta(*second))
    summary = summarise(found)
    for p, value in ((0.025, summary.interval[0][0]), (0.5, summary.median), (0.975, summary.interval[0][1])):
        assert beta_below(first, second, FIRST_AT[contrast](mp.mpf(value))) == approx(p, abs=1e-6)
    below = contrast.probability(Conclusion(contrast.no_effect, False, 0.9), Beta(*first), Beta(*second))
    assert below == approx(beta_below(first, second, lambda b: b), abs=1e-6)
    step = 1e-3 * min(found.quantile(0.35) - found.quantile(0.3), abs(found.quantile(0.3)))
    at = found.quantile(0.3) + step * np.array([-1, 0, 1])
    assert found.pdf(at[1]) == approx(np.diff(found.cdf(at[::2]))[0] / (2 * step), rel=2e-3)


def test_known_forms():
    triangle = summarise(DIFFERENCE.of(Beta(1, 1), Beta(1, 1)), 0.75, "hdi")
    assert (*triangle.modes, *triangle.interval[0], triangle.sd) == approx((0, -0.5, 0.5, 6**-0.5), abs=1e-7)
    difference, ratio = FAMILIES["gamma"].contrasts
    peer = stats.betaprime(2.5, 4, scale=7 / 3)
    found = summarise(ratio.of(Gamma(2.5, 3), Gamma(4, 7)))
    assert (found.mean, found.sd, *found.interval[0]) == approx((peer.mean(), peer.std(), *peer.interval(0.95)))
    assert found.modes == approx([7 / 3 * 1.5 / 5], rel=1e-5)
    laplace = stats.laplace(scale=0.5)
    assert difference.of(Gamma(1, 2), Gamma(1, 2)).quantile(np.array([0.01, 0.6])) == approx(laplace.ppf([0.01, 0.6]))
    [of_means] = FAMILIES["normal"].contrasts
    cauchy = (link.parse(f"app=normal&prior=t:{given}:1").group.prior for given in ("3:1", "1:0.01"))
    points = np.array([-40, 0, 2.2, 300])
    assert of_means.of(*cauchy).cdf(points) == approx(stats.cauchy(2, 1.01).cdf(points), abs=1e-6)


@pytest.mark.parametrize("prior", [Beta(3, 7), Beta(2.8, 2.2), Beta(30, 70), Gamma(4, 0.02), Gamma(2.5, 300)])
def test_the_difference_of_equal_priors_has_its_mode_at_exactly_zero(prior):
    difference = FAMILIES["beta" if isinstance(prior, Beta) else "gamma"].contrasts[0]
    assert summarise(difference.of(prior, prior)).modes == (0,)


def test_a_small_difference_keeps_its_mode():
    """The difference is nearly symmetric, so its mode is near the difference of the means."""
    found = summarise(DIFFERENCE.of(Beta(30, 70), Beta(30.01, 70)))
    assert found.modes == approx([30 / 100 - 30.01 / 100.01], rel=0.02)


def test_a_ratio_with_no_finite_mean_has_none():
    assert summarise(RATIO.of(Beta(2, 2), Beta(1, 1))).mean is None
    assert (summarise(ODDS.of(Beta(2, 3), Beta(1.5, 1))).mean, ODDS.of(Beta(2, 3), Beta(1.5, 1)).sd) == (
        approx(2),
        math.inf,
    )


OTHERS = [
    "drawn=0.1:0,0.3:2,0.3:1,0.6:1,0.6:0,0.8:0,0.9:1",
    "points=0.2:1,0.5:2,0.7:1",
    "points=0.3:1,0.6:1&robust=0.4",
    "mixture=1:30:70,1:3:2",
    "prior=logitnormal:-1:0.7&successes=4&trials=6",
]


@pytest.mark.parametrize("contrast", FIRST_AT, ids=lambda contrast: contrast.name)
@pytest.mark.parametrize(("first", "second"), list(zip(OTHERS * 2, OTHERS[1:] + OTHERS[:1] + OTHERS, strict=True)))
def test_any_two_kinds_agree_with_a_fine_table_of_pairs(first, second, contrast):
    first, second = (link.parse(query).group.posterior for query in (first, second))
    a, b = (each.quantile((np.arange(count) + 0.5) / count) for each, count in ((first, 1500), (second, 1400)))
    odds = (a / (1 - a), b / (1 - b)) if contrast is ODDS else (a, b)
    values = np.divide.outer(*odds) if contrast.is_ratio else np.subtract.outer(a, b)
    found = contrast.of(first, second)
    for threshold in (contrast.no_effect, contrast.no_effect + 0.13):
        expected = np.mean(values > threshold + 1e-9)
        assert contrast.probability(Conclusion(threshold, True, 0.9), first, second) == approx(expected, abs=1e-3)
        assert found.sf(threshold) == approx(expected, abs=1e-3)
    summary = summarise(found)
    assert np.mean(values < summary.median - 1e-9) - 1e-3 <= 0.5 <= np.mean(values <= summary.median + 1e-9) + 1e-3
    if summary.sd:
        assert summary.mean == approx(values.mean(), rel=0.01, abs=1e-3)


def test_a_ratio_with_a_value_of_zero_is_refused():
    with pytest.raises(InputError, match="Use the difference"):
        RATIO.of(Beta(2, 2), link.parse("points=0:1,0.5:1").group.prior)


@pytest.mark.random
@pytest.mark.parametrize("contrast", FIRST_AT, ids=lambda contrast: contrast.name)
@pytest.mark.parametrize("seed", [*range(10), 50, 119, 197, 258, 1833])
def test_a_mixture_gives_the_weighted_answers_of_its_components(seed, contrast):
    rng = np.random.default_rng(seed)
    other, *parts = (Beta(*10 ** rng.uniform(-0.3, 3.5) * rng.uniform(0.3, 2, 2)) for _ in range(rng.integers(3, 8)))
    weights = rng.dirichlet(np.ones(len(parts)))
    pair = slice(None, None, 1 if seed % 2 else -1)
    found = contrast.of(*(Mixture.of(zip(weights, parts, strict=True)), other)[pair])
    at = found.quantile(np.array([0.025, 0.3, 0.5, 0.975]))
    each = np.array([contrast.of(*(part, other)[pair]).cdf(at) for part in parts])
    assert weights @ each == approx([0.025, 0.3, 0.5, 0.975], abs=1e-6)
