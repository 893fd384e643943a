"""What one rule does in each segment, or in each period."""

from dataclasses import dataclass, field, replace

import numpy as np

from metrics_core.arrays import Bools, Floats, Ints, Numbers
from metrics_core.comparison.estimates import COST_PER_ROW, PREVALENCE, Slices
from metrics_core.comparison.gaps import Gap, find_gaps
from metrics_core.comparison.labelled import Labelled, with_unlabelled
from metrics_core.comparison.periods import NO_DATE, Calendar, Period, calendar_of
from metrics_core.comparison.ranking import Ranking, ranking_metric
from metrics_core.comparison.trend_verdict import decline_warning, trend_verdict
from metrics_core.comparison.trends import Trend, find_trends
from metrics_core.counting.counts import with_scored
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import METRICS
from metrics_core.counting.proportions import Interval
from metrics_core.counting.totals import cellwise
from metrics_core.data.categories import Categories
from metrics_core.data.predictions import Predictions
from metrics_core.data.rows_or_sweep import has_column
from metrics_core.data.sizes import FEWEST_ROWS, class_rows, too_small
from metrics_core.decisions.decision import Decision
from metrics_core.errors import InputError
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Figures, Outcome
from metrics_core.language import joined
from metrics_core.markup import Rows, as_html
from metrics_core.provenance.about import Notice
from metrics_core.rules.rule import rows_under
from metrics_core.text.printing import aligned, number, printable

_SHARES = (*(METRICS[name] for name in ("recall", "precision", "fpr", "flag_rate")), PREVALENCE)
_PRINTED = 25
_BY_PERIOD = "A breakdown by period"


@dataclass(frozen=True, eq=False, repr=False)
class Breakdown:
    """Columns with one item per name: segments worst first, or periods in time order."""

    names: tuple[str, ...]
    outcome: Outcome
    rows: Ints
    # Like `intervals` and `gaps`, on the planned scale. NaN without costs.
    cost_per_row: Floats
    intervals: dict[str, Interval]
    # For the shares as measured. They differ only at a true prevalence.
    measured_intervals: dict[str, Interval]
    # Too few rows, or too few of one class, to be ranked.
    is_small: Bools
    # The metric that ranks, its values, and what each would be if served like the rest.
    # For periods these are as measured, never projected.
    metric: Metric
    values: Floats
    expected: Floats
    worst: str | None
    verdict: str
    gaps: dict[str, Gap]
    held_out: bool
    period: Period | None = None
    # Periods only. A share with too few cases has no trend.
    trends: dict[str, Trend] = field(default_factory=dict)
    warnings: tuple[Notice, ...] = ()
    # Where some rows have no label: the share that have one, and where those are too few to use.
    # `rows`, the alerts and the share flagged then count every scored row.
    labelled: Floats | None = None
    has_few_labels: Bools | None = None

    @property
    def ranked_by(self) -> str:
        return self.metric.label

    @property
    def is_dated(self) -> Bools:
        """Every period but the one for rows with no date."""
        return np.array([name != NO_DATE for name in self.names])

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"{printable(self.verdict)}\n\n{aligned(self._table())}\n{self._more}".rstrip()

    def _repr_html_(self) -> str:
        return as_html(self.verdict, self._table(), notes=[self._more])

    @property
    def _more(self) -> str:
        return f"... and {len(self) - _PRINTED:,} more" if len(self) > _PRINTED else ""

    def _table(self) -> Rows:
        planned = self.outcome.planned
        columns = {"rows": self.rows, **{m.name: planned.value(m) for m in _SHARES}}
        if planned.costs is not None:
            columns |= {"cost": planned.cost, "cost_per_row": self.cost_per_row}
        lines = [[self.period or "segment", *columns]]
        for index, name in enumerate(self.names[:_PRINTED]):
            shown = f"{name} (small)" if self.is_small[index] else name
            lines.append([shown, *(number(values[index]) for values in columns.values())])
        return lines


def by_segment(decision: Decision) -> Breakdown:
    """The decision's rule in each segment, on the held-out rows where they have segments."""
    held = decision.holdout_data
    held_out = has_column(held, "segment")
    data = held if held and held_out else decision.data
    rows = rows_under(data, "A breakdown by segment", decision.rule)
    if rows.segments is None:
        raise InputError("There are no segments to compare. Name their column with --segment.")
    verdicts = decision.rule.verdicts(rows)
    scored = Labelled(rows, verdicts, rows.segments, len(rows) * rows.about.has_labels)
    found = _of_scored(scored, decision.goal, held_out, None)
    return found if scored.is_whole else replace(found, verdict=scored.sentence())


def by_period(decision: Decision, period: str | None = None) -> Breakdown:
    """The decision's rule in each "day", "week" or "month", on all rows, held out or not."""
    scored, calendar = _dated(decision, period)
    found = _of_scored(scored, decision.goal, False, calendar.period)
    lacking = "" if scored.is_whole else scored.sentence()
    if len(calendar.names) == 1:
        return replace(found, verdict=joined([found.verdict, lacking]))
    trends = _trends(scored, calendar)
    warning = decline_warning(trends, calendar.period)
    # Beside a trend, that no one period stands out would read as an all-clear.
    ranks = not warning and (found.worst or not any(trend.direction for trend in trends.values()))
    verdict = joined([trend_verdict(trends, calendar.period), found.verdict * bool(ranks), lacking])
    return replace(found, verdict=verdict, trends=trends, warnings=(warning,) if warning else ())


def time_warnings(decision: Decision, period: str | None = None) -> tuple[Notice, ...]:
    """The `warnings` of `by_period`, without the rest of its work. Undated data have none."""
    if not has_column(decision.data, "time"):
        return ()
    times = rows_under(decision.data, _BY_PERIOD, decision.rule, by_day=True).times
    if times is None or np.isnat(times).all():
        return ()
    scored, calendar = _dated(decision, period)
    warning = decline_warning(_trends(scored, calendar), calendar.period)
    return (warning,) if warning else ()


def _dated(decision: Decision, period: str | None) -> tuple[Labelled, Calendar]:
    rows = rows_under(decision.data, _BY_PERIOD, decision.rule, by_day=True)
    if rows.times is None:
        raise InputError("There are no dates to compare. Name their column with --time.")
    parts, held = [rows], decision.holdout_data
    if held is not None and (isinstance(held, Predictions) or held.stored is not None):
        parts.append(rows_under(held, _BY_PERIOD, decision.rule, by_day=True))
    rows, count = with_unlabelled(parts)
    calendar = calendar_of(rows, period)
    return Labelled(rows, decision.rule.verdicts(rows), calendar.periods, count), calendar


def _trends(scored: Labelled, calendar: Calendar) -> dict[str, Trend]:
    if scored.is_whole:
        return find_trends(scored.rows, scored.verdicts, calendar)
    usable, trends = scored.usable, {}
    if len(scored.usable_rows):
        own = replace(calendar, day_of_row=calendar.day_of_row[usable])
        trends = find_trends(scored.usable_rows, scored.verdicts[usable], own)
    of_all = find_trends(scored.as_negatives, scored.handled, calendar)
    return trends | {name: trend for name, trend in of_all.items() if name == "flag_rate"}


def _of_scored(scored: Labelled, goal: Goal, held_out: bool, period: Period | None) -> Breakdown:
    """The labelled rows' breakdown, widened to every name and with the alerts of every row."""
    rows, by = scored.rows, scored.by
    if scored.is_whole:
        return _breakdown(rows, scored.verdicts, by, goal, held_out, period)
    present = np.flatnonzero(scored.sizes)
    names, load = tuple(by.names[i] for i in present), scored.workload[present]
    place: dict[str, int] = {}
    usable, has_usable = scored.usable, len(scored.usable_rows) > 0
    if has_usable:
        found = _breakdown(
            scored.usable_rows, scored.verdicts[usable], by[usable], goal, held_out, period
        )
        place = {name: i for i, name in enumerate(found.names)}
    else:
        # The rows as one class give the shape, and each figure that needs labels is blanked.
        found = _breakdown(scored.as_negatives, scored.handled, by, Goal(), held_out, period)
        found = replace(found, verdict="", worst=None, gaps={})
    at = np.array([place.get(name, -1) for name in names])

    def widened(values: Numbers) -> Numbers:
        return np.append(values, np.nan)[at]

    totals, every = cellwise(widened, found.outcome.measured.totals), load.totals.counts
    counts, reviewed = with_scored(totals.counts, every.flagged, every.total), None
    if (reviews := scored.reviews[present]).any():
        reviewed = with_scored(totals.reviewed or totals.counts.scaled(0, 0), reviews, reviews)
    totals = replace(totals, counts=counts, reviewed=reviewed)
    outcome = Outcome(Figures(totals, goal.costs))
    if not has_usable:
        outcome = goal.outcome(replace(totals, positives=0, negatives=every.total.sum()))
    intervals = {
        name: Interval(*map(widened, ends)) for name, ends in found.measured_intervals.items()
    }
    intervals["flag_rate"] = load.interval(METRICS["flag_rate"])
    return replace(
        found,
        names=names,
        outcome=outcome,
        rows=scored.sizes[present],
        cost_per_row=widened(found.cost_per_row),
        intervals=intervals,
        measured_intervals=intervals,
        is_small=np.where(at < 0, scored.sizes[present] < FEWEST_ROWS, found.is_small[at]),
        values=widened(found.values),
        expected=widened(found.expected),
        labelled=scored.shares[present],
        has_few_labels=at < 0,
    )


def _breakdown(
    rows: Predictions,
    verdicts: Ints,
    by: Categories,
    goal: Goal,
    held_out: bool,
    period: Period | None,
) -> Breakdown:
    weighted, alert_log = rows.weights is not None, rows.about.alert_log
    slices = Slices.of(rows, verdicts, by, goal)
    totals = slices.totals
    sizes = class_rows(rows, by) if weighted or alert_log else (totals.positives, totals.negatives)
    present = np.flatnonzero(np.add(*sizes))
    slices, size, is_small = slices[present], np.add(*sizes)[present], too_small(*sizes)[present]
    names = np.array(by.names, object)[present]

    metric = ranking_metric(goal, alert_log)
    comparable = ~is_small & (names != NO_DATE if period else True)
    ranked = slices.as_measured if period else slices
    values = ranked.value(metric)
    ranking = Ranking(ranked, metric, comparable & ~np.isnan(values), alert_log)
    order = ranking.order[np.argsort(is_small[ranking.order], kind="stable")]
    if period:
        order = np.sort(order)
    shown = slices[order]
    with_intervals = (*_SHARES, *([COST_PER_ROW] if goal.costs else []))
    intervals = measured = {figure.name: shown.interval(figure) for figure in with_intervals}
    if goal.true_prevalence is not None:
        measured = {figure.name: shown.as_measured.interval(figure) for figure in _SHARES}
    return Breakdown(
        names=tuple(names[order]),
        outcome=shown.outcome,
        rows=size[order],
        cost_per_row=shown.value(COST_PER_ROW),
        intervals=intervals,
        measured_intervals=measured,
        is_small=is_small[order],
        metric=metric,
        values=values[order],
        expected=ranking.expected[order],
        worst=names[ranking.order[0]] if ranking.is_worse.any() else None,
        verdict=ranking.verdict(names.tolist(), period),
        gaps=find_gaps(slices, names.tolist(), comparable),
        held_out=held_out,
        period=period,
    )
