"""Watching a tab for faults, and making it ready for another test."""

from contextlib import contextmanager


def empty(page, address):
    """Leaves the tab with nothing of its last visitor but the cached scripts and styles."""
    page.mouse.move(0, 0)
    page.evaluate("sessionStorage.clear()")
    page.goto("about:blank")
    session = page.context.new_cdp_session(page)
    origin = address.rstrip("/")
    session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    session.send("Page.resetNavigationHistory")
    session.detach()


@contextmanager
def watched(page, base, faults):
    """Adds to `faults` each script error, and each request that goes elsewhere than `base`."""

    def note_error(error):
        faults.append(error)

    def note_other_host(request):
        if not request.url.removeprefix("blob:").startswith(base):
            faults.append(request.url)

    page.on("pageerror", note_error)
    page.on("request", note_other_host)
    yield
    page.remove_listener("pageerror", note_error)
    page.remove_listener("request", note_other_host)
