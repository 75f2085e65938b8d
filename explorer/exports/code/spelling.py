"""How each tool writes each distribution, likelihood and scale."""

import ast

from explorer.exports.code.text import LOG, literal, renamed
from explorer.families import named
from explorer.families.family import Code
from explorer.stats.distributions.distribution import Distribution

SPELLINGS = {tag: kind.spelling for tag, kind in named.BY_TAG.items()}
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
