"""How each tool writes each prior and scale."""

from explorer.exports.code.text import LOG, literal
from explorer.families import named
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


def arguments(distribution: Distribution, tool: str) -> list[str]:
    return [literal(value, tool) for value in distribution.arguments if isinstance(value, int | float)]


def log_density(distribution: Distribution, x: str, tool: str) -> str:
    """An improper one's has no constant."""
    spelling = SPELLINGS[distribution.tag]
    text = spelling.log_density(tool) if distribution.proper else spelling.log_kernel or "0 * {x}"
    return text.format(*arguments(distribution, tool), x=x, log=LOG[tool]).replace(" - -", " + ")


def on_scale(name: str, parameters: list[str], tool: str) -> list[str]:
    """Nothing for the natural scale."""
    formulas = [text.format(*parameters, log=LOG[tool]) for text in ON_SCALE.get(name, ())]
    return [text.replace(" ** ", "^") for text in formulas] if tool == "r" else formulas
