import pandas as pd
import pytest

import metrics_core as mc

FRAME = pd.DataFrame({"label": [0, 0, 1, 1], "up": [1, 2, 3, 4], "down": [8, 7, 6, 5]})


def from_arrays(score, rival, **options):
    return mc.from_arrays(FRAME.label, FRAME[score], rivals={rival: FRAME[rival]}, **options)


def read(score, rival, **options):
    return mc.read(FRAME, label="label", score=score, rivals=[rival], **options)


@pytest.mark.parametrize("load", [from_arrays, read])
@pytest.mark.parametrize(
    ("score", "rival", "options"),
    [
        ("up", "down", {"lower_for": "down"}),
        ("down", "up", {"lower_for": ["down"]}),
        ("down", "up", {"lower_is_positive": True, "higher_for": ["up"]}),
    ],
)
def test_each_model_has_its_own_direction_and_keeps_it(load, score, rival, options):
    rows = load(score, rival, **options)
    saved = {key: value for key, value in rows.about.reading.items() if key.endswith("_for")}
    again = load(score, rival, **saved, lower_is_positive=rows.about.lower_is_positive)
    for each in (rows, again):
        assert each.sweep.roc_auc == each.with_model(rival).sweep.roc_auc == 1


@pytest.mark.parametrize("load", [from_arrays, read])
def test_a_typo_and_a_contradiction_are_refused(load):
    with pytest.raises(mc.InputError, match="dwn"):
        load("up", "down", lower_for="dwn")
    with pytest.raises(mc.InputError, match="both directions"):
        load("up", "down", lower_for="down", higher_for="down")
