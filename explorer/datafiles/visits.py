"""Outcomes of one visit or of several to each site, as successes and trials for each row."""

import re
from collections import Counter

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import counted
from explorer.datafiles.cells import MISSING, tidy
from explorer.datafiles.choices import Question
from explorer.datafiles.column import Column
from explorer.datafiles.table import Table

_VISIT = {"0": 0, "1": 1, ".": np.nan, "-": np.nan}
_KNOWN_FATE = re.compile("(00|10)+(11)?(00)*|(00)*11(00)*")


def visits_of(table: Table, column: Column) -> np.ndarray:
    """Return a column of histories such as 00101 as a matrix, with 1, 0 or NaN for each row and visit."""
    texts, codes = column.coded
    length = Counter(map(len, column.sample)).most_common(1)[0][0]
    histories = ["." * length if tidy(text) in MISSING | table.missing else text.strip() for text in texts]
    is_bad = np.array([not re.fullmatch(f"[01.-]{{{length}}}", history) for history in histories])
    table.refuse(column, is_bad[codes], f"is not a history of {length} visits, each 0, 1, . or -")
    visits = np.array([[_VISIT[mark] for mark in history] for history in histories], np.float32)[codes]
    if table.choices.histories == "visits" or not all(map(_KNOWN_FATE.fullmatch, histories)) or length < 4:
        return visits
    if not table.choices.histories:
        answers = {
            "Known fates: a death is a success": {"histories": "deaths"},
            "Known fates: surviving an interval is a success": {"histories": "survivals"},
            "Each digit is a visit": {"histories": "visits"},
        }
        message = f"Column {column.title} could hold known fates, where 10 is an interval survived and 11 a death."
        raise Question(message, answers)
    deaths = np.where(visits[:, ::2] == 1, visits[:, 1::2], np.nan)
    return deaths if table.choices.histories == "deaths" else 1 - deaths


def counted_visits(table: Table, visits: np.ndarray) -> np.ndarray:
    """Say for each row and visit whether it is a trial.

    A site with no detection may be unoccupied. The visits after a site's first detection are a binomial sample
    whatever the occupancy, since the site is then known to be occupied.
    """
    were_made = ~np.isnan(visits)
    detections = visits == 1
    if table.choices.occupied == "unknown":
        if visits.shape[1] == 1:
            raise InputError("Counting from the first detection needs a row for each site and a column for each visit.")
        return were_made & (np.cumsum(detections, axis=1, dtype=np.int16) > detections)
    are_repeats = visits.shape[1] > 1 and table.choices.histories in ("", "visits")
    blank = int(np.sum(were_made.any(axis=1) & ~detections.any(axis=1)))
    if are_repeats and blank and not table.choices.occupied:
        answers = {
            "Yes, or these are not sites: count every visit": {"occupied": "yes"},
            "Not known: count only the visits after each site's first detection": {"occupied": "unknown"},
        }
        message = f"There is no success in {counted(blank, 'rows')}. If the rows are sites and the outcomes are "
        raise Question(message + "repeat visits, is every site known to be occupied?", answers)
    return were_made
