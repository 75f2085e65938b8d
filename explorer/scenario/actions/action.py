"""What a button declares, and the rules that follow from it."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from typing import TypedDict, TypeVar, Unpack

from explorer.base.errors import InputError
from explorer.base.formatting import listed
from explorer.scenario import link_keys as k
from explorer.scenario.boxes import box_label
from explorer.scenario.family_keys import OF_A_GROUP
from explorer.scenario.given import apart_from, names
from explorer.scenario.link_names import key_name, slots_of
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import Memory, State, check_fits

T = TypeVar("T")
Names = frozenset[str]
Reads = Names | Callable[[State], Container[str]]


RANGE = names(k.RANGE_FROM, k.RANGE_TO)
EXPERTS = names(k.EXPERTS, k.EXPERT_NAMES, k.EXPERT_JUDGEMENTS, k.EDITING)
EVERYTHING = OF_A_GROUP | names(*k.SHARED, *k.SAMPLER, *k.OF_TWO_GROUPS)


@dataclass(frozen=True)
class Action:
    """It waits while a box that it `reads` is refused, and leaves alone every key that is not in `changes`."""

    name: str
    run: Callable[[State, str], None]
    reads: Reads = frozenset()
    changes: Names = frozenset()
    replaces: bool = False  # it may replace what was given, so the browser's Back button undoes it
    pauses: bool = True  # whatever is playing
    keeps_carried: bool = False  # the offer to carry a prior over to another form outlasts it
    is_for_both: bool = False  # groups, and not only for the chosen one

    def order(self, argument: object = "") -> str:
        """What a button sends."""
        return f"{self.name}:{argument}".removesuffix(":")

    def perform(self, state: State, argument: str) -> None:
        before, memory = state.scenario, state.memory
        reads = self.reads(state) if callable(self.reads) else self.reads
        if waiting := self._refused_among(reads, before, memory):
            labels = listed(f"“{box_label(before, box)}”" for box in waiting[:3])
            raise InputError(f"That was not done, because it uses {labels}. Put that right, or dismiss it.")
        try:
            self.run(state, argument)
            check_fits(state.scenario)
        except InputError:
            state.scenario = before
            raise
        if state.scenario.family is before.family:  # Each app has its own scenario.
            allowed = self.changes | names(*k.EARLIER_KEYS) if before.group.rests_on_studies else self.changes
            assert _changed(before, state.scenario) <= allowed, "the action changed a key that it does not declare"
            memory.refused = apart_from(memory.refused, self._refused_among(self.changes, before, memory))

    def _refused_among(self, keys: Container[str], scenario: Scenario, memory: Memory) -> list[str]:
        """Return the refused boxes of these keys, leaving out those of a group that the action is not for."""
        is_for_both = self.is_for_both or EVERYTHING in (self.reads, self.changes)
        places = (None, 0, 1) if is_for_both else (None, scenario.group.place)
        slots = {box: slots_of(scenario).get(key_name(box)) for box in memory.refused}
        return [box for box, slot in slots.items() if slot and slot.key.name in keys and slot.place in places]


class Traits(TypedDict, total=False):
    reads: Reads
    changes: Names
    replaces: bool
    pauses: bool
    keeps_carried: bool
    is_for_both: bool


ACTIONS: dict[str, Action] = {}


def action(name: str, **traits: Unpack[Traits]) -> Callable[[Callable[[State, str], None]], Action]:
    def declare(run: Callable[[State, str], None]) -> Action:
        assert name not in ACTIONS, f"two actions are named {name}"
        ACTIONS[name] = Action(name, run, **traits)
        return ACTIONS[name]

    return declare


def scenario_action(name: str, **traits: Unpack[Traits]) -> Callable[[Callable[[Scenario, str], Scenario]], Action]:
    """For one that needs nothing of the page but its scenario, and gives the next."""

    def declare(change: Callable[[Scenario, str], Scenario]) -> Action:
        def run(state: State, argument: str) -> None:
            state.scenario = change(state.scenario, argument)

        return action(name, **traits)(run)

    return declare


def without(items: Iterable[T], place: str) -> tuple[T, ...]:
    return tuple(item for index, item in enumerate(items) if str(index) != place)


def option(options: Mapping[str, T], name: str) -> T:
    if name not in options:
        raise InputError(f"The choices are {', '.join(options)}.")
    return options[name]


def _changed(before: Scenario, after: Scenario) -> set[str]:
    parts = [(before.settings, after.settings), (before.subject.values, after.subject.values)]
    parts += [(old.values, new.values) for old, new in zip(before.groups, after.groups, strict=False)]
    return {name for old, new in parts for name in (*old, *new) if old.get(name) != new.get(name)}
