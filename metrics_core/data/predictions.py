"""Validated rows: what a reader hands to everything else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.counting.cells import plain
from metrics_core.counting.counts import Counts
from metrics_core.counting.sorted_class import SortedClass, sort_class
from metrics_core.counting.sorting import gathered
from metrics_core.counting.sweep import StoredRows, Sweep
from metrics_core.counting.tallies import tallied
from metrics_core.counting.totals import Totals
from metrics_core.data.categories import Categories
from metrics_core.data.days import Days
from metrics_core.data.leaving_out import Cause, account_for
from metrics_core.errors import InputError
from metrics_core.parallel import each, unlocked_property
from metrics_core.provenance.about import About
from metrics_core.provenance.account import Reason
from metrics_core.provenance.options import Needs
from metrics_core.scoring.conversion import Conversion


@dataclass(frozen=True, eq=False)
class Model:
    """Another model's scores for the same rows, with NaN where it gave none."""

    scores: Floats
    about: About


@dataclass(frozen=True, eq=False)
class Predictions:
    """Two-class labels and finite scores, with whatever other columns are in use."""

    is_positive: Bools
    # float32 stays float32, because a threshold must give the same counts in that type too.
    scores: Floats
    about: About = field(default_factory=About)
    weights: Floats | None = None
    # How many identical rows each entry stands for, in a file of counts.
    repeats: Ints | None = None
    # Cost columns, by the name that was asked for. A blank is NaN until `with_costs`.
    amounts: Mapping[str, Floats] = field(default_factory=dict)
    rivals: Mapping[str, Model] = field(default_factory=dict)
    segments: Categories | None = None
    # The customer or patient whose rows stay together in a resample.
    groups: Categories | None = None
    times: NDArray[np.datetime64] | None = None
    # Today's decisions: whether each row is flagged, or for a review band its `Verdict` in int8.
    current: Bools | Ints | None = None
    # True for the rows to report on, false for the rows to choose on.
    held_out: Bools | None = None
    # Each entry's row in the table that it was read from; None when the two line up.
    source_rows: Ints | None = None
    # The file's own scores, where a fitted score has taken their place in `scores`.
    own_scores: Floats | None = None
    # In a partly labelled file, the scored rows that have no label.
    unlabelled: "Predictions | None" = None
    # The rows that were left out only for a blank cost. A threshold still flags them.
    unpriced: "Predictions | None" = None
    # Where each entry is a group of an engine's rows, `weights` and `amounts` are means. These
    # keep the spread: each group's Σw² / Σw, and its mean product of each two cost columns.
    stored: StoredRows | None = None
    typical_weights: Floats | None = None
    products: Mapping[tuple[str, str], Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.scores)

    def scored_as(self, conversion: Conversion | None) -> Self:
        """With a fitted conversion's scores, and for any other or None with the file's own."""
        is_fitted = conversion is not None and conversion.is_fitted
        if conversion == self.about.conversion or not (is_fitted or self.own_scores is not None):
            return self
        own = self.scores if self.own_scores is None else self.own_scores
        if conversion is None or not is_fitted:
            return replace(self, scores=own, own_scores=None, about=self.about.as_read)
        about = self.about.with_fit(conversion)
        scores = conversion.finish(own, self.amounts)
        return replace(self, scores=scores, own_scores=own, about=about)

    def take(self, rows: Bools | Ints) -> Self:
        """The same columns for some of the rows."""
        places: Numbers = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
        taken = self.with_each_column(lambda values: gathered(values, places))
        return replace(taken, source_rows=places) if self.source_rows is None else taken

    def with_each_column(self, changed: Callable[[Numbers], Numbers]) -> Self:
        columns: dict[str, Any] = {}
        for column in fields(self):
            if isinstance(value := getattr(self, column.name), np.ndarray):
                columns[column.name] = changed(value)
            elif isinstance(value, Categories):
                columns[column.name] = Categories(changed(value.codes), value.names)
        return replace(
            self,
            amounts={name: changed(values) for name, values in self.amounts.items()},
            products={pair: changed(values) for pair, values in self.products.items()},
            rivals={name: Model(changed(m.scores), m.about) for name, m in self.rivals.items()},
            **columns,
        )

    def source_positions(self, entries: Ints, *, descending: bool) -> Ints:
        """The source table's rows for these entries, by score. Those of weight 0 are left out."""
        entries = entries if self.mass is None else entries[self.mass[entries] > 0]
        scores = self.scores[entries]
        entries = entries[np.argsort(-scores if descending else scores, kind="stable")]
        return entries if self.source_rows is None else self.source_rows[entries]

    def without(self, causes: Sequence[Cause]) -> Self:
        """The other rows, with these entered in the account."""
        stays, about = account_for(
            self.about,
            causes,
            self.is_positive,
            repeats=self.repeats,
            origin=None if self.repeats is None else self.source_rows,
            held_out=self.held_out,
        )
        kept = self if stays is None else self.take(np.flatnonzero(stays))._without_empty_names()
        return kept.noting(account=about.account, excluded=about.excluded, warnings=about.warnings)

    def noting(self, **facts: Any) -> Self:
        """With these fields of `about` changed for every model."""
        rivals = {n: Model(m.scores, replace(m.about, **facts)) for n, m in self.rivals.items()}
        return replace(self, about=replace(self.about, **facts), rivals=rivals)

    def _without_empty_names(self) -> Self:
        """A segment or group whose rows were all left out no longer exists."""
        trimmed: dict[str, Any] = {}
        for each_field in fields(self):
            if isinstance(column := getattr(self, each_field.name), Categories):
                present = np.bincount(column.codes, minlength=len(column.names)) > 0
                codes = (np.cumsum(present, dtype=np.int32) - 1)[column.codes]
                trimmed[each_field.name] = Categories(codes, tuple(compress(column.names, present)))
        return replace(self, **trimmed)

    @cached_property
    def _blank_costs(self) -> dict[str, Bools]:
        blanks = {name: np.isnan(values) for name, values in self.amounts.items()}
        return {name: rows for name, rows in blanks.items() if rows.any()}

    def with_costs(self, needs: Needs) -> Self:
        """Without the rows that lack a cost which they need. Any other blank adds nothing."""
        if not self._blank_costs:
            return self
        causes = [
            Cause(Reason.NO_VALUE, name, self._blank_costs[name] & (self.is_positive == side))
            for name, side in needs
            if name in self._blank_costs
        ]
        filled = replace(self, amounts={n: np.nan_to_num(v) for n, v in self.amounts.items()})
        lacking = np.flatnonzero(np.any([cause.entries for cause in causes], axis=0))
        return replace(filled.without(causes), unpriced=filled.take(lacking) or None)

    def scored_by_all(self) -> Self:
        """The rows that every rival scored too."""
        causes = [Cause(Reason.NO_SCORE, n, np.isnan(m.scores)) for n, m in self.rivals.items()]
        return self.without(causes) if any(cause.entries.any() for cause in causes) else self

    def with_model(self, name: str) -> Self:
        """The rows that one of the rivals scored, with its scores."""
        rows = replace(self, rivals={name: self.rivals[name]}).scored_by_all()
        model = rows.rivals[name]

        def rescored(others: Predictions | None) -> Predictions | None:
            if others is None or name not in others.rivals:
                return None
            scores = others.rivals[name].scores
            return replace(others, scores=scores, rivals={}).take(~np.isnan(scores)) or None

        return replace(
            rows,
            scores=model.scores,
            about=model.about,
            rivals={},
            own_scores=None,
            unlabelled=rescored(self.unlabelled),
            unpriced=rescored(self.unpriced),
        )

    @cached_property
    def mass(self) -> Numbers:
        """How much each entry counts for, or None when each is one plain row."""
        if self.weights is None:
            return self.repeats
        weights = self.weights.astype(np.float64, copy=False)
        return weights if self.repeats is None else weights * self.repeats

    @cached_property
    def days(self) -> Days:
        assert self.times is not None
        return Days.of(self.times)

    @property
    def typical_weight(self) -> Numbers:
        """What turns each entry's `mass` into its sum of squared weights. None without weights."""
        return self.weights if self.typical_weights is None else self.typical_weights

    def product(self, a: str, b: str) -> Floats:
        """Of two cost columns, for each entry."""
        known = self.products.get((a, b), self.products.get((b, a)))
        return self.amounts[a] * self.amounts[b] if known is None else known

    @unlocked_property
    def sweep(self) -> Sweep:
        """The sorted scores. A row of weight zero is as if it were absent."""
        if not (len(self) if self.mass is None else self.mass.any()):
            raise InputError("There are no rows to count: none was given, or all have weight 0.")

        def sort(positive: bool) -> SortedClass:
            member = self.is_positive if positive else ~self.is_positive
            return sort_class(
                self.scores,
                member if self.mass is None else member & (self.mass > 0),
                lower_is_positive=self.about.lower_is_positive,
                weights=self.weights,
                repeats=self.repeats,
                amounts=self.amounts,
                unseen=self.about.unseen[0 if positive else 1],
            )

        positive, negative = each(sort, [True, False], len(self))
        again = self._sweep_with_costs if self._blank_costs else None
        return Sweep(positive, negative, self.about, self.scores.dtype.type, with_costs=again)

    @cached_property
    def segment_sweeps(self) -> dict[int, Sweep | None]:
        """By code, those that `sweeps_by` has made, so that another goal sorts nothing."""
        return {}

    def _sweep_with_costs(self, needs: Needs) -> Sweep:
        return self.with_costs(needs).sweep

    def cells(self, flagged: Bools, codes: Ints | None, piece: slice) -> Numbers:
        """For a piece of the rows, each one's place in a table of TP, FP, FN and TN by code."""
        cell = 2 * (~flagged[piece]).view(np.uint8) + (~self.is_positive[piece]).view(np.uint8)
        return cell if codes is None else np.multiply(codes[piece], 4, dtype=np.intp) + cell

    def totals(self, flagged: Bools, by: Categories | None = None) -> Totals:
        """The totals of any decisions on these rows; with `by`, as arrays with one per name."""

        cell_of = partial(self.cells, flagged, None if by is None else by.codes)

        def as_counts(sums: Numbers, unseen: tuple[float, float]) -> Counts:
            tp, fp, fn, tn = (plain(s) for s in (sums if by is None else sums.reshape(-1, 4).T))
            return Counts(tp, fp, fn + unseen[0], tn + unseen[1])

        mass, length = self.mass, 4 if by is None else 4 * len(by.names)
        columns = [values if mass is None else values * mass for values in self.amounts.values()]
        rows, *sums = tallied(cell_of, len(self), length, mass, *columns)
        missed, cleared = self.about.unseen
        unknown = (np.nan if missed else 0, cleared)
        # Known misses belong to no segment.
        counts = as_counts(rows, self.about.unseen if by is None else unknown)
        if not self.about.has_labels:
            return Totals(counts.without_labels(), counts.positives, counts.negatives)
        amounts = {n: as_counts(own, unknown) for n, own in zip(self.amounts, sums, strict=True)}
        return Totals(counts, counts.positives, counts.negatives, amounts)


@dataclass(frozen=True, eq=False)
class ClassPredictions:
    """Any number of classes, with a probability for each or with predicted labels only."""

    # Every class seen in the truth, the predictions or the probability columns.
    classes: tuple[str, ...]
    truth: Ints
    predicted: Ints
    about: About = field(default_factory=About)
    # One row per case, and a column for each of the first classes. Any others were given none.
    probabilities: Floats | None = None
    weights: Floats | None = None
    # The file's column for each class, and how its probability was made from it.
    sources: Mapping[str, tuple[str, Conversion | None]] = field(default_factory=dict)
    # How sure the model was of each prediction, in a file that has no probability for each class.
    confidence: Floats | None = None

    @property
    def has_confidence(self) -> bool:
        return self.probabilities is not None or self.confidence is not None

    def __len__(self) -> int:
        return len(self.truth)
