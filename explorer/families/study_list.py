"""A list of earlier studies, as a link holds it or as someone types or pastes it."""

import re
from dataclasses import dataclass
from typing import ClassVar

from explorer.base.errors import InputError
from explorer.base.formatting import exact, quoted
from explorer.base.keys import DECIMAL, Key, Number, Text, decimal

MOST_STUDIES = 100
TOTAL = re.compile(r"(sub|grand )?totals?|sum|overall|pooled|combined|all( \w+)?", re.IGNORECASE)
_NAME = Text("", "A study's name", "", 40)
YEAR = re.compile("(18|19|20)[0-9]{2}")
_LOOSE_DASHES = re.compile("( [-−–])+$")
_FIGURE = r"[-+−–]?[0-9.][0-9.,]*(?:e[-+]?[0-9]+)?"
# "Leeds 2019: 14 out of 60 patients (23%)"
_SAID = re.compile(
    rf"(?:(.*?)[\s:,;]+)??({_FIGURE})(?:\s*[:/]\s*|(?: [^\W\d]+)?? (?:out of|of|in) )({_FIGURE})"
    r"(?: [^\d(]+)?(?:\s*\([0-9., ]+%\))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Study:
    result: float
    size: float
    name: str = ""


@dataclass(frozen=True)
class EstimatedStudy(Study):
    """An estimate whose standard error, in `size`, was worked out from its interval."""

    interval: tuple[float, float] = (0.0, 0.0)


Studies = tuple[Study, ...]


def as_name(text: str) -> str:
    """Without what parts the studies in a link. Any number but a year could be a figure, so it is no name."""
    name = _LOOSE_DASHES.sub("", " ".join(re.sub("[:;,/]", " ", text).split()))
    name = name if len(name) <= _NAME.longest else name[: _NAME.longest - 1] + "…"
    is_word = any(map(str.isalpha, name)) and not DECIMAL.fullmatch(name)
    return _NAME.read(name) if is_word or YEAR.fullmatch(name) else ""


@dataclass(frozen=True, eq=False)
class StudyList(Key[Studies]):
    """As in `23:107,Leeds:12:44`, or one to a line. `headings` match the usual names of the two columns."""

    columns: tuple[Number, Number]
    headings: tuple[str, str]

    LONGEST_LINE: ClassVar[int] = 200

    @property
    def pattern(self) -> str:
        return " : ".join(column.label.lower() for column in self.columns)

    def read(self, text: str) -> Studies:
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if len(lines) == 1:
            lines = self._in_one_line(lines[0])
        if lines[1:] and self._is_heading(lines[0]):
            self._check_headings(lines.pop(0))
        if len(lines) > MOST_STUDIES:
            raise self._error(f"the limit is {MOST_STUDIES} studies, and there are {len(lines):,}")
        return tuple(self._study(place, line) for place, line in enumerate(lines, 1))

    def write(self, value: Studies) -> str:
        return ",".join(f"{study.name}:{self.figures(study, ':')}".removeprefix(":") for study in value)

    def as_lines(self, value: Studies) -> str:
        """Return the studies as a box shows them."""
        return "\n".join(f"{study.name}, {self.figures(study, ' : ')}".removeprefix(", ") for study in value)

    def figures(self, study: Study, between: str) -> str:
        return f"{exact(study.result)}{between}{exact(study.size)}"

    def _in_one_line(self, line: str) -> list[str]:
        if len(re.findall("[:/]", line)) < 2:
            return [line]
        return [piece.strip() for piece in re.split("[,;]", line) if piece.strip()]

    def _is_heading(self, line: str) -> bool:
        return not re.search("[0-9]", line)

    @property
    def _other_tables(self) -> str:
        return "A table with other columns can be pasted under “Load them from a file”"

    def _check_headings(self, line: str) -> None:
        """The columns may be others, or the other way round."""
        if not re.search(r"(^|\W)({})\W+({})\W*$".format(*self.headings), line[: self.LONGEST_LINE], re.IGNORECASE):
            raise self._error(
                f"the headings {quoted(line)} may not mean {self.pattern}. If they do, delete them. "
                + self._other_tables
            )

    def _study(self, place: int, line: str) -> Study:
        name, *cells = self._parts(line)
        cells = [re.sub("[−–]", "-", cell) for cell in cells]
        comma = ". Write figures with no comma in them, as 1070 or 5.2" * bool(re.search("[0-9],[0-9]", line))
        if len(cells) != 2 or (name and not as_name(name)):
            hint = comma or f". {self._other_tables}"
            raise self._error(f"study {place} must be {self.pattern}, after any name, not {quoted(line)}{hint}")
        return self._checked(place, line, name, cells, comma)

    def _checked(self, place: int, line: str, name: str, cells: list[str], hint: str = "") -> Study:
        if _LOOSE_DASHES.search(name) and self.columns[0].permits(-1):
            raise self._error(f"the dash in {quoted(line)} may be a minus sign. Join it to the figure, or delete it")
        if TOTAL.fullmatch(as_name(name)):
            raise self._error(f"{quoted(line)} seems to add up the others. Delete it, or rename it")
        for column, cell in zip(self.columns, cells, strict=True):
            if not column.permits(decimal(cell)):
                fault = f"“{column.label}” of study {place} must be {column.allowed}, not {quoted(cell)}"
                raise self._error(fault + hint)
        return Study(decimal(cells[0]), decimal(cells[1]), as_name(name))

    def _parts(self, line: str) -> list[str]:
        """The name, and then what stands for the figures."""
        if len(line) > self.LONGEST_LINE:
            return [""]
        if said := _SAID.fullmatch(line):
            return list(said.groups(""))
        cells = [cell.strip() for cell in re.split("[\t;]" if re.search("[\t;]", line) else ",", line) if cell.strip()]
        if len(cells) == 1:  # between spaces, a name's own number could not be told from a figure
            words = line.split()
            return words if len(words) == 3 and YEAR.fullmatch(words[0]) else ["", *words]
        if re.fullmatch(r"[-−–]?[0-9]+,[0-9]+", line) and not self.columns[0].whole:  # one mean with a decimal comma
            return [""]
        has_further_figure = any(DECIMAL.fullmatch(cell) and not YEAR.fullmatch(cell) for cell in cells[:-2])
        return [""] if has_further_figure else [" ".join(cells[:-2]), *cells[-2:]]

    def _error(self, fault: str) -> InputError:
        return InputError(f"{self.subject}: {fault}.", self.name)
