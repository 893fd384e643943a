"""Ranking by value on the Decide page: the offer, and the rule amount by amount."""

from functools import partial

from dashboard.analysis.analysis import Analysis
from dashboard.content.value import offer_line, value_blocks
from dashboard.pages import component
from dashboard.state.job import Job
from dashboard.web.render import render
from metrics_core.options import OPTIONS


def accept(job: Job) -> None:
    job.change({"by_value": True})


def at_once(analysis: Analysis) -> None:
    """Beside the answer. An offer that was made for another goal is taken down."""
    component.message(
        "valueOffer", "known", value=_offer(analysis) if analysis.has_tried_value else ""
    )
    html = render("value.html", analysis.settings.voice, offer="", blocks=value_blocks(analysis))
    component.message("valueRule", value=html.strip())


def offer(analysis: Analysis) -> None:
    """Late in the run, so that the answer does not wait for it."""
    # With `after`, the same offer for another goal is still a new message.
    component.message("valueOffer", value=_offer(analysis), after=str(id(analysis.base)))


def _offer(analysis: Analysis) -> str:
    line = offer_line(analysis)
    return render("value.html", analysis.settings.voice, offer=line, blocks=[]).strip()


def offer_as_notice(job: Job, analysis: Analysis) -> None:
    """For a page with no slider."""
    if line := offer_line(analysis):
        component.notice(line, "info", {OPTIONS["by_value"].label: partial(accept, job)}, "value")
