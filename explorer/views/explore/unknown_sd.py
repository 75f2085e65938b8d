"""What Explore adds where the SD is unknown: its own curves, the joint contours, and the next observation."""

from operator import attrgetter

import numpy as np

from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Mark, Stroke
from explorer.charts.density import Curve, density_lines
from explorer.charts.steady import Steady
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.summary import summarise
from explorer.views import wording
from explorer.views.contours import contours, name_tag
from explorer.views.sheet import Row, Table

NOTE = "The contours hold about 50%, 80% and 95% of each joint distribution. A larger SD leaves the mean less sure."
_SHARES = 1 / (1 + np.exp(-np.linspace(-7, 7, 45)))
_UP = np.linspace(0.02, 1, 40)
_STROKES: dict[str, tuple[Stroke, Stroke]] = {"prior": ("solid", "thin"), "posterior": ("dashed", "thin-dashed")}


def charts(beliefs: dict[str, Distribution], x: Axis, steady: Steady) -> list[Chart]:
    """`beliefs` are the proper ones among the prior and the posterior that is shown."""
    if not beliefs:
        return []
    sds = {name: Joint(belief).sd for name, belief in beliefs.items()}
    # A weak prior's tail would squeeze the posterior into a corner.
    reach = [min(float(sd.quantile(0.999)), 2.5 * float(sd.quantile(0.5)), 10 * max(sd.modes)) for sd in sds.values()]
    sd_axis = steady.axis("SD of one measurement, σ", 0, max(reach))
    curves = [Curve(sd, name, _STROKES[name][0], name.capitalize()) for name, sd in sds.items()]
    lines, height = density_lines(curves, sd_axis, steady, name="SD")
    marks: list[Mark] = []
    for name, belief in beliefs.items():
        across, up = (np.unique(each.quantile(_SHARES).clip(-1e100, 1e100)) for each in (belief, sds[name]))
        if min(len(across), len(up)) < len(_SHARES):
            continue  # it is beyond floating point
        across, up = np.union1d(across, np.linspace(x.low, x.high, 60)), np.union1d(up, sd_axis.high * _UP)
        rings = contours(across, up, Joint(belief).density(across, up), name, _STROKES[name][1])
        marks += *rings, *name_tag(rings, x, sd_axis, name.capitalize())
    up_axis = Axis("SD, σ", sd_axis.low, sd_axis.high)
    return [
        Chart(f"Chart of the SD's {' and '.join(beliefs)}", sd_axis, height, lines),
        Chart(f"Contours of the joint {' and '.join(beliefs)} of the mean and the SD", x, up_axis, marks),
    ]


def table(scenario: Scenario, beliefs: dict[str, Distribution]) -> list[Table]:
    rows = []
    for what, side in (("SD", attrgetter("sd")), ("Next observation", attrgetter("next_observation"))):
        for name, belief in beliefs.items():
            summary = summarise(side(Joint(belief)), scenario[k.MASS], scenario[k.INTERVAL])
            rows.append(Row([f"{what}, {name}", *wording.summary_cells(summary)], name))
    headings = ["Quantity", "Mean", "SD", "Mode", "Median", wording.interval_heading(scenario)]
    return [Table("The SD, and the next observation", headings, rows)] if rows else []
