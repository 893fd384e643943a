"""Start the dashboard."""

import asyncio
import errno
import gc
import socket
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click
import streamlit as st

from dashboard.analysis.source import Opened
from dashboard.pages.main import main, show_failure
from dashboard.pages.visit import VISITS, end_absent_visits
from dashboard.server.guard import MIDDLEWARE, ROUTES
from dashboard.state.visits import OWN_MINUTES, TEAM_MINUTES
from dashboard.web.render import compile_templates
from metrics_core import InputError

_USUAL_PORTS = range(8501, 8601)
_EVERYWHERE = ("0.0.0.0", "::")


def configuration() -> dict[str, Any]:
    """Streamlit does not read a config file inside an installed package, so it is passed in."""

    def flattened(table: Mapping[str, Any], prefix: str) -> dict[str, Any]:
        flat: dict[str, Any] = {}
        for key, value in table.items():
            flat |= (
                flattened(value, f"{prefix}{key}.")
                if isinstance(value, dict)
                else {prefix + key: value}
            )
        return flat

    path = Path(__file__).parent.parent / ".streamlit" / "config.toml"
    return flattened(tomllib.loads(path.read_text(encoding="utf-8")), "")


def free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(
                    f"Cannot listen on {host}, port {port}: {error.strerror}."
                ) from None
        else:
            return port
    raise InputError(f"Port {port} is in use. Choose another with --port.")


@asynccontextmanager
async def keeping_visits(app: st.App) -> AsyncIterator[None]:
    task = asyncio.create_task(end_absent_visits())
    yield
    task.cancel()


def launch(
    host: str,
    port: int | None,
    allowed_hosts: Sequence[str],
    opens_browser: bool,
    start: Opened | None,
    options: Mapping[str, Any],
    kept_minutes: float | None = None,
) -> None:
    """Every visitor starts with the data in `start`, and with the options."""
    if not host or (host in _EVERYWHERE and not allowed_hosts):
        raise InputError(
            "Listening on every address needs the name that visitors use: add --allow-host NAME. "
            "Cutline signs nobody in, so put it behind a proxy that does."
        )
    if kept_minutes is None:
        is_shared = allowed_hosts or host not in configuration()["server.allowedHosts"]
        kept_minutes = TEAM_MINUTES if is_shared else OWN_MINUTES
    VISITS.kept_seconds = kept_minutes * 60
    config, port = configuration(), free_port(host, port)
    names = [name.lower() for name in (host, *allowed_hosts) if name not in _EVERYWHERE]
    url = f"http://{f'[{names[0]}]' if ':' in names[0] else names[0]}:{port}"
    config |= {
        "server.address": host,
        "server.port": port,
        "server.allowedHosts": [*config["server.allowedHosts"], *names],
        # Streamlit's own welcome looks up the machine's public address.
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }

    def welcome() -> None:
        if opens_browser:
            webbrowser.open(url)
        # Loaded while the visitor picks a file, and not while they wait for its answer.
        compile_templates()
        for module in ("metrics_core.uncertainty.new_data", "pandas"):
            import_module(module)

    @asynccontextmanager
    async def lifespan(app: st.App) -> AsyncIterator[None]:
        click.echo(f"Cutline is at {url} (Ctrl+C stops it)", err=True)
        threading.Thread(target=welcome, daemon=True).start()
        async with keeping_visits(app):
            yield

    def run() -> None:
        main(start, options)

    app = st.App(
        run, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan, on_script_error=show_failure
    )
    # All that is loaded by now stays, so a collection need look only through the visitors' work.
    gc.freeze()
    with suppress(KeyboardInterrupt):
        app.run(config=config)
