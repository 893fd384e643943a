"""A saved operating point in the dashboard: what was restored, and its check on later data."""

import streamlit as st

from dashboard.content.check import check_blocks
from dashboard.pages import component, fields
from dashboard.pages.component import Tone, notice, say
from dashboard.state import points
from dashboard.state.depending import listed
from dashboard.state.job import Job
from dashboard.state.wording import FORCE
from dashboard.state.workspace import Workspace
from metrics_core import InputError, NeedsChoice
from metrics_core.saved import SavedPoint


def show(workspace: Workspace) -> None:
    if (point := workspace.point) is None:
        return
    job = None if workspace.pending else workspace.job
    notice(*_standing(point, job), {"Put it away": workspace.put_point_away}, "point")
    if job is not None and not points.is_own_data(point, job.opened().table):
        _check(job, point)


def _standing(point: SavedPoint, job: Job | None) -> tuple[str, Tone]:
    saved = point.content.data
    named = f'"{saved.file}"' if saved.file else "its data"
    if job is None or job.analysis is None:
        return (
            f"The operating point is loaded. Now open {named}, or newer data to check it on.",
            "info",
        )
    decision, is_same = job.analysis.decision, points.is_own_data(point, job.opened().table)
    if is_same:
        said = ["The operating point is restored, on the same data that it was saved with."]
        if point.content.holdout and job.analysis.holdout is None:
            said.append("Its holdout was a second file: add that on the Trust page.")
    else:
        said = [
            f"The operating point is restored, but these data differ from {named}, where it was "
            f"chosen on {saved.rows:,} rows with {saved.positives:,} positives."
        ]
        if points.goal_on(job.analysis, point) != point.goal_for_check:
            said.append("Its limits on counts and money are scaled to these rows.")
    used = [name for names in points.other_columns(point).values() for name in names]
    if lacking := [f'"{name}"' for name in used if name not in job.opened().table.columns]:
        said.append(f"They lack {listed(lacking)}, which the rule does not need.")
    if decision.about.score != point.rule.score:
        said.append(
            f'It was saved for "{point.rule.score}", and is judged here on '
            f'"{decision.about.score}".'
        )
    if decision.rule.all_cuts != point.rule.all_cuts:
        said.append("The page below shows another rule than the saved one.")
    else:
        said.append("Open newer data to check it." if is_same else "The saved threshold is kept.")
    return " ".join(said), "success" if is_same else "warning"


def _check(job: Job, point: SavedPoint) -> None:
    now = points.check(job, point)
    if isinstance(now, InputError):
        say(f"The saved rule cannot be checked on these data. {now}", "error")
    if job.form.get("force") or (isinstance(now, InputError) and not isinstance(now, NeedsChoice)):
        fields.tick(job, "force", FORCE)
    if isinstance(now, InputError):
        return
    holds = "every requirement holds" if now.goal.requirements else "what moved"
    result = "a requirement fails" if now.unmet else holds
    with st.expander(f"The saved rule on these data: {result}", expanded=bool(now.unmet)):
        component.blocks("check", check_blocks(point, now))
