"""The prior and its update as code for other tools, each in its own parameterisation."""

from explorer.exports.code import one_group, two_groups
from explorer.scenario.scenario import Scenario


def write(scenario: Scenario, tool: str) -> str:
    return (two_groups if scenario.has_two_groups else one_group).write(scenario, tool)
