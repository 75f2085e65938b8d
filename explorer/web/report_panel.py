"""The sections of the report, to see and choose before it is made."""

from collections.abc import Iterator

from explorer.base.formatting import number
from explorer.exports.sections import SECTIONS, included_sections, known_matters
from explorer.scenario import link_keys as k
from explorer.web.controls import Controls
from explorer.web.widgets import Checkbox, Hint, Widget


def report_choices(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    if "report" not in (controls.state.memory.opened or ()):
        return
    held = ["your rationale"] if k.RATIONALE in scenario else []
    held += ["the prior", *(["your data and the posterior"] if scenario.observed else [])]
    yield Hint(f"It holds {', '.join(held)}, and the sections ticked here. Examples are never part of it.", "item")
    included = included_sections(scenario)
    for section in SECTIONS:
        yield Checkbox(section.key.name, section.title, section in included, section.lacks(scenario))
    if scenario.lacks_known and known_matters(scenario, included):
        yield Hint(f"You have given no known SD, so it will use the default, {number(scenario.data.known)}.")
