import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.crowd import crashes
from benchmarks.harness import data_folder
from benchmarks.visitors import Visitor, stored_as_acknowledged
from tests.support import records, serving

LINK = "/s/crowd/"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.mark.further
def test_a_killed_server_loses_nothing(database_url):
    with data_folder(database_url):
        whole, finished = crashes(times=2, people=6)
    assert whole and finished >= 6


def test_a_crowd_is_balanced_and_stops_at_the_quota(installed, database_url, tmp_path):
    data, env = installed(database_url, "items_per_respondent = 3\nquota = 8\n")
    with (
        serving(data, env=env) as one,
        serving(data.with_name("b") if database_url else data, env=env) as two,
    ):
        crowd = [Visitor([one.port, two.port][:: 1 - seed % 2 * 2], seed) for seed in range(47)]
        with ThreadPoolExecutor(len(crowd)) as pool:
            list(pool.map(lambda each: each.go(LINK), crowd))
            assert set(pool.map(lambda each: each.go(LINK, {}), crowd[:37])) == {200}
            assert set(pool.map(Visitor.answer_page, crowd[:8])) == {200}
            assert set(pool.map(lambda each: each.go(LINK, {}), crowd[37:])) == {403}
            assert set(pool.map(Visitor.answer_page, crowd[8:37])) == {200}
        responses = one.export("responses", "crowd")
    dealt = Counter(row["item"] for row in records(responses))
    assert stored_as_acknowledged(crowd, responses)
    assert len(dealt) == 10 and max(dealt.values()) - min(dealt.values()) <= 1


@pytest.mark.further
def test_a_respondent_alternates_between_servers_and_outlasts_a_restart(installed, cluster):
    data, env = installed(cluster.new_database(), "record_seconds = true\n")
    with serving(data, env=env) as one, serving(data.with_name("b"), env=env) as two:
        visitor = Visitor([one.port, two.port])
        visitor.go(LINK)
        visitor.go(LINK, {})
        answers = {f"q{n}": "3" for n in range(1, 5)}
        cluster.stop()
        try:
            assert visitor.go(visitor.path, answers) == 503
            assert "not saved" in visitor.page and visitor.go(visitor.path, {}) == 503
        finally:
            cluster.start()
        assert visitor.go(visitor.path, {}) == 200 and "Page 2" in visitor.page
        visitor.saved |= answers
        assert "Thank you" in visitor.take_part(LINK).page
        responses = two.export("responses", "crowd")
    assert stored_as_acknowledged([visitor], responses)
    assert all(row["seconds"] for row in records(responses))
    assert "Password" in one.announced and "Password" not in two.announced


@on_linux
@pytest.mark.further
def test_a_page_that_finds_no_room_can_be_sent_again(installed):
    import resource

    data, env = installed()
    with serving(data, env=env) as server:
        visitor, any_size = Visitor([server.port]), resource.RLIM_INFINITY
        visitor.go(LINK)
        visitor.go(LINK, {})
        resource.prlimit(server.children[0].pid, resource.RLIMIT_FSIZE, (1, any_size))
        assert visitor.go(visitor.path, {f"q{n}": "3" for n in range(1, 5)}) == 503
        assert "not saved" in visitor.page and records(server.export("responses", "crowd")) == []
        resource.prlimit(server.children[0].pid, resource.RLIMIT_FSIZE, (any_size, any_size))
        assert visitor.go(visitor.path, {}) == 200
        assert [row["answer"] for row in records(server.export("responses", "crowd"))] == ["3"] * 4
