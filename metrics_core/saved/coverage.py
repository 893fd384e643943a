"""What the labelled rows of a later file can say about all of it."""

from enum import Enum

import numpy as np

from metrics_core.arrays import Bools
from metrics_core.counting.metric_definition import Metric
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import Data, sweep_of
from metrics_core.data.scored import unlabelled_rows
from metrics_core.language import msg
from metrics_core.rules.rule import Rule, rows_under
from metrics_core.rules.verdicts import is_handled
from metrics_core.saved.changes import Sampled, compare_shares

# Recall is hardly biased if flagged rows and the rest are labelled at rates within this ratio.
_EVEN = 0.8


class Coverage(Enum):
    """Each value says why some figures are unknown."""

    WHOLE = ""
    PART = msg("Figures that need labels are from the labelled rows only.")
    NONE = msg("This file has no labels, so it cannot tell whether the right cases are flagged.")
    ONE_CLASS = msg(
        "The labels so far are all of one class, so they cannot tell whether the right cases are "
        "flagged."
    )
    TOP = msg(
        "Only some of the most suspect cases have a label, so the labels flatter the rule, and "
        "figures that need them are left out."
    )
    UNEVEN = msg(
        "Flagged cases and the others are not labelled equally often, so figures that need both "
        "are left out. Label a random sample of all cases."
    )

    def can_measure(self, metric: Metric) -> bool:
        """Whether the labelled rows give a fair figure for a metric that needs labels."""
        if self is Coverage.UNEVEN:
            return metric.unit == "share" and not (metric.uses("fn") or metric.uses("tn"))
        return self.is_fair

    @property
    def is_fair(self) -> bool:
        return self in (Coverage.WHOLE, Coverage.PART)


def coverage_of(data: Data, rule: Rule) -> Coverage:
    if not data.about.has_labels:
        return Coverage.NONE
    sweep = sweep_of(data)
    if data.stored is not None and data.stored.unlabelled:
        data = rows_under(data, "A check", rule, by_day=True)
    if not isinstance(data, Predictions) or (waiting := unlabelled_rows(data)) is None:
        return Coverage.WHOLE
    if sweep.absent_class is not None:
        return Coverage.ONE_CLASS
    flagged, pending = (is_handled(rule.verdicts(rows)) for rows in (data, waiting))
    if data.about.alert_log:
        if waiting.about.alert_log:
            return Coverage.PART
        return Coverage.TOP if pending.any() else Coverage.UNEVEN
    among = _in_labelled_period(waiting, data)
    rates = []
    for side in (True, False):
        labelled, lacking = (
            _cases(data, flagged == side),
            _cases(waiting, among & (pending == side)),
        )
        rates.append(Sampled(labelled / max(labelled + lacking, 1), labelled + lacking))
    low, high = sorted(rate.share for rate in rates)
    is_uneven = low < _EVEN * high and compare_shares(*rates).is_real
    return Coverage.UNEVEN if is_uneven else Coverage.PART


def _cases(rows: Predictions, entries: Bools) -> int:
    return int(np.count_nonzero(entries) if rows.repeats is None else rows.repeats @ entries)


def _in_labelled_period(waiting: Predictions, labelled: Predictions) -> Bools:
    """Those on a day that has labels, or with no dates those between labelled rows of the file.

    The rest are a period that has no labels yet, which does not bias the labelled ones.
    """
    if waiting.times is not None and labelled.times is not None:
        own, theirs = waiting.days, labelled.days
        has_undated = np.any(theirs.of_row == len(theirs.dates))
        return np.append(np.isin(own.dates, theirs.dates), has_undated)[own.of_row]
    if waiting.source_rows is None or labelled.source_rows is None:
        # A frame in an engine has no order.
        return np.ones(len(waiting), np.bool_)
    first, last = labelled.source_rows[[0, -1]]
    return np.asarray((first < waiting.source_rows) & (waiting.source_rows < last))
