"""Records what a release stores, for test_stored.py. Its respondents are scripted, not people.

INSTALLED_COMMAND=that/release/bin/modesurvey python -m tests.releases.record
"""

import csv
import json
import re
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZIP_DEFLATED, ZipFile

from tests.support import EVERYTHING, Visitor, form_of, run, serving

ENV = {"MODESURVEY_SECRET_KEY": "for tests only " * 4}
TABLES = ["responses", "stimuli", "ratings"]
SLUGS = ["all", "simulated"]


def answer(visitor, page, choice, pages=100):
    """Sends the page, and those that follow, with this choice. Returns the next page."""
    for _ in range(pages):
        if not (fields := re.findall(r'name="(q\d\w*)"', page)):
            break
        time.sleep(0.1)  # or else they are excluded as too fast
        form = form_of(SimpleNamespace(text=page)) | dict.fromkeys(fields, choice)
        page = visitor.post(re.search(r'action="(/s/all/\d+/)', page)[1], **form)[1]
    return page


def code_in(page):
    return re.search(r"(\w{4}-){3}\w{4}", page)[0]


def log_in(server, password):
    researcher = Visitor(server.url)
    researcher.get("/admin/login/")
    researcher.post("/admin/login/", username="admin", password=password)
    return researcher


def record(folder):
    def command(*arguments):
        result = run(folder / "data", *arguments, env=ENV)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def started():
        (visitor := Visitor(server.url)).get("/s/all/")
        return visitor, visitor.post("/s/all/", consent="yes")[1]

    (folder / "all.toml").write_text(EVERYTHING)
    for slug in SLUGS:
        command("create_study", "all.toml", "--slug", slug, "--open")
    command("simulate", "simulated", "--respondents", 5, "--dropout", 0.4)
    with serving(folder / "data", env=ENV) as server:
        codes = [code_in(answer(*started(), choice)) for choice in (1, 2, "skip")]
        visitor, page = started()
        state = {
            "page": answer(visitor, page, 3, pages=2),
            "cookies": {cookie.name: cookie.value for cookie in visitor.cookies},
            "code": codes[0],
            "password": server.announced["Password"],
        }
        study_file = log_in(server, state["password"]).get("/admin/studies/all/design/study.toml")
    (folder / "answers.csv").write_text(command("export", "all", "ratings").replace("\nr", "\n"))
    command("import_responses", "all", "answers.csv")
    names = command("export", "all", "ratings").splitlines()[0].removeprefix("respondent,")
    picks = [f'"{name}",2' for name in next(csv.reader([names]))]
    (folder / "picks.csv").write_text("\n".join(["item,k", *picks]))
    command("own_method", "all", "Always two", "picks.csv")
    command("backup", "backup.zip")
    with closing(sqlite3.connect(folder / "data/modesurvey.sqlite3")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    target = Path(__file__).with_name(f"{command('--version').strip()}.zip")
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for name in ("data/modesurvey.sqlite3", "backup.zip"):
            archive.write(folder / name, name)
        archive.writestr("study.toml", study_file[1])
        archive.writestr("state.json", json.dumps(state))
        for slug in SLUGS:
            for table in TABLES:
                archive.writestr(f"{slug}-{table}.csv", command("export", slug, table))
    command("report", "all", "--output", "report.zip")
    kept = target.with_name(f"{target.stem}-report.zip")
    with ZipFile(folder / "report.zip") as whole, ZipFile(kept, "w") as archive:
        for entry in whole.infolist():
            if not entry.filename.startswith(("figures/", "report.html")):  # large, and never read
                archive.writestr(entry, whole.read(entry))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(scratch))
