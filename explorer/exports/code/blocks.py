"""One group's code as named blocks, and their layout as a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from explorer.base.formatting import exact
from explorer.exports.code.text import LOG, comment, data_literals, literal, wrapped
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario

_TEMPLATES = Environment(
    loader=PackageLoader("explorer.exports"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


class Constant(NamedTuple):
    name: str
    value: str
    is_whole: bool = False


@dataclass(frozen=True)
class Blocks:
    """Each block but the data is whole lines, indented for its place. Only Stan has parameters and transformed ones."""

    title: str  # the only place for users' text
    caution: str
    data: Sequence[Constant]  # of a sampler
    body: str  # a sampler's model, or the whole script for SciPy or R
    functions: str  # the same for any group that needs them
    parameters: str
    transformed: str
    generated: str  # what Stan works out from each draw, or what PyMC prints about the draws


def rendered(
    template: str,
    scenario: Scenario,
    tool: str,
    suffix: str,
    constants: Sequence[Constant] = (),
    caution: str = "",
    **values: object,
) -> Blocks:
    """Return the blocks of a writer's template, whose text is the body and which may `set` the others by name.

    A group has a `suffix` only if it is compared with another. Its script for SciPy or R then prints nothing, and
    returns values with their probabilities.
    """
    group = scenario.group
    shared = {
        "s": suffix,
        "x": scenario.family.code.variable + suffix,
        "is_compared": bool(suffix),
        "update": [text.format(log=LOG[tool]) for text in scenario.family.code.update],
        "data": data_literals(scenario, group.data, tool),
        "proper": group.prior.active.proper,
        "final_proper": group.posterior.proper,
        "has_median": scenario.model.is_ratio,
        "scale": scenario.scale,
        "mass": exact(scenario[k.MASS]),
        "tails": _tails(scenario, tool),
    }
    module = _TEMPLATES.get_template(f"{template}_{tool}.txt").make_module(shared | values)
    others = {name: getattr(module, name, "") for name in ("functions", "parameters", "transformed", "generated")}
    title = comment(f"Prior for the {scenario.subject.parameter}: {_prior_name(scenario)}")
    return Blocks(title, caution, constants, str(module), **others)


def laid_out(scenario: Scenario, tool: str, heading: list[str], groups: list[Blocks], **contrast: object) -> str:
    """Return the file for one group, or for two and what the template needs for their contrast."""
    code = _TEMPLATES.get_template(f"{tool}.txt").render(
        heading=[line for line in heading if line],
        groups=groups,
        data=[constant for group in groups for constant in group.data],
        functions=max(group.functions for group in groups),
        is_compared=len(groups) > 1,
        has_median=scenario.model.is_ratio,
        x=scenario.family.code.variable,
        tails=_tails(scenario, tool),
        **contrast,
    )
    return wrapped(code)


def _prior_name(scenario: Scenario) -> str:
    """Name the prior as it was stated. A conjugate one is first named as the parameter's, since most code has that."""
    prior = scenario.group.prior.active
    stated = scenario.subject.name_of(prior, scenario.group.priors.scale)
    if scenario.group.priors.stated_for and scenario.model.is_conjugate(prior) and prior.proper:
        return f"{prior}, which is {stated}"
    return stated


def _tails(scenario: Scenario, tool: str) -> list[str]:
    return [literal(round((1 + side * scenario[k.MASS]) / 2, 15), tool) for side in (-1, 1)]
