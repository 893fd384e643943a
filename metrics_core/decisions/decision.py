"""A goal applied to data: the one value that every page and export presents."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from metrics_core.counting.counts import Counts
from metrics_core.counting.sweep import Sweep
from metrics_core.data.rows_or_sweep import Data, size_of, sweep_of
from metrics_core.decisions.choice import Choice
from metrics_core.decisions.limits import rescaled
from metrics_core.decisions.measured import Baseline, Part, RowSet
from metrics_core.decisions.summary import figure_rows
from metrics_core.decisions.swaps import Swaps, swaps_of
from metrics_core.decisions.today import remeasured_today
from metrics_core.decisions.warnings import data_warnings
from metrics_core.errors import GoalNotMet
from metrics_core.goals.goal import Goal
from metrics_core.goals.outcome import Outcome
from metrics_core.language import joined, msg
from metrics_core.markup import as_html
from metrics_core.provenance.about import About, Notice
from metrics_core.rules.rule import Rule

# How the rule came about: the goal chose it, someone set it, or it was loaded from a saved point.
# With no goal or one that cannot be met, it is only a place to start from.
Status = Literal["following", "by_hand", "saved", "no_goal", "unmet"]
_HOW = {"by_hand": "Set by hand.", "no_goal": "There is no goal yet, so this is a starting point."}


@dataclass(frozen=True, eq=False, repr=False)
class Decision:
    """A rule, and what it does on the rows that chose it and on any held-out ones.

    `about` says how those rows were read.
    """

    data: Data
    goal: Goal
    rule: Rule
    # What the goal alone would choose. It differs from `rule` when that was set by hand.
    recommended: Rule | None = None
    holdout_data: Data | None = None
    notices: tuple[Notice, ...] = ()
    status: Status = "following"
    # Why the goal recommends nothing.
    failure: GoalNotMet | None = None
    # Of the file's own scores, where the rows are ranked by a fitted one.
    own_sweep: Sweep | None = None
    # Who chose the rule and why. It is dropped from a decision with any other rule.
    choice: Choice | None = None

    def __post_init__(self) -> None:
        if self.choice is not None and self.choice.rule != self.rule:
            object.__setattr__(self, "choice", None)

    @property
    def sweep(self) -> Sweep:
        return sweep_of(self.data)

    @property
    def sweep_as_read(self) -> Sweep:
        """Of the file's own scores, whatever the rows are ranked by."""
        return self.own_sweep or self.sweep

    @property
    def about(self) -> About:
        return self.data.about

    @property
    def threshold(self) -> float:
        return self.rule.threshold

    @property
    def counts(self) -> Counts:
        return self.outcome.measured.counts

    @property
    def cost(self) -> float:
        return float(self.outcome.measured.cost)

    @property
    def is_chosen(self) -> bool:
        """Whether the goal or a person picked the rule."""
        return self.status not in ("no_goal", "unmet")

    def following(self) -> "Decision":
        """The decision at the recommended rule, if there is one."""
        if self.recommended is None or self.status == "following":
            return self
        return replace(self, goal=self.goal.following(), rule=self.recommended, status="following")

    def at(self, rule: Rule, status: Status) -> "Decision":
        """The same data and goal under another rule. Nothing is chosen again."""
        notices = tuple(notice for notice in self.notices if notice.code != "tie")
        return replace(self, rule=rule, status=status, notices=notices)

    @cached_property
    def chosen_on(self) -> RowSet:
        """The rows that are not held out."""
        part = Part.ALL if self.holdout_data is None else Part.CHOOSING
        return RowSet(self.data, self.goal, part, Baseline.of(self.data, self.goal))

    @cached_property
    def reported_on(self) -> RowSet:
        """The rows that the headline figures come from: the held-out ones, if there are any."""
        if self.holdout_data is None:
            return self.chosen_on
        return RowSet(self.holdout_data, self.holdout_goal, Part.HELD_OUT, self.chosen_on.baseline)

    @cached_property
    def outcome(self) -> Outcome:
        return self.goal.outcome(self.rule.totals(self.data))

    @cached_property
    def holdout(self) -> Outcome | None:
        if self.holdout_data is None:
            return None
        return self.holdout_goal.outcome(self.rule.totals(self.holdout_data))

    @cached_property
    def holdout_goal(self) -> Goal:
        """The goal with its limits on counts and money scaled to the held-out rows.

        There, `today` is what today's rule does on those rows.
        """
        assert self.holdout_data is not None
        scaled = rescaled(self.goal, size_of(self.sweep), size_of(sweep_of(self.holdout_data)))
        return remeasured_today(self.holdout_data, self.goal, scaled)

    @cached_property
    def current(self) -> Outcome | None:
        """What today's rule does."""
        rows = self.chosen_on
        return rows.measure_baseline().outcome if rows.baseline is Baseline.TODAY else None

    @cached_property
    def swaps(self) -> Swaps | None:
        """The cases that change sides against today's rule."""
        return swaps_of(self.chosen_on, self.rule)

    @cached_property
    def unmet(self) -> tuple[str, ...]:
        """The requirements that the rule breaks, which one set by hand may."""
        return self.chosen_on.unmet(self.rule, self.outcome)

    @cached_property
    def warnings(self) -> tuple[Notice, ...]:
        found = [*data_warnings(self.sweep_as_read), *self.notices]
        if self.own_sweep is not None:
            # The fit finds the scores' direction, and the amounts break their ties.
            found = [notice for notice in found if notice.code not in ("low_auc", "heavy_ties")]
        if self.failure is not None:
            found.append(Notice("goal_not_met", str(self.failure)))
        found += self._workload_warnings()
        if self.unmet:
            message = msg(
                "This threshold does not meet the requirement of {unmet}.",
                unmet=joined(self.unmet, " or of "),
            )
            found.append(Notice("requirement_not_met", message))
        return (*found, *self._today_warnings(), *self._holdout_warnings())

    def _workload_warnings(self) -> list[Notice]:
        limits = self.chosen_on.workload_limits
        return [limits.notice(self.rule)] if limits else []

    def _today_warnings(self) -> list[Notice]:
        today, sweep = self.goal.current_threshold, self.sweep_as_read
        low, high = sweep.score_range
        if today is None or low - (high - low) <= today <= high + (high - low):
            return []
        message = msg(
            "Today's threshold, {today:g}, is far outside the scores, which run from {low:.3g} to "
            "{high:.3g}. Check it, because every saving is against it.",
            today=today,
            low=low,
            high=high,
        )
        return [Notice("today_outside_scores", message)]

    def _holdout_warnings(self) -> list[Notice]:
        if self.holdout is None:
            return []
        held = self.reported_on.sweep
        has_both = held.positive_rows and (held.negative_rows or self.about.alert_log)
        if self.about.has_labels and not has_both:
            message = msg(
                'No held-out row is "{absent}", so those rows cannot test the rule. Hold out '
                "more rows, or other ones.",
                absent=held.absent_class,
            )
            return [Notice("holdout_one_class", message)]
        if unmet := self.reported_on.unmet(self.rule, self.holdout):
            message = msg(
                "On the held-out rows this threshold breaks the requirement of {unmet}.",
                unmet=joined(unmet, " and of "),
            )
            return [Notice("holdout_requirement_not_met", message)]
        return []

    def to_dict(self) -> dict[str, Any]:
        """The operating point, in plain JSON types. `load_point` opens it again."""
        from metrics_core.saved.findings import point_dict

        return point_dict(self)

    @property
    def metrics(self) -> dict[str, float]:
        """The thresholds, counts and metrics as finite floats. An undefined one is left out.

        Other figures than those of the choosing rows start with `holdout_`, `projected_` or
        `current_`.
        """
        from metrics_core.saved.flat import flat_metrics

        return flat_metrics(self)

    def _repr_html_(self) -> str:
        row_sets = dict.fromkeys([self.chosen_on, self.reported_on])
        table = figure_rows(*(rows.measure(self.rule) for rows in row_sets))
        notes = [_HOW.get(self.status, ""), *(warning.message for warning in self.warnings)]
        return as_html(f"{self.rule.describe()}.", table, notes=notes)

    def __repr__(self) -> str:
        c = self.counts
        if not self.about.has_labels:
            return f"Decision: {self.rule.describe()}. No labels; alerts {c.flagged:,.10g}"
        total = "profit" if self.cost < 0 else "cost"
        cost = f", {total} {abs(self.cost):,.10g}" if self.goal.costs else ""
        return (
            f"Decision: {self.rule.describe()}. Caught {c.tp:,.10g}, missed {c.fn:,.10g}, "
            f"false alarms {c.fp:,.10g}; precision {c.precision:.4g}, recall {c.recall:.4g}{cost}"
        )
