"""The cheapest threshold, as someone who knows Polars would find it."""

import sys

import polars as pl

cuts = (
    pl.scan_csv(sys.argv[1])
    .group_by("score")
    .agg(positives=pl.col("label").sum(), rows=pl.len())
    .sort("score", descending=True)
    .select(
        "score",
        fp=(pl.col("rows") - pl.col("positives")).cum_sum(),
        fn=pl.col("positives").sum() - pl.col("positives").cum_sum(),
    )
    .select("score", cost=pl.col("fp") + 10 * pl.col("fn"))
    .collect()
)
print(*cuts.row(cuts["cost"].arg_min()))
