"""500 simulated respondents at once, also beside long work, and 20 crashes under load.

Exits with 1 on a miss.
"""

import argparse
import html
import random
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Barrier, Event

from benchmarks.harness import (
    PUBLISHED_ITEMS,
    Browser,
    answers_file,
    data_folder,
    once,
    output,
    print_table,
    server,
)
from benchmarks.postgres import free_port, postgres
from benchmarks.visitors import Visitor, stored_as_acknowledged

LINK, DASHBOARD, OTHER = "/s/published/", "/admin/studies/published/", "/admin/studies/other/"
PAUSE, MOST_PAGE_SECONDS, MOST_SAVE_SECONDS = 10, 2, 1


@dataclass
class Outcome:
    is_whole: bool
    """Whether every answer is stored once."""
    pages: list[float]
    saves: list[float]
    researcher: float
    """The seconds of the slowest reload, or of the import and the report."""

    @property
    def percentile(self) -> float:
        return statistics.quantiles(self.pages, n=100)[-1]


def crowd(people: int, pause: float, imported: int = 0) -> Outcome:
    """Lets all open the link in the same instant, while a researcher reloads the study's page.

    With answers to import, the researcher imports them into another study and has its report made.
    Whoever finishes before that is followed by someone new.
    """
    output("create_study", "published", "--open")
    if imported:
        output("create_study", "published", "--slug", "other")
    with server() as running, ThreadPoolExecutor(people) as pool:
        admin, together, seeds, over = running.logged_in(), Barrier(people + 1), count(), Event()
        admin.fetch(DASHBOARD)
        file = answers_file(PUBLISHED_ITEMS, imported // len(PUBLISHED_ITEMS))

        def arrive() -> list[Visitor]:
            together.wait()
            visitors: list[Visitor] = []
            while not visitors or (imported and not over.is_set()):
                visitor = Visitor([running.port], next(seeds), with_files=True)
                visitors.append(visitor.take_part(LINK, pause))
            return visitors

        coming, waits = [pool.submit(arrive) for _ in range(people)], []
        together.wait()
        try:
            if imported:
                waits.append(once(lambda: import_and_report(admin, file)))
            while not imported and not all(each.done() for each in coming):
                waits.append(once(lambda: admin.fetch(DASHBOARD)))
        finally:
            over.set()
        visitors = [visitor for each in coming for visitor in each.result()]
    whole = stored_as_acknowledged(visitors, output("export", "published", "responses"))
    return Outcome(
        whole and all(len(visitor.saved) == 20 for visitor in visitors),
        [seconds for visitor in visitors for seconds in visitor.seconds],
        [seconds for visitor in visitors for seconds in visitor.save_seconds],
        max(waits),
    )


def import_and_report(admin: Browser, file: Path) -> None:
    admin.fetch(OTHER + "import/")
    admin.fetch(OTHER + "import/", {"file": file})
    admin.fetch(OTHER + "import/", {"import": "new"})
    admin.await_job()
    if "Imported " not in admin.page:
        sys.exit("The file was not imported.")
    admin.fetch(OTHER + "report.zip")
    admin.await_job()
    admin.fetch(html.unescape(re.findall(r'href="([^"]+)">Download<', admin.page)[0]))
    if not admin.body.startswith(b"PK"):
        sys.exit("The report was not made.")


def crashes(times: int, people: int = 20) -> tuple[bool, int]:
    """Returns whether every page was stored whole and once, and how many people finished."""
    output("create_study", "published", "--open")
    port, over, seeds, chance, whole = free_port(), Event(), count(), random.Random(0), True

    def keep_coming(_: int) -> list[Visitor]:
        visitors = []
        while not over.is_set():
            visitors.append(Visitor([port], next(seeds), persistent=True).take_part(LINK))
        return visitors

    with ThreadPoolExecutor(people) as pool:
        coming = pool.map(keep_coming, range(people))
        try:
            for _ in range(times):
                with server(port) as running:
                    time.sleep(chance.uniform(0.3, 0.7))
                    running.process.kill()
                rows = output("export", "published", "responses").splitlines()[1:]
                whole &= all(
                    n % 4 == 0 for n in Counter(row.split(",")[0] for row in rows).values()
                )
        finally:
            over.set()
        with server(port):
            visitors = [visitor for own in coming for visitor in own]
    whole &= stored_as_acknowledged(visitors, output("export", "published", "responses"))
    return whole and all(len(visitor.saved) == 20 for visitor in visitors), len(visitors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument("--imported", type=int, default=1_000_000, help="answers")
    parser.add_argument("--crashes", type=int, default=20)
    options, rows, met = parser.parse_args(), [], []
    with postgres() as cluster:
        engines: dict[str, Callable[[], str]] = {"SQLite": str, "PostgreSQL": cluster.new_database}
        for engine, url in engines.items():
            for pause, imported in [(0, 0), (PAUSE, 0), (PAUSE, options.imported)]:
                with data_folder(url()):
                    found = crowd(options.people, pause, imported)
                times = statistics.median(found.pages), found.percentile, max(found.saves)
                rows.append(
                    [
                        engine,
                        f"0 to {pause} s" if pause else "none",
                        f"imports {imported:,} answers, then a report" if imported else "reloads",
                        *(f"{each:.2f} s" for each in (*times, found.researcher)),
                        found.is_whole,
                    ]
                )
                met += [found.is_whole, not pause or found.percentile < MOST_PAGE_SECONDS]
                met.append(not imported or max(found.saves) < MOST_SAVE_SECONDS)
            with data_folder(url()):
                whole, finished = crashes(options.crashes)
            met.append(whole)
            print(f"{engine}, {options.crashes} crashes: {finished:,} finished; whole: {whole}.")
    titles = ["Engine", "Pause per page", "The researcher", "Median", "99th percentile"]
    print_table([*titles, "Slowest save", "Researcher's wait", "All stored once"], rows)
    print(
        f"\nTargets with pauses: {MOST_PAGE_SECONDS} s for the 99th percentile, and "
        f"{MOST_SAVE_SECONDS} s for the slowest save beside the import."
    )
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
