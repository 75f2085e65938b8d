"""Code for two groups: each one's own code, side by side, and then their contrast."""

import math

from explorer.base.errors import InputError
from explorer.exports.code import conjugate, joining, numerical, one_group
from explorer.exports.code.pieces import flattened
from explorer.exports.code.spelling import SPELLINGS, on_scale
from explorer.exports.code.text import SAMPLERS, comment, literal, plus, render, wrapped
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario

_FORMULAS = {"difference": "{0} - {1}", "ratio": "{0} / {1}", "odds": "{0} / (1 - {0}) / ({1} / (1 - {1}))"}
_TIE = 1e-12  # within which single values are at the threshold, as 0.8 - 0.5 is at 0.3


def write(scenario: Scenario, tool: str) -> str:
    # The contrast is of the parameters themselves, whatever scale the page shows them on.
    plain = scenario.showing(scale=k.SCALE.default, interval=k.INTERVAL.default)
    codes = []
    for each in plain.for_each_group:
        try:
            codes.append(_of_group(each, tool))
        except InputError as error:
            raise InputError(f"Group {each.group.name}: {error}") from None
    contrast, rule = scenario.contrast, comparison.rule(scenario)
    belief = contrast.of(*(group.posterior for group in scenario.groups))  # refuses a ratio with 0
    can_tie = all(len(group.posterior.atoms.values) for group in scenario.groups)
    variables = [f"{scenario.family.code.variable}_{letter}" for letter in joining.LETTERS]
    code = render(
        f"two_groups_{tool}",
        scenario,
        tool,
        heading=_heading(scenario, codes),
        parts=joining.joined(codes, tool),
        label=contrast.label.lower(),
        variables=variables,
        formula=_FORMULAS[contrast.name].format(*variables),
        transform=on_scale(contrast.scale.name, ["", ""], tool)[:1],
        threshold=literal(rule.threshold, tool),
        above=rule.above,
        can_tie=can_tie,
        tie=plus(_TIE if rule.above else -_TIE, tool) if can_tie else "",
        digits=numerical.good_digits(belief, scenario[k.MASS]),
    )
    return wrapped(code)


def _of_group(scenario: Scenario, tool: str) -> str:
    """For SciPy and R, it ends with values `x` and their probabilities `p`."""
    group = scenario.group
    if not group.posterior.proper:
        if group.prior.proper:
            raise InputError("These data are impossible at every value that the prior allows. Change the prior.")
        raise InputError(f"{group.posterior} is improper, so there is no contrast. Add data or change the prior.")
    if tool in SAMPLERS:
        return one_group.write(scenario, tool)
    parts = flattened(group.prior)
    is_conjugate = len(parts) == 1 and group.family.model.is_conjugate(parts[0][1])
    if is_conjugate:
        _check_can_be_told_apart(group)
        code = conjugate.write(scenario, tool, parts, summarised=False)
    else:
        code = numerical.write(scenario, tool, summarised=False)
    prefix, kind = "new_" * group.observed, group.family.model.kind
    return code + render(
        f"points_{tool}",
        scenario,
        tool,
        is_conjugate=is_conjugate,
        final="posterior" if group.observed else "prior",
        spelling=SPELLINGS[kind.tag],
        names=[prefix + name for name in kind.parameter_names],
        has_values=any(part.has_atoms for _, part in parts),
        has_cells=not all(part.has_atoms for _, part in parts),
    )


def _check_can_be_told_apart(group: Group) -> None:
    """Quantiles that round to an end of the range would count as equal."""
    low, high = group.family.model.support
    lost = float(group.posterior.cdf(low + 1e-300)) if math.isfinite(low) else 0
    lost += float(group.posterior.sf(math.nextafter(high, low))) if math.isfinite(high) else 0
    if lost > 1e-4:
        raise InputError(
            f"Too much of {group.posterior} lies at the limits of floating-point numbers for short code to compare "
            "it. Add data, or export the table."
        )


def _heading(scenario: Scenario, codes: list[str]) -> list[str]:
    """Users' text is only ever in these comments."""
    lines, cautions = [], []
    for letter, group, code in zip(joining.LETTERS, scenario.groups, codes, strict=True):
        title, *rest = joining.heading(code)
        called = "" if group.name == letter.upper() else f" ({group.name})"
        lines.append(comment(f"Group {letter}{called}. {title}"))
        cautions += [line for line in rest if line == SPELLINGS[scenario.model.kind.tag].caution]
    note = ["The interval here is equal-tailed, not the highest-density one."] * (scenario[k.INTERVAL] == "hdi")
    return [*lines, *cautions[:1], *note]
