"""Code for a conjugate prior, or a mixture of them, which is updated by formula."""

import math

from explorer.exports.code.pieces import Parts
from explorer.exports.code.spelling import SPELLINGS, on_scale
from explorer.exports.code.text import data_literals, literal, render
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario


def write(scenario: Scenario, tool: str, parts: Parts, *, summarised: bool = True) -> str:
    """Unless it is `summarised`, SciPy's and R's code stops at the posterior."""
    group = scenario.group
    kind, shown = scenario.model.kind, scenario.scale.view(group.posterior)
    rows = [[literal(float(value), tool) for value in part.parameters.values()] for _, part in parts]
    final = [f"new_{name}" if group.observed else name for name in kind.parameter_names]
    return render(
        tool,
        scenario,
        tool,
        spelling=SPELLINGS[kind.tag],
        names=kind.parameter_names,
        summarised=summarised,
        rows=rows,
        columns=list(zip(*rows, strict=True)),
        new_names=final,
        weights=[literal(weight, tool) for weight, _ in parts] if len(parts) > 1 else None,
        data=data_literals(scenario, group.data, tool),
        bounded=[math.isfinite(end) for end in kind.support],
        on_scale=on_scale(scenario.scale.name, final, tool),
        has_mean=shown.proper and math.isfinite(shown.mean),
        highest=scenario[k.INTERVAL] == "hdi" and shown.proper and bool(shown.modes),
        matched=literal(float(group.posterior.mean), tool) if group.posterior.proper else "",
    )
