from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import chromium
from tests.browser.tabs import empty, watched

expect.set_options(timeout=20_000)
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


def pytest_itemcollected(item):
    """Pytest calls this only for the tests in this folder."""
    item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture(scope="session")
def spare_tabs():
    """An emptied tab for each set of options. A page opens in one with a third of the work of a new one."""
    return {}


@pytest.fixture
def visit(browser, server, spare_tabs, request):
    """Opens a link as a new visitor. A script error, or a request to another host, fails the test.

    A test marked `reuses_tabs` must not change the tab itself, as a route, a clock or a listener would.
    """
    faults = []

    @contextmanager
    def tab(options, base):
        is_reused = base == server.url and request.node.get_closest_marker("reuses_tabs")
        kind = repr(options)
        page = spare_tabs.pop(kind) if is_reused and kind in spare_tabs else browser.new_context(**options).new_page()
        failures_before = request.session.testsfailed
        with watched(page, base, faults):
            yield page
            has_passed = request.session.testsfailed == failures_before  # A failure may leave the mouse held down.
            if is_reused and has_passed and kind not in spare_tabs:
                empty(page, base)
                spare_tabs[kind] = page
            else:
                page.context.close()

    with ExitStack() as tabs:

        def visit(query="", *, phone=False, width=1366, base=server.url, ready="body[data-idle]", **options):
            size = PHONE if phone else {"viewport": {"width": width, "height": 768}}
            page = tabs.enter_context(tab(size | options, base))
            page.goto(f"{base}?{query}")
            page.locator(ready).first.wait_for()
            return page

        yield visit
    assert faults == []
