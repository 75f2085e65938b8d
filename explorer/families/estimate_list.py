"""A list of earlier studies that each give an estimate, with its standard error or its 95% confidence interval."""

import re
from dataclasses import dataclass

from explorer.base.formatting import exact, number, quoted
from explorer.base.keys import decimal
from explorer.families.study_list import YEAR, EstimatedStudy, Study, StudyList, as_name
from explorer.stats.estimates import is_off_centre, se_of

_FIGURE = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_NAME = r"(?:(.*?)[\s:,;]+)??"
_MEASURE = r"(?:(?:a?[hor]r|irr|s?md)[\s=]+)?"
_ENDS = rf"({_FIGURE})\s*(?:to|[-,;:])\s*({_FIGURE})"
_CI = r"95\s*%[a-z\s:,=]*"
_REMARK = r"(?:[\s,;]+(?:p\s*[=<>]\s*[0-9.]+|[0-9.]+\s*%))?"  # a p-value or a forest plot's weight, which is not needed
# "Leeds 2019: 0.76 (95% CI 0.63 to 0.90)"
_WITH_INTERVAL = re.compile(
    rf"{_NAME}{_MEASURE}({_FIGURE})\s*[(\[]\s*(?:{_CI})?{_ENDS}\s*[)\]]{_REMARK}", re.IGNORECASE
)
# "HR 0.76; 95% CI, 0.63 to 0.90; P=0.003"
_WITH_NAMED_INTERVAL = re.compile(rf"{_NAME}{_MEASURE}({_FIGURE})[\s,;]+{_CI}{_ENDS}{_REMARK}", re.IGNORECASE)
# "Leeds 2019: -2.1 (SE 0.8)"
_WITH_SE = re.compile(rf"{_NAME}({_FIGURE})[\s,;(]+se[\s:=]*({_FIGURE})\s*\)?", re.IGNORECASE)
_OUTSIDE_BRACKETS = re.compile(r"[,;](?![^(\[]*[)\]])")
_HEADINGS = (
    r"estimates?|effect([ _.]?size)?|difference|md|smd|ratio|hr|or|rr|yi?|te",
    r"se|sei|sete|std[ _.]*err(or)?|standard[ _.]error|(95\s*%\s*)?(ci|interval)|.*(low|lcl|lb).*(up|high|ucl|ub).*",
)


@dataclass(frozen=True, eq=False)
class EstimateList(StudyList):
    """As in `28:15,Leeds:0.76(0.63:0.9)`, or one to a line. A study's `size` is its standard error."""

    headings: tuple[str, str] = _HEADINGS
    is_ratio: bool = False

    @property
    def pattern(self) -> str:
        se = "SE of its logarithm" if self.is_ratio else "SE"
        return f"estimate : {se}, or estimate (low to high) with a 95% interval"

    def figures(self, study: Study, between: str) -> str:
        if not isinstance(study, EstimatedStudy):
            point = ".0" if YEAR.fullmatch(exact(study.result)) else ""  # so that it is not read back as a year
            return f"{exact(study.result)}{point}{between}{exact(study.size)}"
        low, high = map(exact, study.interval)
        return f"{exact(study.result)}({low}:{high})" if between == ":" else f"{exact(study.result)} ({low} to {high})"

    def _in_one_line(self, line: str) -> list[str]:
        pieces = [piece.strip() for piece in _OUTSIDE_BRACKETS.split(line) if piece.strip()]
        return pieces if all(re.search(r"[:(\[]", piece) for piece in pieces) else [line]

    def _is_heading(self, line: str) -> bool:
        return super()._is_heading(re.sub(r"95\s*%", "", line))

    @property
    def _other_tables(self) -> str:
        return "Keep only the columns for a name, the estimate, and its SE or the ends of its 95% interval"

    def _study(self, place: int, line: str) -> Study:
        name, figures = self._split(re.sub("[−–—]", "-", line).replace("·", "."))
        if len(figures) not in (2, 3):
            raise self._error(
                f"study {place} must be {self.pattern}, after any name, not {quoted(line)}. {self._advice(line)}"
            )
        if len(figures) == 2:
            return self._checked(place, line, name, figures)
        estimate, low, high = map(decimal, figures)
        if not (self.columns[0].permits(low) and low <= estimate <= high and low < high):
            raise self._error(f"the estimate of study {place} must lie within its interval, unlike in {quoted(line)}")
        se = se_of((low, high), self.is_ratio)
        study = self._checked(place, line, name, [figures[0], exact(se)])
        if is_off_centre(estimate, (low, high), self.is_ratio):
            raise self._error(
                f"the estimate in {quoted(line)} is far from the middle of its interval. Is a figure mistyped? If "
                f"not, write {exact(estimate)} : {number(se, 3)}, which takes the SE from the interval's width"
            )
        return EstimatedStudy(study.result, study.size, study.name, (low, high))

    def _advice(self, line: str) -> str:
        if "±" in line:
            return "What follows ± may be an SE, an SD or half an interval. If it is the SE, write “SE” in place of ±"
        return "Write figures with no comma in them" if re.search("[0-9],[0-9]", line) else self._other_tables

    def _split(self, line: str) -> tuple[str, list[str]]:
        """Return the name and the figures. There are none if the line cannot be read."""
        if len(line) > self.LONGEST_LINE:
            return "", []
        if said := _WITH_INTERVAL.fullmatch(line) or _WITH_NAMED_INTERVAL.fullmatch(line) or _WITH_SE.fullmatch(line):
            name, *figures = said.groups("")
            return name, figures
        cells = self._cells(line)
        figures = []
        while cells and re.fullmatch(_FIGURE, cells[-1], re.IGNORECASE):
            figures.insert(0, cells.pop())
        if len(figures) == 2 and YEAR.fullmatch(figures[0]):
            raise self._error(
                f"{quoted(line)} seems to be a year and an estimate with no SE. If {figures[0]} is the estimate, "
                f"write it as {figures[0]}.0"
            )
        if len(figures) > 2 and YEAR.fullmatch(figures[0]):
            year, low, high = map(decimal, figures[:3])
            if len(figures) == 3 and low <= year <= high:
                raise self._error(
                    f"{quoted(line)} could be a year with an estimate and its SE, or an estimate with its interval. "
                    "Put the interval in brackets, or a word before the year"
                )
            cells.append(figures.pop(0))
        name = " ".join(cells)
        return name, figures if as_name(name) or not name else []

    @staticmethod
    def _cells(line: str) -> list[str]:
        if re.search("[0-9],[0-9]", line) and (re.search("[\t;: ]", line.split(",")[-2]) or "." not in line):
            return []  # Those commas may be decimal marks.
        between = r"[\t;,:]" if re.search(r"[\t;,:]", line) else " "
        return [cell.strip() for cell in re.split(between, line) if cell.strip()]
