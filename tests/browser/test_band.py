"""The review band on the slider."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support import FRAUD, strict_json

FIGURES = """() => [...document.querySelectorAll(
    '.sentence, .matrix, .tile [data-slot], [data-part=status], [data-live=first] .live'
)].map((part) => part.innerText)"""
CURVE = """() => {
    const { x, y } = document.querySelector('.chart').figure.data[0];
    return Object.fromEntries(x.map((at, stop) => [at, y[stop]]));
}"""


@pytest.mark.parametrize(
    "goal",
    [
        ("--cost-fn=150", "--cost-fp=10", "--review-cost=2", "--review-capacity=1500"),
        ("--cost-fn=0.8*amount+15", "--cost-fp=0.5", "--review-cost=0.1", "--currency=EUR"),
        (
            *("--loss=500", "--action-cost=9", "--effectiveness=0.6", "--review-cost=1"),
            *("--prevalence=0.4%", "--volume=777/day", "--time=date", "--split-date=2026-05-01"),
        ),
        ("--warn-and-block", "--require=recall>=0.7"),
    ],
)
def test_every_figure_follows_the_second_handle_as_python_gives_it(opened, goal):
    """A report has no Python behind it, and a new one is drawn for each band to compare with."""

    def report(act, review):
        by_hand = f"--threshold={act}", f"--review-threshold={review}"
        return opened(FRAUD, "--score=p_fraud", *goal, *by_hand, status=None)

    reader = report(0.5, 0.1)
    page = reader.page
    handle = page.locator('[data-part="review-handle"]')
    handle.scroll_into_view_if_needed()
    reader.hold(0.5, handle)
    page.mouse.down()
    for share in (0.3, 1.0):
        reader.hold(share)
        fresh = report(0.5, handle.get_attribute("aria-valuenow"))
        assert page.evaluate(FIGURES) == fresh.page.evaluate(FIGURES)
        # Each report has a few stops of its own, for its cards.
        moved, drawn = page.evaluate(CURVE), fresh.page.evaluate(CURVE)
        shared = list(moved.keys() & drawn.keys())
        assert len(shared) >= len(drawn) - 4
        assert [moved[at] for at in shared] == pytest.approx([drawn[at] for at in shared])
    page.mouse.up()
    assert float(handle.get_attribute("aria-valuenow")) == 0.5


@pytest.fixture
def band(user):
    user.click("Card fraud")
    user.add_to_goal("Review band, or warn and block")
    return user


def test_the_headline_names_both_thresholds_and_flag_nothing_flags_nothing(band):
    review = band.box("Review from").input_value()
    expect(band.sentence).to_contain_text(f"and review from {review}:")
    row = band.page.locator('[data-live="first"] tr', has_text="Flag nothing")
    row.click()
    band.settle()
    expect(band.sentence).to_contain_text("Flag nothing")
    expect(band.sentence).to_contain_text("acts on 0 directly and sends 0 to review")
    expect(row).to_have_attribute("aria-selected", "true")


@pytest.mark.parametrize(("delay", "pause"), [(0, 0), (150, 0), (20, 1200)])
def test_typing_in_both_boxes_loses_nothing(band, tmp_path, delay, pause):
    """The review threshold is typed above the old one to act from, and neither is a stop."""
    keys = band.page.keyboard
    band.box("Review from").select_text()
    keys.type("0.212345")
    keys.press("Tab")
    box = band.box("Act from").element_handle()
    band.page.wait_for_timeout(pause)
    keys.type("0.7654321", delay=delay)
    assert box.evaluate("box => box.isConnected && box.value") == "0.7654321"
    keys.press("Enter")
    expect(band.sentence).to_contain_text("p_fraud >= 0.7654321, and review from 0.212345:")
    expect(band.box("Review from")).to_have_value("0.212345")
    frame = pd.read_csv(FRAUD)
    reviewed = np.sum(frame.is_fraud[frame.p_fraud.between(0.212345, 0.7654321)])
    point = strict_json(band.download("Operating point", tmp_path).read_text())
    assert point["bands"]["review"]["positives"] == reviewed
