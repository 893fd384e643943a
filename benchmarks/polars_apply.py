"""A threshold applied with Polars. Cells are read as text, so that they are written unchanged."""

import sys

import polars as pl

source, threshold, out = sys.argv[1:]
flagged = pl.col("score").cast(pl.Float64) >= float(threshold)
pl.scan_csv(source, infer_schema=False).with_columns(flagged=flagged.cast(pl.Int8)).sink_csv(out)
