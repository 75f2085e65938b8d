"""Code for one group: which writer suits its prior, and what no sampler can take."""

from explorer.base.errors import InputError
from explorer.exports.code import conjugate, numerical, samplers, unknown_sd
from explorer.exports.code.blocks import Blocks, laid_out
from explorer.exports.code.pieces import is_conjugate
from explorer.exports.code.text import SAMPLERS
from explorer.scenario.scenario import Scenario


def write(scenario: Scenario, tool: str) -> str:
    group = blocks(scenario, tool)
    return laid_out(scenario, tool, [group.title, group.caution], [group])


def blocks(scenario: Scenario, tool: str, suffix: str = "") -> Blocks:
    if tool in SAMPLERS:
        _check_can_be_sampled(scenario, tool)
    if scenario.model.has_nuisance:
        return unknown_sd.write(scenario, tool, suffix)
    if tool in SAMPLERS:
        return samplers.write(scenario, tool, suffix)
    if is_conjugate(scenario.group.prior, scenario.model):
        return conjugate.write(scenario, tool, suffix)
    return numerical.write(scenario, tool, suffix)


def _check_can_be_sampled(scenario: Scenario, tool: str) -> None:
    group = scenario.group
    if not group.posterior.proper:
        raise InputError(
            f"{group.posterior} is improper, so no sampler can draw from it. Add data or change the prior."
        )
    if tool == "jags" and not group.prior.proper:
        raise InputError(
            "JAGS cannot express an improper prior, and a nearly improper one is not the same. Use Stan or PyMC."
        )
    # One measurement says nothing of an unknown SD, but is an ordinary observation to a sampler.
    is_lone = scenario.model.has_nuisance and group.data.size == 1
    if group.observed and not is_lone and not group.analysis.likelihood().proper:
        raise InputError("These data have a likelihood with no finite area, which samplers refuse. Use SciPy or R.")
