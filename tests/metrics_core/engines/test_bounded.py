"""Sweeps of a handful of steps must give the answers that all the rows give in memory."""

import numpy as np
import polars as pl
import pytest

import metrics_core as mc
from metrics_core.decisions import alternatives
from metrics_core.decisions.warnings import data_warnings
from metrics_core.engines import counter, dataset, parquet, sweep_frame
from metrics_core.engines.bounded import BoundedSweep
from metrics_core.engines.queries import FrameEngine
from metrics_core.engines.scanning import ParquetEngine
from tests import brute

RATES = [name for name, metric in mc.METRICS.items() if metric.unit != "money"]
REQUIREMENTS = [
    "recall>=0.8",
    "precision>=0.7",
    "fpr<=0.1",
    "flagged<=30",
    "mcc>=0.2",
    "recall<=0.6",
    "flag_rate>=0.3",
    "npv>=0.85",
]
COSTS = [
    {"cost_fp": 1, "cost_fn": 1},
    {"cost_fp": 1, "cost_fn": 7.5},
    {"cost_fp": 0, "cost_fn": 1},
    {"cost_fp": 3, "cost_fn": 0},
    {"cost_fp": 8, "cost_fn": "amount"},
    {"cost_fp": "0.5*amount - 4", "cost_fn": "amount - 10", "cost_tp": 1},
    {"action_cost": 3, "loss": "amount", "effectiveness": 0.5},
]


def bounded(problem, max_steps=8):
    columns = {"label": problem.y, "score": problem.s, "amount": problem.amount, "w": problem.mass}
    return sweep_frame(
        pl.LazyFrame(columns),
        "label",
        "score",
        weights=None if problem.w is None else "w",
        amounts=["amount"],
        lower_is_positive=problem.lower,
        max_steps=max_steps,
    )


@pytest.fixture
def from_parquet(tmp_path, on_disk, monkeypatch):
    def bounded(problem, max_steps=8):
        monkeypatch.setattr(parquet, "MAX_ROWS_IN_MEMORY", 0)
        monkeypatch.setattr(parquet, "MAX_STEPS", max_steps)
        monkeypatch.setattr(dataset, "_BATCH_ROWS", len(problem.y) // 3 + 1)
        columns = {"y": problem.y, "score": problem.s, "amount": problem.amount, "w": problem.mass}
        pl.DataFrame(columns).write_parquet(tmp_path / "rows.parquet")
        options = {"label": "y", "score": "score", "amounts": ["amount"], "predicted": "none"}
        weight = "none" if problem.w is None else "w"
        return mc.read(tmp_path, weight=weight, lower_is_positive=problem.lower, **options)

    return bounded


def distinct_problem(seed, rows=400):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.3
    return brute.Problem(y, rng.normal(size=rows) + 1.5 * y, None, np.ones(rows), False)


def random_goal(rng):
    parts = {}
    if rng.random() < 0.5:
        parts |= COSTS[rng.integers(len(COSTS))]
    else:
        parts[rng.choice(["maximize", "minimize"])] = str(rng.choice(RATES))
    parts["require"] = [str(text) for text in rng.choice(REQUIREMENTS, rng.choice([0, 0, 1, 2]))]
    if "cost_fp" in parts and rng.random() < 0.2:
        parts |= {"maximize": "recall", "require": ["cost<=300"]}
    if rng.random() < 0.3:
        parts |= {"prevalence": 0.1, "volume": 250}
    return mc.Goal(**parts)


def answer(sweep, goal):
    try:
        decision = mc.choose(sweep, goal)
    except mc.GoalNotMet as unmet:
        return str(unmet), unmet.nearest if len(goal.requirements) == 1 else None
    return (
        decision.rule,
        brute.four(decision.counts),
        [notice for notice in decision.warnings if notice.code in ("tie", "heavy_ties")],
        alternatives.shortlist(decision),
    )


@pytest.fixture
def queries(monkeypatch):
    """The number of groups that each counting query brought back."""
    sizes = []
    for engine in (FrameEngine, ParquetEngine):

        def recording(*arguments, count=engine.count):
            groups = count(*arguments)
            sizes.append(len(groups.low))
            return groups

        monkeypatch.setattr(engine, "count", recording)
    return sizes


@pytest.mark.parametrize("seed", range(40))
def test_any_goal_gets_the_in_memory_answer(seed, from_parquet):
    problem, rng = brute.problem(seed, most=500), np.random.default_rng(seed)
    sweep = from_parquet(problem) if seed % 3 == 0 else bounded(problem)
    for goal in [random_goal(rng) for _ in range(4)]:
        assert answer(sweep, goal) == answer(problem.sweep, goal), goal


@pytest.mark.parametrize("seed", range(20))
def test_a_review_band_is_the_in_memory_one(seed):
    problem = brute.problem(seed, most=500)
    sweep = bounded(problem)
    for review_cost in (0, 0.5, 2):
        goal = mc.Goal(**COSTS[seed % len(COSTS)], review_cost=review_cost)
        assert answer(sweep, goal) == answer(problem.sweep, goal), goal


@pytest.mark.parametrize("seed", range(15))
def test_counts_areas_and_tables_agree_with_the_rows(seed):
    problem = brute.problem(seed, most=500)
    sweep, whole = bounded(problem), problem.sweep
    thresholds = [*problem.s[:5].astype(float), 0.0, 0.123, -np.inf, np.inf]
    table = sweep.table(mc.Goal(cost_fp=1, cost_fn=3))
    for cuts, counts in [
        (thresholds, brute.four(sweep.at(thresholds))),
        (sweep.thresholds, brute.four(sweep.counts)),
        (table.threshold, (table.caught, table.false_alarms, table.missed, table.cleared)),
    ]:
        expected = [brute.cells(problem.y, problem.flagged(t), problem.mass) for t in cuts]
        assert list(zip(*counts, strict=True)) == expected
    assert sweep.key_range == whole.key_range
    for area in ("roc_auc", "average_precision"):
        low, high = sweep.bounds.get(area, [getattr(sweep, area)] * 2)
        assert low - 1e-12 <= getattr(whole, area) <= high + 1e-12
        assert low - 1e-12 <= getattr(sweep, area) <= high + 1e-12


@pytest.mark.parametrize(
    "shape",
    [
        lambda z: 1 / (1 + np.exp(-9 * z)),
        lambda z: np.exp(100 * z),
        lambda z: np.sign(z) * np.exp(-100 * np.abs(z - 1)),
        lambda z: 1e15 + 100 * z,
        lambda z: np.where(np.abs(z - 0.5) > 3, np.sign(z) * 1.7e308, z),
        lambda z: z * 1e-318,
    ],
    ids=["saturated", "huge", "near zero", "offset", "outliers", "subnormal"],
)
@pytest.mark.parametrize("is_parquet", [False, True])
def test_skewed_scores_take_few_queries_and_get_tight_bounds(
    shape, queries, is_parquet, from_parquet
):
    problem = distinct_problem(1, rows=50_000)
    problem.s = shape(problem.s)
    sweep = (from_parquet if is_parquet else bounded)(problem, max_steps=500)
    goal = mc.Goal(cost_fp=1, cost_fn=3)
    assert answer(sweep, goal) == answer(problem.sweep, goal)
    low, high = sweep.bounds["roc_auc"]
    assert high - low < 0.02
    assert len(queries) < 40
    assert max(queries) < 3 * 500


@pytest.mark.parametrize("goal", [{"maximize": "recall"}, {"minimize": "fpr"}, {"capacity": 100}])
def test_a_wide_tie_is_not_brought_back(goal):
    problem = distinct_problem(2, rows=50_000)
    problem.s += 3 * problem.y
    decision = mc.choose(bounded(problem, max_steps=200), mc.Goal(**goal))
    assert decision.rule == mc.choose(problem.sweep, mc.Goal(**goal)).rule
    assert len(decision.sweep.thresholds) < 2_500


def test_what_was_counted_is_remembered(queries):
    sweep, goal = bounded(distinct_problem(3)), mc.Goal(cost_fp=1, cost_fn=3)
    thresholds = np.linspace(-1, 2, 25)
    queries.clear()
    finer = sweep.exact_at(thresholds)
    assert len(queries) == 1
    assert sweep.exact_at(thresholds[::2]) is finer
    assert finer.exact_at(thresholds) is finer
    assert len(queries) == 1
    refined = sweep.exact_for(goal)
    queries.clear()
    assert sweep.exact_for(mc.Goal(cost_fp=1, cost_fn=3, threshold=0.4)) is refined
    assert refined.exact_for(goal) is refined
    np.testing.assert_array_equal(refined.at(thresholds).fp, finer.at(thresholds).fp)
    assert not queries


def test_thresholds_too_many_for_one_query_are_all_counted(monkeypatch):
    monkeypatch.setattr(counter, "_MOST_THRESHOLDS", 100)
    problem, thresholds = distinct_problem(4, rows=3000), np.linspace(-2, 3, 600)
    expected = brute.four(problem.sweep.at(thresholds))
    np.testing.assert_array_equal(brute.four(bounded(problem).at(thresholds)), expected)


def test_a_threshold_inside_a_step_is_never_guessed():
    sweep = bounded(distinct_problem(3))
    inside = float(-sweep.steps.low[sweep.steps.unresolved][0])
    with pytest.raises(mc.InputError, match="counted together"):
        sweep.cuts_at(inside)
    with pytest.raises(mc.InputError, match="must be a number"):
        sweep.at("high")
    with pytest.raises(mc.InputError, match="every threshold cannot be combined with too many"):
        sweep.table(every=True)


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ({"require": ["recall>=0.9"], "guarantee": 0.95}, "A guarantee"),
        ({"cost_fp": 5, "cost_fn": 9, "review_capacity": 20}, "A review band with a capacity"),
    ],
)
def test_goals_that_cannot_be_bounded_are_refused(goal, reason):
    with pytest.raises(mc.InputError, match=reason):
        mc.choose(bounded(distinct_problem(3)), mc.Goal(**goal))


def test_only_a_real_tie_is_reported_as_one():
    problem = distinct_problem(5)
    assert [notice.code for notice in data_warnings(bounded(problem, 4))] == ["approximate"]
    problem.s[:120] = 0.3
    assert data_warnings(bounded(problem, 4))[1:] == data_warnings(problem.sweep) != ()


def test_few_distinct_scores_give_an_ordinary_sweep():
    problem = distinct_problem(6)
    problem.s = problem.s.round(0)
    distinct = len(set(problem.s))
    sweep = bounded(problem, distinct)
    assert type(sweep) is mc.Sweep
    assert not sweep.about.warnings
    np.testing.assert_array_equal(sweep.thresholds, problem.sweep.thresholds)


def test_one_class_has_counts_and_no_bound_on_what_is_undefined():
    problem = distinct_problem(7)
    problem.y[:] = False
    sweep, goal = bounded(problem), mc.Goal(cost_fp=1, cost_fn=3)
    assert isinstance(sweep, BoundedSweep)
    assert sweep.bounds == {}
    assert answer(sweep, goal) == answer(problem.sweep, goal)


@pytest.mark.parametrize("require", [[], ["precision>=0.6"]])
@pytest.mark.parametrize("objective", [{"cost_fp": 1, "cost_fn": 3}, {"maximize": "f1"}])
def test_the_good_range_is_close_to_the_in_memory_one(objective, require):
    goal, overlaps = mc.Goal(**objective, require=require), []
    for seed in range(12):
        problem = brute.problem(seed, most=500)
        try:
            found = [mc.good_range(mc.choose(d, goal)) for d in (bounded(problem), problem.sweep)]
        except mc.GoalNotMet:
            continue
        strict, loose = problem.sweep.cuts_at([[g.strict, g.loose] for g in found]).rank.T
        overlaps.append((loose.min() - strict.max() + 1) / (loose.max() - strict.min() + 1))
    assert min(overlaps) > 0.8
