"""What stands above the data: titles, comments, a header and its units."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.datafiles.cells import NUMERIC, bit, kind_of, tidy
from explorer.datafiles.choices import Choices, in_range
from explorer.datafiles.grid import Grid
from explorer.datafiles.table import DataTable

Row = Sequence[str]
_LOOKED_AT, _LOWEST_HEADER = 60, 30
_COMMENT = re.compile(r"\n#(?: .*|#.*)?(?=\n)")
_WARM_UP_END = re.compile(r"\n# adaptation terminated")
_UNIT = re.compile(r"[A-Z]|[A-Za-zµ]?[a-z][A-Za-z2-3]?|\S*[/%°²³]\S*|(second|minute|hour|day|week|month|year)s")


def table_of(grid: Grid, choices: Choices) -> DataTable:
    has_comments = grid.separator and any("#" in text for _, text in grid.runs(0))
    comments = [row for row in grid.find(0, _COMMENT, ["\n#"]) if grid.lengths[row] == 1] if has_comments else []
    content = grid.filled.copy()
    content[comments] = False
    rows = {place: grid.row(place) for place in np.flatnonzero(content)[:_LOOKED_AT].tolist()}
    if not rows:
        raise InputError("The file is empty.")
    head = _Head(rows, frozenset(map(tidy, (*choices.yes, *choices.no, *choices.missing))))
    header = _chosen_header(grid, head, choices)
    table = DataTable(grid, choices, header, _names(grid, header, list(rows)[-1])).without(comments, "comments")
    if choices.rows:
        wanted = np.zeros(grid.height, bool)
        for text in filter(str.strip, choices.rows.split(",")):
            if not (places := in_range(text.strip().removeprefix("-"), grid.height)):
                raise InputError(f"Rows go by number, as in 3-42, not {quoted(text)}.")
            wanted[places.start : places.stop] = not text.strip().startswith("-")
        return table.without(np.flatnonzero(~wanted), "not chosen")
    table = table.without(range(head.first_with_data if header is None else header), "title")
    below = [place for place in rows if header is not None and place > header]
    table = table.without((place for place in below[:1] if head.is_units(rows[place])), "units")
    warm_up = next(grid.find(0, _WARM_UP_END, ["# adaptation"]), 0) if comments else 0  # as Stan can save it
    return table.without(range(warm_up), "warm-up")


def counts_up(row: Row) -> bool:
    """As the visits 1, 2, 3, 1, 2, 3 or the years 2019, 2020 do."""
    numbers = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 5]
    if len(numbers) > 1 and all(1900 < year < 2100 for year in numbers):
        return all(first < second <= first + 5 for first, second in pairwise(numbers))
    in_order = all(second in (1, first + 1) for first, second in pairwise([0, *numbers]))
    return in_order and len(numbers) > 2 and numbers[:2] == [1, 2] and numbers[-1] > 1


def _chosen_header(grid: Grid, head: "_Head", choices: Choices) -> int | None:
    if choices.header.isdecimal() and (places := in_range(choices.header, grid.height)):
        return places.start
    if choices.header not in ("", "yes", "no"):
        raise InputError(f"The header must be yes, no or the number of its row, not {quoted(choices.header)}.")
    found = None if choices.header == "no" or grid.names else head.header(frozenset(map(tidy, choices.columns)))
    return head.first_with_data if found is None and choices.header == "yes" else found


def _names(grid: Grid, header: int | None, lower: int) -> list[str]:
    names = list(grid.names if header is None else grid.row(header))
    written = [] if header is None else grid.lengths[header : header + 2].tolist()
    if written == [grid.lengths[lower] - 1, grid.lengths[lower]] and grid.row(lower)[grid.lengths[lower] - 1]:
        names.insert(0, "")  # R leaves the row names out of the header
    return [*names, *[""] * grid.width][: grid.width]


class _Head:
    """The first rows, judged against what the lower of them hold in each column."""

    def __init__(self, rows: dict[int, list[str]], values: frozenset[str]) -> None:
        self._rows, self._values = rows, values  # the texts that the user has called values
        self._lower = list(islice(rows.values(), min(len(rows) // 2, 12), None))
        self._kinds, self._binary = {}, set()
        for index, column in enumerate(zip(*self._lower, strict=True)):
            filled = [cell for cell in column if kind_of(cell) != "missing"]
            kinds = Counter(kind for kind in map(kind_of, filled) if kind != "text")
            if filled and 2 * kinds.total() >= len(filled):
                self._kinds[index] = kinds.most_common(1)[0][0]
                self._binary |= {index} if 2 * sum(bit(cell) is not None for cell in filled) > len(filled) else set()

    @property
    def first_with_data(self) -> int:
        """Below any lone cells of text, in a table of several columns."""
        several = any(_spread(row) > 1 for row in self._lower)
        titled = {
            place: several and _spread(row) == 1 and not self._has_values(row) for place, row in self._rows.items()
        }
        return min(titled, key=titled.__getitem__)

    def header(self, wanted: frozenset[str]) -> int | None:
        """The widest row of words that has nothing as wide as itself with values above it."""
        found: dict[int, tuple[int, bool, bool]] = {}
        widest_values, previous = 0, -1
        for place, row in islice(self._rows.items(), min(_LOWEST_HEADER, len(self._rows) - 1)):
            if self._is_words(row):
                if _spread(row) > widest_values and 3 * _spread(row) > _spread(self._lower[-1]):
                    is_title = (
                        _spread(row) == 1
                        and " " in "".join(row)
                        and not "".join(self._after(place)).startswith(("(", "["))
                    )
                    found[place] = (
                        _spread(row),
                        not wanted.isdisjoint(map(tidy, row)),
                        place > previous + 1 or not is_title,
                    )
            elif self._has_values(row) or not self._kinds:
                widest_values = max(widest_values, _spread(row))
            previous = place
        return max(found, key=found.__getitem__, default=None)

    def is_units(self, row: Row) -> bool:
        """A lone word may be a value, such as "ND", unless it is a unit's symbol or its row has no label."""
        cells = {index: row[index] for index in self._kinds if kind_of(row[index]) != "missing"}
        is_unlabelled = not row[0] and bool(self._lower[-1][0])
        has_label = 0 not in self._kinds and bool(row[0])

        def is_unit(index: int, cell: str) -> bool:
            is_word = kind_of(cell) == "text" and not re.search(r"(^|\s)\d", cell)
            is_likely = index not in self._binary and (_UNIT.fullmatch(cell) or (len(cells) > 1 and not has_label))
            return cell[0] in "([" or (is_word and bool(is_unlabelled or is_likely))

        return bool(cells) and all(is_unit(*each) for each in cells.items())

    def _after(self, place: int) -> Row:
        return next(row for other, row in self._rows.items() if other > place)

    def _has_values(self, row: Row) -> bool:
        return any(kind_of(cell) in (*NUMERIC, "flag") or tidy(cell) in self._values for cell in row if cell)

    def _is_words(self, row: Row) -> bool:
        if not self._kinds or len(row) == 1:  # a header's words are not among the answers
            others = (other for other in self._rows.values() if other is not row)
            if any(
                tidy(mine) == tidy(theirs) != "" for other in others for mine, theirs in zip(row, other, strict=True)
            ):
                return False
        if not self._kinds:
            return not self._has_values(row)
        kinds = [
            (kind_of(row[index]), usual) for index, usual in self._kinds.items() if tidy(row[index]) not in self._values
        ]
        words = sum(kind in ("text", "flag", "measure") and kind != usual for kind, usual in kinds)
        values = sum(kind != "missing" for kind, _ in kinds) - words
        return 0 < words >= values or (counts_up(row) and len(self._binary) >= max(len(self._kinds) - 1, 2))


def _spread(row: Row) -> int:
    return sum(map(bool, row))
