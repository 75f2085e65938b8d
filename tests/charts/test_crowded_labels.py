"""Names stay apart where the lines lie on top of each other."""

from itertools import combinations

import numpy as np
import pytest

from explorer.charts.axis import CHARACTER, Axis
from explorer.charts.chart import Chart, Dot, Line, Rule
from explorer.charts.labels import place
from tests.pages import Page


@pytest.mark.parametrize("level", [0, 0.5, 0.92])
def test_on_a_phone(level):
    x = np.linspace(0, 1, 25)
    marks = [Line(x, level + 0 * x, "one", "solid", f"{name} plus usual care's prior") for name in ("Drug", "Placebo")]
    marks += Rule(level, "ink", "Certainty", horizontal=True), Dot(0.5, level, "ink", "Planned")
    labels = place(Chart("", Axis("x", 0, 1), Axis("y", 0, 1), marks), 310, 175)
    assert len(labels) == 4
    assert_apart(labels)


def test_pins_give_way_on_a_phone_and_are_named_in_full_on_a_laptop():
    names = ["Sceptical regulator", "Hopeful sponsor", "Enthusiastic clinician", "Reference prior", "Earlier trial"]
    query = f"pins=1:2:8;1:5:5;1:8:2;1:1:1;1:20:30&pin_names={';'.join(names)}&successes=7&trials=20&posterior=1"
    [chart] = Page(query).painter._sheet.charts
    small, large = place(chart, 310, 175), place(chart, 930, 350)
    assert {"Prior", "Likelihood", "Posterior", "Earlier trial", "posterior"} <= {label.text for label in small}
    assert {*names, *(f"{name} posterior" for name in names)} <= {label.text for label in large}
    assert_apart([label for label in small if label.text != "mean"])


def assert_apart(labels):
    for a, b in combinations(labels, 2):
        assert abs(a.y - b.y) >= 16 or abs(a.x - b.x) >= CHARACTER * len(a.text + b.text) / 2
