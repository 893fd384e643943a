"""One visitor's state. No other visitor can reach it, and it is freed soon after they leave."""

import asyncio
import ctypes
import gc
import secrets
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pyarrow as pa
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.state.job import Job

if TYPE_CHECKING:
    from metrics_core.saved import SavedPoint

# How long a closed tab's data is kept, so that a reload finds it.
KEPT_SECONDS = 45
# A value that was typed and not entered reaches the server just ahead of a click on a download.
_TYPING_SECONDS = 0.35


@dataclass(eq=False)
class Visit:
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    job: Job | None = None
    # A new file takes the job's place only once it has been read.
    pending: Job | None = None
    point: "SavedPoint | None" = None
    message: str = ""
    # Part of the uploader's key: incrementing it empties the uploader.
    uploads: int = 0
    # The number of the slider's last message that has been acted on.
    answers: int = 0
    is_current: threading.Event = field(default_factory=threading.Event)
    session_id: str = ""
    leaving: asyncio.TimerHandle | None = None

    def settled_job(self) -> Job:
        """For a download: the job once everything typed so far has taken effect."""
        time.sleep(_TYPING_SECONDS)
        self.is_current.wait(timeout=120)
        assert self.job is not None
        return self.job

    def resume(self, token: str) -> None:
        """Restore what this browser tab had before it was reloaded."""
        if (earlier := _VISITS.get(token)) is not None and earlier.job is not None:
            self.job, self.pending = earlier.job.copy(), None
            self.point = earlier.point

    def end(self) -> None:
        """Streamlit would keep the session, and all that its pages refer to, until others come."""
        _VISITS.pop(self.token, None)
        runtime.get_instance().close_session(self.session_id)
        for job in (self.job, self.pending):
            if job is not None:
                job.forget()
        self.job = self.pending = self.point = None
        threading.Timer(1, _return_memory).start()


def _return_memory() -> None:
    """Allocators keep what was freed, and on Linux each thread keeps its own."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


_VISITS: dict[str, Visit] = {}


def _on_disconnect(visit: Visit) -> None:
    # There is no event loop once the server is stopping, and then nothing needs letting go.
    with suppress(RuntimeError):
        visit.leaving = asyncio.get_running_loop().call_later(KEPT_SECONDS, visit.end)


@st.cache_resource(scope="session", on_release=_on_disconnect, show_spinner=False)
def _connected(token: str, _visit: Visit) -> Visit:
    """Runs once for each connection, so a browser that comes back keeps its data."""
    if _visit.leaving is not None:
        _visit.leaving.cancel()
    if context := get_script_run_ctx():
        _visit.session_id = context.session_id
    _VISITS[token] = _visit
    return _visit


def current_visit() -> Visit:
    visit: Visit = st.session_state.setdefault("visit", Visit())
    return _connected(visit.token, visit)
