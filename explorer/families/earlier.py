"""The keys that state a prior by the earlier studies that it comes from."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.keys import NOT_GIVEN, Number
from explorer.base.row_keys import NumberRows, Rows
from explorer.families.data_keys import DataKeys
from explorer.families.estimate_list import EstimateList
from explorer.families.form import Form
from explorer.families.study_list import Studies, StudyList
from explorer.stats.historical import Historical, HistoricalRatios
from explorer.stats.meta_analysis import Link

PEOPLE = "n|size|sample[ _.]?size|total|patients|subjects|participants"


@dataclass(frozen=True, eq=False)
class EarlierStudies:
    """With the defaults. For a model with a known SD, the heterogeneity's is in units of that."""

    data: DataKeys
    link: Link
    heterogeneity: float
    overall: tuple[float, float]
    headings: tuple[str, str] = ("", "")  # patterns for the usual names of a table's results and sizes
    compared: str = ""  # what the link turns ratios of into differences

    @cached_property
    def keys(self) -> tuple[StudyList, Number, Rows]:
        reach = 50 if self.compared else 1e15
        mean, sd = Number("mean", "Its mean", 0, -reach, reach), Number("sd", "Its SD", 1, 1 / reach**2, reach)
        return (
            self._list_key(),
            Number("heterogeneity", "Heterogeneity", NOT_GIVEN, 1e-15, 10 if self.compared else 1e15, or_zero=True),
            Rows("overall", "The overall mean's prior", (), (mean, sd), 1),
        )

    def _list_key(self) -> StudyList:
        size = self.data.size
        columns = self.data.result, replace(size, low=max(size.low, size.whole), or_zero=False)
        return StudyList("studies", "Earlier studies", (), columns, self.headings)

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
        """Return the convention, or NaN where it has a unit and the `sigma` that would set that is not given."""
        if self.compared:
            return self.heterogeneity
        return self.heterogeneity * sigma or NOT_GIVEN

    def analysis(self, studies: Studies, heterogeneity: float, overall: NumberRows, sigma: float) -> Historical:
        if not studies:
            raise InputError(
                f"A prior from earlier studies needs the studies, each as {self.keys[0].pattern}.", "studies"
            )
        spread = self.usual_heterogeneity(sigma) if math.isnan(heterogeneity) else heterogeneity
        if math.isnan(spread):
            raise InputError(
                "Give the heterogeneity, in the units of the estimates: it is the scale of the half-normal prior for "
                "the SD between the studies' true values.",
                "heterogeneity",
            )
        figures = tuple((each.result, each.size) for each in studies)
        return _analysis(self, figures, spread, overall[0] if overall else self.overall, sigma)

    def _historical(self, studies: NumberRows, spread: float, overall: tuple[float, float], sigma: float) -> Historical:
        for place, (result, size) in enumerate(studies, 1):
            if self.data.nested and result > size:
                results, sizes = self.data.result.name, self.data.size.name
                raise InputError(f"Study {place} has more {results} ({result:g}) than {sizes} ({size:g}).", "studies")
        return Historical(self.link, studies, spread, overall, sigma)


class EarlierEstimates(EarlierStudies):
    """Each study has its own standard error in place of a size, so no known SD is needed."""

    def _list_key(self) -> StudyList:
        columns = self.data.result, self.data.size
        return EstimateList("studies", "Earlier studies", (), columns, is_ratio=bool(self.compared))

    def _historical(self, studies: NumberRows, spread: float, overall: tuple[float, float], sigma: float) -> Historical:
        unit = sigma or studies[0][1]  # Without the SE of one participant, sizes are counted in first studies.
        sized = tuple((estimate, (unit / se) ** 2) for estimate, se in studies)
        return (HistoricalRatios if self.compared else Historical)(self.link, sized, spread, overall, unit)


@lru_cache(maxsize=128)  # Dragging the data must not fit the prior again.
def _analysis(
    earlier: EarlierStudies, studies: NumberRows, heterogeneity: float, overall: tuple[float, float], sigma: float
) -> Historical:
    return earlier._historical(studies, heterogeneity, overall, sigma)
