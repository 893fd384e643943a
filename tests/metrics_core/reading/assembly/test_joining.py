import numpy as np
import pandas as pd
import pytest

from metrics_core.errors import InputError, NeedsChoice
from metrics_core.reading import ReadOptions, interpret, join_tables, open_table, read


def test_the_join_matches_pandas():
    rng = np.random.default_rng(0)
    labels = pd.DataFrame({"case_id": rng.permutation(300), "label": rng.integers(0, 2, 300)})
    scores = pd.DataFrame({"case_id": rng.permutation(300) + 20, "score": rng.random(300)})
    found = read([labels.to_csv(index=False).encode(), scores.to_parquet()])
    expected = labels.merge(scores)
    assert found.scores.tolist() == expected.score.tolist()
    assert found.is_positive.tolist() == (expected.label == 1).tolist()
    assert [warning.code for warning in found.about.warnings] == ["unmatched_ids"]


def test_repeated_ids_never_multiply_rows():
    labels = b"id,label\na,1\na,1\nb,0\nc,1\n,1\n"
    found = read([labels, b"ID,score\nb,0.2\na,0.1\nc,0.5\nc,0.6\n,0.3\n"])
    assert found.scores.tolist() == [0.1, 0.2]
    assert {warning.code for warning in found.about.warnings} == {"repeated_ids", "unmatched_ids"}


def test_several_models_share_one_label():
    old = open_table(b"id,label,score\n1,1,0.9\n2,0,0.2\n3,0,0.95\n", name="runs/old.csv")
    new = open_table(b"id;label;score\n3;0;0,3\n2;0;0,1\n1;1;0,8\n", name="new.csv")
    table = join_tables([old, new])
    assert table.columns == ("id", "label", "score (old)", "score (new)")
    found = interpret(table, ReadOptions(score="score (old)", rivals=("score (new)",)))
    assert found.rivals["score (new)"].scores.tolist() == [0.8, 0.1, 0.3]


def test_scores_under_the_labels_name():
    found = read([b"id,target\n1,1\n2,0\n3,1\n", b"id,target\n1,0.9\n2,0.4\n3,0.3\n"])
    assert found.scores.tolist() == [0.9, 0.4, 0.3]


def test_the_id_is_asked_for_or_missed():
    files = [b"a_id,b_id,y\n1,2,1\n2,1,0\n", b"a_id,b_id,s\n1,1,0.9\n2,2,0.1\n"]
    with pytest.raises(NeedsChoice, match="--id"):
        read(files)
    assert read(files, id="b_id", label="y").scores.tolist() == [0.1, 0.9]
    with pytest.raises(InputError, match="share no id"):
        read([b"y\n1\n0\n", b"s\n0.9\n0.1\n"])


def test_the_rows_in_no_joined_row_are_counted():
    labels = open_table(b"id,label\na,1\na,1\nb,0\nc,1\nd,1\n")
    scores = open_table(b"id,score\nb,0.2\na,0.1\nc,0.5\nc,0.6\ne,0.3\n")
    # Unmatched: d and e. Repeated: the copy of a, and all three rows of c.
    assert join_tables([labels, scores]).skipped == {"unmatched": 2, "repeated_id": 4}
