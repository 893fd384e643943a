import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import metrics_core as mc
from tests.support import (
    FRAUD,
    HOSTILE,
    Page,
    csv_rows,
    flagged_by,
    recount,
    sheet_rows,
    strict_json,
)


def write(path, rows=3000, seed=0, shift=0.0, names=("label", "score")):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.1
    s = 1 / (1 + np.exp(shift - rng.normal(size=rows) - 2 * y + 1.5))
    pd.DataFrame(dict(zip(names, (y.astype(int), s), strict=True))).to_csv(path, index=False)
    return y, s


def test_upload_drag_change_a_cost_and_recount_each_export(user, tmp_path):
    y, s = write(tmp_path / "scores.csv")
    user.upload(tmp_path / "scores.csv")
    expect(user.status).to_contain_text("No goal yet")
    expect(user.page.locator(".flag")).to_be_hidden()
    expect(user.page.locator("tr.marked")).to_have_count(0)

    user.hold(0.2)
    user.page.mouse.down()
    marker, seen = user.page.locator('[data-chart="shares"] .rule:not(.review)'), set()
    for share in (0.3, 0.5, 0.7):
        user.hold(share)
        assert abs(user.threshold - share) < 0.05
        assert user.counts == recount(y, s >= user.threshold)
        assert f"catches {user.counts['tp']} of {y.sum()}" in user.sentence.inner_text()
        seen.add(marker.get_attribute("style"))
    user.page.mouse.up()
    assert len(seen) == 3

    user.enter("A miss costs", 8)
    user.enter("A false alarm costs", 1)
    expect(user.status).to_have_text("Following the goal")
    least = min(8 * (y & (s < t)).sum() + (~y & (s >= t)).sum() for t in s)
    assert 8 * user.counts["fn"] + user.counts["fp"] == least
    second_chart = user.page.locator(".chart").nth(1).bounding_box()
    assert second_chart["y"] + second_chart["height"] <= 768

    # Typed, and not entered.
    user.box("A miss costs").fill("30")
    point = strict_json(user.download("Operating point", tmp_path).read_text())
    assert point["goal"] == {"cost_fp": 1, "cost_fn": 30}
    assert point["counts"] == recount(y, flagged_by(point["rule"], s)) == user.counts
    user.box("Exact value").fill("0.3141")
    rows = csv_rows(user.download("Table", tmp_path).read_bytes())
    assert [row["threshold"] for row in rows if row["chosen"] == "true"] == ["0.3141"]
    for row in rows:
        assert int(row["false_alarms"]) == (~y & (s >= float(row["threshold"]))).sum()
    for row in sheet_rows(user.download("Workbook", tmp_path)):
        assert row["Caught"] == (y & (s >= row["Threshold"])).sum()
    assert user.counts == recount(y, s >= 0.3141)
    assert user.sentence.inner_text() in Page(user.download("Report", tmp_path).read_text()).text


def test_keys_charts_rows_and_the_way_back(user):
    user.click("Apples among bananas")
    expect(user.status).to_have_text("Following the goal")
    best = user.threshold
    user.slider.press("ArrowRight")
    assert user.threshold > best
    user.slider.press("ArrowLeft")
    user.slider.press("ArrowLeft")
    assert user.threshold < best
    expect(user.status).to_have_text("Set by hand")

    user.enter("Exact value", "0,8")
    assert (user.threshold, user.counts["tp"], user.counts["fp"]) == (0.8, 17, 16)
    user.hold(0.25, user.page.locator('[data-chart="cost"] .area'))
    user.page.mouse.down()
    user.page.mouse.up()
    assert abs(user.threshold - 0.25) < 0.02

    user.page.locator('[data-live="sorted"] tr[data-threshold="0.0"]').click()
    assert user.counts == {"tp": 30, "fp": 970, "fn": 0, "tn": 0}
    user.click("Back to the recommendation")
    expect(user.status).to_have_text("Following the goal")
    assert user.threshold == best


def test_markers_sit_on_the_curves_that_plotly_drew(user):
    user.click("Apples among bananas")
    for name in ("cost", "shares", "roc", "pr"):
        chart = user.page.locator(f'[data-chart="{name}"]')
        expect(chart.locator(".js-line").first).to_be_attached()
        distance = chart.evaluate("""chart => {
            const {left, bottom} = chart.querySelector('.dot').getBoundingClientRect();
            const line = chart.querySelector('.js-line'), steps = [...Array(3000).keys()];
            return Math.min(...steps.map(i => {
                const at = line.getPointAtLength(line.getTotalLength() * i / 3000);
                const {x, y} = at.matrixTransform(line.getScreenCTM());
                return Math.hypot(x - left, y - bottom);
            }));
        }""")
        assert distance < 2, name


def test_the_slider_is_usable_when_nearly_all_scores_are_tiny(user, tmp_path):
    _, s = write(tmp_path / "rare.csv", 20_000, shift=7)
    with (tmp_path / "rare.csv").open("a") as file:
        file.write("1,0.99\n")
    assert (s < 0.01).mean() > 0.99
    user.upload(tmp_path / "rare.csv")
    user.hold(0)
    user.page.mouse.down()
    alerts = set()
    for share in np.linspace(0.05, 0.7, 14):
        user.hold(share)
        assert user.threshold < 0.01
        alerts.add(user.counts["fp"])
    user.page.mouse.up()
    assert len(alerts) == 14


def test_a_real_export_from_start_to_finish(user, public_data, tmp_path):
    path = public_data / "exports" / "mljar_binary.csv"
    user.upload(path)
    expect(user.page.get_by_text("ROC AUC 0.931")).to_be_visible()
    user.enter("A miss costs", 3)
    user.enter("A false alarm costs", 1)
    point, frame = (
        strict_json(user.download("Operating point", tmp_path).read_text()),
        pd.read_csv(path),
    )
    assert round(point["metrics"]["roc_auc"], 6) == 0.931203
    assert point["counts"] == recount(frame.target, flagged_by(point["rule"], frame.prediction))


def test_an_unclear_file_asks_and_a_bad_one_changes_nothing(user, tmp_path):
    (tmp_path / "pets.csv").write_text("truth,score\ncat,0.9\ndog,0.7\ncat,0.4\ndog,0.1\n")
    user.upload(tmp_path / "pets.csv")
    user.pick("Positive class", "cat")
    expect(user.sentence).to_contain_text("of 2 cat cases")
    before = user.sentence.inner_text()
    (tmp_path / "bad.csv").write_text("label,score\n1,0.9\n0,oops\n1,0.5\n0,0.2\n")
    user.upload(tmp_path / "bad.csv")
    expect(user.page.get_by_role("alert")).to_contain_text("line 3")
    assert user.sentence.inner_text() == before


def test_a_reload_and_a_saved_point_restore_the_work(user, visit, server, tmp_path):
    user.click("Card fraud")
    user.add_to_goal("Alert capacity")
    user.enter("Alerts that the team", 300)
    expect(user.page.locator(".track .allowed")).to_have_count(1)
    sentence, saved = user.sentence.inner_text(), user.download("Operating point", tmp_path)
    user.click("Trust", "link")
    user.page.reload()
    expect(user.page.get_by_text("What to expect on new data")).to_be_visible()
    user.click("Decide", "link")
    expect(user.sentence).to_have_text(sentence)

    other = visit(server.url)
    other.upload(saved)
    expect(other.page.get_by_text("Now open")).to_be_visible()
    other.upload(FRAUD)
    expect(other.page.get_by_text("on the same data")).to_be_visible()
    expect(other.sentence).to_have_text(sentence)
    expect(other.box("Alerts that the team")).to_have_value("300")

    pd.read_csv(FRAUD).head(6000).to_csv(tmp_path / "less.csv", index=False)
    other.upload(tmp_path / "less.csv")
    expect(other.page.get_by_text("these data differ")).to_be_visible()
    expect(other.page.get_by_text("The saved rule on these data")).to_be_visible()
    assert other.threshold == mc.load_point(saved).rule.threshold


def test_visitors_never_see_one_anothers_data(visit, server, tmp_path):
    visitors = [visit(server.url) for _ in range(2)]
    data = []
    for seed, visitor in enumerate(visitors):
        data.append(write(tmp_path / "same-name.csv", seed=seed))
        visitor.upload(tmp_path / "same-name.csv")
    for visitor, (y, s) in zip(visitors, data, strict=True):
        visitor.enter("Exact value", 0.4321)
        expect(visitor.slider).to_have_attribute("aria-valuenow", "0.4321")
        assert visitor.counts == recount(y, s >= 0.4321)
    expect(visit(visitors[0].page.url).page.get_by_text("Or try a sample")).to_be_visible()


def test_names_stay_text_on_every_page(user, tmp_path):
    frame = pd.read_csv(FRAUD).head(3000)
    labels = frame.is_fraud.map({1: f"{HOSTILE} y", 0: "好"})
    columns = {
        f"label {HOSTILE}": labels,
        f"score {HOSTILE}": frame.p_fraud,
        f"part {HOSTILE}": HOSTILE + frame.region,
    }
    pd.DataFrame(columns).to_csv(tmp_path / "![x](a.png).csv", index=False)
    user.upload(tmp_path / "![x](a.png).csv")
    user.pick("True label", "label")
    user.pick("Positive class", "1+1")
    user.enter("A miss costs", HOSTILE)
    user.enter("A false alarm costs", 1)
    expect(user.sidebar).to_contain_text("![x](http://127.0.0.1:9/a.png)")
    for page in ("Data", "Trust", "Compare"):
        user.click(page, "link")
        expect(user.page.locator("img, a[href*='127.0.0.1:9/']")).to_have_count(0)
    user.press_text("Segments")
    user.pick("Segment by", "part")
    expect(user.page.get_by_text("Gaps between segments")).to_be_visible()
    expect(user.page.locator("img, a[href*='127.0.0.1:9/']")).to_have_count(0)


def test_every_closer_look_opens_and_the_pdf_prints(user, tmp_path):
    user.click("Card fraud")
    for title, inside in {
        "A shortlist for the meeting": "half the misses",
        "How much do the costs matter?": "one catch is worth",
        "The rows behind a cell": "most confident first",
        "Gains, lift and net benefit": "Decision curve",
        "Every metric": "always guessing the larger class",
        "The rule as SQL, Python or a command": "END AS flagged",
    }.items():
        user.press_text(title)
        expect(user.page.get_by_text(inside).first).to_be_visible()
    user.box("Name for the threshold").fill("Finance")
    user.click("Pin it")
    missed = csv_rows(user.download("Download all of them", tmp_path).read_bytes())
    assert len(missed) == user.counts["fn"]
    with user.page.add_init_script("print = () => { top.printed = document.body.innerText; }"):
        user.click("Save as PDF")
        printed = user.page.wait_for_function("() => window.printed").json_value()
    assert "Finance" in printed
    counts = user.counts
    caught = counts["tp"] / (counts["tp"] + counts["fn"])
    assert f"Flag when p_fraud >= {user.threshold}: it catches {caught:.0%} of" in printed
    assert re.search(
        rf"{user.threshold}\s+{counts['tp'] + counts['fp']}\s+{counts['tp']}\s", printed
    )


def test_one_class_of_many_opens_in_decide(user):
    user.click("Handwritten digits")
    expect(user.page.get_by_text("Confusion matrix")).to_be_visible()
    user.pick("Choose a threshold for one class", "8")
    expect(user.sentence).to_contain_text("Flag when p_8")
    user.click("Classes", "link")
    user.pick("Choose a threshold for one class", "3")
    expect(user.sentence).to_contain_text("Flag when p_3")


def test_the_table_takes_a_fixed_step_or_every_threshold(user, tmp_path):
    write(tmp_path / "scores.csv", 60)
    user.upload(tmp_path / "scores.csv")
    rows = user.page.locator('[data-live="sorted"] tr[data-threshold]')
    user.pick("The table lists", "Every threshold")
    expect(rows).to_have_count(61)
    user.pick("The table lists", "A fixed step")
    user.enter("Step", 0.25)
    expect(rows).to_have_count(5)
    listed = csv_rows(user.download("Table", tmp_path).read_bytes())
    assert [float(row["threshold"]) for row in listed] == [1, 0.75, 0.5, 0.25, 0]


def test_warn_and_block_with_chinese_names(user, tmp_path):
    y, s = write(tmp_path / "日志.csv", names=("是否违规", "风险分数"))
    user.upload(tmp_path / "日志.csv")
    user.add_to_goal("Review band, or warn and block")
    user.press_text("Warn, then block")
    user.enter("Block from", 0.8)
    user.enter("Warn from", 0.4)
    warned = ((s >= 0.4) & (s < 0.8)).sum()
    expect(user.sentence).to_contain_text(f"warn from 0.4: blocks {(s >= 0.8).sum()} (")
    expect(user.sentence).to_contain_text(f"warns {warned} (")

    user.hold(0.5, user.page.get_by_role("slider", name="Warn from"))
    user.page.mouse.down()
    user.hold(0.6)
    user.page.mouse.up()
    expect(user.sentence).not_to_contain_text("warn from 0.4:")
    saved = user.download("Operating point", tmp_path)
    rule = mc.load_point(saved).rule
    assert (rule.threshold, round(rule.review_threshold, 1)) == (0.8, 0.6)
    between = (s >= rule.review_threshold) & (s < 0.8)
    assert strict_json(saved.read_text())["bands"]["review"]["positives"] == (y & between).sum()
