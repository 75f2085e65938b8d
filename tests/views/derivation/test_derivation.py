"""Every line of the Derivation view is an equation, which must hold when its notation is given textbook values."""

import math
import re

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import stats

import explorer
from explorer import views
from explorer.scenario import link
from tests.priors import ONE_PARAMETER
from tests.textbook import Textbook
from tests.views.derivation.latex import evaluate

# The parameter as a letter and in LaTeX, and the symbol for each of the link's keys.
NOTATION = {
    "beta": ("θ", r"\theta", {"alpha": "α", "beta": "β", "successes": "y", "trials": "n"}),
    "gamma": ("λ", r"\lambda", {"shape": "a", "rate": "b", "count": "y", "units": "n"}),
    "normal": ("μ", r"\mu", {"mean": "m", "sd": "s", "sample_mean": r"\overline{y}", "n": "n", "sigma": r"\sigma"}),
    "precision": ("τ", r"\tau", {"shape": "a", "rate": "b", "sum_squares": "S", "n": "n"}),
    "exponential": ("λ", r"\lambda", {"shape": "a", "rate": "b", "events": "d", "time": "T"}),
    "effect": ("δ", r"\delta", {"mean": "m", "sd": "s", "estimate": "y", "se": r"\text{SE}"}),
    "ratio": ("ρ", r"\rho", {"mu": "m", "sigma": "s", "estimate": "y", "se": r"\text{SE}"}),
}
# No number is 1 or equal to another, so that a wrong operator or symbol changes the answer.
PRIORS = {
    "beta": "alpha=2.5&beta=4.2",
    "gamma": "shape=2.5&rate=1.6",
    "normal": "mean=-1.5&sd=2.2",
    "precision": "shape=2.5&rate=1.6",
    "exponential": "shape=2.5&rate=1.6",
    "effect": "mean=-1.5&sd=2.2",
    "ratio": "median=0.7&log_sd=0.4",
}
DATA = {
    "beta": "successes=3&trials=11",
    "gamma": "count=7&units=3.4",
    "normal": "sample_mean=-0.4&n=7&sigma=3",
    "precision": "sum_squares=4.6&n=7",
    "exponential": "events=6&time=4.3",
    "effect": "estimate=-0.4&se=1.3",
    "ratio": "estimate=1.6&se=0.3",
}
AWKWARD = [
    "app=beta&alpha=2.5&beta=4.2&successes=0&trials=11",
    "app=gamma&shape=2.5&rate=0.00003&count=0&units=3.4",
    "app=normal&mean=0.00002&sd=2.2&sample_mean=-4&n=7&sigma=3",
]
IMPROPER = {
    "beta": "alpha=0&beta=0",
    "gamma": "shape=0.5&rate=0",
    "normal": "flat=1",
    "precision": "shape=0&rate=0",
    "exponential": "shape=0&rate=0",
    "effect": "flat=1",
    "ratio": "flat=1",
}
SHOWN_DIGITS = 1e-4  # numbers are shown to six digits, and some are then exponents


def query_for(app, prior=None):
    return f"app={app}&{prior or PRIORS[app]}&{DATA[app]}"


def blocks_of(query):
    return views.answered(link.parse(f"{query}&view=derivation")).blocks


def formulas_of(query):
    return [formula for block in blocks_of(query) for formula in getattr(block, "formulas", ())]


def rows_of(query, caption):
    [table] = (block for block in blocks_of(query) if getattr(block, "caption", "") == caption)
    return [row.cells for row in table.rows]


def number_in(cell):
    return float(cell.replace("−", "-").removesuffix("%"))


def updated_parameters(exact):
    return exact.kind.from_moments(exact.mean, exact.variance)


def meanings_at(x, exact):
    letter, command, symbols = NOTATION[exact.keys["app"]]
    likelihood, curvature = rf"p(\text{{data}}\mid {letter})", exact.expected_curvature(x)
    values = {symbols[name]: value for name, value in exact.data.items()}
    [(_, *parameters)] = exact.components
    for name, before, after in zip(exact.kind.parameters, parameters, updated_parameters(exact), strict=True):
        values |= {symbols[name]: before, symbols[name] + "^{*}": after}
    return values | {
        command: x,
        likelihood: exact.likelihood(x),
        f"p({letter})": float(exact.prior(x)),
        r"p(\text{data})": exact.marginal,
        rf"p({letter}\mid\text{{data}})": exact.posterior(x),
        rf"E({letter}\mid\text{{data}})": exact.mean,
        rf"E(\log\,{letter}\mid\text{{data}})": updated_parameters(exact)[0],  # of a lognormal
        f"I({letter})": -curvature,
        rf"E\left[\frac{{d^2}}{{d{letter}^2}}\log\,{likelihood}\right]": curvature,
    }


def assert_equations_hold(equations, exact):
    for p in (0.1, 0.5, 0.9):
        meanings = meanings_at(exact.quantile(p), exact)
        for equation in equations:
            left, *others = (float(evaluate(side, meanings)) for side in equation.split("="))
            assert others and others == approx([left] * len(others), rel=SHOWN_DIGITS, abs=0), equation


@pytest.mark.parametrize("query", [*map(query_for, ONE_PARAMETER), *AWKWARD])
def test_every_equation_holds_in_symbols_and_in_numbers(query):
    formulas = [formula for formula in formulas_of(query) if r"\propto" not in formula.in_symbols]
    # The likelihood, prior, product, two updates, marginal, posterior, weighted average and information.
    assert sum(bool(formula.in_numbers) for formula in formulas) == 9
    assert_equations_hold([formula.in_symbols + formula.in_numbers for formula in formulas], Textbook(query))


@pytest.mark.parametrize("app", ONE_PARAMETER)
def test_what_is_worked_out_under_an_improper_prior_holds(app):
    query = query_for(app, IMPROPER[app])
    worked = [formula.in_symbols + formula.in_numbers for formula in formulas_of(query) if formula.in_numbers]
    assert any(re.match(r"p\(.\\mid\\text\{data\}\) =", equation) for equation in worked)
    assert not any(re.match(r"p\((.|\\text\{data\})\) =", equation) for equation in worked)
    assert_equations_hold(worked, Textbook(query))


@pytest.mark.parametrize("app", ONE_PARAMETER)
def test_the_jeffreys_prior_is_proportional_to_the_root_of_the_information(app):
    exact = Textbook(query_for(app))
    [line] = (formula.in_symbols for formula in formulas_of(query_for(app)) if r"\propto" in formula.in_symbols)
    points = [exact.quantile(p) for p in (0.1, 0.5, 0.9)]
    roots = np.sqrt([-exact.expected_curvature(x) for x in points])
    for side in line.split(r"\propto")[1:]:
        ratios = [float(evaluate(side, meanings_at(x, exact))) for x in points] / roots
        assert ratios == approx(ratios[0], rel=SHOWN_DIGITS), side


@pytest.mark.parametrize("query", [*map(query_for, ONE_PARAMETER), *AWKWARD])
def test_the_model_has_the_values_that_the_equations_were_held_to(query):
    exact, results = Textbook(query), explorer.results(query)
    updated = dict(zip(exact.kind.parameters, updated_parameters(exact), strict=True))
    assert results["posterior"]["parameters"] == approx(updated)
    assert results["posterior"]["mean"] == approx(exact.mean)
    assert results["log_marginal_likelihood"] == approx(math.log(exact.marginal))


@pytest.mark.parametrize("app", ONE_PARAMETER)
def test_the_table_of_hyperparameters(app):
    exact, symbols = Textbook(query_for(app)), NOTATION[app][2]
    rows = rows_of(query_for(app), "Hyperparameters")
    assert len(rows) >= 2
    for column, parameters in ((1, exact.components[0][1:]), (2, updated_parameters(exact))):
        values = {symbols[name]: value for name, value in zip(exact.kind.parameters, parameters, strict=True)}
        for row in rows:
            expression = row[0].split(", ")[-1].replace("²", "^2")
            assert number_in(row[column]) == approx(float(evaluate(expression, values)), rel=SHOWN_DIGITS), row


@pytest.mark.parametrize("app", ONE_PARAMETER)
def test_a_mixture_works_through_its_heaviest_component_and_reweights_each(app):
    mixture = query_for(app, "mixture=0.3:1.5:6,0.7:2.5:1.6")
    weights = np.array([0.3, 0.7])
    alone = [query_for(app, f"mixture=1:{parameters}") for parameters in ("1.5:6", "2.5:1.6")]
    marginals = np.array([Textbook(query).marginal for query in alone])
    updated = weights * marginals / Textbook(mixture).marginal

    *steps, reweighting = formulas_of(mixture)
    assert steps == formulas_of(alone[1])
    meanings = {"w_k": weights[0], "w_k^{*}": updated[0], r"p_k(\text{data})": marginals[0]}
    meanings[r"\sum_j w_j\,p_j(\text{data})"] = weights @ marginals
    left, right = (float(evaluate(side, meanings)) for side in reweighting.in_symbols.split("="))
    assert left == approx(right)

    before, shown, after = np.transpose([list(map(number_in, row[2:5])) for row in rows_of(mixture, "Components")])
    assert before == approx(100 * weights)
    assert shown == approx(marginals, rel=1e-3)
    assert after == approx(100 * updated, abs=0.05)


def test_a_marginal_likelihood_too_small_for_a_double():
    query = "app=exponential&shape=3&rate=2&events=500&time=1998"
    [marginal] = (formula for formula in formulas_of(query) if formula.in_symbols.startswith(r"p(\text{data}) ="))
    area = mp.quad(lambda x: 4 * x**2 * mp.exp(-2 * x) * x**500 * mp.exp(-1998 * x), mp.linspace(0.1, 0.5, 81))
    logs = [float(mp.log(evaluate(side, {}))) for side in marginal.in_numbers.split("=")[1:]]
    assert logs == approx([float(mp.log(area))] * 2, rel=1e-5) and float(area) == 0


@pytest.mark.parametrize(
    ("query", "peer"),
    [
        ("app=normal&prior=t:-1.5:2.2:3.5", stats.t(3.5, -1.5, 2.2)),
        ("app=gamma&prior=normal:1.5:2.2&truncate=0:", stats.norm(1.5, 2.2)),
        ("app=gamma&prior=lognormal:-0.4:1.3", stats.lognorm(1.3, scale=math.exp(-0.4))),
        ("app=gamma&prior=halfnormal:2.5", stats.halfnorm(scale=2.5)),
        ("app=gamma&prior=exponential:2.5", stats.expon(scale=1 / 2.5)),
        ("app=gamma&prior=invgamma:2.5:1.6", stats.invgamma(2.5, scale=1.6)),
        ("app=gamma&prior=halft:2.5:1", stats.halfcauchy(scale=2.5)),
        ("app=normal&prior=uniform:-2:3", stats.uniform(-2, 5)),
        ("app=beta&alpha=2.5&beta=4.2&truncate=0.2:", stats.beta(2.5, 4.2)),
    ],
)
def test_a_named_priors_formula_is_its_density(query, peer):
    [step] = (block for block in blocks_of(query) if getattr(block, "title", "") == "Prior")
    letter, command, _ = NOTATION[link.pairs(query)["app"]]
    formula = step.formulas[0].in_numbers.removeprefix("=").replace(letter, command)
    meanings = {command: 0.7, rf"\log\,{{{command}}}": math.log(0.7)}
    assert float(evaluate(formula, meanings)) == approx(peer.pdf(0.7), rel=SHOWN_DIGITS)


def test_the_normal_gammas_numbers_hold():
    query = "app=normal-gamma&mean=-1.5&mean_size=2.2&shape=2.5&rate=1.6&n=7&sample_mean=0.4&sample_sd=1.3"
    mu, tau, values = 0.3, 0.6, 0.4 + 1.3 * stats.zscore(np.arange(7.0), ddof=1)

    def product(mu, tau):
        prior = stats.gamma.pdf(tau, 2.5, scale=1 / 1.6) * stats.norm.pdf(mu, -1.5, (2.2 * tau) ** -0.5)
        return prior, stats.norm.pdf(np.subtract.outer(values, mu), 0, tau**-0.5).prod(0)

    mus, taus = np.meshgrid(np.linspace(-12, 12, 400), np.linspace(1e-6, 5, 400))
    marginal = np.prod(product(mus, taus), 0).sum() * 24 / 399 * 5 / 399
    prior, likelihood = product(mu, tau)
    worked = [each.in_numbers.split("=")[1] for each in formulas_of(query) if each.in_numbers]
    found = [float(evaluate(formula, {r"\mu": mu, r"\tau": tau})) for formula in worked]
    expected = [likelihood, prior, prior * likelihood, marginal, prior * likelihood / marginal]
    assert found[:3] + found[7:9] == approx(expected, rel=SHOWN_DIGITS)
