"""The distribution of the data, as a sampler's statement or as a log likelihood."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.exports.code.blocks import Constant
from explorer.exports.code.text import LOG, data_literals
from explorer.families.family import Code
from explorer.scenario.scenario import Scenario
from explorer.stats.model import Data

# SciPy and R have a log likelihood, and the samplers a statement. Stan needs both, to sum over single values.
_DISTRIBUTIONS = {
    "Binomial": {
        "scipy": "stats.binom.logpmf({observed}, {n}, {p})",
        "r": "dbinom({observed}, {n}, {p}, log = TRUE)",
        "pymc": 'pm.Binomial("{label}", n={n}, p={p}, observed={observed})',
        "stan": "{observed} ~ binomial({n}, {p});",
        "stan_log": "binomial_lpmf({observed} | {n}, {p})",
        "jags": "{observed} ~ dbin({p}, {n})",
    },
    "Poisson": {
        "scipy": "stats.poisson.logpmf({observed}, {mu})",
        "r": "dpois({observed}, {mu}, log = TRUE)",
        "pymc": 'pm.Poisson("{label}", mu={mu}, observed={observed})',
        "stan": "{observed} ~ poisson({mu});",
        "stan_log": "poisson_lpmf({observed} | {mu})",
        "jags": "{observed} ~ dpois({mu})",
    },
    "Normal": {
        "scipy": "stats.norm.logpdf({observed}, {mu}, {sigma})",
        "r": "dnorm({observed}, {mu}, {sigma}, log = TRUE)",
        "pymc": 'pm.Normal("{label}", mu={mu}, sigma={sigma}, observed={observed})',
        "stan": "{observed} ~ normal({mu}, {sigma});",
        "stan_log": "normal_lpdf({observed} | {mu}, {sigma})",
        "jags": "{observed} ~ dnorm({mu}, 1 / ({sigma})^2)",
    },
    # An unknown SD always has a conjugate prior, so nothing asks for this one's log likelihood.
    "NormalByPrecision": {
        "pymc": 'pm.Normal("{label}", mu={mu}, tau={tau}, observed={observed})',
        "stan": "{observed} ~ normal({mu}, inv_sqrt({tau}));",
        "jags": "{observed} ~ dnorm({mu}, {tau})",
    },
    # SciPy and R leave out the constant, which an observed 0 would make infinite. A `df` that is a sum needs brackets.
    "SumOfSquares": {
        "scipy": "special.xlogy({df} / 2, {tau} / 2) - {tau} / 2 * {observed}",
        "r": "{df} / 2 * log({tau} / 2) - {tau} / 2 * {observed}",
        "pymc": 'pm.Gamma("{label}", alpha={df} / 2, beta={tau} / 2, observed={observed})',
        "stan": "{observed} ~ gamma({df} / 2.0, {tau} / 2);",
        "stan_log": "gamma_lpdf({observed} | {df} / 2.0, {tau} / 2)",
        "jags": "{observed} ~ dgamma({df} / 2, {tau} / 2)",
    },
}


def log_likelihood(scenario: Scenario, x: str, tool: str, suffix: str = "") -> str:
    """Return an expression for SciPy, R or Stan, in `x` and the names of the data."""
    family = scenario.family
    names = {key.name: key.name + suffix for key in family.data.sufficient}
    spellings = _DISTRIBUTIONS[family.code.distribution]
    pattern = spellings.get(f"{tool}_log", spellings[tool])
    return pattern.format_map(_expressions(family.code, names | {"x": x}, tool))


@dataclass(frozen=True, eq=False)
class Observations:
    """Writes a sampler's statements about data, and gathers the `constants` that they need."""

    scenario: Scenario
    tool: str
    suffix: str
    constants: list[Constant] = field(default_factory=list)

    def declare(self, data: Data, prefix: str = "") -> dict[str, str]:
        """Add these data to the constants, and return what each key is called there."""
        values, names = data_literals(self.scenario, data, self.tool), {}
        for key in self.scenario.family.data.sufficient:
            if key.name in values:
                names[key.name] = prefix + key.name + self.suffix
                self.constants.append(Constant(names[key.name], values[key.name], key.whole))
        return names

    def statement(self, code: Code, label: str, names: Mapping[str, str]) -> str:
        """`label` names the observation, where the tool wants a name that the data do not give it."""
        label += self.suffix
        expressions = _expressions(code, names, self.tool)
        if self.tool != "pymc" and not expressions["observed"].isidentifier():
            self.constants.append(Constant(label, expressions["observed"]))
            expressions["observed"] = label
        return _DISTRIBUTIONS[code.distribution][self.tool].format(label=label, **expressions)


def _expressions(code: Code, names: Mapping[str, str], tool: str) -> dict[str, str]:
    """Return the arguments and what is observed, in these names and in the tool's own arithmetic."""
    found = {name: text.format(log=LOG[tool], **names) for name, text in code.arguments.items()}
    if tool == "pymc":  # It observes numbers, and not the result of its own functions.
        return found | {"observed": code.observed.format(log="np.log", **names)}
    found["observed"] = code.observed.format(log=LOG[tool], **names)
    if tool == "scipy":
        return found
    return {name: text.replace("**", "^") for name, text in found.items()}
