"""What the page shows of files: the rows of one that was loaded, and the report's sections before it is made."""

from collections.abc import Iterator

from explorer.base.formatting import number
from explorer.exports.sections import included_sections, known_matters, offered_sections
from explorer.scenario import link_keys as k
from explorer.scenario.file_rows import FileTotals
from explorer.views.controls import Controls
from explorer.views.widgets import Checkbox, Hint, Widget
from explorer.web.page.companion import Companion
from explorer.web.page.widget_html import Fragments, emit


class FileDialogs(Companion):
    service: FileTotals

    def __init__(self) -> None:
        self.service = FileTotals()

    def fill(self, controls: Controls, fragments: Fragments) -> None:
        fragments["report-choices"] = "".join(emit(widget, fragments) for widget in _report_choices(controls))


def _report_choices(controls: Controls) -> Iterator[Widget]:
    scenario = controls.state.scenario
    if "report" not in (controls.state.memory.opened or ()):
        return
    held = ["your rationale"] if k.RATIONALE in scenario else []
    held += ["the prior", *(["your data and the posterior"] if scenario.observed else [])]
    yield Hint(f"It holds {', '.join(held)}, and the sections ticked here. Examples are never part of it.", "item")
    included = included_sections(scenario)
    for section in offered_sections(scenario):
        yield Checkbox(section.key.name, section.key.label, section in included, section.lacks(scenario))
    if scenario.lacks_known and known_matters(scenario, included):
        yield Hint(f"You have given no known SD, so it will use the default, {number(scenario.data.known)}.")
