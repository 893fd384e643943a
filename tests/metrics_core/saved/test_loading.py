import json
import random
from pathlib import Path

import pytest

import metrics_core as mc
from metrics_core.rules.rule import Cut
from metrics_core.saved.schema import json_schema
from metrics_core.saved.writing import operating_point, to_json
from tests import brute
from tests.support import FRAUD, ROOT

# Written by the first release. It is never regenerated: every later release must open it whole.
EXAMPLE = Path(__file__).with_name("format-1.json")
SCHEMA = json.loads((ROOT / "docs" / "operating-point.schema.json").read_text())


@pytest.fixture(scope="module")
def validator():
    # The import takes over a second, which every worker would spend on collecting.
    from jsonschema.validators import validator_for

    return validator_for(SCHEMA)(SCHEMA)


def test_the_stored_example_opens_whole(validator):
    point, stored = mc.load_point(EXAMPLE), json.loads(EXAMPLE.read_text())
    assert point.rule == mc.Rule("p_fraud", (Cut(stored["rule"]["threshold"]),))
    assert point.goal == mc.Goal(**stored["goal"])
    assert point.content.model_dump(exclude_unset=True) == stored
    assert point.reading["segment"] == "region"
    validator.validate(stored)


def test_the_stored_rule_per_segment_opens_whole(validator):
    path = EXAMPLE.with_name("format-2.json")
    point, stored = mc.load_point(path), json.loads(path.read_text())
    own = {name: cut["threshold"] for name, cut in stored["rule"]["segments"].items()}
    assert (point.rule.segment, point.rule.segment_thresholds) == ("region", own)
    assert point.goal == mc.Goal(**stored["goal"])
    assert point.content.model_dump(exclude_unset=True) == stored
    validator.validate(stored)
    rows = mc.read(FRAUD, **point.reading_for_check, amounts=point.goal.columns)
    assert mc.check_point(point, rows).counts == mc.Counts(**stored["counts"])


def test_a_part_of_the_goal_that_was_emptied_is_not_set():
    stored = json.loads(EXAMPLE.read_text())
    stored["goal"]["maximize"] = ""
    assert mc.load_point(json.dumps(stored).encode()).goal == mc.load_point(EXAMPLE).goal


def test_the_documented_schema_is_the_one_in_use():
    assert json_schema() == SCHEMA


def test_the_documented_schema_is_valid(validator):
    validator.check_schema(SCHEMA)


@pytest.mark.parametrize("band", [{}, {"review_cost": 0.5}])
@pytest.mark.parametrize("cost_fn", [0.001, 2, 1000])
def test_what_is_written_fits_the_schema_and_comes_back(validator, cost_fn, band):
    for seed in range(6):
        goal = mc.Goal(cost_fp=1, cost_fn=cost_fn, volume="70/week", **band)
        decision = mc.choose(brute.problem(seed).sweep, goal)
        text = to_json(operating_point(decision))
        validator.validate(json.loads(text))
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            point = mc.load_point(text.encode(encoding))
            assert (point.rule, point.goal) == (decision.rule, goal)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "Upgrade"),
        ({"format": "1"}, "not an operating point"),
        ({"rule": {"kind": "tree"}}, "rule.kind"),
        ({"rule": {"kind": "band"}}, "review threshold"),
        ({"rule": {"threshold": None}}, "must be a number"),
        ({"rule": {"threshold": float("nan")}}, "finite"),
        ({"rule": {"operator": ">"}}, "rule.operator"),
        ({"goal": {"budget": 5}}, "goal.budget"),
        ({"goal": {"volume": "0/day"}}, 'damaged at "goal"'),
        ({"reading": {"known_misses": 3}}, 'damaged at "reading"'),
        ({"metrics": {"recall": 1e308}}, "metrics.recall"),
    ],
)
def test_what_cannot_be_run_is_refused(change, cause):
    stored = json.loads(EXAMPLE.read_text())
    for key, value in change.items():
        stored[key] = stored[key] | value if isinstance(value, dict) else value
    with pytest.raises(mc.InputError, match=cause):
        mc.load_point(json.dumps(stored).encode())


def test_any_damage_gives_a_point_or_a_message():
    rng, outcomes = random.Random(0), set()
    odd = [None, True, -1, 0, 1e308, 10**400, "", "x", "recall>=", [], [[]], {}, {"kind": "vector"}]
    for _ in range(1500):
        stored = place = json.loads(EXAMPLE.read_text())
        while (
            isinstance(inner := place[key := rng.choice(list(place))], dict)
            and inner
            and rng.random() < 0.8
        ):
            place = inner
        place[key] = rng.choice(odd)
        content = json.dumps(stored).encode()
        if rng.random() < 0.2:
            cut = rng.randrange(len(content))
            content = content[:cut] + rng.choice([b"", b"\xff", b"[" * 5000]) + content[cut + 3 :]
        try:
            mc.load_point(content).rule.apply([0.5])
            outcomes.add("point")
        except mc.InputError:
            outcomes.add("message")
    assert outcomes == {"point", "message"}
