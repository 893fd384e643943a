"""Every option, declared once. The command line, the saved format and the page are made from it.

The classes that only list fields get their constructors from `Goal`, `ReadOptions` and `About`.
"""

from metrics_core.options.declaring import (
    FILE,
    FIT,
    NO_COLUMN,
    TABLE,
    THE_RANKING,
    THE_SCORE,
    Control,
    Group,
    Kind,
    Option,
    Section,
    declared,
)
from metrics_core.options.goal import GOAL_OPTIONS
from metrics_core.options.reading import READING_OPTIONS, SAVED_READING
from metrics_core.options.roles import COLUMN, ROLES
from metrics_core.options.settings import SETTINGS, Dialect, Settings

OPTIONS = READING_OPTIONS | GOAL_OPTIONS | SETTINGS

__all__ = [
    "COLUMN",
    "FILE",
    "FIT",
    "GOAL_OPTIONS",
    "NO_COLUMN",
    "OPTIONS",
    "READING_OPTIONS",
    "ROLES",
    "SAVED_READING",
    "SETTINGS",
    "TABLE",
    "THE_RANKING",
    "THE_SCORE",
    "Control",
    "Dialect",
    "Group",
    "Kind",
    "Option",
    "Section",
    "Settings",
    "declared",
]
