"""Data to decide on: the rows themselves, or only their sweep."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, TypeVar, cast

import numpy as np

from metrics_core.arrays import Bools
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.sweep import Sweep
from metrics_core.counting.tallies import Grouping
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import ClassPredictions, Predictions
from metrics_core.errors import InputError
from metrics_core.parallel import each
from metrics_core.scoring.conversion import Conversion

Data = Sweep | Predictions


def refuse_unread(data: object) -> None:
    """For a frame, an array or a path that is given where data that have been read belong."""
    if isinstance(data, ClassPredictions):
        raise InputError(
            "A threshold needs two classes and a score. Set one class against the rest with "
            "mc.one_vs_rest(data, name)."
        )
    if not isinstance(data, Sweep | Predictions):
        raise InputError(
            f"This needs labels and scores that have been read, not a {type(data).__name__}. Pass "
            'mc.read(frame_or_path, label="...", score="...") or mc.from_arrays(y_true, y_score).'
        )


def sweep_of(data: Data) -> Sweep:
    refuse_unread(data)
    return data if isinstance(data, Sweep) else data.sweep


D = TypeVar("D", bound=Data | None)


def scored_as(data: D, conversion: Conversion | None) -> D:
    """`Predictions.scored_as`. A sweep needs an engine that has its rows to score them again."""
    if isinstance(data, Predictions):
        return cast(D, data.scored_as(conversion))
    pair = (conversion, conversion if data is None else sweep_of(data).about.conversion)
    if pair[0] != pair[1] and any(each and each.is_fitted for each in pair):
        if isinstance(data, Sweep) and data.stored is not None:
            fitted = conversion if conversion and conversion.is_fitted else None
            return cast(D, data.stored.scored_as(fitted))
        refuse_conflicts({Feature.BY_VALUE, Feature.NO_ROWS})
    return data


def size_of(sweep: Sweep) -> float:
    """The rows, or their total weight."""
    return float(sweep.everything.counts.flagged)


def split_holdout(data: Data, holdout: Data | None) -> tuple[Data, Data | None]:
    if (sides := _sides(data)) is None:
        return data, holdout
    if holdout is not None:
        raise InputError("Give one holdout: a second file, a split column or a date.")
    choosing, held = sides
    if not (choosing and held):
        side = "to choose on" if held else "held out"
        raise InputError(f"The split leaves no rows {side}. Check the split column or the date.")
    return choosing, held


def _sides(data: Data) -> tuple[Data | None, Data | None] | None:
    if isinstance(data, Sweep):
        return data.stored.split() if data.stored else None
    if not isinstance(data, Predictions) or data.held_out is None:
        return None
    marked, whole = data.held_out, replace(data, held_out=None)
    return whole.take(~marked), whole.take(marked).noting(is_held_out=True)


def needed_rows(data: Data, what: str) -> Predictions:
    refuse_unread(data)
    if not isinstance(data, Predictions):
        raise InputError(f"{what} needs the rows, not only their sweep.")
    return data


def has_column(data: Data | None, role: Literal["segment", "time"]) -> bool:
    """Whether the rows can be broken down by segment, or by date."""
    if isinstance(data, Predictions):
        return (data.segments if role == "segment" else data.times) is not None
    return data is not None and data.stored is not None and bool(getattr(data.about, role))


def sweeps_by(
    rows: Predictions, by: Categories, wanted: Bools | None = None
) -> Iterator[tuple[str, Sweep]]:
    """The sweep of each name that has rows, or of the `wanted` ones only."""
    codes = range(len(by.names)) if wanted is None else np.flatnonzero(wanted).tolist()
    if (stored := rows.stored) is not None and rows.segments is not None:
        names = np.array(rows.segments.names, object)[rows.segments.codes]
        parts = ((by.names[code], {*names[by.codes == code]}) for code in codes)
        return ((name, s) for name, own in parts if own and (s := stored.in_segments(own)))
    known = rows.segment_sweeps if by is rows.segments else {}
    if new := [code for code in codes if code not in known]:
        known.update(zip(new, _sweeps(rows, by, new), strict=True))
    return ((by.names[code], own) for code in codes if (own := known[code]))


def _sweeps(rows: Predictions, by: Categories, codes: list[int]) -> list[Sweep | None]:
    counted = Predictions(
        rows.is_positive, rows.scores, rows.about, rows.weights, rows.repeats, rows.amounts
    )
    grouping = Grouping.of(by.codes, len(by.names))
    together = counted.with_each_column(grouping.arranged)

    def sweep(code: int) -> Sweep | None:
        own = together.with_each_column(lambda values: values[grouping.parts[code]])
        return own.sweep if len(own) and (own.mass is None or own.mass.any()) else None

    return each(sweep, codes, len(rows) // len(codes))
