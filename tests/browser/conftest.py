"""The real app on loopback, and a real Chromium to use it with."""

import os

import playwright.sync_api as playwright
import pytest

from tests.browser.driver import App, chromium, running_app


@pytest.fixture(scope="session")
def server():
    with running_app() as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    with playwright.sync_playwright() as driver:
        try:
            browser = chromium(driver)
        except playwright.Error:
            missing = pytest.fail if os.environ.get("CI") else pytest.skip
            missing("no Chromium: put it on PATH, or run `playwright install chromium`")
        yield browser
        browser.close()


@pytest.fixture
def visit(server, browser):
    """Opens a page as a new visitor. Afterwards, no page may have failed or have asked another host."""
    apps = []

    def open_app(path="", **options):
        apps.append(App(browser, server, path, **options))
        return apps[-1]

    yield open_app
    tracebacks = [app.page.locator('[data-testid="stException"]').all_inner_texts() for app in apps]
    for app in apps:
        app.page.context.close()
    for app, found in zip(apps, tracebacks, strict=True):
        assert (found, app.errors, app.foreign_requests) == ([], [], [])
