"""What a view declares: its place in the link, its controls, its sheet and its part of the report."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number
from explorer.base.keys import Choice, Flag, Key, Number
from explorer.charts.chart import Chart
from explorer.charts.steady import Steady
from explorer.charts.sweep import Sweep
from explorer.scenario import changes, examples, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.page import open_view
from explorer.scenario.scenario import Scenario
from explorer.views.controls import Controls
from explorer.views.curves import Curves
from explorer.views.sheet import Sheet
from explorer.views.widgets import Widget


@dataclass(frozen=True)
class Passage:
    """In the report. Without a sheet, the lead says why there is none."""

    title: str
    lead: str
    sheet: Sheet | None = None
    with_notes: bool = False  # they define terms, where other notes are about using the page


@dataclass(frozen=True)
class ReportSection:
    """It is there only if the user gave what the view needs, and has not left it out."""

    key: Flag
    own_question: bool = True  # without one, only looking at it shows that it is wanted
    lacks: Callable[[Scenario], str] = lambda scenario: ""  # beyond the view's needs
    passages: Callable[[Scenario], Iterable[Passage]] | None = None  # in place of the view's sheet
    methods: Callable[[Scenario], Iterable[str]] = lambda scenario: ()  # its sentences of the methods paragraph


@dataclass(frozen=True, eq=False)
class View:
    tab: str  # its value of the key `view`
    controls: Callable[[Controls], Iterable[Widget | None]]
    sheet: Callable[[Scenario, Steady], Sheet]
    topic: tuple[Choice, str] | None = None  # where views share a tab: the key that chooses, and this one's value
    from_curves: Callable[[Scenario, Steady, Curves], Sheet] | None = None  # the sheet again, for a page that has them
    sweep: Callable[[Scenario, str, Sequence[float], Chart, Steady], Sweep | None] | None = None  # of its first chart
    needs: Callable[[Scenario], Sequence[Number]] = lambda scenario: ()  # an example stands in for each on the screen
    may_use: Callable[[Scenario, bool], Iterable[Key[Any]]] = lambda scenario, requested: ()  # further examples
    example_shares: Mapping[Number, float] = field(default_factory=dict)
    groups: int = 1
    rests_on_data: bool = True
    rests_on_known: bool = False  # even with no data
    with_sd: str = ""  # how the sentence says what rests on the supposed SD, where the SD is unknown
    is_progressive: bool = False  # its sheet is filled in over several frames, with `Steady.work`
    has_own_numbers: bool = True  # for the JSON
    report: tuple[ReportSection, ...] = ()

    def is_open(self, scenario: Scenario) -> bool:
        return scenario[k.VIEW] == self.tab and (not self.topic or scenario[self.topic[0]] == self.topic[1])

    def opened(self, scenario: Scenario) -> Scenario:
        return changes.with_choice(scenario, k.VIEW, self.tab)

    @property
    def order(self) -> str:
        """For a button that opens its tab."""
        return open_view.order(self.tab)

    def unanswered(self, scenario: Scenario) -> list[Number]:
        keys = [*self.needs(scenario), *(scenario.lacking_data if self.rests_on_data else ())]
        if self.rests_on_known and math.isnan(scenario.supposed[0]) and not scenario.lacking_data:
            keys.append(k.SUPPOSE_SD)
        return [key for key in dict.fromkeys(keys) if key not in scenario]

    def examples(self, scenario: Scenario, *, requested: bool = False) -> dict[str, Any]:
        keys = (*self.unanswered(scenario), *self.may_use(scenario, requested))
        return {key.name: examples.example(scenario, key, self.example_shares) for key in keys}

    def shown(self, scenario: Scenario, steady: Steady, stand_ins: Mapping[str, Any], curves: Curves | None) -> Sheet:
        """For the screen, where examples stand in. A question with no answer gives a sheet that holds the reason."""
        curves = None if scenario.lacking_data else curves
        try:
            return self._sheet(link.changed(scenario, stand_ins) if stand_ins else scenario, steady, curves)
        except InputError as error:
            return Sheet(problem=str(error))

    def answered(self, scenario: Scenario) -> Sheet:
        """For whatever is taken out: only from what was given. Raises InputError if that is too little."""
        if lacking := self.unanswered(scenario):
            wanted, names = listed(f"“{key.label}”" for key in lacking), ", ".join(key.name for key in lacking)
            raise InputError(f"An example is never exported, so this needs your own {wanted} (in a link: {names}).")
        sheet = self._sheet(scenario, Steady(), None)
        if sheet.problem or sheet.unfinished:
            raise InputError(sheet.problem or sheet.sentence)
        return sheet

    def _sheet(self, scenario: Scenario, steady: Steady, curves: Curves | None) -> Sheet:
        if curves and self.from_curves:
            return self.from_curves(scenario, steady, curves)
        sheet = self.sheet(scenario, steady)
        if scenario.lacks_known and self.rests_on_known:
            whose = f" for {scenario.group_name}" if scenario.b_form and not scenario.b.lacks_known else ""
            sheet.sentence += f" That is with the default known SD of {number(scenario.data.known)}{whose}."
        elif self.with_sd and scenario.family.data.spread:
            sd, source = scenario.supposed
            sheet.sentence += f" {self.with_sd} {number(sd, 6 if not source else 3)}{source and f' ({source})'}."
        return sheet
