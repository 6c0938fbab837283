from contextlib import nullcontext
from itertools import count
from types import SimpleNamespace

import pytest
from django.db import connection

from survey import turns


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has a single writer")
@pytest.mark.parametrize(("a_save_waits", "steps_in_a_turn"), [(True, 2), (False, 12)])
def test_long_work_makes_way_for_a_waiting_save(db, monkeypatch, a_save_waits, steps_in_a_turn):
    done, pauses, ticks = [], [], count()
    clock = SimpleNamespace(monotonic=lambda: next(ticks) * 0.13)
    clock.sleep = lambda seconds: pauses.append(len(done))
    monkeypatch.setattr(turns, "time", clock)
    with turns.in_turn() if a_save_waits else nullcontext():
        turns.in_turns(done.append(step) for step in range(30))
    assert pauses[:2] == [steps_in_a_turn, 2 * steps_in_a_turn] and len(done) == 30
