"""The options of a goal. `Goal` gives them their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from metrics_core.options.declaring import (
    THE_RANKING,
    THE_SCORE,
    Control,
    Given,
    Group,
    Options,
    Section,
    declared,
    option,
)

_goal = partial(option, section=Section.GOAL)
_COST = "A number, or a formula on a column such as 0.8\\*amount+15."
_RATE = "A count in this file (200), a share (5%), or with a volume a rate (200/day)."


@dataclass(frozen=True, init=False, repr=False, eq=False)
class GoalOptions(Options):
    cost_fp: Given = _goal(
        "A false alarm: a number, a column, or '0.8*amount+15'.",
        "COST",
        Control("A false alarm costs", "such as 1", _COST, Group.MISTAKES),
    )
    cost_fn: Given = _goal(
        "A miss.", "COST", Control("A miss costs", "such as 100", _COST, Group.MISTAKES, first=True)
    )
    cost_tp: Given = _goal(
        "A catch.",
        "COST",
        Control("A catch costs", "0", "Negative for a gain.", Group.RIGHT_DECISIONS),
    )
    cost_tn: Given = _goal(
        "A correct pass.", "COST", Control("A correct pass costs", "0", group=Group.RIGHT_DECISIONS)
    )
    action_cost: Given = _goal(
        "Instead of those: what acting on an alert costs,",
        "COST",
        Control("What does acting on an alert cost?", "such as 50", _COST, Group.ACTING),
    )
    loss: Given = _goal(
        "what a miss loses,",
        "COST",
        Control("What does a miss lose?", "such as 100", _COST, Group.ACTING),
    )
    effectiveness: Given = _goal(
        "and the share of it that acting prevents.",
        "SHARE",
        Control("What share of that does acting prevent?", "100%", group=Group.ACTING),
    )
    by_value: bool = _goal(
        "With a cost from a column: flag by chance times amount.",
        control=Control(
            "Rank by value",
            help="Flag by what it is expected to gain: the chance times the amount, less the cost. "
            "Production must know the amount when it decides.",
            group=Group.BY_VALUE,
        ),
        default=False,
        kw_only=True,
    )
    maximize: str | None = _goal(
        "Such as f1, f2, mcc, youden or precision.", "METRIC", Control("Metric", group=Group.METRIC)
    )
    minimize: str | None = _goal(
        "Such as error_rate or flagged.", "METRIC", Control("Metric", group=Group.METRIC)
    )
    threshold: float | None = _goal(
        "Set the threshold by hand.", depends_on=THE_RANKING, called="Exact value"
    )
    require: Sequence[str] = _goal(
        "Such as 'recall>=0.9' or 'flagged<=today'. Repeatable.",
        "LIMIT",
        Control("Put a limit on", group=Group.REQUIREMENTS),
        default=(),
        called="Requirements",
    )
    capacity: Given = _goal(
        "At most so many alerts: 200, 200/day or 5%.",
        "ALERTS",
        Control("Alerts that the team can work", "200, 200/day or 5%", _RATE, Group.CAPACITY),
    )
    prevalence: Given = _goal(
        "The true share of positives in production.",
        "SHARE",
        Control(
            "True share of positives",
            "as in the file",
            "Give it if the file was downsampled, such as 0.5%.",
            Group.PRODUCTION,
        ),
        depends_on=("positive",),
    )
    volume: Given = _goal(
        "Cases in production, such as 5000/day.",
        "CASES",
        Control(
            "Cases in production",
            "such as 5000/day",
            "Per day, week or month.",
            Group.PRODUCTION,
            first=True,
        ),
    )
    current: Given = _goal(
        "Today's rule: a threshold, a column, 'old>=0.05' or an operating point.",
        "RULE",
        Control(
            "Today's threshold or rule",
            "0.5, or old_model>=0.05",
            "A threshold on this score, a column that holds today's decisions, or a comparison "
            "on any column, such as approved==0.",
            Group.TODAY,
        ),
        depends_on=THE_SCORE,
    )
    review_cost: Given = _goal(
        "Add a review band, at this cost per review.",
        "COST",
        Control(
            "A review costs",
            "blank to set both by hand",
            "For a case between the two thresholds. Leave it blank to set both by hand.",
            Group.BAND,
        ),
    )
    review_capacity: Given = _goal(
        "At most so many: 200, 200/day or 5%.",
        "REVIEWS",
        Control("Reviews at most", "no limit", _RATE, Group.BAND),
    )
    review_threshold: float | None = _goal(
        "With --threshold: review from here.",
        control=Control("Review from", group=Group.BAND),
        depends_on=THE_RANKING,
    )
    per_segment: bool = _goal(
        "Choose a threshold for each --segment.",
        control=Control("A threshold per segment", group=Group.PER_SEGMENT),
        default=False,
        kw_only=True,
    )
    guarantee: Given = _goal(
        "The requirements must hold on new data.",
        "CONFIDENCE",
        Control("With confidence", "95%", group=Group.REQUIREMENTS, needs="is_guaranteed"),
        called="Guarantee it on new data",
    )
    currency: str | None = _goal(
        "Such as $ or EUR.", "LABEL", Control("Currency", "such as $ or EUR", group=Group.CURRENCY)
    )


GOAL_OPTIONS = declared(GoalOptions)
