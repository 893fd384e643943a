from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.driving import Visitor, chromium, serving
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


@pytest.fixture
def visit(browser):
    """Opens visitors, and afterwards holds each to no script error and no request elsewhere."""
    visitors = []

    def open_visitor(url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield open_visitor
    for visitor in visitors:
        failed = visitor.page.get_by_text("Something went wrong").count()
        visitor.context.close()
        origin = "null" if visitor.url.startswith("file:") else visitor.url.rstrip("/")
        own = (visitor.url, f"blob:{origin}", "data:")
        assert [url for url in visitor.requests if not url.startswith(own)] == []
        assert (visitor.errors, failed) == ([], 0)


@pytest.fixture
def user(visit, server):
    return visit(server.url)


@pytest.fixture
def opened(cutline, visit):
    def open_report(*args, status=0, unfolded=True, **options):
        cutline("choose", *args, "--out", "report.html", status=status)
        reader = visit(Path("report.html").resolve().as_uri(), offline=True, **options)
        if unfolded:
            reader.page.locator(".appendix").evaluate("fold => fold.open = true")
        return reader

    return open_report
