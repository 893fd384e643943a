"""A column of classes, and which of them is positive."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Bools, Ints
from metrics_core.data.class_names import (
    NUMBERED,
    class_key,
    opposite,
    polarity,
    positive_among,
)
from metrics_core.errors import InputError, NeedsChoice, quoted
from metrics_core.parallel import looked_up
from metrics_core.reading.cells.numerals import MISSING
from metrics_core.reading.columns.table import Table
from metrics_core.reading.formats import limits


@dataclass(frozen=True, eq=False)
class Classes:
    """One code per row into `names`, and -1 where the class is missing."""

    column: str
    codes: Ints
    names: tuple[str, ...]
    # The rows whose class is missing only because it is neither the positive nor the negative.
    set_aside: Bools | None = None

    def rows_of(self, name: str) -> Bools:
        found = find_class(name, self.names)
        rows: Bools = self.codes == (-2 if found is None else self.names.index(found))
        return rows


def in_order(name: str) -> tuple[float, str]:
    """Sorts numbers by value, then words."""
    key = class_key(name)
    return float(key.replace(",", ".")) if NUMBERED.fullmatch(key) else np.inf, key


def read_classes(table: Table, column: str) -> Classes:
    return table.keep(("classes", column), lambda: _parse(table, column))


def _parse(table: Table, column: str) -> Classes:
    coded = table.coded(column)
    if len(coded.values) > limits.MAX_CLASSES:
        raise InputError(
            f'Column "{column}" has {len(coded.values):,} different values, and the limit for '
            f"classes is {limits.MAX_CLASSES:,}. Name a column that holds each row's class."
        )
    written = [unicodedata.normalize("NFC", value) for value in coded.values.to_pylist()]
    present = [value for value in written if not re.match(MISSING, value)]
    is_numeric = all(NUMBERED.fullmatch(class_key(value)) for value in present)
    sides = {polarity(value) for value in present}
    is_true_false = sides == {True, False} or {*map(class_key, present)} <= {"true", "false"}
    if not (is_numeric or is_true_false):
        present = [value for value in written if value]
    spellings = {
        class_key(value): value for value in sorted(present, key=lambda v: (len(v), v))[::-1]
    }
    # A decimal column writes 1 as 1.000000000000000000.
    names = [key if is_numeric and len(v) > len(key) + 2 else v for key, v in spellings.items()]
    names.sort(key=in_order)
    places = {class_key(name): place for place, name in enumerate(names)}
    codes = [places.get(class_key(value), -1) for value in written]
    return Classes(column, looked_up(np.array(codes, np.int16), coded.codes), tuple(names))


def find_class(wanted: str, names: Sequence[str]) -> str | None:
    """The class that `wanted` means: `1` finds `1.0`, and among yes and no it finds `yes`."""
    same = [name for name in names if class_key(name) == class_key(wanted)]
    if not same and (code := re.fullmatch(r"(?:LABEL_|__label__)(.+)", wanted)):
        return find_class(code[1], names)
    sides = [polarity(name) for name in names]
    if not same and polarity(wanted) is not None and None not in sides and len(sides) <= 2:
        same = [name for name in names if polarity(name) == polarity(wanted)]
    return same[0] if len(same) == 1 else None


def evident_positive(classes: Classes) -> str | None:
    return positive_among(classes.names, classes.column)


def given_class(classes: Classes, wanted: str, option: str) -> str:
    found = find_class(wanted, classes.names)
    if found is None and len(classes.names) > 1:
        question = f'Column "{classes.column}" has no class "{wanted}". Which class is {option}?'
        raise NeedsChoice(question, option, classes.names)
    return found or wanted


def two_of(classes: Classes, positive: str | None, negative: str) -> tuple[Classes, str]:
    """The positive and negative classes alone, and the positive one's name."""
    negative = given_class(classes, negative, "negative")
    rest = [name for name in classes.names if name != negative]
    if positive is None and len(rest) > 1:
        raise NeedsChoice(f'Which class is to be told from "{negative}"?', "positive", rest)
    positive = given_class(classes, positive or (rest or [opposite(negative)])[0], "positive")
    if class_key(positive) == class_key(negative):
        raise InputError(f'"{positive}" cannot be both positive and negative. Name two classes.')
    names = tuple(name for name in classes.names if name in (positive, negative))
    places = [names.index(name) if name in names else -1 for name in classes.names]
    codes = np.array([*places, -1], np.int16)[classes.codes]
    return Classes(classes.column, codes, names, (codes < 0) & (classes.codes >= 0)), positive


def renaming(one: Classes, other: Classes) -> dict[str, str] | None:
    """Each class's name in the other column, where the two columns say the same in every row."""
    size, known = len(other.names), (one.codes >= 0) & (other.codes >= 0)
    pairs = np.flatnonzero(
        np.bincount(one.codes[known].astype(np.int32) * size + other.codes[known])
    )
    names = {one.names[pair // size]: other.names[pair % size] for pair in pairs}
    return names if len(pairs) == len(names) == len({*names.values()}) > 1 else None


def ask_positive(table: Table, classes: Classes) -> NeedsChoice:
    names, column = classes.names, classes.column
    if len(names) <= 2:
        question = f'Column "{column}" holds {quoted(names)}. Which is the class to catch?'
        return NeedsChoice(question, "positive", names)
    counts = np.bincount(classes.codes[classes.codes >= 0])
    order = np.argsort(-counts, kind="stable")
    rarest = int(order[-1])
    first = table.place(int((classes.codes == rarest).argmax()))
    listed = ", ".join(f'"{names[i][:60]}" ({counts[i]:,} rows)' for i in order[:-1][:5])
    return NeedsChoice(
        f'Column "{column}" has {len(names)} values: {listed}{", ..." * (len(names) > 6)} and '
        f'"{names[rarest][:60]}" ({counts[rarest]:,}, first on {first}). Correct any stray '
        "value, or name the positive class to compare it with all the others. Naming the negative "
        "class too leaves the rest out.",
        "positive",
        names,
    )


def label_values(table: Table, label: str) -> list[str]:
    """The classes in a column, for a menu."""
    column = table.find(label)
    values = table.coded(column).values
    if len(values) > limits.MAX_CLASSES:
        return [value for value in values.slice(0, limits.MAX_CLASSES).to_pylist() if value]
    return list(read_classes(table, column).names)
