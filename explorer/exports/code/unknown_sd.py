"""Code for a normal-gamma prior, or a mixture of them."""

import math
from dataclasses import replace

from explorer.exports.code.blocks import Blocks, rendered
from explorer.exports.code.conjugate import Components
from explorer.exports.code.likelihood import Observations
from explorer.exports.code.pieces import flattened
from explorer.exports.code.text import SAMPLERS, data_literals, literal
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.normal_gamma import REFERENCE


def write(scenario: Scenario, tool: str, suffix: str) -> Blocks:
    group, posterior = scenario.group, scenario.group.posterior
    observations = Observations(scenario, tool, suffix)
    data, statements = data_literals(scenario, group.data, tool), []
    if group.data.size == 1:
        del data["sample_sd"]
    if data and tool in SAMPLERS:
        statements = _statements(observations)
    return rendered(
        "unknown_sd",
        scenario,
        tool,
        suffix,
        observations.constants,
        names=scenario.model.kind.parameter_names,
        components=Components(group.prior, tool),
        data=data,
        statements=statements,
        reference=flattened(group.prior)[0][1] == REFERENCE,
        has_mean=posterior.proper and math.isfinite(posterior.mean),
        highest=scenario[k.INTERVAL] == "hdi",
        start=_start(scenario) if tool == "pymc" else None,
    )


def _statements(observations: Observations) -> list[str]:
    """Return the statement about the sample's mean, and that about its SD if it has one."""
    code, data = observations.scenario.family.code, observations.scenario.group.data
    variables = {"x": code.variable + observations.suffix, "tau": "tau" + observations.suffix}
    if data.size == 1:
        return [observations.statement(code, "y", observations.declare(data, without="sample_sd") | variables)]
    names = observations.declare(data) | variables
    of_squares = replace(
        code,
        distribution="SumOfSquares",
        observed="({n} - 1) * {sample_sd}**2",
        arguments={"df": "({n} - 1)", "tau": "{tau}"},
    )
    return [observations.statement(code, "y", names), observations.statement(of_squares, "sum_squares", names)]


def _start(scenario: Scenario) -> tuple[str, str]:
    """A likely mean and precision, which a flat distribution cannot suggest."""
    _, likeliest = max(flattened(scenario.group.posterior), key=lambda part: part[0])
    mean, _, shape, rate = map(float, likeliest.parameters.values())
    return literal(float(f"{mean:.6g}"), "pymc"), literal(float(f"{shape / rate:.2g}"), "pymc")
