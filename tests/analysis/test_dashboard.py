import re
from xml.etree import ElementTree

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.methods.registry import METHODS
from tests.support import text_of
from tests.usual_parts import TABLES

STUDY = "/admin/studies/small/"


def test_an_empty_dashboard_says_how_to_start(admin_client):
    assert "Choose New study" in text_of(admin_client.get("/admin/"))


def test_the_page_follows_the_answers(study, admin_client, import_table):
    page = text_of(admin_client.get(STUDY))
    assert "No answers to count yet" in page and "import answers collected elsewhere" in page
    assert "http://testserver/s/small/" in page
    assert "No votes to count yet" in text_of(admin_client.get(STUDY + "items/1/"))

    import_table("flat,pair,trio\n1,2,3\n")
    page = text_of(admin_client.get(STUDY))
    assert "Only one respondent" in page and "undefined no item has two answers to compare" in page

    import_table("flat,pair,trio\n1,2,4\n")
    admin_client.post("/s/small/")
    page = text_of(admin_client.get(STUDY))
    assert re.search(r"among themselves 3 items 0.5385 an interval needs 5 samples .* 0.6154", page)
    assert "started 3 finished 2" in page and "Only one respondent" not in page


def test_an_item_shows_votes_picks_and_figures(study, admin_client, import_table):
    import_table("flat,pair,trio\n1,2,3\n1,2,3\n1,2,4\n")
    response = admin_client.get(STUDY + "items/3/")
    page = text_of(response)
    assert "3 2 4 or more 1 Majority: 3" in page and "SC picks K = 3" in page
    assert "p < 0.0001" in page
    urls = re.findall(r'<img src="(.+?)"', response.text)
    assert urls == [f"{STUDY}items/3/{name}.svg" for name in ("centers", *METHODS)]
    figures = [admin_client.get(url).text for url in (*urls[:2], *urls[-2:])]
    assert len(set(figures)) == 4
    assert all(ElementTree.fromstring(figure).tag.endswith("svg") for figure in figures)
    tables = [admin_client.get(url).text for url in re.findall(r'href="(\S+csv)"', response.text)]
    assert len(tables) == response.text.count("<table") == 3
    assert all("\ntrio," in table and "\npair," not in table for table in tables)


def test_an_item_links_to_its_neighbours_and_the_list_with_the_same_people(study, admin_client):
    text = admin_client.get(STUDY + "items/2/?excluded").text
    for path, label in [("items/1", "‹ Previous"), ("results/items", "All"), ("items/3", "Next")]:
        assert text.count(f'href="{STUDY}{path}/?excluded">{label}') == 2


def test_an_item_shows_the_dip_test_of_the_unrounded_values(make_study, admin_client, export):
    values = np.random.default_rng(0).normal(0, 2, 200).round().tolist()
    make_study(
        text=f'title = "a"\nitems = [{{ name = "a", family = "values", values = {values} }}]'
    )
    page = text_of(admin_client.get(STUDY + "items/1/"))
    assert re.search(r"Dip test: p = (1|0\.[5-9]).*As they are.* p < 0.0001", page)
    row = export("metrics")[0]
    assert float(row["dip_p"]) < 0.0001 and float(row["unrounded_dip_p"]) > 0.5


@pytest.mark.parametrize("table", TABLES)
def test_a_download_equals_the_command(study, admin_client, import_table, command, table):
    import_table("flat,pair,trio\n1,2,3\n1,,4\n")
    response = admin_client.get(f"{STUDY}{table}.csv")
    assert response.text == command("export", "small", table)
    assert response["Content-Disposition"] == f'attachment; filename="small-{table}.csv"'


def test_a_study_is_closed_and_opened(study, admin_client, client):
    for action, status in [("close", 403), ("open", 200)]:
        admin_client.post(STUDY + "change/", {"action": action})
        assert client.get("/s/small/").status_code == status


@pytest.mark.parametrize("path", ["secrets.csv", "items/4/", "items/0/", "items/1/k.svg", "../no/"])
def test_what_does_not_exist_is_not_found(study, admin_client, path):
    assert admin_client.get(STUDY + path).status_code == 404


def test_queries_do_not_grow_with_respondents_or_items(make_study, admin_client, command):
    counts = []
    for items, respondents in [(2, 2), (12, 200)]:
        entry = f'name = "a", family = "exponential", n = 9, grid.seed = {[*range(items)]}'
        slug = make_study(text=f'title = "t"\nitems = [{{ {entry} }}]', slug=f"s{items}").slug
        command("simulate", slug, "--respondents", respondents)
        admin_client.get(f"/admin/studies/{slug}/")  # runs the methods, once
        with CaptureQueriesContext(connection) as queries:
            admin_client.get(f"/admin/studies/{slug}/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_added_researcher_can_log_in(study, admin_client, client):
    password = "a long pass phrase"
    form = {"username": "second", "password1": password, "password2": password}
    assert "Save" in admin_client.post("/admin/auth/user/add/", form, follow=True).text
    client.post("/admin/login/", {"username": "second", "password": password})
    assert client.get("/admin/new/").status_code == 200
    assert client.get("/admin/auth/user/").status_code == 403
