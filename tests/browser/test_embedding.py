"""Explorers in somebody else's Shiny app."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, chart, slider
from tests.servers import SlowLine, serving


def host(path):
    @pytest.fixture(scope="module")
    def running(tmp_path_factory):
        with serving(tmp_path_factory.mktemp("host"), "shiny", "run", path) as server:
            yield server
        assert "Traceback" not in server.log.read_text()

    return running


example, awkward = host("examples/two_explorers.py"), host("tests/browser/awkward_host.py")


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_the_example_keeps_two_explorers_apart_and_reads_both(visit, example):
    page = visit("mine=1#here", base=example.url, ready="#detection[data-idle]")
    occupancy, detection, answer = (page.locator(f"#{name}") for name in ("occupancy", "detection", "expected"))
    expect(answer).to_contain_text("5.0 of 20")  # 20 × 4/8 × 5/10
    entries = page.evaluate("history.length")

    area = slider(occupancy, "Prior alpha").bounding_box()
    page.mouse.move(area["x"] + 9 + 0.4 * (area["width"] - 18), area["y"] + area["height"] / 2)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"], area["y"], steps=8)
    expect(chart(occupancy)).to_have_accessible_name(re.compile(r"Beta\(10, 4\)"))
    expect(answer).to_contain_text("7.1 of 20")  # before letting go
    page.mouse.up()
    expect(box(detection, "Prior alpha")).to_have_value("2")

    detection.get_by_label("Presets").select_option("preset:strong")
    detection.get_by_role("radio", name="Mean + SD").check()
    expect(occupancy.get_by_role("radio", name="Shapes")).to_be_checked()
    detection.get_by_role("button", name="Plan").click()
    expect(detection.get_by_role("img", name=re.compile("^Planning chart"))).to_be_visible()
    expect(chart(occupancy)).to_be_visible()
    assert (page.url, page.evaluate("history.length")) == (f"{example.url}?mine=1#here", entries)
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    expect(page.get_by_role("button", name="Load a file…")).to_have_count(0)


def test_a_refused_value_stays_in_its_own_explorer(visit, example):
    page = visit(base=example.url, ready="#detection[data-idle]", phone=True)
    box(page.locator("#detection"), "Prior beta").fill("-1")
    expect(page.locator("#detection").get_by_role("alert")).to_contain_text("Prior beta must be")
    expect(page.get_by_role("alert")).to_have_count(1)
    expect(page.locator("#expected")).to_contain_text("5.0 of 20")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_styles_cross_in_neither_direction(visit, awkward):
    page = visit(base=awkward.url, ready="#rendered[data-idle]")
    inside, outside = page.locator("#rendered #sentence"), page.get_by_text("The host's own")
    expect(slider(page.locator("#rendered"), "Prior alpha")).to_be_visible()
    inherited = [style(inside, name) for name in ("letterSpacing", "textTransform", "fontStyle", "color")]
    assert inherited == ["normal", "none", "normal", "rgb(30, 35, 43)"]
    assert style(page.locator("#rendered .ticks text").first, "fill") == "rgb(89, 97, 109)"
    assert [style(outside, name) for name in ("fontSize", "fontFamily", "color")] == [
        style(page.locator("body"), name) for name in ("fontSize", "fontFamily", "color")
    ]


def test_an_explorer_can_start_hidden_or_be_made_afresh(visit, awkward):
    page = visit(base=awkward.url, ready="#rendered[data-idle]")
    expect(page.locator("#read")).to_have_text("Beta(2, 3) and Gamma(3, 1)")
    page.get_by_label("Opening alpha").fill("6")
    expect(page.locator("#read")).to_have_text("Beta(6, 3) and Gamma(3, 1)")
    expect(box(page.locator("#rendered"), "Prior beta")).to_have_value("3")
    page.get_by_role("tab", name="Second").click()
    planned = page.get_by_role("img", name=re.compile("^Planning chart"))
    expect(planned).to_have_attribute("viewBox", re.compile(r"0 0 9\d\d "))


def test_in_a_card_on_a_phone_the_chart_stays_in_sight(visit, awkward):
    inside = visit(base=awkward.url, ready="#rendered[data-idle]", phone=True).locator("#rendered")
    slider(inside, "Upper limits of the sliders").focus()
    expect(slider(inside, "Upper limits of the sliders")).to_be_in_viewport()
    expect(chart(inside)).to_be_in_viewport(ratio=0.9)


def test_tab_moves_through_it_in_a_full_screen_card(visit, awkward):
    page = visit(base=awkward.url, ready="#rendered[data-idle]")
    page.locator(".card").hover()
    page.locator(".bslib-full-screen-enter").click()
    box(page.locator("#rendered"), "Prior alpha").click()
    page.keyboard.press("Tab")
    expect(slider(page.locator("#rendered"), "Prior alpha")).to_be_focused()


def test_it_carries_on_after_a_dropped_connection(visit, awkward):
    line = SlowLine(awkward.port)
    page = visit(base=line.url, ready="#rendered[data-idle]")
    page.get_by_role("tab", name="Second").click()
    inside = page.locator("#hidden")
    inside.get_by_label("Presets").select_option("preset:strong")
    expect(page.locator("#read")).to_contain_text("Gamma(100, 20)")
    line.drop()
    expect(inside).to_have_attribute("data-offline", "")
    expect(inside).not_to_have_attribute("data-offline", "")
    box(inside, "Prior rate").fill("25")
    expect(page.locator("#read")).to_contain_text("Gamma(100, 25)")
    line.close()
