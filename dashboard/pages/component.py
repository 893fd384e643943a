"""The bridge to the browser: views in HTML, and small messages to and from the explorer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from html import escape
from time import monotonic
from typing import Any, Literal

import streamlit as st
from streamlit import runtime
from streamlit.components.v2 import component
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.content.blocks import Block
from dashboard.state.wording import for_page, html_for_page
from dashboard.web.render import EXPLORER_SCRIPTS, assets, render_blocks
from metrics_core import CutlineError
from metrics_core.language import Voice

Tone = Literal["error", "warning", "info", "success", "plain"]
_QUIET_SECONDS = 0.4


@cache
def _renderers() -> tuple[Any, Any]:
    script = assets(*EXPLORER_SCRIPTS, "component.js")
    # Plotly puts its styles in the page's head, where a shadow root would not see them.
    view = component(
        "cutline_view",
        html='<div class="cutline"></div>\n<!-- -->',
        js=script,
        isolate_styles=False,
    )
    return view, component("cutline_message", js=script, isolate_styles=False)


def _listening(key: str, on_event: Callable[[Any], None] | None) -> dict[str, Any]:
    def heard() -> None:
        if on_event is not None and (event := st.session_state[key].event) is not None:
            on_event(event)

    return {"key": key, "on_event_change": heard}


def style() -> None:
    st.html(f"<style>{assets('style.css', 'ranges.css', 'dashboard.css', 'start.css')}</style>")


def say(text: str, tone: Tone) -> None:
    """The one way to show a message that may hold a user's text.

    Streamlit's own read it as Markdown, which fetches images and links addresses even if escaped.
    """
    role = {"error": "alert", "plain": "note"}.get(tone, "status")
    st.html(f'<div class="say {tone}" role="{role}">{escape(for_page(voice()(text)))}</div>')


def notice(text: str, tone: Tone, buttons: Mapping[str, Callable[[], None]], key: str = "") -> None:
    """A message with its buttons beside it."""
    with st.container(horizontal=True, vertical_alignment="center", key=f"notice-{key or tone}"):
        say(text, tone)
        for label, act in buttons.items():
            st.button(label, key=f"{label}-{key or tone}", on_click=act)


@contextmanager
def contained() -> Iterator[None]:
    """A part of a page that cannot be made says why in its place, and the rest is shown."""
    try:
        yield
    except CutlineError as error:
        say(str(error), "warning")


def view(key: str, html: str, on_event: Callable[[Any], None] | None = None) -> None:
    _renderers()[0](data={"kind": "view", "html": html_for_page(html)}, **_listening(key, on_event))


def speak(wording: Voice) -> None:
    """Sets the wording of all that this visitor's run shows."""
    st.session_state["voice"] = wording


def voice() -> Voice:
    wording: Voice = st.session_state.get("voice", Voice())
    return wording


def blocks(key: str, content: Sequence[Block | None]) -> None:
    view(key, render_blocks([block for block in content if block is not None], voice()))


def message(
    kind: str, key: str = "", on_event: Callable[[Any], None] | None = None, **data: Any
) -> None:
    _renderers()[1](
        data={"kind": kind, **voice()(data)}, **_listening(f"message-{key or kind}", on_event)
    )


def download(content: bytes, name: str, mime: str, number: float) -> None:
    """The browser saves the file, once for each `number`."""
    files = runtime.get_instance().media_file_mgr
    url = files.add(content, mime, "download", name, is_for_static_download=True)
    message("download", url=url, name=name, number=number)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """A bar that appears only for slow work. A newer run stops the work at its next update."""
    place, shown = st.empty(), monotonic() + _QUIET_SECONDS

    def update(share: float) -> None:
        nonlocal shown
        # Some readers report from threads of their own, which may not draw.
        if monotonic() > shown and get_script_run_ctx(suppress_warning=True):
            shown = monotonic() + 0.1
            place.progress(min(max(share, 0.0), 1.0), label)

    yield update
    place.empty()
