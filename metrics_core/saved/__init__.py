"""The operating point: a decision as a file that production can run and check."""
