import json

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, enter, expect_link, exported, press, settle, slider

pytestmark = pytest.mark.reuses_tabs


def test_from_judgements_to_a_report(visit, tmp_path):
    page = visit()
    press(page, "Elicit")
    enter(page, "Lowest plausible", 0.02)
    enter(page, "Highest plausible", 0.9)
    press(page, "Remove the last")
    for name, value in (("Chance 2", 0.9), ("Value 2", 0.5), ("Chance 1", 0.5), ("Value 1", 0.3)):
        enter(page, name, value)
    expect(page.locator("#sentence")).to_contain_text("Beta(3.2637, 7.1851)")
    press(page, "Use as the prior")
    press(page, "What if")
    enter(page, "Data come out at", 0.6)
    enter(page, "Threshold", 0.25)
    expect(page.locator("#sentence")).to_contain_text("as much as your prior after 10.4 trials")
    press(page, "Plan")
    expect(page.locator("#examples")).to_contain_text("Planned trials 30")
    press(page, "Use as mine")
    expect(page.locator("#sentence")).to_contain_text("In 30 trials, at least 11 successes")
    press(page, "Explore")

    (sheet := tmp_path / "field.csv").write_text("Survey\nsite;v1;v2\na;1;0\nb;NA;1\nc;1;1\n", encoding="utf-16")
    press(page, "Load a file…")
    page.locator("#data-file").set_input_files(sheet)
    expect(page.get_by_text("4 successes in 5 trials.")).to_be_visible()
    expect(page.get_by_text("Left out: 1 missing cell; row 1 (title); column “site”.")).to_be_visible()
    press(page, "Use these data")
    expect(box(page, "Trials")).to_have_value("5")

    press(page, "Names and rationale")
    page.get_by_label("Your rationale").press_sequentially("Two seasons <of> pilot work")
    press(page, "Prior justification…")
    expect(page.get_by_role("checkbox", name="interval width: needs")).to_be_disabled()
    page.get_by_role("checkbox", name="The tipping point").uncheck()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    report = download.value.path().read_text(encoding="utf-8")
    assert "The tipping point" not in report
    assert all(words in report for words in ("Two seasons &lt;of&gt; pilot", "It was elicited", "The study plan"))
    assert json.loads(exported(page, "Table (JSON)"))["data"] == {"successes": 4, "trials": 5}
    assert exported(page, "Figure (PNG)").startswith(b"\x89PNG")


def test_chips_by_mouse_touch_and_keyboard(visit):
    query = "view=elicit&method=roulette&lowest=0&highest=1&chips=0,2,5,2,0,0,0,0,0,0"
    page, phone = visit(query), visit(query, phone=True)
    area = page.locator(".chips").bounding_box()
    page.mouse.click(area["x"] + 0.45 * area["width"], area["y"] + 0.65 * area["height"])
    slider(page, "Chips from 0.5 to 0.6").press("ArrowUp")
    expect_link(page, "chips=0,2,5,2,4,1,0,0,0,0")
    phone.locator(".chips").tap(position={"x": 10, "y": 0.95 * area["height"]})
    expect_link(phone, "chips=1,2,5,2,0,0,0,0,0,0")


def test_code_can_be_read_in_the_page(visit):
    page = visit("app=normal&mean=1&sd=2")
    page.get_by_text("Export", exact=True).click()
    press(page, "Code…")
    page.get_by_role("radio", name="JAGS").check()
    settle(page)
    expect(page.get_by_role("region", name="The code")).to_contain_text("dnorm(1, 1 / 2^2)")
