"""The ways of making a score from a file's columns, one class each."""

from metrics_core.scoring.conversion import PLAIN, Conversion
from metrics_core.scoring.inputs import Columns, Writer
from metrics_core.scoring.lists import ByClass, Difference, Item
from metrics_core.scoring.shares import Complement, Confidence, Percent
from metrics_core.scoring.value import ExpectedGain, FileConversion, Sum

# A class that is listed here can be saved and loaded.
AnyConversion = FileConversion | ExpectedGain

__all__ = [
    "PLAIN",
    "AnyConversion",
    "ByClass",
    "Columns",
    "Complement",
    "Confidence",
    "Conversion",
    "Difference",
    "ExpectedGain",
    "FileConversion",
    "Item",
    "Percent",
    "Sum",
    "Writer",
]
