"""Code for a normal-gamma prior, or a mixture of them."""

import math

from explorer.exports.code.blocks import Blocks, rendered
from explorer.exports.code.conjugate import Components
from explorer.exports.code.likelihood import Observations
from explorer.exports.code.pieces import flattened
from explorer.exports.code.text import SAMPLERS, literal
from explorer.families.family import Code
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.normal_gamma import REFERENCE

_OF_SQUARES = Code("tau", (), "SumOfSquares", "({n} - 1) * {sample_sd}**2", {"df": "({n} - 1)", "tau": "{tau}"})


def write(scenario: Scenario, tool: str, suffix: str) -> Blocks:
    group, posterior = scenario.group, scenario.group.posterior
    observations = Observations(scenario, tool, suffix)
    statements = _statements(observations) if group.observed and tool in SAMPLERS else []
    return rendered(
        "unknown_sd",
        scenario,
        tool,
        suffix,
        observations.constants,
        names=scenario.model.kind.parameter_names,
        components=Components(group.prior, tool),
        statements=statements,
        reference=flattened(group.prior)[0][1] == REFERENCE,
        has_mean=posterior.proper and math.isfinite(posterior.mean),
        highest=scenario[k.INTERVAL] == "hdi",
        start=_start(scenario) if tool == "pymc" else None,
    )


def _statements(observations: Observations) -> list[str]:
    """Return the statement about the sample's mean, and that about its SD if it has one."""
    code, data = observations.scenario.family.code, observations.scenario.group.data
    names = observations.declare(data) | {"x": code.variable + observations.suffix, "tau": "tau" + observations.suffix}
    statements = [observations.statement(code, "y", names)]
    if "sample_sd" in names:
        statements.append(observations.statement(_OF_SQUARES, "sum_squares", names))
    return statements


def _start(scenario: Scenario) -> tuple[str, str]:
    """A likely mean and precision, which a flat distribution cannot suggest."""
    _, likeliest = max(flattened(scenario.group.posterior), key=lambda part: part[0])
    mean, _, shape, rate = map(float, likeliest.parameters.values())
    return literal(float(f"{mean:.6g}"), "pymc"), literal(float(f"{shape / rate:.2g}"), "pymc")
