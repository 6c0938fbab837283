"""Jobs in real workers."""

import re
from collections import Counter

import pytest

from tests.browser.phones import wait_until
from tests.conftest import SMALL
from tests.support import Visitor, records, run, serving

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
