import numpy as np
import pytest

import metrics_core as mc
from metrics_core.saved import operating_point, to_json
from tests.retrained import retrained

ROWS = retrained().drop(columns="w")
OLD = ROWS["old model"]


def read(current, rows=ROWS, **more):
    return mc.read(rows, label="label", current=current, **{"score": "score"} | more)


@pytest.mark.parametrize(
    ("current", "flagged"),
    [
        ("old model>=0.2", OLD >= 0.2),
        (' "Old Model" ≥ 20% ', OLD >= 0.2),
        (f"old model > {OLD[0]}", OLD.gt(OLD[0])),
        (f"old model<={OLD[0]}", OLD.le(OLD[0])),
        ("amount<50", ROWS.amount < 50),
        ("approved==0", OLD >= 0.2),
        ("approved = no", OLD >= 0.2),
        ("action!=accept", OLD >= 0.2),
        ("action == 'Decline'", OLD >= 0.4),
    ],
)
def test_a_comparison_flags_the_rows_where_it_holds(current, flagged):
    assert read(current).current.tolist() == flagged.tolist()


def test_a_column_whose_name_is_a_comparison_is_that_column():
    rows = ROWS.assign(**{"score>=0.5": OLD >= 0.2})
    assert read("score>=0.5", rows).current.tolist() == (OLD >= 0.2).tolist()


@pytest.mark.parametrize(
    ("current", "said"),
    [
        ("old modle>=0.2", 'Did you mean "old model"'),
        ("old model=>0.2", "is not a comparison"),
        ("old model>=", "is not a comparison"),
        ("old model>=high", "must be a number"),
        ("action>=1", "is not a number"),
        ("action==declnie", 'never holds "declnie"'),
        ("action", "or give a comparison"),
        ("absent.json", "Cannot open"),
        ('{"rule": 1}', "damaged"),
        ('{"rule": {}}', "damaged"),
    ],
)
def test_a_rule_that_cannot_be_read_says_why(current, said):
    with pytest.raises(mc.InputError, match=said):
        read(current)


@pytest.mark.parametrize("current", ["old model<0.2", "action!=decline"])
def test_a_blank_is_not_flagged_and_its_row_stays(current):
    rows = ROWS.copy()
    rows.loc[:99, ["old model", "action"]] = None
    data = read(current, rows.to_csv(index=False).encode())
    assert len(data) == len(ROWS) and not data.current[:100].any() and data.current[100:].any()
    (warning,) = (w for w in data.about.warnings if w.code == "blank_decisions")
    assert "100 of the rows" in warning.message


def test_the_old_score_is_proposed_only_where_it_is_the_only_one():
    rows = ROWS[["label", "old model", "score"]].set_axis(["label", "score", "new"], axis=1)
    assert read("score>=0.2", rows, score=None).about.score == "new"
    assert read("score>=0.2", ROWS[["label", "score", "amount"]], score=None).about.score == "score"


def test_a_column_of_passes_is_a_question_whose_answers_are_taken():
    with pytest.raises(mc.NeedsChoice) as asked:
        read("approved")
    assert (asked.value.option, asked.value.candidates) == (
        "current",
        ("approved==0", "approved==1"),
    )
    for value, answer in enumerate(asked.value.candidates):
        assert read(answer).current.tolist() == (ROWS.approved == value).tolist()
    for labels in (ROWS.label, None):
        with pytest.raises(mc.NeedsChoice, match="current_flag=0"):
            mc.from_arrays(labels, ROWS.score, current=ROWS.approved)
    for value in (0, 1):
        data = mc.from_arrays(ROWS.label, ROWS.score, current=ROWS.approved, current_flag=value)
        assert data.current.tolist() == (ROWS.approved == value).tolist()


def test_an_ordinary_column_raises_no_question():
    rng = np.random.default_rng(0)
    for size in [8, 30, 200, 3000] * 100:
        y, share = rng.random(size) < rng.uniform(0.02, 0.6), rng.uniform(0, 0.4)
        flags = rng.random(size) < share + y * rng.uniform(0, 0.5)
        assert mc.from_arrays(y, rng.random(size), current=flags).current.tolist() == flags.tolist()
    # Where the class to catch is the good one, approving is flagging.
    assert read("approved", ROWS.assign(label=1 - ROWS.label)).current.sum() == ROWS.approved.sum()


@pytest.mark.parametrize(
    ("reading", "goal"),
    [
        ({}, {}),
        ({}, {"review_cost": 0.4}),
        ({}, {"cost_fn": 0}),
        ({}, {"cost_fp": 20, "cost_fn": "amount", "by_value": True}),
        ({"segment": "region"}, {"per_segment": True}),
        ({"score": "safety", "lower_is_positive": True}, {}),
        ({"score": "prob_0"}, {}),
    ],
)
def test_an_operating_point_does_today_what_it_did_when_saved(reading, goal, tmp_path):
    rows = ROWS.assign(safety=-OLD, prob_0=1 - OLD)
    costs = {"cost_fp": 1, "cost_fn": 4}
    old = mc.choose(
        read(None, rows, **{"score": "old model", "amounts": "amount"} | reading),
        mc.Goal(**costs | goal),
    )
    path = tmp_path / "old.json"
    path.write_text(to_json(operating_point(old)))
    point, prices = mc.load_point(path), {name: getattr(old.goal, name) for name in costs}
    for given, repeated in ((path, None), (str(path), path), (point, point)):
        new = mc.choose(read(given, rows, amounts="amount"), mc.Goal(**prices, current=repeated))
        assert new.current.measured.counts == old.counts
        assert new.current.measured.cost == pytest.approx(old.cost)
    path.unlink()
    saved = mc.load_point(to_json(operating_point(new)).encode())
    again = mc.choose(read(saved.goal.current, rows, amounts="amount"), saved.goal)
    assert again.current.measured.counts == old.counts


def test_an_operating_point_that_does_not_fit_is_refused():
    data = read(None, score="old model", segment="region")
    old = mc.choose(data, mc.Goal(cost_fp=1, cost_fn=4, per_segment=True))
    point = mc.load_point(to_json(operating_point(old)).encode())
    with pytest.raises(mc.InputError, match='reads the score "old model"'):
        read(point, ROWS.drop(columns="old model"))
    with pytest.raises(mc.InputError, match="share no segment"):
        read(point, ROWS.assign(region="west"))
    with pytest.raises(mc.InputError, match="one positive class"):
        read(point, positive="0")


@pytest.mark.parametrize(
    ("current", "codes"),
    [
        ("old model>=30", ["today_flags_none"]),
        ("old model<30", ["today_flags_all"]),
        ("old model>=30%", []),
    ],
)
def test_a_comparison_on_the_wrong_scale_is_doubted(current, codes):
    assert [w.code for w in read(current).about.warnings if "today" in w.code] == codes
