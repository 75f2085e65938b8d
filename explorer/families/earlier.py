"""The keys that state a prior by the earlier studies that it comes from."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.keys import NOT_GIVEN, Number
from explorer.base.row_keys import NumberRows, Rows
from explorer.families.data_keys import DataKeys
from explorer.families.form import Form
from explorer.families.study_list import Studies, StudyList
from explorer.stats.historical import Historical
from explorer.stats.meta_analysis import Link

PEOPLE = "n|size|sample[ _.]?size|total|patients|subjects|participants"


@dataclass(frozen=True, eq=False)
class EarlierStudies:
    """With the defaults. For a model with a known SD, the heterogeneity's is in units of that."""

    data: DataKeys
    link: Link
    heterogeneity: float
    overall: tuple[float, float]
    headings: tuple[str, str]  # patterns for the usual names of a table's results and sizes
    compared: str = ""  # what the link turns ratios of into differences

    @cached_property
    def keys(self) -> tuple[StudyList, Number, Rows]:
        size, reach = self.data.size, 50 if self.compared else 1e15
        columns = self.data.result, replace(size, low=max(size.low, size.whole), or_zero=False)
        mean, sd = Number("mean", "Its mean", 0, -reach, reach), Number("sd", "Its SD", 1, 1 / reach**2, reach)
        return (
            StudyList("studies", "Earlier studies", (), columns, self.headings),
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
            takes_sigma=True,
        )

    def usual_heterogeneity(self, sigma: float) -> float:
        return self.heterogeneity * (sigma or 1)

    def analysis(self, studies: Studies, heterogeneity: float, overall: NumberRows, sigma: float) -> Historical:
        if not studies:
            raise InputError(
                f"A prior from earlier studies needs the studies, each as {self.keys[0].pattern}.", "studies"
            )
        spread = self.usual_heterogeneity(sigma) if math.isnan(heterogeneity) else heterogeneity
        figures = tuple((each.result, each.size) for each in studies)
        return _analysis(self, figures, spread, overall[0] if overall else self.overall, sigma)


@lru_cache(maxsize=128)  # dragging the data must not fit the prior again
def _analysis(
    earlier: EarlierStudies, studies: NumberRows, heterogeneity: float, overall: tuple[float, float], sigma: float
) -> Historical:
    for place, (result, size) in enumerate(studies, 1):
        if earlier.data.nested and result > size:
            names = earlier.data.result.name, earlier.data.size.name
            raise InputError(f"Study {place} has more {names[0]} ({result:g}) than {names[1]} ({size:g}).", "studies")
    return Historical(earlier.link, studies, heterogeneity, overall, sigma)
