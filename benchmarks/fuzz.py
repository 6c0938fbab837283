"""Mutated files for every reader, under a cap on time and memory. Exits with 1 on a finding.

A reader may take a file or refuse it with an InputError. Anything else is a finding.
`python -m benchmarks.fuzz [SECONDS [SEED]]` gives each reader that long.
"""

import hashlib
import io
import json
import os
import random
import re
import resource
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

import django
import xlsxwriter

from benchmarks.harness import data_folder, output, print_table
from generator.errors import InputError
from generator.files.disk import UserFile
from generator.files.tables import Table, read_table

MOST_SECONDS, MOST_BYTES = 20, 4 * 2**30
PIECES = [
    *(b"", b",", b";", b"\t", b'"', b"\n", b"\r", b"\0", b"[", b"]", b"{}", b"=", b"\xff\xfe"),
    *(b"0", b"-1", b"1e308", b"1e-320", b"nan", b"inf", b"9" * 30, b"1,5", b"true", b"null"),
    *(b"NA", b"a", b"item", b"Total", "٢²".encode(), b"2027-01-01", b'""', b"[]", b"XFD99999"),
]
TABLES = [
    b"Title\n\nid,a,b,c\nx,1,2,4 or more\ny,1,,3\nz,2,2,3\n",
    b"rater;item;answer\nx;a;1\nx;b;2,0\ny;a;3\ny;c;1\n",
    b'StartDate,Status,Q1,Q2,Q3\nStart Date,Type,P a,P b,P c\n"{""ImportId"":1}",,,,\n1,0,1,2,3\n',
    b"item,k\na,1\nb,2\nc,3\n",
    b"x\ty\n" + b"".join(b"%d.5\t%d\n" % (n * n % 17, n % 5) for n in range(40)),
]
STUDY = b"""title = "t"
repeats = 1
last_day = 2999-01-01
words = { page = "{page}" }
items = [
  { name = "a", family = "mixture", n = 9, centers = [0, 4], widths = [1.5], round_to = 0.5 },
  { name = "b", family = "uniform", n = 9, blocks = [[0, 1]], tags = ["x"], grid.bins = [3] },
  { name = "c", family = "values", values = [1, 2.5], outliers = [9] },
  { name = "d", family = "blobs", n = 9, centers = [0], std = 1, role = "check", expected = 1 },
]
"""

Reader = Callable[[bytes], object]


def mutated(content: bytes, chance: random.Random) -> bytes:
    if content.startswith(b"PK") and chance.random() < 0.9:
        return _rezipped(content, chance)
    parts = re.findall(rb"[\w.]+|.", content, re.DOTALL) or [b""]
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, other = chance.randrange(len(parts)), chance.choice(parts)
        parts[at] = chance.choice(
            [chance.choice(PIECES), chance.choice(PIECES), other, parts[at] * 50]
        )
    return b"".join(parts)


def _rezipped(content: bytes, chance: random.Random) -> bytes:
    """With a backup's checksums made right again, so that the change reaches the reader."""
    archive, packed = ZipFile(io.BytesIO(content)), io.BytesIO()
    files = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(
        [name for name in files if re.search("survey_|manifest|sheet|Strings", name)]
    )
    files[name] = mutated(files[name], chance)
    if name.endswith(".jsonl"):
        manifest, table = json.loads(files["manifest.json"]), name.removesuffix(".jsonl")
        signed = json.dumps(manifest["columns"][table]).encode() + files[name]
        manifest["sha256"][table] = hashlib.sha256(signed).hexdigest()
        files["manifest.json"] = json.dumps(manifest).encode()
    with ZipFile(packed, "w") as changed:
        for each, text in files.items():
            changed.writestr(each, text)
    return packed.getvalue()


def readers(folder: Path) -> dict[str, tuple[Reader, list[bytes]]]:
    """Each with the files to start from."""
    from analysis.agreement.table_agreement import agreement
    from analysis.own_data.ratings_file import RatingsFile, read_ratings
    from analysis.study.stored.own_methods import add_method
    from generator.files.columns import numeric_body, read_column
    from generator.files.labelling import Labels, labelled_table
    from generator.files.matrix import read_matrix
    from modesurvey.backups.restoration import restore
    from survey.design.study_file import parse
    from survey.imports.answer_file import AnswerReader
    from survey.imports.file_layout import Hints
    from survey.imports.questionnaire import Questionnaire
    from survey.models import Study

    (folder / "s.toml").write_bytes(STUDY)
    output("create_study", folder / "s.toml")
    output("simulate", "s", "--respondents", 3)
    output("backup", path := folder / "b.zip")
    with xlsxwriter.Workbook(sheet := io.BytesIO()) as book:
        cells = book.add_worksheet()
        for line, row in enumerate([["a", "b", "c"], [1, 2, 3], [2, 2.0, "4+"]]):
            cells.write_row(line, 0, row)
    study, tables = Study.objects.get(), [*TABLES, sheet.getvalue()]
    asked = Questionnaire(study)

    def table(content: bytes) -> Table:
        return read_table(UserFile("t", content))

    def rated(file: RatingsFile) -> object:
        return agreement(file.rows, resamples=100, long=file.is_long)

    def labelled(content: bytes) -> object:
        matrix = read_matrix(body := numeric_body(table(content)))
        return list(labelled_table(body, [Labels("n", matrix.rows, matrix.rows + 1)]))

    def restored(content: bytes) -> object:
        path.write_bytes(content)
        return restore(path, bool)

    return {
        "Answers": (lambda each: AnswerReader(table(each), asked, Hints()).read(), tables),
        "Ratings": (lambda each: rated(read_ratings(table(each))), tables),
        "A column": (lambda each: read_column(table(each), None, 1000), tables),
        "All columns": (labelled, tables),
        "Picks": (lambda each: add_method(study, "m", table(each)), tables),
        "Study files": (lambda each: parse(UserFile("s", each), folder), [STUDY]),
        "Backups": (restored, [path.read_bytes()]),
    }


def fuzz(read: Reader, samples: list[bytes], seconds: float, seed: int) -> tuple[int, int, int]:
    """How many files were taken and refused, and how many different findings there were."""
    chance, end, taken, refused = random.Random(seed), time.monotonic() + seconds, 0, 0
    findings = set()
    while time.monotonic() < end:
        content = mutated(chance.choice(samples), chance)
        signal.alarm(MOST_SECONDS)
        try:
            read(content)
            taken += 1
        except InputError:
            refused += 1
        except BaseException as error:  # a library written in Rust panics with one of these
            if (place := tuple(traceback.extract_tb(error.__traceback__)[-1])) not in findings:
                print(f"{error!r:.200} at {place[:3]} for {content[:400]!r}", file=sys.stderr)
            findings.add(place)
    signal.alarm(0)
    return taken, refused, len(findings)


def main(seconds: float = 20, seed: float = 0) -> None:
    with data_folder() as folder:
        os.environ["DJANGO_SETTINGS_MODULE"] = "modesurvey.settings"
        django.setup()
        found = readers(folder)
        warnings.simplefilter("error", RuntimeWarning)
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        rows = [(name, *fuzz(*each, seconds, int(seed))) for name, each in found.items()]
    print_table(["Reader", "Taken", "Refused", "Findings"], rows)
    sys.exit(any(row[-1] for row in rows))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
