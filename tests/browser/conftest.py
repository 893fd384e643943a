from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import Tabs
from tests.driving import chromium, serving
from tests.support import lacking

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with chromium() as found:
        yield found or lacking(
            "Chromium", "install it, or run `.venv/bin/playwright install chromium`"
        )


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def tabs(browser, tmp_path_factory):
    """By whether they show reports, since a tab that goes to another site starts afresh."""
    folder = tmp_path_factory.mktemp("reports")
    return {is_report: Tabs(browser, folder, offline=is_report) for is_report in (False, True)}


@pytest.fixture
def visit(tabs):
    """Opens visitors, and afterwards holds each to no script error and no request elsewhere."""

    def leave(visitor, own_tabs):
        failed = visitor.page.get_by_text("Something went wrong").count()
        own_tabs.close(visitor)
        origin = "null" if visitor.url.startswith("file:") else visitor.url.rstrip("/")
        own = (visitor.url, f"blob:{origin}", "data:")
        assert [url for url in visitor.requests if not url.startswith(own)] == []
        assert (visitor.errors, failed) == ([], 0)

    def open_visitor(address, **options):
        own_tabs = tabs[isinstance(address, Path)]
        visitor = own_tabs.open(address, **options)
        leaving.callback(leave, visitor, own_tabs)
        return visitor

    with ExitStack() as leaving:
        yield open_visitor


@pytest.fixture
def user(visit, server):
    return visit(server.url)


@pytest.fixture
def opened(cutline, visit):
    def open_report(*args, status=0, unfolded=True, **options):
        cutline("choose", *args, "--out", "report.html", status=status)
        reader = visit(Path("report.html"), **options)
        if unfolded:
            reader.page.locator(".appendix").evaluate("fold => fold.open = true")
        return reader

    return open_report
