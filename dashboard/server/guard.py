"""What stands in front of Streamlit: known hosts and origins only, and no request to elsewhere."""

from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard.web.render import plotly_script

# Scripts and styles may be inline, as Streamlit's and the explorer's are. Nothing may be remote.
POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
    "connect-src 'self' data: blob:; worker-src 'self' blob:; form-action 'self'; "
    "base-uri 'self'; frame-ancestors 'self'"
)


def is_allowed(headers: Headers) -> bool:
    """No foreign origin passes: Streamlit would look up the machine's public address for it."""
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    try:
        is_known = urlsplit(f"//{host}").hostname in st.get_option("server.allowedHosts")
        return is_known and (origin is None or urlsplit(origin).netloc == headers["host"])
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = POLICY
                headers["Referrer-Policy"] = "same-origin"
            await send(message)

        if scope["type"] == "lifespan" or is_allowed(Headers(scope=scope)):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            refusal = "Cutline does not answer to this host or origin. See --allow-host."
            await PlainTextResponse(refusal, 403)(scope, receive, send)


def _plotly(request: Request) -> FileResponse:
    return FileResponse(plotly_script(), media_type="text/javascript")


ROUTES = [Route("/cutline/plotly.min.js", _plotly)]
MIDDLEWARE = [Middleware(Guard)]
