"""The sections that a report can have. Each is there only if the user gave what it needs, and has not left it out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from explorer.base.formatting import listed
from explorer.base.keys import Flag
from explorer.scenario import judgements
from explorer.scenario import link_keys as k
from explorer.scenario.examples import unanswered
from explorer.scenario.scenario import Scenario


@dataclass(frozen=True)
class Section:
    name: str
    view: Mapping[str, str] = field(default_factory=dict)  # the keys that put it on the screen
    own_question: bool = True  # without one, only looking at it shows that it is wanted

    @property
    def key(self) -> Flag:
        return k.REPORT[self.name]

    @property
    def title(self) -> str:
        return self.key.label

    def lacks(self, scenario: Scenario) -> str:
        """What it needs that was not given; empty if nothing."""
        if self.name == "judgements":
            return "" if judgements.methods_begun(scenario) else "judgements in Elicit"
        if self.name == "experts":
            return "" if scenario.experts else "experts in Elicit"
        if self.name == "predictions" and not scenario.prior.proper:
            return "a proper prior"
        lacking = unanswered(scenario.showing(**self.view)) if self.view else []
        return listed(f"“{key.label}”" for key in lacking) if lacking else ""

    def is_included(self, scenario: Scenario) -> bool:
        if self.lacks(scenario):
            return False
        if self.key in scenario or self.own_question:
            return scenario[self.key]
        return all(scenario.values.get(name) == value for name, value in self.view.items() if name != k.VIEW.name)


SECTIONS = (
    Section("judgements"),
    Section("experts"),
    Section("predictions", {"view": "whatif", "question": "predict"}),
    Section("tipping", {"view": "whatif", "question": "tipping"}),
    Section("strength", {"view": "whatif", "question": "strength"}),
    Section("map", {"view": "whatif", "question": "map"}, own_question=False),
    Section("plan", {"view": "plan", "curve": "assurance"}),
    Section("critical", {"view": "plan", "curve": "critical"}, own_question=False),
    Section("power", {"view": "plan", "curve": "power"}),
    Section("width", {"view": "plan", "curve": "width"}),
    Section("methods"),
)


def included_sections(scenario: Scenario) -> list[Section]:
    return [section for section in SECTIONS if section.is_included(scenario)]


def known_matters(scenario: Scenario, included: Iterable[Section]) -> bool:
    """Whether a report speaks of the known value: it was given, or something in the report rests on its default."""
    rests_on_it = scenario.observed or scenario[k.ROBUST] or any(section.view for section in included)
    return bool(rests_on_it) or not scenario.lacks_known
