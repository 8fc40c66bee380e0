"""The real dashboard in real Chromium."""

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.harness import Dashboard, Server, launch_chromium


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error:
            pytest.skip("No Chromium: install one, or run `python -m playwright install chromium`.")
        yield chromium
        chromium.close()


@pytest.fixture
def serve(scratch_home, tmp_path):
    """Start the dashboard with these command-line arguments. It stops when the test ends."""
    servers = []

    def start(*arguments):
        servers.append(Server(scratch_home, tmp_path / f"server-{len(servers)}.log", *arguments))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def visit(browser):
    """Open a server's page in a new tab. The test fails if the tab asks for anything elsewhere."""
    tabs = []

    def open_tab(server, path=""):
        tabs.append(Dashboard(browser, server.link))
        tabs[-1].goto(path)
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
        assert tab.outside_requests() == []
