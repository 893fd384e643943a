"""Tabs that are emptied and used again.

Compiling Streamlit's and Plotly's scripts takes longer than most tests do. A tab keeps what it has
compiled for as long as the script's URL, or for a report the file's, stays the same.
"""

import shutil
from pathlib import Path

from tests.driving import DESKTOP, Visitor

# The page runs on until the next one loads, and must store nothing meanwhile.
FORGET = """() => {
    Storage.prototype.setItem = () => {};
    localStorage.clear();
    sessionStorage.clear();
}"""


class Tabs:
    """Each is in a browser context of its own. Those for reports are offline."""

    def __init__(self, browser, folder, *, offline):
        self.browser, self.folder, self.offline = browser, folder, offline
        self.idle, self.reusable = [], []

    def open(self, address, *, viewport=DESKTOP, color_scheme="light", reuse=True, **options):
        """`address` is a URL or a report's path. Further options need a new context."""
        reuse = reuse and not options
        if reuse and self.idle:
            visitor = self.idle.pop()
        else:
            visitor = Visitor(self.browser, "about:blank", offline=self.offline, **options)
            self.reusable += [visitor] * reuse
        visitor.page.set_viewport_size(viewport)
        visitor.page.emulate_media(media="null", color_scheme=color_scheme)
        if isinstance(address, Path):
            address = shutil.copy(address, self.folder / f"{id(visitor)}.html").as_uri()
        visitor.url, visitor.requests, visitor.errors = address, [], []
        visitor.page.goto(address)
        return visitor

    def close(self, visitor):
        if visitor not in self.reusable:
            visitor.context.close()
            return
        visitor.page.evaluate(FORGET)
        visitor.page.goto("about:blank")
        visitor.page.mouse.move(0, 0)
        visitor.page.mouse.up()
        visitor.context.clear_cookies()
        self.idle.append(visitor)
