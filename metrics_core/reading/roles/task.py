"""A table whose label column is settled, while the score is still being worked out."""

from dataclasses import dataclass

from metrics_core.arrays import Floats
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.columns.classes import Classes
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.roles.proposing import free_columns, predicted_columns


@dataclass(frozen=True, eq=False)
class Task:
    table: Table
    options: ReadOptions
    labels: Classes
    # Empty until it is known.
    positive: str = ""

    def numbers(self, column: str) -> Floats:
        return read_numbers(self.table, column, self.options.decimal)

    def other_columns(self, *taken: str) -> list[Profile]:
        return free_columns(self.table, [self.labels.column, *taken])

    def predicted_columns(self) -> list[Profile]:
        return predicted_columns(self.other_columns(), self.labels.names)
