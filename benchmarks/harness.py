"""What the benchmarks share: a data folder, the command, a server on loopback and a browser."""

import gzip
import html
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from threading import Thread
from unittest import mock
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

COMMAND = [sys.executable, "-m", "modesurvey"]
JOB_SECONDS = 900
PUBLISHED_ITEMS = list("ABCDIJKLMNOPQRSTUWXY")


class Browser:
    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.opener.addheaders = [("Accept-Encoding", "gzip")]
        self.body, self.path = b"", ""

    @property
    def page(self) -> str:
        return self.body.decode()

    def fetch(self, path: str, form: Mapping[str, str | Path] | None = None) -> int:
        """Sends a form with the page's hidden fields. Returns the bytes received, with headers."""
        request = Request(self.origin + path)
        if form is not None:
            hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.page)
            fields = {name: html.unescape(value) for name, value in hidden} | dict(form)
            request.data = urlencode(fields).encode()
            if any(isinstance(value, Path) for value in fields.values()):
                request.data = b"".join(map(_part, fields, fields.values())) + b"--PART--\r\n"
                request.add_header("Content-Type", "multipart/form-data; boundary=PART")
        with self.opener.open(request, timeout=300) as response:
            body, self.path = response.read(), response.url.removeprefix(self.origin)
        self.body = (
            gzip.decompress(body) if response.headers["Content-Encoding"] == "gzip" else body
        )
        return len(body) + len(response.headers.as_bytes())

    def await_job(self) -> None:
        """Reloads a job's page until the job has ended."""
        deadline = time.monotonic() + JOB_SECONDS
        while b'id="progress"' in self.body:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self.path} has not ended.")
            time.sleep(0.25)
            self.fetch(self.path)


def _part(name: str, value: str | Path) -> bytes:
    head = f'--PART\r\nContent-Disposition: form-data; name="{name}"'
    if isinstance(value, Path):
        return f'{head}; filename="{value.name}"\r\n\r\n'.encode() + value.read_bytes() + b"\r\n"
    return f"{head}\r\n\r\n{value}\r\n".encode()


@contextmanager
def data_folder(database_url: str = "") -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"MODESURVEY_DATA": folder, "MODESURVEY_URL": "", "DATABASE_URL": database_url}
        with mock.patch.dict(os.environ, settings):
            yield Path(folder)


def run(*arguments: object) -> float:
    return once(lambda: output(*arguments))


def once(call: Callable[[], object]) -> float:
    return timeit.timeit(call, number=1)


def median_time(call: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=5))


def study_file(items: int, values: int) -> Path:
    path = Path(os.environ["MODESURVEY_DATA"], f"study-{items}.toml")
    entry = f'name = "i", family = "lognormal", n = {values}, grid.seed = {list(range(items))}'
    path.write_text(f'title = "Benchmark"\nitems = [{{ {entry} }}]')
    return path


def answers_file(names: list[str], people: int) -> Path:
    draw = random.Random(people).choices
    path = Path(os.environ["MODESURVEY_DATA"], f"answers-{people}.csv")
    rows = [names, *(draw("1234", k=len(names)) for _ in range(people))]
    path.write_text("\n".join(map(",".join, rows)))
    return path


def print_table(titles: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Prints a Markdown table, each row as soon as it is measured."""
    print("|", " | ".join(titles := list(titles)), "|\n|---|" + "--:|" * (len(titles) - 1))
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


@dataclass
class Server:
    process: subprocess.Popen[str]
    port: int
    password: str

    def logged_in(self) -> Browser:
        browser = Browser(f"http://127.0.0.1:{self.port}")
        browser.fetch("/admin/")
        browser.fetch("/admin/login/", {"username": "admin", "password": self.password})
        return browser


@contextmanager
def server(port: int = 0) -> Iterator[Server]:
    serve = [*COMMAND, "serve", "--port", str(port)]
    with subprocess.Popen(
        serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            said = "".join(takewhile(lambda line: "Ctrl+C" not in line, process.stdout or ()))
            ports, passwords = (
                re.findall(pattern, said) for pattern in (r":(\d+)/admin/", r"Password +(\S+)")
            )
            if not ports:
                raise RuntimeError(f"The server did not start: {said}")
            # Its errors are passed on, since a full pipe would stop it.
            Thread(target=sys.stderr.writelines, args=[process.stdout], daemon=True).start()
            yield Server(process, int(ports[0]), "".join(passwords))
        finally:
            process.terminate()
            process.wait()


@contextmanager
def researcher() -> Iterator[Browser]:
    """Yields a browser that is logged in to a new server."""
    with server() as running:
        yield running.logged_in()


def output(*arguments: object) -> str:
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def started(origin: str, slug: str) -> Browser:
    respondent = Browser(origin)
    respondent.fetch(f"/s/{slug}/")
    respondent.fetch(f"/s/{slug}/", {})
    return respondent
