import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from dashboard import reports
from tests.months import COSTS, GOALS, month, point_of, saved, verdicts
from tests.support import run_python


@pytest.mark.parametrize("goal", GOALS.values(), ids=GOALS)
def test_a_frame_and_a_file_get_the_rules_verdicts(goal, tmp_path):
    point, later = point_of(month(1), goal), month(2)
    later.to_csv(tmp_path / "later.csv", index=False)
    for source in (later, tmp_path / "later.csv"):
        assert np.array_equal(mc.apply_point(point, source), verdicts(point.rule, later))
    with pytest.raises(mc.InputError, match="same scale"):
        mc.apply_point(point, later.assign(score=later.score * 100 + 5))


def test_a_confidence_is_never_taken_for_the_score():
    rng = np.random.default_rng(0)
    chance = rng.random(500)
    frame = pd.DataFrame(
        {
            "label": np.where(rng.random(500) < chance, "toxic", "ok"),
            "predicted": np.where(chance > 0.5, "toxic", "ok"),
            "confidence": np.maximum(chance, 1 - chance),
        }
    )
    rows = mc.read(frame, positive="toxic")
    point = saved(rows, mc.Goal(**COSTS))
    assert np.array_equal(mc.apply_point(point, frame), chance >= point.rule.threshold)
    assert "confidence where predicted is toxic" in point.rule.describe()
    with pytest.raises(mc.InputError, match="apply_point"):
        point.rule.apply(frame.confidence)
    code = reports.python(mc.check_point(point, rows))
    with pytest.raises(ValueError, match="LABEL_1"):
        run_python(code, [{"predicted": "LABEL_1", "confidence": 0.9}])
