"""How another module takes part in an explorer's page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from explorer.charts.steady import Steady
from explorer.scenario import link
from explorer.scenario.state import State
from explorer.views.controls import Controls
from explorer.views.sheet import Sheet
from explorer.views.widgets import Widget
from explorer.web.page.widget_html import Fragments


@dataclass
class Screen:
    sections: Iterable[Widget | None]
    sheet: Sheet
    board: str = ""  # HTML in place of a chart
    prompt: str = ""  # what comes next, where nothing is wrong


class Companion:
    """Its methods may run in a thread, so they touch nothing reactive. Each does nothing unless overridden."""

    service: object  # what its actions ask the state for

    def read_link(self, text: str, state: State) -> link.Reading | None:
        return None

    def recall(self, state: State, address: str) -> None:
        """Adds its own state to the services, from the page's address and memory, as each request begins."""

    def record(self, state: State) -> Mapping[str, str]:
        """Puts its own state back in the page's memory, and returns any keys that it has for the address."""
        return {}

    def follow(self, state: State) -> None:
        """Before a request's edits, and after each action."""

    def type_in(self, state: State, typed: Mapping[str, str]) -> None:
        """Takes whichever of the edits are to its own boxes."""

    def is_quick(self, state: State) -> bool:
        """Whether a slider's move will take it no time to speak of."""
        return True

    def screen(self, controls: Controls, steady: Steady) -> Screen | None:
        """In place of the view's own."""
        return None

    def fill(self, controls: Controls, fragments: Fragments) -> None:
        """Adds its own parts of the page."""
