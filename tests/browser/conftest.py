import pytest
from playwright.sync_api import expect, sync_playwright

from tests import chromium

expect.set_options(timeout=20_000)
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens a link as a new visitor. A script error, or a request to another host, fails the test."""
    contexts, faults = [], []

    def visit(query="", *, phone=False, width=1366, base=server.url, ready="body[data-idle]", **options):
        size = PHONE if phone else {"viewport": {"width": width, "height": 768}}
        contexts.append(browser.new_context(**size, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda request: request.url.removeprefix("blob:").startswith(base) or faults.append(request.url)
        )
        page.goto(f"{base}?{query}")
        page.wait_for_selector(ready)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
