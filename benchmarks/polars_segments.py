"""The main answers of `choose --segment --time`, as someone who knows Polars would get them.

They are the cheapest threshold, its counts by region and by week, each region's own threshold, and
what those save on the half of the rows that did not choose them.
"""

import json
import sys

import numpy as np
import polars as pl

types = {"label": pl.Int8, "score": pl.Float64, "region": pl.Categorical, "date": pl.Date}
rows = pl.read_csv(sys.argv[1], columns=[*types], schema_overrides=types)
label, score, region, half = (
    pl.col("label").cast(pl.Int32),
    *map(pl.col, ("score", "region", "half")),
)
gain = 11 * label - 1
rows = rows.with_columns(half=np.random.default_rng(0).integers(2, size=len(rows), dtype=np.int8))

cuts = (
    rows.lazy()
    .group_by(region, score)
    .agg(whole=gain.sum(), second=(gain * half).sum())
    .with_columns(first=pl.col("whole") - pl.col("second"))
    .sort(score, descending=True)
    .collect()
)
# A shared cut lies only where the score changes.
ends = score.ne_missing(score.shift(-1))
parts = {name: pl.col(name).cum_sum() for name in ("whole", "first", "second")}
shared = cuts.select(
    **{n: score.filter(ends).get(s.filter(ends).arg_max()) for n, s in parts.items()}
)
shared = shared.row(0, named=True)
own = cuts.group_by(region).agg(**{n: score.get(s.arg_max()) for n, s in parts.items()})
saving = sum(
    (
        pl.col(tried) * ((score >= pl.col(f"{chose}_right")).cast(int) - (score >= shared[chose]))
    ).sum()
    for chose, tried in (("first", "second"), ("second", "first"))
)

flagged = score >= shared["whole"]
counts = {"rows": pl.len(), "tp": (label * flagged).sum(), "fp": ((1 - label) * flagged).sum()}
by_region, by_week, held_out = pl.collect_all(
    [
        *(
            rows.lazy().group_by(by).agg(**counts)
            for by in (region, pl.col("date").dt.truncate("1w"))
        ),
        cuts.lazy().join(own.lazy(), on="region").select(saving),
    ]
)
answers = {
    "threshold": shared["whole"],
    "segments": {name: figures for name, *figures in by_region.rows()},
    "periods": {str(week): figures for week, *figures in by_week.rows()},
    "own": dict(own.select(region, "whole").rows()),
    "held_out_saving": held_out.item(),
}
print(json.dumps(answers))
