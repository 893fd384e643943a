"""Where the scores came from: the reading that was asked for, and the one that was used."""

from metrics_core.provenance.about import About, Conversion, Notice

__all__ = ["About", "Conversion", "Notice"]
