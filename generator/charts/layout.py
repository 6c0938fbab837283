"""A chart's shape in its frame, drawn alike for respondents and in researchers' figures."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from generator.colours import BARS
from generator.frame import BOTTOM, RIGHT, TOP, WIDTH, Frame
from generator.ticks import ROUND_STEPS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Dots of one path do not darken each other, so translucent ones are dealt to this many.
LAYERS = 12


@dataclass(frozen=True)
class Area:
    """The area under a line through these points."""

    xs: NDArray[np.float64]
    ys: NDArray[Any]

    def outline(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return np.r_[self.xs[0], self.xs, self.xs[-1]], np.r_[0, self.ys, 0]

    def svg(self, frame: Frame) -> str:
        across, up = self.outline()
        xs, ys = frame.x(across), frame.y(up)
        corner = np.r_[True, (ys[1:-1] != ys[:-2]) | (ys[1:-1] != ys[2:]), True]
        steps = zip(np.diff(xs[corner]).tolist(), np.diff(ys[corner]).tolist(), strict=True)
        line = " ".join(f"{run} {rise}" for run, rise in steps).replace(" -", "-")
        return f'<path fill="{BARS}" d="M{xs[0]} {ys[0]}l{line}"/>'

    def draw(self, axes: "Axes", frame: Frame) -> None:
        axes.fill(*self.outline(), color=BARS, linewidth=0)


class Steps(Area):
    """Bars: `xs` has their edges, and `ys` their heights."""

    def outline(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return self.xs.repeat(2), np.r_[0, self.ys.repeat(2), 0]

    def svg(self, frame: Frame) -> str:
        # One outline for all bars: separate ones show seams when scaled, which look like valleys.
        xs, rises = frame.x(self.xs), np.diff(frame.y([0, *self.ys, 0]))
        corners = np.flatnonzero(rises)
        runs = np.diff(xs[corners], prepend=0)
        outline = "".join(f"h{run}v{rise}" for run, rise in zip(runs, rises[corners], strict=True))
        return f'<path fill="{BARS}" d="M0 {BOTTOM}{outline}"/>'

    def draw(self, axes: "Axes", frame: Frame) -> None:
        axes.stairs(self.ys, self.xs, fill=True, color=BARS, linewidth=0)


@dataclass(frozen=True)
class Dots:
    """Round dots. The SVG is smallest if each lies near the one before."""

    xs: NDArray[np.float64]
    ys: NDArray[np.float64]
    diameter: int
    """In the frame's lengths."""
    opacity: float = 1

    def svg(self, frame: Frame) -> str:
        places = np.column_stack([frame.x(self.xs), frame.y(self.ys)])
        layers, paths = 1 if self.opacity == 1 else min(LAYERS, len(places)), ""
        for layer in range(layers):
            steps = np.diff(places[layer::layers], axis=0, prepend=0).tolist()
            # A line of no length with round ends is a dot.
            dots = "".join(f"m{run} {rise}h0" for run, rise in steps).replace(" -", "-")
            paths += f'<path d="{dots}"/>'
        return (
            f'<g fill="none" stroke="{BARS}" stroke-opacity="{self.opacity:g}" '
            f'stroke-width="{self.diameter}" stroke-linecap="round">{paths}</g>'
        )

    def draw(self, axes: "Axes", frame: Frame) -> None:
        pixels = self.diameter * frame.scale_within(axes.bbox.width, axes.bbox.height)
        size = pixels * 72 / axes.figure.dpi
        axes.scatter(self.xs, self.ys, size**2, BARS, alpha=self.opacity, linewidths=0)


@dataclass(frozen=True)
class Layout:
    frame: Frame
    shape: Area | Dots
    height: float | None = None
    """What the y axis needs room for, if items of this chart can share one."""
    digest: str = ""
    """Of all that the picture is drawn from, if that outlasts changes in how it is drawn."""

    def svg(self) -> str:
        return self.frame.around(self.shape.svg(self.frame))

    def axis(self) -> dict[str, float]:
        """Return the x axis's ends as values, and the plot's edges as shares of the picture."""
        low, high = self.frame.x_range
        across = {"left": self.frame.left / WIDTH, "right": RIGHT / WIDTH}
        down = {"top": TOP / self.frame.height, "bottom": self.frame.bottom / self.frame.height}
        return {"low": low, "high": high, **across, **down}

    def draw(self, axes: "Axes") -> None:
        """Draw it on matplotlib's axes. Researchers see the axes that respondents do not."""
        self.shape.draw(axes, self.frame)
        axes.set(xlim=self.frame.x_range, ylim=self.frame.y_range)
        steps = list(map(float, ROUND_STEPS))
        axes.locator_params("x", nbins=5, steps=steps)
        axes.locator_params("y", nbins=4, steps=steps, integer=self.frame.y_scale == "count")
        if self.frame.y_scale == "none":
            axes.set_yticks([])
            axes.spines["left"].set_visible(False)
