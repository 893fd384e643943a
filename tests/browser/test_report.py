import subprocess

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support import FRAUD, program, recount

SCORED = (FRAUD, "--score", "p_fraud")


@pytest.mark.parametrize(
    ("names", "rest"),
    [
        (("cost-fn", "cost-fp"), ("--currency", "€")),
        (
            ("cost-fn", "cost-fp"),
            ("--require", "recall>=0.5", "--prevalence=1%", "--volume=900/day"),
        ),
        (
            ("loss", "action-cost"),
            ("--effectiveness", "0.6", "--time=date", "--split-date=2026-05-01"),
        ),
    ],
)
def test_changed_costs_give_pythons_answer(opened, cutline, names, rest):
    def costs(*values):
        return [f"--{name}={value}" for name, value in zip(names, values, strict=True)]

    reader = opened(*SCORED, *costs(150, 10), *rest)
    rng = np.random.default_rng(0)
    for pair in [
        (2, 1),
        (10_000, 0.25),
        (40, 20),
        *zip(rng.integers(20, 900, 4), [7] * 4, strict=True),
    ]:
        for box, value in zip(reader.page.locator("[data-cost]").all(), pair, strict=True):
            box.fill(str(value))
        answer = cutline("choose", *SCORED, *costs(*pair), *rest).stdout.splitlines()[0]
        expect(reader.sentence).to_have_text(answer)
        expect(
            reader.page.locator('[data-live="sorted"] tr.marked.selected:visible')
        ).to_have_count(1)


def test_a_typed_threshold_snaps(opened):
    reader = opened(*SCORED, "--cost-fn=150", "--cost-fp=10")
    reader.box("Exact value").fill("0.123456789")
    reader.box("Exact value").press("Enter")
    expect(reader.page.get_by_role("status")).to_contain_text("Snapped to")
    frame = pd.read_csv(FRAUD)
    assert reader.counts == recount(frame.is_fraud, frame.p_fraud >= reader.threshold)


@pytest.mark.parametrize(
    "goal",
    [
        ("--cost-fn=amount",),
        ("--cost-fn=99", "--review-cost=1"),
        ("--cost-fn=99", "--require=cost<=1e6"),
    ],
)
def test_costs_are_fixed_where_counts_cannot_redo_the_choice(opened, goal):
    reader = opened(*SCORED, "--cost-fp=10", *goal)
    expect(reader.page.get_by_text("The costs are fixed here")).to_be_visible()
    expect(reader.page.locator("[data-cost]")).to_have_count(0)
    before = reader.sentence.inner_text()
    reader.slider.press("PageUp")
    assert reader.sentence.inner_text() != before


def test_it_fits_a_phone_and_reads_without_scripts(opened):
    args = (*SCORED, "--cost-fn=150", "--cost-fp=10", "--segment=region")
    phone = opened(*args, viewport={"width": 375, "height": 700}).page
    phone.wait_for_selector(".is-drawn")
    assert phone.evaluate("document.documentElement.scrollWidth") == 375
    preview = opened(*args, unfolded=False, java_script_enabled=False)
    expect(preview.page.locator(".headline")).to_contain_text("catches")
    expect(preview.page.locator("tr[data-threshold].marked")).to_be_visible()
    expect(preview.slider).to_be_hidden()


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_on_two_pages_and_nothing_runs_off_the_paper(opened, paper):
    goal = (
        "--cost-fn=0.8*amount+15",
        "--cost-fp=5",
        "--volume=50000/month",
        "--current=0.5",
        "--currency=EUR",
    )
    page = opened(*SCORED, *goal, "--segment=region", "--time=date", unfolded=False).page
    page.wait_for_selector(".is-drawn")
    page.pdf(path="report.pdf", format=paper)
    text = subprocess.run(
        [program("pdftotext", "poppler-utils"), "report.pdf", "-"], capture_output=True, text=True
    )
    first, second, _ = text.stdout.split("\f")
    assert "Assumptions" in first
    assert second.startswith("Threshold table")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    overflow = """() => [...document.querySelectorAll('table, .main-svg')].map(part =>
        part.getBoundingClientRect().right
        - document.querySelector('.report').getBoundingClientRect().right)"""
    assert max(page.evaluate(overflow)) <= 1
