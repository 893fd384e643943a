"""The manual's query makes a file of counts that gives the answer of the rows."""

import re
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

import metrics_core as mc
from metrics_core.provenance.about import Excluded
from metrics_core.reading import read
from tests import brute

MANUAL = Path(__file__).parents[3] / "docs" / "large-data.md"


def test_the_query_makes_a_file_of_counts(tmp_path):
    rng = np.random.default_rng(0)
    labels = (rng.random(2000) < 0.2).astype(int)
    scores = (rng.normal(size=2000) + labels).round(1)
    rows = {"is_fraud": [1, 0, None, *labels.tolist()], "p_fraud": [np.nan, None, 9, *scores]}
    database = duckdb.connect()
    database.register("predictions", pa.table(rows))
    (query,) = re.findall(r"```sql\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    database.sql(query).write_csv(str(tmp_path / "counts.csv"))

    counted, expected = read(tmp_path / "counts.csv"), mc.sweep(labels, scores)
    assert counted.about.excluded == Excluded(positive=1, negative=1)
    np.testing.assert_array_equal(counted.sweep.thresholds, expected.thresholds)
    np.testing.assert_array_equal(brute.four(counted.sweep.counts), brute.four(expected.counts))
