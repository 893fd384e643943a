"""The explorer in a real JupyterLab."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.driving import serving
from tests.support import FRAUD, ROOT, recount

CELLS = [
    f"""from dashboard import explore
view = explore({str(FRAUD)!r}, score="p_fraud", cost_fp=1, cost_fn=10, currency="$")
view""",
    "print('at', view.threshold, view.decision.status, view.goal.cost_fn)",
    "view.threshold = 0.3123",
    """band = explore(view.decision, threshold=None, cost_fp=30, cost_fn=150, review_cost=3)
band""",
    "print('band', band.review_threshold, 'view', view.threshold)",
]


@contextmanager
def jupyterlab(folder, cells):
    """With settings of its own, and no news, update check or extension manager."""
    # The import takes over a second, which every worker would spend on collecting.
    import nbformat

    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    code = [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(
        nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": kernel}), folder / "n.ipynb"
    )
    settings = {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "extensionmanager-extension/plugin": {"enabled": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }
    for name, values in settings.items():
        path = folder / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex()
    own = {
        f"JUPYTER_{part.upper()}_DIR": str(folder / part) for part in ("config", "data", "runtime")
    }
    own |= {"IPYTHONDIR": str(folder / "ipython"), "JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
        "--ServerApp.port_retries=0",
        "--port",
    ]
    options = {"cwd": folder, "env": os.environ | own, "stderr": subprocess.DEVNULL}
    with serving(command, health="api", **options) as server:
        try:
            yield server.url, f"{server.url}/doc/tree/n.ipynb?token={token}"
        finally:
            # Unlike a kill, this also ends the kernel.
            server.terminate()
            server.wait()


def run(page, place):
    cell = page.locator(".jp-CodeCell").nth(place)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


@pytest.mark.long
def test_the_slider_and_python_move_each_other(visit, tmp_path):
    frame = pd.read_csv(FRAUD)
    with jupyterlab(tmp_path, CELLS) as (home, address):
        user = visit(address, reuse=False, viewport={"width": 1280, "height": 1100})
        user.url, page = home, user.page
        page.get_by_text("| Idle").wait_for(state="attached")
        first = run(page, 0)
        expect(first.locator(".js-line").first).to_be_attached()

        user.hold(0.2)
        page.mouse.down()
        user.hold(0.6)
        page.mouse.up()
        dragged = user.threshold
        assert user.counts == recount(frame.is_fraud, frame.p_fraud >= dragged)
        expect(run(page, 1)).to_contain_text(f"at {dragged} by_hand 10")

        user.slider.press("ArrowRight")
        assert user.threshold > dragged
        user.slider.blur()
        run(page, 2)
        expect(user.slider).to_have_attribute("aria-valuenow", "0.3123")

        user.box("A miss costs").fill("2oo")
        user.box("A miss costs").press("Enter")
        expect(first.get_by_role("alert")).to_contain_text("as they were")
        run(page, 2)
        expect(user.box("A miss costs")).to_have_value("10")
        user.box("A miss costs").clear()
        page.keyboard.type("200")
        user.box("A miss costs").press("Enter")
        counts = user.counts
        expect(user.sentence).to_contain_text(f"${counts['fp'] + 200 * counts['fn']:,}")
        expect(run(page, 1)).to_contain_text("at 0.3123 by_hand 200")

        second = run(page, 3)
        expect(second.locator(".js-line").first).to_be_attached()
        second.get_by_role("textbox", name="Review from").fill("0.05")
        page.keyboard.press("Enter")
        expect(run(page, 4)).to_contain_text("band 0.05 view 0.3123")
        expect(first.get_by_role("slider")).to_have_attribute("aria-valuenow", "0.3123")

        theme = "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
        page.evaluate(theme)
        expect(first.locator(".xtick text").first).to_have_css("fill", "rgb(255, 255, 255)")
        page.goto("about:blank")
