import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import along, box, chart, drag, enter, expect_link, press, settle, slider, touch, touch_drag
from tests.servers import SlowLine

pytestmark = pytest.mark.reuses_tabs

FULL = "mode=0.24&concentration=8&successes=3&trials=5&posterior=1"


def test_the_first_screen_is_the_originals(visit):
    page = visit()
    names = [control.get_attribute("aria-label") for control in page.get_by_role("slider").all()]
    assert names == ["Prior mode", "Prior concentration", "Successes", "Trials", "Upper limits of the sliders"]
    expect(page.get_by_role("checkbox", name="Show posterior")).not_to_be_checked()
    expect(chart(page)).to_have_accessible_name("Density chart: prior Beta(1.6, 3.4)")
    page.get_by_role("radio", name="Shapes").check()
    expect(chart(page)).to_have_accessible_name("Density chart: prior Beta(0.8, 0.8)")
    expect(slider(page, "Prior mode")).to_have_count(0)
    press(page, "Carry over Beta(1.6, 3.4)")
    expect(box(page, "Prior beta")).to_have_value("3.4")


@pytest.mark.parametrize("query", [FULL, "app=gamma&count=10&units=6&posterior=1", "lesson=strong&step=3"])
def test_controls_chart_and_table_fit_a_laptop(visit, query):
    page = visit(query)
    for part in (slider(page, "Upper limits of the sliders"), chart(page), page.get_by_role("table")):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_chart_follows_during_a_drag_and_history_does_not_grow(visit):
    page = visit(FULL)
    before = page.evaluate("history.length")
    drag(page, "Prior mode", 0.24, 0.5, release=False)
    expect(chart(page)).to_have_accessible_name(re.compile(r"prior Beta\(4, 4\)"))
    page.mouse.up()
    expect_link(page, "mode=0.5")
    assert page.evaluate("history.length") == before
    table = page.get_by_role("table").inner_text()
    page.reload()
    expect(page.get_by_role("table")).to_have_text(table, use_inner_text=True)


def test_the_two_handles_never_stick(visit):
    page = visit()
    drag(page, "Trials", 0, 1)
    expect_link(page, "beta&trials=10")
    drag(page, "Successes", 0, 1)
    expect_link(page, "successes=10&trials=10")
    drag(page, "Successes", 1, 0.6)
    expect_link(page, "successes=6&trials=10")
    drag(page, "Trials", 1, 0.3)
    expect_link(page, "successes=3&trials=3")
    slider(page, "Successes").press("ArrowRight")
    expect_link(page, "successes=4&trials=4")


def test_touch_on_a_phone_with_the_chart_in_sight(visit):
    page = visit(FULL, phone=True)
    touch_drag(page, "Prior mode", 0.24, 0.7)
    expect_link(page, "mode=0.7")
    page.mouse.wheel(0, 330)
    touch_drag(page, "Trials", 0.5, 0.9)
    expect_link(page, "trials=9")
    expect(chart(page)).to_be_in_viewport(ratio=0.99)


def test_typing_extends_a_slider_and_so_does_the_limit(visit):
    page = visit()
    enter(page, "Trials", 1_000_000)
    assert float(slider(page, "Trials").get_attribute("max")) >= 1e6
    slider(page, "Upper limits of the sliders").press("End")
    expect(slider(page, "Prior concentration")).to_have_attribute("max", "500")
    box(page, "Prior mode").press("ArrowUp")
    expect_link(page, "mode=0.21")
    box(page, "Prior mode").fill("0.123")  # a pause is enough
    expect_link(page, "mode=0.123")


def test_a_bad_value_is_named_and_the_rest_stays(visit):
    page = visit(FULL.replace("0.24", "7"))
    expect(page.get_by_role("alert")).to_contain_text("mode")
    expect(box(page, "Successes")).to_have_value("3")
    enter(page, "Prior mode", 0.5)
    expect(page.get_by_role("alert")).to_have_count(0)
    enter(page, "Prior concentration", 1)
    expect(page.get_by_role("alert")).to_contain_text("concentration")
    expect(box(page, "Prior concentration")).to_have_attribute("aria-invalid", "true")
    press(page, "Dismiss")
    expect(box(page, "Prior concentration")).to_have_value("8")


def test_a_narrow_peak_offers_a_zoom(visit):
    page = visit("successes=300000&trials=1000000&posterior=1")
    press(page, "Zoom to the peak")
    expect(chart(page)).to_contain_text("0.301")
    press(page, "Zoom out")
    expect_link(page, "posterior=1")


def test_hover_shows_values(visit):
    page = visit(FULL)
    chart(page).hover()
    expect(page.locator("#read-out")).to_contain_text(re.compile(r"Likelihood: 1\.\d+.*Posterior: "))


def test_on_a_slow_line_the_final_value_wins_and_a_drop_loses_nothing(visit, server):
    line = SlowLine(server.port, 0.1)
    page = visit(FULL, base=line.url)
    drag(page, "Prior mode", 0.24, 0.9, 0.1, 0.5)
    settle(page)
    expect(chart(page)).to_have_accessible_name(re.compile(r"prior Beta\(4, 4\)"))
    press(page, "One observation at a time")
    press(page, "Add a success")
    line.drop()
    expect(page.locator("body")).to_have_attribute("data-offline", "")
    slider(page, "Prior mode").press("End")
    expect(chart(page)).to_have_accessible_name(
        re.compile(r"prior Beta\(7, 1\); likelihood of 4 successes in 6 trials")
    )
    line.close()


def test_play_pause_and_undo(visit):
    page = visit("app=gamma&truth=3")
    press(page, "One observation at a time")
    press(page, "Play")
    expect(box(page, "Units")).to_have_value(re.compile("[3-9]"))
    press(page, "Pause")
    units = int(box(page, "Units").input_value())
    press(page, "Undo")
    expect(box(page, "Units")).to_have_value(str(units - 1))


def test_copy_link(visit):
    page = visit(FULL, permissions=["clipboard-read", "clipboard-write"])
    press(page, "Copy link")
    expect(page.get_by_text("Link copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith(f"/?app=beta&{FULL}")


def test_back_undoes_a_preset_and_a_lesson(visit):
    page = visit("app=gamma")
    enter(page, "Prior mode", 7)
    page.get_by_label("Presets").select_option("preset:strong")
    expect(box(page, "Prior shape")).to_be_visible()
    page.get_by_text("Lessons", exact=True).click()
    page.get_by_role("link", name="A strong prior").click()
    expect(box(page, "Trials")).to_be_visible()
    page.go_back()
    expect(box(page, "Prior shape")).to_be_visible()
    page.go_back()
    expect(box(page, "Prior mode")).to_have_value("7")
    page.go_forward()
    expect(box(page, "Prior shape")).to_be_visible()


@pytest.mark.parametrize("finish", ["drag", "click", "keys"])
def test_successes_typed_first_wait_for_the_trials(visit, finish):
    page = visit()
    enter(page, "Successes", 3)
    expect(page.get_by_text("Now give the trials.")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    if finish == "keys":
        for _ in range(5):
            slider(page, "Trials").press("ArrowRight")
    else:
        drag(page, "Trials", *((0, 0.5) if finish == "drag" else (0.5,)))
    expect_link(page, "successes=3&trials=5")


def test_a_handle_that_was_pushed_comes_back_in_the_same_drag(visit):
    page = visit(FULL)
    drag(page, "Trials", 0.5, 0.1, 0.8)
    expect_link(page, "successes=3&trials=8")
    slider(page, "Trials").press("Home")
    slider(page, "Trials").press("End")
    expect_link(page, "successes=3&trials=10")


def test_boxes_read_numbers_as_people_type_them(visit):
    page = visit()
    for typed, meant in (("0,15", "0.15"), ("25%", "0.25"), ("1/20000", "5e-05")):
        box(page, "Prior mode").select_text()
        box(page, "Prior mode").press_sequentially(typed)
        expect_link(page, f"mode={meant}")
        settle(page)
        expect(box(page, "Prior mode")).to_have_value(typed)  # not tidied under the cursor
        box(page, "Prior mode").press("Enter")
        expect(box(page, "Prior mode")).to_have_value(meant)


@pytest.mark.parametrize("name", ["Trials", "Prior concentration"])
def test_on_a_phone_a_scroll_from_a_track_changes_nothing_and_a_tap_does(visit, name):
    query = "app=beta&mode=0.2&concentration=25&successes=18&trials=30&limit=30"
    page = visit(query, phone=True)
    x, y = along(page, name, 0.3)
    start = page.evaluate("scrollY")
    touch(page, [(x + step / 3, y - 12 * step) for step in range(11)])
    page.wait_for_function(f"scrollY > {start}")
    settle(page)
    expect(page).to_have_url(re.compile(f"{query}$"))
    expect(slider(page, name)).to_have_value(box(page, name).input_value())
    page.wait_for_timeout(600)  # a tap would only stop the glide
    page.touchscreen.tap(*along(page, name, 0.3))
    expect(page).to_have_url(re.compile("successes=9&|concentration=10[.&]"))


def test_a_double_click_acts_once_unless_the_button_counts(visit):
    page = visit("view=elicit&judged=0.5:0.3,0.9:0.5&experts=1:2:2,1:3:3")
    page.get_by_role("button", name="Add this fit as an expert").dblclick(delay=60)
    settle(page)
    page.get_by_role("button", name="Remove expert 1").dblclick(delay=60)
    expect_link(page, "expert_names=Expert%202;Expert%203")
    press(page, "Explore")
    press(page, "One observation at a time")
    page.get_by_role("button", name="Add a success").dblclick()
    expect_link(page, "successes=2&trials=2")


def test_a_refused_value_survives_a_reload_and_holds_back_the_link(visit):
    page = visit()
    enter(page, "Prior mode", 15)
    press(page, "Copy link")
    expect(page.get_by_text("has not been accepted")).to_be_visible()
    page.reload()
    expect(box(page, "Prior mode")).to_have_value("15")
    press(page, "Dismiss")
    page.go_back()
    expect(box(page, "Prior mode")).to_have_value("15")
    expect(page.get_by_role("alert")).to_contain_text("15")
