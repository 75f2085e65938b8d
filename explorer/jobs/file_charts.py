"""The small charts of the file dialog, which show a wrong reading before it is used."""

import numpy as np

from explorer.base.formatting import capitalised, number
from explorer.charts import svg
from explorer.charts.axis import Axis
from explorer.charts.chart import Bars, Chart, Dot, Mark
from explorer.charts.density import Curve, density_lines, value_axis
from explorer.charts.steady import Steady
from explorer.datafiles.load import Loading
from explorer.scenario.scenario import Scenario
from explorer.stats.numerics.arrays import Array
from explorer.views import wording

_WIDTH, _HEIGHT = 360, 150
_MOST_DOTS = 300
_LARGEST = 1e15
_SINGLE = {"outcomes": "Successes", "counts": "Count", "measurements": "Value", "waits": "Time", "draws": "Draw"}
_PER_SIZE = {"outcomes": "Proportion", "counts": "Rate"}


def rows_chart(loading: Loading) -> str:
    """Draw each row's value against its number in the file, or return nothing if no number has been read."""
    table = loading.table
    title = _SINGLE[loading.records]
    if loading.summary:
        found = loading.observations
        rows, values, groups = table.rows[found.places], found.values, loading.groups[found.places]
        if loading.records in _PER_SIZE and (found.sizes != 1).any():
            title, values = _PER_SIZE[loading.records], values / found.sizes
    elif read := [table.numbers[column.index] for column in table.having("columns") if column.index in table.numbers]:
        rows, values = np.tile(table.rows, len(read)), np.concatenate(read)
        rows, values = rows[abs(values) <= _LARGEST], values[abs(values) <= _LARGEST]
        groups = np.zeros(len(rows), int)
    else:
        return ""
    return svg.draw(_dots(title, rows + 1, values, groups), _WIDTH, _HEIGHT) if len(rows) else ""


def _dots(title: str, rows: np.ndarray, values: Array, groups: np.ndarray) -> Chart:
    extremes = dict.fromkeys((int(values.argmin()), int(values.argmax())))
    labels = {place: f"row {rows[place]}: {number(values[place])}" for place in extremes}
    spaced = np.unique(np.linspace(0, len(rows) - 1, _MOST_DOTS).astype(int)).tolist()
    colours = ("one", "two") if groups.any() else ("likelihood",)
    dots: list[Mark] = [
        Dot(rows[place], values[place], colours[groups[place]], labels.get(place, ""))
        for place in (*(place for place in spaced if place not in labels), *labels)
    ]
    across = 0.5 + (rows.max() - rows.min()) / 20
    x = Axis("Row of the file", rows.min() - across, rows.max() + across, whole=True)
    # The margin leaves room for the labels, and gives a height to values that are all the same.
    margin = 0.3 * (np.ptp(values) or abs(values[0]) or 1)
    ends = tuple((values[place], number(values[place], 3)) for place in extremes)
    y = Axis(title, values.min() - margin, values.max() + margin, named_ticks=ends)
    return Chart(f"{capitalised(title)} in each row. The extremes are {' and '.join(labels.values())}.", x, y, dots)


def draws_chart(scenario: Scenario, draws: Array) -> str:
    """Draw a histogram of the draws, with the prior that was fitted to them."""
    prior = scenario.group.prior
    steady = Steady()
    x = value_axis(wording.axis_title(scenario), [prior], scenario.model.support, steady, zoomed=True)
    edges = np.linspace(x.low, x.high, int(np.clip(2 * len(draws) ** 0.4, 8, 60)))
    heights = np.histogram(draws, edges)[0] / len(draws) / (edges[1] - edges[0])
    lines, y = density_lines([Curve(prior, "prior", label="Fit")], x, steady, heights.max())
    marks: list[Mark] = [Bars(edges, heights, "likelihood"), *lines]
    return svg.draw(Chart(f"Histogram of the values, with the fit {prior}", x, y, marks), _WIDTH, _HEIGHT)
