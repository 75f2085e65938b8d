"""An export or a data file that fails says why, in plain words."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, exported, press
from tests.servers import serving

PROXY_PAGE = "<html><h1>nginx</h1></html>"
ANSWERS = [
    ({"status": 502, "body": PROXY_PAGE}, "may be restarting (error 502)"),
    ({"status": 503, "json": {"message": "nginx"}}, "may be restarting (error 503)"),
    ({"status": 413, "body": PROXY_PAGE}, "raise its limit"),
    ({"status": 504, "body": PROXY_PAGE}, "took too long"),
    ({"status": 400, "body": PROXY_PAGE}, "Something other than Prior Explorer answered (error 400)"),
    ({"status": 200, "body": PROXY_PAGE}, "sign in if you are asked"),
    (None, "could not be reached"),
]


def answer(page, pattern, response):
    page.unroute(pattern)
    page.route(pattern, lambda route: route.fulfill(**response) if response else route.abort())


def choose(page, label):
    page.locator("h1").dispatch_event("input")  # so that it is not taken for a double click
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("button", name=label).click()


def test_whatever_a_proxy_answers_to_an_export(visit):
    page = visit()
    for response, said in ANSWERS:
        answer(page, "**/export/*", response)
        choose(page, "Table (CSV)")
        expect(page.locator("#toast")).to_contain_text(said)
        assert "nginx" not in page.locator("#toast").inner_text()


def test_whatever_a_proxy_answers_to_a_data_file(visit):
    page = visit()
    press(page, "Load a file…")
    for place, (response, said) in enumerate(ANSWERS, 1):
        answer(page, "**/data?*", response)
        page.locator("#data-paste").fill("1\n" * place)
        expect(page.locator("#data-preview")).to_contain_text(said)


def test_a_data_file_that_has_gone(visit, tmp_path):
    (path := tmp_path / "gone.csv").write_text("a,b\n1,0\n0,1\n")
    page = visit()
    press(page, "Load a file…")
    page.locator("#data-file").set_input_files(path)
    role = page.locator("#data-preview [name=role]").first
    role.wait_for()
    path.unlink()
    page.route("**/data?*", lambda route: route.fulfill(status=410), times=1)  # The server has let it go too.
    role.select_option("columns")
    expect(page.locator("#data-preview")).to_contain_text("changed or moved")


@pytest.mark.parametrize(("label", "place"), [("Code…", "#code-text"), ("Prior justification", "#report-status")])
def test_a_dialog_says_it_inside(visit, label, place):
    page = visit()
    choose(page, label)
    page.locator("dialog[open]").wait_for()
    answer(page, "**/export/*", None)
    page.get_by_role("button", name="Download").click()
    expect(page.locator(place)).to_contain_text("could not be reached")


def test_our_own_reasons_and_notices(visit):
    page = visit("view=plan")
    choose(page, "Table (CSV)")
    expect(page.locator("#toast")).to_contain_text("needs your own “Planned trials”")
    page = visit("name=rate \u0378")  # no font has a character that Unicode has not assigned
    assert exported(page, "Figure (PNG)").startswith(b"\x89PNG")
    expect(page.locator("#toast")).to_contain_text("Saved prior-beta.png. The figure has boxes in place of \u0378")


def test_a_server_that_goes_and_comes_back(visit, tmp_path):
    with serving(tmp_path) as server:
        page = visit(base=server.url)
    page.wait_for_selector("body[data-offline]")
    box(page, "Prior mode").fill("0.7")
    choose(page, "Table (CSV)")
    expect(page.locator("#toast")).to_contain_text("could not be reached")
    with serving(tmp_path, port=server.port):
        page.wait_for_selector("body[data-idle]")
        assert b"0.7" in exported(page, "Table (JSON)")
