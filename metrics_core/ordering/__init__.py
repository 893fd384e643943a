"""The parts of a sweep: sorted classes, cuts through them, and their curves."""
