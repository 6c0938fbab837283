"""Long work as jobs: waiting, cancelling, being cut off, and meeting other changes."""

import tomllib
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models.functions import Now
from django.test import Client

from analysis.models import Computed
from analysis.study.stored.method_cache import compute_missing
from analysis.views import waiting
from generator.errors import InputError
from survey import bulk, lifecycle, turns
from survey.design.change import Change
from survey.design.creation import change_unseen
from survey.design.study_file import stored_content
from survey.design.validation import check
from survey.jobs import queue
from survey.jobs.queue import send
from survey.jobs.running import Attempt, report_progress, run_job
from survey.models import Answer, Batch, Cached, Job, Respondent, Study
from survey.researcher import job_pages
from survey.simulation import simulate
from tests.conftest import SMALL
from tests.support import code_on, form_of, package_from, take_part, text_of

STUDY = "/admin/studies/small/"
ANSWERS = "name,flat,pair,trio\nAda,1,2,3\nBo,1,2,2\nCy,2,2,3\n"


@pytest.fixture(autouse=True)
def sent(monkeypatch, jobs_run_at_once):
    """Makes all work a job, with a turn for each respondent. Gives the keys that were sent."""
    for module, name in [(job_pages, "QUICK_ITEMS"), (job_pages, "QUICK_ANSWERS")]:
        monkeypatch.setattr(module, name, 0)
    monkeypatch.setattr(bulk, "ANSWERS_IN_A_STEP", 1)
    for name in ("TURN_SECONDS", "LONGEST_TURN_SECONDS", "PAUSE_SECONDS"):
        monkeypatch.setattr(turns, name, 0)
    keys = []
    monkeypatch.setattr(queue, "send", lambda job: keys.append(job.pk))
    return keys


@pytest.fixture
def begin_import(study, admin_client):
    def begin(text=ANSWERS, **fields):
        file = SimpleUploadedFile("answers.csv", text.encode())
        checked = admin_client.post(STUDY + "import/", {"file": file})
        page = admin_client.post(STUDY + "import/", form_of(checked) | {"import": ""} | fields).url
        return Job.objects.latest("pk"), page

    return begin


@pytest.fixture
def midway(monkeypatch):
    """Has something happen once, between two steps of the next job."""

    def arrange(event):
        progress, events = Attempt.progress, [event]

        def interrupted(attempt, stage, done, total):
            progress(attempt, stage, done, total)
            if done and events:
                events.pop()()
                report_progress()

        monkeypatch.setattr(Attempt, "progress", interrupted)

    return arrange


def fall_silent(model):
    model.objects.update(heard=Now() - timedelta(hours=1))


def test_an_import_shows_its_progress_and_no_one_until_it_is_whole(
    begin_import, midway, admin_client, export
):
    job, page = begin_import()
    assert "Waiting for a free worker" in text_of(admin_client.get(page))
    assert "Importing into small : waiting" in text_of(admin_client.get("/admin/"))
    assert "Ada" not in zlib.decompress(job.arguments).decode()
    seen = []

    def look():
        report_progress()
        seen.extend([text_of(admin_client.get(page)), Answer.objects.count()])
        seen.extend([export("responses"), admin_client.get(STUDY + "items/1/ratings.csv").text])
        seen.append({row["votes_1"] for row in export("items")})

    midway(look)
    run_job(job.pk)
    assert "Storing the respondents: 1 of 3" in seen[0]
    assert seen[1:] == [3, [], "respondent,flat\n", {"0"}]
    assert "Importing into small : done" in text_of(admin_client.get("/admin/"))
    told = ["Imported 3 respondents" in admin_client.get(page, follow=True).text for _ in "12"]
    assert told == [True, False] and "Importing" not in admin_client.get("/admin/").text
    assert len(export("responses")) == 9 and not Job.objects.get(pk=job.pk).arguments


@pytest.mark.parametrize("is_running", [False, True])
def test_a_cancelled_job_leaves_nothing(begin_import, midway, admin_client, is_running):
    job, page = begin_import()
    midway(lambda: admin_client.post(page)) if is_running else admin_client.post(page)
    run_job(job.pk)
    assert "Cancelled. Nothing was changed" in text_of(admin_client.get(page))
    assert not Respondent.objects.exists() and not Batch.objects.exists()


def test_a_job_cancelled_at_its_last_moment_stores_nothing(study, admin_client, sent, monkeypatch):
    page = admin_client.post(STUDY + "simulated/add/", {"respondents": 1}).url
    # It never hears of it before it finishes.
    monkeypatch.setattr(Attempt, "progress", lambda *report: admin_client.post(page))
    run_job(sent[0])
    assert not Respondent.objects.exists() and not Study.objects.get().simulated


def test_a_job_that_another_worker_took_over_counts_once(begin_import, midway, sent, study):
    job, _ = begin_import()

    def take_over():
        fall_silent(Job)
        queue.revive()
        run_job(job.pk)

    midway(take_over)
    run_job(job.pk)
    run_job(job.pk)
    assert sent.count(job.pk) == 2 and study.imports.count() == 1
    assert Respondent.objects.count() == study.respondents.count() == 3


def test_a_job_that_keeps_killing_its_worker_is_given_up(begin_import, admin_client):
    _, page = begin_import()
    Job.objects.update(state="running", tries=queue.MOST_TRIES)
    queue.revive()
    assert "Cancel" in text_of(admin_client.get(page))
    fall_silent(Job)
    queue.revive()
    assert "cut off 5 times" in text_of(admin_client.get(page))


def test_what_a_killed_process_left_is_swept(study):
    living, dead = (Batch.objects.create(study=study) for _ in "12")
    for batch in (living, dead):
        bulk.fill(batch, [bulk.Person({1: 2})], False, print)
    Batch.objects.filter(pk=dead.pk).update(heard=Now() - bulk.SILENCE * 2)
    bulk.sweep()
    assert [answer.respondent.batch for answer in Answer.objects.all()] == [living.pk]


def test_two_waiting_imports_are_compared_with_each_other(begin_import, admin_client, study):
    many = "flat,pair,trio\n" + "".join(
        f"{n % 4 + 1},{n // 4 % 4 + 1},{n // 16 + 1}\n" for n in range(0, 64, 3)
    )
    begun = [begin_import(text) for text in (many, ANSWERS, many)]
    for job, _ in begun:
        run_job(job.pk)
    assert "counted twice" in text_of(admin_client.get(begun[2][1]))
    assert study.imports.count() == 2 and Respondent.objects.count() == 22 + 3


def test_new_items_void_an_import_under_way(begin_import, midway, admin_client, sent):
    job, page = begin_import()
    form = form_of(admin_client.get(STUDY + "design/1/"))
    admin_client.post(STUDY + "design/1/", form | {"bins": 3, "save": ""})
    midway(lambda: run_job(sent[1]))
    run_job(job.pk)
    assert "The study was changed meanwhile" in text_of(admin_client.get(page))
    assert not Respondent.objects.exists()


def test_an_answer_that_arrives_while_pictures_are_drawn_is_kept(study, admin_client, midway, sent):
    form = form_of(admin_client.get(STUDY + "design/1/"))
    page = admin_client.post(STUDY + "design/1/", form | {"seed": "1, 2", "save": ""}).url
    midway(lambda: take_part(Client()))
    run_job(sent[0])
    assert "Nothing was changed. This study has answers" in text_of(admin_client.get(page))
    assert (study.items.count(), Answer.objects.count()) == (3, 3)


def test_a_real_respondent_stops_a_simulation(study):
    with pytest.raises(InputError, match="never mixed"):
        simulate(study, 1, progress=lambda stage, done, total: done and take_part(Client()))
    assert list(Respondent.objects.values_list("source", flat=True)) == ["collected"]


def test_a_new_study_is_made_by_a_job_and_then_meets_the_methods(admin_client, sent, admin_user):
    file = SimpleUploadedFile("small.toml", f"last_day = 2999-01-01{SMALL}".encode())
    page = admin_client.post("/admin/new/", {"start": "empty", "file": file}).url
    assert not Study.objects.exists()
    run_job(sent.pop())
    assert "The draft is created" in admin_client.get(page, follow=True).text
    assert list(Study.objects.get().members.all()) == [admin_user]
    fall_silent(Job)
    queue.revive()
    run_job(sent.pop())
    assert Computed.objects.exists() and not sent


def test_the_methods_of_several_studies_leave_a_worker_free(study, make_study, sent):
    make_study(slug="other")
    fall_silent(Job)
    for done in (1, 2):
        queue.revive()
        queue.revive()
        assert len(sent) == done
        run_job(sent[-1])


def test_the_robustness_table_waits_for_its_job(study, admin_client, sent, monkeypatch):
    monkeypatch.setitem(waiting.QUICKLY_COMPUTED, "seeds", 0)
    page = admin_client.get(STUDY + "robustness.csv?excluded").url
    assert admin_client.get(STUDY + "robustness.csv?excluded").url == page
    run_job(sent[0])
    assert admin_client.get(page).url == STUDY + "results/robustness/?excluded"
    assert admin_client.get(STUDY + "robustness.csv").text.startswith("method,")


def test_only_the_team_sees_or_cancels_a_job(begin_import, client, django_user_model, admin_user):
    job, page = begin_import()
    Study.objects.get().members.add(admin_user)
    client.force_login(django_user_model.objects.create_superuser("other"))
    assert client.get(page).status_code == client.post(page).status_code == 404
    assert Job.objects.get(pk=job.pk).state == "waiting"


def test_a_job_leads_only_to_the_dashboard(begin_import, admin_client):
    job, page = begin_import()
    run_job(job.pk)
    assert admin_client.get(page, {"then": "//example.org/admin/"}).url == STUDY


def test_a_deleted_study_takes_its_job_along(begin_import, midway, study, caplog):
    job, _ = begin_import()
    midway(lambda: lifecycle.delete_study(study, "small"))
    run_job(job.pk)
    assert not Respondent.objects.exists() and not caplog.records


def test_a_report_is_kept_until_someone_withdraws(study, admin_client, monkeypatch, midway):
    def write(study, options, output, progress):
        assert not Cached.objects.filter(key="report").exists(), "it goes in a turn of its own"
        output.write(b"%d people" % study.respondents.count())
        progress("Writing", 1, 1)

    def withdraw():
        Client().post("/s/small/withdraw/", {"code": codes.pop()})

    codes = [code_on(take_part(Client())) for _ in range(3)]
    monkeypatch.setattr(queue, "send", lambda job: run_job(job.pk))
    monkeypatch.setattr("analysis.study.report.package.write_package", write)
    midway(withdraw)
    assert package_from(admin_client) == b"2 people"
    assert admin_client.get(STUDY + "report.zip").content == b"2 people"
    withdraw()
    assert not Cached.objects.exists() and package_from(admin_client) == b"1 people"
    take_part(Client())
    assert package_from(admin_client) == b"2 people"


def test_a_job_that_the_queue_fails_to_take_is_sent_again(study, admin_client, monkeypatch):
    def enqueue(key, priority):
        if failures:
            raise failures.pop()
        run_job(key)

    failures = [connection.Database.OperationalError("the connection is lost") for _ in "12"]
    monkeypatch.setattr(queue, "send", send)
    monkeypatch.setattr(queue, "huey_task", lambda: enqueue)
    Job.objects.all().delete()
    assert admin_client.post(STUDY + "simulated/add/", {"respondents": 2}).status_code == 302
    for expected in (0, 2):
        fall_silent(Job)
        queue.revive()
        assert study.respondents.count() == expected


def test_a_simulation_survives_slow_dealing_but_not_a_new_design(study):
    def dawdle(stage, done, total):
        if stage == "Dealing the items":
            dealt.append(done)
            fall_silent(Batch)
            bulk.sweep()

    dealt = []
    simulate(study, 2, progress=dawdle)
    with pytest.raises(InputError, match="changed meanwhile"):
        simulate(study, 1, progress=lambda *report: Study.objects.update(revision="new"))
    assert dealt == [0, 1] and Respondent.objects.count() == 2


def test_picks_for_values_that_were_replaced_meanwhile_are_not_kept(make_study, admin_client):
    def edit(*report):
        new = old | {"items": [old["items"][0] | {"values": [0, 0.01, 5, 9, 10]}]}
        Change(study, old, check(new, "t")).store(print)

    item = '{ name = "a", family = "values", bins = 3, values = [0, 1, 5, 9, 10] }'
    old = stored_content(study := make_study(text=f'title = "T"\nitems = [{item}]'))
    key = study.items.get().pk
    compute_missing(study, "methods", edit)
    assert study.items.get().pk == key, "since its bars are the same"
    assert admin_client.get(STUDY + "items/1/centers.svg").status_code == 200


@pytest.mark.skipif(connection.vendor == "sqlite", reason="it has one writer at a time")
@pytest.mark.django_db(transaction=True)
def test_deleting_a_study_waits_for_the_turn_of_an_import(study):
    def delete():
        with closing(connection):
            return lifecycle.delete_study(study, "small")

    def meet(*report):
        deleted.append(pool.submit(delete))
        with connection.cursor() as cursor:
            while not deleted[0].done():
                cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
                if cursor.fetchone():
                    return

    deleted = []
    with ThreadPoolExecutor(1) as pool:
        bulk.fill(Batch.objects.create(study=study), [bulk.Person({1: 2})], False, meet)
    assert deleted[0].result() and not Answer.objects.exists()


def test_a_design_is_parsed_outside_the_lock_and_overwrites_no_later_one(study, monkeypatch):
    def parse(text):
        depths.add(len(connection.atomic_blocks))
        return loads(text)

    def set_quota(*report):
        change_unseen(study, {"quota": 7})

    old, loads, depths = stored_content(study), tomllib.loads, set()
    monkeypatch.setattr(tomllib, "loads", parse)
    with pytest.raises(InputError, match="changed elsewhere"):
        Change(study, old, check(old | {"repeats": 1}, "t")).store(print, set_quota)
    assert stored_content(study)["quota"] == 7 and depths == {len(connection.atomic_blocks)}
