"""Sliders that fit the problem, a prior that can be dragged, and a page that says what it shows."""

import html
import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer import views
from explorer.charts.axis import Axis
from explorer.charts.chart import Chart, Line, Rule
from explorer.charts.labels import place
from explorer.families import FAMILIES
from tests.pages import Page


def span(page, key):
    found = re.search(rf'id="range-{key}".*?min="(.*?)" max="(.*?)" step="(.*?)"', page.html("controls"))
    return tuple(map(float, found.groups()))


def reaches(page, key, value):
    low, high, step = span(page, key)
    return low <= value <= high and (value - low) / step == approx(round((value - low) / step))


@pytest.mark.parametrize("app", ["normal", "normal-gamma"])
def test_a_means_slider_is_centred_on_the_problem(app):
    page = Page(f"app={app}").type(mean=170).type(**({"sd": 10} if app == "normal" else {"rate": 300}))
    assert all(reaches(page, key, 172) and span(page, key)[0] > 100 for key in ("mean", "sample_mean"))
    assert span(Page(page.link), "mean") == span(page, "mean")


def test_a_vague_prior_does_not_coarsen_the_datas_slider():
    assert reaches(Page("app=normal&sd=1000&sigma=8&n=9&sample_mean=170"), "sample_mean", 172)


def test_a_small_value_gets_small_steps_and_what_was_typed_on_the_way_leaves_no_trace():
    page = Page("app=gamma").type(rate=0.0002)
    fitted = span(page, "rate")
    assert fitted[2] <= 1e-5 and reaches(page, "rate", 0.0002)
    assert span(page.type(rate=1).type(rate=5000).type(rate="2e-4"), "rate") == fitted


def test_sliders_hold_still_until_a_number_is_typed():
    page = Page("app=normal&mean=170&sd=10")
    before = span(page, "mean")
    assert span(page.send(("mean", "205"), dragging=True).send().send(("posterior", "1")), "mean") == before


def dragged(page, handle, to):
    """From the handle to a value on the axis, or to its logarithm on a log axis, as the pen sends it."""
    chart = page.painter._sheet.charts[0]
    (held,) = (each for each in chart.handles if handle in each.pad)
    assert f'data-pad="{held.pad}"' in html.unescape(page.html("chart"))
    start, end = chart.x.share(held.x), chart.x.straight.share(to)
    return page.send(("do", f"stroke:{held.pad},{start},{start},0,{end},0"), dragging=True, drawing=True).send()


def peak_and_sd(page):
    given = {name: float(text) for name, text in page.scenario.group.prior.parameters.items()}
    if "alpha" in given:
        return (given["alpha"] - 1) / (given["alpha"] + given["beta"] - 2), stats.beta.std(*given.values())
    if "mean_size" in given:
        return given["mean"], (given["rate"] / given["shape"] / given["mean_size"]) ** 0.5
    if "shape" in given:
        return (given["shape"] - 1) / given["rate"], stats.gamma.std(given["shape"], scale=1 / given["rate"])
    if "mu" in given:
        return given["mu"], given["sigma"]
    return given["mean"], given["sd"]


@pytest.mark.parametrize(
    "query",
    [*(f"app={app}" for app in FAMILIES), "alpha=3&beta=9", "mean=0.3&sd=0.1", "app=gamma&mean=900&sd=200"],
)
def test_the_prior_is_dragged_by_its_peak_and_its_side(query):
    page = Page(query)
    form, (peak, sd) = page.scenario.group.form, peak_and_sd(page)
    assert peak_and_sd(dragged(page, "peak", peak + sd / 2))[0] == approx(peak + sd / 2, abs=sd / 20)
    peak, sd = peak_and_sd(page)
    side, top = page.painter._sheet.charts[0].handles
    way = 1 if side.x > top.x else -1
    assert peak_and_sd(dragged(page, "side", peak + way * sd / 3)) == approx((peak, sd / 3), abs=sd / 50)
    assert page.scenario.group.form is form and page.text("alerts") == ""
    assert page.back().back().scenario.group.prior == Page(query).scenario.group.prior


@pytest.mark.parametrize("app", FAMILIES)
@pytest.mark.parametrize("handle", ["peak", "side"])
@pytest.mark.parametrize("to", [-1e3, 0, 1e3])
def test_a_handle_dragged_to_or_past_an_end_stops_at_what_is_possible(app, handle, to):
    page = dragged(Page(f"app={app}"), handle, to)
    assert page.text("alerts") == "" and page.scenario.group.prior.proper


def test_a_prior_dragged_flat_keeps_its_handles():
    page = dragged(Page("mean=0.3&sd=0.15"), "side", 5)
    assert page.scenario.group.prior.sd == approx(12**-0.5, rel=1e-3) and "handle" in page.html("chart")


def test_a_name_is_on_its_own_side_of_two_close_lines():
    x = np.linspace(0, 1, 20)
    lines = Line(x, 0.5 + x / 1e4, "one", label="The lower line"), Line(x, 0.5 + x / 15, "two", label="The upper line")
    lower, upper = place(Chart("", Axis("x", 0, 1), Axis("y", 0, 1), lines), 400, 300)
    assert upper.y < 150 < lower.y


def test_the_example_study_is_large_enough_to_see_rare_events():
    assert "In 100,000 trials, at least 4 successes" in Page("alpha=2&beta=40000&view=plan").text("sentence")
    assert "1000 trials for A" in Page("groups=2&alpha=2&beta=400&view=whatif&question=strength").text("sentence")


@pytest.mark.parametrize("query", ["alpha=0.5&beta=0.5", "app=normal&flat=1", "scale=logit", "robust=0.2", "groups=2"])
def test_other_priors_have_no_handles(query):
    assert "handle" not in Page(query).html("chart")


def test_every_line_in_explore_is_named():
    page = Page("successes=3&trials=5&posterior=1&pins=1:9:2&pin_names=Hopeful&history=2:4&quantile=0.9")
    names = [mark.label for mark in page.painter._sheet.charts[0].marks if isinstance(mark, Line | Rule)]
    assert all(names) and {"Hopeful posterior", "mean", "earlier"} <= set(names)
    assert all(name in page.text("chart") for name in names)


def test_the_data_row_leads_with_the_estimate_and_the_sentence_offers_the_posterior():
    page = Page("successes=14&trials=100")
    assert "Data (likelihood) Estimate 0.14, from 14 successes in 100 trials" in page.text("blocks")
    assert "Show the posterior" in page.text("sentence")
    assert "Show the posterior" not in page.do("posterior").text("sentence") and "Posterior" in page.text("chart")
    assert "Show the posterior" not in Page().text() + Page("lesson=strong&step=2").text()


def test_the_axis_stays_when_the_prior_becomes_improper():
    page = Page("alpha=1&beta=1&scale=logit")
    before = page.painter._sheet.charts[0].x
    assert page.type(alpha=0, beta=0).painter._sheet.charts[0].x == before


@pytest.mark.parametrize("view", views.VIEWS, ids=lambda view: f"{view.tab} {view.topic and view.topic[1]}")
def test_no_view_opens_on_a_bare_warning(view):
    topic = f"&{view.topic[0].name}={view.topic[1]}" if view.topic else ""
    query = f"app=normal&groups={view.groups}&view={view.tab}{topic}"
    assert Page(query).text("alerts") == ""
    page = Page(f"{query}&flat=1&n=1&sample_mean=2")
    assert not page.text("alerts") or page.text("chart")


@pytest.mark.parametrize("app", FAMILIES)
@pytest.mark.parametrize("limit", [20, 100, 500, 10_000])
def test_raised_limits_are_reached_from_a_value_that_is_allowed(app, limit):
    page = Page(f"app={app}&limit={limit}")
    for key in (key for key in page.scenario.group.form.keys if key.follows_limit):
        low, high, _ = span(page, key.name)
        assert key.permits(low) and high == limit * key.follows_limit


def test_a_probability_near_1_gets_small_steps_too():
    assert span(Page().type(mode=0.9995), "mode") == (0.998, 1, 2e-5)
    assert span(Page("mode=0.97"), "mode") == (0, 1, 0.01) and span(Page("mean=0.9&sd=0.1"), "mean") == (
        0.01,
        0.99,
        0.01,
    )


def test_a_sample_mean_that_nobody_gave_stays_blank_and_does_not_stretch_its_track():
    page = Page("app=normal&mean=172&sd=15&sigma=8")
    assert page.box("sample_mean") == "" and span(page, "sample_mean")[0] > 100
    assert page.send(("n", "5")).box("sample_mean") == "" and span(page, "sample_mean")[0] > 100


def test_sliders_reach_thousands_of_hours():
    page = Page("app=exponential&ask=lifetime&lowest=500&highest=20000")
    assert span(page, "rate")[1] > 20_000
    assert span(page.type(rate=15_000), "time")[1] > 50_000 and span(Page("app=exponential"), "time")[1] == 50


def test_right_to_left_names_keep_their_order_in_a_contrast():
    assert "علاج\u200e − ضابطة\u200e" in Page("groups=2&group_name=علاج&b_group_name=ضابطة").text("sentence")
