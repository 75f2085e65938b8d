"""The roles that a column can have in each kind of file, and the headings that usually go with them."""

from collections.abc import Mapping
from typing import NamedTuple

from explorer.datafiles.choices import Choices
from explorer.scenario.scenario import Scenario


class Role(NamedTuple):
    label: str
    headings: str = ""  # a pattern; docs/data.md lists what it matches
    meaning: str = ""  # for someone who must choose between roles


Roles = Mapping[str, Role]  # by the name of the choice that gives each

SIZES = ("exposure", "failures", "event", "censored")  # A file has one column with any of these roles, or none.
SHARED = ("columns", "frequency")  # Several columns can have these roles.
ALL_ROLES = (*SHARED, *SIZES, "sd", "names", "group")
HIDDEN = "hidden"  # A column that a workbook hides can have no other role, unless the user asks for it.
VISIT = r"(visit|survey|occasion|v)[ _.]?[0-9]+"
HISTORY = "ch|history"
GROUP = Role("Group", "group|arm|treatment|variant")
STUDY_NAME = Role("Study name", "(study|trial|site|author)([ _.]?(name|id))?|name")

_FREQUENCY = Role("Frequency", "freq|frequency", "how many times each row's value occurred")
ROLES: Mapping[str, Roles] = {
    "outcomes": {
        "columns": Role("Successes", f"success(es)?|outcome|responders|events|detected|r|y|{HISTORY}|{VISIT}"),
        "exposure": Role("Trials", "trials|n|total|patients|visits"),
        "failures": Role("Failures", "failures"),
        "frequency": _FREQUENCY,
    },
    "counts": {
        "columns": Role("Counts", "counts?|events"),
        "exposure": Role("Exposure", "exposure|units|effort|person[ _.-]?years", "the time or area of the count"),
        "frequency": _FREQUENCY,
    },
    "measurements": {
        "columns": Role("Values", "mean"),
        "exposure": Role("Sample size", "n", "how many measurements each value is the mean of"),
        "sd": Role("Sample SD", "sd"),
        "frequency": _FREQUENCY,
    },
    "waits": {
        "columns": Role("Times", "times?|duration|wait"),
        "event": Role("Event indicator", "event|status", "yes where the event happened"),
        "censored": Role("Censoring indicator", "censored", "yes where the event had not happened"),
        "failures": Role("Number of events", "", "in the row's total time"),
        "frequency": _FREQUENCY,
    },
    "draws": {"columns": Role("Draws")},
}


def records_of(scenario: Scenario, choices: Choices) -> str:
    """Return what a row of the file holds, which is a key of `ROLES`."""
    return "draws" if choices.draws else scenario.family.data.row_kind


def roles_for(records: str, choices: Choices, *, has_two_groups: bool) -> Roles:
    roles = dict(ROLES[records])
    if choices.studies:
        del roles["frequency"]
        roles["names"] = STUDY_NAME
    elif has_two_groups and not choices.draws:
        roles["group"] = GROUP
    return roles
