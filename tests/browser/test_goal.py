"""The sidebar's goal, in a browser."""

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
