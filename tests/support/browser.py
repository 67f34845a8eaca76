"""A page in the headless Chromium that is on PATH."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def browser_page(**options):
    """`options` are those of Playwright's `new_page`, such as `viewport` and `color_scheme`."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        raise FileNotFoundError("chromium is not on PATH: install it with the system's package manager")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        try:
            yield browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | options)
        finally:
            browser.close()
