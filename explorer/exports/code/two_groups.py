"""Code for two groups: each one's own code, side by side, and then their contrast."""

import math

from explorer.base.errors import InputError
from explorer.exports.code import numerical, one_group
from explorer.exports.code.blocks import Blocks, laid_out
from explorer.exports.code.pieces import flattened, is_conjugate
from explorer.exports.code.spelling import on_scale
from explorer.exports.code.text import SAMPLERS, comment, literal, plus
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario

_LETTERS = "ab"
_FORMULAS = {"difference": "{0} - {1}", "ratio": "{0} / {1}", "odds": "{0} / (1 - {0}) / ({1} / (1 - {1}))"}
_FARTHEST = 1e100  # beyond which SciPy may not find a quantile of Student's t
_TIE = 1e-12  # within which single values are at the threshold, as 0.8 - 0.5 is at 0.3


def write(scenario: Scenario, tool: str) -> str:
    # The contrast is of the parameters themselves, whatever scale the page shows them on.
    plain = scenario.showing(scale=k.SCALE.default, interval=k.INTERVAL.default)
    groups = []
    for letter, each in zip(_LETTERS, plain.for_each_group, strict=True):
        try:
            groups.append(_of_group(each, tool, f"_{letter}"))
        except InputError as error:
            raise InputError(f"Group {each.group.name}: {error}") from None
    contrast, rule = scenario.contrast, comparison.rule(scenario)
    belief = contrast.of(*(group.posterior for group in scenario.groups))  # refuses a ratio with 0
    can_tie = all(len(group.posterior.atoms.values) for group in scenario.groups)
    variables = [f"{scenario.family.code.variable}_{letter}" for letter in _LETTERS]
    return laid_out(
        scenario,
        tool,
        _heading(scenario, groups),
        groups,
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


def _of_group(scenario: Scenario, tool: str, suffix: str) -> Blocks:
    group = scenario.group
    if not group.posterior.proper:
        if group.prior.proper:
            raise InputError("These data are impossible at every value that the prior allows. Change the prior.")
        raise InputError(f"{group.posterior} is improper, so there is no contrast. Add data or change the prior.")
    if tool not in SAMPLERS and is_conjugate(group.prior, scenario.model):
        # The components of a mixture would each need slices of their own, which only an unknown SD is given.
        if len(flattened(group.prior)) > 1 and not scenario.model.has_nuisance:
            return numerical.write(scenario, tool, suffix)
        _check_can_be_told_apart(group)
    return one_group.blocks(scenario, tool, suffix)


def _check_can_be_told_apart(group: Group) -> None:
    """Quantiles that round to an end of the range would count as equal."""
    low, high = group.family.model.support
    lost = group.posterior.cdf(max(low + 1e-300, -_FARTHEST))
    lost += group.posterior.sf(min(math.nextafter(high, low), _FARTHEST))
    if lost > 1e-4:
        raise InputError(
            f"Too much of {group.posterior} lies at the limits of floating-point numbers for short code to compare "
            "it. Add data, or export the table."
        )


def _heading(scenario: Scenario, groups: list[Blocks]) -> list[str]:
    """Users' text is only ever in these comments."""
    lines = []
    for letter, group, blocks in zip(_LETTERS, scenario.groups, groups, strict=True):
        called = "" if group.name == letter.upper() else f" ({group.name})"
        lines.append(comment(f"Group {letter}{called}. {blocks.title}"))
    lines.append(groups[0].caution or groups[1].caution)
    if scenario[k.INTERVAL] == "hdi":
        lines.append("The interval here is equal-tailed, not the highest-density one.")
    return lines
