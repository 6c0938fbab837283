import re

import pytest
from django.contrib.auth.models import User
from django.urls import URLPattern, reverse

from analysis.views import urls as analysis
from generator.errors import InputError
from modesurvey.site import DashboardSite
from survey.models import Study
from survey.researcher import urls as survey
from tests.support import text_of

STUDY = "/admin/studies/small/"


@pytest.fixture
def account(django_user_model):
    return lambda name, **flags: django_user_model.objects.create(
        **{"username": name, "is_staff": True} | flags
    )


def urls_of(study):
    """Taken from the admin's routes, so that a new page is walked too."""
    samples = {"slug": "small", "table": "agreement", "position": 1, "figure": "sc", "step": "1"}
    samples |= {"section": "items", "format": "svg", "version": 1}
    samples |= {"number": 1, "family": "blobs", "digest": study.items.first().picture_digest}
    for route in DashboardSite().get_urls():
        if isinstance(route, URLPattern) and "slug" in route.pattern.converters:
            arguments = {key: samples[key] for key in route.pattern.converters}
            if route.name == "delete_import":
                arguments["number"] = study.imports.get().pk
            if route.name == "remove_member":
                arguments["number"] = study.members.first().pk
            if "figure" in arguments and "position" not in arguments:
                arguments["figure"] = "ranking"
            yield reverse(f"admin:{route.name}", kwargs=arguments)


def test_every_url_refuses_all_but_members(study, client, account, import_table):
    import_table("flat,pair,trio\n" + "1,2,3\n" * 3)
    study.members.add(member := account("member"), account("second"))
    urls, before = list(urls_of(study)), list(Study.objects.values())
    assert len(urls) > 20
    attack = {"action": "close", "name": "small", "username": "colleague"}

    for user in (None, account("no researcher", is_staff=False)):
        if user:
            study.members.add(user)
            client.force_login(user)
        for url in [
            *urls,
            "/admin/",
            *("/admin/" + re.sub("<.*?>", "1", page[0]) for page in survey.PAGES + analysis.PAGES),
        ]:
            for response in (client.get(url), client.post(url, attack)):
                assert response.status_code == 302 and response.url.startswith("/admin/login/")
    for user in (account("colleague"), account("superuser", is_superuser=True)):
        client.force_login(user)
        assert "small" not in client.get("/admin/").text.lower().replace("<small", "")
        for url in urls:
            assert client.get(url).status_code == client.post(url, attack).status_code == 404, url
    assert list(Study.objects.values()) == before

    client.force_login(member)
    # The study has no preregistration, no plan to apply, and no marks.
    absent = "preregister/1.txt", "plan/apply/", "marks/figure.svg"
    urls = [url for url in urls if not url.endswith(absent)]
    assert {client.get(url, follow=True).status_code for url in urls} == {200, 405}


def test_an_import_is_deleted_only_through_its_own_study(
    study, make_study, import_table, client, account
):
    import_table("flat,pair,trio\n1,2,3\n")
    make_study(slug="mine").members.add(colleague := account("colleague"))
    client.force_login(colleague)
    url = f"/admin/studies/mine/import/{study.imports.get().pk}/delete/"
    assert client.post(url).status_code == 404 and study.respondents.count() == 1


def test_a_draft_shows_visitors_nothing(study, client):
    assert "Small" in client.get("/s/small/").text
    Study.objects.update(state="draft")
    for path in ("", "1/", "thanks/", "withdraw/"):
        assert "Small" not in client.get(f"/s/small/{path}", follow=True).text


def removal(user):
    return f"{STUDY}members/{user.pk}/remove/"


def test_members_are_added_and_removed(study, admin_client, admin_user, client, account):
    def add(username):
        form = {"action": "add", "username": username}
        return admin_client.post(STUDY + "manage/", form, follow=True)

    client.force_login(colleague := account("colleague"))
    assert client.get(STUDY).status_code == 404, "a study without members is the superusers'"
    refused = add("nobody")
    assert text_of(refused).count("no active account 'nobody'") == 1
    assert 'value="nobody"' in refused.text and "{" not in text_of(refused)
    assert removal(colleague) in add("colleague").text
    assert "Remove colleague?" in text_of(admin_client.get(removal(colleague)))
    assert "Leave small?" in text_of(client.get(removal(colleague)))
    assert client.get(STUDY).status_code == admin_client.get(STUDY).status_code == 200
    for send in (admin_client.post, admin_client.post, admin_client.get):
        assert "Add member" in text_of(send(removal(colleague), follow=True))
    assert client.get(STUDY).status_code == 404
    assert "needs a member" in text_of(admin_client.post(removal(admin_user), follow=True))
    add("colleague")
    assert "You have left" in text_of(admin_client.post(removal(admin_user), follow=True))
    assert list(study.members.all()) == [colleague]


def test_a_deactivated_member_is_shown_and_can_be_removed(study, admin_client, admin_user, account):
    study.members.add(admin_user, gone := account("gone", is_active=False))
    manage = admin_client.get(STUDY + "manage/")
    assert "gone Deactivated" in text_of(manage) and removal(gone) in manage.text
    assert removal(admin_user) not in manage.text
    admin_client.post(removal(gone))
    assert list(study.members.all()) == [admin_user]
    again = admin_client.post(STUDY + "manage/", {"action": "add", "username": "gone"})
    assert "gone is deactivated" in text_of(again)


def test_a_new_study_is_its_makers(client, admin_client, account):
    client.force_login(maker := account("maker"))
    client.post("/admin/new/", {"title": "Small", "start": "worked-examples"})
    assert (client.get(STUDY).status_code, admin_client.get(STUDY).status_code) == (200, 404)
    maker.is_active = False
    maker.save()
    assert admin_client.get(STUDY).status_code == 200, "it is not lost with its last member"
    assert "since it has no active member" in text_of(admin_client.get("/admin/"))
    assert "None is active, so every superuser" in text_of(admin_client.get(STUDY + "manage/"))


def test_members_by_command(db, command, account):
    for name in "ab":
        account(name)
    command("create_study", "worked-examples", "--member", "a")
    assert command("members", "worked-examples") == "a\n"
    assert command("members", "worked-examples", "--add=b", "--remove=a") == "b\n"
    User.objects.filter(username="b").update(is_active=False)
    assert command("members", "worked-examples") == "b (deactivated)\n"
    with pytest.raises(InputError, match="'c' is not a member"):
        command("members", "worked-examples", "--add=a", "--remove=c")
    assert command("members", "worked-examples", "--remove=b") == ""
