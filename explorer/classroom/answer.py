"""A student's answer: the prior on their page, as a room keeps it."""

from contextlib import suppress
from typing import NamedTuple

from explorer.base.errors import InputError
from explorer.classroom.room import Entry, as_entry
from explorer.scenario import drafts, fitting, records
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.views.elicit import ELICIT

_LONGEST_SAID = 600  # characters, so that a panel's judgements fit in a link


class Answer(NamedTuple):
    scenario: Scenario  # with the answer as its prior
    prior: str
    said: str  # the judgements behind it, if it comes from Elicit


def answer_on(scenario: Scenario) -> Answer:
    """Return the fit if the page is in Elicit, and otherwise the page's prior."""
    said = ""
    if ELICIT.is_open(scenario):
        said = records.written(scenario.group.draft)
        scenario = drafts.adopted(scenario, "judgements").changed({k.ROBUST: None})
    return Answer(scenario, as_entry(scenario.family, scenario.group.prior), said if len(said) <= _LONGEST_SAID else "")


def differs_from(entry: Entry, scenario: Scenario) -> bool:
    """Say whether the page now holds something other than what was submitted."""
    if not ELICIT.is_open(scenario):
        return answer_on(scenario).prior != entry.prior
    if not fitting.by_each_method(scenario.group.draft):
        return False
    if entry.said:
        return records.written(scenario.group.draft) != entry.said
    with suppress(InputError):  # Judgements that give no fit are not those that were submitted.
        return answer_on(scenario).prior != entry.prior
    return True
