"""Which column is the label, which is the score, and how the score is made from it."""
