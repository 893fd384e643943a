"""What the explorer draws is true, and whole."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import metrics_core as mc
from tests.driving import CUTLINE, serving
from tests.support import FRAUD, HOSTILE

SCORED = (FRAUD, "--score=p_fraud", "--cost-fn=150", "--cost-fp=10")


def test_a_point_beyond_the_axis_says_so_and_the_recommended_one_never_is(opened):
    reader = opened(*SCORED, "--require=recall>=0.8", "--volume=20000/day", "--prevalence=0.4%")
    dot = reader.page.locator('[data-chart="cost"] .dot')
    expect(dot).to_have_attribute("data-off", "")
    reader.slider.press("Home")
    expect(dot.get_by_text("off the scale")).to_be_visible()


@pytest.mark.parametrize("width", [390, 820, 1366])
def test_large_sums_keep_all_their_digits(opened, width):
    options = {"viewport": {"width": width, "height": 768}}
    page = opened(*SCORED, "--volume=9e11/year", "--currency=EUR", **options).page
    page.get_by_role("slider").press("ArrowLeft")
    spill = """() => [...document.querySelectorAll('.tile, .matrix td, .numbers > div')].flatMap(
        (box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight])"""
    assert max(page.evaluate(spill)) <= 0


def test_the_good_range_is_shaded_until_the_costs_change(opened):
    reader = opened(*SCORED)
    good = mc.good_range(
        mc.choose(mc.read(FRAUD, score="p_fraud"), mc.Goal(cost_fn=150, cost_fp=10))
    )
    shades = reader.page.locator('.track .good, [data-chart="cost"] .good')
    expect(shades).to_have_count(2)
    shade = shades.first.bounding_box()
    for threshold, edge in ((good.loose, shade["x"]), (good.strict, shade["x"] + shade["width"])):
        reader.box("Exact value").fill(str(threshold))
        reader.box("Exact value").press("Enter")
        assert reader.page.locator(".thumb").bounding_box()["x"] == pytest.approx(edge, abs=4)
    reader.page.get_by_label("A miss costs").fill("20")
    expect(shades.first).to_be_hidden()


def test_an_impossible_goal_offers_each_side_as_a_button(visit):
    goal = ("--require=recall>=0.8", "--capacity=300")
    with serving(CUTLINE, *SCORED, *goal) as server:
        user = visit(server.url)
        user.click("Within 300 alerts you catch")
        assert user.counts["tp"] + user.counts["fp"] <= 300
        user.click("To catch 80% you need")
        alerts = user.counts["tp"] + user.counts["fp"]
        assert user.counts["tp"] >= 0.8 * 182
        expect(user.page.get_by_role("button", name=f"need {alerts:,} alerts")).to_be_visible()


def test_the_rows_near_the_threshold_follow_it_and_stay_out_of_the_report(user, tmp_path):
    rng = np.random.default_rng(0)
    score = rng.permutation(3000) / 3000
    posts = [f"post number {i}: {HOSTILE} {'a long sentence ' * 20}" for i in range(3000)]
    frame = pd.DataFrame({"label": (rng.random(3000) < score) * 1, "score": score, "text": posts})
    frame.to_csv(tmp_path / "posts.csv", index=False)
    user.upload(tmp_path / "posts.csv")
    user.press_text("The rows near the threshold")
    expect(user.status).to_contain_text("No goal yet")
    ranked = frame.sort_values("score", ascending=False)
    for move in (lambda: user.slider.press("PageUp"), lambda: user.enter("Exact value", 0.31416)):
        move()
        expect(user.page.locator(".near .line")).to_contain_text(f"threshold {user.threshold} ")
        flagged = (score >= user.threshold).sum()
        near = ranked[flagged - 4 : flagged + 4]
        expect(user.page.locator(".near .prose")).to_have_text(list(near.text))
        expect(user.page.locator(".near .truth")).to_have_text(list(near.label.astype(str)))
    assert user.page.locator(".near").evaluate("e => e.scrollWidth <= e.clientWidth")
    assert "post number" not in user.download("Report", tmp_path).read_text()
