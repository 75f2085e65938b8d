"""Which label of a column goes to which of two groups."""

from itertools import combinations, islice

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles.choices import NO_COLUMN, Answer, Question
from explorer.datafiles.column import Column
from explorer.datafiles.labels import UNLABELLED, Labels, folded
from explorer.datafiles.table import Table
from explorer.scenario import link_keys as k
from explorer.scenario.group import Group
from explorer.scenario.scenario import Scenario

NO_LABEL, OTHER_GROUP = "no group label", "another group"  # as reasons for leaving out a row


class Sharing:
    """`chosen` has the first group's label and the second's. A group whose label is empty gets no rows."""

    def __init__(self, table: Table, column: Column, scenario: Scenario) -> None:
        self._table = table
        self._scenario = scenario
        self.labels = Labels(table, column, table.choices.labels)
        self.chosen = ["", ""]

    def share_out(self, lone_place: int) -> np.ndarray:
        """Leave out the rows of no group, and return 0 or 1 for each of the rest.

        A file with one label, which is neither group's name, goes to the group at `lone_place`.
        """
        table, labels = self._table, self.labels
        labels.settle_gaps()
        self.chosen = self._as_given() if any(table.choices.labels) else self._matched(lone_place)
        places = np.full(len(table.rows), UNLABELLED)
        for place, text in enumerate(self.chosen):
            if text:
                places[labels.codes == labels.code_of(text)] = place
        others = table.rows[places == UNLABELLED]
        table.leave_out(table.rows[labels.codes == UNLABELLED], NO_LABEL)
        table.leave_out(others, OTHER_GROUP)
        return places[places != UNLABELLED]

    def new_name(self, group: Group) -> str:
        """Return nothing if the group keeps its name. One that is another of the labels would now be untrue."""
        label = self.chosen[group.place]
        namesake = self._called(group.name)
        if namesake == label or (k.GROUP_NAME in group and not namesake):
            return ""
        return self._as_name(label)

    def _called(self, name: str) -> str:
        spellings = ((text, {folded(text), folded(self._as_name(text))}) for text in self.labels.texts)
        return next((text for text, ways in spellings if folded(name) in ways), "")

    def _as_name(self, label: str) -> str:
        """A bare number would read as one in "1 − 2". Long labels often differ at only one end, so both are kept."""
        name = label
        if not any(map(str.isalpha, label)):
            name = " ".join([*(self.labels.column.name or "Group").split(), label])
        half = k.GROUP_NAME.longest // 2
        return name if len(name) <= 2 * half else f"{name[: half - 1]}…{name[-half:]}"

    def _as_given(self) -> list[str]:
        given = self._table.choices.labels
        if len(given) > 2 or len(set(map(folded, given))) < len(given):
            raise InputError("Give two different labels: the first group's, and then the second's.")
        return [text and self.labels.texts[self.labels.code_of(text)] for text in (*given, "")[:2]]

    def _matched(self, lone_place: int) -> list[str]:
        """Give a label to the group of that name, so that a prior stays with its group, or else go by their order."""
        texts, groups = self.labels.texts, self._scenario.groups
        if not texts:
            raise InputError(f"Column {self.labels.column.title} has no labels.")
        first, second = (self._called(group.name) for group in groups)
        matched = [first, "" if second == first else second]
        rest = [text for text in texts if text not in matched]
        are_named = [k.GROUP_NAME in group for group in groups]
        if len(texts) > 2 and not (all(matched) and all(are_named)):
            raise self._which_two(matched)
        if len(texts) == 1:
            matched[lone_place] = "".join(rest) or matched[lone_place]
            return matched
        if not any(matched) and (any(are_named) or have_own_priors(self._scenario)):
            raise self._which_way()
        return [text or rest.pop(0) for text in matched]

    def _which_two(self, matched: list[str]) -> Question:
        answers: dict[str, Answer] = {}
        for first, second in islice(combinations(self.labels.texts, 2), 6):
            pair = (second, first) if first == matched[1] or second == matched[0] else (first, second)
            answers[" and ".join(map(quoted, pair))] = {"labels": pair}
        message = f"Column {self.labels.column.title} has the labels {self.labels.listed}. Which two are compared?"
        return Question(message, {**answers, "All rows are one group": {"group": NO_COLUMN}})

    def _which_way(self) -> Question:
        groups, texts = self._scenario.groups, self.labels.texts
        names = [quoted(group.name) for group in groups]
        if have_own_priors(self._scenario):
            names = [f"{quoted(group.name)}, with the prior {group.prior}," for group in groups]
        answers = {f"{quoted(pair[0])} is {groups[0].name}": {"labels": tuple(pair)} for pair in (texts, texts[::-1])}
        both = " and ".join(names).rstrip(",")
        message = f"The groups are {both}, but column {self.labels.column.title} has {self.labels.listed}."
        return Question(message, answers)


def have_own_priors(scenario: Scenario) -> bool:
    """Say whether the priors differ, so that it matters which group a label goes to."""
    first, second = scenario.groups
    return first.statement != second.statement
