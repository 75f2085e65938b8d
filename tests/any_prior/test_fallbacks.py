"""What a new kind of prior gets for nothing, against SciPy's closed forms and mpmath."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.base.errors import InputError
from explorer.families import FAMILIES
from explorer.scenario import link
from explorer.scenario.group import Group
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.normal import Normal
from explorer.stats.intervals import highest_density
from explorer.stats.model import Data
from explorer.stats.predictive import Predictive
from explorer.stats.scales import LOG, LOGIT, ODDS, SD, VARIANCE
from tests.any_prior.kinds import Cut, Student

TAILS = np.array([1e-6, 0.025, 0.5, 0.975])


def uncut(whole):
    """The same distribution, with all its formulas hidden."""
    return Cut(whole, *whole.support)


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (uncut(Beta(2, 5)), stats.beta(2, 5)),
        (uncut(Beta(0.5, 0.5)), stats.beta(0.5, 0.5)),
        (uncut(Beta(3e5, 7e5)), stats.beta(3e5, 7e5)),
        (uncut(Gamma(0.3, 2e-6)), stats.gamma(0.3, scale=5e5)),
        (Cut(Normal(1, 2), 0, math.inf), stats.truncnorm(-0.5, math.inf, 1, 2)),
        (Cut(Normal(1, 2), -math.inf, -30), stats.truncnorm(-math.inf, -15.5, 1, 2)),
        (Student(100, 6.85, 2.5), stats.t(2.5, 100, 6.85)),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_density_alone_gives_every_figure(ours, peer):
    points = peer.ppf(TAILS)
    assert (ours.mean, ours.sd) == approx((peer.mean(), peer.std()), rel=1e-7)
    assert ours.quantile(TAILS) == approx(points, rel=1e-7)
    assert ours.cdf(points) == approx(TAILS, rel=1e-7)
    assert ours.sf(points) == approx(1 - TAILS, rel=1e-7)
    assert ours.pdf(points) == approx(peer.pdf(points), rel=1e-7)
    assert (*ours.cdf(np.array(ours.support)), *ours.sf(np.array(ours.support))) == (0, 1, 1, 0)


def test_a_moment_that_does_not_exist_is_infinite():
    assert (Student(3, 1, 2).mean, Student(3, 1, 2).sd) == (approx(3), math.inf)
    assert Student(3, 1, 1).mean == math.inf
    assert ODDS.view(uncut(Beta(2, 0.8))).mean == math.inf


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("size", [9, 1_000_000])
def test_integrating_agrees_with_the_conjugate_formulas(name, size):
    model, prior = FAMILIES[name].model, FAMILIES[name].priors.example
    result = model.result_at(float(prior.quantile(0.9)), size)
    data = Data(round(result) if model.discrete else result, size, 1.5)
    exact, found = Group(model, prior, data), Group(model, uncut(prior), data)
    assert found.log_marginal == approx(exact.log_marginal, rel=1e-8)
    assert found.posterior.quantile(TAILS) == approx(exact.posterior.quantile(TAILS), rel=1e-7)
    assert (found.posterior.mean, found.posterior.sd) == approx((exact.posterior.mean, exact.posterior.sd), rel=1e-7)
    assert found.conflict_tails == approx(exact.conflict_tails, rel=1e-6)
    assert np.ravel(highest_density(found.posterior, 0.9)) == approx(highest_density(exact.posterior, 0.9)[0], rel=1e-6)
    predicted = (Predictive(model, each, 12, 1.5).quantile(TAILS[1:]) for each in (found.prior, prior))
    assert next(predicted) == approx(next(predicted), rel=1e-7)


@pytest.mark.parametrize(
    ("scale", "whole"),
    [(LOGIT, Beta(3, 7)), (ODDS, Beta(3, 7)), *((each, Gamma(5, 2)) for each in (LOG, VARIANCE, SD))],
)
def test_a_change_of_scale_agrees_with_the_closed_form(scale, whole):
    exact, found = scale.view(whole), scale.view(uncut(whole))
    points = exact.quantile(TAILS)
    assert (found.mean, found.sd, *found.modes) == approx((exact.mean, exact.sd, *exact.modes), rel=1e-6)
    assert [*found.quantile(TAILS), *found.cdf(points), *found.pdf(points)] == approx(
        [*points, *TAILS, *exact.pdf(points)], rel=1e-7
    )


def test_data_far_outside_the_prior_pile_up_at_its_edge():
    posterior = link.parse("distribution=cut(beta(2,2),0.5,1)&successes=1000&trials=100000").posterior

    def area(power):
        edges = [0.5 + mp.mpf(step) / 1e5 for step in (0, 1, 4, 16, 64)]
        return mp.quad(lambda x: x**power * (2 * x) ** 1001 * (2 - 2 * x) ** 99001, edges)

    assert posterior.mean - 0.5 == approx(float(area(1) / area(0) - 0.5), rel=1e-7)
    [(low, high)] = highest_density(posterior, 0.95)
    assert (low, posterior.cdf(high)) == (0.5, approx(0.95))


def test_two_heavy_tails_in_conflict_make_two_peaks_that_mix_with_anything():
    scenario = link.parse("app=normal&distribution=mixture(1,student(0,0.2,3),1,normal(6,0.5))&n=1&sample_mean=3")

    def product(x):
        prior = mp.gamma(2) / (mp.gamma(1.5) * mp.sqrt(3 * mp.pi) * 0.2) * (1 + (x / 0.2) ** 2 / 3) ** -2
        return (prior + mp.npdf(x, 6, 0.5)) / 2 * mp.npdf(3, x, 1)

    edges = [-mp.inf, -2, 0, 2, 4, 6, mp.inf]
    marginal = mp.quad(product, edges)
    assert scenario.group.log_marginal == approx(float(mp.log(marginal)), rel=1e-8)
    assert scenario.posterior.mean == approx(float(mp.quad(lambda x: x * product(x), edges) / marginal), rel=1e-8)
    pieces = highest_density(scenario.posterior, 0.8)
    assert len(pieces) == len(scenario.posterior.modes) == 2
    assert float(sum(mp.quad(product, piece) for piece in pieces) / marginal) == approx(0.8, rel=1e-8)
    assert [float(product(end)) for end in np.ravel(pieces)] == approx([float(product(pieces[0][0]))] * 4, rel=1e-7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("beta(2)", "such as beta\\(alpha,beta\\)"),
        ("beta(2,", "not a prior"),
        ("beta(2,beta(1,1))", "not a prior"),
        ("open('x')", "not a prior"),
        ("cut(2,0,1)", "not a prior"),
        ("mixture(1," * 30 + "beta(1,1)" + ")" * 30, "not a prior"),
        ("(" * 5000, "not a prior"),
        ("mixture(" + ",".join(["1,beta(1,1)"] * 501) + ")", "at most 500"),
        ("beta(-1,2)", "alpha"),
        ("gamma(1,2)", "not a kind of prior in this app"),
        ("student(0,1,3)", "cannot take"),
        ("mixture(1,beta(0,0),1,beta(1,1))", "must be proper"),
        ("updated(beta(1,1),5,3,0)", "more successes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_prior_that_is_written_wrongly_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        link.parse(f"distribution={text}")
