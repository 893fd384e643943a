import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from tests.months import GOALS, month, verdicts

ROWS = pd.concat(
    [month(i, 1500, -3.0 * (i == 4), f"2026-0{i}-01") for i in range(1, 5)], ignore_index=True
)
MONTH = ROWS.date.dt.month
# March has a tenth of its labels, and April none.
ROWS.loc[(MONTH == 4) | ((MONTH == 3) & (ROWS.index % 10 > 0)), "label"] = None


@pytest.mark.parametrize("kind", GOALS)
@pytest.mark.parametrize("split_date", [None, "2026-02-10"])
def test_every_scored_row_counts_and_thin_periods_give_no_recall(kind, split_date):
    goal = GOALS[kind]
    rows = mc.read(ROWS, time="date", segment="region", amounts=goal.columns, split_date=split_date)
    decision = mc.choose(rows, goal)
    found, said = mc.by_period(decision, "month"), pd.Series(verdicts(decision.rule, ROWS))
    figures = found.outcome.measured
    assert found.rows.tolist() == [1500] * 4
    assert figures.counts.flag_rate == pytest.approx((said > 0).groupby(MONTH).mean())
    assert figures.acted == pytest.approx((said == 1).groupby(MONTH).sum())
    recall = (said > 0)[ROWS.label.eq(1).fillna(False)].groupby(MONTH).mean()
    assert figures.counts.recall[:2] == pytest.approx(recall[:2])
    assert np.isnan(figures.counts.recall[2:]).all()
    assert found.trends["flag_rate"].direction == "falling"
    assert "2026-03 (10% labelled) and 2026-04 (0% labelled)" in found.verdict


def test_segments_with_no_labels_give_their_alerts():
    rows = mc.read(ROWS, label="none", segment="region")
    found = mc.by_segment(mc.choose(rows, mc.Goal(threshold=0.2)))
    counts = found.outcome.measured.counts
    assert dict(zip(found.names, counts.flagged, strict=True)) == dict(
        (ROWS.score >= 0.2).groupby(ROWS.region).sum()
    )
    assert np.isnan([counts.tp, counts.fp, counts.precision]).all()
