"""Ten times the items or respondents may cost at most twelve times the time.

A command's start-up would flatter that ratio, so the same work is also timed in a running server.
Meanwhile a respondent saves pages, to show that they are not held up. Exits with 1 on a miss.
"""

import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.harness import (
    PUBLISHED_ITEMS,
    Browser,
    answers_file,
    data_folder,
    once,
    researcher,
    run,
    started,
    study_file,
)

MOST_GROWTH = 12
SLUGS = (f"s{number}" for number in count())


def copy_of_published(admin: Browser) -> str:
    admin.fetch("/admin/studies/published/manage/")
    admin.fetch(
        "/admin/studies/published/manage/", {"action": "copy", "slug": (slug := next(SLUGS))}
    )
    return slug


def create_by_command(admin: Browser, items: int) -> float:
    return run("create_study", study_file(items, 1000), "--slug", next(SLUGS))


def create_by_upload(admin: Browser, items: int) -> float:
    admin.fetch("/admin/new/")
    file = study_file(items, 1000)
    form: dict[str, str | Path] = {"slug": next(SLUGS), "start": "empty", "file": file}
    seconds = once(partial(admin.fetch, "/admin/new/", form)) + once(admin.await_job)
    if "The draft is created" not in admin.page:
        sys.exit("The study was not created.")
    return seconds


def import_by_command(admin: Browser, people: int) -> float:
    return run("import_responses", copy_of_published(admin), answers_file(PUBLISHED_ITEMS, people))


def import_by_upload(admin: Browser, people: int) -> float:
    admin.fetch(page := f"/admin/studies/{copy_of_published(admin)}/import/")
    seconds = once(partial(admin.fetch, page, {"file": answers_file(PUBLISHED_ITEMS, people)}))
    seconds += once(partial(admin.fetch, page, {"import": "new"})) + once(admin.await_job)
    if f"Imported {people:,}" not in admin.page:
        sys.exit("The file was not imported.")
    return seconds


def saves_during(origin: str, work: Callable[[], object]) -> list[float]:
    answers = {f"q{number}": "2" for number in range(1, 5)}
    save, times = partial(started(origin, "published").fetch, "/s/published/1/", answers), []
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not working.done():
            times.append(once(save))
            time.sleep(0.05)
    working.result()
    return times


def main() -> None:
    cases = [
        ("Creating items, by command", create_by_command, 20),
        ("Creating items, by upload", create_by_upload, 20),
        ("Importing respondents, by command", import_by_command, 1000),
        ("Importing respondents, by upload", import_by_upload, 1000),
    ]
    growths = []
    with data_folder():
        run("create_study", "published", "--open")
        with researcher() as admin:
            print("| | Sizes | Small | Large | Growth | Target |\n|---|---|--:|--:|--:|--:|")
            for name, measure, size in cases:
                small, large = (
                    statistics.median(measure(admin, n) for _ in range(3))
                    for n in (size, 10 * size)
                )
                growths.append(large / small)
                sizes, times = f"{size:,}, {10 * size:,}", f"{small:.2f} s | {large:.2f} s"
                print(f"| {name} | {sizes} | {times} | {growths[-1]:.1f}× | {MOST_GROWTH}× |")
            saves = saves_during(admin.origin, partial(create_by_upload, admin, 200))
    print(
        f"\nSaving a page while 200 items are created: median {statistics.median(saves) * 1e3:.0f} "
        f"ms, longest {max(saves) * 1e3:.0f} ms, of {len(saves)}."
    )
    sys.exit("A target was missed." if max(growths) > MOST_GROWTH else 0)


if __name__ == "__main__":
    main()
