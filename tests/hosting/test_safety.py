import random
import time
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from survey.models import Answer, FailedLogins, Respondent
from survey.respondent import bursts, stopwatch
from tests import support
from tests.support import run, serving, take_part, text_of

STUDY = "/admin/studies/small/"


@pytest.mark.further
def test_the_deployment_check_is_clean_with_a_public_address(tmp_path):
    arguments = "check", "--deploy", "--fail-level", "WARNING"
    result = run(tmp_path / "data", *arguments, env={"MODESURVEY_URL": "https://study.example"})
    assert (result.returncode, result.stdout.strip()[-12:]) == (0, "0 silenced).")
    assert run(tmp_path / "data", *arguments).returncode == 1


def test_pages_allow_nothing_inline_and_nothing_from_elsewhere(study, admin_client):
    for path in ("/s/small/", "/s/no/", STUDY, "/admin/auth/user/"):
        policy = admin_client.get(path)["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert ("script-src" in policy) == path.startswith("/admin/")


def test_logins_are_throttled_by_account(admin_user, monkeypatch):
    def log_in(password, username="admin"):
        form = {"username": username, "password": password}
        return Client(REMOTE_ADDR="203.0.113.9").post("/admin/login/", form)

    for username in ("admin", "my secret typed here"):
        assert ["Too many" in log_in("wrong", username).text for _ in range(6)] == [False] * 5 + [
            True
        ]
    assert "Too many" in log_in("password").text
    stored = str(list(FailedLogins.objects.values()))
    assert not any(mark in stored for mark in ("203.0", "admin", "secret"))
    later = timezone.now() + timedelta(seconds=31)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert "Too many" not in log_in("wrong").text and "in 60 seconds" in log_in("password").text
    admin_user.set_password("new")
    admin_user.save()
    assert log_in("new").status_code == 302


def test_bursts_and_quick_runs_are_flagged_and_not_refused(
    study, admin_client, export, monkeypatch
):
    clock = [time.time()]
    fake = type("", (), {"time": lambda: clock[0], "monotonic": lambda: clock[0]})
    for module in (bursts, stopwatch):
        monkeypatch.setattr(module, "time", fake)
    monkeypatch.setattr(bursts, "recent", [0.0] * len(bursts.recent))

    def slowly(number):
        clock[0] += 2
        return 1

    for _ in range(21):
        take_part(Client(), choose=slowly)
    assert "Worth a look" not in admin_client.get(STUDY).text
    clock[0] += 60
    assert all("Thank you" in take_part(Client()).text for _ in range(23))
    page = text_of(admin_client.get(STUDY))
    assert (
        "23 started in bursts" in page and "23 finished implausibly" in page and "From 44" in page
    )
    assert {(row["answer"], row["quick"]) for row in export("responses")} == {
        ("1", "false"),
        ("2", "true"),
    }


def test_the_cap_bounds_those_who_start(make_study, admin_client):
    make_study("max_starts = 2")
    assert [Client().post("/s/small/").status_code for _ in range(3)] == [302, 302, 403]
    assert (
        Respondent.objects.count() == 2 and "No one else can start" in admin_client.get(STUDY).text
    )
    admin_client.post(STUDY + "manage/", {"action": "closing", "max_starts": 3})
    assert Client().post("/s/small/").status_code == 302


@pytest.mark.further
def test_only_researchers_may_send_much(installed):
    data, env = installed()
    with serving(data, env=env) as server:
        visitor, body = support.Visitor(server.url), b"x=" + b"x" * 110_000
        for path in ("/s/crowd/", "/admin/new/"):
            status, page = visitor.get(path, body)
            assert status == 413 and "<html" in page
        worker = server.children[0]
        peak = worker.memory_info().rss + 30 * 10**6
        assert visitor.get("/s/crowd/", body * 1000)[0] == 413
        assert worker.memory_info().rss < peak
        assert visitor.get("/s/crowd/", iter([body[:60_000]] * 2))[0] == 413, "sent in chunks"
        visitor.get("/s/crowd/")
        assert (
            "Page 1"
            in visitor.get("/s/crowd/", iter([b"csrfmiddlewaretoken=", visitor.token.encode()]))[1]
        )
        visitor.get("/admin/")
        visitor.post("/admin/login/", username="admin", password=server.announced["Password"])
        for _ in range(6):  # more than may arrive at once
            assert visitor.post("/admin/new/", start="empty", title="x" * 2 * 10**6)[0] == 200
        assert visitor.get("/s/crowd/", body)[0] == 413
        assert visitor.post("/admin/new/", title="x" * 51 * 10**6)[0] == 413


@pytest.mark.parametrize("seed", range(6))
def test_no_form_breaks_a_page_or_stores_a_wrong_answer(make_study, client, seed):
    make_study("record_seconds = true")
    choose = random.Random(seed).choice
    odd = [
        "1",
        "4",
        "5",
        "",
        "skip",
        "-1",
        "1.0",
        "\0",
        "٢",
        "9" * 5000,
        "<!--token-->",
        "1:x",
        "%ff",
    ]
    for _ in range(60):
        client.post("/s/small/")
        form = {
            choose(["q1", "q2", "q3", "q0", "shown", "code", ""]): [choose(odd), choose(odd[:3])][
                : choose([1, 2])
            ]
            for _ in range(6)
        }
        if choose(range(9)) == 0:
            client.cookies["respondent"] = (
                client.cookies["respondent"].value[:64] + "~" + choose(odd[:7])
            )
        path = choose(["1/", "1/", "2/", "0/", "9" * 30 + "/", "withdraw/", "next/"])
        assert client.post("/s/small/" + path, form).status_code in {200, 302}
    assert set(Answer.objects.values_list("value", flat=True)) <= {1, 4}
    assert Answer.objects.count() == [0, 2, 3][Respondent.objects.get().pages_saved]
