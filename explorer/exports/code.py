"""The prior and its update as code for other tools, each in its own parameterisation."""

import math
import re
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from explorer.base.errors import InputError
from explorer.base.formatting import exact
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.gamma import Gamma
from explorer.stats.distributions.normal import Normal


@dataclass(frozen=True)
class Spelling:
    """How each tool writes a distribution; {0}, {1} and so on are its parameters, and {x} its variable."""

    scipy: str
    r: tuple[str, str]  # the stem of its d, p and q functions, and their arguments
    pymc: tuple[str, str]
    stan: tuple[str, str]
    jags: str
    log_kernel: str  # the log density without its constant; {log} is the tool's logarithm
    caution: str = ""


_SPELLINGS = {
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
        log_kernel="",
        caution="JAGS takes a precision, 1 / SD^2; SciPy, R, PyMC and Stan take the SD.",
    ),
}
# Each scale's value at x and the size of its slope there, for Python and R; and for SciPy, its mean.
_ON_SCALE = {
    "logit": ("{log}(x / (1 - x))", "1 / (x * (1 - x))", "special.digamma({0}) - special.digamma({1})"),
    "odds": ("x / (1 - x)", "(1 - x) ** -2", "{0} / ({1} - 1)"),
    "log": ("{log}(x)", "1 / x", "special.digamma({0}) - np.log({1})"),
    "variance": ("1 / x", "x ** -2", "{1} / ({0} - 1)"),
    "lifetime": ("1 / x", "x ** -2", "{1} / ({0} - 1)"),
    "sd": ("x ** -0.5", "x ** -1.5 / 2", "{1} ** 0.5 / special.poch({0} - 0.5, 0.5)"),
}
_TEMPLATES = Environment(
    loader=PackageLoader("explorer.exports"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_INFINITY = {"scipy": "np.inf", "r": "Inf"}


def write(scenario: Scenario, tool: str) -> str:
    family, prior = scenario.family, scenario.prior.active
    weights, components = zip(*family.model.conjugate_components(prior, "Code for other tools"), strict=True)
    if tool in ("pymc", "stan", "jags"):
        _check_can_be_sampled(scenario, tool)

    def literal(value: float) -> str:
        if not math.isfinite(value):
            return _INFINITY.get(tool, "")
        text = exact(float(f"{value:.15g}"))
        return text + ".0" if tool == "stan" and re.fullmatch(r"-?[0-9]+", text) else text

    rows = [[literal(value) for value in part.parameters.values()] for part in components]
    data = {key: scenario[key] for key in family.data.sufficient}
    scale, shown = scenario.scale, scenario.scale.view(scenario.posterior)
    final = [f"new_{name}" if scenario.observed else name for name in family.model.kind.parameter_names]
    formulas = [
        text.format(*final, log="np.log" if tool == "scipy" else "log") for text in _ON_SCALE.get(scale.name, ())
    ]
    return _TEMPLATES.get_template(f"{tool}.txt").render(
        title=_comment(f"Prior for the {scenario.parameter_name}: {prior}"),
        spelling=_SPELLINGS[family.model.kind.tag],
        code=family.code,
        x=family.code.variable,
        names=family.model.kind.parameter_names,
        rows=rows,
        columns=list(zip(*rows, strict=True)),
        new_names=final,
        weights=[literal(weight) for weight in weights] if len(weights) > 1 else None,
        data={key.name: exact(value) if key.whole else literal(value) for key, value in data.items()}
        if scenario.observed
        else {},
        whole={key.name for key in data if key.whole},
        proper=prior.proper,
        final_proper=scenario.posterior.proper,
        support=prior.support,
        bounded=[math.isfinite(end) for end in prior.support],
        scale=scale,
        on_scale=[text.replace(" ** ", "^") for text in formulas] if tool == "r" else formulas,
        has_mean=shown.proper and math.isfinite(shown.mean),
        highest=scenario[k.INTERVAL] == "hdi" and shown.proper and bool(shown.modes),
        mass=exact(scenario[k.MASS]),
        tails=[literal(round((1 + side * scenario[k.MASS]) / 2, 15)) for side in (-1, 1)],
        matched=literal(float(scenario.posterior.mean)) if scenario.posterior.proper else "",
    )


def _check_can_be_sampled(scenario: Scenario, tool: str) -> None:
    if not scenario.posterior.proper:
        raise InputError(
            f"{scenario.posterior} is improper, so no sampler can draw from it. Add data or change the prior."
        )
    if tool == "jags" and not scenario.prior.proper:
        raise InputError(
            "JAGS cannot express an improper prior, and a nearly improper one is not the same. Use Stan or PyMC."
        )
    if scenario.observed and not scenario.group.likelihood().proper:
        raise InputError("These data have a likelihood with no finite area, which samplers refuse. Use SciPy or R.")


def _comment(text: str) -> str:
    """One line that cannot end its comment, continue it, or pass for an encoding declaration."""
    line = " ".join(text.replace("×", "*").replace("−", "-").split())
    return re.sub(r"coding\s*([:=])", r"coding \1", line).replace("\\", "/").replace("*/", "* /")
