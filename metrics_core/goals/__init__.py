"""The parts of a goal: costs, requirements, and the numbers that people type for them."""
