"""The server's processes and threads, on loopback."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from benchmarks.visitors import Visitor
from tests import support
from tests.support import ROOT, run, serving

LINK = "/s/crowd/"
SPAWNING = """
import socket, urllib.request
import django
from django.conf import settings
from modesurvey.backups.upgrade import prepare_database
from modesurvey.server import processes, web

django.setup()
prepare_database()
processes.START_METHOD, settings.ALLOWED_HOSTS = "spawn", ["*"]
with web.running(listener := socket.create_server(("127.0.0.1", 0)), 1):
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/health/"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(address, headers={"Host": "lab-7"})
    print(opener.open(request).read(), flush=True)
    input()
"""


def have_ended(processes):
    def lives(process):
        # A process is called a zombie once its first thread ends. The others hold its sockets.
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1

    deadline = time.monotonic() + 10
    while any(map(lives, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not any(map(lives, processes))


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
@pytest.mark.further
def test_children_are_replaced_and_end_with_the_server(tmp_path, ending):
    with serving(tmp_path / "data") as server:
        first = server.children
        if ending == "SIGKILL":
            for child in first:
                child.kill()
            assert have_ended(first)
            assert support.Visitor(server.url).get("/health/") == (200, "ok")
            while len(set(server.children) - set(first)) < len(first):
                time.sleep(0.05)
        else:
            taken = run(tmp_path / "data", "serve", "--port", server.port)
            assert taken.returncode == 1 and "Choose another --port" in taken.stderr
        children = server.children
        server.process.send_signal(getattr(signal, ending))
        assert server.process.wait(10) == (0 if ending == "SIGINT" else -signal.SIGKILL)
        assert have_ended(children)
        socket.create_server(("127.0.0.1", server.port)).close()
    assert "Traceback" not in server.log.read_text()


def test_children_that_are_spawned_as_on_windows_and_macos(tmp_path):
    env = {"MODESURVEY_DATA": str(tmp_path), "DJANGO_SETTINGS_MODULE": "modesurvey.settings"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", SPAWNING]
    with subprocess.Popen(command, env=os.environ | env, cwd=ROOT, text=True, **pipes) as parent:
        assert parent.stdout.readline() == "b'ok'\n"
        children = psutil.Process(parent.pid).children()
        parent.kill()
    assert children and have_ended(children)


@pytest.mark.further
def test_slow_clients_and_waiting_saves_hold_up_no_page(installed):
    data, env = installed()
    with (
        serving(data, "--workers", 2, env=env) as server,
        closing(sqlite3.connect(data / "modesurvey.sqlite3", isolation_level=None)) as database,
        ThreadPoolExecutor(24) as pool,
        ExitStack() as slow,
    ):
        for path in [LINK, "/admin/login/"] * 20:
            line = slow.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            line.sendall(
                f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nx".encode()
            )
        crowd = [Visitor([server.port]) for _ in range(24)]
        assert set(pool.map(lambda each: each.go(LINK), crowd)) == {200}
        database.execute("BEGIN IMMEDIATE")
        starts = [pool.submit(each.go, LINK, {}) for each in crowd]
        for path in ["/health/", LINK, "/static/survey.css"] * 5:
            assert support.Visitor(server.url).get(path)[0] == 200
        assert not any(each.done() for each in starts)
        database.execute("ROLLBACK")
        assert {each.result() for each in starts} == {200}
        bursts = database.execute("SELECT burst_starts FROM survey_study").fetchone()
        assert bursts == (24,), "whichever worker each of them met"
    assert "ERROR" not in server.log.read_text()
