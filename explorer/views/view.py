"""What a view declares: its place in the link, its controls, its sheet and its part of the report."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number, uncapitalised
from explorer.base.keys import Choice, Flag, Key, Number
from explorer.charts.chart import Chart
from explorer.charts.steady import Steady
from explorer.charts.sweep import Sweep
from explorer.scenario import changes, examples, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.page import open_view
from explorer.scenario.analysis import Analysis
from explorer.scenario.group import Group
from explorer.scenario.link_names import locate, name_in_link, slots_of
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import supposed_sd
from explorer.views.controls import Controls
from explorer.views.sheet import Sheet
from explorer.views.widgets import Widget
from explorer.views.wording import for_group, supposed_sds

_SIZES_FOUND = ("planned_size", "b_planned_size", "smallest_size", "b_smallest_size", "convinced_size")
_TOO_FEW_FOR_KNOWN_SD = 10  # Below this size, estimating the SDs costs more than about 5 points of power.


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
    own_question: bool = True  # Without one, a link that does not say what was worked on must have it open.
    conventions: tuple[Number, ...] = ()  # which it states, and which have defaults
    lacks: Callable[[Scenario], str] = lambda scenario: ""  # beyond the view's needs
    passages: Callable[[Scenario], Iterable[Passage]] | None = None  # in place of the view's sheet
    methods: Callable[[Scenario], Iterable[str]] = lambda scenario: ()  # its sentences of the methods paragraph


@dataclass(frozen=True, eq=False)
class View:
    tab: str  # its value of the key `view`
    controls: Callable[[Controls], Iterable[Widget | None]]
    sheet: Callable[[Scenario, Steady], Sheet]
    topic: tuple[Choice, str] | None = None  # where views share a tab: the key that chooses, and this one's value
    from_analysis: Callable[[Scenario, Steady, Analysis], Sheet] | None = None  # the sheet, for a page that keeps one
    sweep: Callable[[Scenario, str, Sequence[float], Chart, Steady], Sweep | None] | None = None  # of its first chart
    needs: Callable[[Scenario], Sequence[Number]] = lambda scenario: ()  # an example stands in for each on the screen
    may_use: Callable[[Scenario, bool], Iterable[Key[Any]]] = lambda scenario, requested: ()  # further examples
    example_shares: Mapping[Number, float] = field(default_factory=dict)
    groups: int = 1
    is_of_chosen_group: bool = False  # where there are two
    rests_on_data: bool = True
    rests_on_known: bool = False  # even with no data
    with_sd: str = ""  # how the sentence says what rests on the supposed SD, where the SD is unknown
    has_own_numbers: bool = True  # for the JSON
    report: tuple[ReportSection, ...] = ()

    def is_open(self, scenario: Scenario) -> bool:
        return scenario[k.VIEW] == self.tab and (not self.topic or scenario[self.topic[0]] == self.topic[1])

    def for_two_groups(self, topic_key: Choice, example_shares: Mapping[Number, float]) -> "View":
        """Return the same view for two groups, where this key chooses among the views of its tab."""
        assert self.topic
        return replace(self, groups=2, topic=(topic_key, self.topic[1]), example_shares=example_shares)

    def opened(self, scenario: Scenario) -> Scenario:
        return changes.with_choice(scenario, k.VIEW, self.tab)

    @property
    def order(self) -> str:
        """For a button that opens its tab."""
        return open_view.order(self.tab)

    def _for_each_group(self, scenario: Scenario) -> list[Scenario]:
        return [scenario] if self.is_of_chosen_group else scenario.for_each_group

    def groups_shown(self, scenario: Scenario) -> list[Group]:
        return [each.group for each in self._for_each_group(scenario)]

    def with_example_prior(self, scenario: Scenario) -> list[Group]:
        """Return the groups whose prior nobody has chosen. Explore is where the opening prior is tried out."""
        if self.tab in ("explore", "elicit", "class"):
            return []
        return [group for group in self.groups_shown(scenario) if group.has_example_prior]

    def unanswered(self, scenario: Scenario) -> list[str]:
        """Return the names in the link of what the view needs and has not been given."""
        found = []
        for each in self._for_each_group(scenario):
            group, keys, sigma = each.group, [*self.needs(each)], scenario.family.data.known_sd
            if self.rests_on_known and sigma and group.lacks(sigma):
                keys.append(sigma)
            if self.rests_on_known and math.isnan(supposed_sd(group)[0]):
                keys.append(k.SUPPOSE_SD)
            for key in keys:
                if key is k.FUTURE:  # The first group's size serves for the second too.
                    found += [key.name] if math.isnan(group.planned_size) else []
                elif key not in each:
                    found.append(name_in_link(group.place, key.name))
        return list(dict.fromkeys(found))

    def lacks(self, scenario: Scenario) -> str:
        """Say what must be given before the view can be exported, if anything."""
        wanted = [f"“{labelled(scenario, name)}”" for name in self.unanswered(scenario)]
        if self.has_own_numbers and any(group.lacks_prior for group in self.with_example_prior(scenario)):
            wanted.append("prior for each group" if scenario.has_two_groups else "prior")
        return f"your own {listed(wanted)}" if wanted else ""

    def examples(self, scenario: Scenario, *, requested: bool = False) -> dict[str, Any]:
        """Return the values that stand in on the screen, by their names in the link."""
        further = (name_in_link(scenario.group.place, key.name) for key in self.may_use(scenario, requested))
        names = (*self.unanswered(scenario), *further)
        return {name: examples.example(*locate(scenario, name), self.example_shares) for name in names}

    def prompt(self, scenario: Scenario, stand_ins: Mapping[str, Any]) -> str:
        """Ask for whatever the data still need."""
        for each in self._for_each_group(scenario) if self.rests_on_data else ():
            keys = (key for key in each.group.lacking_data if name_in_link(each.group.place, key.name) not in stand_ins)
            if wanted := [f"the {uncapitalised(key.label)}" for key in keys]:
                return f"Now give {listed(wanted)}{for_group(each)}. Until then the data are not used."
            if each.group.doubt:
                return f"{each.group.doubt} Until then the data are not used."
        return ""

    def shown(
        self, scenario: Scenario, steady: Steady, stand_ins: Mapping[str, Any], analysis: Analysis | None
    ) -> Sheet:
        """For the screen, where examples stand in. A question with no answer gives a sheet that holds the reason."""
        try:
            return self._sheet(link.changed(scenario, stand_ins) if stand_ins else scenario, steady, analysis)
        except InputError as error:
            return Sheet(problem=str(error))

    def answered(self, scenario: Scenario) -> Sheet:
        """For whatever is taken out: only from what was given. Raises InputError if that is too little."""
        if lacking := self.lacks(scenario):
            names = ", ".join(self.unanswered(scenario))
            raise InputError(
                f"An example is never exported, so this needs {lacking}{names and f' (in a link: {names})'}."
            )
        for group in self.groups_shown(scenario) if self.rests_on_data else ():
            group.check_data_are_whole()
        sheet = self._sheet(scenario, Steady(), None)
        if sheet.problem or sheet.unfinished:
            raise InputError(sheet.problem or sheet.sentence)
        return sheet

    def _sheet(self, scenario: Scenario, steady: Steady, analysis: Analysis | None) -> Sheet:
        if analysis and self.from_analysis:
            return self.from_analysis(scenario, steady, analysis)
        sheet = self.sheet(scenario, steady)
        assuming = [group for group in self.groups_shown(scenario) if group.has_no_sigma]
        if assuming and self.rests_on_known:
            whose = f" for {assuming[0].name}" if len(assuming) < len(self.groups_shown(scenario)) else ""
            sheet.sentence += f" That is with the default known SD of {number(assuming[0].sigma)}{whose}."
        elif self.with_sd and scenario.family.data.sample_sd and scenario.has_two_groups:
            sheet.sentence += f" That takes the SDs as known: {supposed_sds(scenario)}."
            if any(size and size < _TOO_FEW_FOR_KNOWN_SD for size in map(sheet.answers.get, _SIZES_FOUND)):
                sheet.sentence += " So few observations cannot estimate an SD well, so a real study needs several more."
        elif self.with_sd and scenario.family.data.sample_sd:
            sd, source = supposed_sd(scenario.group)
            sheet.sentence += f" {self.with_sd} {number(sd, 6 if not source else 3)}{source and f' ({source})'}."
        return sheet


def labelled(scenario: Scenario, name: str) -> str:
    """Return the label of a name in the link, with its group's name where there are two."""
    place, key, _ = slots_of(scenario)[name]
    return (
        f"{key.label} ({scenario.groups[place].name})" if scenario.has_two_groups and place is not None else key.label
    )
