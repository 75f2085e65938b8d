"""One column, in the rows that are kept: its cells, and what they look like."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, pairwise
from typing import Any

import numpy as np
from propcache.api import cached_property

from explorer.base.formatting import quoted
from explorer.datafiles import cells
from explorer.datafiles.cells import NUMERIC, bit, kind_of, tidy
from explorer.datafiles.choices import MOST_LISTED, some_of
from explorer.datafiles.grid import Grid

_HISTORY = re.compile(r"[01.-]{2,}")
_WHOLE = re.compile(r"[0-9]+([,. ][0-9]{3})*([.,]0+)?")
_ID = r"(.*[ _.]|u?subj)?id|\.?(iteration|chain|draw)|\w+__"
_SERIAL = r"|#|unnamed: 0|(no|nr)\.?|index|(row|site|plot|subject|patient|sample|obs)([ _.]?(id|no\.?))?"
_SAMPLE_SIZE = 200


@dataclass(eq=False)
class Column:
    """Its looks are judged from a sample, and only ever suggest. A column in use is checked in every row."""

    grid: Grid
    index: int
    name: str
    kept: np.ndarray  # for each of the grid's rows, whether it is kept
    role: str = ""  # the name of the choice that gives it

    @property
    def title(self) -> str:
        if any(map(str.isalpha, self.name)):
            return quoted(self.name)
        return f"{self.index + 1} ({quoted(self.name)})" if self.name else str(self.index + 1)

    def is_named(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, tidy(self.name)))

    def texts(self) -> Iterator[str]:
        """Yield runs of cells, with one cell to a line."""
        for places, text in self.grid.runs(self.index):
            kept = self.kept[places.start : places.stop].tobytes()
            if 0 not in kept:
                yield text
            elif 1 in kept:
                yield "\n".join(compress(text.split("\n"), kept))

    @cached_property
    def coded(self) -> tuple[list[str], np.ndarray]:
        """The column's different texts, and each row's place among them."""
        places: dict[str, int] = defaultdict(count().__next__)
        runs = [np.fromiter(map(places.__getitem__, text.split("\n")), np.int32) for text in self.texts()]
        return list(places), np.concatenate(runs).astype(np.min_scalar_type(len(places)))

    def mapped(self, function: Callable[[str], Any]) -> np.ndarray:
        """Return the function's value for each row, worked out once for each different text."""
        texts, codes = self.coded
        return np.array(list(map(function, texts)))[codes]

    @cached_property
    def sample(self) -> list[str]:
        """The first cells that are not gaps."""
        found: list[str] = []
        for text in self.texts():
            run = text.split("\n")
            gaps = {cell for cell in set(run) if kind_of(cell) == "gap"}
            found += [cell.strip() for cell in run if cell not in gaps]
            if len(found) >= _SAMPLE_SIZE:
                break
        return found[:_SAMPLE_SIZE]

    @cached_property
    def values(self) -> dict[str, str]:
        """The different values by their tidy texts, with gaps as one. It stops once there are too many to list."""
        found: dict[str, str] = {}
        for text in self.texts():
            filled = ("" if kind_of(cell) == "gap" else cell.strip() for cell in set(text.split("\n")))
            found |= {tidy(cell): cell for cell in filled}
            if len(found) > MOST_LISTED:
                break
        return found

    @property
    def variety(self) -> int:
        return len(self.values)

    @cached_property
    def kinds(self) -> Counter[cells.Kind]:
        return Counter(map(kind_of, self.sample))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it holds numbers, even if only partly."""
        return bool(self.kinds["number"]) or 4 * sum(self.kinds[kind] for kind in NUMERIC) > len(self.sample)

    @cached_property
    def is_bits(self) -> bool:
        return all(bit(cell) is not None for cell in set(self.sample))

    @cached_property
    def is_history(self) -> bool:
        """Whether most cells are like 00101, and of one length."""
        lengths = Counter(len(cell) for cell in self.sample if _HISTORY.fullmatch(cell) and bit(cell) is None)
        return 3 * max(lengths.values(), default=0) > 2 * len(self.sample)

    @cached_property
    def is_whole(self) -> bool:
        """Whether most cells are whole numbers, and not only 0 and 1."""
        whole = sum(bool(_WHOLE.fullmatch(cell)) for cell in self.sample)
        return 3 * whole > 2 * len(self.sample) and not self.is_bits

    @cached_property
    def is_unique(self) -> bool:
        """Whether hardly a value recurs, as in a column that names the rows."""
        return 5 * len(set(self.sample)) > 4 * len(self.sample)

    @property
    def is_category(self) -> bool:
        """Whether it has a few values that recur. In a very short table they need not, unless it is the first."""
        rows = int(self.kept.sum())
        if self.is_bits or set(map(tidy, self.sample)) <= cells.OUTCOMES.keys() | cells.FATES.keys():
            return True
        if self.kinds["date"] or not 1 < self.variety <= MOST_LISTED:
            return False
        if self.is_numeric:
            return 2 * self.variety <= min(rows, MOST_LISTED)
        return self.variety < rows or (rows < 7 and self.index > 0)

    @property
    def has_gaps(self) -> bool:
        return len(self.sample) < min(int(self.kept.sum()), _SAMPLE_SIZE)

    @cached_property
    def rises(self) -> bool:
        numbers = [float(cell) for cell in self.sample if re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?", cell)]
        return len(numbers) > 1 and all(first < second for first, second in pairwise(numbers))

    @property
    def is_id(self) -> bool:
        """Whether it only names the rows. A column with no heading does so only if it is the first, below a header."""
        if self.is_named(_ID) or re.fullmatch(".*[a-z]I[Dd]", self.name):
            return not self.is_bits or self.name.endswith("__")
        is_headed = self.name or not (self.index or self.kept[0])
        return bool(is_headed) and self.is_named(_SERIAL) and self.is_whole and self.rises

    @property
    def names_each_row(self) -> bool:
        """Whether it is an ID or a column of words in which no cell recurs."""
        return (self.is_id or not self.is_numeric) and len(self.coded[0]) == self.kept.sum()

    @cached_property
    def unit(self) -> str:
        """The unit that most of its numbers carry, if any."""
        if self.kinds["measure"] <= self.kinds["number"]:
            return ""
        return Counter(filter(None, map(cells.unit_of, self.sample))).most_common(1)[0][0]

    @cached_property
    def colons(self) -> int:
        """How many colons its durations have, or 0 if it holds something else."""
        if self.kinds["duration"] <= self.kinds["number"]:
            return 0
        return max(cell.count(":") for cell in self.sample if kind_of(cell) == "duration")

    def marked_texts(self) -> Iterator[str]:
        """Yield the runs that have a point or a comma, if this is a column of numbers."""
        if self.is_numeric and not self.is_history:
            yield from (text for text in self.texts() if "." in text or "," in text)

    @cached_property
    def mark(self) -> str:
        """The decimal mark, if the column's own numbers tell."""
        return cells.decimal_mark(self.marked_texts())


def titles(columns: Sequence[Column], most: int = 6) -> str:
    return f"{'columns' if len(columns) > 1 else 'column'} {some_of([column.title for column in columns], most)}"
