"""Worked examples from books and other packages. Each figure is the exact value behind the printed one."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate

from explorer.families import FAMILIES
from explorer.scenario.link import parse
from explorer.stats import elicit
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma, InverseGamma
from explorer.stats.distributions.normal import Normal
from explorer.stats.predictive import Predictive
from explorer.stats.summary import summarise


def close(expected):
    return approx(expected, rel=1e-9)


def parameters(distribution):
    return list(distribution.parameters.values())


def test_gelman_et_al_bayesian_data_analysis_3_section_2_6():
    few, many = (parse(f"app=gamma&shape=3&rate=5&count={y}&units={n}") for y, n in ((3, 2), (30, 20)))
    assert few.group.prior.quantile(0.975) == close(1.44493753354)
    assert (few.group.posterior.mean, few.group.posterior.sf(1)) == close((0.857142857143, 0.300708276174))
    assert (many.group.posterior.mean, many.group.posterior.sf(1)) == close((1.32, 0.92854396876))


@pytest.mark.parametrize(
    ("data", "figures"),
    [
        ("count=217&units=111", (1.95535714286, 1.94642857143, 1.70494314894, 2.22267902025)),
        ("count=66&units=44", (1.51111111111, 1.48888888889, 1.17343690561, 1.8908362584)),
    ],
)
def test_hoff_a_first_course_section_3_2_2(data, figures):
    summary = summarise(parse(f"app=gamma&shape=2&rate=1&{data}").group.posterior)
    assert (summary.mean, *summary.modes, *summary.interval[0]) == close(figures)


def test_hoff_exercise_3_4():
    assert parse("mixture=0.75:2:8,0.25:8:2&successes=15&trials=43").group.posterior.modes == approx(
        [0.314085902496], 1e-8
    )


def test_bayesrules_conjugate_families_vignette():
    beta = parse("alpha=3&beta=13&successes=5&trials=10")
    assert (beta.group.prior.mean, *beta.group.prior.modes, beta.group.prior.sd) == close(
        (0.1875, 0.142857142857, 0.0946646558058)
    )
    after = beta.group.posterior
    assert (after.mean, *after.modes, after.sd) == close((0.307692307692, 0.291666666667, 0.0888231183369))
    normal = parse("app=normal&mean=3.8&sd=1.12&sigma=5.8&sample_mean=3.35&n=8").group.posterior
    assert (normal.mean, normal.sd) == close((3.69660402242, 0.982943522424))


def test_albert_bayesian_computation_with_r_chapter_2():
    assert parameters(parse("quantiles=0.5:0.3,0.9:0.5").group.prior) == close([3.26374468051, 7.18512523706])
    posterior = parse("alpha=3.26&beta=7.19&successes=11&trials=27").group.posterior
    assert posterior.sf(0.5) == close(0.0690226043578)
    assert summarise(posterior, 0.9).interval[0] == close((0.25552667834, 0.513360797004))


@pytest.mark.parametrize(
    ("units", "chances"),
    [
        (66, [0.932914414847, 0.0646428885878, 0.0023795708988]),
        (1767, [0.1716234375, 0.286413896759, 0.253927957168, 0.158912945038, 0.0787318384949, 0.0328479212846]),
    ],
)
def test_albert_section_3_3(units, chances):
    assert Predictive(FAMILIES["gamma"].model, Gamma(16, 15174), units).chances(np.arange(len(chances) + 1.0)) == close(
        chances
    )


def test_albert_section_3_2():
    scenario = parse("app=precision&shape=0&rate=0&n=672&sum_squares=128902&scale=sd")
    quantiles = scenario.scale.view(scenario.group.posterior).quantile(np.array([0.025, 0.5, 0.975]))
    assert quantiles == close([13.1473863025, 13.8567277441, 14.6322204198])


def test_learnbayes_quantile_examples():
    assert parameters(elicit.fit_quantiles(Beta, [(0.5, 0.25), (0.9, 0.45)])) == close([2.66897386439, 7.36479058531])
    assert parameters(elicit.fit_quantiles(Normal, [(0.15, 100), (0.7, 150)])) == close([133.201271065, 32.0341581058])


def test_learnbayes_mixture_examples():
    assert parse("mixture=0.5:15:5,0.5:10:10&successes=20&trials=35").group.posterior.weights[0] == close(
        0.291796117998
    )
    assert parse("app=gamma&mixture=1:1:1,1:10:2&count=20&units=5").group.posterior.weights[0] == close(0.0910640757005)
    normal = parse(f"app=normal&mixture=1:0:1,1:2:{0.5**0.5}&n=1&sample_mean=1&sigma={0.5**0.5}").group.posterior
    assert normal.weights[0] == close(0.490984505373)
    assert [*normal.stack.mean, *normal.stack.sd**2] == close([2 / 3, 1.5, 1 / 3, 0.25])


def test_learnbayes_predictive_example():
    chances = Predictive(FAMILIES["beta"].model, Beta(3, 12), 10).chances(np.arange(12.0))
    expected = [0.179841897233, 0.256916996047, 0.231225296443, 0.0467700290018, 3.36519046978e-05]
    assert chances[[0, 1, 2, 5, 10]] == close(expected)


def test_epir_betabuster_example():
    assert parameters(elicit.fit_mode(Beta, 0.9, 0.75, 0.2)) == close([9.87533466293, 1.98614829588])


def test_shelf_getting_started_vignette():
    def fit(kind, values):
        return elicit.fit_quantiles(kind, zip((0.25, 0.5, 0.75), values, strict=True))

    assert parameters(fit(Beta, (0.25, 0.3, 0.35))) == approx([11.5880674988, 26.7115680969], rel=1e-6)
    assert parameters(fit(Beta, (0.3, 0.35, 0.5))) == approx([3.76504403535, 6.00067857712], rel=1e-6)
    assert summarise(fit(Beta, (0.25, 0.3, 0.4)), 0.9).interval[0] == approx((0.15172658319, 0.512235947361), rel=1e-6)
    assert summarise(fit(Gamma, (25, 30, 40)), 0.9).interval[0] == approx((16.1710347204, 53.1889017774), rel=1e-6)


def test_rbest_introduction_vignette():
    prior = "mixture=0.6167463:19.1916387:57.7779318,0.3832537:3.5278745:9.373598"
    scenario = parse(f"{prior}&successes=1&trials=6")
    assert scenario.group.analysis.sample_size(scenario.group.prior) == close(26.0205749376)
    placebo, treated = parse(f"{prior}&successes=1&trials=6&robust=0.2").group.posterior, Beta(14.5, 11)
    assert integrate.quad(lambda x: treated.pdf(x) * placebo.cdf(x), 0, 1)[0] == approx(0.991323268158, rel=1e-8)


@pytest.mark.parametrize(
    ("kind", "judgement", "expected"),
    [
        (Beta, (0.2, 0.6, 0.9), [6.11219682177, 9.10124136808]),
        (Gamma, (0, 10, 0.7), [0.868583742912, 0.103340768417]),
        (InverseGamma, (0, 1, 0.99), [8.88921335205, 3.43971579389]),
        (Normal, (10, 12, 0.99), [11, 0.388224483129]),
    ],
)
def test_preliz_maximum_entropy_cases(kind, judgement, expected):
    assert parameters(elicit.fit_interval(kind, *judgement)) == approx(expected, rel=1e-5)
