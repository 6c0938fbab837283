"""Every command, page and Python function on a small and a large input; the first page's weight.

Runs its own server on loopback, in a temporary data folder. Exits with 1 if the target is missed.
"""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import modesurvey
from benchmarks.harness import (
    PUBLISHED_ITEMS,
    Browser,
    answers_file,
    data_folder,
    once,
    print_table,
    researcher,
    run,
    started,
    study_file,
)

TARGET_BYTES = 20_000
SECTIONS = ["differences", "subgroups", "items", "confusion", "threshold", "robustness", "quality"]
TABLES = ["agreement", "ranking", "items", "stimuli", "responses", "ratings"]

Times = dict[str, float]


class Size(NamedTuple):
    items: int
    people: int
    rows: int


SIZES = Size(20, 100, 1000), Size(200, 5000, 100_000)


def time_commands(folder: Path, source: object, answers: Path, table: Path, size: Size) -> Times:
    names = answers.read_text().partition("\n")[0].split(",")
    (picks := folder / "picks.csv").write_text(
        "item,k\n" + "".join(f"{name},2\n" for name in names)
    )
    commands: dict[str, list[object]] = {
        "create_study": [source, "--slug=s", "--open"],
        "simulate": ["copy", "--respondents", size.people],
        "import_responses": ["s", answers],
        "import_responses --replace": ["s", answers],
        "export s choices": [],
        "own_method": ["s", "mine", picks],
        **{f"export s {name}": [] for name in TABLES},
        "export s robustness": [],
        "report": ["s", "--output", folder / "report.zip"],
        "plan": ["s"],
        "members": ["s"],
        "backup": [folder / "backup.zip"],
        "agreement": [answers],
        "quantify": [table, "--column=a"],
        "quantify --compare": [table, "--column=a"],
        "quantify --all": [table],
        "clusters": [table],
    }
    run("create_study", source, "--slug=copy")
    first_use = {"choices": ", which runs the methods", "robustness": ", which runs k-means"}
    return {
        f"`{name.replace(' s ', ' ')}`{first_use.get(name.split()[-1], '')}": run(
            *name.split(), *arguments
        )
        for name, arguments in commands.items()
    }


def time_pages(admin: Browser, answers: Path, table: Path) -> Times:
    def second_visit(path: str) -> float:
        admin.fetch(path)
        return once(partial(admin.fetch, path))

    def upload(path: str, **form: str | Path) -> float:
        admin.fetch(path)
        return once(partial(admin.fetch, path, form))

    study, respondent = "/admin/studies/s/", started(admin.origin, "s")
    save = partial(respondent.fetch, "/s/s/1/", {f"q{number}": "2" for number in range(1, 5)})
    pages = {"Findings": "", **{name.capitalize(): f"results/{name}/" for name in SECTIONS}}
    pages |= {"An item": "items/7/", "Design": "design/", "An entry's form": "design/1/"}
    pages |= {"Curves": "results/curves/", "Preregister": "preregister/"}
    pages |= {"Preview": "preview/1/", "Ethics sheet": "ethics/", "Manage": "manage/"}
    return {
        "Saving a page and showing the next": once(save),
        "Findings, first after a start": once(partial(admin.fetch, study)),
        "Studies": second_visit("/admin/"),
        **{name: second_visit(study + path) for name, path in pages.items()},
        "Checking an import": upload(study + "import/", file=answers),
        "Quantify": upload("/admin/quantify/", file=table, column="#1"),
        "Clusters, by all seven methods": upload("/admin/clusters/", file=table),
    }


def time_functions(answers: Path, table: Path) -> Times:
    ratings, rows = (np.loadtxt(path, delimiter=",", skiprows=1) for path in (answers, table))
    calls: dict[str, Callable[[], object]] = {
        "`agreement()`": partial(modesurvey.agreement, ratings),
        "`quantify()`": partial(modesurvey.quantify, rows[:, 0]),
        "Its `firmness`": lambda: modesurvey.quantify(rows[:, 0]).firmness,
        "`Quantizer`": partial(modesurvey.Quantizer().fit_transform, rows),
        "`estimate_clusters()`": partial(modesurvey.estimate_clusters, rows),
        "`load_study()` and its ranking": lambda: modesurvey.load_study("s").table("ranking"),
    }
    modesurvey.agreement([[1, 2], [1, 1]])  # its imports are not counted
    return {name: once(call) for name, call in calls.items()}


def first_page_bytes(origin: str) -> int:
    respondent = started(origin, "s")
    page = respondent.fetch("/s/s/1/")
    return page + sum(map(respondent.fetch, re.findall(r'"(/\S+\.(?:css|svg))"', respondent.page)))


def measure(size: Size) -> tuple[Times, int]:
    with data_folder() as folder:
        source, names = "published", PUBLISHED_ITEMS
        if size.items != len(names):
            source, names = (
                str(study_file(size.items, 5000)),
                [f"i seed={n}" for n in range(size.items)],
            )
        random, table, answers = (
            np.random.default_rng(size),
            folder / "table.csv",
            answers_file(names, size.people),
        )
        rows = random.gamma(9, size=(size.rows, 4)) + 20 * random.integers(3, size=(size.rows, 1))
        np.savetxt(table, rows, "%.4f", ",", header="a,b,c,d", comments="")
        times = time_commands(folder, source, answers, table, size) | time_functions(answers, table)
        with researcher() as admin:
            times, weight = (
                times | time_pages(admin, answers, table),
                first_page_bytes(admin.origin),
            )
        with data_folder():
            return times | {"`restore`": run("restore", folder / "backup.zip")}, weight


def main() -> None:
    (small, weight), (large, _) = map(measure, SIZES)
    rows = ([name, f"{small[name]:.3f}", f"{large[name]:.3f}"] for name in small)
    print_table(["Seconds", "Small", "Large"], rows)
    print(f"\nThe first page of histograms: {weight:,} bytes (target: {TARGET_BYTES:,}).")
    sys.exit("The target was missed." if weight > TARGET_BYTES else 0)


if __name__ == "__main__":
    main()
