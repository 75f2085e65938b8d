import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, enter, expect_link, press, settle, slider, touch, touch_drag

pytestmark = pytest.mark.reuses_tabs


def middle(page, handle):
    area = page.locator(f'.handle[data-pad^="move_{handle}"]').bounding_box()
    return area["x"] + area["width"] / 2, area["y"] + area["height"] / 2


@pytest.mark.parametrize("phone", [False, True])
def test_the_prior_is_dragged_on_the_chart_and_back_undoes_it(visit, phone):
    page = visit(phone=phone)
    axis = page.locator("#chart .axis").bounding_box()
    for handle, share in (("peak", 0.2), ("side", -0.12)):
        x, y = middle(page, handle)
        path = [(x + share * axis["width"] * step / 8, y) for step in range(9)]
        if phone:
            touch(page, path)
        else:
            page.mouse.move(*path[0])
            page.mouse.down()
            for point in path[1:]:
                page.mouse.move(*point)
            page.mouse.up()
        expect(page).to_have_url(re.compile("mode=" if handle == "peak" else "concentration="))
        settle(page)
    assert float(box(page, "Prior mode").input_value()) == pytest.approx(0.4, abs=0.011)
    assert float(box(page, "Prior concentration").input_value()) > 20
    page.go_back()
    expect(box(page, "Prior concentration")).to_have_value("5")
    page.go_back()
    expect(box(page, "Prior mode")).to_have_value("0.2")


def test_an_arrow_key_steps_on_the_scale_of_what_was_typed(visit):
    page = visit("app=gamma")
    enter(page, "Prior rate", 400)
    enter(page, "Prior rate", "2e-4")
    slider(page, "Prior rate").press("ArrowRight")
    expect_link(page, "rate=0.000205")


def test_enter_adds_an_observation_and_is_ready_for_the_next(visit):
    page = visit("app=precision")
    press(page, "One observation at a time")
    enter(page, "Known mean", 1)
    box(page, "Measurement").click()
    for text in ("3", "3", "-1"):
        page.keyboard.type(text)
        page.keyboard.press("Enter")
    expect_link(page, "n=3")
    expect_link(page, "sum_squares=12")


def test_on_a_phone_a_controls_answer_stays_in_sight(visit):
    page = visit("successes=3&trials=5&posterior=1&range=1&from=0.2&to=0.5", phone=True)
    touch_drag(page, "To", 0.5, 0.8)
    expect_link(page, "to=0.79")
    echo = page.locator("#echo")
    expect(echo).to_contain_text("0.79")
    expect(echo).to_be_in_viewport(ratio=1)
    assert "on average" not in echo.inner_text()  # only what has changed
    shown, used = echo.bounding_box(), slider(page, "To").bounding_box()
    assert shown["y"] >= used["y"] + used["height"] or shown["y"] + shown["height"] <= used["y"]


def test_a_counts_arrow_keys_step_by_one(visit):
    page = visit("successes=12&trials=50000")
    for key, count in (("ArrowUp", 13), ("ArrowUp", 14), ("ArrowDown", 13)):
        box(page, "Successes").press(key)
        expect_link(page, f"successes={count}")


def test_focus_stays_on_the_page_when_a_notice_goes(visit):
    page = visit("view=plan")
    page.get_by_role("button", name="Use as mine").press("Enter")
    expect(page.locator("#controls :focus")).to_have_count(1)


def test_on_a_phone_a_tasks_live_figure_stays_in_sight(visit):
    page = visit("lesson=bayes-rule&step=3", phone=True)
    slider(page, "Upper limits of the sliders").scroll_into_view_if_needed()
    page.evaluate("scrollBy(0, 200)")
    enter(page, "Trials", 3)
    expect(page.locator("#echo")).to_have_text(re.compile(r"^Now: [\d.]+%\.$"))


def test_sliders_refit_once_a_handle_is_let_go(visit):
    page = visit("alpha=2&beta=40000")
    x, y = middle(page, "side")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y, steps=8)
    page.mouse.up()
    settle(page)
    assert float(page.locator("#range-beta").get_attribute("step")) < float(box(page, "Prior beta").input_value()) < 50


@pytest.mark.parametrize("data", ["successes=250&trials=12500000", "successes=250000000&trials=999999999"])
def test_large_counts_show_every_digit(visit, data):
    page = visit(data)
    for name in ("Successes", "Trials"):
        assert box(page, name).evaluate("(box) => box.scrollWidth <= box.clientWidth")
