"""Any number of translucent dots, in an SVG of bounded size.

Where they are too many, the most crowded are replaced by the shade that they make together.
No point is left out, and one that stands apart is always a dot.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from generator.charts.layout import Dots
from generator.colours import BARS
from generator.frame import RIGHT, TOP, Frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Dots lie on a lattice with this step, in the frame's lengths: half a pixel on a phone.
STEP = 8
MOST_DOTS, MOST_BESIDE_SHADE = 7000, 3000
# A dot's crowding is the number in its square of so many steps.
NEIGHBOURHOOD = 6
SHADES = 12
# A run of equal squares takes about as many bytes as a dot.
MOST_MARKS, FEWEST_RUNS = 7500, 1000
# Figures hold a picture of more dots than this, since each would be a shape in their file.
MOST_VECTORS = 2000

Places = NDArray[np.intp]


class OverlappingDots(Dots):
    def svg(self, frame: Frame) -> str:
        across, down = frame.x(self.xs) - frame.left, frame.y(self.ys) - TOP
        places = (np.column_stack([across, down]) + STEP // 2) // STEP
        crowded = _crowded(places)
        side, room = (RIGHT - frame.left) // STEP, max(FEWEST_RUNS, MOST_MARKS - (~crowded).sum())
        shade = self._shade(places[crowded], side, room) if crowded.any() else ""
        placed = f"translate({frame.left} {TOP})scale({STEP})"
        return f'<g fill="none" transform="{placed}">{shade}{self._dots(places[~crowded])}</g>'

    def draw(self, axes: "Axes", frame: Frame) -> None:
        axes.set_aspect("equal")
        super().draw(axes, frame)
        axes.collections[-1].set_rasterized(len(self.xs) > MOST_VECTORS)

    def _dots(self, places: Places) -> str:
        """Return an unseen line through the dots, row by row, with a marker at each corner."""
        if not len(places):
            return ""
        x, y = places[np.lexsort(places.T)].T
        rows = np.split(np.diff(x, prepend=0), starts := np.flatnonzero(np.diff(y)) + 1)
        rises = np.diff(y[np.r_[0, starts]], prepend=0)
        line = "".join(
            f"l{row[0]} {rise}" + "h" * (len(row) > 1) + " ".join(map(str, row[1:].tolist()))
            for row, rise in zip(rows, rises, strict=True)
        )
        # Unlike the parts of one shape, markers darken each other. The line's ends have none.
        return (
            f'<marker id="dot" overflow="visible"><circle r="{self.diameter / 2 / STEP:g}" '
            f'fill="{BARS}" fill-opacity="{self.opacity:g}"/></marker>'
            f'<path marker-mid="url(#dot)" d="M0 0{line}h1"/>'
        )

    def _shade(self, places: Places, side: int, most_runs: int) -> str:
        """Return the smallest squares that make so few runs, each as dark as these dots make it."""
        clear = (1 - self.opacity) ** _depths(places, side + 1, self.diameter / 2 / STEP)
        size = 3
        while len(runs := _runs(np.rint(SHADES * (1 - _averaged(clear, size))))) > most_runs:
            size += 1
        paths = ""
        for shade in np.unique(runs[:, 0]).tolist():
            _, row, start, length = runs[runs[:, 0] == shade].T
            steps = start - np.r_[0, (start + length)[:-1]], np.diff(row, prepend=0), length
            moves = "".join(f"m{x} {y}h{run}" for x, y, run in zip(*steps, strict=True))
            paths += f'<path stroke-opacity="{shade / SHADES:.2f}" d="{moves}"/>'
        # Smoothed edges would show as seams between the squares.
        return (
            f'<g stroke="{BARS}" shape-rendering="crispEdges" '
            f'transform="translate(-.5 {(size - 1) / 2})scale({size})">{paths}</g>'
        )


def _crowded(places: Places) -> NDArray[np.bool_]:
    """Return which dots must become shade."""
    if len(places) <= MOST_DOTS:
        return np.zeros(len(places), bool)
    across, down = (places // NEIGHBOURHOOD).T
    squares = across * (down.max() + 1) + down
    crowding = np.bincount(squares)[squares]
    return np.asarray(crowding >= max(2, np.sort(crowding)[MOST_BESIDE_SHADE]))


def _depths(places: Places, side: int, radius: float) -> Places:
    """Return how many dots cover each place of the lattice, by row and column."""
    reach, wide = int(radius), side + 1 + 2 * int(radius)
    counts = np.bincount((places + reach) @ [1, wide], minlength=wide**2).reshape(wide, wide)
    disc = np.argwhere(np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1]) <= radius)
    return np.asarray(sum(counts[y : y + side, x : x + side] for y, x in disc))


def _averaged(clear: NDArray[np.floating], size: int) -> NDArray[np.float64]:
    padded = np.pad(clear, (0, -len(clear) % size), constant_values=1)
    return np.asarray(padded.reshape(-1, size, len(padded) // size, size).mean(axis=(1, 3)))


def _runs(shades: NDArray[np.float64]) -> Places:
    """Return the shade, row, start and length of each run of equal squares that are not blank."""
    row, start = np.nonzero(np.diff(shades, prepend=-1))
    length = np.diff(row * len(shades) + start, append=shades.size)
    runs = np.column_stack([shades[row, start].astype(np.intp), row, start, length])
    return runs[runs[:, 0] > 0]
