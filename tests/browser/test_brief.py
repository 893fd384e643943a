"""The report's first screen, the reader's answer, and charts as files."""

import struct
import subprocess
from pathlib import Path
from statistics import NormalDist
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support import FRAUD, HOSTILE, program, recount, strict_json

SCORED = (FRAUD, "--score=p_fraud")
COSTS = ("--cost-fn=150", "--cost-fp=10", "--currency=$")
HELD_OUT = ("--time=date", "--split-date=2026-05-01")
# All that can be read, figures too, except for the scales of the chart and the slider.
WORDS = """(first) => {
    const count = (part) => (part.innerText ?? part.textContent).match(/\\S+/g).length;
    const scales = [...first.querySelectorAll(".xtick, .ytick, .ticks span")];
    return scales.reduce((left, tick) => left - count(tick), count(first));
}"""


@pytest.mark.parametrize(
    "goal",
    [
        (*COSTS, "--current=0.5", "--volume=50000/month"),
        (*COSTS, *HELD_OUT, "--require=precision>=0.5", "--pin=Finance=0.3", "--trained-on=yes"),
        (*COSTS, "--review-cost=2"),
        (*COSTS, "--segment=region", "--per-segment"),
    ],
)
def test_the_first_screen_fits_and_has_at_most_150_words(opened, goal):
    page = opened(*SCORED, *goal, unfolded=False).page
    page.wait_for_selector(".is-drawn")
    first = page.locator(".first")
    assert 60 < first.evaluate(WORDS) <= 150
    box = first.bounding_box()
    assert box["y"] + box["height"] <= 768
    expect(first.locator(".card")).to_have_count(3)
    if "--trained-on=yes" in goal:
        for warning in ("trained the model", "breaks the requirement of precision"):
            expect(first.get_by_text(warning)).to_be_in_viewport()
    first.locator('.card[aria-pressed="false"]').first.click()
    expect(page.get_by_text("Your choice", exact=True)).to_be_visible()
    expect(page.get_by_text("On new data, expect")).to_be_hidden()


def test_the_answer_is_kept_printed_copied_and_saved(opened, cutline):
    reader = opened(*SCORED, *COSTS, "--current=0.5", permissions=["clipboard-read"])
    page, frame = reader.page, pd.read_csv(FRAUD)
    analysts = page.locator(".headline").inner_text()
    page.get_by_label("A miss costs").fill("400")
    page.get_by_role("button", name="Fewer false alarms").last.click()
    page.get_by_label("Your name").fill("Dana 李")
    page.get_by_label("Your reason").fill(HOSTILE)
    threshold = reader.threshold
    page.reload()

    def cost(at):
        counts = recount(frame.is_fraud, frame.p_fraud >= at)
        return 400 * counts["fn"] + 10 * counts["fp"]

    saving = f"${cost(0.5) - cost(threshold):,}"
    expect(page.locator(".headline")).to_contain_text(f">= {threshold}: ")
    expect(page.locator(".headline")).to_contain_text(f"saves {saving} against today")
    was = float(analysts.split(">= ")[1].split(":")[0])
    shown = page.locator(".numbers :is([data-say], [data-baseline], [data-analyst])").filter(
        has_text="$"
    )
    expect(shown).to_have_text([f"${cost(at):,}" for at in (threshold, 0.5, was)])

    page.get_by_role("button", name="Copy the sentence").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith(f"Dana 李: I choose “Flag when p_fraud >= {threshold}” in place of")
    assert "a miss costs $400 (not $150)" in copied

    reply = reader.download("Save the reply file", ".")
    point = strict_json(cutline("reply", reply, FRAUD, "--json").stdout)
    assert (point["rule"]["threshold"], point["metrics"]["cost"]) == (threshold, cost(threshold))
    assert point["choice"]["name"] == "Dana 李"

    page.locator(".appendix").evaluate("fold => fold.open = true")
    page.pdf(path="report.pdf")
    command = [program("pdftotext", "poppler-utils"), "report.pdf", "-"]
    printed = " ".join(subprocess.run(command, capture_output=True, text=True).stdout.split())
    assert saving in printed and "I choose" in printed
    for only_the_analysts in (
        "On new data, expect",
        "Newly flagged",
        "For the engineer",
        "could be",
    ):
        assert only_the_analysts not in printed

    page.get_by_role("button", name="Back to the analyst's").click()
    expect(page.locator(".headline")).to_have_text(analysts)
    expect(page.get_by_text("On new data, expect")).to_be_visible()


def test_a_choice_that_breaks_a_requirement_says_so_on_the_first_screen(opened):
    reader = opened(*SCORED, "--require=recall>=0.8", unfolded=False)
    warning = reader.page.locator(".first > .warning")
    expect(warning).to_be_hidden()
    reader.slider.press("End")
    expect(warning).to_contain_text("breaks a requirement", use_inner_text=True)
    reader.slider.press("Home")
    expect(warning).to_be_hidden()


def test_other_costs_leave_the_readers_pick_alone(opened):
    reader = opened(*SCORED, *COSTS, unfolded=False)
    page, miss = reader.page, reader.page.get_by_label("A miss costs")
    page.get_by_role("button", name="Fewer false alarms").click()
    picked = reader.threshold
    for cost in ("400", "5000"):
        miss.fill(cost)
        assert reader.threshold == picked
        expect(page.locator('.card[aria-pressed="true"]:visible')).to_contain_text(f"at {picked}")
    expect(page.locator('[data-part="answer"]')).to_contain_text(f">= {picked}”")
    page.get_by_role("button", name="Lowest cost").click()
    best = reader.threshold
    miss.fill("400")
    assert reader.threshold > best
    nearer, further = (
        page.get_by_text(name, exact=True).bounding_box()["y"]
        for name in ("Fewer false alarms", "Still fewer false alarms")
    )
    assert nearer < further


def test_a_cards_name_is_true_against_a_threshold_set_by_hand(opened):
    page = opened(*SCORED, *COSTS, "--threshold=0.3", unfolded=False).page
    expect(page.locator('[data-card-say="name"]')).to_have_text(
        ["The analyst's choice", "Lowest cost", "Fewer misses"]
    )


def test_a_rule_by_value_is_explained_for_any_choice_on_two_pages(opened):
    goal = ("--action-cost=10", "--loss=amount", "--by-value", "--current=0.5")
    page = opened(*SCORED, *goal, unfolded=False).page
    page.wait_for_selector(".is-drawn")
    expect(page.get_by_text("weighs each case's chance by its amount")).to_be_in_viewport()
    page.pdf(path="report.pdf", format="Letter")
    command = [program("pdftotext", "poppler-utils"), "report.pdf", "-"]
    first, _, _ = subprocess.run(command, capture_output=True, text=True).stdout.split("\f")
    assert "Which cases are flagged" in first
    page.get_by_role("button", name="Fewer misses").click()
    expect(page.get_by_text("A case's expected gain is").last).to_be_visible()
    expect(page.get_by_text("So it is flagged when")).to_be_hidden()
    expect(page.get_by_text("choice, not yours")).to_be_visible()


def test_the_det_curve_has_low_ticks_and_its_dot_follows_the_reader(opened):
    reader = opened(*SCORED, "--wording=matching", "--require=far<=0.001", unfolded=False)
    reader.page.wait_for_selector(".is-drawn")
    reader.slider.press("PageDown")
    section = reader.page.locator(".added")
    expect(section.get_by_text("Equal error rate (EER)")).to_be_visible()
    expect(section.locator(".xtick")).to_have_text(["0.01%", "0.1%", "1%", "10%", "50%"])
    frame = pd.read_csv(FRAUD)
    far = (frame.p_fraud[frame.is_fraud == 0] >= reader.threshold).mean()
    low, high = section.locator(".chart").evaluate("chart => chart.figure.layout.xaxis.range")
    area, dot = (section.locator(part).bounding_box() for part in (".area", ".dot"))
    along = (NormalDist().inv_cdf(far) - low) / (high - low)
    assert far > 0.001 and dot["x"] - area["x"] == pytest.approx(along * area["width"], abs=1)


def test_the_likelihood_ratios_follow_the_reader(opened):
    reader = opened(*SCORED, "--wording=diagnosis", "--require=recall>=0.8", unfolded=False)
    reader.slider.press("PageUp")
    frame = pd.read_csv(FRAUD)
    fpr, tpr = (frame.p_fraud >= reader.threshold).groupby(frame.is_fraud).mean()
    row = reader.page.locator(".added tr", has_text="Positive likelihood ratio")
    ratio, span = row.locator("td.number").all_inner_texts()
    low, high = map(float, span.split(" to "))
    assert tpr < 0.8 and ratio == f"{tpr / fpr:.3g}" and low < tpr / fpr < high
    expect(reader.page.locator(".first > .warning")).to_contain_text("sensitivity of at least 80%")


@pytest.mark.parametrize(
    "goal",
    [
        (*COSTS, "--review-cost=2", "--review-capacity=100/day", "--volume=5000/day"),
        ("--cost-fn=150", "--cost-fp=0", "--cost-tn=-9", "--current=0.5", "--wording=credit"),
        (*COSTS, "--alert-log", "--current=0.5"),
    ],
)
def test_a_band_a_profit_and_an_alert_log_print_on_two_pages(opened, goal):
    page = opened(*SCORED, *goal, unfolded=False).page
    page.wait_for_selector(".is-drawn")
    page.pdf(path="report.pdf", format="Letter")
    command = [program("pdftotext", "poppler-utils"), "report.pdf", "-"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert printed.count("\f") == 2 and "Assumptions" in printed


def test_chinese_has_a_whole_sentence_for_no_real_case(opened):
    goal = ("--action-cost=10", "--loss=amount", "--by-value", "--current=0.5", "--language=zh")
    page = opened(*SCORED, *goal, unfolded=False).page
    expect(page.locator(".assumptions")).to_contain_text("3，其中没有正例")


def picture(visitor, title, kind):
    return visitor.download(f"Download {title} as {kind}", ".").read_bytes()


def texts_in(svg):
    return {"".join(each.itertext()) for each in ElementTree.fromstring(svg).findall(".//{*}text")}


def test_a_chart_downloads_with_its_title_legend_and_marker(opened):
    reader = opened(*SCORED, *COSTS, "--current=0.5", "--pin=<a href='x'>Ops</a>=0.3")
    reader.page.wait_for_selector(".is-drawn")
    title, marker = "Catching more takes more alerts", f"Threshold {reader.threshold}"
    wanted = {title, marker, "Today", "A: <a href='x'>Ops</a>", "B: Lowest cost"}
    assert wanted <= texts_in(picture(reader, title, "SVG"))
    assert {"ROC curve", "Chance", marker} <= texts_in(picture(reader, "ROC curve", "SVG"))
    assert struct.unpack(">II", picture(reader, "Cost", "PNG")[16:24]) == (1800, 1120)
    area = reader.page.locator('[data-chart="roc"] .area').bounding_box()
    assert area["width"] == pytest.approx(area["height"], abs=1)


def test_the_dashboard_opens_the_reply_and_downloads_a_chart(opened, user):
    reader = opened(*SCORED, *COSTS, unfolded=False)
    reader.page.get_by_role("button", name="Fewer misses").click()
    reader.page.get_by_label("Your name").fill("**Dana**")
    user.upload(Path(reader.download("Save the reply file", ".")).resolve(), FRAUD)
    expect(user.page.get_by_text(f"**Dana** chose {reader.threshold}")).to_be_visible()
    expect(user.slider).to_have_attribute("aria-valuenow", str(reader.threshold))
    user.page.wait_for_selector('[data-chart="cost"] .main-svg')
    assert {"Cost", f"Threshold {reader.threshold}"} <= texts_in(picture(user, "Cost", "SVG"))
    user.slider.press("PageUp")
    expect(user.page.get_by_text("cleared the record of who chose")).to_be_visible()
