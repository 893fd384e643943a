"""Labels and scores in two files, or several models in several files, joined on an id."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Ints
from metrics_core.data.class_names import class_key
from metrics_core.errors import InputError, NeedsChoice, quoted
from metrics_core.language import joined, msg
from metrics_core.provenance.about import Notice
from metrics_core.reading.cells import buffers
from metrics_core.reading.cells.words import ROW_NUMBER, SCORE
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.formats.layout import distinct_names
from metrics_core.reading.formats.sources import Batches, InMemory, Source
from metrics_core.reading.roles.proposing import EVIDENT, says_prediction, score_rank
from metrics_core.text.words import fold


@dataclass(frozen=True, eq=False)
class _Part:
    """A file, its id column, its row for each joined row, and its rows with no partner."""

    table: Table
    key: str
    rows: Ints
    unmatched: Ints

    def cells(self, columns: Sequence[str]) -> pa.Table:
        whole = pa.Table.from_batches(self.table.batches(columns))
        return whole.take(buffers.from_numpy(self.rows))

    def values(self, column: str) -> pa.Array:
        coded = self.table.coded(column)
        values = coded.values
        if len(values) <= 1_000:
            values = buffers.from_strings([class_key(value) for value in values.to_pylist()])
        return values.cast(pa.large_string()).take(buffers.from_numpy(coded.codes[self.rows]))


class _Joined(Source):
    """Reads a column from its own file when it is first used."""

    def __init__(self, parts: Sequence[_Part], origins: dict[str, tuple[_Part, str]]) -> None:
        self._parts, self._origins = parts, origins
        self.columns = self.header = tuple(origins)

    def batches(self, names: Sequence[str]) -> Batches:
        origins = [self._origins[name] for name in names]
        read = {
            part: part.cells(columns)
            for part in self._parts
            if (columns := [column for owner, column in origins if owner is part])
        }
        cells = pa.table([read[part][column] for part, column in origins], names=list(names))
        return InMemory(cells).batches(names)

    def unjoined(self, column: str) -> Mapping[str, int]:
        part, own = self._origins[column]
        if not len(part.unmatched):
            return {}
        coded = part.table.coded(own)
        counts = np.bincount(coded.codes[part.unmatched]).tolist()
        return dict(zip(coded.values.to_pylist(), counts, strict=False))

    def place(self, row: int) -> str:
        return " or ".join(f"{p.table.place(p.rows[row])} of {p.table.name}" for p in self._parts)


def sheet_of_each(sheet: str | None, files: int) -> list[str | None]:
    """One name serves every file. `Labels/Scores` gives each its own: no sheet has a slash."""
    names = [name or None for name in str(sheet or "").split("/")]
    return names if len(names) == files else [names[0] if len(names) == 1 else None] * files


def join_tables(tables: Sequence[Table], on: str | None = None) -> Table:
    """One row for each id that every file holds, in the order of the first file."""
    if not tables:
        raise InputError("There is no file to read. Give at least one.")
    if len(tables) == 1:
        return tables[0]
    keys = _propose_keys(tables) if on is None else [table.find(on) for table in tables]
    parts, warnings, skipped = _match(tables, keys)
    digests = [table.sha256 or "" for table in tables]
    digest = hashlib.sha256("".join(digests).encode()).hexdigest() if all(digests) else None
    notes = [msg("{name}: {note}", name=t.name, note=note) for t in tables for note in t.notes]
    source = _Joined(parts, _name_columns(parts))
    # If any file is separated by semicolons, its decimal mark may be a comma.
    separator = ";" if any(table.separator == ";" for table in tables) else ","
    sheets = [table.opened_with.get("sheet", "") for table in tables]
    return Table(
        source,
        " + ".join(table.name for table in tables),
        sha256=lambda: digest,
        size=sum(table.size for table in tables),
        separator=separator,
        notes=(*notes, msg('The files were joined on "{keys}".', keys=keys[0])),
        warnings=warnings,
        skipped=sum((Counter(table.skipped) for table in tables), skipped),
        progress=tables[0].progress,
        files=tuple(file for table in tables for file in table.files),
        opened_with={"sheet": "/".join(sheets) if len(set(sheets)) > 1 else sheets[0], "id": on},
    )


def _propose_keys(tables: Sequence[Table]) -> list[str]:
    folded = [{fold(name) for name in table.columns} for table in tables]
    shared = [name for name in tables[0].columns if all(fold(name) in names for names in folded)]
    profiles = [p for name in shared if not (p := tables[0].profile(name)).is_fractional]
    unique = [p for p in profiles if p.distinct > 0.9 * len(p.text) and not p.mentions(SCORE)]
    other_ids = [p for p in profiles if p in unique or (p.numbers is None and not p.classes)]
    # Equal row numbers do not mean the same case.
    usable = [p for p in profiles if not _is_row_number(tables, p.name, other_ids)]
    named = [p for p in usable if p.is_identifier]
    best = [p for p in named or usable if p in unique] or named
    if len(best) == 1:
        return [table.find(best[0].name) for table in tables]
    if profiles:
        candidates = [p.name for p in best or profiles]
        question = "Which column identifies a row in every file?"
        if not usable:
            question = (
                "The files share only a row number, which pairs the right cases only if both are "
                "in the same order. Otherwise give their id one name. Join on the row number?"
            )
        raise NeedsChoice(question, "id", candidates)
    listed = "; ".join(f"{table.name} has {quoted(table.columns, 6)}" for table in tables)
    raise InputError(
        f"The files share no id column: {listed}. Give the id one name in all of them."
    )


def _is_row_number(tables: Sequence[Table], key: str, other_ids: Sequence[Profile]) -> bool:
    """Whether `key` only numbers the rows: by its name, or because other ids disagree."""
    keys = [table.profile(table.find(key)) for table in tables]
    counts_up = [k.numbers is not None and (np.diff(k.numbers) == 1).all() for k in keys]
    if key.startswith("column ") or (all(counts_up) and ROW_NUMBER.fullmatch(fold(key))):
        return True
    for other in other_ids if any(counts_up) and keys[0].distinct > 2 else ():
        first = dict(zip(keys[0].text.to_pylist(), other.text.to_pylist(), strict=True))
        for table, own in zip(tables[1:], keys[1:], strict=True):
            column = table.find(other.name)
            pairs = zip(own.text.to_pylist(), table.profile(column).text.to_pylist(), strict=True)
            agree = [first[number] == case for number, case in pairs if number in first]
            if sum(agree) < 0.9 * len(agree):
                # Each file's own timestamps disagree too, but are not found in the other file.
                found = pc.is_in(other.text, table.coded(column).values)
                if buffers.to_bools(found).mean() > 0.1:
                    return True
    return False


def _match(
    tables: Sequence[Table], keys: Sequence[str]
) -> tuple[list[_Part], tuple[Notice, ...], Counter[str]]:
    coded = [table.coded(key) for table, key in zip(tables, keys, strict=True)]
    # A column of whole numbers with a gap is written as 17.0.
    written = pa.concat_arrays([column.values for column in coded])
    ids = pc.replace_substring_regex(written, r"^(\d+)\.0$", r"\1").dictionary_encode()
    starts = np.cumsum([0, *(len(column.values) for column in coded)])
    places = buffers.to_numpy(ids.indices)
    codes = [places[start:][column.codes] for start, column in zip(starts, coded, strict=False)]
    counts = [np.bincount(column, minlength=len(ids.dictionary)) for column in codes]
    is_real = buffers.matches(ids.dictionary, ".")
    shared = np.logical_and.reduce([is_real, *(count > 0 for count in counts)])
    firsts, usable = [], shared.copy()
    for table, column in zip(tables, codes, strict=True):
        first = np.zeros(len(shared), np.int64)
        first[column[::-1]] = np.arange(len(column))[::-1]
        usable[column[_conflicting_duplicates(table, first[column])]] = False
        firsts.append(first)
    if not usable.any():
        raise InputError(
            f'No id in "{keys[0]}" picks out one row of every file. Check that the files hold the '
            "same cases and write their ids the same way, leading zeros included."
        )
    order = np.flatnonzero(usable)[np.argsort(firsts[0][usable])]
    unmatched_rows = [int(count[~shared].sum()) for count in counts]
    extra = sum(int(count[shared].sum()) - len(order) for count in counts)
    unmatched = _tally(tables, unmatched_rows)
    repeated = _tally(tables, [int((count[shared] - 1).sum()) for count in counts])
    warnings = []
    if unmatched:
        message = msg(
            "Left out the rows whose id is not in every file: {unmatched}. Check that the "
            "files cover the same cases.",
            unmatched=unmatched,
        )
        warnings.append(Notice("unmatched_ids", message))
    if repeated:
        message = msg(
            "Some rows repeat an id: {repeated}. Exact copies count once, and the ids "
            "whose rows differ ({sum:,}) were left out. Give each case its own id.",
            repeated=repeated,
            sum=(shared & ~usable).sum(),
        )
        warnings.append(Notice("repeated_ids", message))
    parts = [
        _Part(table, key, first[order], np.flatnonzero(~shared[column]))
        for table, key, first, column in zip(tables, keys, firsts, codes, strict=True)
    ]
    return parts, tuple(warnings), Counter(unmatched=sum(unmatched_rows), repeated_id=extra)


def _conflicting_duplicates(table: Table, firsts: Ints) -> Ints:
    """The rows that differ from the first row with their id. Choosing one would be a guess."""
    later = np.flatnonzero(firsts != np.arange(len(firsts)))
    cells = table.take(np.concatenate([later, firsts[later]]))
    differ = np.zeros(len(later), np.bool_)
    for column in cells.columns if len(later) else ():
        text = buffers.to_text(buffers.whole(column))
        differ |= buffers.to_bools(pc.not_equal(text[: len(later)], text[len(later) :]))
    return later[differ]


def _tally(tables: Sequence[Table], counts: Sequence[int]) -> str:
    sizes = [(table.name, n) for table, n in zip(tables, counts, strict=True) if n]
    return joined((msg("{n:,} in {name}", n=n, name=name) for name, n in sizes), ", ")


def _name_columns(parts: Sequence[_Part]) -> dict[str, tuple[_Part, str]]:
    """A column that the files agree on appears once; others of one name get their file's name."""
    alike: dict[str, list[tuple[_Part, str]]] = {}
    for part in parts:
        for column in part.table.columns:
            if column != part.key or part is parts[0]:
                alike.setdefault(fold(column), []).append((part, column))
    stems = [PurePath(part.table.name).name.split(".")[0] for part in parts]
    if len(set(stems)) < len(stems):
        stems = [f"file {number}" for number in range(1, len(parts) + 1)]
    names = []
    for same in alike.values():
        (part, column), *others = same
        profile = part.table.profile(column)
        is_model = score_rank(profile) == EVIDENT or says_prediction(profile)
        if not is_model and all(part.values(column).equals(p.values(c)) for p, c in others):
            del same[1:]
        # If only one of them is a score it keeps its name, so that a saved rule finds it.
        scores = [p for p, c in same if len(same) == 1 or p.table.profile(c).is_fractional]
        names += [c if scores == [p] else f"{c} ({stems[parts.index(p)]})" for p, c in same]
    return dict(zip(distinct_names(names), chain(*alike.values()), strict=True))
