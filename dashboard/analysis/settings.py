"""What shapes a page or a report, and never the rule."""

from metrics_core.options import Settings

__all__ = ["Settings"]
