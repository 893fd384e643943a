"""A profile of each column from the first rows. It is used only to propose a reading."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Floats
from metrics_core.data.class_names import class_key
from metrics_core.reading.cells import buffers, keyed, numerals, vectors
from metrics_core.reading.cells.words import IDENTIFIER
from metrics_core.text.words import Vocabulary, Words, words

_MOST_CLASSES_COUNTED = 12


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    words: Words
    text: pa.Array
    # How many different cells there are, and the rows of each class where they are few.
    distinct: int
    classes: Mapping[str, int]
    # NaN where missing. None unless most cells are numbers; two-dimensional for vectors.
    numbers: Floats | None
    vectors: Floats | None
    percent: bool
    # The decimal mark that its own cells show.
    mark: str | None
    # The first cell that is not missing, and the classes of the vectors where the cells name them.
    first: str
    keys: tuple[str, ...]

    def mentions(self, *vocabularies: Vocabulary) -> bool:
        """Whether the column's name has a word from any of them."""
        return any(each.is_in(self.words) for each in vocabularies)

    @cached_property
    def present(self) -> Floats:
        values = self.numbers if self.vectors is None else self.vectors
        return np.empty(0) if values is None else values[np.isfinite(values)]

    @cached_property
    def is_fractional(self) -> bool:
        return bool((self.present % 1 != 0).any())

    @cached_property
    def is_probability(self) -> bool:
        return self.is_fractional and bool(((self.present >= 0) & (self.present <= 1)).all())

    @cached_property
    def is_identifier(self) -> bool:
        """Named as an id, or a row number under no name."""
        if self.is_fractional:
            return False
        if IDENTIFIER.is_in(self.words[-1:] + self.words[:1]) or IDENTIFIER.is_in(self.words[-2:]):
            return True
        is_nameless = self.name in ("column 1", "X", "...1", "_c0", "row", "Row", "#")
        return is_nameless and self.distinct == len(self.text) > 2


@dataclass(frozen=True, eq=False)
class Sample:
    profiles: Mapping[str, Profile]
    # The decimal mark that the file's text shows, if it shows one.
    mark: str | None

    def thousands_points(self, decimal: str | None) -> frozenset[str]:
        """The columns in which 1.234 is a thousand, and no number has three decimals instead."""
        return frozenset(
            name
            for name, own in self.profiles.items()
            if own.numbers is not None and not own.is_probability
            if (own.mark or decimal or self.mark) == ","
            if "." in (cells := "\n".join(own.text.to_pylist())) or not re.search(r",\d{3}", cells)
        )


def describe(rows: pa.Table) -> Sample:
    names, height = rows.column_names, len(rows)
    # All the cells go through each pattern at once, since compiling it costs more than a column.
    cells = [buffers.to_text(buffers.whole(column)) for column in rows.columns]
    text = pc.utf8_trim_whitespace(pa.concat_arrays(cells))
    scanned = numerals.scan(text)
    scans = [scanned.part(i * height, (i + 1) * height) for i in range(len(names))]
    is_typed = [buffers.holds_numbers(kind) for kind in rows.schema.types]
    mark = numerals.shared_mark(s for s, typed in zip(scans, is_typed, strict=True) if not typed)
    marks = [scan.mark or mark or "." for scan in scans]
    numbers = {each: scanned.values(each).reshape(-1, height) for each in set(marks)}
    profiles = {
        name: _profile(name, text.slice(i * height, height), scans[i], numbers[marks[i]][i])
        for i, name in enumerate(names)
    }
    return Sample(profiles, mark)


def _profile(name: str, text: pa.Array, scanned: numerals.Numerals, numbers: Floats) -> Profile:
    present = text.filter(buffers.from_numpy(~scanned.missing))
    counted = pc.value_counts(present)
    classes: Counter[str] = Counter()
    for entry in counted.to_pylist() if len(counted) <= _MOST_CLASSES_COUNTED else ():
        classes[class_key(entry["values"])] += entry["counts"]
    is_numeric = scanned.numeric.sum() * 2 >= len(present) > 0
    first = present[0].as_py() if len(present) else ""
    keys: tuple[str, ...] = ()
    items = None
    if not is_numeric and keyed.is_keyed(first):
        keys, items = keyed.parse(text.to_pylist())
    elif not is_numeric and vectors.is_vector(first):
        items = vectors.parse(text)[0]
    return Profile(
        name=name,
        words=words(name),
        text=text,
        distinct=len(classes) or len(counted),
        classes=classes,
        numbers=numbers if is_numeric else None,
        vectors=items,
        percent=bool(is_numeric and pc.any(pc.match_substring(present, "%")).as_py()),
        mark=scanned.mark,
        first=first,
        keys=keys,
    )
