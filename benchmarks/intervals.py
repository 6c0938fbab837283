"""`agreement()` beside a loop over the libraries, on a crowd, and a study's page after an answer.

Exits with 1 on a miss.
"""

import json
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import krippendorff
import numpy as np
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from threadpoolctl import threadpool_limits

from analysis.agreement.batched import COEFFICIENTS
from analysis.agreement.coefficients import LEVELS
from benchmarks.harness import (
    PUBLISHED_ITEMS,
    Browser,
    answers_file,
    data_folder,
    median_time,
    once,
    researcher,
    run,
    started,
)
from modesurvey import agreement

LEAST_RATIO, MOST_MEGABYTES, MOST_SECONDS, MOST_GROWTH = 30, 500, 1, 12
MEMORY = """
import numpy, modesurvey, pathlib
modesurvey.agreement(numpy.random.default_rng(0).integers(1, 5, (50_000, 20)))
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
CROWD_RATERS, CROWD_ITEMS, CROWD_RATINGS, CROWD_SECONDS = 5000, 20_000, 100_000, 10
CROWD_COMMAND = """
import pathlib, modesurvey.cli
modesurvey.cli.main()
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def by_libraries(counts: Any) -> list[float]:
    alphas = (krippendorff.alpha(value_counts=counts, level_of_measurement=at) for at in LEVELS)
    return [fleiss_kappa(counts), *alphas]


def library_loop(table: Any) -> object:
    """Both libraries get the count table, which is the fastest way to call them."""
    random, draws = np.random.default_rng(0), []
    for _ in range(1000):
        raters, items = (random.integers(size, size=size) for size in table.shape)
        draws.append(by_libraries(aggregate_raters(table[raters][:, items].T)[0]))
    return np.quantile(draws, [0.025, 0.975], axis=0)


def crowd(folder: Path) -> tuple[float, float]:
    """Return the seconds and megabytes of the whole command on a long table of five categories."""
    random = np.random.default_rng(0)
    item = np.arange(CROWD_RATINGS) % CROWD_ITEMS
    rater = np.transpose(
        [random.choice(CROWD_RATERS, size, replace=False) for size in np.bincount(item)]
    ).ravel()
    truth = random.integers(5, size=CROWD_ITEMS)[item]
    rating = np.where(random.random(len(item)) < 0.7, truth, random.integers(5, size=len(item)))
    path, rows = folder / "crowd.csv", np.c_[rater, item, rating]
    np.savetxt(path, rows, "w%d,t%d,%d", header="rater,item,rating", comments="")
    start = time.perf_counter()
    printed = subprocess.check_output(
        [sys.executable, "-c", CROWD_COMMAND, "agreement", path, "--json"]
    )
    seconds, (result, kibibytes) = time.perf_counter() - start, printed.splitlines()
    found, counts = json.loads(result), aggregate_raters(rating.reshape(-1, CROWD_ITEMS).T)[0]
    for key, expected in zip(COEFFICIENTS[:3], by_libraries(counts), strict=True):
        if abs(found[key] - expected) > 1e-12 or found[f"{key}_low"] is None:
            sys.exit(f"The crowd's {key} differs from the library's, or has no interval.")
    return seconds, int(kibibytes) * 1024 / 1e6


def page_after_an_answer(admin: Browser, slug: str, people: int) -> float:
    times = []
    admin.fetch(page := f"/admin/studies/{slug}/")
    for added in range(1, 6):
        respondent = started(admin.origin, slug)
        for number in range(1, 6):
            respondent.fetch(f"/s/{slug}/{number}/", {f"q{item}": "2" for item in range(1, 21)})
        times.append(once(partial(admin.fetch, page)))
        if f"majority of {people + added:,} respondents" not in admin.page:
            sys.exit("The page is stale.")
    return statistics.median(times)


def main() -> None:
    random = np.random.default_rng(0)
    table = np.where(
        random.random((5000, 20)) < 0.7,
        random.integers(1, 5, 20),
        random.integers(1, 5, (5000, 20)),
    )
    with threadpool_limits(1):
        loop, ours = once(partial(library_loop, table)), median_time(partial(agreement, table))
    megabytes = int(subprocess.check_output([sys.executable, "-c", MEMORY])) * 1024 / 1e6
    with data_folder() as folder:
        crowd_seconds, crowd_megabytes = crowd(folder)
        for people in (5000, 50_000):
            run("create_study", "published", "--slug", f"of-{people}", "--open")
            run("import_responses", f"of-{people}", answers_file(PUBLISHED_ITEMS, people))
        with researcher() as admin:
            small, large = (page_after_an_answer(admin, f"of-{n}", n) for n in (5000, 50_000))

    rows = [
        (
            "`agreement()` on 5,000 × 20, beside the loop",
            f"{ours:.3f} s and {loop:.2f} s: {loop / ours:.0f}×",
            f"{LEAST_RATIO}×",
        ),
        ("Its peak memory on 50,000 × 20", f"{megabytes:.0f} MB", f"{MOST_MEGABYTES} MB"),
        (
            "`agreement` on 100,000 ratings of 5,000 raters × 20,000 items",
            f"{crowd_seconds:.1f} s, {crowd_megabytes:.0f} MB",
            f"{CROWD_SECONDS} s, {MOST_MEGABYTES} MB",
        ),
        ("A study's page, 5,000 respondents", f"{small:.2f} s", f"{MOST_SECONDS} s"),
        ("The same, 50,000", f"{large:.2f} s: {large / small:.1f}×", f"{MOST_GROWTH}×"),
    ]
    print(
        "| | Measured | Target |\n|---|--:|--:|",
        *(f"| {' | '.join(row)} |" for row in rows),
        sep="\n",
    )
    met = (
        loop / ours >= LEAST_RATIO,
        megabytes < MOST_MEGABYTES,
        crowd_seconds < CROWD_SECONDS and crowd_megabytes < MOST_MEGABYTES,
        small < MOST_SECONDS,
        large / small <= MOST_GROWTH,
    )
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
