"""SciPy and R code for a conjugate prior, or a mixture of them, which is updated by formula."""

import math

from explorer.exports.code.blocks import Blocks, rendered
from explorer.exports.code.pieces import flattened
from explorer.exports.code.spelling import SPELLINGS, on_scale
from explorer.exports.code.text import literal
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution


def write(scenario: Scenario, tool: str, suffix: str) -> Blocks:
    group = scenario.group
    kind, shown = scenario.model.kind, scenario.scale.view(group.posterior)
    final = [f"new_{name}" if group.observed else name for name in kind.parameter_names]
    return rendered(
        "conjugate",
        scenario,
        tool,
        suffix,
        caution=SPELLINGS[kind.tag].caution,
        spelling=SPELLINGS[kind.tag],
        names=kind.parameter_names,
        components=Components(group.prior, tool),
        new_names=final,
        bounded=[math.isfinite(end) for end in kind.support],
        on_scale=on_scale(scenario.scale.name, final, tool),
        has_mean=shown.proper and math.isfinite(shown.mean),
        highest=scenario[k.INTERVAL] == "hdi" and shown.proper and bool(shown.modes),
        matched=literal(float(group.posterior.mean), tool) if group.posterior.proper else "",
    )


class Components:
    """The parameters of a conjugate prior, with a row for each component. Only a mixture has weights."""

    def __init__(self, prior: Distribution, tool: str) -> None:
        parts = flattened(prior)
        self.rows = [[literal(float(value), tool) for value in part.parameters.values()] for _, part in parts]
        self.columns = list(zip(*self.rows, strict=True))
        self.weights = [literal(weight, tool) for weight, _ in parts if len(parts) > 1]
