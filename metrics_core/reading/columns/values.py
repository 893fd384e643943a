"""A whole column as numbers or as names. A cell that is neither is an error with its place."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Bools, Floats
from metrics_core.data.categories import Categories
from metrics_core.errors import InputError, NeedsChoice, quoted
from metrics_core.reading.cells import buffers, keyed, numerals, vectors
from metrics_core.reading.columns.table import Table


def refuse(table: Table, column: str, wrong: Bools, problem: str) -> None:
    """Raises for the first of the rows marked `wrong`, if there is one."""
    if count := int(np.count_nonzero(wrong)):
        row = int(wrong.argmax())
        value = buffers.to_text(buffers.whole(table.take([row])[column]))[0].as_py()
        others = f" The same goes for {count - 1:,} more." if count > 1 else ""
        raise InputError(
            f'Column "{column}", {table.place(row)}: "{value.strip()[:60]}" {problem}{others}'
        )


def _text(table: Table, column: str) -> pa.Array:
    parts = [buffers.to_text(batch[column]) for batch in table.batches([column])]
    return pa.concat_arrays([part.cast(pa.large_string()) for part in parts])


def _cached_finite(
    table: Table, column: str, how: str | None, make: Callable[[], Floats]
) -> Floats:
    def checked() -> Floats:
        values = make()
        infinite = np.isinf(values)
        infinite = infinite if values.ndim == 1 else infinite.sum(axis=1) > 0
        refuse(table, column, infinite, "is infinite. Give a finite number, or leave it blank.")
        # Every later reading shares this array.
        values.flags.writeable = False
        return values

    return table.keep(("numbers", column, how), checked)


def read_numbers(table: Table, column: str, decimal: str | None = None) -> Floats:
    """One number per row, with NaN where it is missing."""
    return _cached_finite(table, column, decimal, lambda: _parse_numbers(table, column, decimal))


def _parse_numbers(table: Table, column: str, decimal: str | None) -> Floats:
    # Where a semicolon separates the cells, 1.234 is as likely to be a thousand as not.
    usual = table.sample.mark or (None if table.separator == ";" else ".")
    is_typed = buffers.holds_numbers(table.head(1)[column].type)
    is_usual = usual is not None and decimal in (None, usual)
    if (is_typed or is_usual) and (plain := table.floats(column)) is not None:
        return plain
    text = _text(table, column)
    cells = numerals.scan(text)
    mark = cells.mark or decimal or table.sample.mark
    wrong = ~(cells.missing | (cells.readable(mark) if mark else cells.numeric))
    other_mark = " with the decimal mark of the other rows" * bool((wrong & cells.numeric).any())
    refuse(table, column, wrong, f"is not a number{other_mark}. Correct it, or leave it blank.")
    if mark is None and (unsure := buffers.matches(cells.bare, "[,]" if usual else "[.,]")).any():
        row = int(unsure.argmax())
        raise NeedsChoice(
            f'Column "{column}", {table.place(row)}: "{text[row].as_py()}" may have decimals or '
            "thousands. Which mark comes before the decimals?",
            "decimal",
            (".", ","),
        )
    if len(signs := numerals.currencies(text)) > 1:
        raise InputError(f'Column "{column}" mixes {quoted(signs)}. Convert it to one currency.')
    values = cells.values(mark or ".")
    if (percent := buffers.matches(cells.bare, "%$")).any():
        wrong = ~percent & (np.abs(values) > 1)
        refuse(table, column, wrong, "has no % sign, as other rows do. Write them all one way.")
    return values


def read_vectors(table: Table, column: str) -> Floats:
    """A row of numbers per cell."""

    def parse() -> Floats:
        values, wrong = vectors.parse(_text(table, column))
        problem = "is not a list of numbers like the other rows. Correct it, or leave it blank."
        refuse(table, column, wrong, problem)
        return values

    return _cached_finite(table, column, "vector", parse)


def read_keyed(table: Table, column: str) -> tuple[tuple[str, ...], Floats]:
    """The classes that the cells name, and a row of their numbers per cell."""

    def parse() -> tuple[tuple[str, ...], Floats]:
        text = pc.utf8_trim_whitespace(_text(table, column))
        names, values = keyed.parse(text.to_pylist())
        values = values if names else np.full((len(text), 1), np.nan)
        wrong = ~np.isfinite(values).all(axis=1) & ~buffers.matches(text, numerals.MISSING)
        problem = "does not give each class's probability. Correct it, or leave it blank."
        refuse(table, column, wrong, problem)
        return names, values

    return table.keep(("keyed", column), parse)


def read_categories(table: Table, column: str) -> Categories:
    """A column of names, sorted. A blank is a name of its own, and so is `NA`."""
    column = table.find(column)

    def categories() -> Categories:
        coded = table.coded(column)
        return Categories.named(coded.codes, coded.values.to_pylist())

    return table.keep(("categories", column), categories)
