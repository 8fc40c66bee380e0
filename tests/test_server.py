"""The running server keeps to this computer, however it was started."""

import http.client
import logging
import os
import re
import socket
import subprocess
import sys
import time

import psutil
import pytest

from livekt_core.paths import APP_ROOT
from livekt_core.ui.serving import keep_error_messages_out_of_logs
from livekt_core.ui.serving.key import Key

APP = str(APP_ROOT / "app.py")
STARTS = {
    "livekt": ["livekt_core", "--no-browser", "--port"],
    "streamlit": ["streamlit", "run", APP, "--server.port"],
}

# Runs a module with Streamlit's two lookups of this machine's address replaced by a tell-tale.
STUBBED = """
import runpy, sys
from streamlit import net_util
net_util.get_external_ip = net_util.get_internal_ip = lambda: print("LOOKED UP", flush=True)
del sys.argv[0]
runpy.run_module(sys.argv[0], run_name="__main__")
"""
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


class Running:
    def __init__(self, start, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.log = folder / "server.log"
        with self.log.open("wb") as output:
            self.process = psutil.Popen(
                [sys.executable, "-c", STUBBED, *start, str(self.port)],
                cwd=folder,
                env=os.environ | {"LIVEKT_HOME": str(folder / "home")},
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    def wait(self):
        for _ in range(600):
            if "LiveKT is at" in self.log.read_text() or self.process.poll() is not None:
                break
            time.sleep(0.1)
        assert f"http://127.0.0.1:{self.port}" in self.log.read_text()
        self.way_in = re.search(r"/\?key=\S+", self.log.read_text())[0]
        self.cookie = self.get(self.way_in, Cookie="").headers["Set-Cookie"].partition(";")[0]

    def get(self, path="/", method="GET", **headers):
        headers = headers if "Cookie" in headers else headers | {"Cookie": self.cookie}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, headers=headers)
            return connection.getresponse()
        finally:
            connection.close()


@pytest.fixture(scope="module", params=STARTS)
def server(request, tmp_path_factory):
    """Started from a folder whose own Streamlit settings ask for every address."""
    folder = tmp_path_factory.mktemp("elsewhere")
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit" / "config.toml").write_text('[server]\naddress = "0.0.0.0"\n')
    running = Running(STARTS[request.param], folder)
    try:
        running.wait()
        yield running
    finally:
        running.process.kill()
        running.process.wait()


def test_it_listens_on_loopback_alone(server):
    server.get()
    processes = [server.process, *server.process.children()]  # Windows starts Python through a stub
    listening = {
        connection.laddr.ip
        for process in processes
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["/", "/neighbours", "/_stcore/health"])
def test_pages_may_load_nothing_from_elsewhere(server, path):
    response = server.get(path)
    assert response.status == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("path", "method", "headers"),
    [
        ("/", "GET", {}),
        ("/?key=wrong", "GET", {}),
        ("/_stcore/stream", "GET", UPGRADE),
        ("/_stcore/metrics", "GET", {}),
        ("/media/0a.csv", "GET", {}),
        ("/_stcore/upload_file/a/b", "PUT", {}),
    ],
)
def test_without_the_key_everything_is_refused(server, path, method, headers):
    for cookie in ("", server.cookie[:-1]):
        assert server.get(path, method, Cookie=cookie, **headers).status == 403


def test_the_key_becomes_a_cookie_and_leaves_the_address(server):
    response = server.get(f"/quiz{server.way_in[1:]}&class=2", Cookie="")
    assert (response.status, response.headers["Location"]) == (303, "/quiz?class=2")
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert server.way_in.partition("=")[2] not in server.cookie


def test_the_browser_is_opened_with_no_secret_on_its_command_line(monkeypatch, scratch_home):
    opened, key = [], Key()
    monkeypatch.setattr("webbrowser.open", opened.append)
    key.open_browser("http://127.0.0.1:8501")
    [page] = scratch_home.iterdir()
    assert opened == [page.as_uri()]
    assert key.secret in page.read_text()
    assert os.name == "nt" or page.stat().st_mode & 0o077 == 0
    key.tidy_up()
    assert not page.exists()


def test_its_own_page_may_connect(server):
    origin = f"http://127.0.0.1:{server.port}"
    assert server.get("/_stcore/stream", Origin=origin, **UPGRADE).status == 101


@pytest.mark.parametrize(
    "foreign",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example", "Origin": "http://localhost.example"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_with_no_lookup(server, foreign):
    assert server.get(**foreign).status == 403
    assert server.get("/_stcore/stream", **foreign, **UPGRADE).status == 403
    assert "LOOKED UP" not in server.log.read_text()


def test_a_start_that_would_face_a_network_is_refused(tmp_path):
    command = ["streamlit", "run", APP, "--server.address", "0.0.0.0", "--server.port", "0"]
    ended = subprocess.run(
        [sys.executable, "-c", STUBBED, *command], capture_output=True, text=True, timeout=60
    )
    assert ended.returncode != 0
    assert "will not listen" in ended.stderr
    assert "LOOKED UP" not in ended.stdout


def test_a_logged_error_shows_its_place_but_not_its_message(caplog):
    original, pupil = logging.getLogRecordFactory(), "Ada Quill"
    keep_error_messages_out_of_logs()
    try:
        {}[pupil]
    except KeyError:
        logging.getLogger("page").exception("Uncaught")
    finally:
        logging.setLogRecordFactory(original)
    assert "KeyError" in caplog.text
    assert "test_server.py" in caplog.text
    assert pupil not in caplog.text
