"""The offer of ranking by value, and the Decide page once it is taken."""

from playwright.sync_api import expect

from tests.driving import CUTLINE, serving
from tests.support import FRAUD


def test_the_offer_is_one_line_whose_button_ranks_by_value(visit):
    with serving(CUTLINE, FRAUD, "--score=p_fraud", "--action-cost=10", "--loss=amount") as server:
        user = visit(server.url)
        offer, rule = (user.page.locator(f'[data-part="value-{n}"]') for n in ("offer", "rule"))
        expect(offer).to_contain_text("Weighing the amount too would save about")
        assert offer.bounding_box()["height"] < 35
        offer.get_by_role("button").click()
        expect(user.sentence).to_contain_text("Flag unless flagging is expected to lose over 1.1")
        expect(offer).to_be_empty()
        expect(rule.locator(".heatmaplayer image")).to_be_visible()
        user.page.get_by_label("Exact value").first.fill("15")
        user.page.keyboard.press("Enter")
        expect(rule).to_contain_text("is at least 25.")
        user.sidebar.get_by_text("Rank by value").click()
        expect(offer).to_contain_text("Weighing the amount")
        expect(rule).to_be_empty()
