"""Strokes on the chart by mouse and finger, and the swipes that must not be taken for them."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

from explorer.scenario import link
from tests.browser.gestures import chart, expect_link, settle
from tests.browser.test_any_prior import on_chart, prior_after, stroke

pytestmark = pytest.mark.reuses_tabs

STEMS = "points=0.2:1,0.5:1,0.8:2"
CHIPS = "view=elicit&method=roulette&lowest=0&highest=1&chips=0,1,2,3,4,4,3,2,1,0"


def finger(page, places, rest=0.0):
    """It rests for so many seconds at the first place. The events carry their times, so a busy machine adds no rest."""
    # An event from before the page was opened would be given the page's opening as its time.
    page.wait_for_function("(milliseconds) => performance.now() > milliseconds", arg=1000 * rest + 100)
    session, now = page.context.new_cdp_session(page), time.time() - rest
    kinds = ["touchStart", *["touchMove"] * (len(places) - 1)]
    for kind, (x, y) in zip(kinds, places, strict=True):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}], "timestamp": now})
        now += rest if kind == "touchStart" else 0.01
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": now})


def swipe(page, start, across, down):
    """A finger moves from `start` by so many pixels."""
    finger(page, np.linspace(start, np.add(start, (across, down)), 9).tolist())


def link_now(page):
    settle(page)
    return page.evaluate("location.href")


def test_a_stroke_along_the_axis_and_over_a_hump_leaves_nothing_of_the_triangle(visit):
    page = visit("successes=1&trials=6&posterior=1")
    page.get_by_label("Other").check()
    expect_link(page, "drawn=0:0,0.2:1,1:0")
    stroke(page, (0, 0), (0.4, 0), (0.6, 0.7), (0.8, 0), (0.97, 0))
    prior = link.parse(link_now(page)).group.prior
    assert (*prior.support, prior.mean) == approx((0.4, 0.8, 0.6), abs=0.021)
    expect(page.locator("#alerts")).to_be_empty()


@pytest.mark.parametrize(
    "scene",
    [STEMS, "drawn=0:0,0.2:1,1:0", CHIPS, "points=" + ",".join(f"{place / 20}:1" for place in range(21))],
    ids=["stems", "drawn", "chips", "painted stems"],
)
def test_a_swipe_from_the_chart_scrolls_and_changes_nothing(visit, scene):
    page = visit(scene, phone=True)
    before = page.url
    swipe(page, on_chart(page, 0.5, 0.2), across=30, down=-110)
    assert link_now(page) == before
    page.wait_for_function("() => scrollY > 50")


@pytest.mark.parametrize(("scene", "target"), [("alpha=4&beta=4", ".handle"), (CHIPS, ".chips")])
def test_a_swipe_from_a_handle_or_the_board_of_chips_changes_nothing(visit, scene, target):
    page = visit(scene, phone=True)
    page.locator(target).last.scroll_into_view_if_needed()
    before, scrolled, area = page.url, page.evaluate("scrollY"), page.locator(target).last.bounding_box()
    swipe(page, (area["x"] + area["width"] / 2, area["y"] + area["height"] / 2), across=45, down=-110)
    assert link_now(page) == before
    page.wait_for_function("(before) => scrollY > before + 50", arg=scrolled)


def top_of(page):
    return float(chart(page).get_attribute("data-pad").rpartition(",")[2])


def test_a_tap_sets_a_stem(visit):
    page = visit(STEMS, phone=True)
    top, before = top_of(page), page.url
    page.touchscreen.tap(*on_chart(page, 0.21, 0.8))
    assert prior_after(page, before).atoms.probabilities[0] == approx(0.8 * top, abs=0.01)


def test_a_finger_that_rests_on_a_stem_can_then_drag_it_straight_up(visit):
    page = visit(STEMS, phone=True)
    top = top_of(page)
    finger(page, [on_chart(page, 0.2, up) for up in np.linspace(0.3, 0.8, 6)], rest=0.6)
    assert link.parse(link_now(page)).group.prior.atoms.probabilities[0] == approx(0.8 * top, abs=0.01)
    assert page.evaluate("scrollY") == 0


def test_a_finger_draws_a_hump_that_sets_off_steeply(visit):
    page = visit("drawn=0:0,0.2:1,1:0", phone=True)
    finger(page, [on_chart(page, across, 3.2 * across * (1 - across)) for across in np.linspace(0, 1, 21)])
    prior = link.parse(link_now(page)).group.prior
    assert (prior.mean, prior.sd) == approx((0.5, 0.05**0.5), abs=0.005)  # those of Beta(2, 2)
    assert page.evaluate("scrollY") == 0
