"""Formulas fit a phone, and are set in our own font whatever the machine has."""

import pytest

from tests.browser.gestures import press
from tests.pages import Page
from tests.servers import serving
from tests.views.derivation.formulas import LINKS

FONT = "Prior Explorer Math"


def with_formulas(page, html):
    page.locator("#blocks").evaluate("(blocks, html) => (blocks.innerHTML = html)", html)
    page.evaluate("async () => void (await document.fonts.load(`1em '" + FONT + "'`))")
    return page


@pytest.fixture
def every_step():
    pages = {query: Page(query) for query in LINKS}
    assert [query for query, page in pages.items() if page.text("alerts") or "<math" not in page.html("blocks")] == []
    return "".join(f'<div title="{query}">{page.html("blocks")}</div>' for query, page in pages.items())


def fonts_used(page):
    """The fonts that Chromium drew each distinct token in."""
    page.evaluate("""() => { const seen = new Set();
        for (const token of document.querySelectorAll("mi, mn, mo, mtext"))
            if (!seen.has(token.outerHTML)) seen.add(token.outerHTML), token.classList.add("first") }""")
    send = page.context.new_cdp_session(page).send
    send("DOM.enable"), send("CSS.enable")
    nodes = send(
        "DOM.querySelectorAll", {"nodeId": send("DOM.getDocument")["root"]["nodeId"], "selector": "math .first"}
    )
    for node, text in zip(nodes["nodeIds"], page.locator("math .first").all_text_contents(), strict=True):
        for font in send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]:
            yield text, font["familyName"]


def test_no_formula_scrolls_sideways_on_a_phone(visit, every_step):
    page = with_formulas(visit("view=derivation", phone=True), every_step)
    too_wide = """(all) => all.filter((each) => each.scrollWidth > each.clientWidth)
        .map((each) => [each.closest("[title]").title, each.ariaLabel, each.scrollWidth])"""
    assert page.locator(".formulas").evaluate_all(too_wide) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_font_has_every_glyph(visit, every_step):
    page = with_formulas(visit("view=derivation"), every_step + "<math><mi>ω</mi></math>")
    assert {text for text, font in fonts_used(page) if font != FONT} == {"ω"}, "Add them in tools/math_font.py."


def assert_font_comes_with_the_derivation(page, explorer):
    def fetched():
        return page.evaluate(
            "performance.getEntriesByType('resource').filter((each) => /math.woff2/.test(each.name)).length"
        )

    assert fetched() == 0
    with page.expect_response("**/math.woff2") as response:
        explorer.get_by_role("button", name="Derivation").click()
    assert response.value.ok
    page.wait_for_function(
        "(name) => [...document.fonts].some((f) => f.family.includes(name) && f.status === 'loaded')", arg=FONT
    )
    bracket = explorer.locator("mo[minsize]").first
    assert FONT in bracket.evaluate("(each) => getComputedStyle(each).fontFamily")
    assert bracket.bounding_box()["height"] > 30


def test_the_font_is_fetched_only_for_the_derivation(visit):
    page = visit()
    press(page, "Plan")
    assert_font_comes_with_the_derivation(page, page)


def test_an_embedded_explorer_has_the_font(visit, tmp_path):
    with serving(tmp_path, "shiny", "run", "examples/two_explorers.py") as host:
        page = visit(base=host.url, ready="#detection[data-idle]")
        assert_font_comes_with_the_derivation(page, page.locator("#detection"))
