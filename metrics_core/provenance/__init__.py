"""Where the scores came from: the reading that was asked for, and the one that was used."""

from metrics_core.provenance.about import About, Notice
from metrics_core.provenance.account import Account, LeftOut, Reason
from metrics_core.provenance.options import READ_KEYWORDS

__all__ = ["READ_KEYWORDS", "About", "Account", "LeftOut", "Notice", "Reason"]
