"""The ways of making a score from a file's columns, one class each."""

from metrics_core.scoring.conversion import PLAIN, Conversion
from metrics_core.scoring.inputs import Columns, Writer
from metrics_core.scoring.lists import ByClass, Difference, Item
from metrics_core.scoring.shares import Complement, Confidence, Percent

# A class that is listed here can be saved and loaded.
AnyConversion = Confidence | Item | Difference | ByClass | Complement | Percent

__all__ = [
    "PLAIN",
    "AnyConversion",
    "ByClass",
    "Columns",
    "Complement",
    "Confidence",
    "Conversion",
    "Difference",
    "Item",
    "Percent",
    "Writer",
]
