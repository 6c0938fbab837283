"""Redraws Figures 1 to 3 of Lyakh et al. (2012) into a folder, and prints what they show."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_iris

from analysis.arrays import Floats
from analysis.clusters.curves import regression
from analysis.clusters.estimate import TABLE_METHODS, conclude, gather
from analysis.clusters.evidence import Evidence
from analysis.clusters.overview import compare
from analysis.own_data.clusters_plot import draw_both, log_k_axis
from benchmarks.contrast_data import planted
from generator.drawing import render


def draw_uniform(figure: Figure, curves: dict[int, Floats]) -> None:
    figure.set_layout_engine("constrained")
    axes = figure.subplots()
    for m, curve in curves.items():
        axes.plot(range(1, len(curve) + 1), curve, "o-", markersize=3, label=f"m = {m}")
    log_k_axis(axes, 64)
    figure.legend(frameon=False, ncols=4, loc="outside upper center")


def draw_iris(figure: Figure, evidence: Evidence) -> None:
    figure.set_layout_engine("constrained")
    gap, silhouette, contrast = figure.subplots(1, 3)
    ks = np.arange(1, evidence.max_k + 1)
    gap.errorbar(ks, *evidence.gap, fmt="o-", markersize=3)
    gap.set(xlabel="k", ylabel="Gap", xticks=ks[1::2])
    silhouette.plot(ks[1:], evidence.silhouettes[1:], "o-", markersize=3)
    silhouette.set(xlabel="k", ylabel="Mean silhouette", xticks=ks[1::2])
    contrast.plot(ks, evidence.curves.log_contrast, "o-", markersize=3)
    if line := regression(evidence.curves.log_contrast):
        contrast.plot(ks[1:], np.polyval(line, np.log(ks[1:])), "k:")
    log_k_axis(contrast, evidence.max_k)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, random = parser.parse_args().folder, np.random.default_rng(2012)
    folder.mkdir(parents=True, exist_ok=True)
    cubes = {m: gather(random.random((10_000, m)), max_k=64) for m in (3, 4, 6, 12)}
    curves = {m: each.curves.log_contrast for m, each in cubes.items()}
    five = planted(random, 10_000, 5, 4)
    iris = {scaling: gather(load_iris().data, scaling, 16) for scaling in ("within", "none")}
    figures = [
        render(partial(draw_uniform, curves=curves), 6, 4.2, "png"),
        render(partial(draw_both, result=compare(five, others=())), 9.6, 4.2, "png"),
        render(partial(draw_iris, evidence=iris["none"]), 10, 3.4, "png"),
    ]
    for number, figure in enumerate(figures, 1):
        (folder / f"figure-{number}.png").write_bytes(figure)

    columns = [gather(five), *iris.values()]
    print("| | Five clusters | Iris | Iris, `--scaling none` |\n|---|--:|--:|--:|")
    for key in TABLE_METHODS:
        print(f"| `{key}` |", *(f"{conclude(each, key).k} |" for each in columns))
    print("| Dimension |", *(f"{conclude(each, 'jump').dimension:.1f} |" for each in columns))


if __name__ == "__main__":
    main()
