import pandas as pd
from playwright.sync_api import expect

from tests.retrained import retrained


def test_a_new_model_keeps_the_workload_and_its_swaps_follow_the_slider(user, tmp_path):
    rows = retrained()[["id", "label", "score", "approved"]]
    rows.to_csv(tmp_path / "rows.csv", index=False)
    user.upload(tmp_path / "rows.csv")
    user.pick("Choose the threshold by", "Matching today's rule")
    user.enter("Today's threshold or rule", "approved")
    user.pick("Today's threshold or rule", "approved==0")
    user.press_text("Keep today's workload, with the highest share caught")
    expect(user.status).to_contain_text("Following the goal")
    assert user.counts["tp"] + user.counts["fp"] <= (rows.approved == 0).sum()

    user.enter("Exact value", 0.4)
    added = rows[(rows.score >= 0.4) & (rows.approved == 1)]
    said = f"Newly flagged: {len(added)}, {added.label.sum()} of them real;"
    expect(user.page.locator('[data-note="swaps"]')).to_contain_text(said)
    user.click("Their rows")
    assert sorted(pd.read_csv(user.download("rows newly flagged", tmp_path)).id) == list(added.id)
