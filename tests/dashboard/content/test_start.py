"""The start page's picture, against the sample that it shows."""

import re

import pandas as pd

from dashboard.samples import samples
from dashboard.web.render import render
from tests.support import Page, recount


def test_the_picture_shows_the_fraud_samples_cheapest_threshold():
    sample, said = samples()[0], Page(render("example_answer.html")).text
    frame, miss, alarm = (
        pd.read_csv(sample.path),
        *(int(sample.options[c]) for c in ("cost_fn", "cost_fp")),
    )
    counts = recount(frame.is_fraud, frame.p_fraud >= float(re.search(r">= ([\d.]+)", said)[1]))
    names = {"tp": "caught", "fn": "missed", "fp": "false alarms", "tn": "cleared"}
    assert all(re.search(rf"{counts[cell]:,}\s+{name}", said) for cell, name in names.items())
    ranked = frame.sort_values("p_fraud", ascending=False).is_fraud
    most = (miss * ranked - alarm * (1 - ranked)).cumsum().max()
    assert most == miss * counts["tp"] - alarm * counts["fp"]
    assert f"{counts['tp']} of {ranked.sum()} frauds and saves {most:,}" in said
