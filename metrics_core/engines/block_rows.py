"""A block as `Predictions`, read in the way that was settled for the whole dataset."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Bools, Floats
from metrics_core.data.leaving_out import Cause
from metrics_core.data.predictions import Predictions
from metrics_core.engines.blocks import Block
from metrics_core.engines.buckets import Buckets
from metrics_core.engines.engine import Selection
from metrics_core.engines.values import Values
from metrics_core.options.declaring import Content
from metrics_core.provenance.about import About
from metrics_core.provenance.account import Reason
from metrics_core.provenance.options import Needs, ReadOptions
from metrics_core.reading import Table, read_categories
from metrics_core.reading.assembly.role_columns import read_role
from metrics_core.reading.columns.classes import read_classes
from metrics_core.reading.columns.dates import parse_date, read_times
from metrics_core.reading.columns.values import read_numbers
from metrics_core.reading.roles.scores import read_scores
from metrics_core.scoring.conversion import PLAIN


class BlockRows(NamedTuple):
    """Every row of a block, and why some are left out, first reason first."""

    block: Block
    rows: Predictions
    causes: list[Cause]
    # The rows with a label and every number that they need, and those that lack only a label.
    used: Bools
    unlabelled: Bools


@dataclass(frozen=True, eq=False)
class BlockReader:
    about: About
    options: ReadOptions
    # Each cost column in the dataset, by the name that was asked for.
    amounts: dict[str, str]
    # For each cost column, the classes that need it: true for the positives.
    needs: Needs
    labels: Values | None
    splits: Values | None

    def columns(self, whole: Table, *, segments: bool = False, times: bool = False) -> list[str]:
        about = self.about
        names = [
            *(about.score, about.label, about.weight, about.split, *self.amounts.values()),
            *(about.conversion or PLAIN).class_columns,
            about.segment if segments else None,
            about.time if times or self.options.split_date is not None else None,
        ]
        return list(dict.fromkeys(whole.find(name) for name in names if name))

    def scores(self, block: Block, selection: Selection) -> Floats:
        own = read_scores(
            block, self.about.score, self.about.conversion, decimal=self.options.decimal
        )
        if selection.fitted is None:
            return own
        amounts = {name: np.nan_to_num(values) for name, values in self._amounts(block).items()}
        return selection.fitted.finish(own, amounts)

    def read(
        self, block: Block, selection: Selection, buckets: Buckets | None = None
    ) -> BlockRows | None:
        """With `buckets`, rows that cannot fall in them are skipped. None if that leaves none."""
        about, scores = self.about.with_fit(selection.fitted), self.scores(block, selection)
        if buckets is not None and buckets.skips:
            if not len(kept := np.flatnonzero(buckets.may_hold(scores, about.lower_is_positive))):
                return None
            block, scores = block.only(kept), scores[kept]
        is_positive, causes = self._classes(block)
        causes.append(Cause(Reason.NO_SCORE, about.score, np.isnan(scores)))
        weights = held_out = None
        if about.weight is not None:
            weights = np.asarray(
                read_role(block, Content.WEIGHTS, about.weight, self.options).values
            )
            causes.append(Cause(Reason.NO_VALUE, about.weight, np.isnan(weights)))
        if self.splits is not None:
            held_out, unused = self.splits.rows_with(block, *self._split)
            causes.insert(0, Cause(Reason.NEITHER_SIDE, about.split, unused))
        elif about.time is not None and self.options.split_date is not None:
            times = read_times(block, about.time, self.options.date_order)
            held_out = times >= parse_date(self.options.split_date, self.options.date_order)
            causes.append(Cause(Reason.NO_VALUE, about.time, np.isnat(times)))
        if weights is not None:
            causes.append(Cause(Reason.ZERO_WEIGHT, None, weights == 0))
        causes = [cause for cause in causes if cause.entries.any()]
        nobody = np.zeros_like(is_positive)
        others = [cause.entries for cause in causes if cause.reason is not Reason.NO_LABEL]
        lacking = next((c.entries for c in causes if c.reason is Reason.NO_LABEL), nobody)
        unlabelled = reduce(np.greater, others, lacking)
        amounts = self._amounts(block)
        for name, side in self.needs:
            blank = np.isnan(amounts[name]) & (is_positive == side)
            causes.append(Cause(Reason.NO_VALUE, name, blank))
        used = reduce(np.greater, [cause.entries for cause in causes], ~nobody)
        amounts = {name: np.nan_to_num(values) for name, values in amounts.items()}
        rows = Predictions(is_positive, scores, about, weights, None, amounts, held_out=held_out)
        return BlockRows(block, rows, causes, used, unlabelled)

    def selected(self, read: BlockRows, selection: Selection, *, unlabelled: bool = False) -> Bools:
        """With `unlabelled`, also those that lack only a label."""
        wanted = read.used | read.unlabelled if unlabelled or selection.every_scored else read.used
        if selection.held_out is not None:
            wanted = wanted & (read.rows.held_out == selection.held_out)
        if selection.segments is not None:
            segments = read_categories(read.block, self.about.segment or "")
            is_named = np.array([name in selection.segments for name in segments.names])
            wanted = wanted & is_named.take(segments.codes)
        return wanted

    def _amounts(self, block: Block) -> dict[str, Floats]:
        return {
            name: read_numbers(block, column, self.options.decimal).astype(np.float64, copy=False)
            for name, column in self.amounts.items()
        }

    def _classes(self, block: Block) -> tuple[Bools, list[Cause]]:
        if self.labels is None:
            return np.zeros(len(block.cells), np.bool_), []
        positive, other, missing = self.labels.rows_with(block, *self.sides)
        label = self.about.label
        return positive, [
            Cause(Reason.OTHER_LABEL, label, other),
            Cause(Reason.NO_LABEL, label, missing),
        ]

    @cached_property
    def sides(self) -> tuple[Bools, Bools, Bools]:
        """The label's values that are positive, that the user set aside, and that are missing."""
        assert self.labels is not None
        classes = read_classes(self.labels.table, self.labels.column)
        positive, missing = classes.rows_of(self.about.positive), classes.codes < 0
        other = np.zeros_like(missing)
        if self.options.negative is not None:
            other = ~(positive | missing | classes.rows_of(self.about.negative))
        return positive, other, missing

    @cached_property
    def _split(self) -> tuple[Bools, Bools]:
        """The split column's values that are held out, and those that are on neither side."""
        assert self.splits is not None
        split = read_role(self.splits.table, Content.SPLIT, self.splits.column, self.options)
        return np.asarray(split.values), np.asarray(split.left_out)
