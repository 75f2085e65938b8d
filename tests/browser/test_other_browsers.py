"""Chromium, made to lack what older browsers lack and to be as strict as WebKit."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, settle
from tests.servers import ROOT, serving

CURVES = "mode=0.3&successes=3&trials=8&posterior=1"
STYLES = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "www").glob("*.css"))
COLOURS = """(element, names) => names.map((name) => {
  element.style.outlineColor = `var(--${name}, lime)`;
  return getComputedStyle(element).outlineColor;
})"""
# A copy is allowed in the click, or in a timer that it set for under a second, and never once a reply has come.
WEBKIT = """(isSecure) => {
  let inGesture = false;
  const [later, command, { clipboard }] = [setTimeout, document.execCommand, navigator];
  addEventListener("click", () => (inGesture = true), true);
  addEventListener("click", () => (inGesture = false));
  window.setTimeout = (run, ms, ...rest) =>
    later(inGesture && ms < 1000 ? () => ((inGesture = true), run(), (inGesture = false)) : run, ms, ...rest);
  document.execCommand = (name) => inGesture && command.call(document, name);
  const strict = (name) => (what) => (inGesture ? clipboard[name](what) : Promise.reject(new Error("Not allowed")));
  const value = isSecure ? { write: strict("write"), writeText: strict("writeText") } : undefined;
  Object.defineProperty(navigator, "clipboard", { value });
  window.pasted = () => clipboard.readText();
}"""


def without(page, features, where="**/*.css"):
    def misspell(route):
        response = route.fetch()
        route.fulfill(response=response, body=re.sub(features, r"no-\g<0>", response.text()))

    page.route(where, misspell)
    page.reload()


def as_safari_16(page):
    without(page, r"(light-dark|color-mix)\(")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_safari_16_has_the_same_colours(visit, scheme):
    page, names = visit(CURVES, color_scheme=scheme), re.findall(r"--(\w+)-dark:", STYLES)
    modern = page.locator("main").evaluate(COLOURS, names)
    assert len(names) > 10 and modern[0] == {"light": "rgb(255, 255, 255)", "dark": "rgb(21, 24, 30)"}[scheme]
    as_safari_16(page)
    settle(page)
    assert page.locator("main").evaluate(COLOURS, names) == modern
    expect(page.locator("#chart .line").first).not_to_have_css("stroke", "none")
    expect(page.locator("#range-mode")).not_to_have_css("background-image", "none")
    expect(page.get_by_text("too old")).to_be_hidden()


def test_newer_colour_functions_are_only_used_where_they_are_supported():
    unguarded = re.sub(r"@supports[^{]*\{([^{}]*\{[^{}]*\})*\s*\}|/\*.*?\*/", "", STYLES, flags=re.DOTALL)
    assert not re.findall(r".*(?:light-dark|color-mix)\(.*", unguarded)


def test_an_older_browser_is_told(visit):
    page = visit()
    without(page, "container-type", lambda url: "/?" in url)
    expect(page.get_by_text("too old")).to_contain_text("Safari 16")
    expect(page.get_by_text("too old")).to_be_visible()


def test_an_embedded_explorer_follows_its_host_if_it_can_and_leaves_its_connection_alone(visit, tmp_path):
    with serving(tmp_path, "shiny", "run", "examples/two_explorers.py") as host:
        page = visit(base=host.url, ready="#detection[data-idle]")
        assert not page.evaluate("performance.getEntries().some(({ name }) => name.endsWith('lifeline.js'))")
        inside = page.locator("#detection .embedded")
        expect(inside).to_have_css("background-color", "rgb(255, 255, 255)")
        page.add_style_tag(content="body { color-scheme: dark }")
        expect(inside).to_have_css("background-color", "rgb(21, 24, 30)")
        as_safari_16(page)
        expect(inside.locator("#chart .line.prior, #chart .prior .line").first).to_have_css(
            "stroke", "rgb(198, 47, 47)"
        )


def copy_while_pending(visit, is_secure, milliseconds):
    """The page's clock stands still but for the wait, so that a slow machine does not lengthen it."""
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.evaluate(WEBKIT, is_secure)
    page.evaluate("window.held = []; Shiny.shinyapp.$socket.send = (message) => held.push(message); 0")
    box(page, "Prior mode").fill("0.61")
    page.get_by_role("button", name="Copy link").click()
    page.clock.run_for(milliseconds)
    page.evaluate(
        "const line = Shiny.shinyapp.$socket; delete line.send; held.forEach((message) => line.send(message))"
    )
    settle(page)
    page.clock.run_for(1000)
    return page


@pytest.mark.parametrize(("is_secure", "milliseconds"), [(True, 2000), (False, 400)])
def test_copy_link_waits_for_a_pending_reply(visit, is_secure, milliseconds):
    page = copy_while_pending(visit, is_secure, milliseconds)
    expect(page.get_by_text("Link copied")).to_be_visible()
    assert "mode=0.61" in page.evaluate("pasted()")


def test_over_plain_http_a_copy_that_comes_too_late_says_so_and_works_the_second_time(visit):
    page = copy_while_pending(visit, False, 2000)
    expect(page.get_by_text("Press Copy link again")).to_be_visible()
    page.clock.resume()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Link copied")).to_be_visible()
    assert "mode=0.61" in page.evaluate("pasted()")
