"""One column of the rows that are data: what it looks like, and its values."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, count, pairwise
from typing import Any

import numpy as np
from propcache.api import cached_property

from explorer.base.formatting import listed, quoted
from explorer.datafiles import cells
from explorer.datafiles.cells import NUMERIC, bit, kind_of, tidy
from explorer.datafiles.grid import Grid

_ID_NAME = r"#|unnamed: 0|(.*[ _.])?id|(no|nr)\.?|index|(row|site|subject|patient|sample|obs)([ _.]?(id|no\.?|name))?"
_SAMPLER_NAME = r"\.?(iteration|chain|draw)|\w+__"
_DATE = re.compile(r"[0-9]{1,4}([-/.])\w{1,3}\1[0-9]{2,4}\b.*")
_HISTORY = re.compile(r"[01.-]{2,}")
_AS_NAN = dict.fromkeys(("", "NA", "N/A", "."), "nan")
_SAMPLE_CELLS = 20_000


@dataclass(eq=False)
class Column:
    """Its looks are judged from a sample; whatever is used is then checked in every row."""

    grid: Grid
    index: int
    name: str
    kept: np.ndarray  # which of the grid's rows
    missing: frozenset[str]  # further texts that mean it

    @property
    def title(self) -> str:
        if any(map(str.isalpha, self.name)):
            return quoted(self.name)
        return f"{self.index + 1} ({quoted(self.name)})" if self.name else str(self.index + 1)

    def is_named(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, tidy(self.name)))

    def texts(self) -> Iterator[str]:
        """Runs of cells, one to a line."""
        for places, text in self.grid.runs(self.index):
            if 0 not in (kept := self.kept[places.start : places.stop].tobytes()):
                yield text
            elif 1 in kept:
                yield "\n".join(compress(text.split("\n"), kept))

    @cached_property
    def sample(self) -> list[str]:
        """Its first cells that are not missing."""
        found: list[str] = []
        most = min(max(_SAMPLE_CELLS // self.grid.width, 20), 200)
        for text in self.texts():
            run = text.split("\n")
            gaps = {cell for cell in set(run) if tidy(cell) in cells.MISSING or tidy(cell) in self.missing}
            if len(found := found + [cell.strip() for cell in run if cell not in gaps]) >= most:
                break
        return found[:most]

    def has_few_values(self, most: int) -> bool:
        """In all its rows, with the ways of being missing as one."""
        found: set[str] = set()
        for text in self.texts():
            found |= {"" if kind_of(cell) == "missing" else tidy(cell) for cell in set(text.split("\n"))}
            if len(found) > most:
                return False
        return True

    @cached_property
    def kind(self) -> cells.Kind:
        return Counter(map(kind_of, self.sample)).most_common(1)[0][0] if self.sample else "missing"

    @cached_property
    def is_numeric(self) -> bool:
        """Even if only partly."""
        kinds = Counter(map(kind_of, self.sample))
        return bool(kinds["number"]) or 4 * sum(map(kinds.__getitem__, NUMERIC)) > len(self.sample)

    @cached_property
    def is_binary(self) -> bool:
        """A few strays are allowed, so that they are reported and do not hide the column."""
        return 3 * sum(bit(cell) is None for cell in self.sample) <= len(self.sample) > 0

    @cached_property
    def is_bits(self) -> bool:
        return all(bit(cell) is not None for cell in self.sample)

    @property
    def is_dates(self) -> bool:
        return all(map(_DATE.fullmatch, self.sample))

    @cached_property
    def is_history(self) -> bool:
        lengths = Counter(len(cell) if _HISTORY.fullmatch(cell) and bit(cell) is None else 0 for cell in self.sample)
        return any(length and 3 * found > 2 * len(self.sample) for length, found in lengths.items())

    @cached_property
    def steps(self) -> list[int]:
        """From each whole number to the next; empty if they do not always rise."""
        numbers = [int(cell) for cell in self.sample if cell.isdecimal() and len(cell) < 20]
        steps = [second - first for first, second in pairwise(numbers)]
        return steps if steps and min(steps) > 0 and 2 * len(numbers) > len(self.sample) else []

    @property
    def is_named_id(self) -> bool:
        if self.is_named(_ID_NAME) or re.fullmatch(".*[a-z]ID", self.name):
            return not self.mark and not self.is_bits
        return self.is_named(_SAMPLER_NAME)

    @property
    def counts_rows(self) -> bool:
        return set(self.steps) == {1} and (len(self.steps) > 1 or self.sample[0] == "1")

    @property
    def is_whole(self) -> bool:
        """With more than 0s and 1s, as trials and frequencies are."""
        return 3 * sum(map(str.isdecimal, self.sample)) > 2 * len(self.sample) and not (self.is_bits or self.is_history)

    @cached_property
    def has_gaps(self) -> bool:
        return any(tidy(cell) in cells.MISSING for text in self.texts() for cell in set(text.split("\n")))

    @cached_property
    def unit(self) -> str:
        return Counter(map(cells.unit_of, self.sample)).most_common(1)[0][0] if self.kind == "measure" else ""

    @property
    def colons(self) -> int:
        return max(cell.count(":") for cell in self.sample)

    @cached_property
    def mark(self) -> str:
        """Its decimal mark, if its own numbers tell."""
        return cells.decimal_mark(self.marked_texts())

    def marked_texts(self) -> Iterator[str]:
        """The runs that have a point or a comma, if it is a column of numbers."""
        if self.kind in ("number", "measure"):
            yield from (text for text in self.texts() if "." in text or "," in text)

    @cached_property
    def coded(self) -> tuple[list[str], np.ndarray]:
        """Its different texts, and each row's place among them."""
        places: dict[str, int] = defaultdict(count().__next__)
        runs = [np.fromiter(map(places.__getitem__, text.split("\n")), np.int32) for text in self.texts()]
        return list(places), np.concatenate(runs).astype(np.min_scalar_type(len(places)))

    def mapped(self, function: Callable[[str], Any]) -> np.ndarray:
        """Its value for each row, worked out once for each different text."""
        texts, codes = self.coded
        return np.array(list(map(function, texts)))[codes]

    def numbers(self, mark: str) -> np.ndarray:
        """Durations are in the unit of their last part. NaN is missing, and infinity unreadable."""
        read = partial(cells.number, mark=mark, unit=self.unit)
        if self.kind == "duration":
            read = partial(cells.sixtieths, colons=self.colons)

        def one(text: str) -> float:
            return np.nan if tidy(text) in self.missing else read(text)

        def run(text: str) -> np.ndarray:
            plain = self._plain_numbers(text, mark)
            return np.array(list(map(one, text.split("\n")))) if plain is None else plain

        if len(set(self.sample)) <= 30 or self.kind == "duration":
            values = self.mapped(one)
        else:
            values = np.concatenate(list(map(run, self.texts())))
        if codes_for_missing := [code for text in self.missing if np.isfinite(code := cells.number(text, mark))]:
            values[np.isin(values, codes_for_missing)] = np.nan
        return values

    def _plain_numbers(self, text: str, mark: str) -> np.ndarray | None:
        """The quick way, for a run in which every cell is an ordinary number or plainly missing."""
        if "_" in text or (mark == "comma" and "." in text):
            return None
        if self.unit:
            text, before = f"{text}\n".replace(f"{self.unit}\n", "\n")[:-1], text
            if len(before) - len(text) != len(self.unit) * (text.count("\n") + 1):
                return None
        run = (text.replace(",", ".") if mark == "comma" else text).split("\n")
        for texts in (run, map(_AS_NAN.get, run, run)):
            try:
                return np.fromiter(map(float, texts), float, len(run))
            except ValueError:
                continue
        return None


def titles(columns: Sequence[Column]) -> str:
    named = [column.title for column in columns]
    named = named if len(named) < 8 else [*named[:6], f"{len(named) - 6} more"]
    return f"column{'s' if len(columns) > 1 else ''} {listed(named)}"
