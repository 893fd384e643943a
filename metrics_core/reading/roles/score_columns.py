"""A table's columns, read in the ways that a conversion asks for."""

from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Floats
from metrics_core.data.class_names import class_key
from metrics_core.errors import InputError
from metrics_core.reading.cells import keyed
from metrics_core.reading.columns.classes import find_class, read_classes
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_keyed, read_numbers, read_vectors, refuse
from metrics_core.reading.roles.confidence import MIN_ROWS_TO_INFER, scale_of


@dataclass(frozen=True)
class ScoreColumns:
    """The reader's implementation of `scoring.Columns`."""

    table: Table
    decimal: str | None = None

    def number(self, column: str) -> Floats:
        return read_numbers(self.table, self.table.find(column), self.decimal)

    def percentage(self, column: str) -> Floats:
        values = self.number(column)
        if not self.table.profile(column).percent:
            refuse(self.table, column, values > 1, "should be a percentage. Add the % sign.")
        return values

    def share(self, column: str, whole: int) -> Floats:
        table, values = self.table, self.number(column)
        problem = f"is not a probability. Give it as a number from 0 to {whole}."
        refuse(table, column, (values < 0) | (values > whole), problem)
        is_clear = np.count_nonzero(values > 0) >= MIN_ROWS_TO_INFER
        if whole > 1 and (is_clear or table.profile(column).percent) and scale_of(values) == 1:
            raise InputError(
                f'Column "{column}" runs from 0 to 1, and the rule is for plain numbers from 0 to '
                "100. Export it as it was then."
            )
        # In float64, because SQL and Python subtract in float64.
        return values.astype(np.float64, copy=False)

    def item(self, column: str, index: int, length: int | None = None) -> Floats:
        items = read_vectors(self.table, column)
        if np.isnan(items[:1]).all() and np.isnan(items).all():
            # Blank cells do not show how long a list is.
            return np.full(len(items), np.nan)
        if index >= items.shape[1]:
            raise InputError(
                f'The lists in column "{column}" have no item {index}: they hold '
                f"{items.shape[1]}, counted from 0."
            )
        if length not in (None, items.shape[1]):
            raise InputError(
                f'The lists in column "{column}" should hold {length} numbers each, but hold '
                f"{items.shape[1]}."
            )
        return np.ascontiguousarray(items[:, index])

    def class_score(self, column: str, name: str, classes: str | None) -> Floats:
        def place_in(names: list[str]) -> int:
            keys = [class_key(each) for each in names]
            return keys.index(class_key(name)) if class_key(name) in keys else -1

        table = self.table
        if classes is None:
            names, items = read_keyed(table, column)
            places, named_in = np.full(len(items), place_in(list(names))), column
        else:
            items, named_in = read_vectors(table, column), table.find(classes)
            coded = table.coded(named_in)
            lists = map(keyed.listed, coded.values.to_pylist())
            places = np.array([place_in(n) if len(n) == items.shape[1] else -1 for n in lists])
            places = places[coded.codes]
        wrong = (places < 0) & ~np.isnan(items).all(axis=1)
        refuse(table, named_in, wrong, f'names no score for "{name}". List every class.')
        scores: Floats = items[np.arange(len(items)), places]
        return scores

    def if_class(self, column: str, name: str, then: Floats, otherwise: Floats) -> Floats:
        found = read_classes(self.table, self.table.find(column))
        if len(found.names) > 1 + (find_class(name, found.names) is not None):
            raise InputError(
                f'Column "{found.column}" should hold "{name}" and one other class, but holds '
                f"{', '.join(found.names[:6])}. Correct the stray values."
            )
        scores = np.where(found.rows_of(name), then, otherwise)
        scores[found.codes < 0] = np.nan
        return scores
