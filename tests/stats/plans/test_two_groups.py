"""Two-group plans, against listing every pair of results, closed forms, and simulation."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.families import FAMILIES
from explorer.scenario import link
from explorer.stats.conclusion import Conclusion
from explorer.stats.numerics.nearby import whole_near
from explorer.stats.plans.arm import Arm
from explorer.stats.plans.design import Design


def trial(app, priors, sizes, conclusion, contrast=0, known=(0, 0)):
    family, beliefs = FAMILIES[app], [link.parse(f"app={app}&{prior}").group.prior for prior in priors]
    arm, control = (Arm(family.model, belief, belief, each) for belief, each in zip(beliefs, known, strict=True))
    return Design(arm, conclusion, control, family.contrasts[contrast], sizes[1] / sizes[0])


def chances_of(study, size, *truths):
    return [study.chances(size, each)[0] for each in truths]


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [(1, 1), (14, 9), (45, 70)])
@pytest.mark.parametrize(
    ("contrast", "conclusion"),
    [
        (0, (0, True, 0.95)),
        (0, (-0.15, True, 0.9)),
        (0, (-0.1, False, 0.8)),
        (1, (1.3, True, 0.9)),
        (2, (0.7, False, 0.4)),
    ],
)
@pytest.mark.parametrize(
    "priors",
    [
        ("alpha=1&beta=1", "alpha=3&beta=6"),
        ("alpha=2&beta=1.5", "alpha=20&beta=50&robust=0.2"),
        ("drawn=0:0,0.4:1,1:0", "points=0.15:1,0.3:2,0.5:1"),
    ],
)
def test_small_studies_agree_with_listing_every_pair(priors, contrast, conclusion, sizes):
    study, x = trial("beta", priors, sizes, Conclusion(*conclusion), contrast), (np.arange(20_000) + 0.5) / 20_000
    joints = []
    for arm, size in zip(study.arms, sizes, strict=True):
        values, weights = arm.design.atoms if arm.design.has_atoms else (x, arm.design.pdf(x) / len(x))
        joints.append((values, weights * stats.binom.pmf(np.arange(size + 1)[:, None], size, values)))
    (_, first), (b, second) = joints
    t, above, certainty = conclusion
    edge = [b + t, b * t, t * b / (1 - b + t * b)][contrast]
    below = np.array([np.interp(edge, np.linspace(0, 1, len(x) + 1), np.append(0, row.cumsum())) for row in first])
    chances = np.outer(first.sum(1), second.sum(1))
    probability = below @ second.T / chances
    convinces = (1 - probability if above else probability) >= certainty
    power = (
        stats.binom.pmf(np.arange(sizes[0] + 1), sizes[0], 0.45)
        @ convinces
        @ stats.binom.pmf(np.arange(sizes[1] + 1), sizes[1], 0.3)
    )
    assert chances_of(study, sizes[0], None, (0.45, 0.3)) == approx([chances[convinces].sum(), power], abs=1e-6)


MAP = "mixture=0.6167463:19.1916387:57.7779318,0.3832537:3.5278745:9.373598"


@pytest.mark.parametrize(
    ("priors", "sizes", "published"),
    [
        (("alpha=0.5&beta=1", MAP), (24, 6), 0.297696319),
        (("alpha=0.5&beta=1", f"{MAP}&robust=0.2"), (24, 6), 0.367844968),
        (("alpha=1&beta=1",) * 2, (24, 6), 0.528526256),
        (("alpha=1&beta=1",) * 2, (24, 24), 0.34117305),
    ],
)
def test_the_effect_that_has_80_per_cent_power(priors, sizes, published):
    """RBesT's introductory vignette gives 0.298, 0.368, 0.529 and 0.341."""
    study, control = trial("beta", priors, sizes, Conclusion(0, True, 0.95)), 0.25857963031791886
    assert chances_of(study, sizes[0], (control + published, control)) == approx([0.8], abs=1e-7)


@pytest.mark.parametrize("sizes", [(5, 12), (3000, 1000)])
def test_normal_means_agree_with_the_closed_form(sizes):
    study = trial("normal", ("mean=103&sd=6", "mean=100&sd=2"), sizes, Conclusion(1, True, 0.9), known=(15, 10))
    means, sds, errors = np.array([103, 100]), np.array([6, 2]), np.array([15, 10]) ** 2 / np.array(sizes)
    shares, sign = sds**2 / (sds**2 + errors), np.array([1, -1])
    needed = 1 + stats.norm.ppf(0.9) * np.sqrt(shares @ errors)
    assurance = stats.norm.sf(needed, 3, np.sqrt(shares @ sds**2))
    power = stats.norm.sf(needed, sign @ (means + shares * ([102, 99.5] - means)), np.sqrt(shares**2 @ errors))
    assert chances_of(study, sizes[0], None, (102, 99.5)) == approx([assurance, power], abs=2e-5)


@pytest.mark.random
@pytest.mark.parametrize("sizes", [(12, 20), (20_000, 50_000)])
@pytest.mark.parametrize("app", ["gamma", "exponential"])
def test_rate_ratios_agree_with_simulation(app, sizes):
    study = trial(app, ("shape=6&rate=2", "shape=9&rate=4"), sizes, Conclusion(1.1, True, 0.9), 1)
    rng, runs, after = np.random.default_rng(5), 60_000, []
    for (shape, rate), size in zip(((6, 2), (9, 4)), sizes, strict=True):
        values = rng.gamma(shape, 1 / rate, runs)
        gains = (rng.poisson(values * size), size) if app == "gamma" else (size, rng.gamma(size, 1 / values))
        after.append((shape + gains[0], rate + gains[1]))
    (a, b), (c, d) = after
    assert study.chances(sizes[0])[0] == approx(np.mean(stats.betaprime.sf(1.1 * b / d, a, c) >= 0.9), abs=0.006)


@pytest.mark.random
def test_a_large_trial_agrees_with_simulation():
    study = trial("beta", ("alpha=30&beta=70", "alpha=28&beta=72"), (40_000, 20_000), Conclusion(0, True, 0.975))
    rng, runs = np.random.default_rng(6), 200_000
    first, second = (
        stats.beta(a + (k := rng.binomial(n, rng.beta(a, b, runs))), b + n - k)
        for a, b, n in ((30, 70, 40_000), (28, 72, 20_000))
    )
    z = (first.mean() - second.mean()) / np.hypot(first.std(), second.std())
    assert study.chances(40_000)[0] == approx(np.mean(z >= 1.96), abs=0.004)


@pytest.mark.parametrize(
    ("drawn", "counts", "sizes"),
    [
        ("5:0,30:1,75:0", (104, 142), (30, 30)),
        ("5:0,30:1,75:0", (19, 24), (5, 5)),
        ("1:0,2:1,3:0,5:0,6:1,7:0", (9550, 890), (3000, 300)),
    ],
)
def test_data_that_press_against_a_priors_edge(drawn, counts, sizes):
    study = trial("gamma", (f"drawn={drawn}", "shape=3&rate=1"), sizes, Conclusion(0, True, 0.9))
    x, points = np.linspace(1, 12, 1_100_001), np.array([each.split(":") for each in drawn.split(",")], float)
    posterior = np.interp(x, *points.T) * stats.poisson.pmf(counts[0], sizes[0] * x)
    expected = posterior @ stats.gamma.cdf(x, 3 + counts[1], scale=1 / (1 + sizes[1])) / posterior.sum()
    estimates = counts[0] / sizes[0], counts[1] / sizes[1]
    assert study.probability(estimates, np.array([sizes[0], 1.0]))[0] == approx(expected, abs=1e-6)


def test_a_search_ends_although_rounding_makes_its_answers_disagree():
    def holds(values, _):
        return (values > 104) | ((values == 104) & (values.max() > 104))

    assert whole_near(holds, np.array([34.0]), 0, 1e5)[0] in (104, 105)
    assert whole_near(holds, np.array([104.0]), 0, 1e5)[0] in (104, 105)
