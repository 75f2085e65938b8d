"""How each tool writes each distribution, likelihood and scale."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.exports.code.text import LOG, literal, renamed
from explorer.families.family import Code
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.drawn import Uniform
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.half_normal import HalfNormal
from explorer.stats.distributions.logit_normal import LogitNormal
from explorer.stats.distributions.lognormal import LogNormal
from explorer.stats.distributions.normal import Normal
from explorer.stats.distributions.student import StudentT


@dataclass(frozen=True)
class Spelling:
    """How each tool writes a distribution; {0}, {1} and so on are its parameters, and {x} its variable."""

    scipy: str
    r: tuple[str, str]  # the stem of its d, p and q functions, and their arguments
    pymc: tuple[str, str]
    stan: tuple[str, str]
    jags: str
    log_kernel: str = ""  # the log density without its constant; {log} is the tool's logarithm
    caution: str = ""
    logs: Mapping[str, str] = field(default_factory=dict)  # the log density, where a tool lacks the distribution

    def log_density(self, tool: str) -> str:
        own = {
            "scipy": f"{self.scipy}.logpdf({{x}})",
            "r": f"d{self.r[0]}({{x}}, {self.r[1]}, log = TRUE)",
            "pymc": f"pm.logp(pm.{self.pymc[0]}.dist({self.pymc[1]}), {{x}})",
            "stan": f"{self.stan[0]}_lpdf({{x}} | {self.stan[1]})",
        }
        return self.logs.get(tool) or own[tool]


SPELLINGS = {
    Beta.tag: Spelling(
        scipy="stats.beta({0}, {1})",
        r=("beta", "shape1 = {0}, shape2 = {1}"),
        pymc=("Beta", "alpha={0}, beta={1}"),
        stan=("beta", "{0}, {1}"),
        jags="dbeta({0}, {1})",
        log_kernel="({0} - 1) * {log}({x}) + ({1} - 1) * {log}(1 - {x})",
    ),
    Gamma.tag: Spelling(
        scipy="stats.gamma({0}, scale=1 / {1})",
        r=("gamma", "shape = {0}, rate = {1}"),
        pymc=("Gamma", "alpha={0}, beta={1}"),
        stan=("gamma", "{0}, {1}"),
        jags="dgamma({0}, {1})",
        log_kernel="({0} - 1) * {log}({x}) - {1} * {x}",
        caution="SciPy takes a scale, 1 / rate; R, PyMC, Stan and JAGS take the rate.",
    ),
    Normal.tag: Spelling(
        scipy="stats.norm({0}, {1})",
        r=("norm", "mean = {0}, sd = {1}"),
        pymc=("Normal", "mu={0}, sigma={1}"),
        stan=("normal", "{0}, {1}"),
        jags="dnorm({0}, 1 / {1}^2)",
        caution="JAGS takes a precision, 1 / SD^2; SciPy, R, PyMC and Stan take the SD.",
    ),
    StudentT.tag: Spelling(
        scipy="stats.t({2}, loc={0}, scale={1})",
        r=("t", "df = {2}"),
        pymc=("StudentT", "nu={2}, mu={0}, sigma={1}"),
        stan=("student_t", "{2}, {0}, {1}"),
        jags="dt({0}, 1 / {1}^2, {2})",
        logs={"r": "dt(({x} - {0}) / {1}, df = {2}, log = TRUE) - log({1})"},
    ),
    LogNormal.tag: Spelling(
        scipy="stats.lognorm({1}, scale=np.exp({0}))",
        r=("lnorm", "meanlog = {0}, sdlog = {1}"),
        pymc=("LogNormal", "mu={0}, sigma={1}"),
        stan=("lognormal", "{0}, {1}"),
        jags="dlnorm({0}, 1 / {1}^2)",
    ),
    # Only PyMC has it. The others are given the distribution of the logit.
    LogitNormal.tag: Spelling(
        scipy="stats.norm({0}, {1})",
        r=("norm", "mean = {0}, sd = {1}"),
        pymc=("LogitNormal", "mu={0}, sigma={1}"),
        stan=("normal", "{0}, {1}"),
        jags="dnorm({0}, 1 / {1}^2)",
        logs={
            "scipy": "stats.norm({0}, {1}).logpdf(special.logit({x})) - np.log({x} * (1 - {x}))",
            "r": "dnorm(qlogis({x}), mean = {0}, sd = {1}, log = TRUE) - log({x} * (1 - {x}))",
            "stan": "normal_lpdf(logit({x}) | {0}, {1}) - log({x} * (1 - {x}))",
        },
    ),
    HalfNormal.tag: Spelling(
        scipy="stats.halfnorm(scale={0})",
        r=("norm", "sd = {0}"),
        pymc=("HalfNormal", "sigma={0}"),
        stan=("normal", "0, {0}"),
        jags="dnorm(0, 1 / {0}^2)",
        logs={"r": "log(2) + dnorm({x}, sd = {0}, log = TRUE)", "stan": "log(2) + normal_lpdf({x} | 0, {0})"},
    ),
    Uniform.tag: Spelling(
        scipy="stats.uniform({0}, {1} - {0})",
        r=("unif", "min = {0}, max = {1}"),
        pymc=("Uniform", "lower={0}, upper={1}"),
        stan=("uniform", "{0}, {1}"),
        jags="dunif({0}, {1})",
    ),
}
# Each scale's value at x and the size of its slope there, for Python and R; and for SciPy, its mean.
ON_SCALE = {
    "logit": ("{log}(x / (1 - x))", "1 / (x * (1 - x))", "special.digamma({0}) - special.digamma({1})"),
    "odds": ("x / (1 - x)", "(1 - x) ** -2", "{0} / ({1} - 1)"),
    "log": ("{log}(x)", "1 / x", "special.digamma({0}) - np.log({1})"),
    "variance": ("1 / x", "x ** -2", "{1} / ({0} - 1)"),
    "lifetime": ("1 / x", "x ** -2", "{1} / ({0} - 1)"),
    "sd": ("x ** -0.5", "x ** -1.5 / 2", "{1} ** 0.5 / special.poch({0} - 0.5, 0.5)"),
}
# By PyMC's name for the distribution of the data, and in its keywords.
_LOG_LIKELIHOODS = {
    "Binomial": {
        "scipy": "stats.binom.logpmf({observed}, {n}, {p})",
        "r": "dbinom({observed}, {n}, {p}, log = TRUE)",
        "stan": "binomial_lpmf({observed} | {n}, {p})",
    },
    "Poisson": {
        "scipy": "stats.poisson.logpmf({observed}, {mu})",
        "r": "dpois({observed}, {mu}, log = TRUE)",
        "stan": "poisson_lpmf({observed} | {mu})",
    },
    "Normal": {
        "scipy": "stats.norm.logpdf({observed}, {mu}, {sigma})",
        "r": "dnorm({observed}, {mu}, {sigma}, log = TRUE)",
        "stan": "normal_lpdf({observed} | {mu}, {sigma})",
    },
    # Without the constant, which an observed 0 would make infinite.
    "Gamma": {
        "scipy": "special.xlogy({alpha}, {beta}) - {beta} * {observed}",
        "r": "{alpha} * log({beta}) - {beta} * {observed}",
        "stan": "gamma_lpdf({observed} | {alpha}, {beta})",
    },
}


def arguments(distribution: Distribution, tool: str) -> list[str]:
    return [literal(value, tool) for value in distribution.arguments if isinstance(value, int | float)]


def log_density(distribution: Distribution, x: str, tool: str) -> str:
    """An improper one's has no constant."""
    spelling = SPELLINGS[distribution.tag]
    text = spelling.log_density(tool) if distribution.proper else spelling.log_kernel or "0 * {x}"
    return text.format(*arguments(distribution, tool), x=x, log=LOG[tool]).replace(" - -", " + ")


def log_likelihood(code: Code, x: str, tool: str) -> str:
    """The family's statement for PyMC, as an expression for another tool."""
    call = ast.parse(renamed(code.pymc, {code.variable: x}), mode="eval").body
    assert isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)
    text = _LOG_LIKELIHOODS[call.func.attr][tool].format_map(
        {str(keyword.arg): ast.unparse(keyword.value) for keyword in call.keywords}
    )
    if tool == "stan":  # where n / 2 would be rounded down
        text = text.replace("/ 2", "/ 2.0")
    return text.replace(" ** ", "**" if tool == "scipy" else "^")


def on_scale(name: str, parameters: list[str], tool: str) -> list[str]:
    """Nothing for the natural scale."""
    formulas = [text.format(*parameters, log=LOG[tool]) for text in ON_SCALE.get(name, ())]
    return [text.replace(" ** ", "^") for text in formulas] if tool == "r" else formulas
