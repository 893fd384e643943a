"""A score that is one of several numbers in a cell: which one it is."""

import numpy as np

from metrics_core.arrays import Floats
from metrics_core.data.class_names import class_key
from metrics_core.errors import InputError, NeedsChoice, quoted
from metrics_core.reading.cells import keyed
from metrics_core.reading.cells.words import CLASS_LIST, INDEXED, LABEL
from metrics_core.reading.columns.classes import find_class, read_classes, renaming
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.values import read_vectors
from metrics_core.reading.roles.families import are_codes, vector_order
from metrics_core.reading.roles.task import Task
from metrics_core.scoring.conversion import Conversion
from metrics_core.scoring.lists import ByClass, Difference, Item


def _are_logits(vector: Profile) -> bool:
    """Several numbers that are not probabilities, so that each means little without the others."""
    items, present = vector.vectors, vector.present
    if items is None or items.shape[1] == 1 or not present.size:
        return False
    totals = items.sum(axis=1)
    is_percent = np.allclose(totals[np.isfinite(totals)], 100, atol=3)
    return bool(present.min() < 0 or (present.max() > 1 and not is_percent))


def item_at(vector: Profile, index: int) -> Conversion:
    if vector.keys:
        raise InputError(f'Column "{vector.name}" names its classes. Leave out [{index}].')
    is_pair = vector.vectors is not None and vector.vectors.shape[1] == 2
    return Difference(index=index) if is_pair and _are_logits(vector) else Item(index=index)


def _class_list(task: Task, vector: Profile, items: Floats) -> tuple[Profile | None, list[str]]:
    """The column that lists the classes of a vector's items, if any, and the first row's list."""
    is_ranked = not (np.diff(items, axis=1) > 0).any()
    for other in task.table.sample.profiles.values():
        names = keyed.listed(other.first) if other is not vector else []
        if len(set(names)) != items.shape[1] or len(names) < 2:
            continue
        # Lists of 0 and 1 that change from row to row may be the label, one-hot encoded.
        is_order = other.vectors is None or other.distinct == 1 or is_ranked
        is_known = all(find_class(name, names) for name in task.labels.names)
        if is_order and (is_known or other.mentions(CLASS_LIST)):
            return other, names
    return None, list(vector.keys)


def _coded_order(task: Task, column: str, items: Floats, predicted: list[Profile]) -> list[str]:
    """The class of each item. Spark codes classes by frequency, so "Yes" need not be item 1."""
    table, labels, size = task.table, task.labels, items.shape[1]
    order = vector_order(items, labels.names, predicted)
    if all(class_key(name).lstrip("-").isdigit() for name in labels.names):
        return order
    for other in table.sample.profiles.values():
        is_coded = other.classes and other.classes.keys() <= {str(i) for i in range(size)}
        if is_coded and other.mentions(LABEL, INDEXED):
            codes = read_classes(table, other.name)
            if are_codes(codes.names, size) and (names := renaming(codes, labels)):
                return list(names.values())
    if len(order) == 2 and not (predicted and predicted[0].numbers is None):
        # "Yes" is second only by convention, so that item must be higher for its rows.
        item = read_vectors(table, column)[:, 1]
        return order if np.nansum(item[labels.rows_of(order[1])] - np.nanmean(item)) >= 0 else []
    return order


def class_items(task: Task, vector: Profile, predicted: list[Profile]) -> dict[str, Conversion]:
    """Each class's item. Empty where the file does not show which item is for which class."""
    items, labels = vector.vectors, task.labels
    assert items is not None
    if _are_logits(vector) and items.shape[1] > 2:
        raise InputError(
            f'The lists in "{vector.name}" are not probabilities. Export probabilities (the '
            f"softmax of logits), or take one item as it is with --score '{vector.name}[0]' and "
            "--positive."
        )
    listing, names = _class_list(task, vector, items)
    if not names:
        order = _coded_order(task, vector.name, items, predicted)
        return {name: item_at(vector, index) for index, name in enumerate(order)}
    own = {find_class(name, names): name for name in labels.names}
    if None in own and listing and listing.distinct == 1:
        return {}
    if None in own:
        raise InputError(
            f'The scores in "{vector.name}" are for {quoted(names)}, but the labels are '
            f"{quoted(labels.names)}. Write the classes the same way in both."
        )
    if listing and _are_logits(vector):
        if listing.distinct > 1:
            raise InputError(f'The lists in "{vector.name}" are not probabilities. Export those.')
        return {own.get(name, name): item_at(vector, i) for i, name in enumerate(names)}
    column = listing.name if listing else None
    return {own.get(n, n): ByClass(positive=n, classes=column) for n in names}


def positive_item(task: Task, vector: Profile, size: int) -> Conversion:
    if size == 1:
        return item_at(vector, 0)
    items = class_items(task, vector, task.predicted_columns())
    if (found := find_class(task.positive, list(items))) is not None:
        return items[found]
    raise NeedsChoice(
        f'Which item of the lists in "{vector.name}", counted from 0, is for "{task.positive}"?',
        "score",
        [f"{vector.name}[{index}]" for index in range(size)],
    )
