"""Recomputes every point estimate of tables/agreement.csv from the answers and the picks.

    pip install numpy statsmodels krippendorff
    python recompute.py

It prints them as CSV, and exits with 1 if any differs from the table. If the study asks for
splits, it runs recompute_splits.py too, which needs scikit-learn.
"""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import krippendorff
import numpy as np
from statsmodels.stats.inter_rater import fleiss_kappa

HERE = Path(__file__).parent
COLUMNS = ["kappa", "alpha", "alpha_ordinal", "raw_agreement", "ac1"]
UNDEFINED = np.full(len(COLUMNS), np.nan)
LEAST_SURE = 3
LEAST_VOTES = 3  # for a majority, and for a mean over respondents


def read(name: str, folder: Path = HERE) -> list[dict[str, str]]:
    with (folder / f"tables/{name}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [{key: unescaped(row[key]) for key in row} for row in rows]


def unescaped(cell: str) -> str:
    return re.sub(r"^'(?=[=+@-])", "", cell)


def tally(ratings: Any) -> Any:
    """Returns the counts by item and category of raters × items, in which 0 is a blank."""
    return np.stack([(ratings == k).sum(0) for k in range(1, ratings.max(initial=1) + 1)], 1) * 1.0


def majority(counts: Any) -> Any:
    return np.where(counts.sum(1) >= LEAST_VOTES, counts.argmax(1) + 1, 0)


def coefficients(ratings: Any, options: int) -> Any:
    counts = tally(ratings[:, ratings.any(0)])
    raters = counts.sum(1)
    paired, n = counts[raters > 1], raters[raters > 1]
    if len(paired) == 0:
        return UNDEFINED
    raw = np.mean((paired * (paired - 1)).sum(1) / (n * (n - 1)))
    chance = np.sum((counts / raters[:, None]).mean(0) ** 2)
    gwets_chance = (1 - chance) / max(1, options - 1)
    kappa = nominal = ordinal = np.nan
    if np.count_nonzero(counts.sum(0)) > 1:  # Gwet's form, if the numbers of raters differ
        kappa = (raw - chance) / (1 - chance) if np.ptp(raters) else fleiss_kappa(counts)
    if np.count_nonzero(paired.sum(0)) > 1:
        nominal = krippendorff.alpha(value_counts=paired, level_of_measurement="nominal")
        ordinal = krippendorff.alpha(value_counts=paired, level_of_measurement="ordinal")
    return np.array([kappa, nominal, ordinal, raw, (raw - gwets_chance) / (1 - gwets_chance)])


def of_two(first: Any, second: Any, options: int) -> Any:
    return coefficients(np.array([first, second])[:, (first > 0) & (second > 0)], options)


def mean(rows: list[Any]) -> Any:
    """Returns the mean κ and α over the people who have something to compare."""
    rows = [row for row in rows if not np.isnan(row[3])]
    defined = [row[:2] for row in rows if not np.isnan(row[0])]
    enough = len(rows) >= LEAST_VOTES and len(defined) >= 0.75 * len(rows)
    return np.append(np.mean(defined, 0), UNDEFINED[2:]) if enough else UNDEFINED


def correlation(ratings: Any, confidence: Any) -> float:
    """Returns Pearson's r of the items' shares of pairs that differ and their mean confidence."""
    points = []
    for answers, felt in zip(ratings.T, confidence.T, strict=True):
        if (n := (both := (answers > 0) & (felt > 0)).sum()) >= LEAST_VOTES:
            votes = np.bincount(answers[both])
            points.append([1 - (votes * (votes - 1)).sum() / (n * (n - 1)), felt[both].mean()])
    varies = points and np.ptp(points, axis=0).min() > 1e-10
    return float(np.corrcoef(np.transpose(points))[0, 1]) if varies else np.nan


def is_in(item: dict[str, str], kind: str, wanted: str) -> bool:
    """Returns whether a subgroup holds the item. One of respondents holds every item."""
    if kind == "tag":
        return wanted in item["tags"].split("; ")
    level = item.get(kind)
    return level is None or level.removeprefix("'").removesuffix(".0") == wanted


def levels_hold(folder: Path, subset: Any, answers_of: Any, options: int) -> bool:
    """Returns whether the levels' figures and differences, turning points aside, are as stated."""

    def at(level: str, row: dict[str, str]) -> Any:
        ratings = subset(f"{row['factor']}={level}")
        if row["who"] != "people":
            return of_two(answers_of(row["who"]), majority(tally(ratings)), options)[0]
        if row["measure"] == "kappa":
            return coefficients(ratings, options)[0]
        rated = ratings[:, ratings.any(0)]
        return np.mean((rated > 1).sum(0) / (rated > 0).sum(0)) if rated.size else np.nan

    levels, differences = (
        [row for row in read(name, folder) if row["measure"] != "turning_point"]
        for name in ("levels", "level_differences")
    )
    found = [at(row["level"], row) for row in levels]
    found += [at(row["a"], row) - at(row["b"], row) for row in differences]
    stated = [
        float(row.get("estimate") or row.get("difference") or "nan") for row in levels + differences
    ]
    return bool(np.allclose(found, stated, rtol=0, atol=1e-9, equal_nan=True))


def recomputed(folder: Path) -> bool:
    """Prints the estimates on the folder's items, and returns whether they equal its table's."""
    run = json.loads((folder / "run.json").read_text())
    options = run["options"]
    items = read("items", folder)
    choices = read("choices", folder) if run["methods"] else []
    scale = sum(bool(re.fullmatch(r"votes_\d+", title)) for title in items[0])
    column = {row["item"]: index for index, row in enumerate(items)}
    answers: dict[str, Any] = {}
    confidence: dict[str, Any] = {}
    people, statuses = {}, {row["respondent"]: row for row in read("respondents")}
    for row in read("responses"):
        is_main = row["role"] == "main" and row["item"] in column
        if is_main and (row["finished"] == "true" or options["unfinished"]):
            own = answers.setdefault(row["respondent"], np.zeros(len(items), int))
            own[column[row["item"]]] = int(row["answer"] or 0)
            felt = confidence.setdefault(row["respondent"], np.zeros(len(items), int))
            felt[column[row["item"]]] = int(row.get("confidence") or 0)
            people[row["respondent"]] = statuses[row["respondent"]]
    everyone = np.array(list(answers.values()), int).reshape(-1, len(items))
    sureness = np.array(list(confidence.values()), int).reshape(everyone.shape)
    for row in read("background") if (HERE / "tables/background.csv").exists() else []:
        statuses[row["respondent"]] |= row

    def picks(method: str, title: str) -> Any:
        return np.array([int(row[title]) for row in choices if row["method"] == method])

    def subset(name: str) -> Any:
        kind, _, wanted = name.partition("=")
        counted = [
            (not row["excluded"] or options["excluded"] or kind == "with_excluded")
            and (kind not in {"source", "wave"} or row[kind] == wanted)
            and (not kind.startswith("background_") or row.get(kind) == unescaped(wanted))
            for row in people.values()
        ]
        title = kind + " (parameter)" * (kind in run["methods"] and kind != "tag")
        given = everyone * (sureness >= LEAST_SURE) if name == "sure" else everyone
        return given[np.array(counted, bool)] * [is_in(row, title, wanted) for row in items]

    output, same = csv.writer(sys.stdout, lineterminator="\n"), True
    kind = [options["kind"]] if "kind" in options else []
    if folder == HERE:
        output.writerow(["subset", "a", "b", *COLUMNS, *["item_kind"] * len(kind)])
    for row in read("agreement", folder):
        ratings, a, b = subset(row["subset"]), row["a"], row["b"]
        ratings = ratings[ratings.any(1)]
        counts = tally(ratings)
        if (a, b) == ("people", "people"):
            found = coefficients(ratings, scale)
            found = found * [1, 1, 1 if run["answers_are_counts"] else np.nan, 1, 1]
        elif a == "people":
            own_votes = (one[:, None] == np.arange(1, counts.shape[1] + 1) for one in ratings)
            others = (majority(counts - votes) for votes in own_votes)
            found = mean(
                [of_two(one, rest, scale) for one, rest in zip(ratings, others, strict=True)]
            )
        elif b == "people":
            pick = picks(a, "answer")
            found = mean([of_two(pick, one, scale) for one in ratings])
        elif b == "majority":
            found = of_two(picks(a, "answer"), majority(counts), scale)
        else:
            first, second = picks(a, "k"), picks(b, "k")
            found = of_two(first, second, len({*first, *second}))
        reported = [float(row[title] or "nan") for title in COLUMNS]
        same &= np.allclose(found, reported, rtol=0, atol=1e-9, equal_nan=True)
        names = (re.sub(r"^(?=[=+@-])", "'", name) for name in (row["subset"], a, b))
        output.writerow([*names, *("" if np.isnan(value) else value for value in found), *kind])
    if (folder / "tables/levels.csv").exists():
        same &= levels_hold(folder, subset, lambda method: picks(method, "answer"), scale)
    if (folder / "tables/confidence.csv").exists():
        counted = [not row["excluded"] or options["excluded"] for row in people.values()]
        r = correlation(everyone[np.array(counted, bool)], sureness[np.array(counted, bool)])
        print(f"Disagreement and confidence: r = {r}", file=sys.stderr)
        stated = float(read("confidence_correlation", folder)[0]["r"] or "nan")
        same &= np.allclose(r, stated, rtol=0, atol=1e-9, equal_nan=True)
    return same


def main() -> None:
    # A study of both kinds of items has the results on its scatter plots in a folder.
    folders = [each for each in (HERE, HERE / "scatter") if each.is_dir()]
    same = min(map(recomputed, folders))
    print("All equal the table." if same else "Some differ from the table.", file=sys.stderr)
    if (splits := HERE / "recompute_splits.py").exists():
        same &= not subprocess.call([sys.executable, splits], stdout=subprocess.DEVNULL)
    sys.exit(not same)


if __name__ == "__main__":
    main()
