import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from evolve.service.settings.tokens import owner_token
from tests.serving import serving
from tests.tools import require

HEADLESS = "chromium-headless-shell"
"""The same engine without the browser around it, which is a quarter quicker."""
PATIENCE_MS = 15_000
# Drawing an address bar that nobody sees would take half of each test's time.
FLAGS = ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"]


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("LOOPYD_TEST_BROWSER") or shutil.which(HEADLESS) or require("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def server(empty):
    with serving(empty) as server:
        yield server


@pytest.fixture
def page(browser, empty, server):
    """Signed in as the owner. A script error or a breach of the content policy fails the test."""
    context = browser.new_context(
        base_url=server.url, has_touch=True, reduced_motion="reduce", permissions=["clipboard-write"]
    )
    context.set_default_timeout(PATIENCE_MS)
    faults = []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", note)
    page = context.new_page()
    page.goto("/static/icon.svg")
    page.evaluate("token => localStorage.setItem('token', JSON.stringify(token))", owner_token(empty.home))
    yield page
    context.close()
    assert faults == []
    assert (empty.root / "server.log").read_text() == ""
