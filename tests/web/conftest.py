import os

import pytest
from playwright.sync_api import expect, sync_playwright

from evolve.service.settings.tokens import owner_token
from tests.api.client import serving
from tests.tools import require

PATIENCE_MS = 15_000


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("LOOPYD_TEST_BROWSER") or require("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def server(empty):
    with serving(empty) as server:
        yield server


@pytest.fixture
def page(browser, empty, server):
    """Signed in as the owner. A script error or a breach of the content policy fails the test."""
    origin = f"http://127.0.0.1:{server.port}"
    token = {"name": "token", "value": f'"{owner_token(empty.home)}"'}
    signed_in = {"origins": [{"origin": origin, "localStorage": [token]}]}
    context = browser.new_context(
        base_url=origin, storage_state=signed_in, has_touch=True, permissions=["clipboard-write"]
    )
    context.set_default_timeout(PATIENCE_MS)
    faults = []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", note)
    yield context.new_page()
    context.close()
    assert faults == []
    assert (empty.root / "server.log").read_text() == ""
