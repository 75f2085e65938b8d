"""What a button declares, and the rules that follow from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import listed
from explorer.base.keys import Key
from explorer.families import FAMILIES
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario, keys_of
from explorer.web.boxes import box_label
from explorer.web.state import State, check_fits, key_name

Names = frozenset[str]


def names(*keys: Key[Any] | None) -> Names:
    return frozenset(key.name for key in keys if key)


def _in_any_app(keys: Callable[[Any], Iterable[Key[Any] | None]]) -> Names:
    return names(*(key for family in FAMILIES.values() for key in keys(family)))


PRIOR = _in_any_app(lambda family: (key for form in family.forms.values() for key in form.keys)) | names(k.ROBUST)
TOTALS = _in_any_app(lambda family: (family.result_key, family.size_key, *family.kept_keys, k.HISTORY))
KNOWN = _in_any_app(lambda family: (family.known_key,))
DATA = TOTALS | KNOWN
EXPERTS = names(k.EXPERTS, k.EXPERT_NAMES)
EVERYTHING = PRIOR | _in_any_app(lambda family: keys_of(family, family.stated_forms[0]).values())


@dataclass(frozen=True)
class Action:
    """It waits while a box that it `reads` is refused, and leaves alone every key that is not in `changes`."""

    run: Callable[[State, str], None]
    reads: Names | Callable[[State], Iterable[str]] = frozenset()
    changes: Names = frozenset()
    replaces: bool = False  # it may replace what was given, so the browser's Back button undoes it
    pauses: bool = True  # whatever is playing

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
            assert _changed(before, state.scenario) <= self.changes, "the action changed a key that it does not declare"
            memory.refused = {box: text for box, text in memory.refused.items() if key_name(box) not in self.changes}


def on_scenario(change: Callable[[Scenario, str], Scenario]) -> Callable[[State, str], None]:
    def run(state: State, argument: str) -> None:
        state.scenario = change(state.scenario, argument)

    return run


def _changed(before: Scenario, after: Scenario) -> set[str]:
    return {name for name in (*before.values, *after.values) if before.values.get(name) != after.values.get(name)}
