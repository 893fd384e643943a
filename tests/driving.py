"""A running dashboard and a browser to use it, for the browser tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
# The headless shell is the same engine without the browser's own windows, and so starts faster.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
DESKTOP = {"width": 1366, "height": 768}
CUTLINE = [sys.executable, "-m", "dashboard", "--no-browser", "--port"]


_released_ports = []


def free_port():
    """An earlier server's if it is still free, because a browser caches scripts by their URL."""
    while _released_ports:
        with suppress(OSError), socket.create_server(("127.0.0.1", _released_ports.pop())) as probe:
            return probe.getsockname()[1]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command=CUTLINE, *args, health="_stcore/health", **options):
    """`command` ends with the option that takes the port, and `health` answers once it is up."""
    port = free_port()
    with subprocess.Popen([*map(str, command), str(port), *map(str, args)], **options) as server:
        server.url = f"http://127.0.0.1:{port}"
        try:
            for _ in range(600):
                assert server.poll() is None, "the server stopped"
                try:
                    urllib.request.urlopen(f"{server.url}/{health}").close()
                    break
                except OSError:
                    time.sleep(0.1)
            yield server
        finally:
            server.kill()
    _released_ports.append(port)


@contextmanager
def chromium():
    """From PATH, or else Playwright's own. None when there is neither."""
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, BROWSERS)), None)
        if not found and not Path(playwright.chromium.executable_path).exists():
            yield None
            return
        browser = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield browser
        browser.close()


class Visitor:
    """One person's browser at 1366 x 768. It records every request and every script error."""

    def __init__(self, browser, url, **options):
        self.context = browser.new_context(**{"viewport": DESKTOP} | options)
        self.url, self.requests, self.errors = url, [], []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = page = self.context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(url)
        self.slider = page.get_by_role("slider", name="Threshold")
        self.sentence = page.locator(".sentence")
        self.status = page.locator('[data-part="status"]')
        self.sidebar = page.get_by_test_id("stSidebar")

    @property
    def threshold(self):
        return float(self.slider.get_attribute("aria-valuenow"))

    @property
    def counts(self):
        cells = {c: self.page.locator(f".matrix .{c} b") for c in ("tp", "fp", "fn", "tn")}
        return {name: int(cell.inner_text().replace(",", "")) for name, cell in cells.items()}

    def settle(self):
        self.page.wait_for_timeout(350)
        self.page.wait_for_selector('[data-test-script-state="notRunning"]')
        self.page.wait_for_timeout(150)

    def upload(self, *paths, within="body"):
        box = self.page.locator(f"{within} input[type=file]").first
        box.set_input_files([str(path) for path in paths])
        self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.settle()

    def box(self, label):
        return self.page.get_by_role("textbox", name=label).first

    def enter(self, label, text):
        self.box(label).fill(str(text))
        self.box(label).press("Enter")
        self.settle()

    def pick(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def press_text(self, text):
        """A tick box, a folded section or a tab."""
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def add_to_goal(self, *extras):
        for text in ("Add to the goal", *extras, "Add to the goal"):
            self.press_text(text)

    def hold(self, share, target=None):
        """Press, or go on dragging, at a share of the slider's or a chart's width."""
        box = (target or self.slider).bounding_box()
        self.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)

    def download(self, name, folder):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).click()
        path = Path(folder) / started.value.suggested_filename
        started.value.save_as(path)
        return path
