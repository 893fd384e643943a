"""What the text of one cell says: a number, a list, a name."""
