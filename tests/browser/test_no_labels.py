import pandas as pd
from playwright.sync_api import expect

from tests.support import FRAUD, SAMPLES


def test_scores_alone_show_alerts_and_then_the_status_of_a_later_month(user, tmp_path):
    rows = pd.read_csv(FRAUD).drop(columns=["is_fraud", "old_model"])
    rows.to_csv(tmp_path / "alone.csv", index=False)
    user.upload(tmp_path / "alone.csv")
    user.enter("Alerts that the team can work", "4%")
    expect(user.sentence).to_contain_text("raises 400 alerts, which is 4% of all cases")
    assert (rows.p_fraud >= user.threshold).sum() == 400
    expect(user.page.locator(".matrix")).to_have_count(0)

    point = user.download("Operating point", tmp_path)
    user.press_text("Open other data")
    user.upload(point, SAMPLES / "fraud_later.csv")
    expect(user.page.get_by_text("the share flagged fell from 4% to")).to_be_visible()
    assert "To restore the saved volume" in user.download("Status report", tmp_path).read_text()
