"""What the server's worker processes run. It is outside `web`, so they need not import Shiny."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer import exports, link
from explorer import settings as s
from explorer.charts import svg
from explorer.charts.axis import Steady
from explorer.charts.chart import Bars, Chart
from explorer.charts.density import Curve, density_lines, value_axis
from explorer.datafiles.choices import Choices
from explorer.datafiles.load import FIRST_ROWS, Loading
from explorer.datafiles.roles import Roles
from explorer.errors import InputError
from explorer.formatting import capitalised, exact
from explorer.keys import Key
from explorer.scenario import Scenario
from explorer.views import wording

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 200


@dataclass
class Preview:
    """How far a file got. With a `link`, it was read."""

    records: str
    subject: str  # what draws would be of
    known: tuple[str, str] | None  # the label and text of the family's known value
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    names: list[str] = field(default_factory=list)
    cells: list[list[str]] = field(default_factory=list)
    roles: Roles = field(default_factory=lambda: Roles(()))
    problem: str = ""
    said: str = ""
    chart: str = ""
    link: str = ""
    rows: list[list[float]] = field(default_factory=list)


def export(url: str, format: str) -> tuple[str, bytes]:
    scenario = link.parse(url)
    return scenario.family.name, exports.export(scenario, format, url.partition("?")[0])


def preview(raw: bytes, query: str, choices: Choices, known: str = "") -> Preview:
    """`known` is typed in the dialog, since the totals may depend on it."""
    current = link.read(query).scenario
    family, key = current.family, current.family.known_key
    kept: tuple[Key[Any], ...] = (s.NAME, s.RESULTS, s.SIZES, s.ASK)
    blank = link.changed(link.start(family.name), {each.name: current[each] for each in kept if each in current})
    known = known or (exact(current[key]) if key else "")
    shown = Preview("draws" if choices.draws else family.records, blank.asked_name, (key.label, known) if key else None)
    loading = Loading()
    try:
        blank = link.edit(blank, {key.name: known} if key else {}).strict()
        loaded = loading.run(raw, blank, choices)
    except InputError as error:
        shown.problem = str(error)
    else:
        shown.said, shown.link = capitalised(loading.said), link.write(loaded)
        if choices.draws:
            shown.chart = svg.draw(_fit_chart(loaded, loading.values), 740, 230)
        else:
            shown.rows = np.column_stack((loading.values[:FIRST_ROWS], loading.sizes[:FIRST_ROWS])).tolist()
    shown.sheets = loading.sheets
    if table := loading.table:
        shown.sheet, shown.roles = table.source.name, loading.roles or shown.roles
        shown.names = [name[:40] or f"Column {place}" for place, name in enumerate(table.names[:_PREVIEW_COLUMNS], 1)]
        shown.cells = [
            [exact(cell) if isinstance(cell, float) else str(cell)[:40] for cell in row[:_PREVIEW_COLUMNS]]
            for row in table.sample[:_PREVIEW_ROWS]
        ]
    return shown


def _fit_chart(scenario: Scenario, draws: np.ndarray) -> Chart:
    steady = Steady()
    x = value_axis(wording.axis_title(scenario), [scenario.prior], steady, zoomed=True)
    edges = np.linspace(x.low, x.high, int(np.clip(2 * len(draws) ** 0.4, 8, 60)))
    heights = np.histogram(draws, edges)[0] / len(draws) / (edges[1] - edges[0])
    lines, y = density_lines([Curve(scenario.prior, "prior", label="Fit")], x, steady, heights.max())
    return Chart(
        f"Histogram of the values, with the fit {scenario.prior}", x, y, [Bars(edges, heights, "likelihood"), *lines]
    )
