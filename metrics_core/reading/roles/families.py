"""Files with one probability per class: the column, or the list item, for each class."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, islice

import numpy as np

from metrics_core.arrays import Floats
from metrics_core.data.class_names import NEGATION, class_key, polarity
from metrics_core.reading.cells.words import LABEL, PREDICTION, SCORE
from metrics_core.reading.columns.classes import find_class
from metrics_core.reading.columns.profiles import Profile
from metrics_core.text.words import Words, without, words

# A class, and the column of its probability.
Family = Mapping[str, str]


def _spellings(name: str, classes: Sequence[str]) -> list[Words]:
    """How a column's name may mention a class. `p1` serves for `yes` too."""
    key = class_key(name)
    spellings = [words(key)] if key.lstrip("-").isdigit() else [words(name), words(key)]
    if len(classes) <= 2 and (side := polarity(name)) is not None:
        aliases = "1 true yes pos positive" if side else "0 false no neg negative"
        spellings += [(alias,) for alias in aliases.split()]
    return [spelling for spelling in spellings if spelling]


def _stem(column: Profile, spellings: Sequence[Words]) -> Words | None:
    """The column's name without the class's."""
    stems = (without(column.words, each) for each in spellings if each[0] in column.words)
    return next((stem for stem in stems if stem is not None), None)


def add_up(columns: Sequence[Profile]) -> bool:
    """Whether the columns sum to 1, or 100, in every row, to within rounding."""
    total = np.sum([c.numbers for c in columns if c.numbers is not None], axis=0, dtype=float)
    total = total[np.isfinite(total)] if len(columns) > 1 else np.empty(0)
    return total.size > 0 and any(np.abs(total / whole - 1).max() < 0.031 for whole in (1, 100))


def find_families(columns: Sequence[Profile], classes: Sequence[str]) -> list[Family]:
    """The sets of columns that are named for the classes, or that are in the classes' order."""
    columns = [c for c in columns if c.numbers is not None]
    by_stem: dict[Words, dict[str, Profile]] = defaultdict(dict)
    for name in classes:
        spellings = _spellings(name, classes)
        for column in columns:
            if (stem := _stem(column, spellings)) is not None:
                by_stem[stem].setdefault(name, column)
    families: list[Family] = []
    for stem, members in by_stem.items():
        if len({column.name for column in members.values()}) < len(classes):
            continue
        # Columns of 0 and 1 that sum to 1 are a feature, one-hot encoded.
        if not (any(c.is_fractional for c in members.values()) or SCORE.is_in(stem)):
            continue
        if not add_up(list(members.values())):
            # A class may have a probability column though no row has that label.
            extended = members | {
                "_".join(rest): column
                for column in columns
                if column.is_probability and column not in members.values()
                if (rest := without(column.words, stem) if stem else column.words)
                if "_".join(rest) not in map(class_key, members)
            }
            members = extended if add_up(list(extended.values())) else members
        is_scored = all(c.is_probability for c in members.values()) or SCORE.is_in(stem)
        if add_up(list(members.values())) or (len(members) > 2 and is_scored):
            families.append({name: column.name for name, column in members.items()})
    return families or _by_mention(by_stem.values(), classes) or _by_position(columns, classes)


def _by_mention(groups: Iterable[Mapping[str, Profile]], classes: Sequence[str]) -> list[Family]:
    """One probability for each class under names of no one pattern, as in `p_flat, p_up_dir`."""
    found = [(name, c) for group in groups for name, c in group.items() if c.is_probability]
    family = {name: column.name for name, column in found}
    is_one_each = len(found) == len(family) == len({*family.values()}) == len(classes)
    return [family] if is_one_each and add_up([column for _, column in found]) else []


def _by_position(columns: Sequence[Profile], classes: Sequence[str]) -> list[Family]:
    """Classes coded 0, 1, 2 beside as many probabilities under other names."""
    if (size := len(classes)) < 3 or not are_codes(classes, size):
        return []
    return [dict(zip(classes, run, strict=True)) for run, _ in islice(_runs(columns, size), 1)]


def by_prediction(columns: list[Profile], classes: Sequence[str], said: Profile) -> list[Family]:
    """Matches adjacent probability columns to classes: a row's largest is its predicted class."""
    for run, numbers in _runs(columns, len(classes)):
        if order := _predicted_order(numbers, classes, said):
            return [dict(zip(order, run, strict=True))]
    return []


def _runs(columns: Sequence[Profile], size: int) -> Iterator[tuple[list[str], Floats]]:
    """The names and the numbers of each `size` adjacent probability columns that sum to 1."""
    shares = [column for column in columns if column.is_probability]
    for start in range(len(shares) - size + 1):
        if add_up(run := shares[start : start + size]):
            numbers = [column.numbers for column in run if column.numbers is not None]
            yield [column.name for column in run], np.column_stack(numbers)


def _predicted_order(items: Floats, classes: Sequence[str], predicted: Profile) -> list[str] | None:
    size, items = items.shape[1], np.nan_to_num(items)
    is_clear = (items == items.max(axis=1, keepdims=True)).sum(axis=1) == 1
    tops = items.argmax(axis=1)[is_clear].tolist()
    cells = list(compress(predicted.text.to_pylist(), is_clear))
    said = {cell: find_class(cell, classes) for cell in set(cells)}
    pairs = sorted({(top, name) for top, c in zip(tops, cells, strict=True) if (name := said[c])})
    if [top for top, _ in pairs] == list(range(size)) and len({n for _, n in pairs}) == size:
        return [name for _, name in pairs]
    return None


def are_codes(classes: Sequence[str], size: int) -> bool:
    keys = [class_key(name) for name in classes]
    return any(keys == [str(i + first) for i in range(size)] for first in (0, 1))


def class_of(
    column: Profile, classes: Sequence[str], label: str, columns: Iterable[Profile]
) -> tuple[str, bool] | None:
    """The class that a column is named for, and whether it is negated, as in `p_not_spam`."""
    # `score_0` and `score_1` number two models, unless they sum to 1.
    letters = [word for word in column.words if not word.isdigit()]
    numbered = [c for c in columns if [w for w in c.words if not w.isdigit()] == letters]
    if sum(c.words != tuple(letters) for c in numbered) > 1 and not add_up(numbered):
        return None
    found = []
    for name in classes:
        stem = _stem(column, _spellings(name, classes))
        if stem is not None:
            rest = without(stem, words(label))
            stem = LABEL.strip(PREDICTION.strip(SCORE.strip(stem if rest is None else rest)))
            if not NEGATION.strip(stem):
                found.append((name, bool(stem)))
    # `p_not_fraud` beside `is_fraud` names no class, yet is the probability of 0.
    topic = [word for word in words(label) if word not in ("is", "has")]
    rest = without(column.words, tuple(topic))
    if not found and rest and NEGATION.is_all(PREDICTION.strip(SCORE.strip(rest))):
        found = [(name, True) for name in classes if polarity(name)]
    return min(found, key=lambda entry: entry[1], default=None)


def vector_order(items: Floats, classes: Sequence[str], predicted: Sequence[Profile]) -> list[str]:
    """The class of each item of a vector, where the codes or the predicted classes show it."""
    size, keys = items.shape[1], {class_key(name): name for name in classes}
    if are_codes(classes, size):
        return list(classes)
    if set(keys) <= {str(i) for i in range(size)}:
        return [keys.get(str(i), str(i)) for i in range(size)]
    if predicted and (order := _predicted_order(items, classes, predicted[0])):
        return order
    is_yes_no = size == 2 and {polarity(name) for name in classes} == {True, False}
    return sorted(classes, key=lambda name: bool(polarity(name))) if is_yes_no else []
