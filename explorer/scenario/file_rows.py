"""Stepping through the rows of a data file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.stats.model import Data

MOST_STEPS = 1000  # A longer file is gone through a few rows at a time.
MOST_FADED = 10  # earlier posteriors drawn behind the current one


@dataclass
class FileTotals:
    """After each of a file's rows: how many are in, their result, size and known mean, and the other totals."""

    app: str = ""
    steps: Sequence[Sequence[float | None]] = ()


class RowByRow:
    """The page's own data say how far through the file it has got."""

    def __init__(self, state: State) -> None:
        self._scenario, totals = state.scenario, state.find(FileTotals)
        self._steps = totals.steps if totals and totals.app == state.scenario.family.name else ()

    def __len__(self) -> int:
        return len(self._steps)

    def rows(self, taken: int) -> int:
        return int(self._steps[taken - 1][0] or 0) if taken else 0

    def data(self, taken: int) -> Data:
        family, now = self._scenario.family, self._scenario.group.entered
        if not taken:
            return Data(0, 0)
        _, result, size, known_mean, *measured = (math.nan if x is None else x for x in self._steps[taken - 1])
        data = family.data.data((result, size, *measured), known_mean)
        return data if data.known_mean == now.known_mean else family.data.tally.restated(data, now) or data

    @property
    def taken(self) -> int | None:
        """None if the page has other data."""
        now, steps = self._scenario.group.entered, self._steps
        near = (place for place in range(len(self), 0, -1) if math.isclose(steps[place - 1][2] or 0, now.size))
        found = (place for place in near if math.isclose(self.data(place).result, now.result, abs_tol=1e-300))
        return next(found, None if self._scenario.model.observed(now) else 0)


def with_file_history(state: State) -> Scenario:
    """For drawing only: the posteriors before the latest of a file's rows, to fade behind the current one."""
    steps = RowByRow(state)
    if not len(steps) or not (taken := steps.taken) or state.scenario.group.history:
        return state.scenario
    earlier = map(steps.data, range(max(taken - MOST_FADED, 0), taken))
    return state.scenario.showing(history=tuple(map(state.scenario.family.data.totals_of, earlier)))
