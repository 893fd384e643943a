"""The sidebar's goal, in a browser."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.driving import CUTLINE, serving

FRAUD = Path(__file__).parents[2] / "sample_data" / "fraud.csv"


def test_a_threshold_per_segment_shares_its_column_with_the_compare_page(visit):
    with serving(CUTLINE, FRAUD, "--score", "p_fraud", "--cost-fn", 20, "--cost-fp", 1) as server:
        user = visit(server.url)
        user.add_to_goal("A threshold per segment")
        expect(user.slider).to_be_visible()
        user.pick("Segment by", "region")
        expect(user.page.get_by_text("the threshold for its region").first).to_be_visible()
        user.click("Compare", "link")
        menus = user.page.get_by_role("combobox", name="Segment by")
        expect(menus).to_have_count(2)
        for menu in menus.all():
            expect(menu).to_have_value("region")


def test_a_long_goal_is_in_the_wording_and_shows_a_typo_from_its_top(visit):
    goal = ("--cost-fn=20", "--cost-fp=1", "--capacity=200/day", "--volume=5000/day")
    more = ("--current=0.5", "--require=npv>=0.5", "--wording=credit")
    with serving(CUTLINE, FRAUD, "--score=p_fraud", *goal, *more) as server:
        user = visit(server.url)
        user.enter("Approving a bad costs", "2O")
        expect(user.sidebar.get_by_text("A cost is a number or a column")).to_be_in_viewport(
            ratio=1
        )
        user.press_text("Add to the goal")
        said = user.sidebar.inner_text()
        assert "Good rate among the approved at least" in said
        assert not re.search("(?i)threshold|alert|catch|caught|false alarm", said)
