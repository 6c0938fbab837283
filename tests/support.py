"""Helpers that run the product as users do."""

import csv
import io
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

ROOT = Path(__file__).parent.parent
# .ci/check-install names an installed copy here.
INSTALLED = os.environ.get("MODESURVEY_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, str(ROOT / "manage.py")]


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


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

    @property
    def url(self):
        return self.announced["Dashboard"].removesuffix("/admin/")

    def export(self, table, slug="published"):
        result = run(self.data, "export", slug, table)
        assert result.returncode == 0, result.stderr
        return result.stdout


@contextmanager
def serving(data, *arguments, env=None):
    """A real server on a free loopback port; both of its output streams go to `log`."""
    log = data.with_suffix(".log")
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = launch(data, "serve", "--port", 0, *arguments, env=env, **streams)
    opening = ""
    try:
        for line in process.stdout:
            opening += line
            if "Ctrl+C" in line:
                break
        assert "Ctrl+C" in opening, opening
        yield Server(process, data, log, dict(re.findall(r"^(\w+) {2,}(\S+)$", opening, re.M)))
    finally:
        process.terminate()
        log.write_text(opening + process.communicate(timeout=30)[0])


class Visitor:
    """A browser without a screen: cookies, redirects and the last page's CSRF token."""

    def __init__(self, url, headers=None):
        self.url = url
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.headers = headers or {}
        self.token = ""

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
