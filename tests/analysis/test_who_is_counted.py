"""The switch for unfinished and excluded respondents stays on, and leaves its mark."""

import html
import io
import re
from zipfile import ZipFile

import pytest

from tests.support import form_of, package_from, records, text_of
from tests.usual_parts import TABLES

STUDY, BOTH = "/admin/studies/small/", "?unfinished&excluded"
NOTE = "Unfinished and excluded respondents are counted too."


@pytest.fixture
def mixed(make_study, import_table):
    study = make_study('methods = ["sc_plus"]\n')
    import_table("flat,pair,trio\n1,2,3\n1,2,3\n1,2,4\n4,4,3\n2,2,\n")
    *_, fourth, fifth = study.respondents.order_by("pk").values_list("pk", flat=True)
    study.respondents.filter(pk=fourth).update(excluded="too_fast", quick=True)
    study.respondents.filter(pk=fifth).update(finished=False)
    return study


@pytest.mark.parametrize(
    "path",
    [
        "",
        "results/items/",
        "items/2/",
        "methods/",
        "manage/",
        "design/",
        "design/1/",
        "import/",
        "delete/",
    ],
)
def test_every_link_to_results_keeps_it(mixed, admin_client, path):
    page = html.unescape(admin_client.get(STUDY + path + BOTH).text)
    links = re.findall(rf'<a [^>]*href="{STUDY}([^"]*)"[^>]*>([^<]*)', page)
    # These show no answers.
    others = r"preview|design/study.toml|items/\d/\w+\.p|stimuli.csv$"
    lost = {
        text for link, text in links if "?unfinished" not in link and not re.match(others, link)
    }
    assert len(links) > 5 and lost <= {"count finished ones only", "leave them out"}


def test_closing_the_study_keeps_it(mixed, admin_client):
    action = re.search(r'action="(\S+/change/\S*)"', admin_client.get(STUDY + "?excluded").text)[1]
    assert (
        "who are counted here" in admin_client.post(action, {"action": "close"}, follow=True).text
    )


def test_a_form_keeps_it(mixed, admin_client):
    path = STUDY + "design/settings/?excluded"
    sent = admin_client.post(path, form_of(admin_client.get(path)) | {"title": "Other"})
    assert sent["Location"].endswith("/?excluded")


def test_an_item_has_the_switch(mixed, admin_client):
    page = admin_client.get(STUDY + "items/1/")
    link = re.search(r'href="([^"]+)">count them too', page.text)[1]
    assert "4 or more 0" in text_of(page) and "4 or more 1" in text_of(admin_client.get(link))


@pytest.mark.further
def test_every_file_is_marked(mixed, admin_client):
    for path in ("ranking.csv", "ranking.tex", "figures/ranking.pdf", "items/1/items.csv"):
        name = admin_client.get(STUDY + path + BOTH)["Content-Disposition"]
        assert "-with-unfinished-and-excluded." in name
    for figure in ("ranking", "threshold", "confusion"):
        assert NOTE in admin_client.get(f"{STUDY}figures/{figure}.svg{BOTH}").text
    archive = ZipFile(io.BytesIO(package_from(admin_client, BOTH)))
    assert NOTE in archive.read("report.html").decode().split("<nav")[0]
    # One method has no differences, and these items have no curves.
    for table in TABLES.keys() - {"differences", "ratings", "curves", "turning_points"}:
        for text in (
            archive.read(f"tables/{table}.csv").decode(),
            admin_client.get(f"{STUDY}{table}.csv{BOTH}").text,
        ):
            assert {row["also_counted"] for row in records(text)} == {"unfinished excluded"}


def test_the_quick_are_said_to_be_counted_only_if_they_are(mixed, admin_client):
    assert "so they are not counted" in text_of(admin_client.get(STUDY))
    assert "They are counted" in text_of(admin_client.get(STUDY + "?excluded"))
    mixed.respondents.filter(finished=True).update(quick=True)
    mixed.respondents.update(saves=9)
    assert "exclude 1 of them, and the rest are counted" in text_of(admin_client.get(STUDY))
