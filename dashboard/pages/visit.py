"""Visits and Streamlit's sessions: finding a tab's work again, and freeing it in the end."""

import asyncio
import ctypes
import gc
import sys
import threading
import time
from typing import Any

import pyarrow as pa
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.state import remembering
from dashboard.state.visits import Visit, Visits

__all__ = ["VISITS", "Visit", "current_visit", "end_absent_visits", "resume"]

VISITS = Visits()
_LOOK_SECONDS = 1


def current_visit() -> Visit:
    visit: Visit = st.session_state.setdefault("visit", Visit())
    if context := get_script_run_ctx():
        visit.session_id = context.session_id
    VISITS.by_token[visit.token] = visit
    return visit


def resume(visit: Visit, earlier: dict[str, Any]) -> None:
    """Restore what this browser tab had before a reload or a long break in the connection."""
    if earlier["token"] == visit.token:
        return
    found = VISITS.by_token.get(earlier["token"])
    if found is None or found.workspace.is_empty:
        if remembered := remembering.from_text(earlier.get("settings")):
            visit.workspace.remember(remembered)
        return
    # A copy, because a duplicated tab has the same token as one that is still open.
    visit.workspace, visit.answers = found.workspace.copy(), found.answers
    if not _is_connected(found):
        VISITS.by_token.pop(found.token, None)
        found.workspace.forget()


async def end_absent_visits() -> None:
    """Runs for as long as the server does, on its event loop."""
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        ended = VISITS.expire(time.time(), _is_connected)
        for visit in ended:
            # A tab that comes back must get a new session, and with it word of what happened.
            runtime.get_instance().close_session(visit.session_id)
            visit.workspace.forget()
        if ended:
            threading.Timer(1, _return_memory).start()


def _is_connected(visit: Visit) -> bool:
    return runtime.get_instance().is_active_session(visit.session_id)


def _return_memory() -> None:
    """Allocators keep what was freed, and on Linux each thread keeps its own."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
