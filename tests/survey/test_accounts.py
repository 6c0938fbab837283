import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from survey.researcher.account_changes import CHANGES
from tests.support import text_of

ACCOUNTS = "/admin/auth/user/"
PASSWORD = "a long pass phrase"


def page_of(account, name):
    return f"{ACCOUNTS}{account.pk}/{name}/"


@pytest.fixture
def ana(db):
    return User.objects.create_user("ana", password=PASSWORD, is_staff=True)


@pytest.fixture
def as_ana(ana):
    (client := Client()).force_login(ana)
    return client


def test_the_pages_are_for_superusers_and_show_no_hash(admin_client, ana, as_ana):
    pages = [page_of(ana, name) for name in ("change", "password", *CHANGES)]
    before = list(User.objects.values())
    for path in [ACCOUNTS, ACCOUNTS + "add/", ACCOUNTS + "?username=ana&o=9", *pages]:
        text = text_of(admin_client.get(path, follow=True))
        assert not re.search("LDAP|hash|salt|algorithm|Django", text), path
        assert as_ana.get(path).status_code == as_ana.post(path).status_code == 403
    assert list(User.objects.values()) == before
    assert admin_client.get(ACCOUNTS + "?username=%00").status_code in {200, 400}
    assert "no longer exists" in text_of(
        admin_client.get(f"{ACCOUNTS}{10**30}/change/", follow=True)
    )


@pytest.mark.parametrize(
    ("username", "password", "message"),
    [
        ("Ana", PASSWORD, "exists already"),
        ("b o", PASSWORD, "valid username"),
        ("bo", "12345678", "too common"),
    ],
)
def test_a_wrong_new_account_is_refused(admin_client, ana, username, password, message):
    form = {"username": username, "password1": password, "password2": password}
    assert message in text_of(admin_client.post(ACCOUNTS + "add/", form))
    assert User.objects.count() == 2


def test_usernames_and_passwords_change(admin_client, ana, as_ana):
    def twice(password):
        return {"new_password1": password, "new_password2": password}

    own = twice("her own choice") | {"old_password": "wrong"}
    assert "Nothing was saved" in text_of(as_ana.post("/admin/password_change/", own))
    changed = as_ana.post("/admin/password_change/", own | {"old_password": PASSWORD}, follow=True)
    assert "Your password is changed" in text_of(changed) and "New study" in changed.text
    assert Client().login(username="ana", password="her own choice")

    assert "exists already" in admin_client.post(page_of(ana, "change"), {"username": "admin"}).text
    admin_client.post(page_of(ana, "change"), {"username": "anna"})
    admin_client.post(page_of(ana, "password"), twice("the one she was given"))
    assert as_ana.get("/admin/").status_code == 302
    assert Client().login(username="anna", password="the one she was given")


@pytest.mark.parametrize("change", ["demote", "deactivate", "delete"])
def test_the_last_active_superuser_stays(admin_client, admin_user, ana, change):
    User.objects.create_superuser("former", is_active=False)
    superusers = User.objects.filter(is_superuser=True, is_active=True)
    for send in (admin_client.get, admin_client.post):
        assert "only active superuser" in text_of(send(page_of(admin_user, change), follow=True))
    assert list(superusers.all()) == [admin_user]
    admin_client.post(page_of(ana, "promote"))
    assert admin_client.post(page_of(admin_user, change), follow=True).status_code == 200
    assert list(superusers.all()) == [ana]


@pytest.mark.parametrize("change", ["deactivate", "delete"])
def test_losing_a_sole_member_is_announced_without_naming_the_study(
    study, admin_client, ana, as_ana, change
):
    assert "only active member" not in text_of(admin_client.get(page_of(ana, change)))
    study.members.add(ana)
    asked = text_of(admin_client.get(page_of(ana, change)))
    assert "only active member of 1 study, which every superuser" in asked
    assert "small" not in asked.lower() and as_ana.get("/admin/").status_code == 200
    admin_client.post(page_of(ana, change))
    assert admin_client.get("/admin/studies/small/").status_code == 200
    assert as_ana.get("/admin/").status_code == 302


def test_reactivation_returns_only_what_no_one_else_has(make_study, admin_client, ana, as_ana):
    make_study(slug="alone").members.add(ana)
    make_study(slug="together").members.add(ana, User.objects.create_user("bo", is_staff=True))
    admin_client.post(page_of(ana, "deactivate"))
    asked = text_of(admin_client.get(page_of(ana, "reactivate")))
    assert "now see: alone" in asked and "leave 1 study" in asked and "together" not in asked
    admin_client.post(page_of(ana, "reactivate"))
    assert [study.slug for study in ana.studies.all()] == ["alone"]
    assert as_ana.get("/admin/").status_code == 302, "an old login has ended"
    assert as_ana.login(username="ana", password=PASSWORD)

    ana.studies.add(make_study(slug="later"))
    admin_client.post(page_of(ana, "reactivate"))
    assert ana.studies.count() == 2
