from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import metrics_core as mc
from metrics_core.comparison import by_period, by_segment, choose_per_segment
from tests import brute

COSTS = mc.Goal(cost_fp=1, cost_fn=10)


def segmented(seed, n=3000, count=4, blind=None, **columns):
    """Segments that are all alike, except one where the scores say nothing."""
    rng = np.random.default_rng(seed)
    y, segments = rng.random(n) < 0.15, rng.integers(0, count, n)
    scores = rng.normal(size=n) + 2 * y * (segments != blind)
    amounts = {"amount": rng.lognormal(2, 0.5, n)}
    return mc.from_arrays(y, scores, segments=segments, amounts=amounts, **columns)


def members(rows, name):
    return rows.segments.codes == rows.segments.names.index(name)


@pytest.mark.parametrize("kind", ["threshold", "band", "per_segment"])
def test_each_segment_is_counted_and_the_projection_adds_up(kind):
    rows = segmented(0, weights=np.arange(3000) % 3)
    goal = mc.Goal(cost_fp=2, cost_fn="amount", prevalence=0.05, volume="900/day")
    decision = mc.choose(rows, replace(goal, review_cost=0.5 if kind == "band" else None))
    decision = choose_per_segment(decision).decision if kind == "per_segment" else decision
    found, y = by_segment(decision), rows.is_positive
    verdicts = decision.rule.apply(rows.scores, rows.segments)
    flagged = (verdicts == mc.Verdict.ACT) | ((verdicts == mc.Verdict.REVIEW) & y)
    for index, name in enumerate(found.names):
        mass = rows.weights * members(rows, name)
        assert brute.four(found.outcome.measured.counts[index]) == brute.cells(y, flagged, mass)
        assert found.rows[index] == np.count_nonzero(mass)
    assert found.outcome.projected.cost.sum() == pytest.approx(decision.outcome.projected.cost)
    assert found.outcome.projected.counts.total.sum() == pytest.approx(900)
    assert found.worst is None


@pytest.mark.parametrize("breakdown", [by_segment, by_period])
@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_a_capacity_per_day_breaks_down_like_the_same_share(breakdown, prevalence):
    rows = segmented(0, blind=1, times=np.datetime64("2026-01-01") + np.arange(3000) % 120)
    goal = replace(COSTS, prevalence=prevalence, volume="1000/day", currency="$")
    daily, share = (
        breakdown(mc.choose(rows, replace(goal, capacity=limit))) for limit in ("100/day", "10%")
    )
    assert daily.verdict == share.verdict
    assert daily.worst == ("1" if breakdown is by_segment else None)
    np.testing.assert_array_equal(daily.values, share.values)


def test_shares_have_wilson_intervals():
    found = by_segment(mc.choose(segmented(0), COSTS))
    c = found.outcome.measured.counts[0]
    for name, some, of in [
        ("recall", c.tp, c.positives),
        ("precision", c.tp, c.flagged),
        ("fpr", c.fp, c.negatives),
        ("flag_rate", c.flagged, c.total),
        ("prevalence", c.positives, c.total),
    ]:
        wanted = binomtest(some, of).proportion_ci(method="wilson")
        assert [end[0] for end in found.intervals[name]] == pytest.approx(list(wanted))


@pytest.mark.parametrize("goal", [COSTS, mc.Goal(cost_fp=1, cost_fn="amount", prevalence=0.05)])
@pytest.mark.parametrize("weighted", [False, True])
def test_intervals_cover_the_value_that_all_segments_share(goal, weighted):
    rows = segmented(0, 100_000, 400)
    if weighted:
        uneven = np.random.default_rng(1).lognormal(0, 0.5, len(rows))
        rows = replace(rows, weights=uneven * np.where(rows.is_positive, 0.01, 0.1))
    decision = mc.choose(rows, goal)
    whole = decision.outcome.planned
    for name, (low, high) in by_segment(decision).intervals.items():
        is_cost = name == "cost_per_row"
        value = whole.cost / whole.counts.total if is_cost else getattr(whole.counts, name)
        assert 0.92 < np.mean((low <= value) & (value <= high)) < 0.995, name


@pytest.mark.parametrize(
    "goal",
    [
        COSTS,
        mc.Goal(maximize="f1"),
        mc.Goal(require="recall>=0.8"),
        mc.Goal(require="precision>=0.6"),
        mc.Goal(threshold=1),
    ],
)
def test_the_worst_is_named_only_when_it_is_real(goal):
    alike = [by_segment(mc.choose(segmented(seed, 8000, 100), goal)) for seed in range(15)]
    assert sum(found.worst is not None for found in alike) <= 2
    found = by_segment(mc.choose(segmented(0, 8000, 10, blind=7), goal))
    assert found.worst == found.names[0] == "7"
    assert found.verdict.startswith('"7" is served worst')


@pytest.mark.parametrize("calibrated", [False, True])
@pytest.mark.parametrize(
    "goal", [COSTS, mc.Goal(cost_fp=1, cost_fn="amount"), mc.Goal(maximize="f1")]
)
def test_more_positives_or_larger_amounts_do_not_make_a_segment_worst(goal, calibrated):
    rng = np.random.default_rng(0)
    segments = rng.integers(0, 4, 20_000)
    share = np.where(segments == 0, 0.3, 0.05)
    y = rng.random(20_000) < share
    scores = rng.normal(size=20_000) + 2 * y + calibrated * np.log(share / (1 - share)) / 2
    amounts = {"amount": np.where(segments == 0, 30.0, 10.0)}
    rows = mc.from_arrays(y, scores, segments=segments, amounts=amounts)
    assert by_segment(mc.choose(rows, goal)).worst != "0"


def test_a_segment_with_few_positives_that_are_all_missed_is_worst_though_it_costs_least():
    rng = np.random.default_rng(0)
    segments = rng.integers(0, 4, 20_000)
    y = rng.random(20_000) < np.where(segments == 0, 0.01, 0.2)
    scores = rng.normal(size=20_000) + 2 * y * (segments != 0)
    found = by_segment(mc.choose(mc.from_arrays(y, scores, segments=segments), COSTS))
    assert found.worst == "0" and found.cost_per_row.argmin() == 0
    counts = found.outcome.measured.counts
    own, (tp, fp, fn, tn) = counts[0], (cell[1:].sum() for cell in brute.four(counts))
    fair = 10 * own.positives * fn / (tp + fn) + own.negatives * fp / (fp + tn)
    assert found.expected[0] == pytest.approx(fair / own.total)


def test_small_and_one_class_segments_come_last_and_stay_out_of_the_gaps():
    rows = segmented(0)
    y = np.r_[rows.is_positive, [True] * 3, [False] * 100]
    names = np.r_[rows.segments.codes.astype(str), ["tiny"] * 3, ["clean"] * 100]
    rows = mc.from_arrays(y, np.r_[rows.scores, [-9] * 3, [9] * 100], segments=names)
    found = by_segment(mc.choose(rows, COSTS))
    assert found.names[-2:] == ("clean", "tiny")
    assert found.is_small.tolist() == [False] * 4 + [True] * 2
    assert np.isnan(found.outcome.measured.counts.recall[-2])
    assert found.worst is None
    assert (found.gaps["fpr"].highest + found.gaps["recall"].lowest).isdigit()
    assert "tiny (small)" in repr(found)


def test_a_gap_has_newcombes_published_interval():
    # Newcombe (1998), example (a): 56/70 against 48/80.
    scores = np.repeat([1, 0, 1, 0], [56, 14, 48, 32])
    rows = mc.from_arrays(np.arange(150) % 2, scores, segments=["a"] * 70 + ["b"] * 80)
    gap = by_segment(mc.choose(rows, mc.Goal(threshold=1))).gaps["flag_rate"]
    assert (gap.highest, gap.lowest) == ("a", "b")
    assert (gap.difference, gap.ratio) == pytest.approx((0.2, 0.75))
    assert gap.interval == pytest.approx((0.0524, 0.3339), abs=5e-5)


def test_copies_within_a_group_add_no_certainty():
    rows = segmented(0, groups=np.arange(3000))
    copies = rows.take(np.arange(3000).repeat(5))
    once, grouped = (by_segment(mc.choose(data, COSTS)).intervals for data in (rows, copies))
    for name in once:
        assert np.array(grouped[name]) == pytest.approx(np.array(once[name]))


def test_segments_use_the_held_out_rows_and_periods_use_all():
    rows = segmented(0, times=np.datetime64("2024-01-01") + np.arange(3000) // 30)
    decision = mc.choose(replace(rows, held_out=np.arange(3000) >= 2000), COSTS)
    segments, periods = by_segment(decision), by_period(decision)
    assert segments.held_out and segments.rows.sum() == 1000
    assert not periods.held_out and periods.rows.sum() == 3000
    assert periods.period == "week"


def test_an_alert_log_is_ranked_by_precision():
    rows = segmented(0, blind=2)
    log = replace(rows.take(rows.scores > 1), about=replace(rows.about, alert_log=True))
    found = by_segment(mc.choose(log, COSTS))
    assert (found.ranked_by, found.worst, found.gaps) == ("Alerts that are real", "2", {})
    assert found.rows.sum() == len(log)


@pytest.mark.parametrize(("period", "frequency"), [("day", "D"), ("week", "W"), ("month", "M")])
def test_periods_against_pandas(period, frequency):
    seconds = np.random.default_rng(0).integers(0, 200 * 86400, 3000)
    times = np.datetime64("1969-10-01T00:00:00") + seconds
    times[:7] = np.datetime64("NaT")
    found = by_period(mc.choose(segmented(0, times=times), COSTS), period)
    sizes = pd.Series(times).dt.to_period(frequency).value_counts().sort_index()
    starts = sizes.index.start_time.strftime("%Y-%m" if period == "month" else "%Y-%m-%d")
    assert found.names == (*starts, "No date")
    assert found.rows.tolist() == [*sizes, 7]


def test_the_worst_period_is_named_and_stays_in_time_order():
    rows = segmented(0, 6000, 6, blind=3)
    months = np.datetime64("2024-01") + rows.segments.codes
    found = by_period(mc.choose(replace(rows, times=months.astype("M8[s]")), COSTS))
    assert found.worst == found.names[3] == "2024-04"


def test_what_is_missing_is_named():
    rows = mc.from_arrays([0, 1], [0, 1])
    with pytest.raises(mc.InputError, match="--segment"):
        by_segment(mc.choose(rows, COSTS))
    with pytest.raises(mc.InputError, match="--time"):
        by_period(mc.choose(rows, COSTS))
    with pytest.raises(mc.InputError, match="needs the rows"):
        by_segment(mc.choose(rows.sweep, COSTS))
    dated = mc.choose(mc.from_arrays([0, 1], [0, 1], times=["2024-01-01"] * 2), COSTS)
    assert "only one day" in by_period(dated).verdict
    with pytest.raises(mc.InputError, match='not "year"'):
        by_period(dated, "year")


def test_the_worst_of_weighted_rows_is_named_only_when_it_is_real():
    def worst(seed, blind):
        weights = np.random.default_rng([seed, 1]).lognormal(3, 0.7, 4000)
        return by_segment(mc.choose(segmented(seed, 4000, 8, blind, weights=weights), COSTS)).worst

    assert sum(worst(seed, None) is not None for seed in range(40)) <= 2
    assert worst(0, 3) == "3"


def test_periods_are_judged_as_measured_whatever_the_projection():
    rows = segmented(0, times=np.datetime64("2024-01-01") + np.arange(3000) // 30)
    plain = replace(COSTS, threshold=1)
    a, b = (
        by_period(mc.choose(rows, goal))
        for goal in (plain, replace(plain, prevalence=0.01, volume="900/day"))
    )
    assert (a.verdict, a.values.tolist()) == (b.verdict, b.values.tolist())
    assert np.array_equal(a.intervals["precision"], b.measured_intervals["precision"])
