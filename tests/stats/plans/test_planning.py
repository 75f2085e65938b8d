from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer import views
from explorer.base.errors import InputError
from explorer.families import FAMILIES
from explorer.scenario.link import parse
from explorer.scenario.planning import Plan
from explorer.scenario.tipping import TippingPoint
from explorer.stats import beta_binomial
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.model import Data, Studies
from explorer.stats.predictive import Predictive, sampling_tail
from explorer.stats.sensitivity import posteriors
from explorer.stats.tipping import Tipping
from explorer.stats.updating import posterior
from tests import oracle, priors
from tests.designs import one_group, smallest

BETA, GAMMA = FAMILIES["beta"].model, FAMILIES["gamma"].model


def test_tails_that_scipy_gets_wrong():
    assert Predictive(BETA, Beta(15, 45), 100).at_least(91) == approx(2.2084e-18, rel=1e-4)
    assert sampling_tail(BETA, 0.3, Data(3e7, 1e8), upper=False) == approx(0.500049331927, rel=1e-9)
    assert Predictive(GAMMA, Gamma(2.5, 1), 1).at_most(3) == approx(0.736109, rel=1e-6)


def test_conflict_and_the_robust_weight():
    assert Predictive(BETA, Beta(15, 45), 30).at_least(18) == approx(0.00091043, rel=1e-5)
    assert parse("alpha=15&beta=45&successes=18&trials=30&robust=0.2").group.posterior.weights[1] == approx(
        0.932193, abs=1e-6
    )


@pytest.mark.parametrize(
    ("a", "b", "k"),
    [
        (15, 45, 12_000),
        (15, 45, 29_000),
        (0.01, 3, 1),
        (0.5, 0.5, 30_000),
        (2e5, 6e5, 8000),
        (2, 1e5, 9),
        (3, 1e-3, 29_990),
    ],
)
def test_the_integral_for_large_studies_matches_the_sum(a, b, k):
    n = 30_000
    term = total = oracle.beta_binomial_pmf(a, b, n, k)
    for j in range(k, n):
        term *= (n - j) * (a + j) / ((j + 1) * (b + (n - j - 1)))
        total += term
    assert beta_binomial.at_least(Beta(a, b), k, n) == approx(float(total), rel=1e-8, abs=0)


def test_a_billion_trials_under_a_flat_prior():
    assert beta_binomial.at_least(Beta(1, 1), 3e8, 1e9) == approx((7e8 + 1) / (1e9 + 1), rel=1e-9)


@pytest.mark.parametrize(
    ("link", "critical", "assurance"),
    [
        ("alpha=4&beta=6&future=50&threshold=0.3&certainty=0.95", 21, 0.459722),
        ("alpha=1&beta=1&design=1:15:45&future=30&threshold=0.2&certainty=0.9", 9, 0.346935),
    ],
)
def test_known_plans(link, critical, assurance):
    plan = Plan(parse(link))
    assert (plan.critical, plan.assurance) == (critical, approx(assurance, abs=1e-6))


SIMULATORS = {
    "beta": lambda rng, value, n: rng.binomial(n, value),
    "gamma": lambda rng, value, n: rng.poisson(value * n),
    "normal": lambda rng, value, n: rng.normal(value, 2 / n**0.5),
    "precision": lambda rng, value, n: rng.chisquare(n, len(value)) / value,
    "exponential": lambda rng, value, n: rng.gamma(n, 1 / value),
    "effect": lambda rng, value, n: rng.normal(value, 2 / n**0.5),
    "ratio": lambda rng, value, n: rng.lognormal(np.log(value), 2 / n**0.5),
}


@pytest.mark.random
@pytest.mark.parametrize("robust", [0, 0.3])
@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize("name", priors.ONE_PARAMETER)
def test_plans_agree_with_simulation(name, above, robust):
    family, rng, n, runs = FAMILIES[name], np.random.default_rng(7), 25, 20_000
    design = family.priors.example
    analysis = priors.robust(family.model, design, robust, 2)
    conclusion = Conclusion(float(design.quantile(0.45)), above, 0.85)
    study = one_group(family.model, analysis, design, conclusion, 2)

    def simulated(values):
        return posterior(
            analysis, family.model, Studies(SIMULATORS[name](rng, values, n) * 1.0, np.full(len(values), n), 2)
        )

    values = design.quantile(rng.random(runs))
    assert study.chances([n])[0] == approx(conclusion.holds(simulated(values)).mean(), abs=0.012)
    truth = float(design.quantile(0.75 if above else 0.2))
    power = study.chances([n], (truth,))[0]
    assert power == approx(conclusion.holds(simulated(np.full(runs, truth))).mean(), abs=0.012)
    some = simulated(values[:3000])
    widths = some.quantile(np.full(3000, 0.95)) - some.quantile(np.full(3000, 0.05))
    assert study.expected_widths([n], 0.9)[0] == approx(
        widths.mean(), abs=4 * widths.std() / 3000**0.5 + 1e-9, rel=1e-4
    )


@cache
def brute_force_assurance(a, b, threshold, certainty, above, n):
    k = np.arange(n + 1)
    beyond = (stats.beta.sf if above else stats.beta.cdf)(threshold, a + k, b + n - k)
    return stats.betabinom.pmf(k[beyond >= certainty], n, a, b).sum()


@pytest.mark.slow
@pytest.mark.parametrize(("above", "threshold", "target"), [(True, 0.3, 0.5), (True, 0.3, 0.665), (False, 0.5, 0.68)])
def test_the_smallest_study_on_the_saw_tooth(above, threshold, target):
    study = one_group(BETA, Beta(4, 6), Beta(4, 6), Conclusion(threshold, above, 0.95))
    reached = np.array([brute_force_assurance(4, 6, threshold, 0.95, above, n) >= target for n in range(1, 1300)])
    found = smallest(study, target)
    assert (found.first, found.steady) == (reached.argmax() + 1, np.flatnonzero(~reached)[-1] + 2)
    assert found.first < found.steady < 1100


def test_the_smallest_study_for_rare_counts():
    prior = Gamma(6, 2000)
    study = one_group(GAMMA, prior, prior, Conclusion(0.002, True, 0.9))
    n = np.arange(1, 8000)[:, None]
    k = np.arange(120)
    convinced = stats.gamma.sf(0.002, 6 + k, scale=1 / (2000 + n)) >= 0.9
    assurance = (stats.nbinom.pmf(k, 6, 2000 / (2000 + n)) * convinced).sum(1)
    assert smallest(study, 0.55).first == (assurance >= 0.55).argmax() + 1


@pytest.mark.random
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("above", [True, False])
def test_the_smallest_study_where_a_million_units_see_only_a_few_teeth(seed, above):
    rng = np.random.default_rng(seed)
    shape, rate, certainty = rng.uniform(1, 5), 10 ** rng.uniform(4.3, 5.3), rng.choice([0.8, 0.9, 0.95])
    threshold = stats.gamma.ppf(0.25 if above else 0.75, shape, scale=1 / rate)
    study = one_group(GAMMA, Gamma(shape, rate), Gamma(shape, rate), Conclusion(threshold, above, certainty))
    # Each count has a size at which its posterior is exactly that sure.
    edges = stats.gamma.ppf(1 - certainty if above else certainty, shape + np.arange(600)) / threshold - rate

    def assurance(n):
        tail = stats.nbinom(shape, rate / (rate + n))
        return tail.sf(edges.searchsorted(n) - 1) if above else tail.cdf(edges.searchsorted(n, "right") - 1)

    # Between two edges the assurance only rises or only falls, so each tooth is highest at one of its ends.
    ends = np.unique(np.clip([1, 1e6, *np.floor(edges), *np.ceil(edges)], 1, 1e6))
    at_ends = assurance(ends)
    for target in at_ends.max() * np.array([0.8, 0.97, 0.9999]):
        reaching = (at_ends >= target).argmax()
        tooth = np.arange(ends[max(reaching - 1, 0)], ends[reaching] + 1)
        assert smallest(study, target).first == tooth[(assurance(tooth) >= target).argmax()]
    assert smallest(study, at_ends.max() * 1.0001).first is None


def test_assurance_has_a_ceiling():
    study = one_group(BETA, Beta(4, 6), Beta(4, 6), Conclusion(0.3, True, 0.95))
    assert study.ceiling == approx(stats.beta.sf(0.3, 4, 6))
    assert smallest(study, 0.8).first is None


def test_the_smallest_study_for_a_width():
    query = "app=normal&mean=0&sd=1.5&sigma=2&view=plan&curve=width&width="
    needed = 4 * ((2 * stats.norm.ppf(0.975) / 0.1) ** 2 - 1 / 1.5**2)
    assert views.answered(parse(f"{query}0.1")).answers["smallest_size"] == np.ceil(needed)
    assert views.answered(parse(f"{query}1e-5")).answers["smallest_size"] is None


def test_improper_priors_are_explained():
    with pytest.raises(InputError, match="predicts nothing"):
        views.answered(parse("app=gamma&shape=1&rate=0&view=plan&future=9&threshold=1"))
    with pytest.raises(InputError, match="leave the posterior improper"):
        views.answered(parse("alpha=0&beta=0&design=1:2:2&view=plan&future=9&threshold=0.5"))


def test_the_tipping_point():
    def changes(rule):
        return TippingPoint(parse(f"alpha=15&beta=45&suppose=0.6&{rule}")).changes

    n = np.arange(1, 500)
    convinced = stats.beta.sf(0.4, 15 + 0.6 * n, 45 + 0.4 * n) >= 0.9
    assert Tipping(BETA, Beta(15, 45), 0.6).equal_weight() == 60
    assert changes("threshold=0.4") == [(n[convinced.argmax()], True)]
    doubted = stats.beta.cdf(0.4, 15 + 0.6 * n, 45 + 0.4 * n) < 0.9
    assert changes("threshold=0.4&direction=below") == [(n[doubted.argmax()], False)]
    assert changes("threshold=0.7") == []


@pytest.mark.parametrize("robust", [0, 0.2])
@pytest.mark.parametrize("name", priors.ONE_PARAMETER)
def test_equal_weight_puts_the_mean_halfway(name, robust):
    family = FAMILIES[name]
    prior = priors.robust(family.model, family.priors.example, robust, 1)
    value = float(family.priors.example.quantile(0.97))
    tipping = Tipping(family.model, prior, value, 1)
    posterior = tipping.posterior([tipping.equal_weight()])
    if family.model.is_ratio:  # A ratio's centre is its median, and halfway is on the log scale.
        assert posterior.cdf(stats.gmean([prior.quantile(0.5), value]))[0] == approx(0.5)
    else:
        assert posterior.mean[0] == approx((prior.mean + value) / 2)


def test_sensitivity_matches_one_prior_at_a_time():
    varied = posteriors(BETA, Data(18, 30), np.array([0.25, 0.5]), np.array([60, 4]), 0.2, Beta(15, 45))
    each = [
        parse(f"{p}&successes=18&trials=30&robust=0.2").group.posterior for p in ("alpha=15&beta=45", "alpha=2&beta=2")
    ]
    assert varied.sf(0.5) == approx([posterior.sf(0.5) for posterior in each])


@pytest.mark.parametrize("robust", [0, 0.3])
def test_the_strength_curve_passes_through_a_mixtures_own_posterior(robust):
    query = f"mixture=0.5:20:80,0.5:60:15&successes=7&trials=10&threshold=0.6&robust={robust}"
    grid = np.linspace(0, 1, 200_001)
    prior = (1 - robust) * (stats.beta.pdf(grid, 20, 80) + stats.beta.pdf(grid, 60, 15)) / 2 + robust
    posterior = prior * grid**7 * (1 - grid) ** 3
    table = views.answered(parse(f"{query}&view=whatif&question=strength")).blocks[0]
    [yours] = (row.cells for row in table.rows if "yours" in row.cells[0])
    assert float(yours[1]) == approx(np.average(grid, weights=posterior), abs=1e-4)
    assert float(yours[3].rstrip("%")) == approx(100 * np.average(grid > 0.6, weights=posterior), abs=0.06)


@pytest.mark.random
def test_a_plan_in_terms_of_the_sd_matches_simulation():
    query = "app=precision&shape=6&rate=0.015&ask=sd&threshold=0.06&direction=below&future=20&view=plan&truth=0.04"
    rng = np.random.default_rng(0)

    def posteriors_after(precisions):
        return stats.gamma(6 + 10, scale=1 / (0.015 + rng.chisquare(20, 50_000) / precisions / 2))

    def at_20(curve, column):
        numbers = views.answered(parse(f"{query}&curve={curve}&width=0.02")).numbers
        return numbers[column][numbers["size"].index(20)]

    designed = posteriors_after(rng.gamma(6, 1 / 0.015, 50_000))
    assert at_20("assurance", "assurance") == approx(np.mean(designed.sf(0.06**-2) >= 0.9), abs=0.01)
    assert at_20("power", "power") == approx(np.mean(posteriors_after(0.04**-2).sf(0.06**-2) >= 0.9), abs=0.01)
    widths = designed.ppf(0.025) ** -0.5 - designed.ppf(0.975) ** -0.5
    assert at_20("width", "expected_width") == approx(widths.mean(), rel=0.01)


def test_the_tipping_point_in_terms_of_the_sd():
    sheet = views.answered(parse("app=precision&shape=3&rate=3&ask=sd&suppose=2&threshold=1.5&view=whatif"))
    sizes = np.array(sheet.numbers["size"])
    precision = stats.gamma(3 + sizes / 2, scale=1 / (3 + 4 * sizes / 2))
    assert sheet.numbers["median"] == approx(precision.median() ** -0.5)
    assert sheet.numbers["high"] == approx(precision.ppf(0.1) ** -0.5)
    assert sheet.numbers["probability"] == approx(precision.cdf(1.5**-2))


@pytest.mark.random
def test_the_expected_width_under_a_mixture_design_prior_matches_simulation():
    rng, count = np.random.default_rng(0), 100_000
    rates = np.where(rng.random(count) < 0.7, rng.gamma(8, 1 / 4, count), rng.gamma(3, 1 / 6, count))
    low, high = stats.gamma.interval(0.95, 2 + 12, scale=1 / (1 + rng.gamma(12, 1 / rates)))
    study = Plan(parse("app=exponential&shape=2&rate=1&design=0.7:8:4,0.3:3:6&view=plan")).design
    assert study.expected_widths([12], 0.95) == approx([np.mean(high - low)], rel=0.01)
