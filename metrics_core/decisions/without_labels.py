"""What a goal can still ask of scores that have no labels."""

from metrics_core.errors import NoLabels
from metrics_core.goals.goal import Goal
from metrics_core.language import msg
from metrics_core.provenance.about import About


def needs_labels(goal: Goal) -> str | None:
    """The first part of the goal that does, named for the start of a sentence."""
    chosen = [goal.objective.metric] if goal.objective and (goal.maximize or goal.minimize) else []
    named = [*chosen, *(requirement.metric for requirement in goal.requirements)]
    parts = {
        "A goal with costs": goal.costs is not None,
        "A review band": goal.has_band,
        **{f"A goal on {metric.name}": not metric.counts_alerts for metric in named},
        "A threshold per segment": goal.per_segment,
        "A guarantee": goal.guarantee is not None,
        "A true prevalence": goal.prevalence is not None,
    }
    return next((part for part, is_there in parts.items() if is_there), None)


def refuse_without_labels(about: About, goal: Goal, rows: str = "the rows") -> None:
    if about.has_labels or (part := needs_labels(goal)) is None:
        return
    raise NoLabels(
        msg(
            "{part} needs true labels, and there are none in {file}. Add a column that says what "
            "really happened, or name it with --label. Scores alone can set a workload: "
            "--capacity 5%, or --capacity 200/day --volume 5000/day.",
            part=part,
            file=about.file or rows,
        )
    )


def workload_only(goal: Goal) -> Goal:
    """The goal's limits on alerts, its volume and today's rule."""
    limits = [
        text
        for text, r in zip(goal.require, goal.requirements, strict=False)
        if r.metric.counts_alerts
    ]
    return Goal(require=limits, capacity=goal.capacity, volume=goal.volume, current=goal.current)
