from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.charts import labels, svg
from explorer.charts.axis import CHARACTER
from explorer.charts.chart import Dot, Line
from explorer.charts.steady import Steady
from explorer.scenario import link
from explorer.views.explore import EXPLORE
from tests.pages import Page


def chart_of(query, steady=None):
    return EXPLORE.sheet(link.parse(query + "&posterior=1"), steady or Steady()).charts[0]


def line(chart, colour):
    return next(mark for mark in chart.marks if isinstance(mark, Line) and mark.colour == colour)


def test_the_range_covers_all_three_curves():
    chart = chart_of("app=gamma&shape=100&rate=20&count=39&units=6")
    assert chart.x.low <= 3.59606987475 and chart.x.high >= 10.403268668


@pytest.mark.parametrize(
    ("query", "peer"),
    [
        ("successes=300000&trials=1000000", stats.beta(300001, 700001)),
        ("successes=300000&trials=1000000&zoom=likelihood", stats.beta(300001, 700001)),
        ("successes=2&trials=1000000000", stats.beta(3, 999999999)),
        ("successes=3&trials=5", stats.beta(4, 3)),
        ("app=gamma&count=1000000&units=400000", stats.gamma(1000001, scale=1 / 400000)),
        ("app=precision&n=9&sum_squares=4&scale=variance", stats.invgamma(3.5, scale=2)),
    ],
)
def test_a_peak_is_smooth_and_at_true_height(query, peer):
    chart = chart_of(query)
    drawn = line(chart, "likelihood")
    x = peer.ppf(np.linspace(1e-4, 0.96, 3000))
    x = x[(x >= chart.x.low) & (x <= chart.x.high)]
    assert peer.pdf(x).max() < chart.y.high
    assert np.interp(x, drawn.x, drawn.y) == approx(peer.pdf(x), abs=peer.pdf(x).max() / 150)
    [dot] = (mark for mark in chart.marks if isinstance(mark, Dot))
    assert dot.y == approx(peer.pdf(x).max(), rel=1e-4)


def test_zooming_fills_the_axis_with_the_peak():
    chart = chart_of("successes=300000&trials=1000000&zoom=posterior")
    assert 0.29 < chart.x.low < 0.3 < chart.x.high < 0.31


def test_infinite_ends_do_not_flatten_the_rest():
    chart = chart_of("alpha=0.1&beta=0.1&successes=3&trials=5")
    assert line(chart, "posterior").y.max() > chart.y.high / 2


def test_an_improper_prior_shows_its_shape():
    drawn = line(chart_of("alpha=0&beta=0"), "prior")
    ratio = np.interp([0.1, 0.5], drawn.x, drawn.y)
    assert (drawn.label, ratio[0] / ratio[1]) == ("Prior (improper)", approx(0.25 / 0.09, rel=1e-3))


def test_the_likelihood_is_broad_and_beneath_a_curve_that_lies_on_it():
    lines = [mark for mark in chart_of("alpha=1&beta=1&successes=3&trials=5").marks if isinstance(mark, Line)]
    assert [(mark.colour, mark.stroke) for mark in lines] == [
        ("likelihood", "broad"),
        ("prior", "solid"),
        ("posterior", "dashed"),
    ]


def test_axes_hold_still_in_a_drag_until_a_curve_would_leave():
    steady = Steady(dragging=True)
    first = chart_of("app=gamma&shape=9&rate=1", steady)
    assert chart_of("app=gamma&shape=9&rate=1.1", steady).x == first.x
    assert chart_of("app=gamma&shape=9&rate=2.5", steady).x == first.x
    assert chart_of("app=gamma&shape=9&rate=0.5", steady).x.high >= stats.gamma.ppf(0.999, 9, scale=2)


def test_names_of_coinciding_curves_do_not_overlap():
    placed = labels.place(chart_of("alpha=1&beta=1&successes=3&trials=5"), 320, 170)
    assert len(placed) == 5  # with the two means
    for a, b in combinations(placed, 2):
        assert abs(a.y - b.y) >= 16 or abs(a.x - b.x) >= (len(a.text) + len(b.text)) * CHARACTER / 2


def test_the_read_out_gives_exact_values():
    text = svg.read_out(chart_of("alpha=2&beta=2"), 1071, 400, (53 + 250) / 1071)
    assert ">0.25<" in text and "Prior: 1.125" in text


def test_chinese_names_get_twice_the_room():
    chart = chart_of("pins=1:30:30;1:30:30&pin_names=乐观的先验分布;悲观的先验分布")
    first, second = (label for label in labels.place(chart, 320, 170) if not label.text.isascii())
    assert abs(first.y - second.y) >= 16 or abs(first.x - second.x) >= 7 * 14


def test_a_mixture_is_drawn_when_all_its_components_are_out_of_sight():
    page = Page("mixture=1:2:400,1:3:600&successes=900&trials=1000&zoom=likelihood")
    assert page.text("alerts") == "" and 'class="line prior solid"' in page.html("chart")
