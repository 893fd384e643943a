"""From the columns of one or more tables to predictions."""
