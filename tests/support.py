"""Helpers that run the product as users do."""

import csv
import html
import io
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from email import message_from_string
from html.parser import HTMLParser
from http.cookiejar import CookieJar
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import unquote, urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
import pytest
import xlsxwriter

ROOT = Path(__file__).parent.parent
# .ci/check-install names an installed copy here.
INSTALLED = os.environ.get("INSTALLED_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, str(ROOT / "manage.py")]

NAMING_ITEMS = ["items", "choices", "metrics", "stimuli", "responses", "ratings"]  # of the tables
# In ../shared/response-files, each with its separator and encoding.
RESPONSE_FILES = {
    "excel-semicolon.csv": (";", "cp1252"),
    "google-forms.csv": (",", "utf-8"),
    "limesurvey.csv": (";", "utf-8-sig"),
    "long.tsv": ("\t", "utf-8"),
    "qualtrics.csv": (",", "utf-8"),
}
# Every setting and every family, none at its default.
EVERYTHING = """
title = "Gipfel"
language = "de"
instructions = "Sie sehen {items} Bilder.\\n\\nDas dauert {minutes} Minuten."
question = "Wie viele?"
highest_option = 3
options = ["eins", "zwei", "drei oder mehr"]
allow_skip = true
consent = "Die Teilnahme ist freiwillig."
items_per_page = 3
order = "random"
items_per_respondent = 4
repeats = 2
share_y_axis = true
record_seconds = true
max_failed_checks = 1
min_consistency = 0.5
min_seconds_per_item = 1e-9
completion_code = "C0DE"
return_url = "https://panel.example/done?cc=C0DE"
shared_device = true
last_day = 2999-01-01
quota = 50
words = { start = "Los", page = "Seite {page} von {pages}" }

[[items]]
name = "Übung"
family = "uniform"
role = "practice"
n = 30
blocks = [[0, 1], [2.5, 3]]
skip = 3

[[items]]
name = "mix"
family = "mixture"
tags = ["skew", "two words"]
centers = [0, 1e-7]
weights = [3, 1]
shapes = ["normal", "lognormal"]
outliers = [9]
grid = { widths = [[1], [0.5, -2]], seed = [2, 1], n = [40] }

[[items]]
name = "own"
family = "values"
source = "typed in"
values = [0.1, 1000, 1.234, -2.5e-12, 0.30000000000000004]
grid = { bins = [3, 7] }

[[items]]
name = "wave"
family = "harmonic"
n = 9
frequency = 1
grid = { transform = ["cube", "none"], outliers = [[], [5, 6]] }

[[items]]
name = "check"
family = "blobs"
role = "check"
expected = 2
question = "Wählen Sie zwei."
n = 20
centers = [0, 9]
std = 1
round_to = 0.5
"""


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return path


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def rows_of(path):
    separator, encoding = RESPONSE_FILES.get(path.name, (",", "utf-8"))
    return list(csv.reader(io.StringIO(path.read_text(encoding)), delimiter=separator))


def text_of(response):
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def code_on(response):
    return re.search(r'id="withdrawal-code">(.+?)<', response.text)[1]


def pictures_in(page):
    return [unquote(svg) for svg in re.findall(r'<img src="data:image/svg\+xml,(.*?)"', page)]


def package_from(client, query=""):
    """Returns the replication package of the study "small", as its button and its job give it."""
    response = client.get(f"/admin/studies/small/report.zip{query}", follow=True)
    if response.redirect_chain:
        link = re.search(r'href="([^"]+)">Download<', response.text)[1]
        response = client.get(html.unescape(link))
    return response.content


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return content.getvalue()


def form_of(response):
    """What a browser would send for a page's fields, left as they are."""
    reader = _FormReader()
    reader.feed(response.text)
    return reader.fields


class _FormReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self.inside = {}, None

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag == "input" and has.get("type") != "file":
            if has.get("type") not in {"checkbox", "radio"} or "checked" in has:
                self.fields[has["name"]] = has.get("value", "on" if "checked" in has else "")
        elif tag in {"textarea", "select"}:
            self.inside = tag, has["name"]
        elif tag == "option" and (self.inside[1] not in self.fields or "selected" in has):
            self.fields[self.inside[1]] = has["value"]

    def handle_data(self, text):
        if self.inside and self.inside[0] == "textarea":
            self.fields[self.inside[1]] = text.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in {"textarea", "select"}:
            self.inside = None


def take_part(client, slug="small", choose=lambda number: 2, pages=1000, **start):
    """Answers page after page as a browser would, and returns the last response."""
    response = client.post(f"/s/{slug}/", start, follow=True)
    for _ in range(pages):
        if not (numbers := set(re.findall(r'name="(q(\d+)\w*)"', response.text))):
            break
        answers = {name: choose(int(number)) for name, number in numbers}
        path = response.request["PATH_INFO"]
        response = client.post(path, form_of(response) | answers, follow=True)
    return response


def launch(data, *arguments, env=None, **options):
    environment = os.environ | {"MODESURVEY_DATA": str(data)} | (env or {})
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)], env=environment, cwd=data.parent, text=True, **options
    )


def run(data, *arguments, env=None):
    process = launch(data, *arguments, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    out, err = process.communicate(timeout=120)
    return subprocess.CompletedProcess(arguments, process.returncode, out, err)


@dataclass
class Server:
    process: subprocess.Popen
    data: Path
    log: Path
    announced: dict
    env: dict | None = None

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    @property
    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def url(self):
        return self.announced["Dashboard"].removesuffix("/admin/")

    def export(self, table, slug="published"):
        result = run(self.data, "export", slug, table, env=self.env)
        assert result.returncode == 0, result.stderr
        return result.stdout


@contextmanager
def serving(data, *arguments, env=None):
    """A real server on a free loopback port; both of its output streams go to `log`."""
    log = data.with_suffix(".log")
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = launch(data, "serve", "--port", 0, "--workers", 1, *arguments, env=env, **streams)
    opening, reader, rest = "", ThreadPoolExecutor(1), None
    try:
        for line in process.stdout:
            opening += line
            if "Ctrl+C" in line:
                break
        assert "Ctrl+C" in opening, opening
        rest = reader.submit(process.stdout.read)  # a full pipe would stop the server
        yield Server(process, data, log, dict(re.findall(r"^(\w+) {2,}(\S+)$", opening, re.M)), env)
    finally:
        process.terminate()
        log.write_text(opening + (rest.result(30) if rest else ""))
        process.communicate(timeout=30)
        reader.shutdown()


def log_in(page, server):
    page.goto(server.announced["Dashboard"])
    page.get_by_label("Username").fill(server.announced["Username"])
    page.get_by_label("Password").fill(server.announced["Password"])
    page.get_by_role("button", name="Log in").click()


class Visitor:
    """A browser without a screen: cookies, redirects and the last page's CSRF token."""

    def __init__(self, url, headers=None):
        self.url = url
        self.cookies = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        self.headers = headers or {}
        self.token = ""

    def set_cookie(self, name, value):
        reply = SimpleNamespace(info=lambda: message_from_string(f"Set-Cookie: {name}={value}"))
        self.cookies.extract_cookies(reply, Request(self.url))

    def get(self, path, body=None):
        try:
            response = self.opener.open(Request(self.url + path, body, self.headers), timeout=60)
        except HTTPError as refusal:
            response = refusal
        with response:
            text = response.read().decode()
        if token := re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', text):
            self.token = token[1]
        return response.status, text

    def post(self, path, **fields):
        return self.get(path, urlencode({"csrfmiddlewaretoken": self.token} | fields).encode())

    def answer(self, page, choice=2, query=""):
        fields = {f"q{position}": choice for position in range(4 * page - 3, 4 * page + 1)}
        return self.post(f"/s/published/{page}/{query}", **fields)
