"""How code states a prior that was given for an SD, a variance or a lifetime. It is run with the other priors."""

import pytest
from pytest import approx

from tests.exports.code.verified import RESCALED, exported, textbook


def test_a_half_normal_sd_has_its_reference_probability():
    query, names = RESCALED["half-normal"], {}
    exec(exported("scipy", query), names)
    assert names["p"][names["y"] < 1.5].sum() == approx(0.4782874, abs=2e-5)
    assert 1 - textbook(query).cdf(1 / 1.5**2) == approx(0.4782874, abs=1e-7)


@pytest.mark.parametrize(
    ("tool", "case", "statement"),
    [
        ("jags", "half-Cauchy", "sigma ~ dt(0, 1 / 0.6^2, 1) T(0, )"),
        ("jags", "lognormal", "sigma ~ dlnorm(0.2, 1 / 0.3^2)"),
        ("jags", "cut lognormal", "lifetime ~ dlnorm(0.2, 1 / 0.6^2) T(, 0.9)"),
        ("jags", "inverse-gamma", "tau ~ dgamma(3.5, 2.4)"),
        ("pymc", "half-normal", 'sigma = pm.HalfNormal("sigma", sigma=1)'),
        ("pymc", "inverse-gamma", 'variance = pm.InverseGamma("variance", alpha=3.5, beta=2.4)'),
        ("pymc", "mixed", 'sigma = pm.Mixture("sigma"'),
        ("stan", "lognormal", "sigma ~ lognormal(0.2, 0.3);"),
        ("stan", "cut inverse-gamma lifetime", "real<lower=0.7> lifetime;"),
        ("stan", "mixed variances", "inv_gamma_lpdf(variance | 6.0, 2.0)"),
    ],
)
def test_a_sampler_is_given_the_prior_as_it_was_stated(tool, case, statement):
    code = exported(tool, RESCALED[case])
    assert statement in code
    assert "Jacobian" not in code


@pytest.mark.parametrize("tool", ["scipy", "r", "pymc", "stan"])
def test_a_mixture_across_scales_explains_its_jacobians(tool):
    assert "stated for the SD is followed by the log of its Jacobian" in exported(tool, RESCALED["robust"])


@pytest.mark.parametrize(
    ("case", "name"),
    [
        ("lognormal", "Lognormal(median 1.2214, log SD 0.3) for the SD"),
        ("inverse-gamma", "Gamma(3.5, 2.4), which is Inverse-gamma(3.5, 2.4) for the variance"),
    ],
)
def test_the_title_names_the_prior_as_it_was_stated(case, name):
    assert exported("r", RESCALED[case]).splitlines()[0] == f"# Prior for the precision: {name}"
