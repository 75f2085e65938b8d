"""The conditions that finish a task, and whether anyone could meet them."""

import math
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.base.formatting import listed, number, quoted
from explorer.base.keys import Choice, Flag, Number
from explorer.lessons.quantities import NAME, NUMBER, link_key, possible_range, quantity
from explorer.scenario import link
from explorer.scenario.link_names import slots_of
from explorer.scenario.scenario import Scenario

_CHECK = re.compile(rf"\s*({NAME})\s*(<=|>=|<|>|=)\s*([\w.-]+(?:\([^()]*\))?)\s*(?:(?:±|\+-)\s*({NUMBER})\s*)?")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EXACT = 1e-9


class Impossible(InputError):
    """The check can be read, but nobody could meet it."""


@dataclass(frozen=True)
class Criterion:
    text: str
    name: str
    comparison: str
    target: str
    tolerance: float

    @classmethod
    def parse(cls, text: str) -> "Criterion":
        found = _CHECK.fullmatch(text)
        if not found:
            share = " Write 70% as 0.7." * ("%" in text)
            raise InputError(
                f"The check {quoted(text)} must look like “trials = 5” or “prior.mean = 0.3 ± 0.01”.{share}"
            )
        return cls(text, found[1], found[2], found[3], float(found[4] or _EXACT))

    @property
    def is_numeric(self) -> bool:
        return bool(re.fullmatch(NUMBER, self.target))

    def holds(self, scenario: Scenario) -> bool:
        value = quantity(scenario, self.name)
        if isinstance(value, str):
            return value == self._word(scenario)
        target = float(self.target) if self.is_numeric else quantity(scenario, self.target)
        if isinstance(target, str):
            raise InputError(f"{self.name} is a number, so it cannot be compared with {self.target}.")
        if self.comparison == "=":
            return abs(value - target) <= self.tolerance * (1 + 1e-9)
        return _COMPARISONS[self.comparison](value, target)

    def _word(self, scenario: Scenario) -> str:
        key = slots_of(scenario)[self.name].named
        if self.comparison != "=":
            raise Impossible(f"in the check {quoted(self.text)}, {self.name} is not a number, so it takes only =.")
        has_few_values = isinstance(key, Choice | Flag)
        try:
            return key.write(key.read(self.target)) if has_few_values else self.target
        except InputError as error:
            raise Impossible(f"the check {quoted(self.text)} can never pass. {error}") from None

    @property
    def ends(self) -> tuple[float, float]:
        """Of the values that pass, where the target is a number."""
        at = float(self.target)
        return {
            "=": (at - self.tolerance, at + self.tolerance),
            "<": (-math.inf, math.nextafter(at, -math.inf)),
            "<=": (-math.inf, at),
            ">": (math.nextafter(at, math.inf), math.inf),
            ">=": (at, math.inf),
        }[self.comparison]


def refuse_impossible(criteria: Sequence[Criterion], scene: Scenario) -> None:
    """What can be told with no solution to try: values out of range, and checks that contradict each other."""
    for each in criteria:
        each.holds(scene)
    for name in dict.fromkeys(each.name for each in criteria):
        own = [each for each in criteria if each.name == name]
        if not isinstance(quantity(scene, name), str):
            _refuse_out_of_range([each for each in own if each.is_numeric], name, scene)
        elif len({each.target.lower() for each in own}) > 1:
            raise _never(own, "")
    fixed = {each.name: each for each in criteria if each.is_numeric and each.comparison == "="}
    fixed = {name: each for name, each in fixed.items() if name in slots_of(scene) and each.tolerance == _EXACT}
    for error in link.edit(scene, {name: each.target for name, each in fixed.items()}).problems:
        if error.keys and fixed.keys() >= set(error.keys):
            raise _never([fixed[name] for name in error.keys], str(error))


def _refuse_out_of_range(criteria: Sequence[Criterion], name: str, scene: Scenario) -> None:
    (floor, ceiling), key = possible_range(scene, name), link_key(scene, name)
    is_whole = (isinstance(key, Number) and key.whole) or name.endswith((".proper", ".values"))

    def can_pass(*some: Criterion) -> bool:
        low, high = max(floor, *(each.ends[0] for each in some)), min(ceiling, *(each.ends[1] for each in some))
        return low <= high and (not is_whole or math.isinf(high - low) or math.ceil(low) <= high)

    for each in criteria:
        if not can_pass(each):
            span = f" from {number(floor)} " + ("up" if math.isinf(ceiling) else f"to {number(ceiling)}")
            raise _never([each], f"{name} is a {'whole ' * is_whole}number{span * math.isfinite(floor)}.")
    if criteria and not can_pass(*criteria):
        raise _never(criteria, "")


def _never(criteria: Sequence[Criterion], reason: str) -> InputError:
    texts = listed(quoted(each.text) for each in criteria)
    said = f"the check {texts} can never pass." if len(criteria) == 1 else f"the checks {texts} cannot pass together."
    return Impossible(f"{said} {reason}".strip())
