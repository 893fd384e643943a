"""An opened table, and its columns as numbers, classes or dates."""
