"""Searching a sweep: the best cut, the best review band, and the alternatives to them."""
