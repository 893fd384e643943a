"""Changing how a file is read, in a browser."""

import sys

import pandas as pd
from playwright.sync_api import expect

from tests.driving import serving
from tests.outcomes import outcomes
from tests.support import recount


def loans():
    frame = outcomes()
    return frame.assign(outcome=(frame.outcome == "bad") * 1)


def test_a_change_is_whole_and_named_and_can_be_undone(user, tmp_path):
    frame, notices = loans(), user.page.locator(".st-key-notices")
    frame.to_csv(tmp_path / "may.csv", index=False)
    user.upload(tmp_path / "may.csv")
    user.page.reload()
    user.pick("Score", "score_a")
    user.enter("A miss costs", 9)
    user.enter("A false alarm costs", 1)
    user.enter("Exact value", 0.4321)
    sentence = user.sentence.inner_text()

    user.enter("A miss costs", "9,5")
    expect(user.sidebar).to_contain_text("decimals or thousands")
    expect(user.sentence).to_have_text(sentence)
    user.enter("A miss costs", 9)
    user.press_text("Change the columns")
    user.pick("Score", "region")
    expect(notices).to_contain_text("Nothing has changed")
    expect(user.sentence).to_have_text(sentence)

    user.pick("Score", "points")
    expect(notices).to_contain_text("“Score” cleared the threshold set by hand (0.4321)")
    user.click("Undo")
    expect(user.sentence).to_have_text(sentence)
    user.pick("Score", "points")
    user.click("Flip the scores")
    expect(user.sentence).to_contain_text("points <=")
    assert user.counts == recount(frame.outcome == 1, frame.points <= user.threshold)

    sentence = user.sentence.inner_text()
    user.press_text("Open other data")
    user.click("Apples among bananas")
    expect(notices).to_contain_text('in place of "may.csv"')
    user.click("Undo")
    expect(user.sentence).to_have_text(sentence)

    user.click("Trust", "link")
    user.click("Repeat customers or patients")
    user.page.get_by_role("spinbutton", name="up to").fill("0")
    user.page.keyboard.press("Enter")
    expect(notices).to_contain_text("must rise")
    expect(user.page.get_by_text("What to expect on new data")).to_be_visible()


def test_a_refused_paste_stays_in_its_box(user):
    cells = "label\tscore\n1\t0.9\n0\toops\n1\t0.5\n0\t0.2"
    user.click("Paste cells")
    user.box("Cells").fill(cells)
    user.click("Read the cells")
    expect(user.page.get_by_role("alert")).to_contain_text("oops")
    expect(user.box("Cells")).to_have_value(cells)
    user.box("Cells").fill(cells.replace("oops", "0.3"))
    user.click("Read the cells")
    expect(user.slider).to_be_visible()


def test_labels_follow_scores_and_each_answer_can_be_changed(user, tmp_path):
    frame = loans()
    frame[["id", "score_a"]].to_csv(tmp_path / "scores.csv", index=False)
    with pd.ExcelWriter(tmp_path / "labels.xlsx") as book:
        labels = frame[["id", "outcome"]]
        labels.to_excel(book, sheet_name="Audited", index=False)
        labels.assign(outcome=(frame.score_b > 0.5) * 1).to_excel(
            book, sheet_name="Draft", index=False
        )
    user.upload(tmp_path / "scores.csv")
    user.click("Add the labels")
    user.upload(tmp_path / "labels.xlsx", within="[data-testid=stPopoverBody]")
    user.page.keyboard.press("Escape")
    user.pick("Sheet", "Draft")
    expect(user.slider).to_be_visible()
    assert user.counts == recount(frame.score_b > 0.5, frame.score_a >= user.threshold)
    user.press_text("Change the columns")
    user.pick("Sheet of file 2", "Audited")
    expect(user.page.locator(".matrix .fn b")).to_be_visible()
    assert user.counts["tp"] + user.counts["fn"] == frame.outcome.sum()
    for label in ("Join on", "Decimal mark"):
        expect(user.page.get_by_role("combobox", name=label)).to_be_visible()


def test_an_export_that_cannot_be_made_says_why(visit):
    # With a low limit, so that a small table is too long for a workbook.
    start = (
        "from importlib import import_module as load;"
        "load('dashboard.reports.excel.workbook')._MOST_ROWS = 5; load('dashboard.cli').main()"
    )
    with serving([sys.executable, "-c", start, "--no-browser", "--port"]) as server:
        user = visit(server.url)
        user.click("Apples among bananas")
        user.click("Workbook")
        expect(user.page.get_by_text("Workbook (Excel) cannot be made")).to_be_in_viewport()
        expect(user.page.get_by_text("a workbook takes at most 5")).to_be_visible()
        expect(user.slider).to_be_attached()
