"""Both ways of starting the dashboard close the defaults that leak."""

import http.client
import json
import os
import socket
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import psutil
import pytest

from dashboard.server.launcher import configuration
from metrics_core.reading.formats.limits import MAX_UPLOAD_BYTES
from tests.driving import CUTLINE, serving
from tests.support import ROOT

STREAMLIT = [
    sys.executable,
    "-m",
    "streamlit",
    "run",
    ROOT / "dashboard" / "app.py",
    "--server.port",
]
# Loaded into the server, to record and stop any look-up or connection beyond loopback.
WATCH = """
import os, sys
def watch(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        address = args[1] if event == "socket.connect" else args
        if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "localhost", "::1"):
            with open(os.environ["OUTSIDE"], "a") as log:
                print(address, file=log)
            raise OSError("not allowed in this test")
sys.addaudithook(watch)
"""


@pytest.fixture
def theme_server():
    """On loopback, for a theme that the user's own Streamlit settings name."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'[theme]\nbase = "light"\n')

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/theme.toml"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def get(server, path, **headers):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.body = response.read() if response.status != 101 else b""
    connection.close()
    return response


@pytest.mark.parametrize("command", [CUTLINE, STREAMLIT], ids=["cutline", "streamlit run"])
def test_nothing_leaks(command, tmp_path, theme_server):
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(
        f'[server]\naddress = "127.0.0.2"\n[theme]\nbase = "{theme_server.url}"\n'
    )
    (home := tmp_path / "home").mkdir()
    env = os.environ | {
        "PYTHONPATH": str(tmp_path),
        "OUTSIDE": str(tmp_path / "outside"),
        "HOME": str(home),
    }
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    if command is CUTLINE:
        env["STREAMLIT_THEME_BASE"] = theme_server.url
    with serving(command, cwd=tmp_path, env=env) as server:
        listening = [
            c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
        ]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        assert "default-src 'self'" in get(server, "/").getheader("Content-Security-Policy")
        assert b"plotly.js" in get(server, "/cutline/plotly.min.js").body[:200]
        assert json.loads(get(server, "/_stcore/host-config").body)["allowedOrigins"] == []
        assert get(server, "/_stcore/stream", Origin=server.url, **upgrade).status == 101
        for headers in (
            {"Host": "elsewhere.example"},
            {"Origin": "http://elsewhere.example"},
            {"Origin": "null"},
        ):
            assert get(server, "/", **headers).status == 403
            assert get(server, "/_stcore/stream", **headers, **upgrade).status == 403
    assert theme_server.asked == []
    assert not (tmp_path / "outside").exists()
    assert not list(home.iterdir())


def test_the_configuration():
    config = configuration()
    assert config["browser.gatherUsageStats"] is False
    assert config["server.maxUploadSize"] * 2**20 == MAX_UPLOAD_BYTES >= 10**9


def test_a_port_in_use(cutline):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cutline("--port", taken.getsockname()[1], status=2).stderr
