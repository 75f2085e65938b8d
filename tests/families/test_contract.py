"""What every model must satisfy, with every kind of prior. A new model is added to DENSITIES and RESULTS."""

import math
import re
from functools import cache
from itertools import pairwise

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

import explorer
from explorer.families import FAMILIES, named
from explorer.scenario import changes, link
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.beta import Beta
from explorer.stats.model import Data, Model
from explorer.stats.predictive import Predictive
from explorer.stats.summary import summarise
from tests import oracle, priors

KNOWN = 1.5
# The density of the data, from SciPy, given the raw observations.
DENSITIES = {
    "beta": lambda x, values: stats.binom.pmf(values.sum(), len(values), x),
    "gamma": lambda x, values: stats.poisson.pmf(values.sum(), x * len(values)),
    "normal": lambda x, values: stats.norm.pdf(values.mean(), x, KNOWN / len(values) ** 0.5),
    "precision": lambda x, values: stats.norm.pdf(values, KNOWN, x**-0.5).prod(),
    "exponential": lambda x, values: stats.expon.pdf(values, scale=1 / x).prod(),
    "effect": lambda x, values: stats.norm.pdf(values.mean(), x, KNOWN / len(values) ** 0.5),
    "ratio": lambda x, values: stats.norm.pdf(np.log(values).mean(), np.log(x), KNOWN / len(values) ** 0.5),
}
RESULTS = {
    "beta": lambda rng, x, n: rng.binomial(n, x),
    "gamma": lambda rng, x, n: rng.poisson(n * x),
    "normal": lambda rng, x, n: rng.normal(x, KNOWN / n**0.5),
    "precision": lambda rng, x, n: rng.chisquare(n, len(x)) / x,
    "exponential": lambda rng, x, n: rng.gamma(n, 1 / x),
    "effect": lambda rng, x, n: rng.normal(x, KNOWN / n**0.5),
    "ratio": lambda rng, x, n: rng.lognormal(np.log(x), KNOWN / n**0.5),
}
WITH_OBSERVATIONS = [name for name, family in priors.ONE_PARAMETER.items() if family.data.adding]


@pytest.fixture(params=priors.ONE_PARAMETER)
def family(request):
    return FAMILIES[request.param]


def like(family):
    """No data, with the known SD or mean where the family has one."""
    return family.data.data((0, 0), KNOWN)


@pytest.fixture
def values(family):
    """Nine observations; or, where the data are an estimate, nine estimates that each rest on one participant."""
    rng, truth = np.random.default_rng(2), float(family.priors.example.quantile(0.8))
    if not family.data.adding:
        return RESULTS[family.name](rng, np.full(9, truth), 1)
    return np.array([family.data.tally.draw(truth, like(family), rng) for _ in range(9)])


def data_of(family, values):
    if family.data.adding:
        return family.data.tally.data_of(values, np.ones(len(values)), like(family))
    return Data(float(stats.gmean(values) if family.model.is_ratio else values.mean()), len(values), KNOWN)


@pytest.fixture
def data(family, values):
    return data_of(family, values)


KINDS = {
    "conjugate": "",
    "robust": "robust=0.3",
    "all vague": "robust=1",
    "truncated": "truncate={low}:{high}",
    "drawn": "drawn={low}:0,{middle}:2,{middle}:1,{high}:0.5",
    "discrete": "points={low}:1,{middle}:3,{high}:2",
    "discrete and robust": "points={low}:1,{middle}:3,{high}:2&robust=0.2",
    "t": "prior=t:{middle}:0.3:2.5&truncate={floor}:{ceiling}",
    "normal": "prior=normal:{middle}:0.3&truncate={low}:{ceiling}",
    "lognormal": "prior=lognormal:-0.5:0.7&truncate=:{ceiling}",
    "logitnormal": "prior=logitnormal:0.5:1.8",
    "halfnormal": "prior=halfnormal:2&truncate=:{ceiling}",
    "halft": "prior=halft:1.5:4&truncate=:{ceiling}",
    "exponential": "prior=exponential:0.8&truncate=:{ceiling}",
    "invgamma": "prior=invgamma:4:2&truncate=:{ceiling}",
    "uniform": "prior=uniform:{low}:{high}",
    "mixture": "mixture=1:3:4,2:uniform({low},{middle}),1:mixture(1,points([{high}],[1]),1,logitnormal(0,1))",
    "updated": "distribution=updated(uniform({low},{high}),2,3,{known})",
}


@pytest.fixture(params=KINDS)
def prior(request, family):
    low, middle, high = family.priors.example.quantile(np.array([0.1, 0.5, 0.95])).round(2)
    floor, ceiling = (end if math.isfinite(end) else "" for end in family.model.support)
    known = KNOWN if family.data.known else 0
    given = KINDS[request.param].format(low=low, middle=middle, high=high, floor=floor, ceiling=ceiling, known=known)
    return link.parse(f"app={family.name}&{given}").group.prior


def test_every_form_is_among_the_kinds(family):
    used = {
        link.parse(f"app={family.name}&distribution={family.model.kind.tag}(1,1)").group.form.name,
        family.model.kind.tag,
    }
    used |= {name for name in family.priors.forms for text in KINDS.values() if re.match(f"(prior=)?{name}[=:]", text)}
    assert {form.name for form in family.priors.other_forms} <= used


def area(function, belief):
    smooth = belief.continuous
    chances = np.array([0.01, 0.25, 0.5, 0.75, 0.9, 0.99])
    cuts = sorted({*smooth.support, *smooth.quantile(chances), *smooth.breaks}) if smooth else []
    return sum(integrate.quad(function, a, b, epsabs=1e-30, epsrel=1e-10)[0] for a, b in pairwise(cuts))


def expected(function, belief):
    return area(lambda x: function(x) * float(belief.pdf(x)), belief) + sum(
        p * function(x) for x, p in zip(*belief.atoms, strict=True)
    )


def test_posterior_and_marginal_likelihood_match_quadrature(family, values, data, prior):
    group, likelihood = Analysis(family.model, prior, data), cache(lambda x: DENSITIES[family.name](x, values))
    posterior, marginal = group.posterior, expected(likelihood, prior)
    assert expected(lambda x: 1, prior) == approx(1, rel=1e-8)
    assert group.log_marginal == approx(math.log(marginal), rel=1e-8)
    assert posterior.mean == approx(expected(lambda x: x * likelihood(x), prior) / marginal, rel=1e-8)
    for x in posterior.quantile(np.array([0.05, 0.6])):
        assert posterior.pdf(x) == approx(prior.pdf(x) * likelihood(x) / marginal, rel=1e-8)
    values, before = prior.atoms
    assert posterior.atoms.probabilities == approx(before * [*map(likelihood, values)] / marginal, rel=1e-8)


def test_figures_hold_together_on_every_scale(family, data, prior):
    posterior, p = Analysis(family.model, prior, data).posterior, np.array([0.03, 0.4, 0.9])
    for scale in family.scales:
        shown = scale.view(posterior)
        points = shown.quantile(p)
        assert (shown.below(points) <= p + 1e-9).all() and (shown.cdf(points) >= p - 1e-9).all()
        assert sorted(map(scale.natural_point, points)) == approx(sorted(posterior.quantile(p, upper=scale.falling)))
        held = sum(shown.between(*piece) for piece in summarise(shown, 0.8, "hdi").interval)
        assert held >= 0.8 - 1e-9 if prior.has_atoms else held == approx(0.8, rel=1e-7)


def test_the_scaled_likelihood_has_area_one_and_no_jacobian_on_any_scale(family, values, data):
    points = family.priors.example.quantile(np.array([0.3, 0.6, 0.9]))
    for scale in [link.start(family.name).axis_scale] if family.model.is_ratio else family.scales:
        scaled = scale.view(Analysis(family.model, family.priors.example, data).likelihood(scale))
        assert area(scaled.pdf, scaled) == approx(1, rel=1e-8)
        ratios = [scaled.pdf(scale.point(x)) / DENSITIES[family.name](x, values) for x in points]
        assert ratios == approx([ratios[0]] * 3, rel=1e-9)
        assert scaled.modes == approx([scale.point(family.model.estimate(data))])


def test_batch_equals_sequential_updating_through_the_link(family, values, data, prior):
    scenario, total = changes.with_prior(link.start(family.name), prior), None
    for value in values:
        one = data_of(family, np.array([value]))
        after = Analysis(family.model, scenario.group.prior, one).posterior
        scenario = link.parse(link.write(changes.with_prior(scenario, after)))
        total = family.model.pooled(total, one) if total else one
    batch, p = Analysis(family.model, prior, data).posterior, np.array([0.02, 0.6])
    assert [scenario.group.prior.mean, *scenario.group.prior.quantile(p)] == approx(
        [batch.mean, *batch.quantile(p)], rel=1e-9
    )
    assert (total.result, total.size) == approx((data.result, data.size))
    assert len(link.write(scenario)) < 500


def test_the_posterior_mean_is_the_stated_weighted_average(family, data):
    prior = family.priors.example
    centres, weights = [family.model.centre(prior), family.model.estimate(data)], family.model.weights(prior, data)
    if family.model.is_ratio:
        assert family.model.update(prior, data).quantile(0.5) == approx(stats.gmean(centres, weights=weights))
    else:
        assert family.model.update(prior, data).mean == approx(np.average(centres, weights=weights))
    rebuilt = family.model.with_sample_size(centres[0], family.model.sample_size(prior, KNOWN), KNOWN)
    assert rebuilt.parameters == approx(prior.parameters)


@pytest.mark.random
def test_the_predictive_matches_simulation(family, prior):
    rng, count = np.random.default_rng(3), 4000
    results = RESULTS[family.name](rng, prior.quantile((np.arange(count) + 0.5) / count).repeat(10), 6)
    predictive = Predictive(family.model, prior, 6, KNOWN)
    for p, cut in zip((0.2, 0.7), predictive.quantile(np.array([0.2, 0.7])), strict=True):
        assert predictive.at_most(cut) == approx(np.mean(results <= cut), abs=0.008)
        assert predictive.at_least(cut) == approx(np.mean(results >= cut), abs=0.008)
        assert 1 - predictive.at_least(cut) - 1e-8 <= p <= predictive.at_most(cut) + 1e-8


@pytest.mark.random
@pytest.mark.parametrize("family", WITH_OBSERVATIONS, indirect=True)
def test_simulated_observations_follow_the_model(family):
    rng, value = np.random.default_rng(4), float(family.priors.example.mean)
    draws = np.array([family.data.tally.draw(value, like(family), rng) for _ in range(6000)]).reshape(-1, 6)
    ours = [family.data.tally.data_of(row, np.ones(6), like(family)).result for row in draws]
    assert stats.ks_2samp(ours, RESULTS[family.name](rng, np.full(5000, value), 6)).pvalue > 0.01


def test_links_round_trip_in_every_form(family, data):
    for form in family.priors.offered_forms:
        values = form.express(family.priors.example) or form.express(family.model.flat)
        changes = dict(zip((key.name for key in form.keys), values, strict=True)) | family.data.values(data)
        known = {family.data.known.name: KNOWN} if family.data.known else {}
        scenario = link.changed(Scenario.blank(family, form), changes | known)
        again = link.parse(link.write(scenario)).group
        assert (again.form, again.prior, again.data.result, again.data.size) == (
            form,
            scenario.group.prior,
            data.result,
            approx(9),
        )
        assert scenario.group.prior == family.model.flat or scenario.group.prior.parameters == approx(
            family.priors.example.parameters
        )


def test_marginal_likelihoods_keep_their_digits_with_a_billion_observations():
    beta = link.parse("alpha=15&beta=45&successes=300000000&trials=1000000000")
    expected = mp.log(oracle.beta_binomial_pmf(15, 45, 10**9, 3 * 10**8))
    assert beta.group.analysis.log_marginal == approx(float(expected), rel=1e-10)
    gamma, y, n = link.parse("app=gamma&shape=3&rate=1&count=1000000000&units=4e8"), 10**9, mp.mpf(4e8)
    expected = mp.loggamma(y + 3) - mp.loggamma(3) - mp.loggamma(y + 1) + y * mp.log(n / (n + 1)) - 3 * mp.log(n + 1)
    assert gamma.group.analysis.log_marginal == approx(float(expected), rel=1e-10)


def test_a_component_of_weight_zero_adds_no_sample_size():
    scenario = link.parse("app=normal&mixture=1:0.2:0.1,0:0:1.5&sigma=0.1")
    assert scenario.group.analysis.sample_size(scenario.group.prior) == approx(1)


def test_an_incomplete_model_cannot_be_made():
    class LacksFormulas(Model):
        kind, flat, discrete, rising = Beta, Beta(1, 1), True, True

    with pytest.raises(TypeError, match="log_likelihood"):
        LacksFormulas()
    formulas = dict.fromkeys(Model.__abstractmethods__, print)
    with pytest.raises(TypeError, match="must declare discrete, rising"):
        type("LacksTraits", (Model,), formulas | {"kind": Beta, "flat": Beta(1, 1)})()


@pytest.mark.parametrize("kind", named.NAMED, ids=lambda kind: kind.tag)
def test_one_declaration_gives_a_named_prior_its_link_json_and_public_class(kind):
    parameters = {key.name: key.default for key in kind.parameters}
    found = explorer.results(f"app=normal&prior={':'.join(map(str, [kind.tag, *parameters.values()]))}")["prior"]
    assert found["parameters"] == parameters
    assert getattr(explorer, kind.public_name)(**parameters).quantile(0.5) == approx(found["median"])
