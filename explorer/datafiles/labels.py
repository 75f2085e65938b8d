"""A column's labels, and which of them goes to which of two groups."""

from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.datafiles.cells import MISSING, tidy
from explorer.datafiles.choices import NO_COLUMN, Choices, Question
from explorer.datafiles.column import Column
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario

UNLABELLED = -1
_MOST_NAMED = 8


def folded(text: str) -> str:
    """The same for texts that differ only in case and spaces."""
    return "".join(tidy(text).casefold().split())


@dataclass(frozen=True)
class Label:
    code: int
    text: str  # as it is first written
    name: str  # for a group

    def is_called(self, name: str) -> bool:
        return folded(name) in (folded(self.text), folded(self.name))


class Labels:
    """`found` are in the order in which they are first met, and `codes` has each row's."""

    def __init__(self, column: Column, choices: Choices) -> None:
        self.column, self._choices = column, choices
        # "None" is a usual name for a control, and "NA" is a label if it is asked for.
        gaps = set(map(folded, MISSING | column.missing)) - {"none", *filter(None, map(folded, choices.labels))}
        found: dict[str, Label] = {}

        def code(cell: str) -> int:
            if (key := folded(cell)) not in gaps and key not in found:
                text = " ".join(cell.split())
                found[key] = Label(len(found), text, _as_name(text, column))
            return found[key].code if key in found else UNLABELLED

        self.codes = column.mapped(code)
        self.found = list(found.values())
        if choices.unlabelled == "above":
            labelled = np.where(self.codes == UNLABELLED, 0, np.arange(len(self.codes)))
            self.codes = self.codes[np.maximum.accumulate(labelled)]

    def called(self, name: str) -> Label | None:
        return next((label for label in self.found if label.is_called(name)), None)

    def check_gaps(self) -> None:
        """Merged cells leave a label on only the first row of its group."""
        places = np.flatnonzero(self.codes != UNLABELLED)
        if not self._choices.unlabelled and len(places) == len(self.found) and (np.diff(places) > 1).any():
            answers = {"They have the label above": {"unlabelled": "above"}, "Leave them out": {"unlabelled": "skip"}}
            message = f"Column {self.column.title} has each label once, so the rows under one may belong to it."
            raise Question(message, answers)

    def for_groups(self, scenario: Scenario, chosen: int) -> list[Label | None]:
        """The first group's and the second's. A lone label that is neither's name goes to the `chosen` one."""
        if not self.found:
            raise InputError(f"Column {self.column.title} has no labels.")
        if any(self._choices.labels):
            return self._as_given()
        matched = [self.called(group.name) for group in scenario.groups]
        matched[1] = None if matched[1] is matched[0] else matched[1]
        rest = [label for label in self.found if label not in matched]
        are_named = [k.GROUP_NAME in each for each in scenario.groups]
        if len(self.found) > 2 and not (all(matched) and all(are_named)):
            raise self._which_two(matched)
        if len(self.found) == 1:
            return [self.found[0] if side == chosen else None for side in range(2)] if rest else matched
        if not any(matched) and (any(are_named) or have_own_priors(scenario)):
            raise self._which_way(scenario)
        return [label or rest.pop(0) for label in matched]

    def new_name(self, label: Label, name: str, *, is_given: bool) -> str:
        """Empty if the group keeps its own. One that is another of these labels would now be untrue."""
        return "" if label.is_called(name) or (is_given and not self.called(name)) else label.name

    def _as_given(self) -> list[Label | None]:
        texts = self._choices.labels
        if len(texts) > 2 or len(set(map(folded, texts))) < len(texts):
            raise InputError("Give two different labels: the first group's, and then the second's.")
        for text in texts:
            if text and not self.called(text):
                raise InputError(f"Column {self.column.title} has no label {quoted(text)}. It has {self._listed}.")
        return [self.called(text) if text else None for text in (*texts, "")[:2]]

    @property
    def _listed(self) -> str:
        more = [f"{len(self.found) - _MOST_NAMED:,} more"] if len(self.found) > _MOST_NAMED else []
        return listed([*(quoted(label.text) for label in self.found[:_MOST_NAMED]), *more])

    def _which_two(self, matched: list[Label | None]) -> Question:
        pairs = [
            pair[::-1] if pair[0] is matched[1] or pair[1] is matched[0] else pair
            for pair in islice(combinations(self.found, 2), 6)
        ]
        answers = {f"{quoted(a.text)} and {quoted(b.text)}": {"labels": (a.text, b.text)} for a, b in pairs}
        message = f"Column {self.column.title} has the labels {self._listed}, and two can be compared."
        return Question(message, {**answers, "They are all one group": {"group": NO_COLUMN}})

    def _which_way(self, scenario: Scenario) -> Question:
        first, second = (
            f"{quoted(group.name)}, with the prior {group.prior}," if have_own_priors(scenario) else quoted(group.name)
            for group in scenario.groups
        )
        names = f"{first} and {second}".rstrip(",")
        answers = {
            f"{quoted(a.text)} is {scenario.groups[0].name}": {"labels": (a.text, b.text)}
            for a, b in (self.found, self.found[::-1])
        }
        return Question(f"The groups are {names}, but column {self.column.title} has {self._listed}.", answers)


def _as_name(text: str, column: Column) -> str:
    """A bare number would read as one in "1 − 2". Long labels often differ only at one end, so both are kept."""
    name = text if any(map(str.isalpha, text)) else " ".join([*(column.name or "Group").split(), text])
    half = k.GROUP_NAME.longest // 2
    return name if len(name) <= 2 * half else f"{name[: half - 1]}…{name[-half:]}"


def have_own_priors(scenario: Scenario) -> bool:
    """Say whether the priors differ, so that it matters which group a label goes to."""
    first, second = scenario.groups
    return first.statement != second.statement
