"""The prior and its update as code for other tools, each in its own parameterisation.

A writer (`conjugate`, `numerical`, `samplers` or `unknown_sd`) gives one group's code as `Blocks`, with the group's
suffix on every name that could clash. The template named after the tool then lays out the blocks of one group or two.
"""

from explorer.exports.code import one_group, two_groups
from explorer.scenario.scenario import Scenario


def write(scenario: Scenario, tool: str) -> str:
    if scenario.has_two_groups:
        return two_groups.write(scenario, tool)
    return one_group.write(scenario, tool)
