"""Each kind of prior by itself, against SciPy, and the ways of writing one."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import integrate, special, stats

from explorer.base.errors import InputError
from explorer.scenario import link
from explorer.scenario.analysis import Analysis
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.student import StudentT
from explorer.stats.intervals import highest_density
from explorer.stats.model import Data
from explorer.stats.predictive import Predictive
from explorer.stats.scales import LOG, LOGIT, ODDS, SD, VARIANCE
from explorer.stats.summary import summarise
from tests.priors import ONE_PARAMETER, hidden

TAILS = np.array([1e-6, 0.025, 0.5, 0.975])


def prior(query):
    return link.parse(query).group.prior


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (hidden(Beta(2, 5)), stats.beta(2, 5)),
        (hidden(Beta(0.5, 0.5)), stats.beta(0.5, 0.5)),
        (hidden(Beta(3e5, 7e5)), stats.beta(3e5, 7e5)),
        (hidden(Gamma(0.3, 2e-6)), stats.gamma(0.3, scale=5e5)),
        (hidden(StudentT(100, 6.85, 2.5)), stats.t(2.5, 100, 6.85)),
        (prior("app=normal&mean=1&sd=2&truncate=0:"), stats.truncnorm(-0.5, math.inf, 1, 2)),
        (prior("app=normal&mean=1&sd=2&truncate=7:8"), stats.truncnorm(3, 3.5, 1, 2)),
        (prior("app=normal&mean=1&sd=2&truncate=-9:-8"), stats.truncnorm(-5, -4.5, 1, 2)),
        (prior("app=normal&mean=1&sd=2&truncate=:-30"), stats.truncnorm(-math.inf, -15.5, 1, 2)),
        (prior("app=normal&prior=t:100:6.85:2.5"), stats.t(2.5, 100, 6.85)),
        (prior("app=gamma&prior=lognormal:1:1.5"), stats.lognorm(1.5, scale=math.e)),
        (prior("app=normal&prior=halfnormal:3"), stats.halfnorm(scale=3)),
        (prior("prior=uniform:0.2:0.7"), stats.uniform(0.2, 0.5)),
        (prior("app=normal&drawn=-3:0,2:0,4:7,10:0"), stats.triang(0.25, 2, 8)),
        (prior("app=gamma&drawn=0:1,1:1,1:0,2:0,2:2,3:2"), stats.rv_histogram(([1, 0, 2], [0, 1, 2, 3]))),
    ],
    ids=lambda each: type(each).__name__,
)
def test_every_figure_agrees_with_scipy(ours, peer):
    points = peer.ppf(TAILS)
    assert (ours.mean, ours.sd) == approx((peer.mean(), peer.std()), rel=1e-7)
    assert ours.quantile(TAILS) == approx(points, rel=1e-7)
    assert ours.quantile(1 - TAILS[1:], upper=True) == approx(points[1:], rel=1e-7)
    assert ours.cdf(points) == approx(TAILS, rel=1e-7)
    assert ours.sf(points) == approx(1 - TAILS, rel=1e-7)
    assert ours.pdf(points) == approx(peer.pdf(points), rel=1e-7)
    ends = np.array(ours.support) + np.array([-1, 1])
    assert (*ours.cdf(ends), *ours.sf(ends), *ours.pdf(ends)) == approx((0, 1, 1, 0, 0, 0), abs=1e-15)


def test_a_logit_normal_has_two_peaks_once_it_is_wide():
    narrow, wide = prior("prior=logitnormal:0:1.4"), prior("prior=logitnormal:0.3:2")
    assert narrow.modes == approx([0.5])
    assert len(wide.modes) == 2
    assert special.logit(wide.modes) == approx(4 * (2 * np.array(wide.modes) - 1) + 0.3, rel=1e-7)
    assert wide.mean == approx(integrate.quad(lambda z: special.expit(z) * stats.norm.pdf(z, 0.3, 2), -40, 40)[0])


def test_a_moment_that_does_not_exist_is_infinite():
    assert (hidden(StudentT(3, 1, 2)).mean, hidden(StudentT(3, 1, 2)).sd) == (approx(3), math.inf)
    assert hidden(StudentT(3, 1, 1)).mean == StudentT(3, 1, 1).mean == math.inf
    assert ODDS.view(hidden(Beta(2, 0.8))).mean == math.inf


def test_a_tail_so_heavy_that_squares_overflow():
    expected = mp.betainc(0.001, 0.5, 0, mp.mpf(0.002) / mp.mpf(10) ** 400, regularized=True) / 2
    assert StudentT(0, 1, 0.002).sf(1e200) == approx(float(expected), rel=1e-9)


@pytest.mark.parametrize(
    ("query", "modes", "mass", "region"),
    [
        ("drawn=0:0,0.25:1,1:0", [0.25], 0.75, [(0.125, 0.625)]),
        ("drawn=0:1,0.5:1,0.5:3,1:3", [0.75], 0.6, [(0.55, 0.95)]),
        ("drawn=0:1,0.5:1,0.5:3,1:3", [0.75], 0.9, [(0.2, 1)]),
        ("drawn=0:2,0.5:0,1:2", [0, 1], 0.75, [(0, 0.25), (0.75, 1)]),
        ("prior=uniform:0.2:0.6", [], 0.5, [(0.3, 0.5)]),
        ("points=0.1:4,0.2:1,0.3:2,0.4:3", [0.1], 0.9, [(0.1, 0.1), (0.3, 0.4)]),
        ("points=0.1:1,0.2:2,0.3:2", [0.2, 0.3], 0.3, [(0.2, 0.3)]),
        ("mixture=1:points([0.9],[1]),1:uniform(0,0.4)", [0.9], 0.75, [(0.1, 0.3), (0.9, 0.9)]),
    ],
)
def test_corners_steps_and_stems_have_their_modes_and_regions(query, modes, mass, region):
    summary = summarise(prior(query), mass, "hdi")
    assert summary.modes == approx(modes)
    assert np.ravel(summary.interval) == approx(np.ravel(region))
    assert not summary.unresolved


def test_a_quantile_inside_a_jump_is_the_value_that_jumps():
    mixed = prior("mixture=1:points([0.5],[1]),1:1:1")
    assert mixed.quantile(np.array([0.1, 0.25, 0.5, 0.75, 0.9])) == approx([0.2, 0.5, 0.5, 0.5, 0.8])
    assert mixed.quantile(np.array([0.1, 0.4]), upper=True) == approx([0.8, 0.5])
    assert (mixed.below(0.5), mixed.cdf(0.5), mixed.between(0.5, 0.7)) == approx((0.25, 0.75, 0.6))


@pytest.mark.parametrize("name", ONE_PARAMETER)
@pytest.mark.parametrize("size", [9, 1_000_000])
def test_integrating_agrees_with_the_conjugate_formulas(name, size):
    model, prior = ONE_PARAMETER[name].model, ONE_PARAMETER[name].priors.example
    result = model.result_at(float(prior.quantile(0.9)), size)
    data = Data(round(result) if model.discrete else result, size, 1.5)
    exact, found = Analysis(model, prior, data), Analysis(model, hidden(prior), data)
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
    exact, found = scale.view(whole), scale.view(hidden(whole))
    points = exact.quantile(TAILS)
    assert (found.mean, found.sd, *found.modes) == approx((exact.mean, exact.sd, *exact.modes), rel=1e-6)
    assert [*found.quantile(TAILS), *found.cdf(points), *found.pdf(points)] == approx(
        [*points, *TAILS, *exact.pdf(points)], rel=1e-7
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("beta(2)", "such as beta\\(alpha,beta\\)"),
        ("beta(2,", "not a prior"),
        ("beta(2,beta(1,1))", "not a prior"),
        ("open('x')", "not a prior"),
        ("truncated(2,0,1)", "not a prior"),
        ("mixture(1," * 30 + "beta(1,1)" + ")" * 30, "not a prior"),
        ("(" * 5000, "not a prior"),
        ("mixture(" + ",".join(["1,beta(1,1)"] * 501) + ")", "at most 500"),
        ("beta(-1,2)", "alpha"),
        ("gamma(1,2)", "not a kind of prior in this app"),
        ("t(0,1,3)", "cannot take"),
        ("updated(t(0,1,3),1,2,0)", "cannot take"),
        ("mixture(" + ",".join(["1,uniform(0,1)"] * 51) + ")", "50 that are not conjugate"),
        ("points([0.2,0.4],[1])", "not a prior"),
        ("drawn([0,1],[1,-1])", "height of point 2"),
        ("updated(points([0],[1]),1,2,0)", "no proper posterior"),
        ("mixture(1,beta(0,0),1,beta(1,1))", "must be proper"),
        ("updated(beta(1,1),5,3,0)", "more successes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_prior_that_is_written_wrongly_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        link.parse(f"distribution={text}")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("points=0.2:1,0.5:-1", "the weight of point 2 must be a number from 0"),
        ("points=0.2:1,1.5:1", "the value of point 2 must be a number from 0 to 1, not “1.5”"),
        ("points=0.2:0,0.5:0", "no weight"),
        ("points=0.2:1,0.2:3", "0.2 is given twice"),
        ("points=0.2:1,0.5", "point 2 must be value:weight"),
        ("points=" + ",".join(f"{x / 2000}:1" for x in range(1002)), "the limit is 1,001 points, and there are 1,002"),
        ("drawn=" + ",".join(f"{x / 2000}:1" for x in range(201)), "the limit is 200 points"),
        ("drawn=0:0,1:0", "enclose no area"),
        ("drawn=0.5:1,0.5:2", "enclose no area"),
        ("drawn=0:1,0.6:1,0.4:1", "Point 3 is at 0.4, before point 2"),
        ("drawn=", "must be a list of value:height"),
        ("prior=cauchy:0:1", "lognormal:mu:sigma"),
        ("prior=logitnormal:0", "must be logitnormal:mu:sigma"),
        ("prior=logitnormal:0:-1", "where sigma is a number from"),
        ("prior=lognormal:0:1", "cannot take. Truncate it to those from 0 to 1"),
        ("prior=uniform:0.6:0.2", "must run upwards"),
        ("truncate=0.8:0.2", "must run upwards"),
        ("truncate=0.5", "either may be empty"),
        ("prior=uniform:0:0.4&truncate=0.5:", "no weight between those limits"),
        ("points=0.5:1&alpha=2", "cannot be combined"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_points_and_names_are_named_and_the_rest_stays(given, message):
    reading = link.read(f"{given}&successes=3&trials=8&name=luck")
    assert message in str(reading.problems[0])
    assert (reading.scenario.group.data.size, reading.scenario.subject.parameter) == (8, "luck")


def test_points_may_be_pasted_from_a_spreadsheet():
    assert "not “1,500”" in str(link.read("points=0,8%091,500%0A0,2%091").problems[0])
    pasted = prior("points=Value%09Weight%0A0,8%091,5%0D%0A0.2%090,5%0D%0A")
    assert np.ravel(pasted.atoms) == approx([0.2, 0.8, 0.25, 0.75])


@pytest.mark.parametrize(
    ("given", "finite"),
    [("prior=halfnormal:2", 0), ("drawn=0:1,2:1", 0), ("drawn=0:0,2:1", 1), ("shape=2.5&rate=1&truncate=:9", 2)],
)
def test_a_moment_that_only_just_diverges_is_infinite(given, finite):
    summary = summarise(VARIANCE.view(prior(f"app=precision&{given}")))
    assert [summary.mean is not None, summary.sd is not None] == [finite > 0, finite > 1]


def test_an_improper_posterior_is_not_hidden_inside_a_mixture():
    inner = "mixture(1,gamma(2,2),1,truncated(t(2,1,0.5),0,inf))"
    assert not link.parse(f"app=precision&mixture=1:3:3,1:{inner}&sum_squares=0&n=4").group.posterior.proper
