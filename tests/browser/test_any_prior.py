import re

import pytest
from playwright.sync_api import expect
from pytest import approx

from explorer.scenario import link
from tests.browser.gestures import box, chart, drag, enter, expect_link, press, settle, touch

pytestmark = pytest.mark.reuses_tabs


def on_chart(page, across, up):
    """The place that is these shares of the way across and up the plot."""
    area = chart(page).bounding_box()
    left, top, width, height = map(float, chart(page).get_attribute("data-area").split())
    zoom = area["width"] / float(chart(page).get_attribute("viewBox").split()[2])
    return area["x"] + zoom * (left + across * width), area["y"] + zoom * (top + (1 - up) * height)


def stroke(page, *shares):
    places = [on_chart(page, *each) for each in shares]
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place, steps=15)
    page.mouse.up()
    settle(page)


def prior_after(page, earlier_link):
    expect(page).not_to_have_url(earlier_link)
    return link.parse(page.url).group.prior


def test_a_prior_is_drawn_with_the_mouse_and_back_undoes_the_stroke(visit):
    page = visit("successes=3&trials=4&posterior=1")
    page.get_by_label("Other").check()
    expect_link(page, "drawn=0:0,0.2:1,1:0")
    before, sentence = page.url, page.locator("#sentence").inner_text()
    stroke(page, (-0.02, 0), (1, 0.8))
    prior = prior_after(page, before)
    assert (prior.mean, prior.pdf(0.25)) == approx((2 / 3, 0.5), abs=0.03)
    assert page.locator("#sentence").inner_text() != sentence
    page.go_back()
    expect(page.locator("#sentence")).to_have_text(sentence)


def test_a_finger_draws_without_scrolling_the_page(visit):
    page = visit("drawn=0:1,1:1", phone=True)
    before = page.url
    touch(page, [on_chart(page, 0.5 + step / 20, 0.6 * (1 - step / 10)) for step in range(11)])
    settle(page)
    prior = prior_after(page, before)
    assert prior.pdf(0.96) < prior.pdf(0.6) / 4 and page.evaluate("scrollY") == 0


def test_a_stem_ends_up_under_the_pointer(visit):
    page = visit("points=0.2:1,0.5:1,0.8:2")
    top, before = float(chart(page).get_attribute("data-pad").rpartition(",")[2]), page.url
    stroke(page, (0.21, 0.3), (0.3, 0.8))
    assert prior_after(page, before).atoms.probabilities[0] == approx(0.8 * top, abs=0.01)


def test_points_and_named_priors_are_set_by_keyboard(visit):
    page = visit("app=normal&drawn=0:0,1:1,2:0")
    press(page, "Edit the 3 points")
    enter(page, "Height 3", 1)
    expect_link(page, "drawn=0:0,1:1,2:1")
    page.get_by_label("Kind of prior").select_option(label="Student t")
    enter(page, "Degrees of freedom", 2)
    box(page, "Degrees of freedom").press("ArrowUp")
    enter(page, "Cut below", "0,5")
    expect(page).to_have_url(re.compile(r"prior=t:[\d.:]+:2.5&truncate=0.5:$"))
    before = page.url
    drag(page, "Prior location", 0.5, 0.8)
    assert prior_after(page, before).support[0] == 0.5


def test_chips_are_placed_on_the_chart(visit):
    page = visit("view=elicit&method=roulette&lowest=0&highest=1")
    stroke(page, (0.25, 0.24), (0.45, 0.24))
    expect_link(page, "chips=0,0,3,3,3,0,0,0,0,0")
    press(page, "Use the chips as they are")
    expect(page.locator("#sentence")).to_contain_text("0.35 on average")


@pytest.mark.parametrize("app", ["beta", "normal"])
def test_the_questions_are_in_sight_on_the_first_screen(visit, app):
    page = visit(f"app={app}")
    expect(page.get_by_role("button", name="Names and rationale")).to_be_in_viewport(ratio=1)
    press(page, "Questions: a range, a test")
    enter(page, "Test the value", 0.5)
    expect(page.locator("#sentence")).to_contain_text("add data to test it")


def test_the_sd_is_switched_and_gibbs_has_the_same_data(visit):
    page = visit("app=normal&n=9&sample_mean=2&posterior=1")
    page.get_by_label("Unknown").check()
    expect(page.get_by_text("Now give the sample SD.")).to_be_visible()
    enter(page, "Sample SD", 3)
    expect(page.locator("#sentence")).to_contain_text("95% sure: −0.306 to 4.31")
    expect(page.get_by_role("img", name=re.compile("^Contours"))).to_be_visible()
    press(page, "Gibbs")
    expect(box(page, "Sample SD")).to_have_value("3")
