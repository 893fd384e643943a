import numpy as np
import pytest

import metrics_core as mc
from tests.months import month

ROWS = month(0, 600)
ALONE = ROWS.drop(columns="label")
LATER = {"label": "label", "labels_may_be_late": True}


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (ALONE, {}),
        (ALONE[["score"]], {}),
        (ROWS.assign(label=None), {}),
        (ROWS.assign(label=""), {"label": "label"}),
        (ROWS, {"label": "none"}),
        (ALONE.assign(flagged=(ROWS.score > 0.2) * 1, web=np.arange(600) % 2), LATER),
        (ALONE.assign(approved=np.where(np.arange(600) % 20, ROWS.score < 0.2, True)), LATER),
        (ALONE.assign(queue=np.where(ROWS.score > 0.2, "slow", "fast")), LATER),
    ],
)
def test_scores_alone_open_and_say_so(frame, options):
    rows = mc.read(frame, **options)
    assert not rows.about.has_labels
    assert rows.scores.tolist() == ROWS.score.tolist()
    assert "no_labels" in [warning.code for warning in rows.about.warnings]


@pytest.mark.parametrize("options", [{}, LATER])
@pytest.mark.parametrize(
    "values",
    [
        np.where(ROWS.label == 1, "upheld", np.where(np.arange(600) % 3, "cleared", "open")),
        np.where(np.arange(600) < 1, "", np.where(ROWS.label == 1, "A", "B")),
    ],
)
def test_a_label_that_is_not_recognised_never_opens_as_none(values, options):
    with pytest.raises(mc.NeedsChoice) as asked:
        mc.read(ALONE.assign(how_it_ended=values), **options)
    assert {"how_it_ended", "A"} & set(asked.value.candidates)


def test_a_renamed_label_in_a_later_file_is_a_question():
    with pytest.raises(mc.NoLabels) as asked:
        mc.read(ROWS.rename(columns={"label": "outcome"}), **LATER)
    assert asked.value.candidates == ("outcome", "none")


def test_a_misspelt_label_is_an_error():
    with pytest.raises(mc.InputError, match="lable"):
        mc.read(ROWS, label="lable")


def test_a_confidence_is_not_taken_for_the_score():
    said = np.where(ROWS.score > 0.5, "yes", "no")
    frame = {"prediction": said, "score": np.maximum(ROWS.score, 1 - ROWS.score)}
    with pytest.raises(mc.NeedsChoice, match="confidence"):
        mc.read(frame, label="none")
    rows = mc.read(frame, label="none", predicted="prediction")
    assert rows.scores == pytest.approx(ROWS.score)


def test_an_empty_label_column_is_not_passed_over_for_a_column_of_decisions():
    waiting = ROWS.assign(label=None, approved=(ROWS.score < 0.2) * 1)
    with pytest.raises(mc.NeedsChoice) as asked:
        mc.read(waiting)
    assert list(asked.value.candidates) == ["approved", "none"]
    assert not mc.read(waiting, **LATER).about.has_labels


def test_only_labelled_rows_need_the_column_that_prices_them():
    assert not mc.read(ALONE, amounts=["refund"], **LATER).about.has_labels
    with pytest.raises(mc.InputError, match='no column "refund"'):
        mc.read(ROWS, amounts=["refund"], **LATER)
