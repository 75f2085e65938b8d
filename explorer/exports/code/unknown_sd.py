"""Code for a normal-gamma prior, or a mixture of them."""

import math

from explorer.exports.code.pieces import Parts, flattened
from explorer.exports.code.text import data_literals, literal, render, wrapped
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.normal_gamma import REFERENCE


def write(scenario: Scenario, tool: str, parts: Parts) -> str:
    group = scenario.group
    names, posterior = scenario.model.kind.parameter_names, group.posterior
    rows = [[literal(float(value), tool) for value in part.parameters.values()] for _, part in parts]
    data = data_literals(scenario, group.data, tool)
    if group.data.size == 1:
        del data["sample_sd"]
    code = render(
        f"unknown_sd_{tool}",
        scenario,
        tool,
        names=names,
        rows=rows,
        columns=list(zip(*rows, strict=True)),
        weights=[literal(weight, tool) for weight, _ in parts] if len(parts) > 1 else None,
        data=data,
        reference=parts[0][1] == REFERENCE,
        has_mean=posterior.proper and math.isfinite(posterior.mean),
        highest=scenario[k.INTERVAL] == "hdi",
        start=_start(scenario) if tool == "pymc" else None,
    )
    return wrapped(code)


def _start(scenario: Scenario) -> tuple[str, str]:
    """A likely mean and precision, which a flat distribution cannot suggest."""
    _, likeliest = max(flattened(scenario.group.posterior), key=lambda part: part[0])
    mean, _, shape, rate = map(float, likeliest.parameters.values())
    return literal(float(f"{mean:.6g}"), "pymc"), literal(float(f"{shape / rate:.2g}"), "pymc")
