"""A saved rule on data that would flatter it, and on a point that was edited."""

import json
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from dashboard.content.check import check_blocks
from dashboard.state import points
from dashboard.state.workspace import Workspace
from metrics_core.saved import ScoreFit, operating_point, to_json
from tests.support import FRAUD, strict_json

RNG = np.random.default_rng(0)
Y = (RNG.random(600) < 0.3).astype(int)
ROWS = pd.DataFrame({"label": Y, "score": 1 / (1 + np.exp(1.5 - 2 * Y - RNG.normal(size=600)))})
RECALL = mc.Goal(require=["recall>=0.9"])


def saved(rows=ROWS, goal=RECALL, as_format_1=False, **reading):
    point = operating_point(mc.choose(mc.read(rows, **reading), goal))
    if as_format_1:
        del point["scores"], point["data"]["account"]
        point["format"] = 1
    return mc.load_point(to_json(point).encode())


def unscored(count):
    """The lowest positives, so that recall among the rest only rises."""
    return ROWS.assign(score=ROWS.score.drop(ROWS[Y == 1].score.nsmallest(count).index))


@pytest.mark.parametrize("as_format_1", [False, True])
@pytest.mark.parametrize(
    ("then", "now", "fails"),
    [(0, 0, 0), (0, 2, 0), (0, 30, 1), (30, 35, 0), (30, 80, 1), (30, 40, 0)],
)
def test_a_recall_gate_fails_when_clearly_more_positives_lack_a_score(
    then, now, fails, as_format_1
):
    checked = mc.check_point(saved(unscored(then), as_format_1=as_format_1), mc.read(unscored(now)))
    assert checked.counts.recall >= 0.9
    assert checked.unmet == ("recall of at least 90%",) * fails


def test_unscored_positives_fail_only_a_limit_on_misses(cutline):
    ROWS.to_csv("rows.csv", index=False)
    unscored(60).to_csv("next.csv", index=False)
    cutline("choose", "rows.csv", "--require=fpr<=0.2", "--out=point.json")
    assert "60 of the" in cutline("check", "point.json", "next.csv").stderr
    gate = ("check", "point.json", "next.csv", "--require=missed<=99")
    assert "FAILS" in cutline(*gate, status=1).stdout
    found = strict_json(cutline(*gate, "--json", status=1).stdout)
    assert (found["passed"], len(found["unmet"])) == (False, 1)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(
    ("change", "stops"),
    [
        (lambda s: s * 100, True),
        (lambda s: s - 5, True),
        (lambda s: s**2, False),
        (lambda s: s * 1.2, False),
    ],
)
def test_scores_on_another_scale_stop_a_check_and_a_run_in_blocks(change, stops, lower):
    point, scores = saved(lower_is_positive=lower), change(ROWS.score)
    data, fit = mc.sweep(Y, scores, lower_is_positive=lower, alert_log=False), ScoreFit(point)
    for block in np.array_split(np.append(scores, [np.nan] * 900), 4):
        fit.add(block)
    for run in (fit.check, lambda **force: mc.check_point(point, data, **force)):
        run(force=stops)
        if stops:
            with pytest.raises(mc.InputError, match=r"of the 600 scores are far .* --force"):
                run()
    old = mc.check_point(saved(lower_is_positive=lower, as_format_1=True), data)
    assert old.counts.total == 600


def test_a_rule_from_an_alert_log_runs_on_all_the_cases():
    fit = ScoreFit(saved(ROWS[ROWS.score > 0.7], mc.Goal(capacity=20), alert_log=True))
    fit.add(ROWS.score)
    fit.check()
    fit.add(np.tile(ROWS.score * 100, 2))
    with pytest.raises(mc.InputError, match="far above"):
        fit.check()


def test_a_later_file_needs_only_the_columns_of_the_rule_and_its_goal():
    more = {
        "amount": 5,
        "old": ROWS.score / 2,
        "today": Y[::-1],
        "shop": "a",
        "part": ["valid", "test"] * 300,
    }
    reading = {"rivals": "old", "current": "today", "segment": "shop", "split": "part"}
    goal = mc.Goal(cost_fp=1, cost_fn="amount", current="today")
    point = saved(ROWS.assign(**more), goal, amounts="amount", **reading)
    assert point.columns == ("label", "score", "amount")
    later = mc.read(ROWS.assign(amount=5), **point.reading_for_check, amounts="amount")
    assert mc.check_point(point, later).counts.total == 600


def test_a_stray_label_is_refused_in_python_too():
    point, later = saved(), ROWS.assign(label=np.where(ROWS.index < 9, 2, Y))
    with pytest.raises(mc.InputError, match="other labels"):
        mc.check_point(point, mc.read(later, **point.reading_for_check))


ODD = [
    None,
    True,
    -1,
    0,
    0.5,
    1e308,
    -1e308,
    5e-324,
    2**63 - 1,
    10**400,
    "",
    " ",
    "x",
    "\0",
    "none",
]
ODD += ["amount", "region", "p_fraud", "1e999", "0/day", "cost<=0", ["x"], ["recall>=1"], [], {}]
ODD += [{"kind": "vector", "index": -1}, {"kind": "percent"}, {"kind": "by_class", "positive": ""}]


def edits(seed, count):
    """Stored points with a value or two changed, added or removed."""
    rng = random.Random(seed)
    schema = mc.load_point(Path(__file__).with_name("format-1.json")).content
    for _ in range(count):
        point = json.loads(Path(__file__).with_name(f"format-{rng.choice('12')}.json").read_text())
        for _ in range(rng.choice([1, 1, 2])):
            place, key = point, rng.choice([*point, "rule", "rule", "data", "counts"])
            while isinstance(place.get(key), dict) and place[key] and rng.random() < 0.9:
                place = place[key]
                key = rng.choice(list(place))
            if rng.random() < 0.4:
                part = rng.choice(["goal", "reading", "settings"])
                place = point[part] if isinstance(point.get(part), dict) else {}
                key = rng.choice(list(type(getattr(schema, part)).model_fields))
            place[key] = rng.choice(ODD)
            if rng.random() < 0.1:
                del place[key]
        yield json.dumps(point)


def test_an_edited_point_gives_a_result_or_a_message(cutline):
    pd.read_csv(FRAUD).sort_values("is_fraud").tail(300).to_csv("rows.csv", index=False)
    statuses = set()
    for text in edits(0, 60):
        Path("point.json").write_text(text)
        for command in (
            ["check", "--require=recall>=1"],
            ["check", "--json"],
            ["apply", "--out=out.csv"],
        ):
            statuses.add(cutline(*command, "point.json", "rows.csv", status=None).exit_code)
    assert statuses == {0, 1, 2}


def test_the_page_opens_an_edited_point_or_gives_a_message():
    rows = pd.read_csv(FRAUD).sort_values("is_fraud").tail(300).to_csv(index=False).encode()
    outcomes = set()
    for text in edits(1, 60):
        workspace = Workspace()
        workspace.load_point(text.encode())
        outcomes.add(bool(workspace.error))
        if (point := workspace.point) is not None:
            workspace.open([("rows.csv", rows)])
            workspace.refresh()
            with suppress(mc.InputError):
                now = points.check(workspace.job or workspace.pending, point)
                assert isinstance(now, mc.InputError) or check_blocks(now)
    assert outcomes == {True, False}
