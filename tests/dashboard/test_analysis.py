import numpy as np
import polars as pl
import pytest

import metrics_core as mc
from dashboard import reports
from dashboard.analysis.choosing import analyse
from dashboard.analysis.source import Source
from dashboard.reports.exports import SUFFIXES, export
from dashboard.web.explorer import build_explorer
from tests.support import Page, strict_json


@pytest.mark.parametrize("more", [{}, {"threshold": 0.4321, "current": 0.2}, {"review_cost": 0.4}])
def test_an_engines_summary_reaches_the_slider_and_every_export(more):
    rng = np.random.default_rng(0)
    y = rng.random(20_000) < 0.2
    s = 1 / (1 + np.exp(1 - 2 * y - rng.normal(size=len(y))))
    summary = mc.sweep_frame(pl.LazyFrame({"y": y, "s": s}), "y", "s", max_steps=200)
    goal = mc.Goal(cost_fp=1, cost_fn=4, **more)
    analysis, exact = analyse(Source(summary), goal), mc.choose(mc.sweep(y, s), goal)
    point, *_, html = (export(analysis, suffix, trust=True) for suffix in SUFFIXES)
    assert strict_json(point)["counts"] == vars(exact.counts)
    assert "approximate" in Page(html.decode()).text
    if "review_cost" not in more:
        stops = build_explorer(analysis)
        assert stops.texts["tp"] == [f"{(y & (s >= t)).sum():,}" for t in stops.thresholds]


def test_several_classes_have_a_report_too():
    text = Page(reports.html(mc.classes([0, 1, 2, 2, 1, 0, 2], [0, 2, 2, 2, 1, 0, 1]))).text
    assert "right for 71% of 7 cases" in text
