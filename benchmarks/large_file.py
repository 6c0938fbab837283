"""`modesurvey quantify --output` on a million rows, beside pandas reading and writing them.

Then `--all`, on wide and long tables. All are whole processes, start-up included.
Exits with 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

ROWS, REPEATS = 10**6, 3
TARGET_RATIO, TARGET_MEGABYTES = 3, 500

PANDAS = """
import sys, pandas
source, target, sep, decimal = sys.argv[1:]
table = pandas.read_csv(source, sep=sep, decimal=decimal)
table.to_csv(target, sep=sep, decimal=decimal, index=False)
"""
# VmHWM (Linux) is the whole process's peak; ru_maxrss would inherit this process's.
COMMAND = """
import re
from modesurvey.cli import main
main()
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def tables() -> dict[str, tuple[pd.DataFrame, str, str]]:
    """Each with its separator and its decimal mark."""
    random = np.random.default_rng(2027)
    x = random.choice([-20, 10, 50], ROWS) + random.normal(0, 4, ROWS)
    wide = pd.DataFrame(
        {
            "id": np.arange(ROWS),
            "site": random.choice(["North", "South", "Zürich"], ROWS),
            "x": np.where(random.random(ROWS) < 0.02, np.nan, x.round(3)),
            "y": random.random(ROWS),
            "z": random.integers(100, size=ROWS),
        }
    )
    return {
        "one column, full precision": (pd.DataFrame({"x": x}), ",", "."),
        "one column, whole numbers": (pd.DataFrame({"x": x.astype(int)}), ",", "."),
        "five columns, 2% blank": (wide, ",", "."),
        "the same with decimal commas": (wide, ";", ","),
    }


def whole_tables() -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(2027)
    return {
        f"{rows:,} rows of {width} columns": pd.DataFrame(
            (random.choice([0, 8], (rows, width)) + random.normal(size=(rows, width))).round(3)
        ).add_prefix("x")
        for rows, width in [(1000, 20), (1000, 100), (10_000, 500), (ROWS, 5)]
    }


def timed(script: str, *arguments: object) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", script, *map(str, arguments)])
    return time.perf_counter() - start, output.decode()


def peak(output: str) -> float:
    return int(output.split()[-1]) * 1024 / 1e6


def main(folder: Path) -> None:
    os.environ["MODESURVEY_DATA"] = str(folder / "data")
    source, target, missed = folder / "in.csv", folder / "out.csv", False
    print(f"| A million rows | pandas | quantify | Ratio (target {TARGET_RATIO}) ", end="")
    print(f"| Peak memory (target {TARGET_MEGABYTES} MB) |\n|---|--:|--:|--:|--:|")
    for name, (table, separator, mark) in tables().items():
        table.to_csv(source, sep=separator, decimal=mark, index=False)
        times = []
        for _ in range(REPEATS):
            theirs = timed(PANDAS, source, target, separator, mark)[0]
            ours, output = timed(COMMAND, "quantify", source, "--column", "x", "--output", target)
            times.append((theirs, ours))
        theirs, ours = np.median(times, axis=0)
        megabytes = peak(output)
        states = pd.read_csv(target, sep=separator)["state"]
        missed |= (len(states), states.count(), states.nunique()) != (ROWS, table["x"].count(), 3)
        missed |= ours / theirs > TARGET_RATIO or megabytes > TARGET_MEGABYTES
        print(
            f"| {name} | {theirs:.1f} s | {ours:.1f} s | {ours / theirs:.1f} "
            f"| {megabytes:.0f} MB |",
            flush=True,
        )
    print("\n| `--all`, with `--output` and a PNG | Time | Peak memory |\n|---|--:|--:|")
    for name, table in whole_tables().items():
        table.to_csv(source, index=False)
        files = "--output", target, "--plot", folder / "sheet.png"
        seconds, output = timed(COMMAND, "quantify", source, "--all", *files)
        print(f"| {name} | {seconds:.1f} s | {peak(output):.0f} MB |", flush=True)
    sys.exit("A target was missed." if missed else 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
