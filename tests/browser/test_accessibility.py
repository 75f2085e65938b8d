import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.gestures import enter, expect_link, press, settle

pytestmark = pytest.mark.reuses_tabs

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
DATA = "successes=3&trials=5&posterior=1"
VIEWS = [
    f"{DATA}&range=1&pins=1:1:1;1:2:2;1:3:3;1:4:4;1:5:5&history=2:4",
    "mode=7",
    "mode=0.0002&concentration=20000&successes=12&trials=50000&posterior=1",
    "app=normal&mean=-12&sd=3&sigma=4&n=12&sample_mean=-9.5&posterior=1",
    "app=gamma&mixture=1:2:3,1:9:2",
    "app=precision&view=elicit&experts=1:2:3,1:5:5",
    *(f"view=elicit&lowest=0&highest=1&method={method}" for method in ("mode", "interval", "moments", "roulette")),
    "view=elicit&judged=0.25:0.2,0.5:,0.75:0.5",
    *(f"{DATA}&view=whatif&question={question}" for question in ("tipping", "predict", "strength", "map")),
    *(f"view=plan&design=1:2:3&curve={curve}" for curve in ("assurance", "critical", "power", "width")),
    "app=normal&n=4&sample_mean=-1&view=derivation",
    "app=normal&view=gibbs&n=8",
    "lesson=strong&step=2&alpha=15&beta=45&answer=2",
    "view=class",
    f"{DATA}&drawn=0:0,0.5:1,1:0&null=0.5&quantile=0.9&pins=1:2:2",
    f"{DATA}&points=0.2:1,0.5:-1",
    f"{DATA}&points=0.2:1,0.5:2&view=derivation",
    "app=normal&prior=t:0:1:3&view=whatif&question=predict&results_range=1:",
    "app=normal-gamma&n=8&sample_sd=2&posterior=1",
    f"{DATA}&groups=2&b_successes=1&b_trials=6&contrast=odds",
    *(f"groups=2&view=whatif&question={question}" for question in ("tipping", "strength", "map")),
    "app=normal&groups=2&view=plan&curve=power",
    "groups=2&view=plan&curve=risk&b_studies=23:107,12:44",
    "app=gamma&view=elicit&method=interval&lowest=0&highest=5000&lower=100&upper=2000",
    "app=normal&mean=170.25&sd=10&sigma=8&n=30&sample_mean=172.3&view=whatif&question=predict&future=30",
    "view=elicit&source=studies&earlier=23:107,12:44,19:51",
]
CLIPPED_TABLES = """[...document.querySelectorAll("#blocks .table")]
  .filter((table) => table.scrollWidth > table.clientWidth + 1).map((table) => table.ariaLabel)"""
SETTINGS = pytest.mark.parametrize(("phone", "scheme"), [(False, "light"), (True, "dark")])
AUDIT = """(options) => axe.run(options).then(
  ({ violations }) => violations.map(({ id, nodes }) => [id, nodes[0].html.slice(0, 150)]))"""
# As the browser's Back does, with no memory of the page before.
GO_TO = """(query) => {
  history.replaceState({ memory: {} }, "", `?${query}`);
  dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
  scrollTo(0, 0);
}"""


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    assert page.evaluate(AUDIT, WCAG) == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url
    assert page.evaluate(CLIPPED_TABLES) == [], page.url


@SETTINGS
def test_every_view(visit, phone, scheme):
    """They take turns in one page, since loading Axe costs more than running it."""
    page = visit(phone=phone, width=1280, color_scheme=scheme)
    for query in VIEWS:
        before = page.locator("main").inner_html()
        page.evaluate(GO_TO, query)
        settle(page)
        assert page.locator("main").inner_html() != before, query
        assert_accessible(page)


@SETTINGS
def test_dialogs_menus_and_rooms(visit, phone, scheme):
    page = visit(phone=phone, color_scheme=scheme)
    press(page, "Load a file…")
    page.get_by_label("Or paste cells").fill("v1,v2\n1,0\n0,0\n")
    expect(page.get_by_role("button", name="count every visit")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="count every visit").click()
    expect(page.get_by_text("1 success in 4 trials")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("Escape")
    page.get_by_text("Export", exact=True).click()
    assert_accessible(page)
    press(page, "Prior justification (HTML)")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("Escape")
    page.get_by_text("Export", exact=True).click()
    press(page, "Code…")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Class").click()
    page.get_by_label("Question", exact=True).fill("How many?")
    press(page, "Open the room")
    assert_accessible(page)
    student = visit(f"room={page.locator('.code').inner_text()}", phone=phone, color_scheme=scheme)
    press(student, "Submit my prior")
    assert_accessible(student)
    press(page, "Reveal")
    enter(page, "Trials", 5)
    enter(page, "Successes", 2)
    press(page, "Publish these data")
    press(page, "Questions (1): add or choose")
    assert_accessible(page)
    expect(student.get_by_role("region", name="Best predictions")).to_be_visible()
    assert_accessible(student)


def test_by_keyboard_alone(visit):
    page = visit()

    def tab_to(name):
        for _ in range(60):
            page.keyboard.press("Tab")
            focused = "((e) => e.ariaLabel ?? (e.labels?.[0] ?? e).textContent)(document.activeElement)"
            if page.evaluate(focused).strip() == name:
                return
        raise AssertionError(f"Tab never reaches {name}")

    def keys(*names):
        for name in names:
            page.keyboard.press(name)
            settle(page)

    tab_to("Mode + concentration")
    keys("ArrowRight")
    tab_to("Prior alpha")
    keys("Tab", "ArrowRight", "ArrowRight")
    tab_to("Show posterior")
    keys("Space")
    tab_to("Compare priors or groups")
    keys("Enter", "Tab", "Enter")
    expect_link(page, "alpha=1&posterior=1&pins=1:1:0.8")
    tab_to("Unpin 1")
    keys("Enter")
    assert page.evaluate("document.activeElement.closest('#controls') !== null")  # focus is not lost with the button
    tab_to("Lessons")
    keys("Enter", "Tab", "Enter")
    expect(page.get_by_text("Step 1 of 4")).to_be_visible()
