"""Recomputes the point estimates of tables/split_ranking.csv from the marks and the breaks.

    pip install numpy scikit-learn
    python recompute_splits.py

It prints them as CSV, and exits with 1 if any differs from the table. scikit-learn takes too long
for all pairs of answers, so it checks `index` on up to CHECKED of them, spread over the items.
"""

import csv
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations, groupby, pairwise
from math import ceil, comb, inf
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

COLUMNS = ["rand", "distance", "missed", "extra"]
CHECKED, MOST_DIFFERENT, PANEL = 2000, 1000, 250

Row = tuple[Any, ...]


def read(name: str) -> Iterator[dict[str, str]]:
    if (path := Path(__file__).parent / f"tables/{name}.csv").exists():
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                yield {key: re.sub(r"^'(?=[=+@-])", "", row[key]) for key in row}


def positions(table: str, owner: str) -> dict[str, dict[str, list[float]]]:
    found: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for row in read(table):
        found[row["item"]].setdefault(row[owner], []).extend(map(float, row["position"].split()))
    return found


def division(ordered: Any, marks: list[float]) -> tuple[Row, Row]:
    """Returns how many values lie below each boundary, and its place. Those in one gap are one."""
    gaps = ((cut, [*own]) for cut, own in groupby(marks, lambda at: int(ordered.searchsorted(at))))
    places = {cut: own[0] / 2 + own[-1] / 2 for cut, own in gaps if 0 < cut < len(ordered)}
    return tuple(places), tuple(places.values())


def index(count: int, first: Row, second: Row) -> float:
    a, b, both = (
        sum(comb(end - start, 2) for start, end in pairwise([0, *cuts, count]))
        for cuts in (first, second, sorted({*first, *second}))
    )
    pairs = comb(count, 2)
    return 1 if first == second else 2 * (pairs * both - a * b) / (pairs * (a + b) - 2 * a * b)


def nearest(places: Row, to: float) -> Any:
    return places[sum(low / 2 + high / 2 < to for low, high in pairwise(places))]


def partners(first: Row, second: Row) -> tuple[int, float]:
    """Returns how many boundaries are each other's nearest, and their summed distance."""
    met = [(at, nearest(second, at)) for at in first if second]
    apart = [abs(at - other) for at, other in met if nearest(first, other) == at]
    return len(apart), sum(apart)


def among(measure: Callable[[Row, Row], Any], answers: list[Row]) -> Any:
    """Returns the mean over pairs: of all answers or, if too many differ, within random panels."""
    answers = sorted(answers, key=lambda each: (*each, inf))
    panels = ceil(len(answers) / PANEL) if len(set(answers)) > MOST_DIFFERENT else 1
    total = 0.0
    for panel in np.array_split(np.random.RandomState(0).permutation(len(answers)), panels):
        times = Counter(answers[at] for at in panel)
        pairs = {(a, b): times[a] * times[b] for a, b in combinations(times, 2)}
        pairs |= {(a, a): comb(times[a], 2) for a in times}
        sums = np.dot([*pairs.values()], [measure(*pair) for pair in pairs])
        total += 2 * sums / (len(panel) - 1)
    return total / len(answers)


def on_item(values: Any, marks: Any, breaks: Any, checked: int) -> Iterator[tuple[str, Row]]:
    """Yields the mean index, partners, distance, missed and extra of people and of each method."""
    ordered, indices = np.sort(values), {}

    @cache
    def rand(first: Row, second: Row) -> float:
        indices[first, second] = index(len(ordered), first, second)
        return indices[first, second]

    cuts, places = zip(*map(partial(division, ordered), marks.values()), strict=True)
    marked, span = np.mean([*map(len, cuts)]), np.ptp(ordered) or 1
    paired, apart = among(partners, [*places])
    yield "people", (among(rand, [*cuts]), paired, apart / span, marked - paired, marked - paired)
    for method, own in breaks.items():
        its_cuts, its_places = division(ordered, own)
        paired, apart = np.mean([partners(its_places, each) for each in places], axis=0)
        mean = np.mean([rand(its_cuts, each) for each in cuts])
        yield method, (mean, paired, apart / span, marked - paired, len(its_cuts) - paired)
    for pair in [*indices][:: ceil(len(indices) / checked)]:
        labels = (np.digitize(np.arange(len(ordered)), each) for each in pair)
        if abs(adjusted_rand_score(*labels) - indices[pair]) > 1e-9:
            sys.exit("An index differs from scikit-learn's.")


def main() -> None:
    marks, breaks = positions("splits", "respondent"), positions("breaks", "method")
    by_item = defaultdict(list)
    for item, rows in groupby(read("stimuli"), lambda row: row["item"]):
        if len(marks.get(item, ())) > 1:
            values = [float(row["value"]) for row in rows]
            for who, means in on_item(
                values, marks[item], breaks[item], ceil(CHECKED / len(marks))
            ):
                by_item[who].append(means)
    output, same = csv.writer(sys.stdout, lineterminator="\n"), True
    output.writerow(["method", *COLUMNS])
    for row in read("split_ranking"):
        rand, paired, apart, *alone = np.mean(by_item[row["method"]] or [(np.nan,) * 5], axis=0)
        found = [rand, apart / paired if paired > 0 else np.nan, *alone]
        reported = [float(row[title] or "nan") for title in COLUMNS]
        same &= np.allclose(found, reported, rtol=0, atol=1e-9, equal_nan=True)
        name = re.sub(r"^(?=[=+@-])", "'", row["method"])
        output.writerow([name, *("" if np.isnan(value) else value for value in found)])
    print(f"The splits’ figures {'equal' if same else 'differ from'} their table.", file=sys.stderr)
    sys.exit(not same)


if __name__ == "__main__":
    main()
