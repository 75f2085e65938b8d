"""What the page shows of files: the rows of one that was loaded, and the report's contents before it is made."""

from collections.abc import Iterator

from explorer.base.formatting import number
from explorer.exports.sections import conventions, included_sections, offered_sections
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import scenario_action
from explorer.scenario.file_rows import FileTotals
from explorer.scenario.given import names
from explorer.scenario.scenario import Scenario
from explorer.views.controls import Controls
from explorer.views.widgets import Button, Checkbox, Hint, Widget
from explorer.web.page.companion import Companion
from explorer.web.page.widget_html import Fragments, emit

_CONVENTIONS = names(k.MASS, k.CERTAINTY, k.NULL_WEIGHT, k.ASSURANCE, k.POWER)


class FileDialogs(Companion):
    service: FileTotals

    def __init__(self) -> None:
        self.service = FileTotals()

    def fill(self, controls: Controls, fragments: Fragments) -> None:
        is_open = "report" in (controls.state.memory.opened or ())
        widgets = (*_sections(controls.scenario), *_conventions(controls)) if is_open else ()
        fragments["report-choices"] = "".join(emit(widget, fragments) for widget in widgets)


def _sections(scenario: Scenario) -> Iterator[Widget]:
    groups, included = scenario.groups, included_sections(scenario)
    held = ["your rationale"] if any(k.RATIONALE in group for group in groups) else []
    held += ["the prior", *(["your data and the posterior"] if any(group.observed for group in groups) else [])]
    yield Hint(f"It holds {', '.join(held)}, and the sections ticked here.", "item")
    for section in offered_sections(scenario):
        yield Checkbox(section.key.name, section.key.label, section in included, section.lacks(scenario))
    if sigma := max(group.sigma if group.has_no_sigma else 0 for group in groups):
        yield Hint(f"You have given no known SD, so it will use the default, {number(sigma)}.")


def _conventions(controls: Controls) -> Iterator[Widget]:
    keys = conventions(controls.scenario)
    yield Hint("The report will state these values.", "item")
    yield from (controls.box(key)._replace(is_second_copy=True) for key in keys)
    if not all(key in controls.scenario for key in keys):
        yield Hint("Until you confirm them, the report says that they are the app's conventions and not your choice.")
        yield Button("Confirm these values", _confirm.order())


@scenario_action("confirm", reads=_CONVENTIONS, changes=_CONVENTIONS)
def _confirm(scenario: Scenario, _: str) -> Scenario:
    return scenario.changed({key: scenario[key] for key in conventions(scenario)})
