"""What the command clusters prints and draws."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from rich.console import Console
from rich.progress import track

from analysis.clusters.overview import Overview
from analysis.own_data.clustered_table import ClusteredTable


def with_bar(steps: Sequence[int], stage: str) -> Iterable[int]:
    console = Console(stderr=True)
    if not console.is_terminal:
        return steps
    return track(steps, f"{stage:<20}", console=console, transient=True)


def plot(result: Overview, format: str) -> bytes:
    # matplotlib is slow to load, and only this option needs it.
    from analysis.own_data.clusters_plot import draw_both
    from generator.drawing import render

    return render(lambda figure: draw_both(figure, result), 9.6, 4.2, format)


def as_json(selection: ClusteredTable, result: Overview) -> str:
    found, test = result.chosen, selection.outcome_test(result.chosen)
    keys = ("method", "k", "dimension", "slope", "sizes", "scaling", "max_k")
    fields = {key: getattr(found, key) for key in keys}
    fields |= {"columns": selection.used(found), "notes": selection.notes(found)}
    fields["means"] = selection.profiles(found).means.tolist() if fields["columns"] else [[]]
    if result.answers:
        fields["answers"] = result.answers
    if test:
        fields["outcome"] = asdict(test) | {"verdict": test.verdict}
    return json.dumps(fields)


def as_text(selection: ClusteredTable, result: Overview) -> str:
    lines = [f"{name + ':':<16}{value}" for name, value in selection.facts(result.chosen)]
    if traits := selection.traits(result.chosen):
        lines += ["", "Each cluster's means, against those of the other rows:"]
        lines += [f"{at:>2}  {words}" for at, words in enumerate(traits, 1)]
    if result.answers:
        lines += ["", *(f"{key:<21}{k:>2}" for key, k in result.answers.items())]
    if test := selection.outcome_test(result.chosen):
        rows = [["Cluster", *test.outcomes]]
        rows += [[str(at), *map(str, counts)] for at, counts in enumerate(test.counts, 1)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += ["", *("  ".join(map(str.rjust, row, widths)) for row in rows), test.verdict]
    return "\n".join(lines)
