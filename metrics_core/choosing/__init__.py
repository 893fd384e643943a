"""Searching for the best rule: one cut, a band, a cut per segment, or a guaranteed cut."""

from metrics_core.choosing.hull import Hull, cost_hull

__all__ = ["Hull", "cost_hull"]
