import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.comparison import by_segment, choose_per_segment
from metrics_core.uncertainty.bins import binned_segments
from metrics_core.uncertainty.folds import assign_folds

COSTS = mc.Goal(cost_fp=1, cost_fn=5)


def shifted(seed, n=3000, count=3, shift=1.5, **columns):
    """Each segment's scores are offset, so that each wants its own threshold."""
    rng = np.random.default_rng(seed)
    y, segments = rng.random(n) < 0.25, rng.integers(0, count, n)
    scores = (rng.normal(size=n) + 1.5 * y + shift * segments).round(1)
    amounts = {"amount": rng.integers(1, 12, n)}
    return mc.from_arrays(y, scores, segments=segments, amounts=amounts, **columns)


def every_rule(rows):
    """Caught, false alarms and the amount missed, for every set of thresholds."""
    found, y = np.zeros((3, 1)), rows.is_positive
    for code in range(len(rows.segments.names)):
        own = rows.segments.codes == code
        flags = own & (rows.scores >= np.append(np.unique(rows.scores[own]), np.inf)[:, None])
        missed = (own & y & ~flags) @ rows.amounts["amount"]
        options = np.array([(flags & y).sum(axis=1), (flags & ~y).sum(axis=1), missed])
        found = (found[:, :, None] + options[:, None, :]).reshape(3, -1)
    return found


def test_the_published_cuts_by_gender(public_data, reference):
    frame = pd.read_csv(public_data / "reference" / "suicide.csv")
    rows = mc.from_arrays(frame.suicide, frame.dsi, positive="yes", segments=frame.gender)
    decision = choose_per_segment(mc.choose(rows, mc.Goal(maximize="youden"))).decision
    assert decision.rule.segment == "gender"
    found = by_segment(decision)
    assert set(found.names) == {"female", "male"}
    for index, name in enumerate(found.names):
        wanted = reference["suicide"]["expected"][f"cutpointr.sum_sens_spec.{name}"]["value"]
        assert [decision.rule.segment_thresholds[name]] == wanted["cutpoints"]
        assert 1 + found.outcome.measured.counts.youden[index] == pytest.approx(wanted["metric"])


@pytest.mark.parametrize("seed", range(5))
def test_the_cheapest_rule_at_the_whole_files_prevalence(seed):
    rows = shifted(seed, 300)
    shared = mc.choose(rows, mc.Goal(cost_fp=1, cost_fn="amount", prevalence=0.1))
    found, share = choose_per_segment(shared), rows.is_positive.mean()
    _, fp, missed = every_rule(rows)
    least = np.min(fp * 0.9 / (1 - share) + missed * 0.1 / share)
    assert found.decision.outcome.planned.cost == pytest.approx(least)
    assert found.apparent_saving == pytest.approx(shared.outcome.planned.cost - least)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["recall", "precision", "capacity", "amounts"])
@pytest.mark.parametrize("weights", [None, np.ones(900)], ids=["plain", "weighted"])
def test_the_best_rule_that_meets_the_requirements_as_a_whole(seed, kind, weights):
    rows = shifted(seed, 900, weights=weights)
    tp, fp, missed = every_rule(rows)
    goal, allowed, loss = {
        "recall": (mc.Goal(require="recall>=0.8"), tp >= 0.8 * rows.is_positive.sum(), fp),
        "precision": (mc.Goal(require="precision>=0.75"), tp >= 3 * fp, -tp),
        "capacity": (mc.Goal(capacity=150), tp + fp <= 150, -tp),
        "amounts": (
            mc.Goal(cost_fp=1, cost_fn="amount", capacity=150),
            tp + fp <= 150,
            fp + missed,
        ),
    }[kind]
    found = choose_per_segment(mc.choose(rows, goal))
    value = found.decision.outcome.planned.value(found.metric)
    value = -found.decision.counts.tp if found.metric.name == "recall" else value
    assert not found.decision.unmet and found.apparent_saving >= 0
    is_exact = weights is None and kind != "amounts"
    assert value == pytest.approx(loss[allowed].min(), rel=0 if is_exact else 0.05)


def test_small_and_unseen_segments_keep_the_shared_threshold():
    rows = shifted(0)
    names = np.where(np.arange(3000) < 8, "tiny", rows.segments.codes.astype(str))
    rows = mc.from_arrays(rows.is_positive, rows.scores, segments=names)
    shared = mc.choose(rows, mc.Goal(require="recall>=0.9"))
    found = choose_per_segment(shared)
    rule = found.decision.rule
    assert set(rule.segment_thresholds) == {"0", "1", "2"} and found.on_shared == ("tiny",)
    assert rule.threshold == shared.threshold and not found.decision.unmet
    assert "(any other)" in repr(found)


def test_a_real_gain_is_found_on_the_held_out_rows():
    shared = mc.choose(shifted(0), COSTS, holdout=shifted(1, 2000))
    found = choose_per_segment(shared)
    saved = shared.holdout.planned.cost - found.decision.holdout.planned.cost
    assert found.held_out and found.held_out_saving == saved
    assert 0 < found.interval.low < saved < found.interval.high
    assert "too large to be chance" in found.verdict


@pytest.mark.parametrize("seed", range(3))
def test_cross_fitting_is_not_fooled_by_segments_that_are_alike(seed):
    rows = shifted(seed, count=20, shift=0)
    found = choose_per_segment(mc.choose(rows, COSTS))
    assert found.held_out_saving < 0 < found.apparent_saving and not found.held_out
    found = choose_per_segment(mc.choose(rows, mc.Goal(require="recall>=0.8")))
    assert "falls short of recall of at least 80%" in found.verdict
    assert "per_segment_requirement_slips" in {notice.code for notice in found.decision.warnings}


def test_row_order_does_not_matter():
    rows = shifted(0)
    a, b = (
        choose_per_segment(mc.choose(data, COSTS))
        for data in (rows, rows.take(np.random.default_rng(0).permutation(3000)))
    )
    assert (a.decision.rule, a.held_out_saving) == (b.decision.rule, b.held_out_saving)


def test_folds_keep_groups_together_and_part_counted_rows():
    rows, folds = assign_folds(shifted(0, groups=np.arange(3000) // 10), 0, 5)
    assert np.ptp(folds.reshape(-1, 10), axis=1).max() == 0
    assert np.bincount(folds).tolist() == [600] * 5
    rows, folds = assign_folds(replace(shifted(0, 30), repeats=np.full(30, 1000)), 0, 5)
    assert np.bincount(folds, rows.repeats) == pytest.approx([6000] * 5, rel=0.05)


def test_too_little_data_is_said_plainly():
    found = choose_per_segment(mc.choose(shifted(0, 40), COSTS))
    assert found.verdict.startswith("No segment has enough") and found.held_out_saving == 0
    found = choose_per_segment(mc.choose(shifted(0, groups=np.zeros(3000)), COSTS))
    assert math.isnan(found.held_out_saving) and "too few cases" in found.verdict


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        (replace(COSTS, review_cost=0.2), "review band"),
        (mc.Goal(require="recall>=0.8", guarantee=0.95), "guarantee"),
        (mc.Goal(threshold=1), "needs a goal"),
    ],
)
def test_what_cannot_be_done_right_is_refused(goal, message):
    with pytest.raises(mc.InputError, match=message):
        choose_per_segment(mc.choose(shifted(0), goal))


def test_ample_segments_are_cross_fitted_in_halves_to_nearly_the_apparent_saving():
    rng = np.random.default_rng(0)
    y, segments = rng.random(60_000) < 0.3, rng.integers(0, 2, 60_000)
    rows = mc.from_arrays(y, rng.normal(size=60_000) + 2 * y + segments, segments=segments)
    found = choose_per_segment(mc.choose(rows, mc.Goal(cost_fp=1, cost_fn=3)))
    assert found.held_out_saving == pytest.approx(found.apparent_saving, rel=0.1)
    assert found.interval.low < found.apparent_saving < found.interval.high


@pytest.mark.parametrize("lower", [False, True])
def test_fine_bins_count_each_segment_as_its_rows_do(lower):
    rows = replace(shifted(0, 100_000), amounts={})
    jitter = np.random.default_rng(1).random(len(rows)) / 10
    rows = replace(rows, scores=rows.scores + jitter).noting(lower_is_positive=lower)
    binned = binned_segments(rows)
    assert len(binned) < len(rows) / 3
    for threshold in np.quantile(binned.scores, [0, 0.1, 0.5, 0.9, 1], method="nearest"):
        found = []
        for each in (rows, binned):
            flagged = each.scores <= threshold if lower else each.scores >= threshold
            cells = 4 * each.segments.codes + 2 * flagged + each.is_positive
            found.append(np.bincount(cells, each.repeats, 12).tolist())
        assert found[0] == found[1]
