"""A real browser: the Chromium on PATH, driven by Playwright."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# Patience costs nothing when a page is right, and a busy machine is no failure.
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    # Playwright runs an event loop on this thread, which Django takes for asynchronous code. The module
    # scope ends both the loop and the exemption before other tests run.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking", "--disable-component-update"]
        )


@pytest.fixture
def page(browser):
    """A page with its own cookies. A script error or a breach of the content policy fails the test."""
    faults = []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with browser.new_context(locale="en") as context:
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", note_breach)
        yield context.new_page()
    assert not faults
