"""Rows that sum up other rows, and would count them twice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np

from explorer.datafiles.cells import TOTAL_STEMS, Cell, is_total_label, is_value, tidy
from explorer.datafiles.choices import Ambiguous
from explorer.datafiles.table import LABEL_COLUMNS, Run
from explorer.formatting import quoted

_SUBTOTAL = re.compile(r"(sub[ -]?total|zwischensumme)\b.*")
_STATISTIC = re.compile(
    r"\W*(n|count|min|max|m..imum|range|r?s\.?[de]m?|std?\b.*|stdev|standard .*|"
    r"var|variance|cv|iqr|q[13]|.*\bci\b.*)\W*"
)
_FOOT = 12


@dataclass
class Totals:
    """Subtotals are skipped, and so is a block of totals at the foot. Any other suspect is asked about,
    since "total" and "N" are also the names of real things."""

    width: int
    used: Sequence[int]
    choice: str  # "skip" or "keep", for the suspects
    skipped: list[int] = field(default_factory=list)
    _ending: Run = field(default_factory=lambda: Run([], []))

    def without(self, runs: Iterator[Run]) -> Iterator[Run]:
        held = next(runs, Run([], []))
        for run in runs:
            if len(run.rows) < _FOOT:  # the whole foot must be in the last run
                held = Run([*held.rows, *run.rows], [*held.numbers, *run.numbers])
            else:
                yield self._body(held)
                held = run
        foot = self._foot(held)
        body = self._body(Run(held.rows[:foot], held.numbers[:foot]))
        self.skipped += [n for n, row in zip(held.numbers[foot:], held.rows[foot:], strict=True) if self._filled(row)]
        self._ending = body
        if body.rows:
            yield body

    def unlabelled(self, rows: np.ndarray) -> int:
        """How many last rows to skip as a sum, and perhaps a mean under it, with no label that gives them away."""
        for count in (1, 2)[: max(len(self._ending.rows) - 1, 0)]:
            above, numbers = rows[:-count], self._ending.numbers[-count:]
            is_sum = np.allclose(rows[-count], np.nansum(above, 0), rtol=1e-9, atol=0)
            is_mean = count == 1 or np.allclose(rows[-1], rows[-2] / len(above), rtol=0.05, atol=0)
            # In 1, 2, 3 it is chance, unless the row also lacks the label that the others have.
            terms = 2 if self._has_label(-count - 1) and not self._has_label(-count) else 4
            is_telling = is_sum and is_mean and len(above) > 1 and np.count_nonzero(np.nan_to_num(above)) >= terms
            if is_telling and self._skips(f"Row {numbers[0]} is the sum of the rows above it"):
                self.skipped += numbers
                return count
        return 0

    def _has_label(self, place: int) -> bool:
        return any(tidy(self._ending.rows[place][column]) for column in self._label_columns)

    @property
    def _label_columns(self) -> list[int]:
        return [column for column in range(min(self.width, LABEL_COLUMNS)) if column not in self.used]

    def _filled(self, row: Sequence[Cell]) -> bool:
        return any(is_value(row[column]) for column in self.used)

    def _foot(self, run: Run) -> int:
        """Where the closing rows of totals, statistics and footnotes begin."""
        start = len(run.rows)
        statistic = None
        for place in reversed(range(max(start - _FOOT, 1), start) if self.choice != "keep" else ()):
            labels = [run.rows[place][column] for column in self._label_columns]
            if any(map(is_total_label, labels)):
                start, statistic = place, None
            elif named := [label for label in labels[:1] if _STATISTIC.fullmatch(tidy(label))]:
                statistic = place, named[0]
            elif self._filled(run.rows[place]):
                break
        if statistic and start < len(run.rows) and self._skips_label(run.numbers[statistic[0]], statistic[1]):
            return statistic[0]
        return start

    def _body(self, run: Run) -> Run:
        dropped = set()
        for column in self._label_columns:
            labels = list(map(itemgetter(column), run.rows))
            joined = " ".join(map(str, labels)).lower()
            if any(stem in joined for stem in TOTAL_STEMS):
                dropped |= {
                    number
                    for number, label, row in zip(run.numbers, labels, run.rows, strict=True)
                    if is_total_label(label) and self._filled(row) and self._skips_label(number, label)
                }
        if not dropped:
            return run
        self.skipped += sorted(dropped)
        kept = [place for place, number in enumerate(run.numbers) if number not in dropped]
        return Run([run.rows[place] for place in kept], [run.numbers[place] for place in kept])

    def _skips_label(self, number: int, label: str) -> bool:
        return bool(_SUBTOTAL.fullmatch(tidy(label))) or self._skips(f"Row {number} is labelled {quoted(label)}")

    def _skips(self, evidence: str) -> bool:
        if not self.choice:
            raise Ambiguous(f"{evidence}, so it may not be data. Say whether to skip or keep totals.", "totals")
        return self.choice == "skip"
