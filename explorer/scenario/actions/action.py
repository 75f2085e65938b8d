"""What a button declares, and the rules that follow from it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar, Unpack

from explorer.base.errors import InputError
from explorer.base.formatting import listed
from explorer.base.keys import Key
from explorer.families import FAMILIES
from explorer.families.family import Family
from explorer.scenario import link_keys as k
from explorer.scenario.boxes import box_label
from explorer.scenario.family_keys import keys_of
from explorer.scenario.scenario import Scenario
from explorer.scenario.sides import other_name
from explorer.scenario.state import State, check_fits, key_name

T = TypeVar("T")
Names = frozenset[str]
Reads = Names | Callable[[State], Iterable[str]]


def names(*keys: Key[Any] | None) -> Names:
    return frozenset(key.name for key in keys if key)


def _in_any_app(keys: Callable[[Family], Iterable[Key[Any] | None]]) -> Names:
    return names(*(key for family in FAMILIES.values() for key in keys(family)))


PRIOR = _in_any_app(lambda family: (k.ROBUST, k.TRUNCATE, *family.priors.keys))
TOTALS = _in_any_app(lambda family: (*family.data.totals, k.HISTORY))
KNOWN = _in_any_app(lambda family: (family.data.known,))
DATA = TOTALS | KNOWN
RANGE = names(k.RANGE_FROM, k.RANGE_TO)
EXPERTS = names(k.EXPERTS, k.EXPERT_NAMES, k.EXPERT_JUDGEMENTS, k.EDITING)
_OF_ONE = PRIOR | _in_any_app(lambda family: keys_of(family, family.priors.offered_forms[0]).values())
EVERYTHING = _OF_ONE | frozenset(map(other_name, _OF_ONE)) | names(k.CONTRAST, k.GROUP)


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

    def order(self, argument: object = "") -> str:
        """What a button sends."""
        return f"{self.name}:{argument}".removesuffix(":")

    def perform(self, state: State, argument: str) -> None:
        before, memory = state.scenario, state.memory
        reads = before.keys.keys() & (self.reads(state) if callable(self.reads) else self.reads)
        if waiting := [box for box in memory.refused if key_name(box) in reads]:
            labels = listed(f"“{box_label(before, box)}”" for box in waiting[:3])
            raise InputError(f"That was not done, because it uses {labels}. Put that right, or dismiss it.")
        try:
            self.run(state, argument)
            check_fits(state.scenario)
        except InputError:
            state.scenario = before
            raise
        if state.scenario.family is before.family:  # each app has its own scenario
            allowed = self.changes | names(*k.EARLIER_KEYS) if before.rests_on_studies else self.changes
            assert _changed(before, state.scenario) <= allowed, "the action changed a key that it does not declare"
            memory.refused = {box: text for box, text in memory.refused.items() if key_name(box) not in self.changes}


class Traits(TypedDict, total=False):
    reads: Reads
    changes: Names
    replaces: bool
    pauses: bool
    keeps_carried: bool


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
    return {name for name in (*before.values, *after.values) if before.values.get(name) != after.values.get(name)}
