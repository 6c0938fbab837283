"""Times the built-in designs `charts` and `scatter` through the commands, pages and Python.

Each runs once, with simulated respondents. Pages are timed before their results are cached.
"""

import sys
from functools import partial

from benchmarks.harness import data_folder, once, print_table, researcher, run
from modesurvey import load_study

STUDIES = [("charts", 100), ("charts", 5000), ("scatter", 100), ("scatter", 5000)]
PAGES = {"Findings": "", "Confidence": "results/confidence/"}
PAGES |= {"Splits": "results/splits/", "Levels": "results/levels/"}


def timed(design: str, people: int) -> dict[str, float]:
    slug = f"{design}-{people}"
    times = {
        "`create_study`": run("create_study", design, f"--slug={slug}"),
        "`simulate`": run("simulate", slug, f"--respondents={people}"),
        "`export choices`, which runs the methods": run("export", slug, "choices"),
        "`export ranking`": run("export", slug, "ranking"),
        "`export responses`": run("export", slug, "responses"),
        "`load_study()` and its ranking": once(lambda: load_study(slug).table("ranking")),
    }
    with researcher() as admin:
        for title in PAGES if design == "charts" else ["Findings"]:
            times[title] = once(partial(admin.fetch, f"/admin/studies/{slug}/{PAGES[title]}"))
            if f"From {people} simulated respondents" not in admin.page.replace(",", ""):
                sys.exit(f"{title} of {slug} shows no results.")
    return times


def main() -> None:
    columns = []
    for study in STUDIES:
        with data_folder():
            columns.append(timed(*study))
    rows = [
        [name, *(f"{each[name]:.1f}" if name in each else "" for each in columns)]
        for name in columns[0]
    ]
    print_table(["Seconds", *(f"`{design}`, {people:,}" for design, people in STUDIES)], rows)


if __name__ == "__main__":
    main()
