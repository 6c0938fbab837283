"""What a methods paragraph says of scatter plots and of their methods."""

from collections.abc import Iterator

from analysis.clusters.estimate import USUAL_MAX_K
from analysis.clusters.evidence import PAIR_ROWS, TEST_ROWS
from analysis.clusters.plane_methods import PLANE_METHODS
from analysis.clusters.points import VALLEY_ROWS
from analysis.study.results import Results

# The most points that each method reads, where it does not read all.
MOST_POINTS = {
    "contrast": VALLEY_ROWS,
    "gap": TEST_ROWS,
    **dict.fromkeys(["silhouette", "prediction_strength", "hdbscan"], PAIR_ROWS),
}


def cited(results: Results, key: str) -> str:
    return f"{results.labels[key]} ({PLANE_METHODS[key].source})"


def on_table_methods(results: Results) -> Iterator[str]:
    if not (keys := results.dataset.methods):
        return
    yield "The built-in methods read the points on one scale for both axes, without standardising."
    if mapped := [results.labels[key] for key in keys if PLANE_METHODS[key].reason]:
        yield (
            f"Self-organising maps with K up to √n, from 10 to {USUAL_MAX_K}, gave the partitions "
            f"for {', '.join(mapped)}."
        )
    most = max(len(item.values) for item in results.items)
    limits = {key: MOST_POINTS[key] for key in keys if MOST_POINTS.get(key, most) < most}
    if listed := ", ".join(f"{limits[key]:,} for {results.labels[key]}" for key in limits):
        yield f"Larger samples were thinned at random, to {listed}."
    if "contrast" in keys:
        yield (
            f"{PLANE_METHODS['contrast'].label} was developed on 37 labelled tables (Gagolewski "
            "2022) and on simulated normal groups, rings and moons, but on no respondents’ answers."
        )
