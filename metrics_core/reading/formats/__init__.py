"""From bytes to batches of cells, for each file format."""
