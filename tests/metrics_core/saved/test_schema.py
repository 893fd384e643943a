"""The saved format is made from the declared options, so renaming one must not change it."""

import json
from pathlib import Path

import pytest

import metrics_core as mc
from metrics_core.saved import schema

# Released, so never edit these.
FORMAT_1 = {
    "goal": """cost_fp cost_fn cost_tp cost_tn action_cost loss effectiveness maximize minimize
        threshold require capacity prevalence volume current review_cost review_capacity
        review_threshold guarantee currency""",
    "reading": """sheet id predicted rivals lower_for higher_for
        weight count segment group time date_order split
        test_value split_date decimal alert_log known_misses""",
    "settings": """title note cases_noun positives_noun warn_and_block pinned trained_on seed period
        min_fpr max_fpr""",
}
ADDED_IN_FORMAT_2 = {
    "goal": "by_value per_segment",
    "reading": "no_alert_log negative",
    "settings": "wording language dialect",
}


@pytest.mark.parametrize("part", FORMAT_1)
def test_the_keys_are_format_1s_and_those_added_since(part):
    model = schema.OperatingPoint.model_fields[part].annotation
    assert set(model.model_fields) == {*FORMAT_1[part].split(), *ADDED_IN_FORMAT_2[part].split()}


@pytest.mark.parametrize(
    ("part", "key", "value"),
    [
        *((part, "unheard_of", 1) for part in FORMAT_1),
        ("goal", "require", "recall>=0.9"),
        ("reading", "decimal", ";"),
        ("reading", "known_misses", -1),
        ("settings", "seed", 1.5),
        ("settings", "pinned", {"Finance": "high"}),
    ],
)
def test_an_unknown_key_or_a_wrong_value_is_refused(part, key, value):
    point = json.loads(Path(__file__).with_name("format-1.json").read_text())
    point.setdefault(part, {})[key] = value
    with pytest.raises(mc.InputError, match=f'damaged at "{part}.{key}'):
        mc.load_point(json.dumps(point).encode())
