"""What every conjugate pair must satisfy. A new pair needs only its entry in DENSITIES."""

import math
from itertools import pairwise

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from explorer.families import FAMILIES
from explorer.scenario import link
from explorer.scenario.group import Group
from explorer.stats.predictive import Predictive
from tests import oracle, priors

KNOWN = 1.5
# The density of the data, from SciPy, given the raw observations.
DENSITIES = {
    "beta": lambda x, values: stats.binom.pmf(values.sum(), len(values), x),
    "gamma": lambda x, values: stats.poisson.pmf(values.sum(), x * len(values)),
    "normal": lambda x, values: stats.norm.pdf(values.mean(), x, KNOWN / len(values) ** 0.5),
    "precision": lambda x, values: stats.norm.pdf(values, KNOWN, x**-0.5).prod(),
    "exponential": lambda x, values: stats.expon.pdf(values, scale=1 / x).prod(),
}


@pytest.fixture(params=FAMILIES)
def family(request):
    return FAMILIES[request.param]


@pytest.fixture
def values(family):
    rng = np.random.default_rng(2)
    return np.array([family.model.draw(float(family.priors.example.quantile(0.8)), KNOWN, rng) for _ in range(9)])


@pytest.fixture
def data(family, values):
    return family.model.data_of(values, np.ones(len(values)), KNOWN)


def area(function, belief):
    cuts = [belief.support[0], *belief.quantile(np.array([0.01, 0.5, 0.99])), belief.support[1]]
    return sum(integrate.quad(function, a, b, epsabs=0, epsrel=1e-10)[0] for a, b in pairwise(cuts))


@pytest.mark.parametrize("robust", [0, 0.3, 1])
def test_posterior_and_marginal_likelihood_match_quadrature(family, values, data, robust):
    prior = priors.robust(family.model, family.priors.example, robust, KNOWN)
    group = Group(family.model, prior, data)
    posterior = group.posterior

    def product(x):
        return float(prior.pdf(x)) * DENSITIES[family.name](x, values)

    marginal = area(product, posterior)
    assert group.log_marginal == approx(math.log(marginal), rel=1e-8)
    assert posterior.mean == approx(area(lambda x: x * product(x), posterior) / marginal, rel=1e-8)
    for x in posterior.quantile(np.array([0.05, 0.6])):
        assert posterior.pdf(x) == approx(product(x) / marginal, rel=1e-8)


def test_the_scaled_likelihood_has_area_one_and_no_jacobian_on_any_scale(family, values, data):
    points = family.priors.example.quantile(np.array([0.3, 0.6, 0.9]))
    for scale in family.scales:
        scaled = scale.view(Group(family.model, family.priors.example, data).likelihood(scale))
        assert area(scaled.pdf, scaled) == approx(1, rel=1e-8)
        ratios = [scaled.pdf(scale.point(x)) / DENSITIES[family.name](x, values) for x in points]
        assert ratios == approx([ratios[0]] * 3, rel=1e-9)
        assert scaled.modes == approx([scale.point(family.model.estimate(data))])


def test_batch_equals_sequential_updating(family, values, data):
    belief, total = (
        priors.robust(family.model, family.priors.example, 0.2, KNOWN),
        family.model.data_of(values[:1], np.ones(1), KNOWN),
    )
    batch = Group(family.model, belief, data).posterior
    for place, value in enumerate(values):
        one = family.model.data_of(np.array([value]), np.ones(1), KNOWN)
        belief, total = Group(family.model, belief, one).posterior, family.model.combine(total, one) if place else one
    assert np.ravel(family.priors.packed(belief)) == approx(np.ravel(family.priors.packed(batch)), rel=1e-10)
    assert (total.result, total.size) == approx((data.result, data.size))


def test_the_posterior_mean_is_the_stated_weighted_average(family, data):
    prior = family.priors.example
    average = np.average([prior.mean, family.model.estimate(data)], weights=family.model.weights(prior, data))
    assert family.model.update(prior, data).mean == approx(average)
    rebuilt = family.model.with_sample_size(prior.mean, family.model.sample_size(prior, KNOWN), KNOWN)
    assert rebuilt.parameters == approx(prior.parameters)


def test_the_predictive_matches_simulation(family):
    rng = np.random.default_rng(3)
    results = [
        family.model.data_of(np.array([family.model.draw(x, KNOWN, rng) for _ in range(6)]), np.ones(6), KNOWN).result
        for x in family.priors.example.quantile(rng.random(6000))
    ]
    predictive = Predictive(family.model, family.priors.example, 6, KNOWN)
    for cut in predictive.quantile(np.array([0.2, 0.7])):
        assert predictive.at_most(cut) == approx(np.mean(np.array(results) <= cut), abs=0.02)
        assert predictive.at_least(cut) == approx(np.mean(np.array(results) >= cut), abs=0.02)


def test_links_round_trip_in_every_form(family, data):
    for form in family.priors.offered_forms:
        values = form.express(family.priors.example) or form.express(family.model.flat)
        changes = dict(zip((key.name for key in form.keys), values, strict=True)) | family.data.values(data)
        scenario = link.changed(link.start(family.name), changes, form)
        again = link.parse(link.write(scenario))
        assert (again.form, again.prior, again.data.result, again.data.size) == (form, scenario.prior, data.result, 9)
        assert scenario.prior == family.model.flat or scenario.prior.parameters == approx(
            family.priors.example.parameters
        )


def test_marginal_likelihoods_keep_their_digits_with_a_billion_observations():
    beta = link.parse("alpha=15&beta=45&successes=300000000&trials=1000000000")
    expected = mp.log(oracle.beta_binomial_pmf(15, 45, 10**9, 3 * 10**8))
    assert beta.group.log_marginal == approx(float(expected), rel=1e-10)
    gamma, y, n = link.parse("app=gamma&shape=3&rate=1&count=1000000000&units=4e8"), 10**9, mp.mpf(4e8)
    expected = mp.loggamma(y + 3) - mp.loggamma(3) - mp.loggamma(y + 1) + y * mp.log(n / (n + 1)) - 3 * mp.log(n + 1)
    assert gamma.group.log_marginal == approx(float(expected), rel=1e-10)


def test_a_component_of_weight_zero_adds_no_sample_size():
    scenario = link.parse("app=normal&mixture=1:0.2:0.1,0:0:1.5&sigma=0.1")
    assert scenario.group.sample_size(scenario.prior) == approx(1)
