"""A reply to a report: the data that it waits for, and then who chose what."""

from functools import partial

from dashboard.content.memo import choice_line
from dashboard.pages.component import notice, say
from dashboard.state.workspace import Workspace
from metrics_core.text import clipped


def show(workspace: Workspace) -> None:
    if workspace.pending is not None:
        return
    if (reply := workspace.reply) is not None:
        file = clipped(reply.point.content.data.file or "")
        text = f'The reply is loaded. Now open "{file}", as it was when the report was made.'
        if workspace.job is not None:
            text = (
                f'The reply is for other data. Open "{file}", as it was when the report was made.'
            )
        away = {"Put it away": partial(setattr, workspace, "reply", None)}
        notice(text, "info" if workspace.job is None else "warning", away, "reply")
    elif workspace.job and (analysis := workspace.job.analysis) and analysis.decision.choice:
        say(choice_line(analysis), "success")
