"""The sidebar: the data in use, and the goal, which opens on one simple question."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from dashboard.analysis.source import Opened
from dashboard.pages import columns, controls, fields, opening, today
from dashboard.pages.component import say, voice
from dashboard.samples import samples
from dashboard.state import goal_form
from dashboard.state.depending import Part
from dashboard.state.job import Job
from dashboard.state.visits import Visit
from metrics_core import METRICS, ClassPredictions, NeedsChoice, text
from metrics_core.counting import find_metric
from metrics_core.language import Voice, joined, msg
from metrics_core.options import OPTIONS, Group

_LONGER = {Group.BAND.value: "Review band, or warn and block"}
_OF_WARNINGS = {"review_cost": "A warning costs", "review_capacity": "Warnings at most"}
_OBJECTIVES = ("f1", "f2", "f0.5", "youden", "mcc", *METRICS)


def show(visit: Visit) -> None:
    if (job := visit.workspace.job) is None:
        return
    with st.sidebar:
        _data(visit, job)
        if job.analysis is not None:
            _goal(visit, job)


def _data(visit: Visit, job: Job) -> None:
    assert job.source is not None
    about, table = job.source.data.about, columns.table_of(job)
    st.header("Data", help=job.work.origin or None, anchor=False)
    lines = [
        text.clipped(about.file or "Data"),
        f"Label: {text.clipped(about.label)}" if about.has_labels else "No labels",
    ]
    if not isinstance(job.source.data, ClassPredictions):
        side = "lower" if about.lower_is_positive else "higher"
        lines += [f"Positive class: {text.clipped(about.positive)}"] * about.has_labels
        lines.append(f"Score: {text.clipped(about.score)}, {side} is positive")
    say("\n".join(lines), "plain")
    if not (about.has_labels or isinstance(job.work.files, Opened)):
        with st.popover("Add the labels", width="stretch"):
            opening.uploader(visit, "A file of labels, with the same ids", visit.workspace.add)
    if table is not None:
        with st.expander("Change the columns"):
            columns.main_columns(job)
    # A new key folds it again once it has been used, so that the goal comes back into sight.
    with st.expander("Open other data", key=f"other-data-{job.number}-{visit.uploads}"):
        opening.data_uploader(visit)
        opening.paste(visit)
        for sample in samples():
            opening.sample_button(visit, sample)


def _has_labels(job: Job) -> bool:
    return job.source is None or job.source.data.about.has_labels


def _goal(visit: Visit, job: Job) -> None:
    st.header("Goal", anchor=False)
    questions: Sequence[str] = goal_form.QUESTIONS
    extras = goal_form.offered(job.form)
    if not _has_labels(job):
        # What is already chosen stays in sight, so that it can be taken back.
        usable = (
            *goal_form.WITHOUT_LABELS,
            goal_form.question_of(job.form),
            *goal_form.extras_of(job.form),
        )
        questions, extras = ([n for n in names if n in usable] for names in (questions, extras))
    fields.choice(
        job, "question", "Choose the threshold by", questions, shown=questions[0], clearable=False
    )
    # One container, so that the list below keeps its place and stays open as fields come and go.
    with st.container():
        _goal_fields(visit, job)
        has_goal = job.analysis is not None and job.analysis.goal.objective is not None
        if (problem := job.problem(Part.GOAL)) is not None:
            said = problem.question if isinstance(problem, NeedsChoice) else str(problem)
            with st.container(key="goal-problem"):
                say(said + " The figures are still those of the goal before." * has_goal, "warning")
    with st.expander("Add to the goal"):
        for extra in extras:
            fields.tick(job, extra, _LONGER.get(extra, extra))


def _goal_fields(visit: Visit, job: Job) -> None:
    custom: dict[str, Callable[[], None]] = {
        "maximize": partial(_metric, job),
        "current": partial(today.rule_controls, visit, job),
        "require": partial(_requirements, job),
        # The Compare page has the same menu, so this one needs a key of its own.
        "per_segment": lambda: controls.show(
            job, "segment", columns.other_columns(job), place="goal"
        ),
        # One menu sets both `maximize` and `minimize`, and the slider sets the review threshold.
        "minimize": lambda: None,
        "review_threshold": lambda: None,
        # It follows both the requirements and the capacity.
        "guarantee": lambda: None,
    }
    if goal_form.PER_ROW in goal_form.extras_of(job.form):
        custom |= {name: partial(_per_row_cost, job, name) for name in ("cost_fn", "loss")}
    if not (job.form.get("by_value") or (job.analysis and job.analysis.goal.columns)):
        custom["by_value"] = lambda: None
    if job.form.get("warn_and_block"):
        custom |= {
            name: partial(controls.show, job, name, label=label)
            for name, label in _OF_WARNINGS.items()
        }
    groups = goal_form.groups_in_sight(job.form)
    limits: list[Group] = [g for g in groups if g in (Group.REQUIREMENTS, Group.CAPACITY)]
    limits = limits or [Group.TODAY] * bool(goal_form.kept(job.form))
    can_guarantee = _has_labels(job) and goal_form.has_limit(job.form)
    for group in groups:
        controls.group(job, group, custom)
        if group in limits[-1:] and (can_guarantee or job.form.get("is_guaranteed")):
            _guarantee(job)


def _metric(job: Job) -> None:
    best = dict.fromkeys(
        f"{'maximize' if find_metric(n).best == 'high' else 'minimize'} {n}"
        for n in _OBJECTIVES
        if n != "cost"
    )
    fields.choice(
        job,
        "objective",
        OPTIONS["maximize"].label,
        list(best),
        names=partial(_objective, voice()),
        placeholder="Choose",
    )


def _per_row_cost(job: Job, name: str) -> None:
    numbers = job.opened().table.number_columns()
    amounts = [column for column in columns.other_columns(job) if column in numbers]
    fields.choice(job, "amount", OPTIONS[name].label, amounts, placeholder="Choose a column")
    times, plus = st.columns(2)
    with times:
        fields.text(job, "times", "Multiplied by", "1")
    with plus:
        fields.text(job, "fixed", "Plus", "0")


def _objective(wording: Voice, option: str) -> str:
    side, name = option.split()
    label = wording(find_metric(name).label)
    return f"{'Highest' if side == 'maximize' else 'Lowest'} {name}: {label}"


def _limit(start: str) -> str:
    name, operator = start.strip()[:-2], start.strip()[-2:]
    metric = find_metric(name)
    also = {"recall": "recall, sensitivity"}.get(name, name)
    # A wording's own name for a metric is the technical one.
    technical = f"({also})" if metric.unit == "share" and not voice().wording else ""
    side = msg("at least") if operator == ">=" else msg("at most")
    return joined([metric.label, technical, side])


def _requirements(job: Job) -> None:
    usual = [f"{m.name}{'>=' if m.best == 'high' else '<='}" for m in METRICS.values()]
    chosen = goal_form.limited(job.form)
    if not _has_labels(job):
        usual, chosen = (
            [
                s
                for s in starts
                if find_metric(s.strip()[:-2]).counts_alerts or job.form.get(f"limit {s}")
            ]
            for starts in (usual, chosen)
        )
    for start in chosen:
        metric = find_metric(start.strip()[:-2])
        example = (
            "" if metric.unit != "share" else f"such as {'90' if metric.best == 'high' else '5'}%"
        )
        fields.text(
            job,
            f"limit {start}",
            _limit(start),
            example,
            f"{metric.question} {metric.formula}",
        )
    with st.popover("Other requirements", width="stretch"):
        names = {start: fields.worded(_limit(start)) for start in (*usual, *chosen)}
        fields.several(job, "limited", OPTIONS["require"].label, usual, chosen, names.__getitem__)


def _guarantee(job: Job) -> None:
    fields.tick(
        job,
        "is_guaranteed",
        "Guarantee it on new data",
        "A threshold that just meets a requirement on these rows misses it on new data about "
        "half of the time. A guarantee leaves enough room.",
    )
    if job.form.get("is_guaranteed"):
        controls.show(job, "guarantee")
