"""Broken connections, ended visits and a stopped server, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.driving import CUTLINE, serving
from tests.outcomes import outcomes
from tests.support import strict_json

KEPT_SECONDS = 6
SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); sockets.push(this); }
};
"""


def cut(user, seconds):
    user.context.set_offline(True)
    user.page.evaluate("sockets.forEach((socket) => socket.close())")
    expect(user.page.get_by_text("Cutline is not answering")).to_be_visible()
    user.page.wait_for_timeout(seconds * 1000)
    user.context.set_offline(False)
    expect(user.page.get_by_text("Cutline is not answering")).to_be_hidden()


@pytest.mark.long
def test_work_outlasts_a_break_and_comes_back_after_the_visit_ends(visit, tmp_path):
    frame = outcomes()[["outcome", "score_a"]]
    frame.assign(outcome=(frame.outcome == "bad") * 1).to_csv(tmp_path / "may.csv", index=False)
    with serving(CUTLINE, "--keep-visits", KEPT_SECONDS / 60) as server:
        user = visit(server.url, reuse=False)
        user.context.add_init_script(SOCKETS)
        user.page.reload()
        user.upload(tmp_path / "may.csv")
        user.enter("A miss costs", 9)
        user.enter("A false alarm costs", 1)
        user.enter("Exact value", 0.4321)
        user.press_text("A shortlist for the meeting")
        user.box("Name for the threshold").fill("Finance")
        user.click("Pin it")

        cut(user, 0.2)
        user.page.wait_for_timeout((KEPT_SECONDS + 2) * 1000)
        user.enter("A miss costs", "$1,000")
        point = strict_json(user.download("Operating point", tmp_path).read_text())
        assert point["goal"] == {"cost_fn": "$1,000", "cost_fp": 1, "threshold": 0.4321}
        assert point["settings"]["pinned"] == {"Finance": 0.4321}

        cut(user, KEPT_SECONDS + 3)
        expect(user.page.get_by_text("Your visit ended")).to_contain_text('"may.csv"')
        expect(user.slider).to_have_count(0)
        user.upload(tmp_path / "may.csv")
        expect(user.slider).to_have_attribute("aria-valuenow", "0.4321")
        assert strict_json(user.download("Operating point", tmp_path).read_text()) == point

    expect(user.page.get_by_role("alert")).to_contain_text("Cutline is not answering")
    expect(user.page.get_by_test_id("stApp")).to_have_attribute("inert", "")
