"""A saved operating point in the dashboard: what was restored, and its check on later data."""

from functools import partial

import streamlit as st

from dashboard.content.check import check_blocks, settings_of
from dashboard.content.check_periods import periods_of
from dashboard.pages import component, fields
from dashboard.pages.component import Tone, notice, say
from dashboard.reports.status import status_page
from dashboard.state import points
from dashboard.state.job import Job
from dashboard.state.wording import FORCE
from dashboard.state.workspace import Workspace
from metrics_core import InputError
from metrics_core.language import listed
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
        positives = "" if saved.positives is None else f" with {saved.positives:,} positives"
        said = [
            f"The operating point is restored, but these data differ from {named}, where it was "
            f"chosen on {saved.rows:,} rows{positives}."
        ]
        if not decision.about.has_labels:
            said.append("They have no labels, so only the goal's limits on alerts apply.")
        elif points.goal_on(job.analysis, point) != point.goal_for_check:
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
    if isinstance(doubt := now, InputError):
        now = points.check(job, point, force=True)
        is_forced = job.form.get("force") and not isinstance(now, InputError)
        opening = (
            "Checked all the same."
            if is_forced
            else "The saved rule cannot be checked on these data."
        )
        say(f"{opening} {doubt}", "warning" if is_forced else "error")
        if not isinstance(now, InputError):
            fields.tick(job, "force", FORCE)
        if not is_forced:
            return
    assert not isinstance(now, InputError)
    states = {
        "a requirement fails": now.unmet,
        "a requirement is unchecked": now.unchecked,
        "every requirement holds": now.results and not (now.unmet or now.unchecked),
        "something has changed": now.has_changed,
    }
    result = ", and ".join(said for said, is_so in states.items() if is_so) or "no clear change"
    period = job.work.form.get("period")
    periods = job.cache.get("check periods", (now, period), lambda: periods_of(now, period))
    is_open = bool(now.unmet or now.unchecked or now.has_changed)
    with st.expander(f"The saved rule on these data: {result}", expanded=is_open):
        component.blocks("check", settings_of(now).voice(check_blocks(now, periods)))
        page = partial(status_page, now, periods)
        st.download_button(
            "Status report (HTML)", page, "status.html", "text/html", on_click="ignore"
        )
