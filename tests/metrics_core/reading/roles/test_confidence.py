import numpy as np
import pandas as pd
import pytest

import metrics_core as mc


def test_a_confidence_that_no_name_gives_away_is_asked_about():
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.4
    chance = 1 / (1 + np.exp(1 - 2 * truth - rng.normal(size=200)))
    frame = pd.DataFrame(
        {"truth": truth * 1, "answer": (chance > 0.5) * 1, "score": np.maximum(chance, 1 - chance)}
    )
    with pytest.raises(mc.NeedsChoice) as asked:
        mc.read(frame)
    assert (asked.value.option, asked.value.candidates) == ("predicted", ("answer", "none"))
    np.testing.assert_allclose(mc.read(frame, predicted="answer").scores, chance)
    np.testing.assert_array_equal(mc.read(frame, predicted="none").scores, frame.score)


@pytest.mark.parametrize("column", ["label", "verdict"])
def test_a_stray_prediction_does_not_make_a_confidence_a_plain_score(column):
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.4
    chance = 1 / (1 + np.exp(1 - 2 * truth - rng.normal(size=200)))
    said = ["<b>SAFE</b>", *np.where(chance > 0.5, "ATTACK", "SAFE")[1:]]
    with pytest.raises(mc.InputError, match=rf"stray values|--predicted: .{column}"):
        mc.read({"y_true": truth * 1, column: said, "score": np.maximum(chance, 1 - chance)})
