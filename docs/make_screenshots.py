"""Takes the pictures in docs/images from the running product: `make screenshots`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.driving import Visitor, chromium, serving
from tests.support import SAMPLES

IMAGES = Path(__file__).with_name("images")


def take(visitor, name):
    visitor.page.mouse.move(0, 0)
    visitor.page.wait_for_timeout(2000)
    visitor.page.screenshot(path=IMAGES / f"{name}.png")


with serving() as server, chromium() as browser, tempfile.TemporaryDirectory() as folder:
    user = Visitor(browser, server.url)
    user.click("Card fraud")
    take(user, "decide")

    user.add_to_goal("Cost from a column", "Alert capacity", "Today's rule")
    user.pick("A miss costs", "amount")
    for label, text in {
        "A false alarm costs": "$2",
        "Alerts that the team": "200/day",
        "Cases in production": "5000/day",
        "True share": "0.5%",
        "Today's": 0.5,
    }.items():
        user.enter(label, text)
    user.box("Today's").blur()
    user.sidebar.get_by_role("heading", name="Goal").evaluate("goal => goal.scrollIntoView()")
    take(user, "goal")
    report, point = (user.download(name, folder) for name in ("Report", "Operating point (JSON)"))
    user.click("Trust", "link")
    take(user, "trust")
    user.click("Compare", "link")
    user.press_text("Segments")
    take(user, "segments")

    status = Path(folder) / "status.html"
    check = ["check", point, SAMPLES / "fraud_later.csv", "--time=date", "--period=week"]
    subprocess.check_output([sys.executable, "-m", "dashboard", *check, "--out", status])
    for name, path in {"report": report, "check": status}.items():
        take(Visitor(browser, path.as_uri(), viewport={"width": 1240, "height": 768}), name)
