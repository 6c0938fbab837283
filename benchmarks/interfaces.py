"""Each command and page on a small and a large study, and the weight of the first page.

Runs its own server on loopback, in a temporary data folder. Exits with 1 if the target is missed.
"""

import gzip
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

TARGET_BYTES = 20_000
COMMAND = [sys.executable, "-m", "modesurvey"]
LARGE_STUDY = 'title = "Large"\n' + "".join(
    f'[[items]]\nname = "i{seed}"\nfamily = "lognormal"\nn = 5000\nseed = {seed}\n'
    for seed in range(200)
)


class Browser:
    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.opener.addheaders = [("Accept-Encoding", "gzip")]
        self.page = ""

    def fetch(self, path: str, form: dict[str, str] | None = None) -> int:
        """Returns the bytes of the response, with its headers."""
        data = None
        if form is not None:
            token = re.findall(r'"csrfmiddlewaretoken" value="(\w+)"', self.page)[0]
            data = urlencode(form | {"csrfmiddlewaretoken": token}).encode()
        with self.opener.open(self.origin + path, data, timeout=120) as response:
            body = response.read()
        self.page = (
            gzip.decompress(body) if response.headers["Content-Encoding"] else body
        ).decode()
        return len(body) + len(response.headers.as_bytes())


def run(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def median_time(call: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=5))


def time_commands(slug: str, source: object, names: list[str], people: int) -> dict[str, float]:
    draw = random.Random(people).choices
    table = Path(os.environ["MODESURVEY_DATA"], "answers.csv")
    rows = [names, *(draw("1234", k=len(names)) for _ in range(people))]
    table.write_text("\n".join(map(",".join, rows)))
    times = {
        "`create_study`": run("create_study", source, "--slug", slug, "--open"),
        "`import_responses`": run("import_responses", slug, table),
        "`import_responses --replace`": run("import_responses", slug, table, "--replace"),
    }
    run("create_study", source, "--slug", f"{slug}-simulated")
    times["`simulate`"] = run("simulate", f"{slug}-simulated", "--respondents", people)
    for name in ("agreement", "metrics", "stimuli", "responses", "ratings"):
        times[f"`export {name}`"] = run("export", slug, name)
    return times


@contextmanager
def researcher() -> Iterator[Browser]:
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        try:
            said = {}
            for line in server.stdout or ():
                key, said[key] = line.split()
                if key == "Password":
                    break
            browser = Browser(said["Dashboard"].removesuffix("/admin/"))
            browser.fetch("/admin/")
            browser.fetch("/admin/login/", {"username": "admin", "password": said["Password"]})
            yield browser
        finally:
            server.terminate()


def started(origin: str, slug: str) -> Browser:
    respondent = Browser(origin)
    respondent.fetch(f"/s/{slug}/")
    respondent.fetch(f"/s/{slug}/", {})
    return respondent


def time_pages(admin: Browser, slug: str) -> dict[str, float]:
    answers = {f"q{position}": "2" for position in range(1, 5)}
    save = partial(started(admin.origin, slug).fetch, f"/s/{slug}/1/", answers)
    study = partial(admin.fetch, f"/admin/studies/{slug}/")
    return {
        "Saving a page and showing the next": median_time(save),
        "A study's page, first time": timeit.timeit(study, number=1),
        "A study's page, again": median_time(study),
        "An item's page": median_time(partial(admin.fetch, f"/admin/studies/{slug}/items/7/")),
    }


def first_page_bytes(origin: str) -> int:
    respondent = started(origin, "small")
    page = respondent.fetch("/s/small/1/")
    return page + sum(map(respondent.fetch, re.findall(r'"(/\S+\.(?:css|svg))"', respondent.page)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MODESURVEY_DATA"] = folder
        for name in ("DATABASE_URL", "MODESURVEY_URL"):
            os.environ.pop(name, None)
        (source := Path(folder, "large.toml")).write_text(LARGE_STUDY)
        small = time_commands("small", "published", list("ABCDIJKLMNOPQRSTUWXY"), 100)
        large = time_commands("large", source, [f"i{seed}" for seed in range(200)], 5000)
        with researcher() as admin:
            small |= time_pages(admin, "small")
            large |= time_pages(admin, "large")
            weight = first_page_bytes(admin.origin)
    print("| | 20 items, 100 respondents | 200 items, 5,000 respondents |\n|---|--:|--:|")
    for name in small:
        print(f"| {name} | {small[name] * 1e3:,.0f} ms | {large[name] * 1e3:,.0f} ms |")
    print(f"\nThe first page of histograms: {weight:,} bytes (target: {TARGET_BYTES:,}).")
    sys.exit("The target was missed." if weight > TARGET_BYTES else 0)


if __name__ == "__main__":
    main()
