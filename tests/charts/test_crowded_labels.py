"""Names stay apart where the lines lie on top of each other."""

from itertools import combinations

import numpy as np
import pytest

from explorer.charts.axis import CHARACTER, Axis
from explorer.charts.chart import Chart, Dot, Line, Rule
from explorer.charts.labels import place


@pytest.mark.parametrize("level", [0, 0.5, 0.92])
def test_on_a_phone(level):
    x = np.linspace(0, 1, 25)
    marks = [Line(x, level + 0 * x, "one", "solid", f"{name} plus usual care's prior") for name in ("Drug", "Placebo")]
    marks += Rule(level, "ink", "Certainty", horizontal=True), Dot(0.5, level, "ink", "Planned")
    labels = place(Chart("", Axis("x", 0, 1), Axis("y", 0, 1), marks), 310, 175)
    assert len(labels) == 4
    for a, b in combinations(labels, 2):
        assert abs(a.y - b.y) >= 16 or abs(a.x - b.x) >= CHARACTER * len(a.text + b.text) / 2
