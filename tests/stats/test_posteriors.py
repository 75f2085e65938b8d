"""Posteriors that have no formula, against mpmath to 1e-7."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx

from explorer.base.errors import InputError
from explorer.scenario import changes, link
from explorer.stats.intervals import highest_density
from explorer.stats.model import Data, Studies
from explorer.stats.summary import summarise
from explorer.stats.updating import posterior
from tests.stats import exact
from tests.stats.exact import Exact

INF = mp.inf


def around(centre, width, *ends):
    steps = (centre + width * step for step in (-60, -12, -4, 0, 4, 12, 60))
    return sorted({*ends, *(x for x in steps if ends[0] < x < ends[-1])})


CASES = {
    "a million trials, drawn": (
        "drawn=0:0,0.3:2,0.3:1,1:0.5&successes=299700&trials=1000000",
        Exact(
            exact.drawn((0, 0), (0.3, 2), (0.3, 1), (1, 0.5)),
            exact.binomial(299700, 10**6),
            around(0.2997, 4.6e-4, 0, 0.3, 1),
        ),
    ),
    "a million trials, in a gap": (
        "drawn=0:1,0.2:0,0.6:0,0.6:1,1:1&successes=450000&trials=1000000",
        Exact(
            exact.drawn((0, 1), (0.2, 0), (0.6, 0), (0.6, 1), (1, 1)),
            exact.binomial(450000, 10**6),
            around(0.6, 1.6e-6, 0, 0.2, 1),
        ),
    ),
    "far outside a truncation": (
        "alpha=2&beta=2&truncate=0.5:1&successes=1000&trials=100000",
        Exact(lambda x: x * (1 - x), exact.binomial(1000, 100000), around(0.5, 5e-6, 0.5, 1)),
    ),
    "a truncation far outside its prior": (
        "app=normal&mean=0&sd=1&truncate=40:&n=2&sample_mean=41&sigma=0.5",
        Exact(lambda x: mp.exp(800 - x**2 / 2), exact.sample_mean(41, 2, 0.5), around(40, 0.03, 40, INF)),
    ),
    "an infinite end, truncated": (
        "alpha=0.5&beta=0.5&truncate=:0.4&successes=0&trials=30",
        Exact(lambda x: (x * (1 - x)) ** -0.5, exact.binomial(0, 30), [0, 0.01, 0.4]),
    ),
    "infinite ends, mixed": (
        "mixture=1:0.5:0.5,1:uniform(0.2,0.5)&successes=4&trials=4",
        Exact(
            lambda x: (x * (1 - x)) ** -0.5 / mp.pi + (0.2 <= x < 0.5) / mp.mpf(0.3) if x < 1 else 0,
            exact.binomial(4, 4),
            [0, 0.2, 0.5, 1],
        ),
    ),
    "a Cauchy prior in conflict": (
        "app=normal&prior=t:0:0.1:1&n=4&sample_mean=5000&sigma=3",
        Exact(exact.student(0, 0.1, 1), exact.sample_mean(5000, 4, 3), around(5000, 1.5, -INF, -1, 0, 1, 30, 1e3, INF)),
    ),
    "two peaks": (
        "app=normal&prior=t:0:0.1:3&n=1&sample_mean=5",
        Exact(exact.student(0, 0.1, 3), exact.sample_mean(5, 1, 1), [-INF, -2, -0.3, 0, 0.3, 2, 4, 6, 12, INF]),
    ),
    "a half-t": (
        "app=gamma&prior=t:0:2:1.5&truncate=0:&count=0&units=0.01",
        Exact(exact.student(0, 2, 1.5), exact.poisson(0, 0.01), [0, 2, 20, 200, 2000, INF]),
    ),
    "a wide lognormal": (
        "app=gamma&prior=lognormal:-9:4&count=3&units=250000",
        Exact(exact.lognormal(-9, 4), exact.poisson(3, 250000), [0, *np.geomspace(1e-15, 1e9, 25), INF]),
    ),
    "a narrow logit-normal in conflict": (
        "prior=logitnormal:-3:0.05&successes=900&trials=1000",
        Exact(exact.logit_normal(-3, 0.05), exact.binomial(900, 1000), [0, *np.linspace(0.02, 0.4, 20), 1]),
    ),
    "a half-normal": (
        "app=exponential&prior=halfnormal:0.01&events=50&time=100",
        Exact(lambda x: mp.exp(-(x**2) / 2e-4), lambda x: x**50 * mp.exp(-100 * x), around(0.065, 0.007, 0, INF)),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("query", "truth"), CASES.values(), ids=CASES)
def test_every_figure_agrees_with_mpmath(query, truth):
    group = link.parse(query).group.analysis
    found, sd = group.posterior, float(truth.sd)
    assert group.log_marginal == approx(truth.log_marginal, abs=1e-7)
    assert found.mean == approx(float(truth.mean), abs=1e-7 * sd)
    assert found.sd == approx(sd, rel=1e-7)
    low, high = float(found.quantile(1e-4)), float(found.quantile(0.025, upper=True))
    assert (truth.between(-INF, low), truth.between(high, INF)) == approx((1e-4, 0.025), rel=1e-7, abs=1e-10)
    assert found.pdf(high) == approx(float(truth.product(mp.mpf(high)) / truth.top / truth.area), rel=1e-7)

    region = highest_density(found, 0.9)
    assert sum(truth.between(*piece) for piece in region) == approx(0.9, rel=1e-7)
    points = found.quantile(np.linspace(0.002, 0.998, 60))
    heights, inside = (
        np.array([float(mp.log(truth.product(mp.mpf(x)))) for x in points]),
        np.searchsorted(np.ravel(region), points) % 2 == 1,
    )
    assert heights[inside].min() >= heights[~inside].max()


@pytest.mark.parametrize("case", CASES)
def test_many_studies_at_once_agree_with_one_at_a_time(case):
    scenario = link.parse(CASES[case][0])
    data, sizes = scenario.group.data, np.array([1, 3, 40, 5000.0]) * max(scenario.group.data.size / 5000, 1)
    results = scenario.model.result_at(scenario.group.analysis.estimate, sizes)
    together = posterior(scenario.group.prior, scenario.model, Studies(results, sizes, data.known_sd))
    apart = [
        posterior(scenario.group.prior, scenario.model, Data(*each, data.known_sd))
        for each in zip(results, sizes, strict=True)
    ]
    points = np.array([each.quantile(0.8) for each in apart])
    assert together.cdf(points) == approx([0.8] * 4, rel=1e-7)
    assert together.mean == approx([each.mean for each in apart], rel=1e-7)


def test_two_peaks_are_both_found():
    query, truth = CASES["two peaks"]
    peaks = [mp.findroot(lambda x: mp.diff(lambda at: mp.log(truth.product(at)), x), start) for start in (0.03, 4)]
    assert link.parse(query).group.posterior.modes == approx([float(peak) for peak in peaks], rel=1e-7)


def test_a_vague_logit_normal_keeps_the_weight_that_is_all_but_at_1():
    scenario = link.parse("prior=logitnormal:0:30&successes=5&trials=5&scale=logit")
    truth = Exact(lambda z: mp.npdf(z, 0, 30), lambda z: (1 + mp.exp(-z)) ** -5, [-INF, -10, 0, 10, 60, 150, INF])
    assert scenario.group.analysis.log_marginal == approx(truth.log_marginal, abs=1e-8)
    assert scenario.scale.view(scenario.group.posterior).mean == approx(float(truth.mean), rel=1e-8)
    assert scenario.group.posterior.mean == approx(
        float(truth.integral(lambda z: 1 / (1 + mp.exp(-z))) / truth.area), rel=1e-8
    )


def test_a_truncation_can_make_an_improper_prior_proper():
    cut = link.parse("app=gamma&shape=0&rate=0&truncate=1:10").group.prior
    assert (cut.mean, cut.quantile(0.5)) == approx((9 / math.log(10), 10**0.5), rel=1e-9)
    for query in (
        "app=gamma&shape=0&rate=0&truncate=1:",
        "alpha=0&beta=0&truncate=0.5:",
        "app=normal&flat=1&truncate=0:",
    ):
        assert not link.parse(query).group.prior.proper
    assert not link.parse("alpha=0&beta=0&truncate=0.5:&successes=4&trials=4").group.posterior.proper
    assert link.parse("alpha=0&beta=0&truncate=0.5:&successes=0&trials=4").group.posterior.proper


def test_a_value_stays_possible_however_far_the_data_are_from_it():
    scenario = link.parse("points=0.1:1,0.9:1&successes=0&trials=5000")
    back = scenario.group.analysis.with_prior(scenario.group.posterior).with_data(Data(5001, 5001)).posterior
    assert back.atoms.probabilities == approx([0.1, 0.9], rel=1e-9)


def test_what_floating_point_cannot_follow_is_refused():
    with pytest.raises(InputError, match="Check their units"):
        summarise(link.parse("app=normal&prior=uniform:0:1&n=1&sample_mean=1e12&sigma=1e-3").group.posterior)


def test_updates_with_different_known_sds_fold_into_one():
    scenario = link.parse("app=normal&prior=t:0:1:3")
    for sigma in range(1, 21):
        after = scenario.group.analysis.with_data(Data(2, 1, sigma)).posterior
        scenario = link.parse(link.write(changes.with_prior(scenario, after)))
    se = sum(sigma**-2 for sigma in range(1, 21)) ** -0.5
    truth = Exact(exact.student(0, 1, 3), exact.sample_mean(2, 1, se), [-INF, -3, 0, 2, 6, INF])
    assert scenario.group.prior.mean == approx(float(truth.mean), rel=1e-8)
