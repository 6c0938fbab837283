import json
import re
import tomllib

import pytest
from django.db import connection
from django.test import Client

from tests.support import EVERYTHING, NAMING_ITEMS, records, take_part, text_of

STUDY = "/admin/studies/small/"
SHEET = STUDY + "ethics/"
DJANGOS_OWN = re.compile(r"django_(migrations|content_type)|auth_(permission|group.*|user_.*)")


def test_every_column_of_the_database_is_on_the_sheet(study, admin_client):
    sheet, missing = text_of(admin_client.get(SHEET)), []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if DJANGOS_OWN.fullmatch(table):
                continue
            listed = re.search(rf" {table} : ((\w+, )*\w+)", sheet)
            for column in connection.introspection.get_table_description(cursor, table):
                if f"{table}.{column.name} " not in sheet and column.name not in (
                    listed[1].split(", ") if listed else []
                ):
                    missing.append(f"{table}.{column.name}")
    assert missing == []


def test_every_cookie_word_and_picture_is_on_the_sheet(make_study, admin_client):
    study, browser = make_study(text=EVERYTHING), Client()
    pages = [browser.get("/s/small/"), take_part(browser, pages=0, consent="yes")]
    pages += [take_part(browser), browser.get("/s/small/withdraw/")]
    admin_client.post(STUDY + "change/", {"action": "close"})
    response = admin_client.get(SHEET)
    sheet = text_of(response)
    cookies = sheet.split("Every cookie")[1].split("All that")[0]
    assert len(names := {*browser.cookies, *admin_client.cookies}) == 3
    assert all(f" {name} " in cookies for name in names)
    for page in pages:
        for text in re.findall(r">\s*([^<>]*[a-z]{2}[^<>]*?)\s*<", page.text.split("<main>")[1]):
            pattern = re.sub(r"\d+", r"\\d+", re.escape(re.sub(r"^\d+\. ", "", text)))
            assert re.search(pattern, sheet), text
    assert "{" not in sheet
    assert all(item.picture_digest in response.text for item in study.items.all())


def test_the_sheet_follows_the_settings(study, make_study, admin_client):
    make_study(text=EVERYTHING, slug="full")
    plain, full = (
        text_of(admin_client.get(url)) for url in (SHEET, SHEET.replace("small", "full"))
    )
    for claim in (
        "panel’s own timings could be matched",
        "tick a box",
        "50% of the repeated",
        "C0DE",
    ):
        assert claim in full and claim not in plain


@pytest.mark.parametrize("text", ["<i>x</i>\"'&", "=cmd|'/c x'!A1", "$x$ \\y{", "峰 مرحبا"])
def test_users_text_stays_text(make_study, admin_client, client, command, text):
    quoted = json.dumps(text, ensure_ascii=False)
    settings = ("title", "instructions", "question", "consent", "completion_code", "words.start")
    item = f"name = {quoted}, tags = [{quoted}], source = {quoted}, question = {quoted}"
    make_study(
        "".join(f"{key} = {quoted}\n" for key in settings),
        f'highest_option = 2\nanswer_type = "counts"\noptions = [{quoted}, "b"]\n'
        f'items = [{{ {item}, family = "values", values = [1, 2] }}]',
    )
    pages = [client.get("/s/small/"), take_part(client, pages=0, consent="yes")]
    pages += [take_part(client, choose=lambda _: 1), admin_client.get("/admin/")]
    for path in (
        "",
        "results/items/",
        "items/1/",
        "design/",
        "design/1/",
        "design/settings/",
        "ethics/",
        "manage/",
    ):
        pages.append(admin_client.get(STUDY + path))
    for page in pages:
        assert text in text_of(page) and "<i>" not in page.text
    assert admin_client.get(STUDY + "items/1/centers.svg").text.startswith("<svg")
    assert tomllib.loads(admin_client.get(STUDY + "design/study.toml").text)["title"] == text
    safe = "'" + text if text.startswith("=") else text
    for table in NAMING_ITEMS:
        row = records(command("export", "small", table))[0]
        cells = {*row, *row.values()}
        assert safe in cells and not any(cell.startswith("=") for cell in cells)
