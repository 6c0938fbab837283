"""The Contrast curve with its reference, and the clusters on the principal components."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.clusters.curves import regression
from analysis.clusters.overview import Overview
from analysis.study.figures.item_figures import ACCENT, RULE
from generator.colours import BARS, CLUSTER_COLOURS, INK

MARKERS = "os^Dv"
TICKS = [2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 45, 60]


def draw_curve(axes: Axes, result: Overview) -> None:
    evidence, picked = result.evidence, result.chosen.k
    curve, references = evidence.curves.log_contrast, evidence.references
    ks = np.arange(1, len(curve) + 1)
    band = references.min(axis=0), references.max(axis=0)
    axes.fill_between(ks, *band, color=RULE, label="Uniform references")
    axes.plot(ks, curve, "o-", color=BARS, markersize=3.5, label="The data")
    if evidence.tested is not evidence.curves:
        tested = evidence.tested.log_contrast
        axes.plot(ks, tested, color=BARS, alpha=0.6, linewidth=1, label="Tested subsample")
    if fitted := regression(curve):
        line = np.polyval(fitted, np.log(ks[1:]))
        axes.plot(ks[1:], line, ":", color=INK, linewidth=1.2, label="The paper’s line")
    if 1 < picked <= len(curve):
        ring = f"The answer, {picked}"
        axes.plot(picked, curve[picked - 1], "o", ms=12, mfc="none", mec=ACCENT, mew=2, label=ring)
    log_k_axis(axes, len(curve))
    axes.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1), fontsize=9)


def log_k_axis(axes: Axes, max_k: int) -> None:
    ticks = [k for k in TICKS if k <= max(max_k, 2)]
    axes.set_xlim(1.85, max(max_k, 2) * 1.08)
    axes.set(xscale="log", xlabel="k, on a logarithmic scale", ylabel="ln C")
    axes.set_xticks(ticks, map(str, ticks))
    axes.minorticks_off()


def draw_components(axes: Axes, result: Overview) -> None:
    points, flat = result.components, result.components.shape[1] == 1
    edges = np.histogram_bin_edges(points[:, 0], 40).tolist()
    for label in np.unique(result.labels):
        own, colour = points[result.labels == label], CLUSTER_COLOURS[label % len(CLUSTER_COLOURS)]
        if flat:
            axes.hist(own[:, 0], edges, color=colour)
        else:
            marker = MARKERS[label % len(MARKERS)]
            axes.plot(*own.T, marker, color=colour, ms=3.5, mew=0, alpha=0.7, rasterized=True)
        axes.annotate(
            str(label + 1),
            (np.median(own[:, 0]), 0.1 if flat else np.median(own[:, 1])),
            xycoords=("data", "axes fraction") if flat else "data",
            ha="center",
            va="center",
            bbox={"boxstyle": "circle", "facecolor": "white", "edgecolor": colour},
        )
    names = [f"Component {at} ({share:.0%})" for at, share in enumerate(result.explained, 1)]
    axes.set(xlabel=names[0], xticks=[], ylabel="Rows" if flat else names[1])
    if not flat:
        axes.set_yticks([])
        axes.set_aspect("equal", adjustable="datalim")


def draw_both(figure: Figure, result: Overview) -> None:
    figure.set_layout_engine("constrained")
    left, right = figure.subplots(1, 2)
    draw_curve(left, result)
    draw_components(right, result)
