"""How far the numbers of finished respondents differ between levels, through the real views.

Exits 1 if they differ by more than 3 where people come one by one. Where they overlap, those who
are under way when the last one starts can still leave, and no rule can make up for them.
Arguments: the number of studies in each row, and the rows to run.
"""

import heapq
import os
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from random import Random
from statistics import mean
from typing import NamedTuple

import django
from django.core.management import call_command
from django.test import Client

from benchmarks.harness import data_folder, print_table

PEOPLE, PAGES, MOST_APART, STUDIES = 60, 6, 3, 10
DESIGN = """
title = "Levels"
between = "bins"
items_per_page = 1
items = [{{ name = "i", family = "exponential", n = 20, grid = {{ bins = {}, seed = {} }} }}]
"""


class Arrivals(NamedTuple):
    levels: int
    overlap: int
    """How many start in the time that one needs to finish. With 0, they come one by one."""
    leaving: tuple[float, float] = 0.3, 0.3
    """The chance of dropping out, at the first level and at the last."""


SCENARIOS = [
    *(Arrivals(levels, overlap) for overlap in (0, 3, 10) for levels in (2, 3, 4)),
    Arrivals(2, 30),
    *(Arrivals(3, overlap, (0.1, 0.5)) for overlap in (0, 3, 10)),
]


def finished_apart(scenario: Arrivals, slug: str, random: Random) -> int:
    from survey.models import Study

    study, base = Study.objects.get(slug=slug), f"/s/{slug}/"
    levels, (first, last) = study.levels, scenario.leaving
    gaps = (
        random.expovariate(scenario.overlap) if scenario.overlap else 100 for _ in range(PEOPLE)
    )
    events = [(moment, person, 0) for person, moment in enumerate(accumulate(gaps))]
    browsers, plans = [Client(SERVER_NAME="localhost") for _ in events], {}
    while events:
        moment, person, page = heapq.heappop(events)
        answer = {f"q{page}": 1} if page else {}
        sent = browsers[person].post(f"{base}{page}/" if page else base, answer)
        if not sent.headers["Location"].endswith((f"/{page + 1}/", "/thanks/")):
            raise RuntimeError(f"Page {page} was not taken.")
        if not page:
            place = levels.index(study.respondents.latest("pk").level) / (len(levels) - 1)
            leaves = random.random() < first + place * (last - first)
            pace = random.lognormvariate(0, 0.4) / PAGES
            plans[person] = random.randrange(PAGES) if leaves else PAGES, pace
        if page < plans[person][0]:
            moment += plans[person][1] * random.lognormvariate(0, 0.4)
            heapq.heappush(events, (moment, person, page + 1))
    done = Counter(study.respondents.filter(finished=True).values_list("level", flat=True))
    return max(done[each] for each in levels) - min(done[each] for each in levels)


def measured(at: int, studies: int) -> list[int]:
    from generator.files.disk import UserFile
    from survey.design.creation import create_study
    from survey.design.study_file import parse

    scenario, found = SCENARIOS[at], []
    text = DESIGN.format([*range(5, 5 + scenario.levels)], [*range(PAGES)])
    design = parse(UserFile("levels.toml", text.encode()), None)
    for seed in range(studies):
        create_study(slug := f"levels-{at}-{seed}", design, opened=True)
        found.append(finished_apart(scenario, slug, Random(f"{at} {seed}")))
    return found


def main() -> None:
    studies, *chosen = [*map(int, sys.argv[1:])] or [STUDIES]
    misses = []

    def rows() -> Iterator[list[object]]:
        for at in chosen or range(len(SCENARIOS)):
            (levels, overlap, leaving), apart = SCENARIOS[at], measured(at, studies)
            misses.append(not overlap and max(apart) > MOST_APART)
            shares = " to ".join(f"{each:.0%}" for each in dict.fromkeys(leaving))
            held = f"{sum(each <= MOST_APART for each in apart)} of {studies}"
            yield [levels, overlap or "one by one", shares, held, f"{mean(apart):.1f}", max(apart)]

    with data_folder():
        os.environ["DJANGO_SETTINGS_MODULE"] = "modesurvey.settings"
        django.setup()
        call_command("migrate", verbosity=0)
        print_table(["Levels", "Overlap", "Drop-out", "At most 3 apart", "Mean", "Most"], rows())
    sys.exit(f"{sum(misses)} rows miss the target." if any(misses) else 0)


if __name__ == "__main__":
    main()
