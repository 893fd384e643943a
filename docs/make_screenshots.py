"""Takes the pictures in docs/images from the running product: `make screenshots`."""

import tempfile
from pathlib import Path

from tests.driving import Visitor, chromium, serving

IMAGES = Path(__file__).with_name("images")


def take(visitor, name):
    visitor.page.mouse.move(0, 0)
    visitor.page.wait_for_timeout(2000)
    visitor.page.screenshot(path=IMAGES / f"{name}.png")


with serving() as server, chromium() as browser, tempfile.TemporaryDirectory() as folder:
    user = Visitor(browser, server.url)
    user.click("Card fraud")
    take(user, "decide")
    user.click("Trust", "link")
    take(user, "trust")
    user.click("Compare", "link")
    user.press_text("Segments")
    take(user, "segments")

    user.click("Decide", "link")
    user.add_to_goal("Cost from a column", "Alert capacity", "Today's rule", "Currency")
    user.pick("A miss costs", "amount")
    for label, text in {
        "A false alarm costs": 2,
        "Alerts that the team": "200/day",
        "Cases in production": "5000/day",
        "True share": "0.5%",
        "Today's": 0.5,
        "Currency": "$",
    }.items():
        user.enter(label, text)
    take(user, "goal")
    report = user.download("Report", folder).as_uri()
    take(Visitor(browser, report, viewport={"width": 1240, "height": 768}), "report")
