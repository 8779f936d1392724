import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is absent")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def shared_tab(browser):
    """A new tab costs a new process, so the tests take turns with one."""
    return browser.new_page()


@pytest.fixture
def tab(shared_tab):
    """A blank tab of a laptop's size. An error in any script fails the test."""
    errors = []

    def note(error):
        errors.append(error.stack)

    shared_tab.set_viewport_size({"width": 1280, "height": 720})
    shared_tab.on("pageerror", note)
    yield shared_tab
    shared_tab.goto("about:blank")
    shared_tab.remove_listener("pageerror", note)
    assert not errors
