from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.visitors import Visitor
from tests.hosting import conftest
from tests.support import records, serving


@pytest.mark.further
def test_a_crowd_that_starts_at_once_is_split_evenly(installed, database_url, monkeypatch):
    by_bins = conftest.STUDY.replace("n = 9,", "n = 9, grid.bins = [3, 4, 5],")
    monkeypatch.setattr(conftest, "STUDY", by_bins)
    data, env = installed(database_url, 'between = "bins"\n')
    with (
        serving(data, env=env) as one,
        serving(data.with_name("b") if database_url else data, env=env) as two,
    ):
        crowd = [Visitor([one.port, two.port][:: 1 - seed % 2 * 2], seed) for seed in range(36)]
        with ThreadPoolExecutor(len(crowd)) as pool:
            list(pool.map(lambda each: each.go("/s/crowd/"), crowd))
            assert set(pool.map(lambda each: each.go("/s/crowd/", {}), crowd)) == {200}
        people = records(one.export("respondents", "crowd"))
    assert Counter(row["level"] for row in people) == {"3": 12, "4": 12, "5": 12}
