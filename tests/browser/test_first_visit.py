"""What a new visitor loads, and that a reused tab passes for a new visitor's."""

from tests.browser.gestures import press, settle
from tests.browser.tabs import empty
from tests.browser.test_explore import FULL

TRACES = """({
  secret: localStorage.getItem("prior-explorer-secret"),
  local: Object.keys(localStorage).sort(),
  session: Object.keys(sessionStorage).sort(),
  history: history.length,
})"""


def test_the_first_load_is_small(visit):
    entries = visit(FULL).evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 50_000 < sum(entries) < 400_000


def test_an_emptied_tab_remembers_nothing(visit, server):
    page = visit()
    new = page.evaluate(TRACES)
    page.evaluate("localStorage.left = sessionStorage.left = 'behind'")
    press(page, "Plan")
    empty(page, server.url)
    page.goto(server.url)
    settle(page)
    reused = page.evaluate(TRACES)
    assert reused.pop("secret") != new.pop("secret")
    assert reused == new
