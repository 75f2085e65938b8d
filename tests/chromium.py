"""Finds a Chromium: the CHROMIUM setting, then PATH, then Playwright's own. As a script, exits 1 without one."""

import os
import shutil
import sys

from playwright.sync_api import Browser, Playwright, sync_playwright

# The headless shell is Chromium without its windows and toolbars, and does the same tests with a fifth less work.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")


def executable(playwright: Playwright) -> str:
    found = (os.environ.get("CHROMIUM"), *map(shutil.which, _NAMES), playwright.chromium.executable_path)
    return next(filter(None, found))


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=executable(playwright))


if __name__ == "__main__":
    with sync_playwright() as running:
        sys.exit(not shutil.which(executable(running)))
