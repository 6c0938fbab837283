"""Simulated respondents on a real server, who remember which answers it acknowledged."""

import csv
import gzip
import io
import random
import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from urllib.parse import urlencode, urlsplit

HIDDEN = re.compile(r'type="hidden" name="(\w+)" value="([^"]*)"')
RADIO = re.compile(r'type="radio"[^>]*? name="(\w+)"')
FILES = re.compile(r'(?:src|href)="(/[^"]+\.(?:svg|css|js))"')
PATIENCE = 120  # seconds


@dataclass
class Visitor:
    """With several ports, it turns to the next for every request."""

    ports: Sequence[int]
    seed: int = 0
    with_files: bool = False
    persistent: bool = False
    """Whether it sends a request again when the server is gone."""
    page: str = ""
    path: str = ""
    saved: dict[str, str] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)
    """For each page: from sending the last one to having this one, with its files."""
    save_seconds: list[float] = field(default_factory=list)
    """For each page of answers: from sending it to being told that it is stored."""

    def __post_init__(self) -> None:
        self._lines = [HTTPConnection("127.0.0.1", port, timeout=PATIENCE) for port in self.ports]
        self._turns, self._random = cycle(self._lines), random.Random(self.seed)
        self._cookies: dict[str, str] = {}
        self._cached: set[str] = set()

    def request(self, path: str, form: dict[str, str] | None = None) -> tuple[int, str, str]:
        """Returns the status, where it redirects, and the text."""
        headers = {
            "Accept-Encoding": "gzip",
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": "; ".join(f"{name}={value}" for name, value in self._cookies.items()),
        }
        line, deadline = next(self._turns), time.monotonic() + PATIENCE
        while True:
            try:
                line.request(
                    "GET" if form is None else "POST", path, urlencode(form or {}) or None, headers
                )
                body = (response := line.getresponse()).read()
                break
            except (OSError, HTTPException):
                line.close()
                if not self.persistent or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        for cookie in response.headers.get_all("Set-Cookie", []):
            name, _, self._cookies[name] = cookie.split(";")[0].partition("=")
        body = gzip.decompress(body) if response.headers["Content-Encoding"] == "gzip" else body
        return response.status, urlsplit(response.headers["Location"] or "").path, body.decode()

    def go(self, path: str, answers: dict[str, str] | None = None) -> int:
        """Opens a page, or sends the present one. Returns the last status."""
        start = time.perf_counter()
        form = None if answers is None else dict(HIDDEN.findall(self.page)) | answers
        status, onward, self.page = self.request(path, form)
        if answers:
            self.save_seconds.append(time.perf_counter() - start)
        if onward:
            self.saved |= {name.partition("_")[0]: own for name, own in (answers or {}).items()}
        while onward:
            status, onward, self.page = self.request(path := onward)
        self.path = path
        for file in set(FILES.findall(self.page)) - self._cached if self.with_files else ():
            self._cached.add(file)
            if self.request(file)[0] != 200:
                raise RuntimeError(f"{file} was not served")
        self.seconds.append(time.perf_counter() - start)
        return status

    def answer_page(self) -> int:
        names = dict.fromkeys(RADIO.findall(self.page))
        return self.go(self.path, {name: self._random.choice("1234") for name in names})

    def take_part(self, link: str, pause: float = 0) -> "Visitor":
        """Goes through the study, and raises at any error. Being turned away is no error."""
        status = self.go(link)
        if status == 200 and not RADIO.search(self.page):
            status = self.go(self.path, {})
        while status == 200 and RADIO.search(self.page):
            time.sleep(pause * self._random.random())
            before, status = self.path, self.answer_page()
            if self.path == before or self.path == link:
                raise RuntimeError(f"{before} led to {self.path}, with the status {status}")
        if status != 200 and "is not open" not in self.page:
            raise RuntimeError(f"{self.path} gave the status {status}")
        self.close()
        return self

    def close(self) -> None:
        for line in self._lines:
            line.close()


def stored_as_acknowledged(visitors: Iterable[Visitor], responses: str) -> bool:
    """Returns whether the export holds each visitor's acknowledged answers, and no others."""
    stored: dict[str, list[tuple[str, str]]] = {}
    for row in csv.DictReader(io.StringIO(responses)):
        stored.setdefault(row["respondent"], []).append((f"q{row['order']}", row["answer"]))
    sent = (tuple(sorted(visitor.saved.items())) for visitor in visitors if visitor.saved)
    return Counter(tuple(sorted(own)) for own in stored.values()) == Counter(sent)
