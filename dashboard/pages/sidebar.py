"""The sidebar: the data in use, and the goal, which opens on one simple question."""

import streamlit as st

from dashboard.pages import columns, fields, goal_form, opening
from dashboard.pages.component import say
from dashboard.pages.job import Job
from dashboard.pages.visit import Visit
from dashboard.samples import samples
from metrics_core import METRICS, ClassPredictions, text
from metrics_core.counting import find_metric

_COST_HELP = "A number, or a formula on a column such as 0.8\\*amount+15."
_LONGER = {"Review band": "Review band, or warn and block"}
_OBJECTIVES = ("f1", "f2", "f0.5", "youden", "mcc", *METRICS)


def show(visit: Visit) -> None:
    if (job := visit.job) is None:
        return
    with st.sidebar:
        _data(visit, job)
        if job.analysis is not None:
            _goal(job)


def _data(visit: Visit, job: Job) -> None:
    assert job.source is not None
    about, table = job.source.data.about, columns.table_of(job)
    st.header("Data", help=job.origin or None, anchor=False)
    lines = [
        text.clipped(about.file or "Data"),
        f"Label: {text.clipped(about.label)}",
    ]
    if not isinstance(job.source.data, ClassPredictions):
        side = "lower" if about.lower_is_positive else "higher"
        lines.append(f"Positive class: {text.clipped(about.positive)}")
        lines.append(f"Score: {text.clipped(about.score)}, {side} is positive")
    say("\n".join(lines), "plain")
    if table is not None:
        with st.expander("Change the columns"):
            columns.main_columns(job, table)
    with st.expander("Open other data"):
        opening.data_uploader(visit)
        opening.paste(visit)
        for sample in samples():
            opening.sample_button(visit, sample)


def _goal(job: Job) -> None:
    st.header("Goal", anchor=False)
    questions = goal_form.QUESTIONS
    fields.choice(
        job, "question", "Choose the threshold by", questions, shown=questions[0], clearable=False
    )
    # One container, so that the list below keeps its place and stays open as fields come and go.
    with st.container():
        _goal_fields(job)
        if job.goal_problem is not None:
            say(str(job.goal_problem), "warning")
        elif job.analysis is not None and job.analysis.goal.objective is None:
            st.caption("Fill this in to get a recommended threshold.")
    with st.expander("Add to the goal"):
        for extra in goal_form.offered(job.form):
            fields.tick(job, extra, _LONGER.get(extra, extra))


def _goal_fields(job: Job) -> None:
    names, extras = goal_form.fields_in_sight(job.form), goal_form.extras_of(job.form)
    is_per_row = "Cost from a column" in extras
    if "cost_fn" in names:
        _miss(job, "cost_fn", "A miss costs", is_per_row)
        fields.text(job, "cost_fp", "A false alarm costs", "such as 1", _COST_HELP)
    if "loss" in names:
        fields.text(
            job, "action_cost", "What does acting on an alert cost?", "such as 50", _COST_HELP
        )
        _miss(job, "loss", "What does a miss lose?", is_per_row)
        fields.text(job, "effectiveness", "What share of that does acting prevent?", "100%")
    if "cost_tp" in names:
        fields.text(job, "cost_tp", "A catch costs", "0", "Negative for a gain.")
        fields.text(job, "cost_tn", "A correct pass costs", "0")
    if "maximize" in names:
        best = dict.fromkeys(
            f"{'maximize' if find_metric(n).best == 'high' else 'minimize'} {n}"
            for n in _OBJECTIVES
            if n != "cost"
        )
        fields.choice(
            job, "objective", "Metric", list(best), names=_objective, placeholder="Choose"
        )
    if "require" in names:
        _requirements(job)
    _production(job, names)


def _miss(job: Job, name: str, label: str, is_per_row: bool) -> None:
    if not is_per_row:
        fields.text(job, name, label, "such as 100", _COST_HELP)
        return
    about = job.source.data.about if job.source else None
    taken = (about.label, about.score) if about else ()
    amounts = [name for name in job.opened().table.number_columns() if name not in taken]
    fields.choice(job, "amount", label, amounts, placeholder="Choose a column")
    times, plus = st.columns(2)
    with times:
        fields.text(job, "times", "Multiplied by", "1")
    with plus:
        fields.text(job, "fixed", "Plus", "0")


def _objective(option: str) -> str:
    side, name = option.split()
    return f"{'Highest' if side == 'maximize' else 'Lowest'} {name}: {find_metric(name).label}"


def _limit(start: str) -> str:
    name, operator = start.strip()[:-2], start.strip()[-2:]
    metric = find_metric(name)
    also = {"recall": "recall, sensitivity"}.get(name, name)
    technical = f" ({also})" if metric.unit == "share" else ""
    return f"{metric.label}{technical} at {'least' if operator == '>=' else 'most'}"


def _requirements(job: Job) -> None:
    usual = [f"{m.name}{'>=' if m.best == 'high' else '<='}" for m in METRICS.values()]
    chosen = goal_form.limited(job.form)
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
        fields.several(job, "limited", "Put a limit on", usual, chosen, _limit)
    fields.tick(
        job,
        "is_guaranteed",
        "Guarantee it on new data",
        "A threshold that just meets a requirement on these rows misses it on new data about "
        "half of the time. A guarantee leaves enough room.",
    )
    if job.form.get("is_guaranteed"):
        fields.text(job, "guarantee", "With confidence", "95%")


def _production(job: Job, names: list[str]) -> None:
    rate = "A count in this file (200), a share (5%), or with a volume a rate (200/day)."
    if "capacity" in names:
        fields.text(job, "capacity", "Alerts that the team can work", "200, 200/day or 5%", rate)
    if "review_cost" in names:
        fields.tick(job, "warn_and_block", "Warn, then block", "In place of review, then act.")
        one, many = (
            ("warning", "Warnings") if job.form.get("warn_and_block") else ("review", "Reviews")
        )
        between = "For a case between the two thresholds. Leave it blank to set both by hand."
        fields.text(job, "review_cost", f"A {one} costs", "blank to set both by hand", between)
        fields.text(job, "review_capacity", f"{many} at most", "no limit", rate)
    if "volume" in names:
        fields.text(
            job, "volume", "Cases in production", "such as 5000/day", "Per day, week or month."
        )
        fields.text(
            job,
            "prevalence",
            "True share of positives",
            "as in the file",
            "Give it if the file was downsampled, such as 0.5%.",
        )
    if "current" in names:
        fields.text(
            job,
            "current",
            "Today's threshold",
            "such as 0.5",
            "Or the name of a column that holds today's decisions.",
        )
    if "currency" in names:
        fields.text(job, "currency", "Currency", "such as $ or EUR")
