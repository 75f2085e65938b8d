"""Values far outside the rest, such as a code for missing or another unit, and values that only rise."""

import re

import numpy as np

from explorer.base.formatting import exact, number
from explorer.datafiles.choices import Question
from explorer.datafiles.column import Column
from explorer.datafiles.numbers import numbers_of
from explorer.datafiles.table import Table
from explorer.stats.numerics.arrays import Array

_CODE = re.compile(r"(9{2,}[5-9]?|8{3,}|7{3,})(\.9+)?|-(1|9+(\.9+)?|8{2,}|7{2,})")  # the usual codes for missing
_RUNNING = r".*(\bcum|cumul|running total|to date|so far).*"  # as a heading, which raises the question too
_FEWEST_RISES = 4  # Fewer are too often in order by chance.


def check_extremes(table: Table, columns: list[Column], groups: np.ndarray, *, are_skewed: bool) -> None:
    """Ask about values that lie far from the rest of their group. `are_skewed` allows for a long upper tail."""
    values = np.array([numbers_of(table, column) for column in columns])
    for group in range(groups.max() + 1):
        is_own = np.isfinite(values) & (groups == group)
        low, high = _bulk(np.unique(values[is_own]), are_skewed=are_skewed)
        is_far = is_own & ((values < low) | (values > high)) & ~table.confirmed[table.rows]
        if not (far := np.unique(values[is_far]).tolist()):
            continue
        if codes := [value for value in (far[0], far[-1]) if _CODE.fullmatch(exact(value))]:
            is_far &= values == codes[0]
        fault = f"is far from the other values, which run from {number(low)} to {number(high)}"
        if len(far) > 1:
            fault += f". It is one of {len(far):,} such values, from {number(far[0])} to {number(far[-1])}"
        for column, is_bad in zip(columns, is_far, strict=True):
            table.refuse(column, is_bad, fault, {"The far values are real": {"extremes": "keep"}})


def _bulk(distinct: Array, *, are_skewed: bool) -> tuple[float, float]:
    """Return the least and the greatest of the sorted values that belong together."""
    if len(distinct) < 2:
        return -np.inf, np.inf
    allowance = 4 if are_skewed else 1
    low, high = _joined(distinct, allowance)
    if distinct[0] > 0:  # Grams among kilograms are far only as a ratio.
        log_low, log_high = _joined(np.log(distinct), 1)
        low, high = max(low, log_low), min(high, log_high)
    # A usual code needs only to stand clear of the rest.
    spread = distinct[high - 1] - distinct[low + 1]
    if _CODE.fullmatch(exact(distinct[high])) and distinct[high] - distinct[high - 1] > spread / 3:
        high -= 1
    gap = distinct[low + 1] - distinct[low]
    is_code = _CODE.fullmatch(exact(distinct[low])) and (distinct[low + 1] >= 0 or gap > spread / 3)
    if (distinct[low] < 0 and is_code) or (distinct[low] == 0 and gap > 1 + allowance * spread / 2 > 1):
        low += 1
    return distinct[low], distinct[high]


def _joined(distinct: Array, allowance: float) -> tuple[int, int]:
    """Start from the closest half of the sorted values, and take in all within a few times its range, over and over.

    Return the first and last places taken. The multiple is larger for few values, whose range says less.
    """
    half = min(max((len(distinct) + 1) // 2, 3), len(distinct))
    low = int((distinct[half - 1 :] - distinct[: len(distinct) - half + 1]).argmin())
    high = low + half - 1
    while True:
        reach = allowance * (3 + 100 / (high - low + 1) ** 2) * (distinct[high] - distinct[low])
        wider = np.searchsorted(distinct, [distinct[low] - reach, distinct[high] + reach]) - [0, 1]
        if wider[0] >= low and wider[1] <= high:
            return low, high
        low, high = min(wider[0], low), max(wider[1], high)


def undo_running_totals(table: Table, groups: np.ndarray, series: list[Array]) -> bool:
    """Ask about data that only rise, and turn running totals into each row's own share. Say whether they were such.

    The first of `series` is the data. The trials or the exposure can follow, and are changed too if they rise.
    """
    places = [np.flatnonzero((groups == group) & np.isfinite(series[0])) for group in range(groups.max() + 1)]

    def rises(values: Array) -> bool:
        steps = np.concatenate([np.diff(values[own]) for own in places])
        return bool((steps >= 0).all() and len(series) * np.count_nonzero(steps) >= _FEWEST_RISES)

    # With the latest row first, running totals fall. So does a sorted list, but seldom in two columns at once.
    if len(series) > 1 and all(rises(-values) for values in series):
        places = [own[::-1] for own in places]
    [column] = table.having("columns")
    if not table.choices.running and (column.is_named(_RUNNING) or rises(series[0])):
        answers = {"Each row stands alone": {"running": "no"}, "They are running totals": {"running": "yes"}}
        message = f"Column {column.title} could hold running totals, where each row includes the earlier ones."
        raise Question(message, answers)
    if table.choices.running != "yes":
        return False
    for values in [series[0], *filter(rises, series[1:])]:
        for own in places:
            values[own] = np.diff(values[own], prepend=0)
    return True
