"""Jobs in real workers."""

import functools
import re
import signal
import sys
from collections import Counter

import psutil
import pytest

from tests.browser.phones import wait_until
from tests.conftest import SMALL
from tests.support import Visitor, launch, records, run, serving

PEOPLE = 12_000


@pytest.mark.further
def test_a_job_survives_a_kill_and_counts_once(tmp_path, database_url):
    data, env = tmp_path / "data", {"DATABASE_URL": database_url}
    (file := tmp_path / "small.toml").write_text(SMALL)
    assert run(data, "create_study", file, env=env).returncode == 0
    with serving(data, env=env) as server:
        researcher = Visitor(server.url)
        researcher.get("/admin/login/")
        login = {key.lower(): server.announced[key] for key in ("Username", "Password")}
        researcher.post("/admin/login/", **login)
        researcher.post("/admin/studies/small/simulated/add/", respondents=PEOPLE)
        page = re.search(r"/admin/jobs/\d+/", researcher.get("/admin/")[1])[0]
        wait_until(lambda: "Storing the respondents" in researcher.get(page)[1], 60)
        server.process.kill()
    assert records(server.export("ratings", "small")) == []

    with serving(data, "--port", server.port, env=env) as server:
        wait_until(lambda: "small</a>: done" in researcher.get("/admin/")[1], 90)
        rows = records(server.export("responses", "small"))
    assert Counter(Counter(row["respondent"] for row in rows).values()) == {3: PEOPLE}


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
def test_a_worker_ends_with_its_terminal(tmp_path):
    hang_up = functools.partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # even under nohup
    with launch(tmp_path / "data", "worker", preexec_fn=hang_up) as worker:
        try:
            # Its chores start last. Before them come the main thread and huey's two.
            threads = psutil.Process(worker.pid).num_threads
            wait_until(lambda: (tmp_path / "data/queue.sqlite3").exists() and threads() >= 5, 60)
            worker.send_signal(signal.SIGHUP)
            assert worker.wait(10) == -signal.SIGHUP
        finally:
            worker.kill()
