"""From files and options to a decision, and all that can be shown about it."""
