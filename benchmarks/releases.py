"""This checkout beside release 0.2.0, on the same inputs and with the same libraries.

It takes 0.2.0 from the repository's history, and runs both in temporary data folders, with their
servers on loopback. Exits with 1 if a target is missed. `--small` only tries the benchmark out.
"""

import io
import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from benchmarks.harness import (
    COMMAND,
    answers_file,
    data_folder,
    median_time,
    once,
    print_table,
    researcher,
    run,
    study_file,
)
from benchmarks.interfaces import SECTIONS

COMMIT, CHECKOUT = "d345eeb", Path(__file__).resolve().parents[1]
TARGET_RATIOS = {"create_study": 2.5, "import_responses": 2.5, "export responses": 2.5, "report": 5}
TARGET_PAGE_SECONDS = 0.3
ITEMS, VALUES, PEOPLE, CROWD = (
    (4, 100, 20, 50) if "--small" in sys.argv else (200, 5000, 5000, 10**5)
)


class Release(NamedTuple):
    code: Path
    data: Path

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Makes the harness's commands those of this release, which Python finds in the folder."""
        with chdir(self.code), mock.patch.dict(os.environ, MODESURVEY_DATA=str(self.data)):
            yield

    def time(self, *arguments: object) -> float:
        with self.in_use():
            return run(*arguments)


def check_out(folder: Path) -> Path:
    """Returns the folder with 0.2.0 in it, and with the libraries that only it needs."""
    archive = subprocess.check_output(["git", "archive", "--format=zip", COMMIT], cwd=CHECKOUT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    installed = {each.name.lower().replace("_", "-") for each in distributions()}
    needed = (folder / "requirements.txt").read_text().split()
    if absent := [each for each in needed if re.split(r"[^\w-]", each)[0] not in installed]:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
        subprocess.run([*pip, str(folder), *absent], check=True)
    return folder


def prepare(releases: list[Release], *arguments: str) -> None:
    """Runs an untimed command in both releases at once."""
    processes = []
    for release in releases:
        with release.in_use():
            processes.append(subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL))
    if {process.wait() for process in processes} != {0}:
        sys.exit(f"{' '.join(arguments)} failed.")


def time_commands(releases: list[Release], folder: Path) -> dict[str, list[float]]:
    design = study_file(ITEMS, VALUES)
    answers = answers_file([f"i seed={n}" for n in range(ITEMS)], PEOPLE)
    commands: dict[str, list[object]] = {
        "create_study": ["create_study", design, "--slug=s", "--open"],
        "import_responses": ["import_responses", "s", answers],
        "export responses": ["export", "s", "responses", "--output", folder / "responses.csv"],
        "report": ["report", "s", "--output", folder / "report.zip"],
    }
    times = {}
    for name, arguments in commands.items():
        if name == "report":
            prepare(releases, "export", "s", "robustness")  # runs the methods and the seeds
        times[name] = [release.time(*arguments) for release in releases]
    return times


def time_pages(release: Release, paths: list[str], is_slow: bool = False) -> list[float]:
    """Returns the seconds that each page of results takes after a first visit."""
    times = []
    with release.in_use(), researcher() as admin:
        for path in paths:
            (visit := partial(admin.fetch, f"/admin/studies/published/{path}"))()
            times.append(once(visit) if is_slow else median_time(visit))
            if f"{CROWD} simulated respondents" not in admin.page:
                sys.exit(f"The page {path!r} of {release.code} shows no results.")
    return times


def main() -> None:
    with data_folder() as folder:
        old = Release(check_out(folder / "0.2.0"), folder / "old")
        releases = [old, new := Release(CHECKOUT, folder / "new")]
        prepare(releases, "create_study", "published")  # also makes the tables
        times = time_commands(releases, folder)
        prepare(releases, "simulate", "published", f"--respondents={CROWD}")
        prepare(releases, "export", "published", "robustness")
        [before] = time_pages(old, [""], is_slow=True)
        findings, *others = time_pages(new, ["", *(f"results/{name}/" for name in SECTIONS)])

    print(f"{ITEMS} items and {PEOPLE:,} respondents; pages at {CROWD:,} simulated respondents.\n")
    rows = [
        [f"`{name}`", f"{was:.2f}", f"{now:.2f}", f"{was / now:.1f}×", f"{TARGET_RATIOS[name]}×"]
        for name, (was, now) in times.items()
    ]
    limit = f"{TARGET_PAGE_SECONDS} s"
    rows.append(
        ["Findings, again", f"{before:.2f}", f"{findings:.3f}", f"{before / findings:.0f}×", limit]
    )
    rows.append(["The slowest other page of results, again", "", f"{max(others):.3f}", "", limit])
    print_table(["Seconds", "0.2.0", "Now", "Faster", "Target"], rows)
    missed = any(was / now < TARGET_RATIOS[name] for name, (was, now) in times.items())
    if missed or max(findings, *others) > TARGET_PAGE_SECONDS:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
