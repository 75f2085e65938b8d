"""How each tool writes each prior and scale."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Quantity:
    """A function of the parameter for which a prior can be stated. In each formula, {x} is the argument."""

    name: str  # of its variable
    value: str  # from the parameter
    parameter: str  # from its value
    log_jacobian: str  # as a term to add to its log density, which makes that the parameter's

    def value_at(self, x: str, tool: str) -> str:
        return _in_arithmetic_of(tool, self.value.format(x=x))

    def parameter_at(self, x: str, tool: str) -> str:
        return _in_arithmetic_of(tool, self.parameter.format(x=x))

    def log_jacobian_at(self, x: str, tool: str) -> str:
        return self.log_jacobian.format(x=x, log=LOG[tool])


# By the name of the scale.
QUANTITIES = {
    "sd": Quantity("sigma", "{x}**-0.5", "1 / {x}**2", " + {log}(0.5) - 1.5 * {log}({x})"),
    "variance": Quantity("variance", "1 / {x}", "1 / {x}", " - 2 * {log}({x})"),
    "lifetime": Quantity("lifetime", "1 / {x}", "1 / {x}", " - 2 * {log}({x})"),
}


def _in_arithmetic_of(tool: str, python: str) -> str:
    return python if tool in ("scipy", "pymc") else python.replace("**", "^")


def arguments(distribution: Distribution, tool: str) -> list[str]:
    return [literal(value, tool) for value in distribution.arguments if isinstance(value, int | float)]


def log_density(distribution: Distribution, x: str, tool: str) -> str:
    """Return the log density at `x`, which may be a quotient or a power. An improper one has no constant."""
    spelling = SPELLINGS[distribution.tag]
    text = spelling.log_density(tool) if distribution.proper else spelling.log_kernel or "0 * {x}"
    return text.format(*arguments(distribution, tool), x=x, log=LOG[tool]).replace(" - -", " + ")


def on_scale(name: str, parameters: list[str], tool: str) -> list[str]:
    """Nothing for the natural scale."""
    formulas = [text.format(*parameters, log=LOG[tool]) for text in ON_SCALE.get(name, ())]
    return [text.replace(" ** ", "^") for text in formulas] if tool == "r" else formulas
