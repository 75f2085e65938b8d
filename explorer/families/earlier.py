"""The keys that state a prior by the earlier studies that it comes from."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.base.keys import DECIMAL, NOT_GIVEN, Number
from explorer.base.row_keys import Cells, NumberRows, Rows
from explorer.families.data_keys import DataKeys
from explorer.families.form import Form
from explorer.stats.historical import Historical
from explorer.stats.meta_analysis import Link

MOST_STUDIES = 100


class StudyRows(Rows):
    """They may also come one to a line, as typed or pasted, with a name in front and headings above."""

    def cells(self, text: str) -> Cells:
        lines = [line for line in text.replace("−", "-").splitlines() if line.strip()]
        if len(lines) == 1 and re.search("[:/]", text):
            lines = [piece for piece in re.split("[,;]", lines[0]) if piece.strip()]
        return [_figures(line) for line in lines[bool(lines[1:]) and not re.search("[0-9]", lines[0]) :]]

    def _outside(self, place: int, column: Number, cell: str) -> InputError:
        wrong = f"“{column.label}” of study {place + 1} must be {column.allowed}, not {quoted(cell)}"
        return InputError(f"{self.subject}: {wrong}.", self.name)

    def _misshapen(self, place: int, text: str) -> InputError:
        given = quoted(" ".join(self.cells(text)[place]))
        return InputError(f"{self.subject}: study {place + 1} must be {self.pattern}, not {given}.", self.name)

    def _too_many(self, count: int, text: str) -> InputError:
        return InputError(f"{self.subject}: the limit is {self.most} studies, and there are {count:,}.", self.name)


def _figures(line: str) -> list[str]:
    """What follows the name. A comma parts them only if nothing else does, since it may be within a number."""
    parting = "[\t;]" if re.search("[\t;]", line) else r"\s*(?:[:/]|\b(?:of|in)\b)\s*|,?\s+"
    cells = [cell.strip() for cell in re.split(parting, line.strip()) if cell.strip()]
    cells = cells[0].split(",") if len(cells) == 1 else cells
    while len(cells) > 2 and not DECIMAL.fullmatch(cells[0]):
        del cells[0]
    return cells


@dataclass(frozen=True, eq=False)
class EarlierStudies:
    """With the defaults. For a model with a known SD, the heterogeneity's is in units of that."""

    data: DataKeys
    link: Link
    heterogeneity: float
    overall: tuple[float, float]
    compared: str = ""  # what the link turns ratios of into differences

    @cached_property
    def keys(self) -> tuple[StudyRows, Number, Rows]:
        size, reach = self.data.size, 50 if self.compared else 1e15
        columns = self.data.result, replace(size, low=max(size.low, size.whole), or_zero=False)
        mean, sd = Number("mean", "Its mean", 0, -reach, reach), Number("sd", "Its SD", 1, 1 / reach**2, reach)
        return (
            StudyRows("studies", "Earlier studies", (), columns, MOST_STUDIES),
            Number("heterogeneity", "Heterogeneity", NOT_GIVEN, 1e-15, 10 if self.compared else 1e15, or_zero=True),
            Rows("overall", "The overall mean's prior", (), (mean, sd), 1),
        )

    @cached_property
    def form(self) -> Form:
        return Form(
            "studies",
            "Earlier studies",
            self.keys,
            lambda *values: self.analysis(*values).prior,
            takes_known=True,
        )

    def usual_heterogeneity(self, known: float) -> float:
        return self.heterogeneity * (known or 1)

    def analysis(self, studies: NumberRows, heterogeneity: float, overall: NumberRows, known: float) -> Historical:
        if not studies:
            raise InputError(
                f"A prior from earlier studies needs the studies, each as {self.keys[0].pattern}.", "studies"
            )
        spread = self.usual_heterogeneity(known) if math.isnan(heterogeneity) else heterogeneity
        return _analysis(self, studies, spread, overall[0] if overall else self.overall, known)


@lru_cache(maxsize=128)  # dragging the data must not fit the prior again
def _analysis(
    earlier: EarlierStudies, studies: NumberRows, heterogeneity: float, overall: tuple[float, float], known: float
) -> Historical:
    for place, (result, size) in enumerate(studies, 1):
        if earlier.data.nested and result > size:
            names = earlier.data.result.name, earlier.data.size.name
            raise InputError(f"Study {place} has more {names[0]} ({result:g}) than {names[1]} ({size:g}).", "studies")
    return Historical(earlier.link, studies, heterogeneity, overall, known)
